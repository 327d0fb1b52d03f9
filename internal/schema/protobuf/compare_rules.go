package protobuf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// kindByEffects returns the kind of a change to rules. It reports false for one that has no effect.
func kindByEffects(change *contract.Change) (contract.ChangeKind, bool) {
	backward, forward := change.Backward.Verdict, change.Forward.Verdict
	switch {
	case max(backward, forward) != contract.Breaks:
		return contract.Undecided, max(backward, forward) == contract.Unknown
	case forward == contract.Safe:
		return contract.ValuesNarrowed, true
	case backward == contract.Safe:
		return contract.ValuesWidened, true
	}
	return contract.ValuesChanged, true
}

// rejections says what a break does to the readers of each side's messages.
var rejections = contract.Pair[string]{
	"messages that were valid, and may still be on the topic, are rejected",
	"consumers that validate reject what producers may now send",
}

const undecidedRules = "it hangs on a CEL expression, a rule that the gate does not know, or a pattern or format " +
	"that is too intricate"

// effectOf turns the search for a message that a reader rejects into a verdict.
func (c *comparison) effectOf(writer contract.Side, found solver.Result, p ruleProbe) contract.Effect {
	switch found.Status {
	case solver.Empty:
		return contract.Effect{}
	case solver.Found:
		return contract.Effect{Verdict: contract.Breaks, Reason: rejections[writer], Prove: c.proveRejection(writer, p)}
	}
	return contract.Effect{Verdict: contract.Unknown, Reason: undecidedRules}
}

// valueClass is the same for the types whose values rules can be compared on.
func (m member) valueClass() string {
	class := m.element().family()
	if _, isInteger := integerRanges[m.element().unwrapped().kind]; isInteger || class == "enum" {
		class = "integer"
	}
	switch {
	case m.isMap():
		return "map of " + m.target.members()[0].valueClass() + " to " + class
	case m.isList():
		return "list of " + class
	}
	return class
}

func (f fieldComparison) rulesAreComparable() bool {
	classes := contract.Both(f.members, func(m member) string {
		if m.element().unresolved() {
			return strings.Replace(m.valueClass(), "integer", "message", 1)
		}
		return strings.Replace(m.valueClass(), "float", "double", 1)
	})
	return classes[contract.Old] == classes[contract.New]
}

// doubtRules takes back a safe verdict on a new type where the reader has rules for its own.
func (f fieldComparison) doubtRules(change *contract.Change) {
	for _, writer := range contract.Sides {
		effect := change.EffectOf(writer)
		if effect.Verdict == contract.Safe && f.members[writer.Other()].rules != nil && !f.rulesAreComparable() {
			*effect = contract.Effect{Verdict: contract.Unknown, Reason: "the rules of the two types cannot be compared"}
		}
	}
}

// compareRules compares what the validators of each side let through.
func (f fieldComparison) compareRules() {
	was, now := f.members[contract.Old], f.members[contract.New]
	if was.rules == nil && now.rules == nil {
		return
	}
	if !f.rulesAreComparable() {
		if was.isMap() && now.isMap() { // any other field has a change of type that says so
			change := f.change(contract.Undecided, "has rules, and changed type", was.typeText(), now.typeText())
			f.doubtRules(&change)
			f.add(change)
		}
		return
	}
	edit := editOf(contract.Both(f.members, member.listRules))
	if edit.isEmpty() && f.rulesMeanTheSame() {
		return
	}
	requirement, others := edit.split("required")
	if requirement.isEmpty() {
		f.noteRules(edit, rejectsAbsence, rejectsValue)
		return
	}
	f.noteRules(requirement, rejectsAbsence)
	f.noteRules(others, rejectsValue)
}

// rulesMeanTheSame reports whether nothing changed that gives the same rules another meaning.
func (f fieldComparison) rulesMeanTheSame() bool {
	was, now := f.members[contract.Old], f.members[contract.New]
	alike := func(a, b *ruleSet) bool {
		return a.family == b.family && a.exempt == b.exempt && a.required == b.required
	}
	values := contract.Both(f.members, member.enumNumbers)
	return slices.EqualFunc(was.rules, now.rules, alike) && was.hasPresence() == now.hasPresence() &&
		slices.Equal(values[contract.Old], values[contract.New])
}

func (m member) enumNumbers() []int32 {
	if !m.element().isEnum() {
		return nil
	}
	return m.element().target.numbers()
}

func (d *definition) numbers() []int32 {
	numbers := make([]int32, len(d.values))
	for i, value := range d.values {
		numbers[i] = value.number
	}
	return numbers
}

