package rules

import (
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/parallel"
)

// edit is one change with all the places where it was met and judged alike.
type edit struct {
	uses     []*diff.Change
	outcome  diff.Outcome
	effects  []contract.Effect
	rule     *Rule
	severity finding.Severity
}

// editKey is equal for the changes that one edit of the files makes.
type editKey struct {
	kind                   contract.ChangeKind
	was, now               contract.Origin
	before, after, element string
	// holder tells apart the changes that have no place of their own, which is the topic or the
	// definition that they are to.
	holder string
}

func keyOf(change *diff.Change) editKey {
	key := editKey{change.Kind, change.Old, change.New, change.Before, change.After, change.Element, ""}
	switch {
	case change.Edit == diff.OfTopic:
		key.holder = change.Topic
	case change.Channel == nil && change.Element == "" && (!change.Old.Known() || !change.New.Known()):
		key.holder = finding.Subject(change.File, change.Definition)
	}
	if change.Kind == contract.Undecided && change.Element == "" || change.Kind == contract.Repaired || change.Kind == contract.Deprecated {
		key.holder = "" // an unread part or a mark is one edit, whoever uses it
	}
	return key
}

// Drift turns changes into findings, one for each edit however many topics it reaches. It returns
// the changes that pass too. Base names the old side.
func Drift(changes []diff.Change, options *Options, base string) (findings, compatible []finding.Finding) {
	type judgedKey struct {
		editKey
		outcome diff.Outcome
	}
	var edits []*edit
	byKey := map[judgedKey]*edit{}
	failing := map[editKey]bool{}
	options = cmp.Or(options, &Options{Root: DefaultPolicy()})
	for i := range changes {
		change := &changes[i]
		e := judge(change, options)
		key := judgedKey{keyOf(change), e.outcome}
		if byKey[key] == nil {
			byKey[key] = e
			edits = append(edits, e)
		}
		byKey[key].uses = append(byKey[key].uses, change)
		byKey[key].severity = max(byKey[key].severity, e.severity)
		failing[key.editKey] = failing[key.editKey] || e.outcome >= diff.Unproven
	}
	edits = slices.DeleteFunc(edits, func(e *edit) bool { return e.outcome < diff.Unproven && failing[keyOf(e.uses[0])] })
	described := parallel.Map(edits, func(e *edit) finding.Finding { return e.describe(base) })
	for _, f := range foldDeletions(edits, described) {
		if f.Severity == finding.Off {
			compatible = append(compatible, f)
		} else {
			findings = append(findings, f)
		}
	}
	return findings, compatible
}

// judge gives a change its rule, which is the same in every mode, and its severity.
func judge(change *diff.Change, options *Options) *edit {
	e := &edit{}
	e.outcome, e.effects = diff.Judge(change)
	if e.outcome == diff.Pass {
		return e
	}
	policy := options.For(change.Topic, cmp.Or(change.Policy.File, change.File))
	unproven := driftRules.Find(string(contract.Undecided))
	e.rule = cmp.Or(driftRules.Find(string(change.Kind)), unproven)
	usual := diff.AdditiveOutcome(change.Kind)
	if usual == diff.Pass && e.outcome != diff.Unproven && change.Backward.Verdict == contract.Safe &&
		change.Forward.Verdict == contract.Breaks {
		e.rule = driftRules.Find(string(contract.ValuesWidened)) // an addition has no rule of its own
	}
	switch {
	case e.outcome == diff.Unproven && usual == diff.Break: // a doubt weighs no more than the break would
		e.severity = min(policy.Severity(unproven), policy.Severity(e.rule))
	case e.outcome == diff.Unproven:
		e.severity = policy.Severity(unproven)
	case e.isAllowed(change):
		e.severity = min(finding.Warning, policy.Severity(e.rule))
	case e.outcome == diff.Break && usual < diff.Unproven: // a rule's mild severity must not excuse a break
		e.severity = finding.Error
	default:
		e.severity = policy.Severity(e.rule)
	}
	return e
}

// isAllowed reports whether an allowance has lowered a break to a warning.
func (e *edit) isAllowed(change *diff.Change) bool {
	return e.outcome == diff.Warn && change.AllowedBy(change.Policy.Allow)
}

// allowance returns the one routine change that a policy must allow for an edit only to warn.
func (e *edit) allowance() (needed contract.Routine) {
	for _, use := range e.uses {
		if len(use.Routines) == 0 || use.Retirement.Obstacle == diff.Early {
			return ""
		}
		for _, routine := range use.Routines {
			switch {
			case e.outcome >= diff.Unproven && slices.Contains(use.Policy.Allow, routine):
			case needed == "":
				needed = routine
			case needed != routine && e.outcome >= diff.Unproven:
				return ""
			}
		}
	}
	return needed
}

