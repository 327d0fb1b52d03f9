Keyed: &keyed
  kafka:
    key: {type: string}

Envelope:
  type: object
  required: [eventId, tenantId, correlationId]
  properties:
    eventId: {type: string, format: uuid}
    tenantId: {type: string}
    correlationId: {type: string}

Received:
  bindings: *keyed
  payload:
    allOf:
      - $ref: '#/Envelope'
      - required: [line]
        properties:
          line: {type: string, maxLength: 65536}

Parsed:
  bindings: *keyed
  payload:
    allOf:
      - $ref: '#/Envelope'
      - required: [level, template]
        properties:
          level: {enum: [debug, info, warn, error]}
          template: {type: string}

Grouped:
  bindings: *keyed
  payload:
    allOf:
      - $ref: '#/Envelope'
      - required: [template, count]
        properties:
          template: {type: string}
          count: {type: integer, minimum: 1}

Opened:
  bindings: *keyed
  payload:
    allOf:
      - $ref: '#/Envelope'
      - required: [incidentId, urgency]
        properties:
          incidentId: {type: string, format: uuid}
          urgency: {type: string, x-extensible-enum: [low, high]}

Failed:
  bindings: *keyed
  payload:
    type: object
    required: [originalEvent, errorCode, stage, failedAt]
    properties:
      originalEvent: {type: object}
      errorCode: {enum: [ERR_ASYNC_SCHEMA_INVALID, ERR_TENANT_SUSPENDED, ERR_STORE_TIMEOUT]}
      stage: {type: string}
      failedAt: {type: string, format: date-time}