// question is one of the two ways in which a reader's rules can reject a field.
type question uint8

const (
	rejectsAbsence question = iota
	rejectsValue
)

func (f fieldComparison) noteRules(edit ruleEdit, questions ...question) {
	change := f.change(contract.Undecided, "", "", "")
	for _, writer := range contract.Sides {
		for _, q := range questions {
			effect := f.ask(writer, q)
			if effect.Verdict > change.EffectOf(writer).Verdict {
				*change.EffectOf(writer) = effect
			}
		}
	}
	kind, matters := kindByEffects(&change)
	if !matters {
		return
	}
	change.Kind = kind
	if kind != contract.Undecided && slices.Equal(questions, []question{rejectsAbsence}) {
		change.Kind = contract.FieldRequiredness
	}
	if kind == contract.ValuesWidened {
		change.Routines = f.routinesOf(edit)
	}
	was, now := f.members[contract.Old], f.members[contract.New]
	if !edit.isEmpty() {
		edit.describe(&change, was.title(f.holder), contract.Pair[*file]{was.file, now.file})
		f.add(change)
		return
	}
	change.Before, change.After = was.ruleContext(), now.ruleContext()
	change.Summary = fmt.Sprintf("%s has the same rules, but they let other values through", was.title(f.holder))
	if !slices.Equal(was.enumNumbers(), now.enumNumbers()) {
		enum := was.element().typeText()
		change.Summary = fmt.Sprintf("%s is held to the values of %s, which changed", was.title(f.holder), enum)
	}
	f.add(change)
}

// ruleContext returns the rules of a field with all else that gives them their meaning.
func (m member) ruleContext() string {
	return fmt.Sprint(showRules(m.listRules()), " ", m.presence(), " ", m.enumNumbers())
}

// ask looks for a message that the writer's rules let through and the reader's do not.
func (f fieldComparison) ask(writer contract.Side, q question) contract.Effect {
	if q == rejectsAbsence && f.members[writer].cardinality == required {
		return contract.Effect{}
	}
	found := f.search(writer, q, newLowering(f.members[:]...))
	if found.Status == solver.Undecided {
		// What both sides ask for cancels out, even if its meaning is not known.
		rough := newLowering(f.members[:]...)
		rough.assumed, rough.scaled = f.sharedRules(), true
		presumed := f.search(writer, q, rough)
		if presumed.Status == solver.Found {
			found = presumed
		}
	}
	p := ruleProbe{trail: f.trail, culprit: f.members[writer.Other()].field, values: map[*field]any{}}
	p.values[f.members[writer].field] = absent
	if q == rejectsValue {
		p.values[f.members[writer].field] = found.Value
	}
	return f.effectOf(writer, found, p)
}

func (f fieldComparison) search(writer contract.Side, q question, l *lowering) solver.Result {
	skips := contract.Both(f.members, func(m member) bool { return slices.ContainsFunc(m.rules, (*ruleSet).skipsNested) })
	nested := f.members[writer.Other()].element()
	l.descends = skips[contract.Old] != skips[contract.New] && nested.leadsToRules(map[*definition]bool{})
	written, read := l.accept(f.members[writer]), l.accept(f.members[writer.Other()])
	if q == rejectsValue {
		// Where the types differ, the change of type answers for the values that only one has.
		return l.solve(written.domain, read.domain, written.zero.Not(), written.value, read.value.Not())
	}
	seen := l.Or(written.zero, read.zero)
	if seen == solver.Nothing {
		seen = solver.Anything
	}
	return l.solve(written.domain, seen, written.absent, read.absent.Not())
}

// leadsToRules reports whether a field's message has rules, or may have, at any depth.
func (m member) leadsToRules(seen map[*definition]bool) bool {
	if !m.isMessage() || seen[m.target.definition] {
		return m.unresolved()
	}
	seen[m.target.definition] = true
	hasRules := func(inner member) bool { return inner.rules != nil || inner.leadsToRules(seen) }
	return len(m.target.rules.groups)+len(m.target.rules.opaque) > 0 || slices.ContainsFunc(m.target.members(), hasRules)
}

func (f fieldComparison) sharedRules() map[string]bool {
	texts := contract.Both(f.members, func(m member) (texts []string) {
		for _, r := range m.listRules() {
			r.name = shortName(r.name)
			texts = append(texts, r.String())
		}
		return texts
	})
	shared := map[string]bool{}
	for _, each := range texts[contract.Old] {
		shared[each] = slices.Contains(texts[contract.New], each)
	}
	return shared
}
