allOf:
  - type: object
    properties: {id: {type: string}}
    additionalProperties: false
  - required: [total]
    properties: {total: {type: number}}
