asyncapi: 3.0.0
info:
  title: collector
  version: 1.0.0
  description: Accepts log lines.
defaultContentType: application/json
servers:
  production:
    host: kafka.acme.internal:9093
    protocol: kafka-secure
channels:
  received:
    address: logs.received
    messages:
      received: {$ref: 'messages.yaml#/Received'}
  failed:
    address: logs.dead-letters
    messages:
      failed: {$ref: 'messages.yaml#/Failed'}
operations:
  produce:
    action: send
    channel: {$ref: '#/channels/received'}
  giveUp:
    action: send
    channel: {$ref: '#/channels/failed'}
