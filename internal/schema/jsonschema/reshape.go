package jsonschema

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// markReshaped leaves the annotations at a spot, and all those inside it, to the annotation search.
// That starts at the whole value which the nearest union or condition describes.
func (c *comparison) markReshaped(s *spot) {
	if !c.annotated() {
		return
	}
	for ; s != nil; s = s.outer {
		isBranch := s.outer != nil && len(s.outer.path) == len(s.path)
		if !isBranch && slices.ContainsFunc(s.views[:], view.hasChoice) {
			c.reshaped[s] = true
			return
		}
	}
}

// markRekeyed is markReshaped for an object whose entries may now be described by other schemas.
func (c *comparison) markRekeyed(s *spot) {
	if !c.annotated() {
		return
	}
	for s.outer != nil && len(s.outer.path) == len(s.path) {
		s = s.outer
	}
	c.reshaped[s] = true
}

// testsDiffer reports whether the schemas under if, which annotate a value that fits them, may differ in that.
func (c *comparison) testsDiffer(v contract.Pair[view]) bool {
	tests := contract.Both(v, func(v view) []*node { return v.subs(kwIf) })
	return slices.ContainsFunc(slices.Concat(tests[:]...), (*node).mayBeAnnotated) && !c.alike(tests)
}

func hasAnnotations(root *node) bool {
	found := root.annotated
	if !found && root.cyclic {
		root.reach(map[*node]bool{}, func(n *node) { found = found || n.annotated })
	}
	return found
}

func (v view) hasChoice() bool { return keywordsWhere(v.nodes, isChoice) != nil }

// overridesAnnotation reports whether a view states an annotation twice, as when a branch restates
// a field of the object around it. The walk cannot tell for which messages each holds.
func (v view) overridesAnnotation() bool {
	return slices.ContainsFunc(searchedAnnotations, func(id keywordID) bool { return len(v.keywords(id)) > 1 })
}

// onlyOneAnnotates reports whether a view states an annotation that the other has at best in some branches.
func onlyOneAnnotates(v contract.Pair[view]) bool {
	return slices.ContainsFunc(searchedAnnotations, func(id keywordID) bool {
		return (v[contract.Old].first(id) == nil) != (v[contract.New].first(id) == nil)
	})
}

// mayChangeBranch reports whether a message may take a branch that is not paired with the one that it took.
func (c *comparison) mayChangeBranch(
	v contract.Pair[view], branches contract.Pair[[]*branch], pairs []contract.Pair[*branch],
) bool {
	if len(pairs) < max(len(branches[contract.Old]), len(branches[contract.New])) {
		return true
	}
	keptApart := !slices.ContainsFunc(branches[:], mayOverlap)
	return slices.ContainsFunc(pairs, func(p contract.Pair[*branch]) bool {
		was, now := p[contract.Old], p[contract.New]
		if was.own == now.own || keptApart && was.tag == now.tag && was.types == now.types {
			return false
		}
		// Tags show it even where another edit leaves no message that both sides accept.
		tags := contract.Both(p, func(b *branch) solver.Formula { return c.typesAndTags(viewOf(b.node), view{}) })
		if c.askOfPair(tags[contract.Old], tags[contract.New].Not()) != solver.Empty {
			return true
		}
		sent := c.And(c.whole(v[contract.Old]), c.writer.sends(v[contract.Old].nodes...))
		return c.askOfPair(sent, c.whole(v[contract.New]), was.own, now.own.Not()) != solver.Empty
	})
}

// mayOverlap is false for a union whose objects all differ in their tags, and whose other branches
// in their types.
func mayOverlap(branches []*branch) bool {
	var seen, shared contract.Types
	var objects []*node
	untagged := false
	for _, b := range branches {
		if b.types&contract.Object == 0 {
			seen, shared = seen|b.types, shared|seen&b.types
		} else {
			objects, untagged = append(objects, b.node), untagged || b.tag == ""
		}
	}
	if shared != 0 || len(objects) < 2 {
		return shared != 0
	}
	_, tagged := commonTag(objects)
	return untagged || !tagged
}

// pairingBudget is for each question about a pair of branches, so that none starves the edits.
const pairingBudget = 100_000

func (c *comparison) askOfPair(parts ...solver.Formula) solver.Status {
	answer, _ := c.solver.Solve(c.And(parts...), pairingBudget)
	return answer.Status
}

// diverted reports whether a spot is in two branches that were paired although none of the old one's
// messages takes the new one, and another branch describes them now. What differs there is no change.
func (c *comparison) diverted(s *spot) bool {
	for pair := s.alternative; pair != nil; pair = pair.outer.alternative {
		survivors := c.And(c.accepts[contract.Old], c.accepts[contract.New], pair.lift(contract.Old, solver.Anything))
		if c.askOfPair(survivors, pair.lift(contract.New, solver.Anything)) != solver.Empty {
			continue
		}
		described := pair.outer.lift(contract.New, c.describing(pair.newBranches, s.path[len(pair.path):]))
		if c.askOfPair(survivors, described) == solver.Found {
			// The walk will not come again to the definitions here, which any other place may use too.
			c.reshaped[c.queue[0].spot] = true
			return true
		}
	}
	return false
}

// describing holds for the values that take a branch which speaks of the first step of a path.
func (c *comparison) describing(branches []*branch, path []string) solver.Formula {
	var taken []solver.Formula
	for _, b := range branches {
		speaks := len(path) == 0 || path[0] == contract.Element && mayDescribeMembers(b.node)
		if speaks || (view{nodes: inPlaceNodes(b.node)}).fields().byName[path[0]] != nil {
			taken = append(taken, b.own)
		}
	}
	return c.Or(taken...)
}
