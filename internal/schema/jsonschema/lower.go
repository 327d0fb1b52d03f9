package jsonschema

import (
	"strconv"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// lowerer turns nodes into formulas. Schemas of every draft end in one table, so that whatever two
// of them share cancels out. It is not safe for concurrent use.
type lowerer struct {
	*solver.Table
	lowered map[*node]solver.Formula
	digests map[*node]uint64
	// constants holds the values of each branch that lists them, and nil for any other.
	constants map[*node][]any
	// demands are added to what some nodes assert. Variant then tells its recursive formulas from
	// the plain ones.
	demands map[*node][]solver.Formula
	variant string
	// lenient is set where real messages are checked, and not schemas compared.
	lenient bool
}

func newLowerer() *lowerer {
	return lowererFor(solver.NewTable(), map[*node]uint64{})
}

func lowererFor(table *solver.Table, digests map[*node]uint64) *lowerer {
	return &lowerer{Table: table, lowered: map[*node]solver.Formula{}, digests: digests, constants: map[*node][]any{}}
}

// lower returns what a node asserts. An absent node asserts nothing.
func (t *lowerer) lower(n *node) solver.Formula {
	if n == nil {
		return solver.Anything
	}
	if known, ok := t.lowered[n]; ok {
		return known
	}
	parts := make([]solver.Formula, 0, len(n.keywords)+1)
	if n.isFalse() {
		parts = append(parts, solver.Nothing)
	}
	if n.gap != nil {
		parts = append(parts, t.Unread(n.gap.What))
	}
	for i := range n.keywords {
		parts = append(parts, t.lowerKeyword(n, &n.keywords[i]))
	}
	t.lowered[n] = t.And(append(parts, t.demands[n]...)...)
	return t.lowered[n]
}

func (t *lowerer) lowerAll(nodes []*node) []solver.Formula {
	formulas := make([]solver.Formula, len(nodes))
	for i, n := range nodes {
		formulas[i] = t.lower(n)
	}
	return formulas
}

// digest is node.digest, remembered for the recursive nodes, whose digest takes a walk.
func (t *lowerer) digest(n *node) uint64 {
	n = n.target()
	if !n.cyclic {
		return n.hash
	}
	if _, known := t.digests[n]; !known {
		t.digests[n] = n.digest()
	}
	return t.digests[n]
}

func (t *lowerer) lowerKeyword(n *node, k *keyword) solver.Formula {
	if t.lenient && k.guessed {
		return solver.Anything
	}
	switch k.id {
	case kwRef:
		if target := k.sub(); target.cyclic {
			name := t.variant + strconv.FormatUint(t.digest(target), 16)
			return t.Deferred(name, func() solver.Formula { return t.lower(target.target()) })
		}
		return t.lower(k.sub())
	case kwType:
		return t.Types(n.ownTypes())
	case kwEnum, kwConst:
		return t.Enum(k.listedValues()...)
	case kwMinimum, kwExclusiveMinimum:
		return t.bound(k, n.get(kwExclusiveMinimum), t.AtLeast, t.AtMost)
	case kwMaximum, kwExclusiveMaximum:
		return t.bound(k, n.get(kwExclusiveMaximum), t.AtMost, t.AtLeast)
	case kwMultipleOf:
		return t.MultipleOf(solver.ParseDecimal(k.at.Text))
	case kwMinLength:
		return t.MinSize(contract.String, k.count())
	case kwMaxLength:
		return t.MaxSize(contract.String, k.count())
	case kwPattern:
		return t.Matches(k.at.Text, n.samples()...)
	case kwFormat:
		return t.lowerFormat(k.at.Text)
	case kwAllOf:
		return t.And(t.lowerAll(k.subs)...)
	case kwAnyOf:
		return t.Or(append(t.lowerBranches(k.subs), t.unselected(k.selection))...)
	case kwOneOf:
		return t.Or(t.And(t.Or(t.lowerBranches(k.subs)...), t.overlap(k.subs).Not()), t.unselected(k.selection))
	case kwNot:
		return t.lower(k.sub()).Not()
	case kwIf, kwDependencies:
		var parts []solver.Formula
		for _, c := range t.conditionals(n, k) {
			parts = append(parts, t.Or(c.when.Not(), t.consequence(c)))
		}
		return t.And(parts...)
	default:
		return t.And(t.lowerArrayKeyword(n, k), t.lowerObjectKeyword(n, k))
	}
}

func (k *keyword) count() int { return solver.ParseDecimal(k.at.Text).Count() }

// listed returns the values of an enum or a const.
func (k *keyword) listed() []*syntax.Node {
	if k.id == kwConst {
		return []*syntax.Node{k.at}
	}
	return k.at.Items
}

func (k *keyword) listedValues() []any {
	values := make([]any, len(k.listed()))
	for i, at := range k.listed() {
		values[i] = at.Value()
	}
	return values
}

// bound lowers a bound, which is exclusive by its name or, in draft 4, by a flag beside it.
func (t *lowerer) bound(k, exclusive *keyword, inclusive, opposite func(solver.Decimal) solver.Formula) solver.Formula {
	switch {
	case k.at.Is(syntax.Bool):
		return solver.Anything
	case k == exclusive || exclusive.value().True():
		return t.When(contract.Number, opposite(solver.ParseDecimal(k.at.Text)).Not())
	}
	return inclusive(solver.ParseDecimal(k.at.Text))
}

func (t *lowerer) lowerArrayKeyword(n *node, k *keyword) solver.Formula {
	switch k.id {
	case kwItems, kwPrefixItems:
		first, rest := n.tuple()
		parts := []solver.Formula{t.ItemsFrom(len(first), t.lower(rest))}
		for i, item := range first {
			parts = append(parts, t.Item(i, t.lower(item)))
		}
		return t.And(parts...)
	case kwUnevaluatedItems:
		return t.unevaluatedItems(n)
	case kwContains:
		sub, least, most := t.lower(k.sub()), 1, solver.Anything
		if limit := n.get(kwMinContains); limit != nil {
			least = limit.count()
		}
		if limit := n.get(kwMaxContains); limit != nil {
			most = t.When(contract.Array, t.Contains(limit.count()+1, 0, sub).Not())
		}
		return t.And(t.Contains(least, 0, sub), most)
	case kwMinItems:
		return t.MinSize(contract.Array, k.count())
	case kwMaxItems:
		return t.MaxSize(contract.Array, k.count())
	case kwUniqueItems:
		if k.at.True() {
			return t.Unique()
		}
	default:
	}
	return solver.Anything
}

func (t *lowerer) lowerObjectKeyword(n *node, k *keyword) solver.Formula {
	var parts []solver.Formula
	switch k.id {
	case kwProperties:
		for _, sub := range k.subs {
			parts = append(parts, t.Property(sub.name(), t.lower(sub)))
		}
	case kwPatternProperties:
		for _, sub := range k.subs {
			parts = append(parts, t.Each(t.Matches(sub.name()), t.lower(sub)))
		}
	case kwAdditionalProperties:
		if rest := t.lower(k.sub()); rest != solver.Anything {
			return t.Each(t.declaredKeys(n).Not(), rest)
		}
	case kwUnevaluatedProperties:
		return t.unevaluatedProperties(n)
	case kwPropertyNames:
		return t.Each(t.lower(k.sub()).Not(), solver.Nothing)
	case kwRequired:
		for _, name := range k.at.Items {
			parts = append(parts, t.Required(name.Text))
		}
	case kwMinProperties:
		return t.MinSize(contract.Object, k.count())
	case kwMaxProperties:
		return t.MaxSize(contract.Object, k.count())
	default:
	}
	return t.And(parts...)
}

// declaredKeys holds for the keys that the nodes' properties and patternProperties speak of.
func (t *lowerer) declaredKeys(nodes ...*node) solver.Formula {
	var names []string
	var keys []solver.Formula
	for _, n := range nodes {
		names = append(names, n.get(kwProperties).value().Names()...)
		for _, sub := range n.get(kwPatternProperties).all() {
			keys = append(keys, t.Matches(sub.name()))
		}
	}
	return t.Or(append(keys, t.Names(names))...)
}

// conditional is a schema, or a list of required names, that applies only when something holds.
type conditional struct {
	when solver.Formula
	// test is the schema under if, where there is one.
	test, then *node
	at         *syntax.Node
}

func (t *lowerer) conditionals(n *node, k *keyword) []conditional {
	var found []conditional
	switch k.id {
	case kwIf:
		if then := n.get(kwThen); then != nil {
			found = append(found, conditional{t.lower(k.sub()), k.sub(), then.sub(), then.at})
		}
		if otherwise := n.get(kwElse); otherwise != nil {
			found = append(found, conditional{t.lower(k.sub()).Not(), k.sub(), otherwise.sub(), otherwise.at})
		}
	case kwDependencies:
		for _, sub := range k.subs {
			found = append(found, conditional{t.Has(sub.name(), solver.Anything), nil, sub, sub.at})
		}
		for _, member := range k.at.Items {
			if member.Is(syntax.List) {
				found = append(found, conditional{when: t.Has(member.Name, solver.Anything), at: member})
			}
		}
	default:
	}
	return found
}

func (t *lowerer) consequence(c conditional) solver.Formula {
	parts := []solver.Formula{t.lower(c.then)}
	for _, name := range c.at.Elements() {
		parts = append(parts, t.Required(name.Scalar()))
	}
	return t.And(parts...)
}
