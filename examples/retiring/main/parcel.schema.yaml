type: object
properties:
  state: {enum: [packed, sent]}
  fax: {type: string, deprecated: true, x-sunset: 2026-06-30}
  pager: {type: string}
