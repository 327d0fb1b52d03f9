package jsonschema

import (
	"fmt"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// maxUnionVisits bounds the paths on which one pair of unions is compared at one place in a message.
const maxUnionVisits = 4

// branchFields are the names that each side declares inside branches that could not be paired.
type branchFields contract.Pair[map[string]bool]

// compareUnions reports whether the branches of the views' unions cover all that there is to
// compare. If not, it returns the names that each side declares only inside them.
func (c *comparison) compareUnions(v contract.Pair[view], s *spot) (covered bool, elsewhere branchFields) {
	elsewhere = branchFields{{}, {}}
	unions := contract.Both(v, func(v view) []owned { return v.unsettled(kwAnyOf, kwOneOf) })
	for _, was := range slices.Clone(unions[contract.Old]) {
		hash := was.owner.hashKeyword(was.keyword, c.digest)
		same := func(k owned) bool { return k.id == was.id && k.owner.hashKeyword(k.keyword, c.digest) == hash }
		if slices.ContainsFunc(unions[contract.New], same) {
			unions = contract.Both(unions, func(keywords []owned) []owned { return slices.DeleteFunc(keywords, same) })
		}
	}
	count := max(len(unions[contract.Old]), len(unions[contract.New]))
	if count == 0 {
		return false, elsewhere
	}
	if len(unions[contract.Old]) == len(unions[contract.New]) || count == 1 && c.hasCounterpart(v, unions) {
		if count > 1 { // they are paired only by their order
			c.markReshaped(s)
		}
		for i := range count {
			c.compareBranches(v, contract.Both(unions, func(keywords []owned) *keyword {
				if len(keywords) == 0 {
					return nil
				}
				return keywords[i].keyword
			}), s)
		}
		c.compareConditionals(v, s, elsewhere)
		return true, elsewhere
	}
	c.note(s, c.keywordEdit(unions, s))
	c.markReshaped(s)
	c.compareBranchFields(v, contract.Both(unions, func(keywords []owned) (subs []*node) {
		for _, k := range keywords {
			subs = append(subs, k.subs...)
		}
		return subs
	}), s, elsewhere)
	return false, elsewhere
}

// hasCounterpart reports whether a side without a union can be held against one branch of the
// other's: because one is plainly the same, or because no two share a type, as in "this or null".
func (c *comparison) hasCounterpart(v contract.Pair[view], unions contract.Pair[[]owned]) bool {
	plain := contract.Old
	if len(unions[plain]) > 0 {
		plain = contract.New
	}
	whole := c.branchesOf(v[plain], nil)[0]
	var seen, shared contract.Types
	same := 0
	for _, b := range c.branchesOf(v[plain.Other()], unions[plain.Other()][0].keyword) {
		seen, shared = seen|b.types, shared|seen&b.types
		if b.own == whole.own || b.tag != "" && b.tag == whole.tag {
			same++
		}
	}
	return shared == 0 || same == 1
}

// compareBranchFields is for branches that cannot be paired. It adds the names that they declare to
// elsewhere, and finds what is gone of those fields.
func (c *comparison) compareBranchFields(
	v contract.Pair[view], branches contract.Pair[[]*node], s *spot, elsewhere branchFields,
) {
	for _, each := range contract.Sides {
		for _, f := range (view{nodes: inPlaceNodes(branches[each]...)}).fields().all {
			if len(f.nodes) > 0 {
				elsewhere[each][f.name] = true
			}
		}
	}
	inBranch := func(name string) bool { return elsewhere[contract.Old][name] || elsewhere[contract.New][name] }
	c.noteLosses(c.lostFields(v, s, inBranch))
}

func (c *comparison) compareBranches(v contract.Pair[view], union contract.Pair[*keyword], s *spot) {
	// Unions that share a nested one lead to it on exponentially many paths, and its edits are the same on each.
	if union[contract.Old] != nil && union[contract.New] != nil {
		c.unionVisits[union]++
		if c.unionVisits[union] > maxUnionVisits {
			return
		}
	}
	var branches contract.Pair[[]*branch]
	for _, each := range contract.Sides {
		branches[each] = c.branchesOf(v[each], union[each])
	}
	pairs := pairBranches(branches)
	// The same values in other branches: all that can have changed is what no validator sees.
	unpaired := len(pairs) < max(len(branches[contract.Old]), len(branches[contract.New]))
	regrouped := unpaired && c.equivalent(contract.Both(v, c.whole))
	if c.annotated() && c.mayChangeBranch(v, branches, pairs) {
		c.markReshaped(s)
	}
	overlapped := c.annotated() && slices.ContainsFunc(branches[:], mayOverlap)
	ownPartsAlike := c.ownHash(v[contract.Old], union[contract.Old]) == c.ownHash(v[contract.New], union[contract.New])
	for _, p := range pairs {
		nodes := contract.Both(p, func(b *branch) *node { return b.node })
		plain := slices.Contains(nodes[:], nil)
		unchanged := ownPartsAlike && !plain && c.digest(nodes[contract.Old]) == c.digest(nodes[contract.New])
		if unchanged || regrouped && p[contract.Old].guessed {
			continue
		}
		inner := c.given(s, contract.Both(nodes, c.lower))
		inner.alternative, inner.newBranches = inner, branches[contract.New]
		inner.overlapped = s.overlapped || overlapped
		inner.sameValues = s.sameValues || regrouped && (plain || p[contract.Old].tag != p[contract.New].tag)
		c.walk(contract.Both(p, func(b *branch) view { return b.view }), inner)
	}
	if regrouped {
		for _, b := range branches[contract.Old] {
			if !b.paired || b.guessed {
				c.noteLosses(c.lostWith(b, v, s))
			}
		}
		return
	}
	for _, each := range contract.Sides {
		c.noteLoneBranches(v, union, each, branches[each], s)
	}
	if len(pairs) == 0 {
		return
	}
	if was, now := union[contract.Old], union[contract.New]; was != nil && now != nil && was.id != now.id {
		e := &edit{
			Change: contract.Change{
				Kind: contract.ValuesChanged, Before: was.at.Name, After: now.at.Name,
				Summary: fmt.Sprintf("%s changed from %s to %s", subjectOf(s.path), was.at.Name, now.at.Name),
			},
			at:   contract.Both(union, (*keyword).value),
			asks: contract.Pair[solver.Formula]{solver.Anything, solver.Anything},
		}
		for _, each := range contract.Sides {
			if union[each].id == kwOneOf {
				e.asks[each] = c.overlap(union[each].subs).Not()
			}
		}
		c.note(s, e)
	}
}

// ownHash is equal for views that say the same apart from one union.
func (c *comparison) ownHash(v view, union *keyword) (sum uint64) {
	for _, n := range v.nodes {
		for i := range n.keywords {
			if k := &n.keywords[i]; k != union && !isConjunction(k) {
				sum += contract.Mix(uint64(k.id), n.hashKeyword(k, c.digest))
			}
		}
	}
	return sum
}

func (c *comparison) equivalent(l contract.Pair[solver.Formula]) bool {
	was, now := l[contract.Old], l[contract.New]
	return !c.possible(c.Or(c.And(was, now.Not()), c.And(now, was.Not())))
}

// lostWith returns the fields of an old branch that the new schema does not declare in its place.
func (c *comparison) lostWith(b *branch, v contract.Pair[view], s *spot) []lostField {
	own := view{nodes: inPlaceNodes(b.node)}.fields()
	if b.node != nil && len(own.all) == 0 {
		return nil
	}
	v[contract.Old] = b.view
	return c.lostFields(v, s, func(name string) bool { return b.node == nil || own.byName[name] != nil })
}

var lostOrGained = contract.Pair[string]{" lost ", " gained "}

// branchEdit describes a branch that only one side has.
func (c *comparison) branchEdit(
	v contract.Pair[view], union contract.Pair[*keyword], owner contract.Side, b *branch, s *spot,
) *edit {
	e := &edit{Change: contract.Change{Kind: contract.ValuesChanged}, asks: contract.Both(v, c.whole)}
	e.Branches[owner] = true
	var texts contract.Pair[string]
	texts[owner] = b.types.String() + " " + c.statedTag(b)
	e.Before, e.After = texts[contract.Old], texts[contract.New]
	e.Summary = subjectOf(s.path) + lostOrGained[owner] + b.describe()
	if b.types == contract.Null {
		e.Kind = contract.FieldRetyped
		e.Summary = subjectOf(s.path) + [...]string{" is no longer nullable", " became nullable"}[owner]
		if owner == contract.New {
			e.Routines = routine(contract.MadeNullable)
		}
	}
	e.at[owner.Other()] = union[owner.Other()].value()
	if b.node != nil {
		e.at[owner] = b.node.at
	}
	e.visible = owner == contract.Old && len(c.lostWith(b, v, s)) > 0
	if e.visible {
		e.loss = "consumers that read its fields get nothing, and no validator tells them"
	}
	return e
}
