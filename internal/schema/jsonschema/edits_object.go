package jsonschema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/suggest"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// objectEdits compares the fields of two views of an object.
type objectEdits struct {
	*comparison
	views  pair[view]
	fields pair[fieldSet]
	spot   *spot
}

// compareFields leaves out the names in elsewhere, which a side declares in some branch.
func (c *comparison) compareFields(v pair[view], s *spot, elsewhere pair[map[string]bool]) {
	if v[oldSide].flawed(kwProperties) != v[newSide].flawed(kwProperties) {
		return
	}
	o := objectEdits{c, v, both(v, view.fields), s}
	var only pair[[]*field]
	for _, each := range sides {
		for _, f := range o.fields[each].all {
			if o.fields[each.other()].byName[f.name] == nil && !elsewhere[each.other()][f.name] {
				only[each] = append(only[each], f)
			}
		}
	}
	for _, was := range only[oldSide] {
		if i := o.renamedTo(was, only); i >= 0 {
			o.renamed(was, only[newSide][i])
			only[newSide] = slices.Delete(only[newSide], i, i+1)
		} else {
			o.removed(was)
		}
	}
	for _, now := range only[newSide] {
		o.added(now)
	}
	for _, now := range o.fields[newSide].all {
		if was := o.fields[oldSide].byName[now.name]; was != nil {
			o.kept(pair[*field]{was, now}, elsewhere)
		}
	}
}

func (o objectEdits) pathTo(f *field) []string { return append(slices.Clip(o.spot.path), f.name) }

// asksOf returns what each side demands of some keys, whether or not it declares them.
func (o objectEdits) asksOf(names ...string) (asks pair[literal]) {
	for _, each := range sides {
		var parts []literal
		for _, name := range names {
			parts = append(parts, o.asksOfKey(each, name))
		}
		asks[each] = o.and(parts...)
	}
	return asks
}

func (o objectEdits) asksOfKey(each side, name string) literal {
	f := cmp.Or(o.fields[each].byName[name], &field{})
	values, required := o.lowerAll(f.nodes), anything
	if f.required != nil {
		required = o.required(name)
	}
	for _, n := range o.views[each].nodes {
		own := n.get(kwProperties).value().Get(name)
		covered := own != nil
		if own.Is(syntax.Bool) && !own.True() {
			values = append(values, nothing)
		}
		for _, sub := range n.get(kwPatternProperties).all() {
			if compilePattern(sub.name()).MatchString(name) {
				values, covered = append(values, o.lower(sub)), true
			}
		}
		if !covered {
			values = append(values, o.lower(n.get(kwAdditionalProperties).sub()))
		}
		if !covered && len(f.nodes) == 0 {
			values = append(values, o.lower(n.get(kwUnevaluatedProperties).sub()))
		}
	}
	return o.and(required, o.property(name, o.and(values...)))
}

// renamedTo returns the index of the new field that an old one became, or -1. A rename keeps the
// schema, and is either the only candidate or has a similar name.
func (o objectEdits) renamedTo(was *field, only pair[[]*field]) int {
	const worthTrying = 10_000
	if len(only[oldSide])*len(only[newSide]) > worthTrying {
		return -1
	}
	same := func(other *field) bool {
		return (was.required == nil) == (other.required == nil) && o.and(o.lowerAll(was.nodes)...) == o.and(o.lowerAll(other.nodes)...)
	}
	rivals := func(fields []*field) (count int) {
		for _, f := range fields {
			if same(f) {
				count++
			}
		}
		return count
	}
	sole := rivals(only[oldSide]) == 1 && rivals(only[newSide]) == 1
	return slices.IndexFunc(only[newSide], func(now *field) bool {
		return same(now) && (sole || contract.SameName(was.name, now.name) || suggest.Closest(was.name, []string{now.name}) != "")
	})
}

func (f *field) describe() string {
	if f.required != nil {
		return "required field"
	}
	return "optional field"
}

// signature is the field for a fingerprint.
func (f *field) signature() string {
	return fmt.Sprintf("%s required=%t", viewOf(f.nodes...).types(), f.required != nil)
}

// home returns the keyword of a side in which a field of the other side is missed.
func (o objectEdits) home(each side, f *field) contract.Origin {
	if k := o.views[each].first(kwRequired); k != nil && f.required != nil {
		return k.at.Place()
	}
	return o.views[each].first(kwProperties).value().KeyPlace()
}

func (o objectEdits) removed(was *field) {
	o.note(o.spot, &edit{
		Change: contract.Change{
			Kind: contract.FieldRemoved, Path: o.pathTo(was), Before: was.signature(),
			Old: was.at().KeyPlace(), New: o.home(newSide, was),
			Summary: fmt.Sprintf("%s %s was removed", was.describe(), subjectOf(o.pathTo(was))),
		},
		at: pair[*syntax.Node]{was.at(), nil}, asks: o.asksOf(was.name), visible: true,
		loss: "consumers that read it get nothing, and no validator tells them",
	})
}

func (o objectEdits) renamed(was, now *field) {
	o.note(o.spot, &edit{
		Change: contract.Change{
			Kind: contract.FieldRenamed, Path: o.pathTo(was), Before: was.name, After: now.name,
			Old: was.at().KeyPlace(), New: now.at().KeyPlace(),
			Summary: fmt.Sprintf(`field %s was renamed to "%s"`, subjectOf(o.pathTo(was)), now.name),
		},
		at: pair[*syntax.Node]{was.at(), now.at()}, asks: o.asksOf(was.name, now.name), visible: true,
		loss: "consumers that read the old name get nothing, and no validator tells them",
	})
}

