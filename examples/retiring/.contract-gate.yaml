compatibility:
  allow: [enum-value-added]
