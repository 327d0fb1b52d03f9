asyncapi: 2.6.0
info:
  title: bookings
  version: 1.0.0
  description: Confirms hotel bookings.
defaultContentType: application/json
servers:
  production:
    url: kafka.acme.internal:9093
    protocol: kafka-secure
channels:
  acme.stays.booking.confirmed.v1:
    subscribe:
      operationId: confirm
      message:
        name: BookingConfirmed
        x-partition-key: $message.payload#/data/bookingId
        bindings: {kafka: {key: {type: string}}}
        payload:
          type: object
          required: [id, version, schema, correlationId, source, type, createdAt, publishedAt, data]
          properties:
            id: {type: string, format: uuid}
            version: {type: string}
            schema: {type: string}
            correlationId: {type: string}
            source: {const: bookings}
            type: {const: com.acme.stays.BookingConfirmed}
            createdAt: {type: string, format: date-time}
            publishedAt: {type: string, format: date-time}
            data:
              type: object
              required: [bookingId, nights]
              properties:
                bookingId: {type: string}
                nights: {type: integer, minimum: 1}
        examples:
          - payload:
              id: 0d6f3c1a-82be-4d59-9f07-5a4e6b7c8d90
              version: 1.0.0
              schema: booking-confirmed.json
              correlationId: stay-2291
              source: bookings
              type: com.acme.stays.BookingConfirmed
              createdAt: 2025-01-31T12:00:00.000000001Z
              publishedAt: 2025-01-31T12:00:00.004000000Z
              data: {bookingId: B-2291, nights: 3}
