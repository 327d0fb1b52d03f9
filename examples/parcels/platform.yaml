asyncapi: 3.0.0
info:
  title: platform
  version: 1.0.0
channels:
  sorted:
    address: acme.post.parcel.sorted.v1
    messages:
      sent:
        name: ParcelSorted
        payload:
          type: object
          required: [parcel_id, bay]
          properties:
            parcel_id: {type: string}
            bay: {type: integer}
      read:
        name: ParcelSorted
        payload:
          type: object
          properties:
            bay: {type: integer}
operations:
  sort:
    action: send
    x-service: depot
    channel: {$ref: '#/channels/sorted'}
    messages: [{$ref: '#/channels/sorted/messages/sent'}]
  load:
    action: receive
    x-service: van
    channel: {$ref: '#/channels/sorted'}
    messages: [{$ref: '#/channels/sorted/messages/read'}]
