asyncapi: 3.0.0
info:
  title: refuelling
  version: 1.0.0
  description: Books a stop for a vehicle that runs low.
defaultContentType: application/json
servers:
  production:
    host: kafka.acme.internal:9093
    protocol: kafka-secure
channels:
  telemetry:
    address: acme.fleet.vehicle.reported.v1
    messages:
      reported:
        payload:
          type: object
          properties:
            vehicle_id: {type: string}
            fuel_percentage: {type: integer}
  failed:
    address: acme.fleet.refuelling.dlq
    messages:
      failed:
        bindings: {kafka: {key: {type: string}}}
        payload:
          type: object
          required: [originalEvent, errorCode, failedAt, failedAtTs]
          properties:
            originalEvent: {type: object}
            errorCode: {enum: [ERR_ASYNC_SCHEMA_INVALID, ERR_NO_STATION]}
            failedAt: {type: string}
            failedAtTs: {type: string, format: date-time}
operations:
  watch:
    action: receive
    channel: {$ref: '#/channels/telemetry'}
  giveUp:
    action: send
    channel: {$ref: '#/channels/failed'}
