asyncapi: 3.0.0
info:
  title: tracker
  version: 1.0.0
  description: Relays what the vehicles report.
defaultContentType: application/json
servers:
  production:
    host: kafka.acme.internal:9093
    protocol: kafka-secure
channels:
  telemetry:
    address: fleet.telemetry.v1
    bindings:
      kafka: {partitions: 12, replicas: 3}
    messages:
      reported:
        traits: [{$ref: 'common.yaml#/Traced'}]
        payload:
          type: object
          required: [vehicle_id, position, speed_kmh, fuel_percentage]
          properties:
            vehicle_id: {type: string, pattern: '^VEH-[0-9]{6}$', examples: [VEH-004217]}
            position: {$ref: 'common.yaml#/Position'}
            speed_kmh: {type: number, minimum: 0, maximum: 200}
            fuel_percentage: {type: integer, minimum: 0, maximum: 100}
operations:
  report:
    action: send
    channel: {$ref: '#/channels/telemetry'}
