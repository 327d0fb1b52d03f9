package jsonschema

import "slices"

// earlyClosures returns each additionalProperties: false that forbids a field which another part of
// the same object declares or requires.
func (v view) earlyClosures() (closures []*keyword) {
	count := len(v.fields().all)
	for _, n := range v.nodes {
		k := n.get(kwAdditionalProperties)
		if k != nil && k.sub().isFalse() && len(n.get(kwProperties).all()) < count {
			closures = append(closures, k)
		}
	}
	return closures
}

// copyWithout returns a copy of a schema that lacks some keywords. It shares the subschemas of
// those that it does not enter.
func copyWithout(root *node, drops, enters func(*keyword) bool) *node {
	copies := map[*node]*node{}
	var copyOf func(n *node) *node
	copyOf = func(n *node) *node {
		if copies[n] != nil {
			return copies[n]
		}
		copied := &node{at: n.at, dialect: n.dialect, role: n.role, flaws: n.flaws, gap: n.gap}
		copies[n] = copied
		for i, k := range n.keywords {
			if drops(&n.keywords[i]) {
				continue
			}
			if enters(&k) {
				k.subs = slices.Clone(k.subs)
				for j, sub := range k.subs {
					k.subs[j] = copyOf(sub)
				}
			}
			copied.add(k)
		}
		return copied.finish()
	}
	return copyOf(root)
}
