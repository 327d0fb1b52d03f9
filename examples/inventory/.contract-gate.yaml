# Avro on a compacted topic, judged as a registry's BACKWARD would, and by meaning too.
compatibility: {mode: backward}
payload-formats: [avro]
envelope: cloudevents
