package jsonschema

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

func routine(sole contract.Routine) []contract.Routine { return []contract.Routine{sole} }

// listRoutines returns the routine changes that lead from one list of values to the other, if
// nothing else does. A side that is open has no list.
func listRoutines(v contract.Pair[view], values contract.Pair[[]*syntax.Node]) (routines []contract.Routine) {
	was, now := v[contract.Old], v[contract.New]
	known, kept := map[string]bool{}, map[string]bool{}
	for _, at := range values[contract.Old] {
		known[solver.Canonical(at.Value())] = true
	}
	opened := values[contract.New] == nil
	if opened {
		values[contract.New] = view{nodes: inPlaceNodes(now.nodes...)}.first(kwExtensibleEnum).value().Elements()
	}
	gained, nullable := opened, now.types()&^was.types()&contract.Null != 0
	for _, at := range values[contract.New] {
		text := solver.Canonical(at.Value())
		kept[text] = true
		gained = gained || !known[text] && !at.Is(syntax.Null)
	}
	for text := range known {
		if !kept[text] && text != "null" {
			return nil
		}
	}
	allowed := was.types() | contract.Null
	if opened && now.first(kwType) == nil && was.first(kwType) == nil { // on both sides only the list gives the type
		allowed, nullable = contract.AnyJSON, false
	}
	if len(known) == 0 || !now.types().Only(allowed) {
		return nil
	}
	if gained {
		routines = append(routines, contract.EnumValueAdded)
	}
	if nullable {
		routines = append(routines, contract.MadeNullable)
	}
	return routines
}

// settleRoutines keeps an edit routine only if it rejects no message that it accepted. The removal
// of a field from a closed object does, by its nature.
func (e *edit) settleRoutines() {
	if e.Kind != contract.FieldRemoved && e.Backward.Verdict != contract.Safe {
		e.Routines = nil
	}
}

// mayPass reports whether a policy may let an edit through although a reader rejects something.
func (c *comparison) mayPass(e *edit) bool {
	return e.AllowedBy(c.options.Allow) || e.Kind == contract.FieldRemoved && e.Deprecation.Marked()
}

// undoing is an edit that may pass, at one of the places where it was met.
type undoing struct {
	*edit
	nodes contract.Pair[*node]
}

func (c *comparison) noteUndoing(s *spot, e *edit) {
	if c.mayPass(e) {
		c.undoings = append(c.undoings, undoing{e, contract.Both(s.views, view.node)})
	}
}

// withoutPassingEdits returns what a writer would accept had those edits not been made, so that the
// search for a remainder looks past them. An edit that passes must hide nothing else.
func (c *comparison) withoutPassingEdits(writer contract.Side) solver.Formula {
	if len(c.undoings) == 0 {
		return solver.Anything
	}
	undone := lowererFor(c.Table, c.digests)
	undone.demands, undone.variant = map[*node][]solver.Formula{}, writer.String()
	for _, each := range c.undoings {
		n := each.nodes[writer]
		demand := each.asks[writer.Other()]
		if each.Kind == contract.FieldRetyped && writer == contract.New {
			demand = c.Types(contract.Null).Not()
		} else if each.Kind == contract.FieldRetyped {
			continue
		}
		if !slices.Contains(undone.demands[n], demand) {
			undone.demands[n] = append(undone.demands[n], demand)
		}
	}
	return undone.lower(c.roots[writer])
}
