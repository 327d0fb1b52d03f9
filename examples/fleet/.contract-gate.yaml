# Vehicles report where they are, and the planner sends drivers their routes.
topic-pattern: "{context}.{stream}.v{major}"
dead-letter-pattern: "{topic}.dlq"
envelope: traced-headers
protocols: [kafka-secure]
overrides:
  - {topics: [fleet.telemetry.v1], partition-key: vehicle_id}
  - {topics: [fleet.dispatch.v1], partition-key: driver_id}
