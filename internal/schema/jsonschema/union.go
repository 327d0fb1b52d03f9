package jsonschema

import (
	"cmp"
	"maps"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// overlap holds for the values that fit two or more branches.
func (t *table) overlap(branches []*node) literal {
	literals := t.lowerAll(branches)
	slices.SortStableFunc(literals, func(a, b literal) int { return cmp.Compare(a.order(), b.order()) })
	tag, tagged := commonTag(branches)
	if !tagged {
		return t.twoOrMore(literals)
	}
	// Two tagged branches can only meet in a value that has no tag.
	untagged := t.has(tag, anything).not()
	for _, branch := range branches {
		if v := viewOf(branch); v.types() != contract.Object || !v.requires(tag) {
			return t.and(untagged, t.twoOrMore(literals))
		}
	}
	return nothing
}

// twoOrMore halves the branches, which keeps the term small and lets an unchanged half cancel.
func (t *table) twoOrMore(branches []literal) literal {
	if len(branches) < 2 {
		return nothing
	}
	left, right := branches[:len(branches)/2], branches[len(branches)/2:]
	return t.or(t.twoOrMore(left), t.twoOrMore(right), t.and(t.or(left...), t.or(right...)))
}

// commonTag finds a field for which no two branches allow the same value.
func commonTag(branches []*node) (string, bool) {
	tags := make([]map[string][]string, len(branches))
	for i, branch := range branches {
		if tags[i] = viewOf(branch).tags(); len(tags[i]) == 0 {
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
