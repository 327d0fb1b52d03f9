package jsonschema

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// role says what a schema stands for where it is used.
type role uint8

const (
	// asValue is for all that it may describe: null if it is nullable, and any of its subtypes.
	asValue role = iota
	// asBase is for only what it says itself, as a subtype inherits that.
	asBase
)

// selection is what a discriminator adds to a union.
type selection struct {
	property string
	// values are all that select a subtype, and subtypes are the branches without those values.
	values   []any
	subtypes []*node
	// guessed is set when some value is only the name of a schema.
	guessed bool
}

// roleOf returns the role of what a reference leads to.
func (c *Compiler) roleOf(ref *syntax.Node, from *node, target *syntax.Node, dialect Dialect) role {
	holder := from.at
	if list := holder.Parent; list.Is(syntax.List) && list.Name == "allOf" {
		holder = list.Parent
	} else if isReferenceAlone(holder, from.dialect) {
		return from.role // it is another name for its target
	}
	if !slices.Contains(bases(holder), ref) {
		return asValue
	}
	f := c.familyOf(c.definitionOf(target, dialect), dialect)
	if f == nil {
		f = c.branchOf(c.definitionOf(target, dialect), dialect)
	}
	if f != nil && (f.members[holder] || f.union == nil && isDefinition(holder) && addsToItsBase(holder)) {
		return asBase
	}
	return asValue
}

func addsToItsBase(schema *syntax.Node) bool {
	return len(schema.Get("allOf").Elements()) > 1 || schema.Get("properties") != nil
}

// compileParent compiles a schema that stands for any of its subtypes. Where one of those leads back
// to it, they cannot be looked at before they are complete, so the rest is put off.
func (c *Compiler) compileParent(n *node, f *family, dynamic *scope) {
	base := c.compileAs(asBase, f.parent, dialectAround(f.parent, n.dialect), dynamic)
	bodies := make([]*node, len(f.subtypes))
	for i, s := range f.subtypes {
		bodies[i] = c.compileAs(s.role(f), s.at, dialectAround(s.at, n.dialect), dynamic)
	}
	complete := func() {
		n.selectSubtypes(f, base, bodies)
		n.admitNull()
		n.finish()
	}
	if slices.ContainsFunc(viewOf(append(bodies, base)...).nodes, func(part *node) bool { return !part.done }) {
		n.cyclic, c.putOff = true, append(c.putOff, complete)
	} else {
		complete()
	}
}

// selectSubtypes gives a parent the union of its subtypes, each with the values that select it.
func (n *node) selectSubtypes(f *family, base *node, bodies []*node) {
	allowed := viewOf(base).tags()[f.property.Text]
	union := keyword{id: kwAnyOf, at: madeAt(f.property, "anyOf", syntax.List), selection: &selection{property: f.property.Text}}
	if f.union != nil && !f.partial {
		union.id, union.at = keywordSpecs[f.union.Name].id, f.union
	}
	allExtend := len(f.subtypes) > 0
	taken := map[string]bool{}
	for i, s := range f.subtypes {
		allExtend = allExtend && slices.Contains(viewOf(bodies[i]).nodes, base)
		body := opened(bodies[i])
		values, guessed := s.selectedBy(f, body, allowed)
		union.addSubtype(f, s.place(), body, values)
		union.selection.subtypes = append(union.selection.subtypes, body)
		if len(values) == 0 && leavesTagOptional(body, f.property.Text) {
			union.id = kwAnyOf // the tag is on the wire, so two subtypes do not overlap for lack of it
		}
		union.selection.guessed = union.selection.guessed || guessed
		for _, value := range viewOf(union.subs[len(union.subs)-1]).narrowestTag(f.property.Text) {
			taken[value] = true
		}
	}
	if f.union == nil && !f.partial {
		union.selection.subtypes = append(union.selection.subtypes, base)
		if values := unclaimed(base, f.property.Text, taken); len(values) > 0 {
			union.addSubtype(f, n.at, base, values)
		}
	}
	if !allExtend && !f.partial { // otherwise each branch says all that the parent does
		n.add(keyword{id: kwRef, at: madeAt(n.at, "$ref", syntax.String), subs: []*node{base}})
	}
	switch {
	case f.partial && len(union.subs) == 1:
		for _, k := range union.subs[0].keywords {
			k.guessed = k.implied && union.selection.guessed
			n.add(k)
		}
	case len(union.subs) > 0:
		n.add(union)
	}
	if nullable := n.at.Get("nullable"); nullable.True() && n.dialect != n.dialect.draft() {
		n.add(keyword{id: kwNullable, at: nullable})
	}
	n.gap = f.gap
}

