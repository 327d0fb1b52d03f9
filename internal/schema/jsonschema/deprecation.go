package jsonschema

import (
	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// deprecationOf returns the mark of some declarations of one value, or of what they only refer to.
// A schema that extends a deprecated one is not deprecated itself.
func deprecationOf(declarations ...*node) contract.Deprecation {
	for _, n := range declarations {
		for hops := 0; n != nil && (n.marked || n.cyclic) && hops < syntax.MaxDepth; hops++ {
			mark := n.at.Deprecation()
			if mark.Marked() {
				return mark
			}
			n = n.standsFor()
		}
	}
	return contract.Deprecation{}
}

// standsFor returns the schema that a node refers to or wraps, if it asserts nothing else.
func (n *node) standsFor() *node {
	var sole *node
	for i := range n.keywords {
		k := &n.keywords[i]
		switch {
		case isConjunction(k) && len(k.subs) == 1 && sole == nil:
			sole = k.sub()
		case isConjunction(k) || asserts(k):
			return nil
		}
	}
	return sole
}

func hasDeprecations(root *node) (found bool) {
	if root.marked || !root.cyclic {
		return root.marked
	}
	root.reach(map[*node]bool{}, func(n *node) { found = found || n.marked })
	return found
}
