type: object
properties:
  amount: {type: string, pattern: '^(?!^[-+.]*$)[+-]?\d*\.?\d{0,2}$'}
  currency: {enum: [EUR, USD]}
