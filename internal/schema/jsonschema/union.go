package jsonschema

import (
	"maps"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// overlap holds for the values that fit two or more branches.
func (t *lowerer) overlap(branches []*node) solver.Formula {
	formulas := t.lowerBranches(branches)
	tag, tagged := commonTag(branches)
	if !tagged {
		return t.TwoOrMore(formulas...)
	}
	// Two tagged branches can only meet in a value that has no tag.
	untagged := t.Has(tag, solver.Anything).Not()
	for _, branch := range branches {
		if v := viewOf(branch); v.types() != contract.Object || !v.requires(tag) {
			return t.And(untagged, t.TwoOrMore(formulas...))
		}
	}
	return solver.Nothing
}

// tags returns the values, in canonical form, of each field that has a closed list of them.
func (v view) tags() map[string][]string {
	tags := map[string][]string{}
	for _, sub := range v.subs(kwProperties) {
		if tags[sub.name()] != nil {
			continue
		}
		values, _ := valueList(viewOf(sub), 0)
		for _, value := range values {
			tags[sub.name()] = append(tags[sub.name()], solver.Canonical(value.Value()))
		}
	}
	return tags
}

// commonTag finds a field for which no two branches allow the same value.
func commonTag(branches []*node) (string, bool) {
	tags := make([]map[string][]string, len(branches))
	for i, branch := range branches {
		tags[i] = viewOf(branch).tags()
		if len(tags[i]) == 0 {
			return "", false
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tags[0])) {
		seen := map[string]bool{}
		shared := slices.ContainsFunc(tags, func(tag map[string][]string) bool {
			clash := len(tag[name]) == 0 || slices.ContainsFunc(tag[name], func(value string) bool { return seen[value] })
			for _, value := range tag[name] {
				seen[value] = true
			}
			return clash
		})
		if !shared {
			return name, true
		}
	}
	return "", false
}
