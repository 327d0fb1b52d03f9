type: object
properties:
  body:
    type: string
    contentMediaType: application/json
    contentSchema:
      type: object
      properties:
        id: {type: integer}
