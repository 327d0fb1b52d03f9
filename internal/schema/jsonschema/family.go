package jsonschema

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// family is a schema with a discriminator, and the subtypes that it selects.
type family struct {
	// property is the name of the field that selects.
	property *syntax.Node
	// union is the parent's own oneOf or anyOf, if it lists its subtypes.
	union    *syntax.Node
	subtypes []*subtype
	// members holds the subtypes, and the schemas through which they extend the parent.
	members map[*syntax.Node]bool
	// gap is set when an entry of the mapping leads nowhere.
	gap *contract.Gap
}

type subtype struct {
	at *syntax.Node
	// listed is its entry in the parent's union, if any.
	listed *syntax.Node
	// named is unset for one that is written inside the parent's list.
	named bool
	// keys are the entries of the mapping that select it.
	keys []*syntax.Node
}

// selector returns the name of the field that a discriminator names, in AsyncAPI's form or in
// OpenAPI's, or nil.
func selector(schema *syntax.Node) *syntax.Node {
	stated := schema.Get("discriminator")
	name := cmp.Or(stated.Get("propertyName"), stated)
	if !name.Is(syntax.String) || schema.Ref() != nil {
		return nil
	}
	return name
}

func unionIn(schema *syntax.Node) *syntax.Node {
	union := cmp.Or(schema.Get("oneOf"), schema.Get("anyOf"))
	if len(union.Elements()) == 0 {
		return nil
	}
	return union
}

// familyOf returns the family of a schema, or nil if it has no discriminator or no subtype.
func (c *Compiler) familyOf(parent *syntax.Node, dialect Dialect) *family {
	if selector(parent) == nil {
		return nil
	}
	f, known := c.families[parent]
	if !known {
		f = c.findFamily(parent, dialect)
		c.families[parent] = f
	}
	return f
}

func (c *Compiler) findFamily(parent *syntax.Node, dialect Dialect) *family {
	f := &family{property: selector(parent), union: unionIn(parent), members: map[*syntax.Node]bool{}}
	found := map[*syntax.Node]*subtype{}
	add := func(at *syntax.Node, named bool) *subtype {
		if found[at] == nil {
			found[at] = &subtype{at: at, named: named}
			f.subtypes = append(f.subtypes, found[at])
		}
		return found[at]
	}
	for _, listed := range f.union.Elements() {
		target := c.definitionOf(listed, dialect)
		add(target, target != listed).listed = listed
	}
	if f.union == nil {
		for _, heir := range c.heirsOf(parent) {
			add(heir, true)
			c.reader.Used[heir] = true
		}
	}
	for _, entry := range parent.At("discriminator", "mapping").Members() {
		target, gap := c.mapped(entry, parent, f, dialect)
		f.gap = cmp.Or(f.gap, gap)
		if target != nil && (f.union == nil || found[target] != nil) {
			s := add(target, true)
			s.keys = append(s.keys, entry)
		}
	}
	for _, s := range f.subtypes {
		c.addAncestors(f, s.at, parent, dialect)
	}
	if len(f.subtypes) == 0 && f.gap == nil {
		return nil
	}
	return f
}

// definitionOf follows the references that are all that a schema says, as far as they lead.
func (c *Compiler) definitionOf(at *syntax.Node, dialect Dialect) *syntax.Node {
	for range syntax.MaxDepth {
		if !isReferenceAlone(at, dialect) {
			break
		}
		target, gap := c.resolve(at.Ref(), dialect, nil)
		if gap != nil {
			break
		}
		at = target
	}
	return at
}

func isReferenceAlone(at *syntax.Node, dialect Dialect) bool {
	asserts := func(member *syntax.Node) bool {
		spec, known := keywordSpecs[member.Name]
		return known && spec.id > kwRef && spec.id < kwNullable
	}
	return at.Ref() != nil && (dialect < Draft2019 || !slices.ContainsFunc(at.Items, asserts))
}

// mapped returns the schema that an entry of a mapping names, by a reference or by its bare name.
func (c *Compiler) mapped(entry, parent *syntax.Node, f *family, dialect Dialect) (*syntax.Node, *contract.Gap) {
	if !entry.Is(syntax.String) {
		return nil, nil // it is reported with the discriminator's form
	}
	// Generators move definitions without mending the mapping, so a subtype's name is enough.
	name := entry.Text[strings.LastIndexByte(entry.Text, '/')+1:]
	namesakes := slices.DeleteFunc(slices.Clone(f.subtypes), func(s *subtype) bool { return s.at.Name != name })
	if len(namesakes) == 1 {
		return namesakes[0].at, nil
	}
	target := cmp.Or(parent.Parent.Get(entry.Text), parent.Top().At("components", "schemas", entry.Text))
	if target != nil {
		c.reader.Used[target] = true
		return c.definitionOf(target, dialect), nil
	}
	target, gap := c.resolve(entry, dialect, nil)
	if gap != nil {
		return nil, gap
	}
	return c.definitionOf(target, dialect), nil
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
	for _, ref := range bases(member) {
		target, gap := c.resolve(ref, dialect, nil)
		if gap == nil {
			c.addAncestors(f, c.definitionOf(target, dialect), parent, dialect)
		}
	}
}

// heirsOf returns the definitions of a parent's file that extend it, directly or through others.
// One that selects by another field has a family of its own.
func (c *Compiler) heirsOf(parent *syntax.Node) (heirs []*syntax.Node) {
	top := parent.Top()
	if c.children[top] == nil {
		c.children[top] = childrenIn(top)
	}
	seen := map[*syntax.Node]bool{parent: true}
	for queue := []*syntax.Node{parent}; len(queue) > 0; queue = queue[1:] {
		own := selector(queue[0])
		if own != nil && own.Text != selector(parent).Text {
			continue
		}
		for _, child := range slices.Concat(c.children[top][queue[0]], c.adopted[queue[0]]) {
			if !seen[child] {
				seen[child] = true
				heirs, queue = append(heirs, child), append(queue, child)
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
		for _, ref := range bases(schema) {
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
			if holder == top || slices.Contains([]string{"schemas", "definitions", "$defs"}, holder.Name) {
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
