// Package rules holds the lint rules, one to a file, and turns changes into findings. A rule
// reads the contract model and reports: it never sees YAML, an AsyncAPI version, git or a waiver.
package rules

import (
	"bytes"
	"cmp"
	"iter"
	"path"
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/parallel"
)

// Rule is a check with its documentation.
type Rule struct {
	ID, Code string
	// Severity is the one in the standard preset.
	Severity finding.Severity
	// Minimal rules are in the minimal preset too.
	Minimal bool
	// Summary says in a sentence what holds when the rule passes, and Why why it matters.
	Summary, Why string
	// Run is nil for a rule that is reported from outside a catalog, such as drift.
	Run func(*Pass)
}

// Describe returns what reports say of the rule.
func (r *Rule) Describe() finding.Rule {
	return finding.Rule{ID: r.ID, Code: r.Code, Severity: r.Severity, Summary: r.Summary, Why: r.Why}
}

// Input is what rules read.
type Input struct {
	Head *contract.Catalog
	// Files are those of Head's schema files to lint.
	Files []FileProblems
	// Base is the catalog that head was compared with, if any, and Diff what became of it.
	Base *contract.Catalog
	Diff diff.Result
	// AcceptedBreaks holds the paths of the documents that make a break which was let through.
	AcceptedBreaks map[string]bool
	Options        *Options

	contracts func() []*contract.Channel
	readings  func() []diff.Readings
	// namesakes counts the files of head that have each name.
	namesakes func() map[string]int
}

// FileProblems are the faults of a file that is no service's document.
type FileProblems struct {
	Path     string
	Problems []contract.Problem
}

// Pass is one rule's run over the input.
type Pass struct {
	*Input
	rule     *Rule
	findings []finding.Finding
	byPlace  map[placeKey]int
	// reporters holds the view of a channel that first had each fault.
	reporters map[faultKey]*contract.Channel
}

// faultKey is equal for one fault in the views that several services have of one channel.
type faultKey struct {
	placeKey
	channel  *contract.Destination
	identity string
}

type placeKey struct {
	at      contract.Origin
	message string
}

// Lint runs every rule of the set that is on. With no Options, they hold the default policy.
func (s Set) Lint(given Input) []finding.Finding {
	input := &given
	input.Head, input.Base = cmp.Or(input.Head, &contract.Catalog{}), cmp.Or(input.Base, &contract.Catalog{})
	input.Options = cmp.Or(input.Options, &Options{Root: DefaultPolicy()})
	input.contracts = sync.OnceValue(func() []*contract.Channel { return contractsOf(input) })
	input.readings = sync.OnceValue(func() []diff.Readings { return diff.ReadingsIn(input.Head, input.Options.MayReplace) })
	input.namesakes = sync.OnceValue(func() map[string]int {
		counts := map[string]int{}
		for _, file := range input.Head.Files {
			counts[path.Base(file.Path)]++
		}
		return counts
	})
	active := slices.DeleteFunc(slices.Clone(s), func(r *Rule) bool { return r.Run == nil || !input.Options.MayReport(r) })
	return slices.Concat(parallel.Map(active, func(r *Rule) []finding.Finding {
		p := newPass(input, r)
		r.Run(p)
		return p.findings
	})...)
}

func newPass(input *Input, r *Rule) *Pass {
	return &Pass{Input: input, rule: r, byPlace: map[placeKey]int{}, reporters: map[faultKey]*contract.Channel{}}
}

// report records a finding under a policy. Equal ones, as of a shared message, become one.
func (p *Pass) report(policy *Policy, f finding.Finding) {
	if f.Rule, f.Code, f.Severity = p.rule.ID, p.rule.Code, policy.Severity(p.rule); f.Severity == finding.Off {
		return
	}
	key := placeKey{f.Origin, f.Message}
	if i, known := p.byPlace[key]; known {
		p.findings[i].Absorb(&f)
		return
	}
	p.byPlace[key] = len(p.findings)
	p.findings = append(p.findings, f)
}

func subjects(owner string, details []string) []string {
	if len(details) == 0 {
		return []string{finding.Subject(owner)}
	}
	all := make([]string, len(details))
	for i, detail := range details {
		all[i] = finding.Subject(owner, detail)
	}
	return all
}

// ReportTopic records a finding about a service's view of a topic. The details tell it from the
// rule's others there, and become part of its fingerprint.
func (p *Pass) ReportTopic(c *contract.Channel, f finding.Finding, details ...string) {
	if !c.Service.Foreign() {
		f.Topics, f.Services, f.Subjects = []string{c.Name()}, []string{c.ServiceName()}, subjects(c.Subject(), details)
		f.Contracts, f.Qualifiers = append(f.Contracts, c.Service.Path), append(f.Qualifiers, c.Service.Name)
		if p.isRepeated(c, &f) {
			f.Subjects = nil // only-new counts them
		}
		p.report(p.PolicyOf(c), f)
	}
}

