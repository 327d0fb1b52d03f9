package protobuf

import (
	"fmt"

	"github.com/contract-gate/contract-gate/contract"
)

// compareFields compares the fields of two messages. Home is where a removed one is missed.
func (c *comparison) compareFields(members contract.Pair[[]member], holders contract.Pair[named], home contract.Origin, t *trail) {
	var kept []contract.Pair[member]
	var lone contract.Pair[[]member]
	var otherNames []func(member) string
	var jsonKeys contract.Pair[map[string]bool]
	if c.byName() {
		otherNames = append(otherNames, member.jsonKey)
		jsonKeys = contract.Both(members, jsonKeysOf)
	}
	pairUp(members, member.identity, func(i, j int) {
		switch {
		case i < 0:
			lone[contract.New] = append(lone[contract.New], members[contract.New][j])
		case j < 0:
			lone[contract.Old] = append(lone[contract.Old], members[contract.Old][i])
		default:
			kept = append(kept, contract.Pair[member]{members[contract.Old][i], members[contract.New][j]})
		}
	}, otherNames...)
	groups := c.newGroupComparison(holders, kept, t)
	for _, side := range contract.Sides {
		for _, m := range lone[side] {
			change := c.loneChange(side, m, holders[contract.Old], home, t)
			chosen := groups.judgeLone(side, m)
			if chosen.Verdict != contract.Safe {
				*change.EffectOf(side) = chosen
			}
			c.add(change)
		}
	}
	for _, m := range kept {
		f := fieldComparison{c, m, holders[contract.Old], t, jsonKeys}
		f.compareIdentity()
		if f.compareType() && f.compareCardinality() {
			f.compareDefault()
			f.compareRoom()
			f.comparePacking()
			f.compareValidation()
		}
		f.compareOneof(kept)
		f.compareRules()
	}
	groups.compare()
	c.compareOpaqueRules(holders, t)
}

func (m member) identity() (string, int32) {
	if m.extendee != "" {
		return m.fullName(), m.number
	}
	return m.name, m.number
}

// title names a field in a summary: Order.total.
func (m member) title(holder named) string {
	switch {
	case m.extendee != "":
		return fmt.Sprintf("extension %q", m.fullName())
	case holder.mapEntry:
		return fmt.Sprintf("the %s of a map in %s", m.name, shortName(holder.name[:max(0, len(holder.name)-len(shortName(holder.name))-1)]))
	}
	return fmt.Sprintf("field %q", qualify(shortName(holder.name), m.name))
}

// loneChange returns the change for a field that only one side has.
func (c *comparison) loneChange(
	side contract.Side, m member, holder named, home contract.Origin, t *trail,
) contract.Change {
	absence := c.judgeAbsence(side.Other(), m, t)
	if m.cardinality == required {
		absence = c.breaks(side.Other(), probe{trail: t})
	}
	signature := fmt.Sprintf("%s=%d", m.typeText(), m.number)
	change := contract.Change{
		Kind: contract.FieldAdded, Path: t.path(m.name), Element: qualify(holder.name, m.name),
		Summary: m.title(holder) + " was added", After: signature, Old: holder.place(), New: m.place(),
	}
	if side == contract.Old {
		change.Kind, change.Summary = contract.FieldRemoved, m.title(holder)+" was removed"
		change.Before, change.After, change.Old, change.New = signature, "", m.place(), home
		change.Forward.Reason = "consumers that read it get its zero value, and no decoder tells them"
		change.Deprecation = m.mark()
		if absence.Verdict == contract.Safe {
			change.Routines = []contract.Routine{contract.OptionalFieldRemoved}
		}
	}
	if absence.Verdict != contract.Safe {
		*change.EffectOf(side.Other()) = absence
	}
	if absence.Verdict == contract.Breaks {
		change.Summary = "required " + change.Summary
		if side == contract.New {
			change.Kind = contract.RequiredFieldAdded
		}
	}
	return change
}
