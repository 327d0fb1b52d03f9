package jsonschema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// maxWalked bounds the views that are searched for edits. The remainder still judges which values
// lie beyond, but not what no validator sees.
const maxWalked = 100_000

type visit struct {
	roots contract.Pair[[]*node]
	spot  *spot
}

// findEdits walks breadth first, so that a shared definition is met on its shortest path.
func (c *comparison) findEdits() {
	c.descend(contract.Both(c.roots, func(n *node) []*node { return []*node{n} }), &spot{path: c.path})
	for i := 0; i < len(c.queue); i++ { //nolint:intrange // the walk adds visits
		c.unionVisits = map[contract.Pair[*keyword]]int{}
		c.walk(contract.Both(c.queue[i].roots, func(roots []*node) view { return viewOf(roots...) }), c.queue[i].spot)
	}
}

func (c *comparison) descend(roots contract.Pair[[]*node], s *spot) {
	if !c.alike(roots) && c.firstVisit(c.queued, roots, s) {
		c.queue = append(c.queue, visit{roots, s})
	}
}

func (c *comparison) alike(roots contract.Pair[[]*node]) bool {
	same := func(a, b *node) bool { return c.digest(a) == c.digest(b) }
	return slices.EqualFunc(roots[contract.Old], roots[contract.New], same)
}

// same reports whether two keywords say the same.
func (c *comparison) same(a, b owned) bool {
	return a.id == b.id && a.owner.hashKeyword(a.keyword, c.digest) == b.owner.hashKeyword(b.keyword, c.digest)
}

func (c *comparison) whole(v view) solver.Formula { return c.And(c.lowerAll(v.nodes)...) }

// wholeOfBranch is whole without the demand that no other branch of a settled oneOf fits too.
func (c *comparison) wholeOfBranch(v view) solver.Formula {
	outer := keywordsWhere(v.nodes[:v.settled], func(k *keyword) bool { return !isConjunction(k) && k.id != kwOneOf })
	return c.And(append(c.lowerAll(v.nodes[v.settled:]), c.asserted(outer))...)
}

// note records an edit, unless it was met before on another path and is the same edit there.
func (c *comparison) note(s *spot, e *edit) {
	if s.sameValues && !e.visible && !e.judged {
		return
	}
	e.spot = s
	c.noteUndoing(s, e)
	if e.Path == nil {
		e.Path = s.path
	}
	key := editKey{kind: e.Kind, at: e.at}
	if e.at[contract.Old] == nil && e.at[contract.New] == nil {
		key.at, key.name = s.near, e.Summary
	}
	isNew, parted := c.listed.add(key, func() routes { return c.routesToEdit(e) })
	if !isNew {
		return
	}
	e.fork = cmp.Or(parted, s.fork)
	e.Old = e.Old.Or(cmp.Or(e.at[contract.Old], s.near[contract.Old]).Place())
	e.New = e.New.Or(cmp.Or(e.at[contract.New], s.near[contract.New]).Place())
	c.edits = append(c.edits, e)
}

// causeBeside is for an edit that is shown at the first keywords of a kind. If those say the same,
// it returns each side's first keyword that bears on the edit and that the other side lacks.
func (c *comparison) causeBeside(
	v contract.Pair[view], at contract.Pair[*syntax.Node], bears func(*keyword) bool,
) (cause contract.Pair[*syntax.Node]) {
	if slices.Contains(at[:], nil) || hashValue(at[contract.Old], false) != hashValue(at[contract.New], false) {
		return cause
	}
	keywords := contract.Both(v, func(v view) []owned { return keywordsWhere(v.nodes, bears) })
	for _, each := range contract.Sides {
		for _, k := range keywords[each] {
			if !slices.ContainsFunc(keywords[each.Other()], func(other owned) bool { return c.same(k, other) }) {
				cause[each] = k.at
				break
			}
		}
	}
	return cause
}

// takeStep reports whether there is room to search one more view.
func (c *comparison) takeStep() bool {
	c.walked++
	c.cutShort = c.cutShort || c.walked > maxWalked
	return !c.cutShort
}

// noteUnsearched keeps a search that was cut short from passing for one that found nothing.
func (c *comparison) noteUnsearched() {
	if !c.cutShort || c.nested {
		return
	}
	e := &edit{judged: true, Change: contract.Change{
		Kind: contract.Undecided, Summary: "the schema changed in too intricate a way to search it all",
		Before: stableText(c.roots[contract.Old]), After: stableText(c.roots[contract.New]),
		Old: c.roots[contract.Old].at.Place(), New: c.roots[contract.New].at.Place(),
	}}
	e.SetBothWays(contract.Unknown, "a removed field, or a changed default or encoding, may be in the rest")
	c.edits = append(c.edits, e)
}

