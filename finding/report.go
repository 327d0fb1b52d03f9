package finding

import (
	"time"

	"github.com/contract-gate/contract-gate/contract"
)

// Report is the result of a run.
type Report struct {
	Findings []Finding
	Waived   []Finding
	// Compatible are the changes that pass.
	Compatible []Finding
	// Existing counts the findings that only-new let through because the base has them too.
	Existing int
	// Inherited counts the findings that fail the run although the base has them too.
	Inherited int
	// Configured is set beside Inherited when head has a config.
	Configured bool
	// NewWaivers and Loosened are what head's config allows and the base's does not.
	NewWaivers []Waiver
	Loosened   []string
	// Notices say what was not compared, and why.
	Notices []string

	Contracts int
	// Base names what head was compared with, and is "" when nothing was. BaseCommit is its ID.
	Base, BaseCommit string
	// Baselines names what else head was compared with.
	Baselines []string
	// Commits holds the ID of each revision that a place may be in, by its name.
	Commits map[string]string
	// Touched is set when a contract or the config differs between the two sides.
	Touched bool
	// FailOn is the lightest severity that fails the run.
	FailOn Severity
	// Rules describes every rule, for the formats that carry help.
	Rules []Rule
	// Version is that of the program.
	Version string
}

// Count returns the number of findings of a severity.
func (r *Report) Count(severity Severity) (count int) {
	for i := range r.Findings {
		if r.Findings[i].Severity == severity {
			count++
		}
	}
	return count
}

// Breaks returns the number of breaking changes that fail the run.
func (r *Report) Breaks() (count int) {
	for i := range r.Findings {
		if r.Findings[i].Code == CodeBreaking && r.Findings[i].Severity >= r.FailOn {
			count++
		}
	}
	return count
}

// Failed reports whether some finding is at or above FailOn.
func (r *Report) Failed() bool {
	return r.Count(Error) > 0 || r.FailOn == Warning && len(r.Findings) > 0
}

// Rule describes a rule.
type Rule struct {
	ID, Code     string
	Severity     Severity
	Summary, Why string
}

// Waiver lets the findings with one fingerprint through, up to the end of a day in UTC.
type Waiver struct {
	contract.Origin
	Fingerprint string
	Reason      string
	Expires     time.Time
}

// Expired reports whether the waiver's last day is over.
func (w *Waiver) Expired(now time.Time) bool { return !now.Before(w.Expires.AddDate(0, 0, 1)) }

// Graph is the services and topics of a catalog.
type Graph struct {
	Services, Topics []Node
	Edges            []Edge
}

// Node is a service or a topic.
type Node struct {
	Name       string
	DeadLetter bool
	Mark       Mark
}

// Mark says what a change does to a node.
type Mark string

// The marks.
const (
	Added   Mark = "added"
	Changed Mark = "changed"
	Broken  Mark = "broken"
	Removed Mark = "removed"
	// Hit is a service that consumes a broken or removed topic.
	Hit Mark = "hit"
)

// Edge is a service sending to a topic, or receiving from it.
type Edge struct {
	Service, Topic string
	Action         contract.Action
}
