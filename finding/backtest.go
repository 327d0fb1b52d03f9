package finding

import (
	"time"

	"github.com/contract-gate/contract-gate/contract"
)

// Backtest is what a config would have said of the last merged commits of a branch.
type Backtest struct {
	Branch string
	// Commits counts those that were looked at, and Judged holds those that touch a contract, newest first.
	Commits int
	Judged  []JudgedCommit
	// Rules and Allowances are in the order of how many commits they bear on, most first.
	Rules      []RuleTally
	Allowances []AllowanceTally
	// FreedByAll counts the stopped commits that would pass under all of Allowances together.
	FreedByAll int
	Notices    []string
}

// Count returns the number of commits with a verdict.
func (b *Backtest) Count(verdict Verdict) (count int) {
	for i := range b.Judged {
		if b.Judged[i].Verdict == verdict {
			count++
		}
	}
	return count
}

// Verdict is how a check of a commit would have ended.
type Verdict string

// The verdicts.
const (
	Passed    Verdict = "passed"
	Stopped   Verdict = "stopped"
	NoVerdict Verdict = "no-verdict"
)

// JudgedCommit is a commit, held against its first parent.
type JudgedCommit struct {
	ID, ShortID, Subject string
	Time                 time.Time
	Verdict              Verdict
	// Stops are the findings that fail it.
	Stops []Stop
	// FreedBy lists the allowances that together would let a stopped commit pass, if any would.
	FreedBy []contract.Routine
	// Fault says why there is no verdict.
	Fault string
}

// Stop is what a backtest keeps of a finding, whose places would keep its revision in memory.
type Stop struct {
	Rule, Code, Message, File string
	Line                      int
	Allowance                 contract.Routine
}

// RuleTally is what one rule would have stopped.
type RuleTally struct {
	Rule              string
	Commits, Findings int
}

// AllowanceTally is what one entry of compatibility.allow would have changed.
type AllowanceTally struct {
	Allowance contract.Routine
	// Findings counts those that it would lower to warnings, and Commits the commits that have one.
	Commits, Findings int
	// Frees counts the commits that would pass under this entry alone.
	Frees int
}
