// Package reporters writes a report in each output format. Text from contracts stays text in all
// of them.
package reporters

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/contract-gate/contract-gate/finding"
)

// Options is what a format may need beside the report.
type Options struct {
	// Color asks for terminal colours.
	Color bool
	// Link returns the URL of a place, or "". It may be nil.
	Link func(finding.Place) string
}

// Format is a way to write a report.
type Format struct {
	Name   string
	Render func(*finding.Report, Options) []byte
}

// Formats lists the formats, the default first.
var Formats = []Format{
	{"text", Text},
	{"json", JSON},
	{"sarif", SARIF},
	{"github", GitHub},
	{"markdown", Markdown},
	{"junit", JUnit},
	{"gitlab", GitLab},
}

// Clean returns text as one line that nothing acts on: not a terminal, and not a CI runner, which
// obeys ##[ anywhere in its log.
func Clean(text string) string {
	harmful := func(r rune) bool {
		return r < ' ' || r > '~' && (unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) || r == 0xFFFE || r == 0xFFFF)
	}
	if text = strings.ReplaceAll(text, "##[", "#\u200b#["); !strings.ContainsFunc(text, harmful) {
		return text
	}
	var clean strings.Builder
	for _, r := range text {
		if harmful(r) {
			clean.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			clean.WriteRune(r)
		}
	}
	return clean.String()
}

func abridge(text string, most int) string {
	if len(text) <= most {
		return text
	}
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// Count returns a number with its noun: "1 error", "2 errors".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Encode returns a value as indented JSON, in which a CI runner finds no command.
func Encode(value any) []byte {
	return []byte(strings.ReplaceAll(encode(value, "  "), "##[", `#\u0023[`) + "\n")
}

func encode(value any, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) // reports hold only JSON values
	return strings.TrimSuffix(text.String(), "\n")
}

// fileLine returns a place as file:line, with its revision if that is not head.
func fileLine(p finding.Place) string { return fmt.Sprintf("%s:%d%s", p.File(), p.Line, inRevision(p)) }

func inRevision(p finding.Place) string {
	if p.Revision == "" {
		return ""
	}
	return " (" + p.Revision + ")"
}

func describeBase(r *finding.Report) string {
	const short = 7
	if len(r.BaseCommit) > short && !strings.HasPrefix(r.BaseCommit, r.Base) {
		return fmt.Sprintf("%s (%s)", r.Base, r.BaseCommit[:short])
	}
	if r.Base == r.BaseCommit && r.Base != "" {
		return r.Base[:short]
	}
	return r.Base
}

// summary is the one line that says how the run went.
func summary(r *finding.Report) string {
	var counts []string
	for _, severity := range []finding.Severity{finding.Error, finding.Warning} {
		if n := r.Count(severity); n > 0 {
			counts = append(counts, Count(n, severity.String()))
		}
	}
	line := "no findings"
	if len(counts) > 0 {
		line = strings.Join(counts, " and ")
	}
	if line += " in " + Count(r.Contracts, "contract"); r.Base != "" {
		line += ", compared with " + finding.List(append([]string{describeBase(r)}, r.Baselines...), mostConsumers)
	}
	if len(r.Compatible) > 0 {
		line += "; " + Count(len(r.Compatible), "compatible change")
	}
	if len(r.Waived) > 0 {
		line += fmt.Sprintf("; %d waived", len(r.Waived))
	}
	if r.Existing > 0 {
		line += fmt.Sprintf("; %d that the base has too", r.Existing)
	}
	if r.Inherited > 0 {
		line += fmt.Sprintf("; the base has %d of these too", r.Inherited)
	}
	return line
}

// adoptionAdvice says how to stop failing on what the base has too, or returns "". Code marks what
// is to be typed.
func adoptionAdvice(r *finding.Report, code func(string) string) string {
	switch {
	case r.Inherited == 0:
		return ""
	case r.Configured:
		return "To fail only on what a change brings, set " + code("only-new: true") + " in the config."
	}
	return "To start from what the contracts follow today, run " + code("contract-gate init") + "."
}

// detail is a labelled line under a finding. One without a label goes on from the one before.
type detail struct{ label, text string }

