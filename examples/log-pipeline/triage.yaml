asyncapi: 3.0.0
info:
  title: triage
  version: 1.0.0
  description: Opens an incident when a count is unusual.
defaultContentType: application/json
servers:
  production:
    host: kafka.acme.internal:9093
    protocol: kafka-secure
channels:
  grouped:
    address: logs.grouped
    messages:
      grouped: {$ref: 'messages.yaml#/Grouped'}
  opened:
    address: logs.opened
    messages:
      opened: {$ref: 'messages.yaml#/Opened'}
  failed:
    address: logs.dead-letters
    messages:
      failed: {$ref: 'messages.yaml#/Failed'}
operations:
  consume:
    action: receive
    channel: {$ref: '#/channels/grouped'}
  produce:
    action: send
    channel: {$ref: '#/channels/opened'}
  giveUp:
    action: send
    channel: {$ref: '#/channels/failed'}