func (c *comparison) walk(v contract.Pair[view], s *spot) {
	if !c.takeStep() {
		return
	}
	s.setViews(v)
	if c.gapsDiffer(v, s) || v[contract.Old].flawed(kwType, kwEnum) != v[contract.New].flawed(kwType, kwEnum) {
		return
	}
	c.compareAnnotations(v, s)
	if c.compareValueLists(v, s) {
		if slices.ContainsFunc(v[:], view.hasChoice) {
			c.markReshaped(s)
		}
		return
	}
	covered, elsewhere := c.compareUnions(v, s)
	if covered {
		return
	}
	shared := c.compareTypes(v, s)
	if shared == 0 {
		return
	}
	c.compareFacets(v, s, shared)
	c.compareConditionals(v, s, elsewhere)
	if shared&contract.Array != 0 {
		c.compareItems(v, s)
	}
	if shared&contract.Object != 0 {
		c.compareFields(v, s, elsewhere)
		c.compareOtherKeys(v, s)
	}
}

// gapsDiffer reports whether the views have different unread parts, which ends the walk there.
func (c *comparison) gapsDiffer(v contract.Pair[view], s *spot) bool {
	gaps := contract.Both(v, func(v view) contract.Gap { return *cmp.Or(v.gap(), &contract.Gap{}) })
	was, now := gaps[contract.Old], gaps[contract.New]
	if was.What == now.What {
		return false
	}
	if !was.Broken && !now.Broken { // compareFlaws reports those
		c.note(s, &edit{
			Change: contract.Change{
				Kind: contract.ValuesChanged, Before: was.What, After: now.What, Old: was.Origin, New: now.Origin,
				Summary: describeChange("$ref", subjectOf(s.path), was.What, now.What),
			},
			asks: contract.Both(v, c.whole),
		})
	}
	return true
}

func describeChange(what, subject, before, after string) string {
	switch {
	case before == "":
		return fmt.Sprintf("%s gained %s %s", subject, what, after)
	case after == "":
		return fmt.Sprintf("%s lost %s %s", subject, what, before)
	}
	return fmt.Sprintf("%s of %s changed from %s to %s", what, subject, before, after)
}

// compareTypes returns the types in which there is more to compare.
func (c *comparison) compareTypes(v contract.Pair[view], s *spot) contract.Types {
	types := contract.Both(v, view.types)
	was, now := types[contract.Old], types[contract.New]
	if was == 0 && now == 0 { // nothing fits either, but their fields are still guarded
		return contract.Object
	}
	if was == now {
		return was
	}
	summary := fmt.Sprintf("%s changed type from %s to %s", subjectOf(s.path), was, now)
	var routines []contract.Routine
	switch {
	case now == was|contract.Null && was != 0:
		routines = routine(contract.MadeNullable)
		summary = subjectOf(s.path) + " became nullable"
	case was == now|contract.Null && now != 0:
		summary = subjectOf(s.path) + " is no longer nullable"
	}
	at := contract.Both(v, func(v view) *syntax.Node { return v.first(kwNullable, kwType).value() })
	e := &edit{
		Change: contract.Change{
			Kind: contract.FieldRetyped, Summary: summary, Before: was.String(), After: now.String(),
			Routines: routines,
		},
		at: at, asks: contract.Both(types, c.Types), cause: c.causeBeside(v, at, statesTypes),
	}
	c.note(s, e)
	if wholes := contract.Both(v, c.whole); slices.Contains(wholes[:], solver.Anything) {
		return 0 // all that the other side says is one edit
	}
	return was & now
}

func (c *comparison) compareItems(v contract.Pair[view], s *spot) {
	if v[contract.Old].flawed(kwItems, kwPrefixItems) != v[contract.New].flawed(kwItems, kwPrefixItems) {
		return
	}
	length := max(v[contract.Old].tupleLength(), v[contract.New].tupleLength())
	for i := range length + 1 {
		items := contract.Both(v, func(v view) []*node { return v.item(i) })
		if i < length {
			c.descend(items, c.atItem(s, i))
		} else {
			c.descend(items, c.atItemsFrom(s, i))
		}
	}
}
