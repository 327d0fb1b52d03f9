package rules

import (
	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

var validDocument = Rule{
	ID:       "valid-document",
	Code:     "ERR_INVALID_DOCUMENT",
	Severity: finding.Error,
	Minimal:  true,
	Summary:  "A document parses, fits its AsyncAPI version, and agrees with itself.",
	Why: `Tools read an invalid document in different ways, or not at all. This covers the structure, the Kafka,
AMQP and MQTT bindings, references, duplicate keys, and that parameters, servers, security schemes and
an operation's messages match their declarations.`,
	Run: reportProblems(contract.InvalidDocument),
}
