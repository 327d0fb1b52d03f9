$schema: http://json-schema.org/draft-07/schema#
$id: /parcel/1.0.0
type: object
required: [id]
properties:
  id: {type: string}
