package rules

import (
	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

var validSchema = Rule{
	ID:       "valid-schema",
	Code:     "ERR_ASYNC_SCHEMA_INVALID",
	Severity: finding.Error,
	Minimal:  true,
	Summary:  "Every schema compiles, and its examples and defaults fit it.",
	Why: `A schema that does not compile guards nothing, and an example that does not fit it misleads whoever
copies it.`,
	Run: reportProblems(contract.InvalidSchema),
}
