// Package finding holds what a run reports.
package finding

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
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
	// Subjects say what the finding is about with no file, line or wording, one for each thing
	// that would be a finding by itself.
	Subjects []string
	// Witness is a message that shows what is wrong, if one was confirmed.
	Witness *contract.Witness
	// Drift is set on a finding about a change.
	Drift *Drift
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

// Subject joins the parts of a subject so that different parts never give the same one.
func Subject(parts ...string) string {
	var subject []byte
	for _, part := range parts {
		subject = strconv.AppendInt(subject, int64(len(part)), 10)
		subject = append(append(subject, ':'), part...)
	}
	return string(subject)
}

// Fingerprint identifies a finding to waivers. Users store it, so the way it is made must not change.
func (f *Finding) Fingerprint() string {
	subjects := slices.Compact(slices.Sorted(slices.Values(f.Subjects)))
	sum := sha256.Sum256([]byte(Subject(append([]string{f.Rule}, subjects...)...)))
	return hex.EncodeToString(sum[:8])
}

// Absorb makes a finding stand for another about the same place too.
func (f *Finding) Absorb(other *Finding) {
	f.Severity = max(f.Severity, other.Severity)
	f.Topics = append(f.Topics, other.Topics...)
	f.Services = append(f.Services, other.Services...)
	f.Subjects = append(f.Subjects, other.Subjects...)
}

// Sort puts findings in the order of their places, and tidies the lists that Absorb made.
func Sort(findings []Finding) {
	for i := range findings {
		f := &findings[i]
		slices.Sort(f.Topics)
		slices.Sort(f.Services)
		f.Topics, f.Services = slices.Compact(f.Topics), slices.Compact(f.Services)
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
