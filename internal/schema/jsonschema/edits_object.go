package jsonschema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/suggest"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// objectEdits compares the fields of two views of an object.
type objectEdits struct {
	*comparison
	views  contract.Pair[view]
	fields contract.Pair[fieldSet]
	spot   *spot
}

// compareFields leaves out the names in elsewhere, which a side declares in some branch.
func (c *comparison) compareFields(v contract.Pair[view], s *spot, elsewhere branchFields) {
	if v[contract.Old].flawed(kwProperties) != v[contract.New].flawed(kwProperties) {
		return
	}
	o := objectEdits{c, v, contract.Both(v, view.fields), s}
	var only contract.Pair[[]*field]
	for _, each := range contract.Sides {
		for _, f := range o.fields[each].all {
			if o.fields[each.Other()].byName[f.name] == nil && !elsewhere[each.Other()][f.name] {
				only[each] = append(only[each], f)
			}
		}
	}
	for _, was := range only[contract.Old] {
		if i := o.renamedTo(was, only); i >= 0 {
			o.renamed(was, only[contract.New][i])
			only[contract.New] = slices.Delete(only[contract.New], i, i+1)
		} else {
			o.removed(was)
		}
	}
	for _, now := range only[contract.New] {
		o.added(now)
	}
	for _, now := range o.fields[contract.New].all {
		if was := o.fields[contract.Old].byName[now.name]; was != nil {
			o.kept(contract.Pair[*field]{was, now}, elsewhere)
		}
	}
}

func (o objectEdits) pathTo(f *field) []string { return append(slices.Clip(o.spot.path), f.name) }

// asksOf returns what each side demands of some keys, whether or not it declares them.
func (o objectEdits) asksOf(names ...string) (asks contract.Pair[solver.Formula]) {
	for _, each := range contract.Sides {
		var parts []solver.Formula
		for _, name := range names {
			parts = append(parts, o.asksOfKey(each, name))
		}
		asks[each] = o.And(parts...)
	}
	return asks
}

