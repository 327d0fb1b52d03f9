Traced:
  correlationId:
    location: $message.header#/correlation_id
  bindings:
    kafka:
      key: {type: string}
  headers:
    type: object
    required: [correlation_id, timestamp]
    properties:
      correlation_id: {type: string, format: uuid}
      timestamp: {type: integer, description: Milliseconds since 1970.}

Position:
  type: object
  required: [latitude, longitude]
  properties:
    latitude: {type: number, minimum: -90, maximum: 90}
    longitude: {type: number, minimum: -180, maximum: 180}

Failed:
  bindings:
    kafka:
      key: {type: string}
  payload:
    type: object
    required: [original_event, error_code, consumer, failed_at]
    properties:
      original_event: {type: string}
      error_code:
        enum:
          - ERR_ASYNC_DESERIALIZATION_POISON
          - ERR_ASYNC_SCHEMA_INVALID
          - ERR_ASYNC_CORRELATION_MISSING
      consumer: {type: string}
      failed_at: {type: string, format: date-time}
