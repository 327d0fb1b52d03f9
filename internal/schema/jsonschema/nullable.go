package jsonschema

import (
	"slices"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

// admitNull makes "this or null" of a nullable schema that includes others, which would reject null
// whatever its own type says.
func (n *node) admitNull() {
	nullable := n.get(kwNullable).value()
	includes := func(k keyword) bool { return isConjunction(&k) || k.id == kwAnyOf || k.id == kwOneOf }
	if nullable == nil || n.gap == nil && !slices.ContainsFunc(n.keywords, includes) {
		return
	}
	own := n.keywords
	rest := &node{at: n.at, dialect: n.dialect, flaws: n.flaws, gap: n.gap}
	n.keywords, n.flaws, n.gap = nil, nil, nil
	for _, k := range own {
		switch {
		case k.id < kwNullable:
			rest.add(k)
		case k.id > kwNullable:
			n.add(k)
		}
	}
	if n.role == asBase { // what extends it is an object
		n.keywords, n.flaws, n.gap = append(n.keywords, rest.keywords...), rest.flaws, rest.gap
		return
	}
	nullType := madeAt(nullable, "type", syntax.String)
	nullType.Text = "null"
	null := &node{at: madeAt(nullable, "", syntax.Map, nullType), dialect: n.dialect}
	null.add(keyword{id: kwType, at: nullType})
	n.add(keyword{id: kwAnyOf, at: madeAt(nullable, "anyOf", syntax.List), subs: []*node{rest.finish(), null.finish()}})
}
