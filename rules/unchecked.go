package rules

import (
	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

var unchecked = Rule{
	ID:       "unchecked",
	Code:     "ERR_UNCHECKED",
	Severity: finding.Warning,
	Minimal:  true,
	Summary:  "Nothing was left unread.",
	Why: `A remote $ref, a protobuf import that the repository lacks and a schema format that the gate does not
know are all left unread. Such a part passes while it stays the same; changing it is unproven.`,
	Run: reportProblems(contract.Unchecked),
}
