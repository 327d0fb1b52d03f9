package rules

import (
	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

var unknownKeyword = Rule{
	ID:       "unknown-keyword",
	Code:     "ERR_ASYNC_SCHEMA_INVALID",
	Severity: finding.Warning,
	Minimal:  true,
	Summary:  "No JSON Schema keyword is misspelt or without effect.",
	Why: `Validators ignore what they do not know, so a misspelt keyword is a constraint that nobody enforces.
The same goes for a keyword of another draft, one beside $ref before draft 2019-09, and properties on
an array.`,
	Run: reportProblems(contract.UnknownKeyword),
}