func (o objectEdits) added(now *field) {
	e := &edit{
		Change: contract.Change{
			Kind: contract.RequiredFieldAdded, Path: o.pathTo(now), After: now.signature(),
			Old: o.home(oldSide, now), New: now.at().KeyPlace(),
			Summary: fmt.Sprintf("%s %s was added", now.describe(), subjectOf(o.pathTo(now))),
		},
		at: pair[*syntax.Node]{nil, now.at()}, asks: o.asksOf(now.name),
	}
	if now.required == nil {
		e.Kind, e.added, e.visible = contract.FieldAdded, now.nodes, true
		if viewOf(now.nodes...).first(kwDefault) == nil {
			e.Kind, e.loss = contract.FieldWithoutDefault, "it has no default, so readers of older messages must choose one themselves"
		}
	}
	o.note(o.spot, e)
}

func (o objectEdits) kept(f pair[*field], elsewhere pair[map[string]bool]) {
	was, now := f[oldSide], f[newSide]
	if (was.required == nil) != (now.required == nil) && o.views[oldSide].flawed(kwRequired) == o.views[newSide].flawed(kwRequired) {
		e := &edit{
			Change: contract.Change{Kind: contract.FieldRequiredness, Path: o.pathTo(now), Before: "optional", After: "required", Old: was.at().KeyPlace()},
			at:     pair[*syntax.Node]{was.required, now.required}, asks: pair[literal]{anything, o.required(now.name)},
		}
		if now.required == nil {
			e.Before, e.After, e.asks = e.After, e.Before, pair[literal]{o.required(now.name), anything}
			e.Old, e.New = was.required.Place(), o.views[newSide].first(kwRequired).value().Place().Or(now.at().KeyPlace())
		}
		e.Summary = fmt.Sprintf("field %s became %s", subjectOf(e.Path), e.After)
		o.note(o.spot, e)
	}
	roots := both(f, func(f *field) []*node { return f.nodes })
	if !o.alike(roots) && !elsewhere[oldSide][now.name] && !elsewhere[newSide][now.name] {
		inner := o.spot.inside(now.name, func(_ side, l literal) literal { return o.has(now.name, l) })
		inner.near = both(f, (*field).at)
		o.descend(roots, inner)
	}
}

// compareOtherKeys compares what the views say of the keys that they do not name.
func (c *comparison) compareOtherKeys(v pair[view], s *spot) {
	patterned := both(v, func(v view) []*node { return v.subs(kwPatternProperties) })
	for _, each := range sides {
		for _, sub := range patterned[each] {
			key := c.matches(sub.name())
			roots := both(patterned, func(subs []*node) []*node {
				return slices.DeleteFunc(slices.Clone(subs), func(n *node) bool { return n.name() != sub.name() })
			})
			if len(roots[each.other()]) > 0 {
				c.descend(roots, s.inside(contract.Element, func(_ side, l literal) literal { return c.each(key, l.not()).not() }))
				continue
			}
			e := &edit{Change: contract.Change{Kind: contract.ValuesChanged}, asks: pair[literal]{anything, anything}}
			var texts pair[string]
			e.at[each], texts[each] = sub.at, `"`+sub.name()+`"`
			e.asks[each] = c.each(key, c.lower(sub))
			e.asks[each.other()] = c.asserted(v[each.other()].keywords(kwAdditionalProperties, kwUnevaluatedProperties))
			e.Before, e.After = texts[oldSide], texts[newSide]
			e.Summary = describeChange("the key pattern", subjectOf(s.path), e.Before, e.After)
			c.note(s, e)
		}
	}
	c.compareRemainingKeys(v, s)
}

func (c *comparison) compareRemainingKeys(v pair[view], s *spot) {
	keywords := both(v, func(v view) []owned { return v.keywords(kwAdditionalProperties, kwUnevaluatedProperties) })
	roots := both(v, func(v view) []*node { return v.subs(kwAdditionalProperties, kwUnevaluatedProperties) })
	if c.alike(roots) {
		return
	}
	rest := both(roots, func(roots []*node) literal { return c.and(c.lowerAll(roots)...) })
	if !slices.Contains(rest[:], anything) && !slices.Contains(rest[:], nothing) {
		others := c.declaredKeys(slices.Concat(v[oldSide].nodes, v[newSide].nodes)...).not()
		c.descend(roots, s.inside(contract.Element, func(_ side, l literal) literal { return c.each(others, l.not()).not() }))
		return
	}
	if rest[oldSide] == rest[newSide] {
		return
	}
	e := c.keywordEdit(keywords, s)
	// Fields that one side names are edits of their own.
	others := c.declaredKeys(inPlaceNodes(slices.Concat(v[oldSide].nodes, v[newSide].nodes)...)...).not()
	e.asks = both(rest, func(l literal) literal { return c.each(others, l) })
	switch {
	case rest[newSide] == nothing:
		e.Summary = subjectOf(s.path) + " no longer allows undeclared fields"
	case rest[oldSide] == nothing:
		e.Summary = subjectOf(s.path) + " now allows undeclared fields"
	}
	if e.visible = rest[oldSide] != anything && rest[oldSide] != nothing; e.visible {
		e.loss = "consumers can no longer rely on the entries of this map"
	}
	if v[oldSide].gap() != nil && rest[newSide] != anything {
		e.unknown[oldSide] = "an unread part may declare more fields"
	}
	c.note(s, e)
}
