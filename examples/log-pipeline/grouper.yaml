asyncapi: 3.0.0
info:
  title: grouper
  version: 1.0.0
  description: Counts the lines of each template.
defaultContentType: application/json
servers:
  production:
    host: kafka.acme.internal:9093
    protocol: kafka-secure
channels:
  parsed:
    address: logs.parsed
    messages:
      parsed: {$ref: 'messages.yaml#/Parsed'}
  grouped:
    address: logs.grouped
    messages:
      grouped: {$ref: 'messages.yaml#/Grouped'}
  failed:
    address: logs.dead-letters
    messages:
      failed: {$ref: 'messages.yaml#/Failed'}
operations:
  consume:
    action: receive
    channel: {$ref: '#/channels/parsed'}
  produce:
    action: send
    channel: {$ref: '#/channels/grouped'}
  giveUp:
    action: send
    channel: {$ref: '#/channels/failed'}
