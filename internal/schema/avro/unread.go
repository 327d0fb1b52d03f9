package avro

import (
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// A faulty part of a schema is unread, and the rest is compared as usual. Equal faults cancel out,
// a mended one is Repaired, and a new or changed one is Undecided.

var unreadEffect = contract.Effect{Verdict: contract.Unknown, Reason: "a type of this union could not be read"}

func (t *avroType) isUnread() bool { return t.kind == unreadKind }

// mayHideIn reports whether another type is unread and could be this one. One that has a name
// can only be a named type.
func (t *avroType) mayHideIn(other *avroType) bool {
	return other.isUnread() && (other.label == "" || t.name != "")
}

// faults identifies the flaws and the unread fields of a named type.
func (t *avroType) faults() (all []string) {
	for _, flaw := range t.flaws {
		all = append(all, flaw.What)
	}
	for _, f := range t.unreadFields {
		all = append(all, f.of.gap.What)
	}
	return all
}

// hasFault reports whether a type or one inside it is faulty.
func (t *avroType) hasFault(seen map[*avroType]bool) bool {
	if t == nil || seen[t] {
		return false
	}
	if t.name != "" {
		seen[t] = true
	}
	return t.isUnread() || len(t.faults()) > 0 || t.element.hasFault(seen) ||
		slices.ContainsFunc(t.branches, func(branch *avroType) bool { return branch.hasFault(seen) }) ||
		slices.ContainsFunc(t.fields, func(f *field) bool { return f.of.hasFault(seen) })
}

// withoutEqualFaults returns the parts whose gaps the other side does not have. A part that has no
// gap stays.
func withoutEqualFaults[T any](parts contract.Pair[[]T], gapOf func(T) *contract.Gap) (left contract.Pair[[]T]) {
	for _, side := range contract.Sides {
		others := map[string]int{}
		for _, part := range parts[side.Other()] {
			if gap := gapOf(part); gap != nil {
				others[gap.What]++
			}
		}
		for _, part := range parts[side] {
			if gap := gapOf(part); gap != nil && others[gap.What] > 0 {
				others[gap.What]--
				continue
			}
			left[side] = append(left[side], part)
		}
	}
	return left
}

// noteGaps reports the gaps that differ. One that goes as another comes is one change.
func (c *comparison) noteGaps(gaps contract.Pair[[]*contract.Gap], s spot) {
	for i := range max(len(gaps[contract.Old]), len(gaps[contract.New])) {
		pair := contract.Both(gaps, func(all []*contract.Gap) *contract.Gap {
			if i < len(all) {
				return all[i]
			}
			return nil
		})
		if c.noted[pair] { // a faulty named type is met wherever it is used
			continue
		}
		c.noted[pair] = true
		change := contract.GapChange(pair[contract.Old], pair[contract.New])
		change.Path, change.Element = s.path(), s.element
		change.Old, change.New = change.Old.Or(s.at[contract.Old].Place()), change.New.Or(s.at[contract.New].Place())
		change.Summary = "a part of " + s.subject() + " that cannot be read was changed"
		if change.Kind == contract.Repaired {
			change.Summary = "a part of " + s.subject() + " that could not be read was mended"
		}
		c.add(change)
	}
}

func (c *comparison) compareFlaws(types contract.Pair[*avroType], s spot) {
	flaws := contract.Both(types, func(t *avroType) []*contract.Gap { return t.flaws })
	c.noteGaps(withoutEqualFaults(flaws, func(gap *contract.Gap) *contract.Gap { return gap }), s)
}

// compareUnreadBranches takes the branches that have no counterpart. It reports the unread ones,
// and returns the others but for those that an unread one of the other side may stand for. Settled
// is set if no fault came or went.
func (c *comparison) compareUnreadBranches(
	lone contract.Pair[[]*avroType], s spot,
) (left contract.Pair[[]*avroType], settled bool) {
	lone = withoutEqualFaults(lone, func(t *avroType) *contract.Gap { return t.gap })
	var unread contract.Pair[[]*avroType]
	for side, branches := range lone {
		for _, branch := range branches {
			if branch.isUnread() {
				unread[side] = append(unread[side], branch)
			} else {
				left[side] = append(left[side], branch)
			}
		}
	}
	changed := min(len(unread[contract.Old]), len(unread[contract.New]))
	var gaps contract.Pair[[]*contract.Gap]
	var removed []*avroType
	for _, side := range contract.Sides {
		for i, branch := range unread[side] {
			others := left[side.Other()]
			switch j := counterpart(branch, others); {
			case branch.label == "": // it may be a whole union
				left[side.Other()] = nil
			case i < changed:
			case j >= 0:
				left[side.Other()] = slices.Delete(others, j, j+1)
			case side == contract.Old: // whatever the name meant, it is no longer a branch
				removed = append(removed, branch)
				continue
			}
			gaps[side] = append(gaps[side], branch.gap)
		}
	}
	c.noteGaps(gaps, s)
	left[contract.Old] = append(left[contract.Old], removed...)
	return left, len(unread[contract.Old])+len(unread[contract.New]) == 0
}

// counterpart returns the index of the branch that an unread name most likely stands for, or -1.
func counterpart(unread *avroType, branches []*avroType) int {
	for _, fits := range []func(*avroType) bool{
		func(t *avroType) bool { return shortName(t.name) == shortName(unread.label) },
		func(t *avroType) bool { return t.kind != nullKind },
		func(*avroType) bool { return true },
	} {
		if i := slices.IndexFunc(branches, fits); i >= 0 {
			return i
		}
	}
	return -1
}

// compareUnreadFields reports the unread entries of two records, and returns the fields to compare:
// all but those that an unread entry of the other side may stand for.
func (c *comparison) compareUnreadFields(records contract.Pair[*avroType], s spot) contract.Pair[[]*field] {
	fields := contract.Both(records, func(t *avroType) []*field { return t.fields })
	unread := contract.Both(records, func(t *avroType) []*field { return t.unreadFields })
	unread = withoutEqualFaults(unread, func(f *field) *contract.Gap { return f.of.gap })
	var gaps contract.Pair[[]*contract.Gap]
	for _, side := range contract.Sides {
		for _, entry := range unread[side] {
			gaps[side] = append(gaps[side], entry.of.gap)
		}
	}
	c.noteGaps(gaps, s)
	changed := min(len(unread[contract.Old]), len(unread[contract.New]))
	for _, side := range contract.Sides {
		if entries := unread[side][changed:]; len(entries) > 0 {
			fields[side.Other()] = withoutCounterparts(fields[side.Other()], entries, records[side].fields)
		}
	}
	return fields
}

// withoutCounterparts leaves out, for each unread entry, the nearest field that is none of the
// entry's readable siblings.
func withoutCounterparts(fields, entries, siblings []*field) []*field {
	known := map[string]bool{}
	for _, sibling := range siblings {
		known[sibling.name] = true
	}
	lone := slices.DeleteFunc(slices.Clone(fields), func(f *field) bool {
		return known[f.name] || slices.ContainsFunc(f.aliases, func(alias string) bool { return known[alias] })
	})
	taken := map[*field]bool{}
	for _, entry := range entries[:min(len(entries), len(lone))] {
		i, _ := slices.BinarySearchFunc(lone, entry, func(a, b *field) int { return cmp.Compare(a.index, b.index) })
		if i == len(lone) || i > 0 && entry.index-lone[i-1].index < lone[i].index-entry.index {
			i--
		}
		taken[lone[i]] = true
		lone = slices.Delete(lone, i, i+1)
	}
	return slices.DeleteFunc(slices.Clone(fields), func(f *field) bool { return taken[f] })
}
