package jsonschema

import (
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// spot is a place inside a message.
type spot struct {
	outer *spot
	path  []string
	// near is the closest definition on each side, for an edit that has no keyword there.
	near  contract.Pair[*syntax.Node]
	views contract.Pair[view]
	// alternative is the spot of the nearest branch of a union that this one is in, if any.
	alternative *spot
	// newBranches are, at such a spot, all the branches of the new side's union.
	newBranches []*branch
	// sameValues is set where values only moved between branches, which is no edit.
	sameValues bool
	// overlapped is set in a branch whose own value may fit others too.
	overlapped bool
	// fork is set where the schemas here were compared already, for another of their uses.
	fork *fork
	// wrap turns a statement about the value here into one about the value at the outer spot.
	wrap func(contract.Side, solver.Formula) solver.Formula
}

func (s *spot) setViews(v contract.Pair[view]) {
	s.views = v
	for _, each := range contract.Sides {
		s.near[each] = cmp.Or(v[each].at(), s.near[each])
	}
}

// lift turns a statement about the value here into one about the whole message.
func (s *spot) lift(writer contract.Side, l solver.Formula) solver.Formula {
	for ; s.outer != nil; s = s.outer {
		l = s.wrap(writer, l)
	}
	return l
}

// liftTo turns a statement about the value here into one about the value at a spot further out.
// There must be no branch between the two.
func (s *spot) liftTo(start *spot, l solver.Formula) solver.Formula {
	for ; s != start; s = s.outer {
		l = s.wrap(contract.Old, l)
	}
	return l
}

func (s *spot) inside(step string, wrap func(solver.Formula) solver.Formula) *spot {
	return &spot{
		outer: s, path: append(slices.Clip(s.path), step), near: s.near,
		alternative: s.alternative, sameValues: s.sameValues, fork: s.fork,
		wrap: func(_ contract.Side, l solver.Formula) solver.Formula { return wrap(l) },
	}
}

func (c *comparison) atField(s *spot, name string) *spot {
	return s.inside(name, func(l solver.Formula) solver.Formula { return c.Has(name, l) })
}

// atEntry returns the place of a map's entry with one key, which stands for the others like it.
func (c *comparison) atEntry(s *spot, key string) *spot {
	return s.inside(contract.Element, func(l solver.Formula) solver.Formula { return c.Has(key, l) })
}

// atEntries returns the place of any entry whose key fits a condition.
func (c *comparison) atEntries(s *spot, key solver.Formula) *spot {
	return s.inside(contract.Element, func(l solver.Formula) solver.Formula { return c.Each(key, l.Not()).Not() })
}

func (c *comparison) atItem(s *spot, index int) *spot {
	return s.inside(contract.Element, func(l solver.Formula) solver.Formula { return c.Item(index, l.Not()).Not() })
}

// atItemsFrom returns the place of any item from an index on.
func (c *comparison) atItemsFrom(s *spot, from int) *spot {
	return s.inside(contract.Element, func(l solver.Formula) solver.Formula { return c.ItemsFrom(from, l.Not()).Not() })
}

// given returns the same place, in the messages that meet a condition.
func (c *comparison) given(s *spot, condition contract.Pair[solver.Formula]) *spot {
	narrower := *s
	narrower.outer = s
	narrower.wrap = func(w contract.Side, l solver.Formula) solver.Formula { return c.And(condition[w], l) }
	return &narrower
}
