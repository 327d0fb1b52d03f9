package avro

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// compareTypes takes every type for a union, of one branch if need be.
func (c *comparison) compareTypes(types contract.Pair[*avroType], s spot) {
	left := contract.Both(types, func(t *avroType) []*avroType { return slices.Clone(t.alternatives()) })
	reordered := false
	for _, same := range []func(was, now *avroType) bool{
		func(was, now *avroType) bool { return was.name == now.name },
		func(was, now *avroType) bool { return was.knowsAs(now) || now.knowsAs(was) },
		func(*avroType, *avroType) bool { return len(left[contract.Old]) == 1 && len(left[contract.New]) == 1 },
	} {
		for _, was := range slices.Clone(left[contract.Old]) {
			j := slices.IndexFunc(left[contract.New], func(now *avroType) bool {
				return was.kind == now.kind && !was.isUnread() && same(was, now)
			})
			if j < 0 {
				continue
			}
			now := left[contract.New][j]
			reordered = reordered || slices.Index(types[contract.Old].branches, was) != slices.Index(types[contract.New].branches, now)
			left = contract.Both(left, func(all []*avroType) []*avroType {
				return slices.DeleteFunc(all, func(t *avroType) bool { return t == was || t == now })
			})
			pair := contract.Pair[*avroType]{was, now}
			c.compareSameKind(pair, s.through(step{branch: pair}))
		}
	}
	left, settled := c.compareUnreadBranches(left, s)
	if len(left[contract.Old])+len(left[contract.New]) > 0 {
		c.noteRetype(types, left, s)
	} else if reordered && settled {
		c.add(s.change(contract.OrderChanged, types[contract.Old].String(), types[contract.New].String(), "the union of %s was reordered", s.subject()))
	}
}

// noteRetype reports the branches that only one side has.
func (c *comparison) noteRetype(types contract.Pair[*avroType], left contract.Pair[[]*avroType], s spot) {
	was, now := types[contract.Old], types[contract.New]
	change := s.change(contract.FieldRetyped, was.String(), now.String(),
		"%s changed type from %s to %s", s.subject(), was.describe(), now.describe())
	change.Branches = contract.Both(left, func(lone []*avroType) bool { return len(lone) > 0 })
	if lone := slices.Concat(left[:]...); len(lone) == 1 && lone[0].kind == nullKind {
		change.Summary = s.subject() + map[bool]string{true: " became nullable", false: " is no longer nullable"}[len(left[contract.New]) == 1]
		if len(left[contract.New]) == 1 {
			change.Routines = []contract.Routine{c.routineOfNull(s)}
		}
	}
	for _, writer := range contract.Sides {
		for _, branch := range slices.Backward(left[writer]) {
			effect := c.effectOfLone(writer, branch, types[writer.Other()].alternatives(), s)
			if effect.Verdict >= change.EffectOf(writer).Verdict {
				*change.EffectOf(writer) = effect
			}
		}
	}
	c.add(change)
}

// routineOfNull says what it is to let a type be null. With a default of null, that is also Avro's
// one way to make a field optional.
func (c *comparison) routineOfNull(s spot) contract.Routine {
	if s.way != nil && slices.Contains(c.options.Allow, contract.MadeOptional) {
		now := s.way.field[contract.New]
		if now != nil && now.fallback.Is(syntax.Null) {
			return contract.MadeOptional
		}
	}
	return contract.MadeNullable
}

var promotions = map[string][]string{
	intKind: {longKind, floatKind, doubleKind}, longKind: {floatKind, doubleKind}, floatKind: {doubleKind},
	stringKind: {bytesKind}, bytesKind: {stringKind},
}

// effectOfLone returns what a reader makes of a branch that it lacks. The specification lets a
// float take an integer, which it rounds from 2^24 on.
func (c *comparison) effectOfLone(writer contract.Side, branch *avroType, readers []*avroType, s spot) contract.Effect {
	var taken step
	taken.branch[writer] = branch
	i := slices.IndexFunc(readers, func(reader *avroType) bool {
		return slices.Contains(promotions[branch.kind], reader.kind) || branch.name != "" && reader.kind == branch.kind && reader.knowsAs(branch)
	})
	switch {
	case i >= 0 && branch.name != "":
		taken.branch[writer.Other()] = readers[i]
		return c.effectOfMerge(writer, taken.branch, s.through(taken))
	case branch.isUnread() || i < 0 && slices.ContainsFunc(readers, branch.mayHideIn):
		return unreadEffect
	case i < 0 || readers[i].kind == floatKind || !branch.logical.keepsMeaning(readers[i].logical):
		return c.breaks(writer, probe{spot: s.through(taken)})
	case branch.logical.mayDifferFrom(readers[i].logical):
		return unknownMeaning
	}
	return contract.Effect{}
}

// effectOfMerge returns the worst effect of reading a named type as one that has its own
// counterpart too, so that no data goes the other way.
func (c *comparison) effectOfMerge(writer contract.Side, types contract.Pair[*avroType], s spot) (worst contract.Effect) {
	if c.merged[writer] == nil {
		return worst
	}
	inner := &comparison{schemas: c.schemas, options: c.options, seen: c.merged[writer], moves: map[contract.Pair[string]]bool{}}
	inner.merged[writer], inner.noted = c.merged[writer], map[contract.Pair[*contract.Gap]]bool{}
	inner.compareSameKind(types, s)
	for _, change := range inner.finish() {
		if effect := change.EffectOf(writer); effect.Verdict > worst.Verdict {
			worst = *effect
		}
	}
	return worst
}
