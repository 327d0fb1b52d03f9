package jsonschema

import (
	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// noteLoneBranches notes the branches that only one side has. Beside other branches, constants are
// still the values of an enum, so those of one type are one edit.
func (c *comparison) noteLoneBranches(
	v contract.Pair[view], union contract.Pair[*keyword], owner contract.Side, branches []*branch, s *spot,
) {
	var order []contract.Types
	constants := map[contract.Types][]*branch{}
	for _, b := range branches {
		switch {
		case b.paired:
		case c.isConstant(b):
			if constants[b.types] == nil {
				order = append(order, b.types)
			}
			constants[b.types] = append(constants[b.types], b)
		default:
			c.noteBranch(s, c.branchEdit(v, union, owner, b, s), c.lower(b.node))
		}
	}
	for _, types := range order {
		var values []*syntax.Node
		var nodes []*node
		for _, b := range constants[types] {
			listed, _ := valueList(viewOf(b.node), 0)
			values, nodes = append(values, listed...), append(nodes, b.node)
		}
		e := c.branchEdit(v, union, owner, constants[types][0], s)
		e.Summary = subjectOf(s.path) + lostOrGained[owner] + listValues(values)
		if owner == contract.New {
			e.Routines = routine(contract.EnumValueAdded)
		}
		c.noteBranch(s, e, c.Or(c.lowerBranches(nodes)...))
	}
}

// isConstant reports whether a branch only lists scalars, among which there is no null.
func (c *comparison) isConstant(b *branch) bool {
	if b.node == nil || b.types&(contract.Null|contract.Array|contract.Object) != 0 {
		return false
	}
	_, isConstant := c.constantsOf(b.node)
	return isConstant
}

// noteBranch notes an edit that bears only on the values which take a branch.
func (c *comparison) noteBranch(s *spot, e *edit, taken solver.Formula) {
	inner := c.given(s, contract.Pair[solver.Formula]{taken, taken})
	inner.alternative = inner
	c.note(inner, e)
}