// isRepeated reports whether another service that operates on the same channel had a finding too.
func (p *Pass) isRepeated(c *contract.Channel, f *finding.Finding) bool {
	identity := finding.Subject(slices.Concat(f.Subjects, f.Qualifiers)...)
	key := faultKey{placeKey{f.Origin, f.Message}, c.Destinations[0], identity}
	if p.reporters[key] == nil {
		p.reporters[key] = c
	}
	return p.reporters[key] != c
}

// ReportMessage is ReportTopic for a finding about one of the topic's messages.
func (p *Pass) ReportMessage(c *contract.Channel, m *contract.Message, f finding.Finding, details ...string) {
	f.Qualifiers, f.Crowded = []string{diff.KindName(m)}, len(c.Messages) > 1
	p.ReportTopic(c, f, details...)
}

// ReportService is ReportTopic for a finding about a whole service.
func (p *Pass) ReportService(s *contract.Service, f finding.Finding, details ...string) {
	f.Services = []string{s.Name}
	p.reportServiceUnder(p.Options.For("", s.Path), s, f, details)
}

func (p *Pass) reportServiceUnder(policy *Policy, s *contract.Service, f finding.Finding, details []string) {
	if !s.Foreign() {
		f.Contracts, f.Subjects = []string{s.Path}, subjects(s.Name, details)
		p.report(policy, f)
	}
}

// ReportFile is ReportTopic for a finding that belongs to no service.
func (p *Pass) ReportFile(name string, f finding.Finding, details ...string) {
	f.Contracts, f.Subjects = []string{name}, subjects("", details)
	p.report(p.Options.For("", f.File()), f)
}

// PolicyOf returns the policy that holds for a channel.
func (p *Pass) PolicyOf(c *contract.Channel) *Policy { return p.Options.Of(c) }

// Contracts yields the channels whose schemas are a topic's contract, and that are to be linted.
func (p *Pass) Contracts() iter.Seq[*contract.Channel] { return slices.Values(p.contracts()) }

func sends(c *contract.Channel) bool { return c.Does(contract.Send) }

// mayHaveUnreadSender reports whether a document that cannot be read may send to a channel's topic.
func (input *Input) mayHaveUnreadSender(c *contract.Channel) bool {
	mentions := func(document *contract.Unreadable) bool {
		return c.Address != "" && bytes.Contains(document.Source.Text, []byte(c.Address))
	}
	hidden := func(was *contract.Channel) bool { return sends(was) && input.Diff.Hidden[was.Service] }
	return slices.ContainsFunc(input.Head.Unreadable, mentions) || slices.ContainsFunc(input.Base.Meeting(c), hidden)
}

func (input *Input) isExternal(c *contract.Channel) bool {
	return diff.IsExternal(input.Head, c, input.Options.Of(c).Policy)
}

func contractsOf(input *Input) (channels []*contract.Channel) {
	catalog := input.Head
	seen := map[*contract.Channel]bool{}
	for _, topic := range catalog.Topics() {
		owners := topic.Owners()
		produced := slices.ContainsFunc(owners, sends)
		for _, c := range owners {
			// Its producer may spell the address in another way.
			isCopy := !produced && len(owners[0].Operations) > 0 && (slices.ContainsFunc(catalog.Meeting(c), sends) || input.mayHaveUnreadSender(c))
			isCopy = isCopy || input.isExternal(c)
			if !seen[c] && !isCopy && !c.Component && !c.Service.Foreign() {
				seen[c] = true
				channels = append(channels, c)
			}
		}
	}
	return channels
}

// Messages yields the messages of Contracts, except those that could not be read in full and
// those that another service sends.
func (p *Pass) Messages() iter.Seq2[*contract.Channel, *contract.Message] {
	return func(yield func(*contract.Channel, *contract.Message) bool) {
		for c := range p.Contracts() {
			copies := diff.Copies(p.Head, c)
			for _, m := range c.Messages {
				if len(m.Gaps) == 0 && !copies[m] && !yield(c, m) {
					return
				}
			}
		}
	}
}

// reportProblems is the rule for one kind of problem that was found while reading.
func reportProblems(kind contract.ProblemKind) func(*Pass) {
	return func(p *Pass) {
		for _, service := range p.Head.Services {
			for _, problem := range service.Problems {
				if problem.Kind == kind {
					p.ReportService(service, describeProblem(problem), problem.Subject)
				}
			}
		}
		for _, file := range p.Files {
			for _, problem := range file.Problems {
				if problem.Kind == kind {
					f := describeProblem(problem)
					f.Qualifiers, f.Ambiguous = []string{file.Path}, p.namesakes()[path.Base(file.Path)] > 1
					p.ReportFile(file.Path, f, problem.Subject)
				}
			}
		}
		for _, document := range p.Head.Unreadable {
			if document.Problem.Kind == kind && !document.Source.Foreign {
				p.ReportFile(document.Path, describeProblem(document.Problem), document.Problem.Subject)
			}
		}
	}
}

func describeProblem(problem contract.Problem) finding.Finding {
	f := finding.At(problem, "%s", problem.Message)
	f.Help = problem.Help
	return f
}

func nameOf(m *contract.Message) string {
	if m.Name == "" {
		return "the message"
	}
	return "message " + m.Name
}