var codes = map[diff.Outcome]string{diff.Warn: finding.CodeRisky, diff.Unproven: finding.CodeUnproven, diff.Break: finding.CodeBreaking}

// class returns what stands for the rule in a change's fingerprint. A waiver for a risky change
// must not cover it as a break, nor one for a doubt the certainty.
func (e *edit) class(change *diff.Change) string {
	kind := cmp.Or(change.Cause, change.Kind)
	switch {
	case e.outcome == diff.Unproven:
		return string(contract.Undecided)
	case e.isAllowed(change):
		return "allowed " + string(change.Kind)
	case e.outcome == diff.Warn:
		return string(change.Kind)
	case diff.AdditiveOutcome(kind) == diff.Break:
		return string(kind)
	case change.Backward.Verdict == contract.Breaks && change.Policy.Mode != diff.Forward:
		return string(contract.ValuesNarrowed)
	}
	return string(contract.ValuesWidened)
}

func prove(effects []contract.Effect) *contract.Witness {
	for _, effect := range effects {
		if effect.Prove != nil {
			if witness := effect.Prove(); witness != nil {
				return witness
			}
		}
	}
	return nil
}

// nearest returns the uses that say most about an edit. A definition that a topic carries, or that
// another file uses, is also met by itself, which adds nothing.
func nearest(uses []*diff.Change) []*diff.Change {
	rank := func(use *diff.Change) int {
		switch {
		case use.Channel != nil:
			return 3
		case use.Indirect:
			return 0
		case use.Definition == "" || use.Old.Known() && use.Element != "":
			return 2
		}
		return 1
	}
	best := rank(slices.MaxFunc(uses, func(a, b *diff.Change) int { return rank(a) - rank(b) }))
	return slices.DeleteFunc(slices.Clone(uses), func(use *diff.Change) bool { return rank(use) < best })
}

func (e *edit) describe(base string) finding.Finding {
	uses := nearest(e.uses)
	first := uses[0]
	before := finding.Place{Origin: first.Old, Revision: revisionOf(first, base)}
	f := finding.Finding{
		Place:    finding.Place{Origin: first.New},
		Rule:     string(first.Kind),
		Severity: e.severity,
		Field:    contract.Pointer(first.Path),
		Drift:    &finding.Drift{Before: before},
	}
	if !f.Known() {
		f.Place, f.Drift.Before = before, finding.Place{}
	}
	for _, use := range e.uses {
		f.Contracts = append(f.Contracts, use.Paths[:]...)
	}
	for _, use := range uses {
		identify(&f, use)
	}
	slices.Sort(f.Topics)
	f.Topics = slices.Compact(f.Topics)
	f.Message = since(first, e.uses) + sentence(first, f.Topics)
	if first.Kind == contract.Deprecated {
		f.Drift.Consumers = consumersOf(uses, before.Revision)
		f.Message += audience(f.Drift.Consumers, len(first.Path) > 0)
	}
	if e.severity == finding.Off {
		return f
	}
	f.Rule, f.Class, f.Code, f.Help = e.rule.ID, e.class(first), codes[e.outcome], e.help(first, f.Topics)
	f.Drift.Via, f.Drift.Allowance = first.Via, e.allowance()
	if e.outcome == diff.Break || e.isAllowed(first) {
		f.Witness = prove(e.effects)
	}
	f.Drift.Impact = e.impact(uses, f.Witness != nil)
	if e.outcome == diff.Unproven {
		f.Message = "cannot prove that this is compatible: " + f.Message
	}
	f.Drift.Consumers, f.Drift.Producers = consumersOf(uses, before.Revision), producersOf(uses)
	return f
}

// identify adds a use to what a finding is about. The old and new values are in its subject, so
// that a waiver for one break does not cover the next.
func identify(f *finding.Finding, use *diff.Change) {
	var owner string
	switch {
	case use.Channel != nil:
		owner = use.Channel.Subject()
		f.Topics = append(f.Topics, use.Topic)
	case use.Element != "" && (use.Definition == "" || use.Part == ""): // a full name needs no file
		f.Qualifiers = append(f.Qualifiers, use.File)
	case use.Definition != "":
		owner = use.File + "#" + use.Definition
	default:
		owner = use.File
	}
	if use.Service != "" {
		f.Services = append(f.Services, use.Service)
	}
	f.Qualifiers = append(f.Qualifiers, finding.Subject(append([]string{use.Service, contract.Pointer(use.Path)}, use.Apart...)...))
	f.Ambiguous = f.Ambiguous || use.Twin
	element := cmp.Or(use.Element, contract.Pointer(use.Path))
	f.Subjects = append(f.Subjects, finding.Subject(owner, use.Message, string(use.Part), element, use.Before, use.After))
}
