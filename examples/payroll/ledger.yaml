asyncapi: 3.0.0
info:
  title: ledger
  version: 1.0.0
  description: Books each approved run.
  x-context: ledger
  contact: {name: Ledger team}
  license: {name: Proprietary}
defaultContentType: application/x-protobuf
servers:
  production:
    host: kafka.acme.internal:9093
    protocol: kafka-secure
channels:
  approved:
    address: acme.payroll.run.approved.v1
    messages:
      approved:
        x-partition-key: $message.payload#/data/run_id
        bindings: {kafka: {key: {type: string}}}
        payload:
          schemaFormat: application/vnd.google.protobuf;version=3
          schema: {$ref: proto/acme/payroll/v1/run_approved.proto}
  failed:
    address: acme.ledger.poster.dlq
    messages:
      failed:
        bindings: {kafka: {key: {type: string}}}
        payload:
          schemaFormat: application/vnd.google.protobuf;version=3
          schema: {$ref: proto/acme/ledger/v1/dead_letter.proto}
operations:
  post:
    action: receive
    channel: {$ref: '#/channels/approved'}
    summary: Book a run, once.
    x-idempotency-key: $message.payload#/event_id
    x-retry: {attempts: 5, backoff: exponential}
  giveUp:
    action: send
    channel: {$ref: '#/channels/failed'}
    summary: Set aside a run that cannot be booked.
