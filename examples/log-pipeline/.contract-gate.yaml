# Five stages, each keyed by tenant, that share one dead-letter topic.
topic-pattern: "logs.{stage}"
dead-letter-pattern: "logs.dead-letters"
partition-key: tenantId
envelope:
  - {name: eventId, type: string, format: uuid}
  - {name: tenantId, type: string}
  - {name: correlationId, type: string}
