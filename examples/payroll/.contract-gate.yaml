# Protobuf only, with every rule an error: one owner for each topic, an outbox
# behind each sender, and receivers that deduplicate and give up in time.
preset: strict
payload-formats: [protobuf]
proto-roots: [proto]
