type: object
properties:
  amount: {type: string, pattern: '^(?!^[-+.]*$)[+-]?\d*\.?\d{0,4}$'}
  currency:
    oneOf:
      - {const: EUR, title: Euro}
      - {const: USD, title: US dollar}
