asyncapi: 3.0.0
info:
  title: payroll
  version: 1.0.0
  description: Works out and approves pay runs.
  x-context: payroll
  contact: {name: Payroll team}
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
operations:
  announce:
    action: send
    channel: {$ref: '#/channels/approved'}
    summary: Announce a run once it is approved.
    x-outbox: true
