type: object
required: [eventId, eventType, version, timestamp, source, correlationId]
properties:
  eventId: {type: string, format: uuid}
  eventType: {type: string}
  version: {type: string}
  timestamp: {type: string, format: date-time}
  source: {type: string}
  correlationId: {type: string}
