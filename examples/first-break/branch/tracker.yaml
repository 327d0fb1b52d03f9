asyncapi: 3.0.0
info:
  title: tracker
  version: 1.0.0
  description: Reports the state of each vehicle.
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
        x-partition-key: $message.payload#/vehicle_id
        bindings: {kafka: {key: {type: string}}}
        headers: {$ref: envelope.yaml}
        payload: {$ref: telemetry.yaml}
operations:
  report:
    action: send
    channel: {$ref: '#/channels/telemetry'}
