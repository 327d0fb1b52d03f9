package jsonschema

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// constantUnion is a union whose constant branches are taken together. Generators write an enum in
// this way to give each value a title, and thousands of branches cannot be told apart pair by pair.
type constantUnion struct {
	// values are those that fit one or more of the constant branches, and repeated two or more.
	values, repeated []any
	// others are the branches that are not constants.
	others []*node
}

// constantsIn returns nil unless two or more branches, null aside, are constants.
func (t *lowerer) constantsIn(branches []*node) *constantUnion {
	count := 0
	for _, branch := range branches {
		values, isConstant := t.constantsOf(branch)
		if isConstant && (len(values) != 1 || values[0] != nil) {
			count++
		}
	}
	if count < 2 {
		return nil
	}
	union := &constantUnion{}
	occurrences := make(map[string]int, count)
	for _, branch := range branches {
		values, isConstant := t.constantsOf(branch)
		if !isConstant {
			union.others = append(union.others, branch)
		}
		for _, value := range values {
			key := solver.Canonical(value)
			occurrences[key]++
			switch occurrences[key] {
			case 1:
				union.values = append(union.values, value)
			case 2:
				union.repeated = append(union.repeated, value)
			}
		}
	}
	return union
}

// constantsOf returns all the values that fit a branch, each once, if it lists them.
func (t *lowerer) constantsOf(branch *node) (values []any, isConstant bool) {
	branch = branch.target()
	if branch.cyclic {
		return nil, false
	}
	values, known := t.constants[branch]
	if !known {
		values = t.findConstants(branch)
		t.constants[branch] = values
	}
	return values, values != nil
}

func (t *lowerer) findConstants(branch *node) []any {
	candidates := t.candidates(viewOf(branch))
	// What a branch says of members counts beyond its verdict, as for unevaluatedProperties.
	if candidates == nil || mayDescribeMembers(branch) {
		return nil
	}
	fitting := []any{}
	seen := map[string]bool{}
	for _, value := range candidates {
		fits, key := evaluate(t.lower(branch), value), solver.Canonical(value)
		if fits == solver.Maybe {
			return nil
		}
		if fits == solver.Yes && !seen[key] {
			seen[key], fitting = true, append(fitting, value)
		}
	}
	return fitting
}

// candidates returns a list that has all the values of a view, or nil.
func (t *lowerer) candidates(v view) []any {
	list := v.first(kwConst, kwEnum)
	if list != nil {
		return list.listedValues()
	}
	if slices.ContainsFunc(v.nodes, func(n *node) bool { return n.ownTypes() == contract.Null }) {
		return []any{nil}
	}
	isOpen := func(branch *node) bool {
		_, isConstant := t.constantsOf(branch)
		return !isConstant
	}
	for _, union := range v.keywords(kwAnyOf, kwOneOf) {
		if slices.ContainsFunc(union.subs, isOpen) {
			continue
		}
		var all []any
		for _, branch := range union.subs {
			values, _ := t.constantsOf(branch)
			all = append(all, values...)
		}
		return all
	}
	return nil
}

// lowerBranches returns a formula for each branch, but two for all the constant ones. A value fits
// none, one or several of the formulas just as it does of the branches.
func (t *lowerer) lowerBranches(branches []*node) []solver.Formula {
	union := t.constantsIn(branches)
	if union == nil {
		return t.lowerAll(branches)
	}
	formulas := append(t.lowerAll(union.others), t.Enum(union.values...))
	if len(union.repeated) > 0 {
		formulas = append(formulas, t.Enum(union.repeated...))
	}
	return formulas
}
