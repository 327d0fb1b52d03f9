package jsonschema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// family is a schema with a discriminator, and the subtypes that it selects.
type family struct {
	parent *syntax.Node
	// property is the name of the field that selects.
	property *syntax.Node
	// union is the parent's own oneOf or anyOf, if it lists its subtypes.
	union    *syntax.Node
	subtypes []*subtype
	// members holds the subtypes, and the schemas through which they extend the parent.
	members map[*syntax.Node]bool
	// partial is set when it holds only one subtype and those that extend that.
	partial bool
	// byPlace finds the subtypes.
	byPlace map[*syntax.Node]*subtype
	// gap is set when an entry of the mapping leads nowhere.
	gap *contract.Gap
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
	f := &family{
		parent: parent, property: selector(parent), union: unionIn(parent),
		members: map[*syntax.Node]bool{}, byPlace: map[*syntax.Node]*subtype{},
	}
	// A schema has the name by which it is first reached, which may be another for it.
	add := func(name *syntax.Node) *subtype {
		at := c.definitionOf(name, dialect)
		if f.byPlace[at] == nil {
			f.byPlace[at] = &subtype{at: at, name: name}
			f.subtypes = append(f.subtypes, f.byPlace[at])
		}
		return f.byPlace[at]
	}
	for _, listed := range f.union.Elements() {
		var name *syntax.Node
		if isReferenceAlone(listed, dialect) {
			name, _ = c.resolve(listed.Ref(), dialect, nil)
		}
		s := add(cmp.Or(name, listed))
		s.listed, s.name = listed, name
	}
	if f.union == nil {
		for _, heir := range c.heirsOf(parent, dialect) {
			add(heir)
			c.reader.Used[heir] = true
		}
	}
	for _, entry := range parent.At("discriminator", "mapping").Members() {
		target, gap := c.mapped(entry, f, dialect)
		f.gap = cmp.Or(f.gap, gap)
		if target != nil && (f.union == nil || f.byPlace[c.definitionOf(target, dialect)] != nil) {
			s := add(target)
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
func (c *Compiler) mapped(entry *syntax.Node, f *family, dialect Dialect) (*syntax.Node, *contract.Gap) {
	if !entry.Is(syntax.String) {
		return nil, nil // the subtypes of such a union state their values themselves
	}
	target := cmp.Or(f.parent.Parent.Get(entry.Text), f.parent.Top().At("components", "schemas", entry.Text))
	if target != nil {
		c.reader.Used[target] = true
		return target, nil
	}
	// Generators move definitions without mending the mapping, so a subtype's name is enough.
	if !strings.Contains(entry.Text, ".") && localTarget(entry, f.parent) == nil {
		name := entry.Text[strings.LastIndexByte(entry.Text, '/')+1:]
		i := slices.IndexFunc(f.subtypes, func(s *subtype) bool { return s.name != nil && nameOf(s.name) == name })
		if i >= 0 {
			return f.subtypes[i].at, nil
		}
	}
	return c.resolve(entry, dialect, nil)
}

// branchOf returns, for a subtype that is used by itself, the part of its family that it stands for.
// It returns nil for any other schema.
func (c *Compiler) branchOf(at *syntax.Node, dialect Dialect) *family {
	if at.Get("allOf") == nil && (at.Ref() == nil || isReferenceAlone(at, Draft2020)) {
		return nil
	}
	part, known := c.branches[at]
	if known {
		return part
	}
	c.branches[at] = nil // for schemas that extend each other
	for ancestor := range c.ancestorsOf(at, dialect) {
		whole := c.familyOf(ancestor, dialect)
		if whole == nil || whole.byPlace[at] == nil || whole.byPlace[at].role(whole) == asValue {
			continue
		}
		part = new(*whole)
		part.partial, part.gap, part.subtypes = true, nil, []*subtype{whole.byPlace[at]}
		for _, heir := range c.heirsOf(at, dialect) {
			if s := whole.byPlace[c.definitionOf(heir, dialect)]; s != nil && s.at != at {
				part.subtypes = append(part.subtypes, s)
			}
		}
		c.branches[at] = part
		break
	}
	return part
}
