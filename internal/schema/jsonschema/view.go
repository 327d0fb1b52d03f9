package jsonschema

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// view is everything that always applies to one value, however it is split over references and
// allOf. It is how a schema is seen when the talk is of fields.
type view struct {
	nodes []*node
	// settled counts the leading nodes whose unions and conditions were dealt with already.
	settled int
}

// gather lists nodes and those that they include through some keywords, each once.
func gather(nodes []*node, roots []*node, through func(*keyword) bool) []*node {
	var seen map[*node]bool
	var visit func(n *node)
	visit = func(n *node) {
		const worthAnIndex = 32
		if seen == nil && len(nodes) >= worthAnIndex {
			seen = map[*node]bool{}
			for _, known := range nodes {
				seen[known] = true
			}
		}
		if n == nil || seen[n] || seen == nil && slices.Contains(nodes, n) {
			return
		}
		nodes = append(nodes, n)
		if seen != nil {
			seen[n] = true
		}
		for i := range n.keywords {
			if k := &n.keywords[i]; through(k) {
				for _, sub := range k.subs {
					visit(sub)
				}
			}
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return nodes
}

func statesTypes(k *keyword) bool {
	return k.id == kwType || k.id == kwNullable || k.id == kwEnum || k.id == kwConst
}

func asserts(k *keyword) bool { return k.id <= kwNullable && !isConjunction(k) }

func isConjunction(k *keyword) bool { return k.id == kwRef || k.id == kwAllOf }

func distinct(nodes []*node) []*node {
	return gather(nil, nodes, func(*keyword) bool { return false })
}

// inPlaceNodes returns every node that may describe the same value as the roots.
func inPlaceNodes(roots ...*node) []*node {
	return gather(nil, roots, func(k *keyword) bool { return k.inPlace() && k.id != kwNot })
}

func viewOf(roots ...*node) view { return view{nodes: gather(nil, roots, isConjunction)} }

// with returns the view of the values that take a branch.
func (v view) with(branch *node) view {
	return view{nodes: gather(slices.Clip(v.nodes), []*node{branch}, isConjunction), settled: len(v.nodes)}
}

// first returns the first keyword with one of the IDs, or nil.
func (v view) first(ids ...keywordID) *keyword {
	for _, n := range v.nodes {
		for _, id := range ids {
			if k := n.get(id); k != nil {
				return k
			}
		}
	}
	return nil
}

// owned is a keyword with its node.
type owned struct {
	*keyword
	owner *node
}

func keywordsOf(nodes []*node, ids ...keywordID) []owned {
	return keywordsWhere(nodes, func(k *keyword) bool { return slices.Contains(ids, k.id) })
}

func keywordsWhere(nodes []*node, wanted func(*keyword) bool) []owned {
	var all []owned
	for _, n := range nodes {
		for i := range n.keywords {
			if wanted(&n.keywords[i]) {
				all = append(all, owned{&n.keywords[i], n})
			}
		}
	}
	return all
}

func (v view) keywords(ids ...keywordID) []owned { return keywordsOf(v.nodes, ids...) }

// unsettled returns the keywords that have not been dealt with further out.
func (v view) unsettled(ids ...keywordID) []owned { return keywordsOf(v.nodes[v.settled:], ids...) }

func (v view) subs(ids ...keywordID) []*node {
	var subs []*node
	for _, k := range v.keywords(ids...) {
		subs = append(subs, k.subs...)
	}
	return subs
}

// node returns the node that defines the view, passing over references, or nil for an empty view.
func (v view) node() *node {
	if v.settled < len(v.nodes) {
		return v.nodes[v.settled].target()
	}
	if len(v.nodes) > 0 {
		return v.nodes[0].target()
	}
	return nil
}

// at returns where that node stands.
func (v view) at() *syntax.Node {
	if n := v.node(); n != nil {
		return n.at
	}
	return nil
}

func (v view) gap() *contract.Gap {
	for _, n := range v.nodes {
		if n.gap != nil {
			return n.gap
		}
	}
	return nil
}

// flawed reports whether the view has a malformed keyword with one of the IDs, or a part that is
// no schema at all.
func (v view) flawed(ids ...keywordID) bool {
	return slices.ContainsFunc(v.nodes, func(n *node) bool {
		return slices.ContainsFunc(n.flaws, func(flaw *syntax.Node) bool {
			return flaw == n.at || slices.Contains(ids, keywordSpecs[flaw.Name].id)
		})
	})
}

// types returns the types that the view states, itself or through its unions and enums.
func (v view) types() contract.Types { return typesOf(v.nodes, nil) }

// typesStatedBy returns what the type keywords of some nodes allow.
func typesStatedBy(nodes []*node) contract.Types {
	types := contract.AnyJSON
	for _, n := range nodes {
		if n.isFalse() {
			return 0
		}
		types &= n.ownTypes()
	}
	return types
}

func typesOf(nodes []*node, known map[*node]contract.Types) contract.Types {
	types := typesStatedBy(nodes)
	if types == 0 {
		return 0
	}
	for _, k := range keywordsOf(nodes, kwAnyOf, kwOneOf, kwEnum, kwConst) {
		var allowed contract.Types
		for _, branch := range k.subs {
			if _, ok := known[branch]; !ok {
				if known == nil {
					known = map[*node]contract.Types{}
				}
				known[branch] = typesOf(viewOf(branch).nodes, known)
			}
			allowed |= known[branch]
		}
		if k.id == kwEnum || k.id == kwConst {
			for _, value := range k.listed() {
				allowed |= solver.TypeOf(value.Value())
			}
		}
		types &= allowed
	}
	return types
}

func (v view) requires(name string) bool {
	return slices.ContainsFunc(v.keywords(kwRequired), func(k owned) bool {
		return slices.ContainsFunc(k.at.Items, func(item *syntax.Node) bool { return item.Text == name })
	})
}

// field is a key that a view declares or requires.
type field struct {
	name  string
	nodes []*node
	// required is its entry in a required list, or nil.
	required *syntax.Node
}

// at returns the field's declaration.
func (f *field) at() *syntax.Node {
	if len(f.nodes) > 0 {
		return f.nodes[0].at
	}
	return f.required
}

// fieldSet is the fields of a view, in the order written.
type fieldSet struct {
	all    []*field
	byName map[string]*field
}

func (v view) fields() fieldSet {
	set := fieldSet{byName: map[string]*field{}}
	named := func(name string) *field {
		if set.byName[name] == nil {
			set.byName[name] = &field{name: name}
			set.all = append(set.all, set.byName[name])
		}
		return set.byName[name]
	}
	for _, sub := range v.subs(kwProperties) {
		if !sub.target().isFalse() { // that forbids the key
			f := named(sub.name())
			f.nodes = append(f.nodes, sub)
		}
	}
	for _, k := range v.keywords(kwRequired) {
		for _, name := range k.at.Items {
			if f := named(name.Text); f.required == nil {
				f.required = name
			}
		}
	}
	return set
}

// tupleLength returns the number of leading items that have schemas of their own.
func (v view) tupleLength() (length int) {
	for _, n := range v.nodes {
		first, _ := n.tuple()
		length = max(length, len(first))
	}
	return length
}

// item returns the schemas of an array's item at an index.
func (v view) item(index int) []*node {
	var nodes []*node
	for _, n := range v.nodes {
		if first, rest := n.tuple(); index < len(first) {
			nodes = append(nodes, first[index])
		} else if rest != nil {
			nodes = append(nodes, rest)
		}
	}
	if len(nodes) == 0 {
		return v.subs(kwUnevaluatedItems)
	}
	return nodes
}

// entry returns the schemas of the value for a key that no schema declares by name.
func (v view) entry(key string) []*node {
	var nodes []*node
	for _, n := range v.nodes {
		matching := slices.DeleteFunc(slices.Clone(n.get(kwPatternProperties).all()), func(sub *node) bool {
			return !solver.CompilePattern(sub.name()).MatchString(key)
		})
		if len(matching) == 0 {
			matching = n.get(kwAdditionalProperties).all()
		}
		nodes = append(nodes, matching...)
	}
	if len(nodes) == 0 {
		nodes = v.subs(kwUnevaluatedProperties)
	}
	return slices.DeleteFunc(nodes, func(n *node) bool { return n.target().isFalse() })
}
