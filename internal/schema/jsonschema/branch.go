package jsonschema

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// branch is one alternative of a union, with what tells it from the others.
type branch struct {
	// node is nil for a schema without a union, which is its own only branch.
	node *node
	view view
	// own is what the branch says without the schema around it.
	own solver.Formula
	// digest also tells apart the branches that differ only in what no validator sees.
	digest uint64
	types  contract.Types
	tag    string
	// label is the reference or title by which people know the branch.
	label string
	// guessed is set when the branch is paired for no better reason than likeness.
	paired, guessed bool
}

func (c *comparison) branchesOf(v view, union *keyword) []*branch {
	if union == nil {
		return []*branch{c.newBranch(v, v, nil)}
	}
	var branches []*branch
	for _, n := range alternatives(union) {
		b := c.newBranch(v, viewOf(n), n)
		b.label, b.digest = n.at.Get("title").Scalar(), c.digest(n)
		if n.at.Ref() != nil {
			b.label = n.at.Ref().Text[strings.LastIndexAny(n.at.Ref().Text, "/#")+1:]
		}
		branches = append(branches, b)
	}
	return branches
}

func (c *comparison) newBranch(around, own view, n *node) *branch {
	b := &branch{node: n, view: around.with(n), own: c.whole(own), types: own.types()}
	tags := own.tags()
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		if len(tags[name]) == 1 {
			b.tag = strings.TrimPrefix(b.tag+", "+name+" "+tags[name][0], ", ")
		}
	}
	return b
}

// alternatives returns a union's branches, seeing through those that only group further ones.
func alternatives(union *keyword) (found []*node) {
	seen := map[*node]bool{}
	var visit func(branches []*node)
	visit = func(branches []*node) {
		for _, n := range branches {
			if group := n.target(); len(group.keywords) != 1 || group.keywords[0].id != union.id || group.gap != nil {
				found = append(found, n)
			} else if !seen[group] {
				seen[group] = true
				visit(group.keywords[0].subs)
			}
		}
	}
	visit(union.subs)
	return found
}

func (b *branch) describe() string {
	switch {
	case b.tag != "":
		return "the alternative with " + b.tag
	case b.label != "":
		return "the alternative " + b.label
	}
	return "an alternative of type " + b.types.String()
}

// pairBranches pairs by content, then by tag, then by label, and last by type and shared fields.
func pairBranches(branches contract.Pair[[]*branch]) (pairs []contract.Pair[*branch]) {
	join := func(was, now *branch) {
		was.paired, now.paired = true, true
		pairs = append(pairs, contract.Pair[*branch]{was, now})
	}
	for _, key := range []func(*branch) any{
		func(b *branch) any { return [...]any{b.own, b.digest} },
		func(b *branch) any { return b.own },
		func(b *branch) any { return b.tag },
		func(b *branch) any { return b.label },
	} {
		waiting := map[any][]*branch{}
		for _, now := range branches[contract.New] {
			if !now.paired {
				waiting[key(now)] = append(waiting[key(now)], now)
			}
		}
		for _, was := range branches[contract.Old] {
			if k := key(was); !was.paired && k != "" && len(waiting[k]) > 0 {
				join(was, waiting[k][0])
				waiting[k] = waiting[k][1:]
			}
		}
	}
	for _, match := range likelyMatches(contract.Both(branches, func(all []*branch) []*branch {
		return slices.DeleteFunc(slices.Clone(all), func(b *branch) bool { return b.paired })
	})) {
		if was, now := match.was, match.now; !was.paired && !now.paired {
			was.guessed = was.node != nil && now.node != nil
			join(was, now)
		}
	}
	return pairs
}

type branchMatch struct {
	was, now *branch
	likeness int
}

// likelyMatches returns the ways to pair branches, those with the most in common first.
func likelyMatches(branches contract.Pair[[]*branch]) (matches []branchMatch) {
	const worthTrying = 250_000
	count := len(branches[contract.Old]) * len(branches[contract.New])
	if count > worthTrying {
		return nil
	}
	declaring := map[string][]int{}
	for i, now := range branches[contract.New] {
		for _, f := range now.view.fields().all {
			declaring[f.name] = append(declaring[f.name], i)
		}
	}
	for _, was := range branches[contract.Old] {
		shared := make([]int, len(branches[contract.New]))
		for _, f := range was.view.fields().all {
			for _, i := range declaring[f.name] {
				shared[i]++
			}
		}
		for i, now := range branches[contract.New] {
			toldByTags := was.tag != "" && now.tag != "" && was.node != nil && now.node != nil
			if count > 1 && (was.types&now.types == 0 || toldByTags) {
				continue
			}
			if was.types == now.types {
				shared[i]++
			}
			if was.types&now.types&^contract.Null != 0 { // "this or null" is more like this than like null
				shared[i]++
			}
			matches = append(matches, branchMatch{was, now, shared[i]})
		}
	}
	slices.SortStableFunc(matches, func(a, b branchMatch) int { return cmp.Compare(b.likeness, a.likeness) })
	return matches
}
