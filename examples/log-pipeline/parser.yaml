asyncapi: 3.0.0
info:
  title: parser
  version: 1.0.0
  description: Finds the level and template of each line.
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
  parsed:
    address: logs.parsed
    messages:
      parsed: {$ref: 'messages.yaml#/Parsed'}
  failed:
    address: logs.dead-letters
    messages:
      failed: {$ref: 'messages.yaml#/Failed'}
operations:
  consume:
    action: receive
    channel: {$ref: '#/channels/received'}
  produce:
    action: send
    channel: {$ref: '#/channels/parsed'}
  giveUp:
    action: send
    channel: {$ref: '#/channels/failed'}