func (o objectEdits) asksOfKey(each contract.Side, name string) solver.Formula {
	f := cmp.Or(o.fields[each].byName[name], &field{})
	values, required := o.lowerAll(f.nodes), solver.Anything
	if f.required != nil {
		required = o.Required(name)
	}
	for _, n := range o.views[each].nodes {
		own := n.get(kwProperties).value().Get(name)
		covered := own != nil
		if own.Is(syntax.Bool) && !own.True() {
			values = append(values, solver.Nothing)
		}
		for _, sub := range n.get(kwPatternProperties).all() {
			if solver.CompilePattern(sub.name()).MatchString(name) {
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
	return o.And(required, o.Property(name, o.And(values...)))
}

// renamedTo returns the index of the new field that an old one became, or -1. A rename keeps the
// schema, and is either the only candidate or has a similar name. A field with a sunset is meant to go.
func (o objectEdits) renamedTo(was *field, only contract.Pair[[]*field]) int {
	const worthTrying = 10_000
	if len(only[contract.Old])*len(only[contract.New]) > worthTrying || deprecationOf(was.nodes...).Dated() {
		return -1
	}
	same := func(other *field) bool {
		return (was.required == nil) == (other.required == nil) &&
			o.And(o.lowerAll(was.nodes)...) == o.And(o.lowerAll(other.nodes)...)
	}
	rivals := func(fields []*field) (count int) {
		for _, f := range fields {
			if same(f) {
				count++
			}
		}
		return count
	}
	sole := rivals(only[contract.Old]) == 1 && rivals(only[contract.New]) == 1
	return slices.IndexFunc(only[contract.New], func(now *field) bool {
		if !same(now) {
			return false
		}
		return sole || contract.SameName(was.name, now.name) || suggest.Closest(was.name, []string{now.name}) != ""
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
func (o objectEdits) home(each contract.Side, f *field) contract.Origin {
	if k := o.views[each].first(kwRequired); k != nil && f.required != nil {
		return k.at.Place()
	}
	return o.views[each].first(kwProperties).value().KeyPlace()
}

func (o objectEdits) removed(was *field) {
	e := &edit{
		Change: contract.Change{
			Kind: contract.FieldRemoved, Path: o.pathTo(was), Before: was.signature(),
			Old: was.at().KeyPlace(), New: o.home(contract.New, was),
			Summary:     fmt.Sprintf("%s %s was removed", was.describe(), subjectOf(o.pathTo(was))),
			Deprecation: deprecationOf(was.nodes...),
		},
		at: contract.Pair[*syntax.Node]{was.at(), nil}, asks: o.asksOf(was.name), visible: true,
		loss: "consumers that read it get nothing, and no validator tells them",
	}
	if was.required == nil {
		e.Routines = routine(contract.OptionalFieldRemoved)
	}
	o.note(o.spot, e)
}

func (o objectEdits) renamed(was, now *field) {
	o.note(o.spot, &edit{
		Change: contract.Change{
			Kind: contract.FieldRenamed, Path: o.pathTo(was), Before: was.name, After: now.name,
			Old: was.at().KeyPlace(), New: now.at().KeyPlace(),
			Summary: fmt.Sprintf(`field %s was renamed to "%s"`, subjectOf(o.pathTo(was)), now.name),
		},
		at: contract.Pair[*syntax.Node]{was.at(), now.at()}, asks: o.asksOf(was.name, now.name), visible: true,
		loss: "consumers that read the old name get nothing, and no validator tells them",
	})
}

func (o objectEdits) added(now *field) {
	e := &edit{
		Change: contract.Change{
			Kind: contract.RequiredFieldAdded, Path: o.pathTo(now), After: now.signature(),
			Old: o.home(contract.Old, now), New: now.at().KeyPlace(),
			Summary: fmt.Sprintf("%s %s was added", now.describe(), subjectOf(o.pathTo(now))),
		},
		at: contract.Pair[*syntax.Node]{nil, now.at()}, asks: o.asksOf(now.name),
	}
	if now.required == nil {
		e.Kind, e.added, e.visible = contract.FieldAdded, now.nodes, true
		if viewOf(now.nodes...).first(kwDefault) == nil {
			e.Kind = contract.FieldWithoutDefault
			e.loss = "it has no default, so readers of older messages must choose one themselves"
		}
	}
	o.note(o.spot, e)
}

func (o objectEdits) kept(f contract.Pair[*field], elsewhere branchFields) {
	was, now := f[contract.Old], f[contract.New]
	flipped := (was.required == nil) != (now.required == nil)
	if flipped && o.views[contract.Old].flawed(kwRequired) == o.views[contract.New].flawed(kwRequired) {
		e := &edit{
			Change: contract.Change{
				Kind: contract.FieldRequiredness, Path: o.pathTo(now), Before: "optional", After: "required",
				Old: was.at().KeyPlace(),
			},
			at:   contract.Pair[*syntax.Node]{was.required, now.required},
			asks: contract.Pair[solver.Formula]{solver.Anything, o.Required(now.name)},
		}
		if now.required == nil {
			e.Before, e.After, e.Routines = e.After, e.Before, routine(contract.MadeOptional)
			e.asks = contract.Pair[solver.Formula]{o.Required(now.name), solver.Anything}
			e.Old = was.required.Place()
			e.New = o.views[contract.New].first(kwRequired).value().Place().Or(now.at().KeyPlace())
		}
		e.Summary = fmt.Sprintf("field %s became %s", subjectOf(e.Path), e.After)
		o.note(o.spot, e)
	}
	roots := contract.Both(f, func(f *field) []*node { return f.nodes })
	if !o.alike(roots) && !elsewhere[contract.Old][now.name] && !elsewhere[contract.New][now.name] {
		inner := o.atField(o.spot, now.name)
		inner.near = contract.Both(f, (*field).at)
		o.descend(roots, inner)
	}
}

// compareOtherKeys compares what the views say of the keys that they do not name.
func (c *comparison) compareOtherKeys(v contract.Pair[view], s *spot) {
	patterned := contract.Both(v, func(v view) []*node { return v.subs(kwPatternProperties) })
	for _, each := range contract.Sides {
		for _, sub := range patterned[each] {
			key := c.Matches(sub.name())
			roots := contract.Both(patterned, func(subs []*node) []*node {
				return slices.DeleteFunc(slices.Clone(subs), func(n *node) bool { return n.name() != sub.name() })
			})
			if len(roots[each.Other()]) > 0 {
				c.descend(roots, c.atEntries(s, key))
				continue
			}
			c.markRekeyed(s)
			e := &edit{Change: contract.Change{Kind: contract.ValuesChanged}}
			var texts contract.Pair[string]
			e.at[each], texts[each] = sub.at, `"`+sub.name()+`"`
			e.asks[each] = c.Each(key, c.lower(sub))
			e.asks[each.Other()] = c.asserted(v[each.Other()].keywords(kwAdditionalProperties, kwUnevaluatedProperties))
			e.Before, e.After = texts[contract.Old], texts[contract.New]
			e.Summary = describeChange("the key pattern", subjectOf(s.path), e.Before, e.After)
			e.visible = each == contract.Old && !sub.target().isFalse() && c.leavesOut(v[contract.New], key)
			if e.visible {
				e.loss = "consumers that read such keys get nothing, and no validator tells them"
			}
			c.note(s, e)
		}
	}
	c.compareRemainingKeys(v, s)
}

// leavesOut reports whether a view says nothing of some of the keys that fit a condition.
func (c *comparison) leavesOut(v view, key solver.Formula) bool {
	all := view{nodes: inPlaceNodes(v.nodes...)}
	entries := c.lowerAll(all.subs(kwAdditionalProperties, kwUnevaluatedProperties))
	isMap := slices.ContainsFunc(entries, func(rest solver.Formula) bool {
		return rest != solver.Anything && rest != solver.Nothing
	})
	return !isMap && c.possible(c.Types(contract.String), key, c.declaredKeys(all.nodes...).Not())
}

func (c *comparison) compareRemainingKeys(v contract.Pair[view], s *spot) {
	keywords := contract.Both(v, func(v view) []owned {
		return v.keywords(kwAdditionalProperties, kwUnevaluatedProperties)
	})
	roots := contract.Both(v, func(v view) []*node { return v.subs(kwAdditionalProperties, kwUnevaluatedProperties) })
	if c.alike(roots) {
		return
	}
	rest := contract.Both(roots, func(roots []*node) solver.Formula { return c.And(c.lowerAll(roots)...) })
	bothFree := rest[contract.Old] == solver.Anything && rest[contract.New] == solver.Anything
	onlyAnnotate := bothFree && slices.ContainsFunc(slices.Concat(roots[:]...), (*node).mayBeAnnotated)
	if onlyAnnotate || !slices.Contains(rest[:], solver.Anything) && !slices.Contains(rest[:], solver.Nothing) {
		others := c.declaredKeys(slices.Concat(v[contract.Old].nodes, v[contract.New].nodes)...).Not()
		c.descend(roots, c.atEntries(s, others))
		return
	}
	if rest[contract.Old] == rest[contract.New] {
		return
	}
	c.markRekeyed(s)
	e := c.keywordEdit(keywords, s)
	// Fields that one side names are edits of their own.
	others := c.declaredKeys(inPlaceNodes(slices.Concat(v[contract.Old].nodes, v[contract.New].nodes)...)...).Not()
	e.asks = contract.Both(rest, func(l solver.Formula) solver.Formula { return c.Each(others, l) })
	switch {
	case rest[contract.New] == solver.Nothing:
		e.Summary = subjectOf(s.path) + " no longer allows undeclared fields"
	case rest[contract.Old] == solver.Nothing:
		e.Summary = subjectOf(s.path) + " now allows undeclared fields"
	}
	e.visible = rest[contract.Old] != solver.Anything && rest[contract.Old] != solver.Nothing
	if e.visible {
		e.loss = "consumers can no longer rely on the entries of this map"
	}
	if v[contract.Old].gap() != nil && rest[contract.New] != solver.Anything {
		e.unknown[contract.Old] = "an unread part may declare more fields"
	}
	c.note(s, e)
}
