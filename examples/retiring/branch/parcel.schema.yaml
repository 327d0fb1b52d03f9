type: object
properties:
  state: {enum: [packed, sent, lost]}
