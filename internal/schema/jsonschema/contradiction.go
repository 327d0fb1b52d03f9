package jsonschema

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// emptinessBudget is for the proof that a schema accepts nothing, and again for finding the cause.
const emptinessBudget = 500_000

// emptinessProof asks whether formulas can be met, within one budget.
type emptinessProof struct {
	*lowerer
	solver *solver.Solver
	budget int
	// explaining holds the schemas on the way to the cause, so that a recursion is seen.
	explaining map[string]bool
	sets       nodeSets
}

func newEmptinessProof() *emptinessProof {
	formulas := newLowerer()
	formulas.lenient = true
	return &emptinessProof{
		lowerer: formulas, solver: solver.New(formulas.Table), budget: emptinessBudget,
		explaining: map[string]bool{}, sets: nodeSets{},
	}
}

// isEmpty is true only if it is proved that no value fits all the parts.
func (p *emptinessProof) isEmpty(parts ...solver.Formula) bool {
	answer, spent := p.solver.Solve(p.And(parts...), p.budget)
	p.budget -= spent + len(parts)
	return answer.Status == solver.Empty
}

// contradictionIn returns why a schema accepts nothing, if that is proved and cannot be meant.
func contradictionIn(root *node) []contract.Problem {
	why, found := causeOfEmptiness(root)
	if !found {
		return nil
	}
	if why.inBranch {
		why.text += "; no other branch of the union can be taken either"
	}
	problem := why.at.Problem(contract.InvalidSchema, "empty", "the schema accepts nothing: %s", why.text)
	problem.Help = why.help
	return []contract.Problem{problem}
}

func causeOfEmptiness(root *node) (why cause, found bool) {
	if !mayAcceptNothing(root) || refusesOnPurpose(viewOf(root)) || !isWhollyRead(root) {
		return why, false
	}
	p := newEmptinessProof()
	if !p.isEmpty(p.lower(root)) {
		return why, false
	}
	p.budget = emptinessBudget
	return p.explain(viewOf(root), nil), true
}

// refusesOnPurpose reports whether a view says false, or `not: {}`.
func refusesOnPurpose(v view) bool {
	saysNothing := func(n *node) bool {
		return !n.isFalse() && !slices.ContainsFunc(n.keywords, func(k keyword) bool { return asserts(&k) })
	}
	return slices.ContainsFunc(v.nodes, func(n *node) bool {
		negated := n.get(kwNot).sub()
		return n.isFalse() || negated != nil && all(viewOf(negated).nodes, saysNothing)
	})
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func isWhollyRead(root *node) bool {
	read := true
	root.reach(map[*node]bool{}, func(n *node) { read = read && n.gap == nil && len(n.flaws) == 0 })
	return read
}

// demand is the smallest part of a schema that can be blamed: a keyword, one required name or one property.
type demand struct {
	owned
	// member is the name or the property's schema, and otherwise nil.
	member  *syntax.Node
	formula solver.Formula
}

func (p *emptinessProof) demandsOf(v view) (demands []demand) {
	for i, n := range v.nodes {
		for _, k := range keywordsWhere([]*node{n}, asserts) {
			switch {
			case k.id == kwRequired:
				for _, name := range k.at.Items {
					demands = append(demands, demand{k, name, p.Required(name.Text)})
				}
			case k.id == kwProperties:
				for _, sub := range k.subs {
					demands = append(demands, demand{k, sub.at, p.Property(sub.name(), p.lower(sub))})
				}
			case i >= v.settled || k.id != kwAnyOf && k.id != kwOneOf:
				demands = append(demands, demand{k, nil, p.lowerKeyword(n, k.keyword)})
			}
		}
	}
	return demands
}

func formulasOf(demands []demand) []solver.Formula {
	formulas := make([]solver.Formula, len(demands))
	for i, d := range demands {
		formulas[i] = d.formula
	}
	return formulas
}

// suspects returns the demands on one required field, if those conflict already, and otherwise all.
// That spares a wide object the questions about all its fields at once.
func (p *emptinessProof) suspects(demands []demand) []demand {
	var general []demand
	byName := map[string][]demand{}
	for _, d := range demands {
		switch d.id {
		case kwType, kwAdditionalProperties:
			general = append(general, d)
		case kwProperties:
			byName[d.member.Name] = append(byName[d.member.Name], d)
		default:
		}
	}
	for _, d := range demands {
		if d.id != kwRequired {
			continue
		}
		onField := slices.Concat(general, byName[d.member.Text], []demand{d})
		if p.isEmpty(formulasOf(onField)...) {
			return onField
		}
	}
	return demands
}

// conflict returns the fewest of some candidates that nothing fits, given that it must fit others too.
// It halves them, so a few among thousands take few questions. Without budget, it keeps more than it must.
func (p *emptinessProof) conflict(given, candidates []demand) []demand {
	switch {
	case p.budget <= 0:
		return candidates
	case p.isEmpty(formulasOf(given)...):
		return nil
	case len(candidates) <= 1:
		return candidates
	}
	first, second := candidates[:len(candidates)/2], candidates[len(candidates)/2:]
	second = p.conflict(slices.Concat(given, first), second)
	first = p.conflict(slices.Concat(given, second), first)
	return slices.Concat(first, second)
}
