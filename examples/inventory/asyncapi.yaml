asyncapi: 3.0.0
info:
  title: inventory
  version: 1.0.0
  description: Keeps the stock of each article.
defaultContentType: application/avro
servers:
  production:
    host: kafka.acme.internal:9093
    protocol: kafka-secure
channels:
  counted:
    address: acme.warehouse.stock.counted.v1
    bindings:
      kafka:
        topicConfiguration: {cleanup.policy: [compact]}
    messages:
      counted:
        x-partition-key: $message.payload#/sku
        correlationId:
          location: $message.header#/ce_id
        bindings: {kafka: {key: {type: string}}}
        headers:
          type: object
          required: [ce_id, ce_source, ce_specversion, ce_type]
          properties:
            ce_id: {type: string, format: uuid}
            ce_source: {type: string}
            ce_specversion: {const: '1.0'}
            ce_type: {type: string}
        payload:
          schemaFormat: application/vnd.apache.avro;version=1.9.0
          schema: {$ref: stock-counted.avsc}
operations:
  count:
    action: send
    channel: {$ref: '#/channels/counted'}
