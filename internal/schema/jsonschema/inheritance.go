package jsonschema

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// ancestorsOf yields the schemas that one extends, the nearest first.
func (c *Compiler) ancestorsOf(at *syntax.Node, dialect Dialect) iter.Seq[*syntax.Node] {
	return func(yield func(*syntax.Node) bool) {
		seen := map[*syntax.Node]bool{at: true}
		for queue := []*syntax.Node{at}; len(queue) > 0; queue = queue[1:] {
			for _, base := range c.basesOf(queue[0], dialect) {
				if seen[base] {
					continue
				}
				seen[base], queue = true, append(queue, base)
				if !yield(base) {
					return
				}
			}
		}
	}
}

// basesOf returns the schemas that one extends directly.
func (c *Compiler) basesOf(at *syntax.Node, dialect Dialect) []*syntax.Node {
	all, known := c.bases[at]
	if known {
		return all
	}
	for _, ref := range bases(at) {
		target, gap := c.resolve(ref, dialect, nil)
		if gap == nil {
			all = append(all, c.definitionOf(target, dialect))
		}
	}
	c.bases[at] = all
	return all
}

// bases returns the references by which a schema extends others.
func bases(schema *syntax.Node) (refs []*syntax.Node) {
	if schema.Ref() != nil && !isReferenceAlone(schema, Draft2020) {
		refs = append(refs, schema.Ref())
	}
	for _, part := range schema.Get("allOf").Elements() {
		if part.Ref() != nil {
			refs = append(refs, part.Ref())
		}
	}
	return refs
}

func (c *Compiler) addAncestors(f *family, member, parent *syntax.Node, dialect Dialect) {
	if member == parent || f.members[member] {
		return
	}
	f.members[member] = true
	for _, base := range c.basesOf(member, dialect) {
		c.addAncestors(f, base, parent, dialect)
	}
}

// heirsOf returns the definitions of a parent's file that extend it, directly or through others.
// One that selects by another field has a family of its own.
func (c *Compiler) heirsOf(parent *syntax.Node, dialect Dialect) (heirs []*syntax.Node) {
	seen := map[*syntax.Node]bool{parent: true}
	for queue := []*syntax.Node{parent}; len(queue) > 0; queue = queue[1:] {
		base, top := queue[0], queue[0].Top()
		own := selector(base)
		if own != nil && selector(parent) != nil && own.Text != selector(parent).Text {
			continue
		}
		if c.children[top] == nil {
			c.children[top] = childrenIn(top)
		}
		for _, child := range slices.Concat(c.adopted[base], c.children[top][base]) {
			definition := c.definitionOf(child, dialect)
			if !seen[definition] {
				seen[definition] = true
				heirs, queue = append(heirs, child), append(queue, definition)
			}
		}
	}
	return heirs
}

// Adopt lets a document's own schemas be subtypes of parents in other files. It reports whether any
// may be, in which case those parents mean something else to this document than to others.
func (c *Compiler) Adopt(schemas []*syntax.Node, quiet *syntax.Reader) (some bool) {
	searched := map[*syntax.File]bool{}
	for _, schema := range schemas {
		definition, _ := quiet.Deref(schema)
		for _, ref := range bases(definition) {
			base, _ := quiet.Resolve(ref)
			base, _ = quiet.Deref(base)
			if base == nil {
				continue
			}
			c.adopted[base] = append(c.adopted[base], schema)
			if base.File != schema.File && !searched[base.File] {
				searched[base.File] = true
				some = some || base.File.Mentions("discriminator")
			}
		}
	}
	return some
}

// childrenIn returns, for each schema of a file, the definitions there that extend it. It reads the
// references itself, since to follow them would be to use what may be no part of the schema.
func childrenIn(top *syntax.Node) map[*syntax.Node][]*syntax.Node {
	children := map[*syntax.Node][]*syntax.Node{}
	var visit func(holder *syntax.Node)
	visit = func(holder *syntax.Node) {
		for _, member := range holder.Members() {
			if isDefinition(member) {
				for _, ref := range bases(member) {
					base := localTarget(ref, holder)
					children[base] = append(children[base], member)
				}
			}
			visit(member)
		}
	}
	visit(top)
	return children
}

// isDefinition reports whether a schema has a name: it is a file, or a member of a list of them.
func isDefinition(at *syntax.Node) bool {
	holder := at.Parent
	return holder == nil || holder.Parent == nil || slices.Contains([]string{"schemas", "definitions", "$defs"}, holder.Name)
}

// localTarget returns what a reference leads to in its own file, from its top or from whatever else
// around some definitions has that path. It returns nil for any other.
func localTarget(ref, definitions *syntax.Node) *syntax.Node {
	location, fragment, _ := strings.Cut(ref.Text, "#")
	steps, isPointer := contract.SplitPointer(fragment)
	if !isPointer || location != "" && path.Clean(location) != path.Base(ref.File.Path) {
		return nil
	}
	target := ref.Top().At(steps...)
	for outer := definitions; target == nil && outer != nil; outer = outer.Parent {
		target = outer.At(steps...)
	}
	return target
}
