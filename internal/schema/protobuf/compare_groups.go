package protobuf

import (
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// groupComparison compares the rules that two messages have about which fields are set together.
// A message is an object to the solver, with a key for each field that is set.
type groupComparison struct {
	*comparison
	*lowering
	holders contract.Pair[named]
	trail   *trail
	// keys holds each side's keys by the names of its fields. A field that both have has one key.
	keys contract.Pair[map[string]string]
	// lone holds the keys of the fields that only one side has.
	lone []string
}

// newGroupComparison returns nil if neither message has a group.
func (c *comparison) newGroupComparison(
	holders contract.Pair[named], kept []contract.Pair[member], t *trail,
) *groupComparison {
	if len(holders[contract.Old].rules.groups)+len(holders[contract.New].rules.groups) == 0 {
		return nil
	}
	g := &groupComparison{comparison: c, lowering: newLowering(), holders: holders, trail: t}
	for _, side := range contract.Sides {
		g.keys[side] = map[string]string{}
		for _, m := range kept {
			g.keys[side][m[side].name] = m[contract.Old].name
		}
		for _, f := range holders[side].fields {
			if g.keys[side][f.name] == "" {
				g.keys[side][f.name] = side.String() + " " + f.name
				g.lone = append(g.lone, g.keys[side][f.name])
			}
		}
	}
	return g
}

func (g *groupComparison) areSet(side contract.Side, names []string) (set []solver.Formula) {
	for _, name := range names {
		set = append(set, g.Required(g.keys[side][name]))
	}
	return set
}

// exclusions holds for a message that sets at most one field of each of a side's groups.
func (g *groupComparison) exclusions(side contract.Side) solver.Formula {
	all := solver.Anything
	for _, each := range g.holders[side].rules.groups {
		if !each.native {
			all = g.And(all, g.TwoOrMore(g.areSet(side, each.fields)...).Not())
		}
	}
	return all
}

// requirements holds for a message that sets a field of each of a side's required groups.
func (g *groupComparison) requirements(side contract.Side) solver.Formula {
	all := solver.Anything
	for _, each := range g.holders[side].rules.groups {
		if each.required {
			all = g.And(all, g.Or(g.areSet(side, each.fields)...))
		}
	}
	return all
}

// sendable holds for the messages that a side may write, in which at most one lone field is set.
// It leaves out those that a oneof of the reader's cuts short, since a moved field is reported.
func (g *groupComparison) sendable(writer contract.Side, lone string) solver.Formula {
	parts := []solver.Formula{g.Types(contract.Object), g.exclusions(writer), g.requirements(writer)}
	for _, key := range g.lone {
		if key != lone {
			parts = append(parts, g.Required(key).Not())
		}
	}
	for _, side := range contract.Sides {
		fields := g.holders[side].fields
		for i, f := range fields {
			if f.oneof != "" && (i == 0 || fields[i-1].oneof != f.oneof) {
				parts = append(parts, g.TwoOrMore(g.areSet(side, g.holders[side].oneofFields(f.oneof))...).Not())
			}
		}
	}
	return g.And(parts...)
}

func (d *definition) oneofFields(oneof string) (names []string) {
	for _, f := range d.fields {
		if f.oneof == oneof {
			names = append(names, f.name)
		}
	}
	return names
}

func (g *groupComparison) judge(writer contract.Side, goal ...solver.Formula) contract.Effect {
	found := g.solve(goal...)
	set, _ := found.Value.(map[string]any)
	p := ruleProbe{trail: g.trail, values: map[*field]any{}}
	for _, f := range g.holders[writer].fields {
		if _, isSet := set[g.keys[writer][f.name]]; isSet {
			p.values[f] = anyValue
		}
	}
	return g.effectOf(writer, found, p)
}

// judgeLone returns the effect of a message that chooses a field which its reader lacks.
func (g *groupComparison) judgeLone(writer contract.Side, m member) contract.Effect {
	isChoice := func(each group) bool { return each.required && slices.Contains(each.fields, m.name) }
	if g == nil || !slices.ContainsFunc(g.holders[writer].rules.groups, isChoice) {
		return contract.Effect{}
	}
	key := g.keys[writer][m.name]
	return g.judge(writer, g.sendable(writer, key), g.Required(key), g.requirements(writer.Other()).Not())
}

func (g *groupComparison) compare() {
	if g == nil {
		return
	}
	edit := editOf(contract.Pair[[]rule]{g.listGroups(contract.Old), g.listGroups(contract.New)})
	if edit.isEmpty() {
		return
	}
	for i, rules := range []func(contract.Side) solver.Formula{g.requirements, g.exclusions} {
		change := messageChange(g.holders, edit, g.trail)
		for _, writer := range contract.Sides {
			*change.EffectOf(writer) = g.judge(writer, g.sendable(writer, ""), rules(writer.Other()).Not())
		}
		kind, matters := kindByEffects(&change)
		change.Kind = kind
		isRequirement := i == 0
		if isRequirement && kind != contract.Undecided {
			change.Kind = contract.FieldRequiredness
		}
		if isRequirement && kind == contract.ValuesWidened {
			change.Routines = []contract.Routine{contract.MadeOptional}
		}
		if matters {
			g.add(change)
		}
	}
}

func (g *groupComparison) listGroups(side contract.Side) (rules []rule) {
	for _, each := range g.holders[side].rules.groups {
		rules = append(rules, each.asRule())
	}
	return rules
}

func (g group) asRule() rule {
	howMany := "at most one"
	if g.required {
		howMany = "exactly one"
	}
	names := strings.Join(slices.Sorted(slices.Values(g.fields)), ", ")
	return rule{name: "oneof", shown: howMany + " of [" + names + "]", at: g.at}
}

func messageChange(holders contract.Pair[named], edit ruleEdit, t *trail) contract.Change {
	was, now := holders[contract.Old], holders[contract.New]
	change := contract.Change{Path: t.path(), Element: was.name, Old: was.place(), New: now.place()}
	edit.describe(&change, "message "+was.name, contract.Pair[*file]{was.file, now.file})
	return change
}

// compareOpaqueRules compares the CEL rules of two messages. Readers cannot mind one that they lack.
func (c *comparison) compareOpaqueRules(holders contract.Pair[named], t *trail) {
	edit := editOf(contract.Both(holders, func(n named) []rule { return n.rules.opaque }))
	if edit.isEmpty() {
		return
	}
	change := messageChange(holders, edit, t)
	change.Kind = contract.Undecided
	for _, writer := range contract.Sides {
		if unmet := edit[writer.Other()]; len(unmet) > 0 {
			reason := "the gate does not know which messages pass " + showRules(unmet)
			*change.EffectOf(writer) = contract.Effect{Verdict: contract.Unknown, Reason: reason}
		}
	}
	c.add(change)
}

// judgeAbsence returns what a reader's rules make of the messages of a writer that lacks a field.
func (c *comparison) judgeAbsence(writer contract.Side, m member, t *trail) contract.Effect {
	if m.rules == nil {
		return contract.Effect{}
	}
	return c.effectOf(writer, m.rejectedAbsence(), ruleProbe{trail: t, culprit: m.field})
}

// rejectedAbsence searches for a way in which a field's rules reject a message without it.
func (m member) rejectedAbsence() solver.Result {
	return m.unit.absences.Get(m.field, func() solver.Result {
		l := newLowering(m)
		accepted := l.accept(m)
		if m.hasPresence() {
			return l.solve(accepted.absent.Not())
		}
		return l.solve(accepted.domain, accepted.zero, accepted.absent.Not())
	})
}
