package jsonschema

import (
	"encoding/binary"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// precision selects one of the two forms of a guard.
type precision int

const (
	exact precision = iota
	// rough goes only by the types and tags of branches, which most breaking edits leave alone.
	// It holds wherever the exact form does.
	rough
)

// guard holds for the messages in which some schemas apply, at each precision.
type guard [2]solver.Formula

var everywhere = guard{solver.Anything, solver.Anything}

// layer is schemas that apply to one value together, and only in some messages.
type layer struct {
	roots []*node
	view  view
	guard guard
	// first and last are the outermost and the innermost branches that were taken on the ways here.
	first, last []*node
	// annotation is set in a layer that stands for one annotation of a whole one.
	annotation *keyword
	whole      *layer
}

// member returns the layer of some schemas of a field or an item. Its view is left for later,
// because most are never searched.
func (l *layer) member(roots []*node) *layer {
	return &layer{roots: roots, guard: l.guard, first: l.first, last: l.last}
}

// inAny holds for the messages in which one or more of the layers apply.
func (c *comparison) inAny(layers []*layer, p precision) solver.Formula {
	guards := make([]solver.Formula, len(layers))
	for i, l := range layers {
		guards[i] = l.guard[p]
	}
	return c.Or(guards...)
}

// join makes one layer of several that have the same schemas.
func (c *comparison) join(layers []*layer) *layer {
	if len(layers) == 1 {
		return layers[0]
	}
	var first, last []*node
	for _, l := range layers {
		first, last = append(first, l.first...), append(last, l.last...)
	}
	g := guard{c.inAny(layers, exact), c.inAny(layers, rough)}
	return &layer{roots: layers[0].roots, view: layers[0].view, guard: g, first: distinct(first), last: distinct(last)}
}

// joinEqual leaves one of the layers that say the same.
func (c *comparison) joinEqual(layers []*layer) (joined []*layer) {
	digests := func(l *layer) string {
		var key []byte
		for _, root := range l.roots {
			key = binary.LittleEndian.AppendUint64(key, c.ownDigest(root))
		}
		return string(key)
	}
	for _, same := range groupBy(layers, digests) {
		joined = append(joined, c.join(same.layers))
	}
	return joined
}

// ownDigest is equal for nodes that say the same and refer to the same definitions. The digest will
// not do in a recursive schema, where it tells equal nodes apart by their places in the cycle.
func (c *comparison) ownDigest(n *node) uint64 {
	if !n.cyclic {
		return n.hash
	}
	if n.target() != n {
		return contract.Hash(c.sets.key([]*node{n}))
	}
	references := keywordsOf([]*node{n}, kwRef)
	return n.hashWith(func(sub *node) uint64 {
		if slices.ContainsFunc(references, func(k owned) bool { return k.sub() == sub }) {
			return contract.Hash(c.sets.key([]*node{sub}))
		}
		return c.ownDigest(sub)
	})
}

type layerGroup struct {
	key    string
	layers []*layer
}

// groupBy keeps the order in which the keys first occur.
func groupBy(layers []*layer, keyOf func(*layer) string) (groups []layerGroup) {
	index := map[string]int{}
	for _, l := range layers {
		key := keyOf(l)
		if _, known := index[key]; !known {
			index[key] = len(groups)
			groups = append(groups, layerGroup{key: key})
		}
		groups[index[key]].layers = append(groups[index[key]].layers, l)
	}
	return groups
}

func isChoice(k *keyword) bool {
	return k.id == kwAnyOf || k.id == kwOneOf || k.id == kwIf || k.id == kwDependencies
}

// option is a branch of a union or a condition, with the values to which it applies.
type option struct {
	node  *node
	guard guard
}

func (c *comparison) optionsOf(v view) (options []option) {
	for _, k := range keywordsWhere(v.nodes, isChoice) {
		switch k.id {
		case kwAnyOf, kwOneOf:
			for _, sub := range k.subs {
				options = append(options, option{sub, guard{c.lower(sub), c.typesAndTags(viewOf(sub), v)}})
			}
		case kwIf:
			options = append(options, option{k.sub(), guard{c.lower(k.sub()), c.lower(k.sub())}})
		default:
		}
		for _, rule := range c.conditionals(k.owner, k.keyword) {
			if rule.then != nil {
				options = append(options, option{rule.then, guard{rule.when, rule.when}})
			}
		}
	}
	return options
}

func (c *comparison) typesAndTags(v, around view) solver.Formula {
	parts := []solver.Formula{c.Types(v.types())}
	for _, sub := range v.subs(kwProperties) {
		field := viewOf(sub)
		_, list := valueList(field, 0)
		if list != nil {
			tag := keywordsWhere(field.nodes, func(k *keyword) bool {
				return k.id == kwConst || k.id == kwEnum || k.at == list
			})
			parts = append(parts, c.Property(sub.name(), c.asserted(tag)))
			if v.requires(sub.name()) || around.requires(sub.name()) {
				parts = append(parts, c.Required(sub.name()))
			}
		}
	}
	return c.And(parts...)
}

// withBranches returns some layers and one more for each branch inside them, however many ways lead
// to it. Lift turns a statement about the value into one that a guard can hold.
func (c *comparison) withBranches(roots []*layer, lift func(solver.Formula) solver.Formula) []*layer {
	type way struct {
		from  *layer
		guard guard
	}
	ways := map[*node][]way{}
	var branches []*layer // each comes after all those inside it
	var visit func(from *layer)
	visit = func(from *layer) {
		for _, o := range c.optionsOf(from.view) {
			ways[o.node] = append(ways[o.node], way{from, o.guard})
			if len(ways[o.node]) == 1 {
				branch := &layer{roots: []*node{o.node}, view: viewOf(o.node)}
				visit(branch)
				branches = append(branches, branch)
			}
		}
	}
	for _, root := range slices.Backward(roots) {
		visit(root)
	}
	for _, branch := range slices.Backward(branches) {
		var arriving []*layer
		for _, w := range ways[branch.roots[0]] {
			l := &layer{roots: branch.roots, view: branch.view, first: w.from.first, last: branch.roots}
			if l.first == nil {
				l.first = branch.roots
			}
			for p := range l.guard {
				l.guard[p] = c.And(w.from.guard[p], lift(w.guard[p]))
			}
			arriving = append(arriving, l)
		}
		*branch = *c.join(arriving)
	}
	return slices.Concat(roots, branches)
}

// fieldLayers returns the layers of each field that some layers declare or require, and the names
// in the order written.
func fieldLayers(layers []*layer) (names []string, byName map[string][]*layer) {
	byName = map[string][]*layer{}
	for _, l := range layers {
		for _, f := range l.view.fields().all {
			if byName[f.name] == nil {
				names = append(names, f.name)
			}
			byName[f.name] = append(byName[f.name], l.member(f.nodes))
		}
	}
	return names, byName
}

// itemLayers returns the layers of an array's item. An array that says nothing of it gives an empty one.
func itemLayers(layers []*layer, index int) (items []*layer) {
	for _, l := range layers {
		if l.view.gap() == nil && l.view.types()&contract.Array != 0 {
			items = append(items, l.member(l.view.item(index)))
		}
	}
	return items
}

// entryLayers returns the layers of the value for a key that no schema declares by name.
func entryLayers(layers []*layer, key string) (entries []*layer) {
	for _, l := range layers {
		if roots := l.view.entry(key); len(roots) > 0 {
			entries = append(entries, l.member(roots))
		}
	}
	return entries
}
