package jsonschema

import (
	"cmp"
	"path"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// link leads from a use to a definition that other uses may share. It is a $ref or a YAML alias.
type link struct {
	use, definition *syntax.Node
	// schema is the compiled definition of a $ref.
	schema *node
}

// linkList holds the first link to each definition, outermost first.
type linkList struct {
	all   []link
	index map[*syntax.Node]int
	// empty holds where the empty values are written. An alias of one has no member to show its
	// anchor, but has its place.
	empty map[contract.Origin]bool
}

func linksOf(nodes []*node) linkList {
	list := linkList{index: map[*syntax.Node]int{}, empty: map[contract.Origin]bool{}}
	add := func(l link) {
		if !list.has(l.definition) {
			list.index[l.definition] = len(list.all)
			list.all = append(list.all, l)
		}
	}
	// An alias shares the members of its anchor, whose parent stays the anchor.
	addAliases := func(holder *syntax.Node) {
		if len(holder.Items) == 0 && holder.Kind >= syntax.List {
			list.empty[holder.ValuePlace()] = true
		}
		for _, member := range holder.Items {
			if member.Parent != holder {
				add(link{use: holder, definition: member.Parent})
			}
		}
	}
	for _, n := range nodes {
		addAliases(n.at)
		for _, k := range n.keywords {
			addAliases(k.at)
			if k.id == kwRef {
				add(link{k.at, k.sub().at, k.sub()})
			}
		}
	}
	return list
}

func (l linkList) has(definition *syntax.Node) bool {
	_, found := l.index[definition]
	return found
}

func (l linkList) uses(definition *syntax.Node) bool {
	return l.has(definition) || len(definition.Items) == 0 && l.empty[definition.ValuePlace()]
}

// links are the definitions that the two sides use at one place in a message.
type links struct {
	of contract.Pair[linkList]
	// partners maps a side's definition to the same one on the other side, if that uses it here too.
	partners contract.Pair[map[*syntax.Node]*syntax.Node]
}

// linksAt returns the links through which an edit at a spot may be reached.
func (c *comparison) linksAt(s *spot) *links {
	if c.links[s] == nil {
		c.links[s] = c.pairLinks(contract.Both(s.views, view.editable))
	}
	return c.links[s]
}

// editable returns the nodes in which the walk may find an edit without going to another spot.
func (v view) editable() []*node {
	nodes := slices.Concat(v.nodes, inPlaceNodes(v.nodes[v.settled:]...))
	seen := map[*node]bool{}
	for _, k := range keywordsOf(nodes, kwNot, kwIf, kwContains, kwPropertyNames) {
		k.sub().reach(seen, func(n *node) { nodes = append(nodes, n) })
	}
	return nodes
}

// pairLinks pairs the definitions that stand at the same place in both revisions, and then those
// that were renamed or moved: one that is gone, with one that is new.
func (c *comparison) pairLinks(nodes contract.Pair[[]*node]) *links {
	l := &links{of: contract.Both(nodes, linksOf), partners: contract.Pair[map[*syntax.Node]*syntax.Node]{{}, {}}}
	var moved contract.Pair[[]link]
	for _, side := range contract.Sides {
		for _, each := range l.of[side].all {
			twins := c.counterparts(side, each.definition)
			if i := slices.IndexFunc(twins, l.of[side.Other()].uses); i >= 0 {
				l.partners[side][each.definition] = twins[i]
			} else if len(twins) == 0 {
				moved[side] = append(moved[side], each)
			}
		}
	}
	l.pairBy(moved, func(each link) any { return cmp.Or(each.definition.Name, path.Base(each.definition.File.Path)) })
	l.pairBy(moved, func(each link) any {
		if each.schema == nil {
			return nil
		}
		return c.digest(each.schema)
	})
	l.pairBy(moved, func(link) any { return nil })
	return l
}

// pairBy pairs, in order, the definitions that have no partner yet and have the same key.
func (l *links) pairBy(moved contract.Pair[[]link], key func(link) any) {
	waiting := map[any][]*syntax.Node{}
	for _, now := range moved[contract.New] {
		if l.partners[contract.New][now.definition] == nil {
			waiting[key(now)] = append(waiting[key(now)], now.definition)
		}
	}
	for _, was := range moved[contract.Old] {
		k := key(was)
		if l.partners[contract.Old][was.definition] == nil && len(waiting[k]) > 0 {
			l.partners[contract.Old][was.definition] = waiting[k][0]
			l.partners[contract.New][waiting[k][0]] = was.definition
			waiting[k] = waiting[k][1:]
		}
	}
}

// counterparts returns what stands in a definition's place on the other side. The two roots stand
// for each other, and so do their files, whatever their names.
func (c *comparison) counterparts(side contract.Side, definition *syntax.Node) []*syntax.Node {
	own, other := c.roots[side].at, c.roots[side.Other()].at
	if definition == own {
		return []*syntax.Node{other}
	}
	documents, steps := c.documents()[side.Other()], definition.Path()
	found := []*syntax.Node{documents[definition.File.Path].At(steps...)}
	if definition.File == own.File {
		found = append(found, documents[other.File.Path].At(steps...))
	}
	return slices.DeleteFunc(found, func(at *syntax.Node) bool { return at == nil })
}

// documentsOf returns the top of each file that a schema reaches, by its path.
func documentsOf(root *node) map[string]*syntax.Node {
	documents := map[string]*syntax.Node{}
	root.reach(map[*node]bool{}, func(n *node) {
		if documents[n.at.File.Path] == nil {
			documents[n.at.File.Path] = n.at.Top()
		}
	})
	return documents
}
