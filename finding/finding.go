// Package finding holds what a run reports.
package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// Severity is how much a finding weighs.
type Severity uint8

// The severities, lightest first.
const (
	Off Severity = iota
	Warning
	Error
)

// SeverityNames lists the severities as the config spells them, lightest first.
var SeverityNames = []string{"off", "warning", "error"}

func (s Severity) String() string { return SeverityNames[s] }

// The codes of changes between two revisions.
const (
	CodeBreaking = "ERR_BREAKING_SCHEMA_DRIFT"
	CodeUnproven = "ERR_COMPATIBILITY_UNPROVEN"
	CodeRisky    = "ERR_RISKY_CHANGE"
)

// Place is a span of a file in some revision.
type Place struct {
	contract.Origin
	// Revision names the revision that the file is in, and is "" for head.
	Revision string
}

// Finding is one thing that is wrong, at one place.
type Finding struct {
	Place
	Rule, Code string
	Severity   Severity
	Message    string
	Help       string
	// Topics are those that the finding is about. A fault in a shared schema has several.
	Topics []string
	// Services are those whose documents it is about.
	Services []string
	// Field is a JSON Pointer into the message, with * for any element.
	Field   string
	Related []Related
	// Contracts are the paths of the documents and schema files that it is about, on either side.
	Contracts []string
	Identity
	// Witness is a message that shows what is wrong, if one was confirmed.
	Witness *contract.Witness
	// Drift is set on a finding about a change.
	Drift *Drift
	// Parts are the findings that it stands for, where one cause makes several. To waive each of
	// them is to waive it.
	Parts []Finding
	// Waiver is set on a finding that is waived.
	Waiver *Waiver
}

// Related is another place that helps to understand a finding.
type Related struct {
	Place
	Message string
}

// Drift is what a finding about a change adds.
type Drift struct {
	// Before is the place of the old value.
	Before Place
	// Via is the reference through which a message reaches the changed schema.
	Via contract.Origin
	// Allowance is the entry of compatibility.allow under which the change only warns, or would. It
	// is "" if there is none, or if a known consumer is hurt.
	Allowance contract.Routine
	// Impact says what readers lose, or what could not be decided.
	Impact    string
	Consumers []Consumer
	// Producers holds the names of the services that sent to each topic before the change.
	Producers map[string][]string
}

// Consumer is a service that receives from a changed topic.
type Consumer struct {
	Place
	Service string
	Topic   string
	// UsesField is set when the service's own schema has the changed field. Place is then that field.
	UsesField bool
}

// At starts a finding at a place in head.
func At(place contract.Placed, format string, args ...any) Finding {
	return Finding{Place: Place{Origin: place.Place()}, Message: fmt.Sprintf(format, args...)}
}

// Relate adds a related place in head.
func (f *Finding) Relate(place contract.Placed, format string, args ...any) {
	f.Related = append(f.Related, Related{Place{Origin: place.Place()}, fmt.Sprintf(format, args...)})
}

// Absorb makes a finding stand for another about the same place too.
func (f *Finding) Absorb(other *Finding) {
	f.Severity = max(f.Severity, other.Severity)
	f.Topics = append(f.Topics, other.Topics...)
	f.Services = append(f.Services, other.Services...)
	f.Contracts = append(f.Contracts, other.Contracts...)
	f.Subjects = append(f.Subjects, other.Subjects...)
	f.Qualifiers = append(f.Qualifiers, other.Qualifiers...)
	f.Ambiguous, f.Crowded = f.Ambiguous || other.Ambiguous, f.Crowded || other.Crowded
}

// Sort puts findings in the order of their places, and tidies the lists that Absorb made.
func Sort(findings []Finding) {
	for i := range findings {
		f := &findings[i]
		slices.Sort(f.Topics)
		slices.Sort(f.Services)
		slices.Sort(f.Contracts)
		f.Topics, f.Services = slices.Compact(f.Topics), slices.Compact(f.Services)
		f.Contracts = slices.DeleteFunc(slices.Compact(f.Contracts), func(path string) bool { return path == "" })
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if order := cmp.Or(strings.Compare(a.File(), b.File()), a.Line-b.Line, a.Column-b.Column); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Rule, b.Rule), strings.Compare(a.Message, b.Message))
	})
}

// List joins names for a sentence, and counts those beyond the first few.
func List(names []string, most int) string {
	switch {
	case len(names) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	case len(names) < 2:
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}