const longestValue = 400

func witnessDetails(f *finding.Finding) []detail {
	w := f.Witness
	if w == nil {
		return nil
	}
	details := []detail{{"witness", abridge(encode(w.Message, ""), longestValue)}}
	if w.Bytes != nil {
		details = append(details, detail{"bytes", cmp.Or(abridge(fmt.Sprintf("% x", w.Bytes), longestValue), "none")})
	}
	if w.Read != nil {
		details = append(details, detail{"read as", abridge(encode(w.Read, ""), longestValue)})
	}
	return append(details, detail{"", w.Outcome})
}

// splitConsumers returns those whose own schema has the changed field, and the others.
func splitConsumers(f *finding.Finding) (users, others []finding.Consumer) {
	seen := map[string]bool{}
	for _, consumer := range f.Drift.Consumers {
		switch {
		case seen[consumer.Service]:
		case consumer.UsesField:
			users = append(users, consumer)
		default:
			others = append(others, consumer)
		}
		seen[consumer.Service] = true
	}
	return users, others
}

const mostConsumers = 12

func consumerDetails(f *finding.Finding) (details []detail) {
	list := func(consumers []finding.Consumer) string {
		names := make([]string, len(consumers))
		for i, consumer := range consumers {
			names[i] = fmt.Sprintf("%s (%s:%d)", consumer.Service, consumer.File(), consumer.Line)
		}
		return finding.List(names, mostConsumers)
	}
	switch users, others := splitConsumers(f); {
	case len(users) > 0:
		if details = []detail{{"consumers", "using the field: " + list(users)}}; len(others) > 0 {
			details = append(details, detail{"", "only subscribing: " + list(others)})
		}
	case len(others) > 0 && f.Field != "":
		details = []detail{{"consumers", "only subscribing: " + list(others)}}
	case len(others) > 0:
		details = []detail{{"consumers", list(others)}}
	case len(f.Topics) > 0:
		details = []detail{{"consumers", "none in this catalog"}}
	}
	return details
}

// details returns all that is said of a finding after its message and its places.
func details(f *finding.Finding) (lines []detail) {
	const shownInMessage = 3
	if len(f.Topics) > shownInMessage || len(f.Topics) > 0 && f.Drift == nil && (len(f.Topics) > 1 || !strings.Contains(f.Message, f.Topics[0])) {
		lines = append(lines, detail{"topics", finding.List(f.Topics, mostConsumers)})
	}
	if f.Drift != nil && f.Drift.Via.Known() {
		lines = append(lines, detail{"via", f.Drift.Via.Position()})
	}
	if lines = append(lines, witnessDetails(f)...); f.Drift != nil {
		if f.Drift.Impact != "" {
			lines = append(lines, detail{"why", f.Drift.Impact})
		}
		lines = append(lines, consumerDetails(f)...)
	}
	if f.Help != "" {
		lines = append(lines, detail{"fix", f.Help})
	}
	return lines
}

// plainLines returns a finding as clean lines, for the formats that have one field for all of it.
func plainLines(f *finding.Finding) []string {
	lines := []string{Clean(f.Message)}
	for _, d := range details(f) {
		lines = append(lines, Clean(strings.TrimPrefix(d.label+": "+d.text, ": ")))
	}
	return append(lines, "fingerprint: "+f.Fingerprint())
}

// related returns a finding's other places, the old value's first.
func related(f *finding.Finding) []finding.Related {
	if f.Drift == nil || !f.Drift.Before.Known() {
		return f.Related
	}
	return append([]finding.Related{{Place: f.Drift.Before, Message: "before this change"}}, f.Related...)
}

// bySeverity returns the findings with the errors first, for the formats that must cut some.
func bySeverity(findings []finding.Finding) []*finding.Finding {
	sorted := make([]*finding.Finding, len(findings))
	for i := range findings {
		sorted[i] = &findings[i]
	}
	rank := func(f *finding.Finding) int {
		if f.Drift != nil {
			return 2*int(f.Severity) + 1
		}
		return 2 * int(f.Severity)
	}
	slices.SortStableFunc(sorted, func(a, b *finding.Finding) int { return rank(b) - rank(a) })
	return sorted
}
