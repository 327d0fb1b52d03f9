package rules

import (
	"github.com/contract-gate/contract-gate/finding"
)

// SchemaRegistered is reported where the registry is read.
var SchemaRegistered = Rule{
	ID:       "schema-registered",
	Code:     "ERR_SCHEMA_UNREGISTERED",
	Severity: finding.Error,
	Minimal:  true,
	Summary:  "With --registry, every Kafka topic's schema is registered.",
	Why: `Consumers that fetch schemas by ID cannot read a topic that the registry lacks. For a topic that the
base does not have yet, and for a subject whose compatibility level is NONE, it is only a warning.`,
}
