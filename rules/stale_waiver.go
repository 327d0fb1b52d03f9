package rules

import (
	"github.com/contract-gate/contract-gate/finding"
)

// StaleWaiver is reported where waivers are applied.
var StaleWaiver = Rule{
	ID:       "stale-waiver",
	Code:     "ERR_WAIVER",
	Severity: finding.Warning,
	Minimal:  true,
	Summary:  "No waiver is expired or unused.",
	Why: `An expired waiver waives nothing. An unused one, such as that of a break which has been merged, only
waits to let the same edit through again.`,
}
