package records

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/reporters"
)

// Position is where a record is. Partition and Offset are -1 when they are not known.
type Position struct {
	File      string `json:"file"`
	Line      int64  `json:"line"`
	Partition int64  `json:"partition"`
	Offset    int64  `json:"offset"`
}

// Group is the records that have one fault.
type Group struct {
	Code     string     `json:"code"`
	Severity string     `json:"severity"`
	Topic    string     `json:"topic,omitempty"`
	Field    string     `json:"field,omitempty"`
	Problem  string     `json:"problem"`
	Count    int64      `json:"count"`
	First    []Position `json:"first"`
	// Example quotes the first record, if values were asked for.
	Example string `json:"example,omitempty"`
}

// Report is the result of validating.
type Report struct {
	Version int      `json:"version"`
	Groups  []*Group `json:"groups"`
	Notices []string `json:"notices"`
	Summary struct {
		Records      int64 `json:"records"`
		Invalid      int64 `json:"invalid"`
		Warnings     int64 `json:"warnings"`
		BadLines     int64 `json:"bad_lines"`
		Redeliveries int64 `json:"redeliveries"`
	} `json:"summary"`
}

type groupKey struct{ code, topic, field, problem string }

type tally struct {
	groups                                           map[groupKey]*Group
	records, invalid, warned, badLines, redeliveries int64
}

const (
	mostGroups    = 2000
	firstShown    = 5
	badLinesShown = 100
	longestQuote  = 300
)

func (t *tally) add(o outcome, showValues bool) {
	worst := finding.Off
	for _, f := range o.faults {
		worst = max(worst, f.severity)
		key := groupKey{f.code, o.topic[:min(len(o.topic), longestQuote)], f.field, f.problem}
		if t.groups[key] == nil && len(t.groups) >= mostGroups {
			key, f.detail = groupKey{code: f.code, problem: "more " + f.severity.String() + "s, of too many kinds to list"}, ""
		}
		g := t.groups[key]
		if g == nil {
			g = &Group{Code: key.code, Severity: f.severity.String(), Topic: key.topic, Field: key.field, Problem: key.problem}
			if t.groups[key] = g; showValues {
				g.Example = strings.ToValidUTF8(f.detail[:min(len(f.detail), longestQuote)], "")
			}
		}
		if g.Count++; len(g.First) < firstShown || f.code == codeBadLine && len(g.First) < badLinesShown {
			g.First = append(g.First, o.at)
		}
	}
	switch {
	case worst == finding.Warning:
		t.warned++
	case worst == finding.Error && o.faults[0].code == codeBadLine:
		t.badLines++
	case worst == finding.Error:
		t.invalid++
	}
}

// Report returns what has been found so far.
func (v *Validator) Report() *Report {
	r := &Report{Version: 1, Notices: []string{}, Groups: slices.AppendSeq([]*Group{}, maps.Values(v.tally.groups))}
	slices.SortFunc(r.Groups, func(a, b *Group) int {
		return cmp.Or(strings.Compare(a.Code, b.Code), strings.Compare(a.Topic, b.Topic), strings.Compare(a.Field, b.Field), strings.Compare(a.Problem, b.Problem))
	})
	s := &r.Summary
	s.Records, s.Invalid, s.Warnings, s.BadLines, s.Redeliveries = v.tally.records, v.tally.invalid, v.tally.warned, v.tally.badLines, v.tally.redeliveries
	if v.Topic != "" {
		r.Notices = append(r.Notices, "bare payloads have no key or headers, so those were not checked")
	}
	if v.seen.forgotten {
		r.Notices = append(r.Notices, fmt.Sprintf("event IDs were compared only within runs of %d", RememberedIDs))
	}
	return r
}

// Failed reports whether some fault is at or above a severity.
func (r *Report) Failed(failOn finding.Severity) bool {
	return r.Summary.Invalid+r.Summary.BadLines > 0 || failOn == finding.Warning && r.Summary.Warnings > 0
}

// Text returns the report for a terminal.
func (r *Report) Text(failOn finding.Severity) []byte {
	var out bytes.Buffer
	for _, g := range r.Groups {
		what, noun := g.Problem, "record"
		if g.Field != "" {
			what = g.Field + " " + what
		}
		if g.Topic != "" {
			what = g.Topic + ": " + what
		}
		if g.Code == codeBadLine {
			noun = "line"
		}
		places := make([]string, len(g.First))
		for i, at := range g.First {
			if places[i] = fmt.Sprintf("%s:%d", at.File, at.Line); at.Offset >= 0 {
				places[i] = fmt.Sprintf("partition %d offset %d", at.Partition, at.Offset)
			}
		}
		fmt.Fprintf(&out, "%s[%s]: %s\n  %s, first: %s\n", g.Severity, g.Code, reporters.Clean(what), reporters.Count(int(g.Count), noun), reporters.Clean(strings.Join(places, ", ")))
		if g.Example != "" {
			fmt.Fprintf(&out, "  for example: %s\n", reporters.Clean(g.Example))
		}
	}
	for _, notice := range r.Notices {
		fmt.Fprintf(&out, "note: %s\n", reporters.Clean(notice))
	}
	verdict, s := "passed", r.Summary
	if r.Failed(failOn) {
		verdict = "failed"
	}
	fmt.Fprintf(&out, "%s: %s, %d invalid, %d with a warning, %d redelivered, %s\n",
		verdict, reporters.Count(int(s.Records), "record"), s.Invalid, s.Warnings, s.Redeliveries, reporters.Count(int(s.BadLines), "bad line"))
	return out.Bytes()
}
