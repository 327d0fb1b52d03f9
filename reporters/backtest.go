package reporters

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

// BacktestText writes the commits that would not have passed, and then the sums.
func BacktestText(b *finding.Backtest, options Options) []byte {
	t := &terminal{color: options.Color}
	for i := range b.Judged {
		if b.Judged[i].Verdict != finding.Passed {
			t.commit(&b.Judged[i])
		}
	}
	t.table("RULE\tCOMMITS\tFINDINGS", each(b.Rules, func(r *finding.RuleTally) string {
		return fmt.Sprintf("%s\t%d\t%d", r.Rule, r.Commits, r.Findings)
	}))
	lowered := 0
	allowances := each(b.Allowances, func(a *finding.AllowanceTally) string {
		lowered += a.Findings
		return fmt.Sprintf("%s\t%s\t%d", a.Allowance, Count(a.Frees, "commit"), a.Findings)
	})
	if len(allowances) > 1 {
		allowances = append(allowances, fmt.Sprintf("all of these\t%s\t%d", Count(b.FreedByAll, "commit"), lowered))
	}
	t.table("ALLOW\tWOULD FREE\tFINDINGS", allowances)
	for _, notice := range b.Notices {
		t.line(t.paint(blue, "note"), ": ", Clean(notice))
	}
	t.line(Clean(backtestSummary(b)))
	return t.Bytes()
}

func backtestSummary(b *finding.Backtest) string {
	line := fmt.Sprintf("%s of %s, %d touching contracts: %d would have passed and %d been stopped",
		Count(b.Commits, "commit"), b.Branch, len(b.Judged), b.Count(finding.Passed), b.Count(finding.Stopped))
	if b.Count(finding.NoVerdict) > 0 {
		line += fmt.Sprintf("; %d could not be checked", b.Count(finding.NoVerdict))
	}
	return line
}

func (t *terminal) commit(c *finding.JudgedCommit) {
	const mostStops, longestSubject = 3, 72
	verdict := t.paint(red, "stopped")
	if c.Verdict == finding.NoVerdict {
		verdict = t.paint(yellow, "no verdict")
	}
	subject := Clean(abridge(c.Subject, longestSubject))
	t.line(verdict, " ", t.paint(bold, c.ShortID), " ", c.Time.Format(time.DateOnly), " ", subject)
	if c.Fault != "" {
		t.line("    ", Clean(c.Fault))
	}
	for _, stop := range c.Stops[:min(len(c.Stops), mostStops)] {
		t.line("    ", stop.Rule, ": ", Clean(fmt.Sprintf("%s (%s:%d)", stop.Message, stop.File, stop.Line)))
	}
	if len(c.Stops) > mostStops {
		t.line(fmt.Sprintf("    and %d more", len(c.Stops)-mostStops))
	}
	if len(c.FreedBy) > 0 {
		t.line("    would pass with allow: [", strings.Join(each(c.FreedBy, routineName), ", "), "]")
	}
	t.line()
}

func routineName(routine *contract.Routine) string { return string(*routine) }

// table aligns rows whose cells are parted by tabs. Without rows it writes nothing.
func (t *terminal) table(heading string, rows []string) {
	if len(rows) == 0 {
		return
	}
	columns := tabwriter.NewWriter(t, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, heading+"\n"+strings.Join(rows, "\n"))
	_ = columns.Flush() // it writes to memory
	t.line()
}

type jsonBacktest struct {
	Version    int                  `json:"version"`
	Commits    []jsonCommit         `json:"commits"`
	Rules      []jsonRuleTally      `json:"rules"`
	Allowances []jsonAllowanceTally `json:"allowances"`
	Notices    []string             `json:"notices"`
	Summary    jsonBacktestSummary  `json:"summary"`
}

type jsonBacktestSummary struct {
	Branch     string `json:"branch"`
	Commits    int    `json:"commits"`
	Passed     int    `json:"passed"`
	Stopped    int    `json:"stopped"`
	NoVerdict  int    `json:"no_verdict"`
	FreedByAll int    `json:"freed_by_all"`
}

type jsonCommit struct {
	Commit   string          `json:"commit"`
	Time     time.Time       `json:"time"`
	Subject  string          `json:"subject"`
	Verdict  finding.Verdict `json:"verdict"`
	Findings []jsonStop      `json:"findings"`
	FreedBy  []string        `json:"freed_by"`
	Error    string          `json:"error,omitempty"`
}

type jsonStop struct {
	Rule      string           `json:"rule"`
	Code      string           `json:"code"`
	Message   string           `json:"message"`
	File      string           `json:"file"`
	Line      int              `json:"line"`
	Allowance contract.Routine `json:"allowance,omitempty"`
}

type jsonRuleTally struct {
	Rule     string `json:"rule"`
	Commits  int    `json:"commits"`
	Findings int    `json:"findings"`
}

type jsonAllowanceTally struct {
	Allowance contract.Routine `json:"allowance"`
	Commits   int              `json:"commits"`
	Findings  int              `json:"findings"`
	Frees     int              `json:"frees"`
}

// BacktestJSON writes every commit that touches a contract, with all that stops it.
func BacktestJSON(b *finding.Backtest) []byte {
	return Encode(jsonBacktest{
		Version: 1,
		Commits: each(b.Judged, commitAsJSON),
		Rules:   each(b.Rules, func(r *finding.RuleTally) jsonRuleTally { return jsonRuleTally(*r) }),
		Allowances: each(b.Allowances, func(a *finding.AllowanceTally) jsonAllowanceTally {
			return jsonAllowanceTally(*a)
		}),
		Notices: append([]string{}, b.Notices...),
		Summary: jsonBacktestSummary{
			Branch: b.Branch, Commits: b.Commits, FreedByAll: b.FreedByAll,
			Passed: b.Count(finding.Passed), Stopped: b.Count(finding.Stopped), NoVerdict: b.Count(finding.NoVerdict),
		},
	})
}

func commitAsJSON(c *finding.JudgedCommit) jsonCommit {
	return jsonCommit{
		Commit: c.ID, Time: c.Time, Subject: c.Subject, Verdict: c.Verdict, Error: c.Fault,
		Findings: each(c.Stops, func(stop *finding.Stop) jsonStop { return jsonStop(*stop) }),
		FreedBy:  each(c.FreedBy, routineName),
	}
}
