asyncapi: 3.0.0
info:
  title: pager
  version: 1.0.0
  description: Tells whoever is on call.
defaultContentType: application/json
servers:
  production:
    host: kafka.acme.internal:9093
    protocol: kafka-secure
channels:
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
    channel: {$ref: '#/channels/opened'}
  giveUp:
    action: send
    channel: {$ref: '#/channels/failed'}
