asyncapi: 3.0.0
info:
  title: planner
  version: 1.0.0
  description: Plans routes from where the vehicles are.
defaultContentType: application/json
servers:
  production:
    host: kafka.acme.internal:9093
    protocol: kafka-secure
channels:
  telemetry:
    address: fleet.telemetry.v1
    messages:
      reported:
        payload:
          type: object
          required: [vehicle_id, position]
          properties:
            vehicle_id: {type: string}
            position: {$ref: 'common.yaml#/Position'}
            fuel_percentage: {type: number}
  dispatch:
    address: fleet.dispatch.v1
    bindings:
      kafka: {partitions: 6, replicas: 3}
    messages:
      assigned:
        traits: [{$ref: 'common.yaml#/Traced'}]
        payload:
          type: object
          required: [driver_id, stops]
          properties:
            driver_id: {type: string, pattern: '^DRV-[0-9]{5}$'}
            stops: {type: array, minItems: 1, items: {$ref: 'common.yaml#/Position'}}
  failed:
    address: fleet.telemetry.v1.dlq
    messages:
      failed: {$ref: 'common.yaml#/Failed'}
operations:
  follow:
    action: receive
    channel: {$ref: '#/channels/telemetry'}
  assign:
    action: send
    channel: {$ref: '#/channels/dispatch'}
  giveUp:
    action: send
    channel: {$ref: '#/channels/failed'}
