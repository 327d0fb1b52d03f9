package jsonschema

import (
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// remainder reports the values on which the sides disagree although no edit accounts for them.
func (c *comparison) remainder(explained contract.Pair[bool], withheld map[*node]bool) []contract.Change {
	var effects contract.Pair[contract.Effect]
	var path []string
	for _, writer := range contract.Sides {
		if explained[writer] {
			continue
		}
		focus := c.withoutPassingEdits(writer)
		if writer == contract.New && len(withheld) > 0 {
			focus = c.And(focus, c.newWriter(false, withheld).sends(c.roots[writer]))
		}
		var value any
		effects[writer], value = c.effect(writer, c.sends[writer], focus)
		if effects[writer].Verdict == contract.Breaks {
			path = c.rejectedAt(writer.Other(), value)
		}
	}
	at := contract.Both(c.roots, func(root *node) *node { return nodeAt(root, path) })
	path = slices.Concat(c.path, path)
	change := contract.Change{
		Kind: contract.ValuesChanged, Path: path, Summary: subjectOf(path) + " accepts different values",
		Backward: effects[contract.Old], Forward: effects[contract.New],
	}
	switch max(change.Backward.Verdict, change.Forward.Verdict) {
	case contract.Safe:
		return nil
	case contract.Unknown:
		change.Kind, change.Summary = contract.Undecided, subjectOf(path)+" changed"
	case contract.Breaks:
	}
	places := c.firstDifference(at)
	change.Old, change.New = places[contract.Old].Place(), places[contract.New].Place()
	change.Before, change.After = stableText(at[contract.Old]), stableText(at[contract.New])
	return []contract.Change{change}
}

// nodeAt returns the declaration that is deepest along a path.
func nodeAt(n *node, path []string) *node {
	for _, step := range path {
		v := view{nodes: inPlaceNodes(n)}
		next := v.item(v.tupleLength())
		if f := v.fields().byName[step]; f != nil {
			next = f.nodes
		} else if step != contract.Element {
			break
		}
		if len(next) == 0 {
			break
		}
		n = next[0]
	}
	return n
}

// firstDifference follows two nodes down for as long as they have the same structure, and returns
// the first keywords that differ.
func (c *comparison) firstDifference(nodes contract.Pair[*node]) contract.Pair[*syntax.Node] {
	for range syntax.MaxDepth {
		nodes = contract.Both(nodes, (*node).target)
		was, now := nodes[contract.Old], nodes[contract.New]
		differs := slices.IndexFunc(now.keywords, func(k keyword) bool {
			before := was.get(k.id)
			return before == nil || was.hashKeyword(before, c.digest) != now.hashKeyword(&k, c.digest)
		})
		if differs < 0 {
			break
		}
		k := &now.keywords[differs]
		before, changed := was.get(k.id), -1
		if len(before.all()) == len(k.subs) {
			for i := range slices.Backward(k.subs) {
				if c.digest(k.subs[i]) != c.digest(before.subs[i]) {
					changed = i
				}
			}
		}
		if changed < 0 {
			return contract.Pair[*syntax.Node]{cmp.Or(before.value(), was.at), k.at}
		}
		nodes = contract.Pair[*node]{before.subs[changed], k.subs[changed]}
	}
	return contract.Both(nodes, func(n *node) *syntax.Node { return n.at })
}
