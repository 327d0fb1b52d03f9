package jsonschema

import (
	"slices"
	"strconv"
)

// writer narrows a schema to what its producer really sends. The schema itself stays as written:
// rewriting its parts would change what not and oneOf mean.
type writer struct {
	*table
	// declaredOnly keeps an object that declares fields to those fields.
	declaredOnly bool
	// withheld are the declarations of fields that are never sent.
	withheld map[*node]bool
	name     string
	sets     nodeSets
	finder   *wayFinder
}

func (t *table) newWriter(declaredOnly bool, withheld map[*node]bool) *writer {
	return &writer{
		table: t, declaredOnly: declaredOnly, withheld: withheld, sets: nodeSets{},
		name: "writer " + strconv.Itoa(len(withheld)) + " ", finder: t.findWays(describesMembers, true),
	}
}

func describesMembers(n *node) bool {
	return slices.ContainsFunc(n.keywords, func(k keyword) bool {
		return k.id == kwRequired || k.id == kwDependencies || k.id >= kwItems && k.id <= kwContains || k.id >= kwProperties && k.id <= kwUnevaluatedProperties
	})
}

// sends holds for what is sent as a value that the nodes describe, beyond fitting them.
func (w *writer) sends(nodes ...*node) literal {
	if !w.declaredOnly && len(w.withheld) == 0 || !slices.ContainsFunc(inPlaceNodes(nodes...), describesMembers) {
		return anything
	}
	return w.later(w.name+w.sets.key(nodes), func() literal {
		ways := oneWay
		for _, n := range nodes {
			ways = combine(ways, w.finder.ways(n))
		}
		if ways == nil {
			return w.sendsMembers(inPlaceNodes(nodes...), true)
		}
		options := make([]literal, len(ways))
		for i, each := range ways {
			options[i] = w.and(append(slices.Clip(each.when), w.sendsMembers(distinct(each.nodes), false))...)
		}
		return w.or(options...)
	})
}

// sendsMembers is sends for nodes that all apply. If some of them may not, it is only sure of
// which keys are declared.
func (w *writer) sendsMembers(nodes []*node, uncertain bool) literal {
	v := view{nodes: nodes}
	fields := v.fields()
	var parts []literal
	var names []string
	for _, f := range fields.all {
		names = append(names, f.name)
		if slices.ContainsFunc(f.nodes, func(n *node) bool { return w.withheld[n] }) {
			parts = append(parts, w.property(f.name, nothing))
		} else if !uncertain || len(f.nodes) == 1 {
			parts = append(parts, w.property(f.name, w.sends(f.nodes...)))
		}
	}
	for _, k := range v.keywords(kwDependencies) {
		for _, dependency := range k.at.Items {
			names = append(append(names, dependency.Name), dependency.Scalars()...)
		}
	}
	declared := w.or(w.declaredKeys(nodes...), w.oneOfNames(names))
	rest := slices.DeleteFunc(v.subs(kwAdditionalProperties, kwUnevaluatedProperties), func(n *node) bool { return w.lower(n) == anything })
	// A map, or an object that declares no properties, stays open.
	declares := len(v.subs(kwProperties)) > 0 || slices.Contains(nodes, noHeaders)
	needsMore := slices.ContainsFunc(v.keywords(kwMinProperties), func(k owned) bool { return k.count() > len(names) })
	if w.declaredOnly && len(rest) == 0 && declares && !needsMore {
		parts = append(parts, w.each(declared.not(), nothing))
	}
	if uncertain {
		return w.and(parts...)
	}
	parts = append(parts, w.each(declared.not(), w.sends(rest...)))
	if patterned := v.subs(kwPatternProperties); len(patterned) == 1 {
		parts = append(parts, w.each(w.and(w.matches(patterned[0].name()), w.oneOfNames(names).not()), w.sends(patterned...)))
	}
	contained, length := v.subs(kwContains), v.tupleLength()
	for i := range length {
		parts = append(parts, w.item(i, w.sendsItem(v.item(i), contained)))
	}
	return w.and(append(parts, w.itemsFrom(length, w.sendsItem(v.item(length), contained)))...)
}

// sendsItem lets an item that a contains keyword asks for have the fields that it declares.
func (w *writer) sendsItem(nodes, contained []*node) literal {
	if len(contained) == 0 {
		return w.sends(nodes...)
	}
	return w.or(w.sends(nodes...), w.sends(slices.Concat(nodes, contained)...))
}