// leavesTagOptional reports whether a subtype states its value and does not require the field, as
// pydantic writes one that has a default.
func leavesTagOptional(body *node, property string) bool {
	v := viewOf(body)
	return v.narrowestTag(property) != nil && v.fields().byName[property].required == nil
}

// unclaimed returns the values of the parent's own list that select no subtype.
func unclaimed(base *node, property string, taken map[string]bool) (values []*syntax.Node) {
	declared := viewOf(base).fields().byName[property]
	if declared == nil {
		return nil
	}
	if list := viewOf(declared.nodes...).first(kwConst, kwEnum); list != nil {
		values = slices.Clone(list.listed())
	}
	return slices.DeleteFunc(values, func(at *syntax.Node) bool { return taken[solver.Canonical(at.Value())] })
}

// addSubtype adds a branch for a schema, which some values select.
func (k *keyword) addSubtype(f *family, at *syntax.Node, body *node, values []*syntax.Node) {
	branch := &node{at: at, dialect: body.dialect}
	branch.add(keyword{id: kwRef, at: madeAt(at, "$ref", syntax.String), subs: []*node{body}})
	if len(values) > 0 {
		branch.addTag(f.property, values)
	}
	for _, value := range values {
		k.selection.values = append(k.selection.values, value.Value())
	}
	k.subs = append(k.subs, branch.finish())
}

// addTag makes a node require a field with one of some values.
func (n *node) addTag(property *syntax.Node, values []*syntax.Node) {
	place := values[0]
	elements := make([]*syntax.Node, len(values))
	for i, value := range values {
		elements[i] = madeAt(value, "", value.Kind)
		elements[i].Text = value.Text
	}
	list := madeAt(place, "enum", syntax.List, elements...)
	tag := &node{at: madeAt(place, property.Text, syntax.Map, list), dialect: n.dialect}
	tag.add(keyword{id: kwEnum, at: list})
	n.add(keyword{id: kwProperties, at: madeAt(place, "properties", syntax.Map, tag.at), subs: []*node{tag.finish()}, implied: true})
	name := madeAt(property, "", syntax.String)
	name.Text = property.Text
	n.add(keyword{id: kwRequired, at: madeAt(property, "required", syntax.List, name), implied: true})
}

// madeAt returns a value that no file spells out, at the place of the one that implies it.
func madeAt(place *syntax.Node, name string, kind syntax.Kind, items ...*syntax.Node) *syntax.Node {
	made := place.With(nil)
	made.Name, made.Kind, made.Text, made.Items = name, kind, "", items
	for _, item := range items {
		item.Parent = made
	}
	return made
}

// checkDiscriminator reports one in the other specification's form, which still counts, or in none.
func (c *Compiler) checkDiscriminator(n *node) {
	stated := n.at.Get("discriminator")
	mapping := stated.Get("mapping")
	// For a union inside a union, pydantic writes the schema itself.
	notText := func(entry *syntax.Node) bool { return !entry.Is(syntax.String) && !entry.Is(syntax.Map) }
	var fault, help string
	switch {
	case stated == nil:
		return
	case n.dialect == AsyncAPI && !stated.Is(syntax.String):
		fault, help = unless(stated, syntax.String), "write the name of the field here, or name OpenAPI in schemaFormat"
	case n.dialect == OpenAPI && !stated.Get("propertyName").Is(syntax.String):
		fault, help = "must be a mapping with a propertyName", "write {propertyName: FIELD}"
	case mapping != nil && (!mapping.Is(syntax.Map) || slices.ContainsFunc(mapping.Items, notText)):
		fault, help = "must map each value to a schema's name or reference", "correct the mapping"
	default:
		return
	}
	c.reader.ReportWithHelp(stated.Problem(contract.InvalidSchema, "keyword", "discriminator %s", fault), help)
}

// unselected holds for a value that names no subtype and fits one. Generators do not write down the
// values that the code selects by, so a message is not rejected for lacking a name that was guessed.
func (t *lowerer) unselected(s *selection) solver.Formula {
	if !t.lenient || s == nil || !s.guessed {
		return solver.Nothing
	}
	return t.And(t.Has(s.property, t.Enum(s.values...)).Not(), t.Or(t.lowerAll(s.subtypes)...))
}

// statedTag is the tag of a branch without the value that a discriminator gives it. Fingerprints
// hold that.
func (c *comparison) statedTag(b *branch) string {
	if b.node == nil || !slices.ContainsFunc(b.node.keywords, func(k keyword) bool { return k.implied }) {
		return b.tag
	}
	body := viewOf(b.node.get(kwRef).sub())
	return c.newBranch(body, body, nil).tag
}
