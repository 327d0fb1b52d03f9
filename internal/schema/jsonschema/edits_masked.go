package jsonschema

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// altersAlternative reports whether an edit that no reader rejects still changes a field of a
// union's branch, as it does when another branch lets the messages through.
func (c *comparison) altersAlternative(e *edit) bool {
	if e.spot.alternative == nil || len(e.Path) == len(e.spot.alternative.path) {
		return false
	}
	written := contract.Both(e.spot.views, func(v view) solver.Formula {
		return c.And(c.wholeOfBranch(v), c.writer.sends(v.nodes...))
	})
	return c.alters(e, written, "the alternatives overlap, so no validator tells the consumers that rely on this one")
}

// altersUnusable reports whether an edit changes a field of an object that no value fits. No
// validator can be in use there, and consumers go by what the fields declare.
func (c *comparison) altersUnusable(e *edit) bool {
	acceptsNothing := func(v view) bool { return c.askOfPair(c.wholeOfBranch(v)) == solver.Empty }
	for s := e.spot; s != nil; s = s.outer {
		if len(s.path) == len(e.Path) || !slices.ContainsFunc(s.views[:], acceptsNothing) {
			continue
		}
		var written contract.Pair[solver.Formula]
		for side, v := range e.spot.views {
			written[side] = c.wholeOfBranch(v)
			if acceptsNothing(v) {
				written[side] = e.asks[side]
			}
		}
		return c.alters(e, written, "no value fits the object around it, so consumers can only go by its fields")
	}
	return false
}

// alters reports whether some value that a side writes at an edit's own spot fails the other's demand there.
func (c *comparison) alters(e *edit, written contract.Pair[solver.Formula], loss string) bool {
	var exceeds contract.Pair[bool]
	for _, writer := range contract.Sides {
		exceeds[writer] = c.possible(written[writer], e.asks[writer.Other()].Not())
	}
	switch {
	case e.Kind != contract.ValuesChanged || exceeds[contract.Old] == exceeds[contract.New]:
	case exceeds[contract.Old]:
		e.Kind = contract.ValuesNarrowed
	default:
		e.Kind = contract.ValuesWidened
	}
	e.Forward.Reason = loss
	return exceeds[contract.Old] || exceeds[contract.New]
}
