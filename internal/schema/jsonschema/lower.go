package jsonschema

import (
	"strconv"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// lower returns what a node asserts. An absent node asserts nothing.
func (t *table) lower(n *node) literal {
	if n == nil {
		return anything
	}
	if known, ok := t.lowered[n]; ok {
		return known
	}
	parts := make([]literal, 0, len(n.keywords)+1)
	if n.isFalse() {
		parts = append(parts, nothing)
	}
	if n.gap != nil {
		parts = append(parts, t.unread(n.gap.What))
	}
	for i := range n.keywords {
		parts = append(parts, t.lowerKeyword(n, &n.keywords[i]))
	}
	t.lowered[n] = t.and(parts...)
	return t.lowered[n]
}

func (t *table) lowerAll(nodes []*node) []literal {
	literals := make([]literal, len(nodes))
	for i, n := range nodes {
		literals[i] = t.lower(n)
	}
	return literals
}

func (t *table) unread(what string) literal { return t.intern(atom{op: opUnread, name: what}, nil) }

// digest is node.digest, remembered for the recursive nodes, whose digest takes a walk.
func (t *table) digest(n *node) uint64 {
	if n = n.target(); !n.cyclic {
		return n.hash
	}
	if _, known := t.digests[n]; !known {
		t.digests[n] = n.digest()
	}
	return t.digests[n]
}

func (t *table) lowerKeyword(n *node, k *keyword) literal {
	switch k.id {
	case kwRef:
		if target := k.sub(); target.cyclic {
			return t.later(strconv.FormatUint(t.digest(target), 16), func() literal { return t.lower(target.target()) })
		}
		return t.lower(k.sub())
	case kwType:
		return t.types(n.ownTypes())
	case kwEnum, kwConst:
		var values []any
		for _, at := range k.listed() {
			values = append(values, at.Value())
		}
		return t.oneOfValues(values...)
	case kwMinimum, kwExclusiveMinimum:
		return t.bound(k, n.get(kwExclusiveMinimum), opAtLeast, opAtMost)
	case kwMaximum, kwExclusiveMaximum:
		return t.bound(k, n.get(kwExclusiveMaximum), opAtMost, opAtLeast)
	case kwMultipleOf:
		return t.numeric(opMultipleOf, parseDecimal(k.at.Text))
	case kwMinLength:
		return t.minSize(contract.String, k.count())
	case kwMaxLength:
		return t.maxSize(contract.String, k.count())
	case kwPattern:
		l := t.matches(k.at.Text)
		if l.pattern.regular == nil {
			l.samples = append(l.samples, n.samples()...)
		}
		return l
	case kwFormat:
		return t.lowerFormat(k.at.Text)
	case kwAllOf:
		return t.and(t.lowerAll(k.subs)...)
	case kwAnyOf:
		return t.or(t.lowerAll(k.subs)...)
	case kwOneOf:
		return t.and(t.or(t.lowerAll(k.subs)...), t.overlap(k.subs).not())
	case kwNot:
		return t.lower(k.sub()).not()
	case kwIf, kwDependencies:
		var parts []literal
		for _, c := range t.conditionals(n, k) {
			parts = append(parts, t.or(c.when.not(), t.consequence(c)))
		}
		return t.and(parts...)
	default:
		return t.and(t.lowerArrayKeyword(n, k), t.lowerObjectKeyword(n, k))
	}
}

func (k *keyword) count() int { return parseDecimal(k.at.Text).count() }

// listed returns the values of an enum or a const.
func (k *keyword) listed() []*syntax.Node {
	if k.id == kwConst {
		return []*syntax.Node{k.at}
	}
	return k.at.Items
}

// bound lowers a bound, which is exclusive by its name or, in draft 4, by a flag beside it.
func (t *table) bound(k, exclusive *keyword, inclusive, opposite op) literal {
	switch {
	case k.at.Is(syntax.Bool):
		return anything
	case k == exclusive || exclusive.value().True():
		return t.when(contract.Number, t.numeric(opposite, parseDecimal(k.at.Text)).not())
	}
	return t.numeric(inclusive, parseDecimal(k.at.Text))
}

func (t *table) lowerArrayKeyword(n *node, k *keyword) literal {
	switch k.id {
	case kwItems, kwPrefixItems:
		first, rest := n.tuple()
		parts := []literal{t.itemsFrom(len(first), t.lower(rest))}
		for i, item := range first {
			parts = append(parts, t.item(i, t.lower(item)))
		}
		return t.and(parts...)
	case kwUnevaluatedItems:
		return t.unevaluatedItems(n)
	case kwContains:
		sub, least, most := t.lower(k.sub()), 1, anything
		if limit := n.get(kwMinContains); limit != nil {
			least = limit.count()
		}
		if limit := n.get(kwMaxContains); limit != nil {
			most = t.when(contract.Array, t.containing(limit.count()+1, 0, sub).not())
		}
		return t.and(t.containing(least, 0, sub), most)
	case kwMinItems:
		return t.minSize(contract.Array, k.count())
	case kwMaxItems:
		return t.maxSize(contract.Array, k.count())
	case kwUniqueItems:
		if k.at.True() {
			return t.intern(atom{op: opUnique, on: contract.Array}, nil)
		}
	default:
	}
	return anything
}

func (t *table) lowerObjectKeyword(n *node, k *keyword) literal {
	var parts []literal
	switch k.id {
	case kwProperties:
		for _, sub := range k.subs {
			parts = append(parts, t.property(sub.name(), t.lower(sub)))
		}
	case kwPatternProperties:
		for _, sub := range k.subs {
			parts = append(parts, t.each(t.matches(sub.name()), t.lower(sub)))
		}
	case kwAdditionalProperties:
		if rest := t.lower(k.sub()); rest != anything {
			return t.each(t.declaredKeys(n).not(), rest)
		}
	case kwUnevaluatedProperties:
		return t.unevaluatedProperties(n)
	case kwPropertyNames:
		return t.each(t.lower(k.sub()).not(), nothing)
	case kwRequired:
		for _, name := range k.at.Items {
			parts = append(parts, t.required(name.Text))
		}
	case kwMinProperties:
		return t.minSize(contract.Object, k.count())
	case kwMaxProperties:
		return t.maxSize(contract.Object, k.count())
	default:
	}
	return t.and(parts...)
}

// declaredKeys holds for the keys that the nodes' properties and patternProperties speak of.
func (t *table) declaredKeys(nodes ...*node) literal {
	var names []string
	var keys []literal
	for _, n := range nodes {
		names = append(names, n.get(kwProperties).value().Names()...)
		for _, sub := range n.get(kwPatternProperties).all() {
			keys = append(keys, t.matches(sub.name()))
		}
	}
	return t.or(append(keys, t.oneOfNames(names))...)
}

// conditional is a schema, or a list of required names, that applies only when something holds.
type conditional struct {
	when literal
	// test is the schema under if, where there is one.
	test, then *node
	at         *syntax.Node
}

func (t *table) conditionals(n *node, k *keyword) []conditional {
	var found []conditional
	switch k.id {
	case kwIf:
		if then := n.get(kwThen); then != nil {
			found = append(found, conditional{t.lower(k.sub()), k.sub(), then.sub(), then.at})
		}
		if otherwise := n.get(kwElse); otherwise != nil {
			found = append(found, conditional{t.lower(k.sub()).not(), k.sub(), otherwise.sub(), otherwise.at})
		}
	case kwDependencies:
		for _, sub := range k.subs {
			found = append(found, conditional{t.has(sub.name(), anything), nil, sub, sub.at})
		}
		for _, member := range k.at.Items {
			if member.Is(syntax.List) {
				found = append(found, conditional{when: t.has(member.Name, anything), at: member})
			}
		}
	default:
	}
	return found
}

func (t *table) consequence(c conditional) literal {
	parts := []literal{t.lower(c.then)}
	for _, name := range c.at.Elements() {
		parts = append(parts, t.required(name.Scalar()))
	}
	return t.and(parts...)
}
