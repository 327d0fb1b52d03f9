package jsonschema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// facet is a group of keywords that people edit as one constraint.
type facet struct {
	on       contract.Types
	keywords []keywordID
	// plain facets differ in meaning whenever they differ in value.
	plain bool
	// bound is set for a limit on a number or a size.
	bound bool
}

func bound(on contract.Types, keywords ...keywordID) facet {
	return facet{on: on, keywords: keywords, plain: true, bound: true}
}

var facets = []facet{
	bound(contract.Number, kwMinimum, kwExclusiveMinimum),
	bound(contract.Number, kwMaximum, kwExclusiveMaximum),
	{on: contract.Number, keywords: []keywordID{kwMultipleOf}, plain: true},
	bound(contract.String, kwMinLength),
	bound(contract.String, kwMaxLength),
	{on: contract.String, keywords: []keywordID{kwPattern}},
	bound(contract.Array, kwMinItems),
	bound(contract.Array, kwMaxItems),
	{on: contract.Array, keywords: []keywordID{kwUniqueItems}, plain: true},
	{on: contract.Array, keywords: []keywordID{kwContains, kwMinContains, kwMaxContains}},
	bound(contract.Object, kwMinProperties),
	bound(contract.Object, kwMaxProperties),
	{on: contract.Object, keywords: []keywordID{kwPropertyNames}},
	{on: contract.AnyJSON, keywords: []keywordID{kwNot}},
}

func (c *comparison) asserted(keywords []owned) solver.Formula {
	parts := make([]solver.Formula, len(keywords))
	for i, k := range keywords {
		parts[i] = c.lowerKeyword(k.owner, k.keyword)
	}
	return c.And(parts...)
}

func (c *comparison) compareFacets(v contract.Pair[view], s *spot, shared contract.Types) {
	for _, f := range facets {
		if shared&f.on != 0 && v[contract.Old].flawed(f.keywords...) == v[contract.New].flawed(f.keywords...) {
			keywords := contract.Both(v, func(v view) []owned { return v.keywords(f.keywords...) })
			if asks := contract.Both(keywords, c.asserted); asks[contract.Old] != asks[contract.New] {
				e := c.keywordEdit(keywords, s)
				e.certain = f.plain
				if f.bound {
					e.Routines = routine(contract.BoundWidened)
				}
				c.note(s, e)
			}
		}
	}
	if shared&(contract.String|contract.Number) != 0 {
		c.compareFormats(v, s)
	}
}

// keywordEdit describes the change from one group of keywords to another.
func (c *comparison) keywordEdit(keywords contract.Pair[[]owned], s *spot) *edit {
	e := &edit{Change: contract.Change{Kind: contract.ValuesChanged}, asks: contract.Both(keywords, c.asserted)}
	var edited contract.Pair[*keyword]
	for _, each := range contract.Sides {
		for _, k := range slices.Backward(keywords[each]) {
			unchanged := slices.ContainsFunc(keywords[each.Other()], func(other owned) bool { return c.same(k, other) })
			if !unchanged || edited[each] == nil && len(keywords[each.Other()]) == len(keywords[each]) {
				edited[each] = k.keyword
			}
		}
	}
	was, now := edited[contract.Old], edited[contract.New]
	e.at, e.Before, e.After = contract.Both(edited, (*keyword).value), keywordText(was), keywordText(now)
	name := cmp.Or(now, was, slices.Concat(keywords[:]...)[0].keyword).at.Name
	switch {
	case len(was.all()) > 0 && len(now.all()) > 0:
		e.Summary = fmt.Sprintf("the %s rule of %s changed", name, subjectOf(s.path))
		if len(was.subs) == 1 && len(now.subs) == 1 {
			e.at = c.firstDifference(contract.Both(edited, (*keyword).sub))
		}
	case len(now.all()) > 0:
		e.Summary = fmt.Sprintf("%s gained a rule, %s", subjectOf(s.path), name)
	case len(was.all()) > 0:
		e.Summary = fmt.Sprintf("%s lost its %s rule", subjectOf(s.path), name)
	case was != nil && now != nil && was.id != now.id:
		e.Summary = fmt.Sprintf("%s changed from %s %s to %s %s",
			subjectOf(s.path), was.at.Name, shown(was), name, shown(now))
	default:
		e.Summary = describeChange(name, subjectOf(s.path), shown(was), shown(now))
	}
	return e
}

// keywordText returns a keyword for a fingerprint.
func keywordText(k *keyword) string {
	switch {
	case k == nil:
		return ""
	case len(k.subs) > 0:
		return k.at.Name + " " + stableText(k.subs...)
	}
	return k.at.Name + " " + solver.Canonical(k.at.Value())
}

func shown(k *keyword) string {
	switch {
	case k == nil:
		return ""
	case k.at.Is(syntax.String):
		return `"` + k.at.Text + `"`
	}
	return solver.Canonical(k.at.Value())
}

func (c *comparison) compareFormats(v contract.Pair[view], s *spot) {
	keywords := contract.Both(v, func(v view) []owned { return v.keywords(kwFormat) })
	names := contract.Both(keywords, func(keywords []owned) (names []string) {
		for _, k := range keywords {
			names = append(names, k.at.Text)
		}
		slices.Sort(names)
		return slices.Compact(names)
	})
	if slices.Equal(names[contract.Old], names[contract.New]) {
		return
	}
	e := c.keywordEdit(keywords, s)
	e.certain, e.visible = true, true
	c.note(s, e)
	for _, reader := range contract.Sides {
		for _, name := range names[reader] {
			if !isKnownFormat(name) && !slices.Contains(names[reader.Other()], name) {
				e.unknown[reader.Other()] = fmt.Sprintf("it is not known which values the format %q allows", name)
			}
		}
	}
}

// valueList returns the values that a view lists, itself or in each branch of a union.
func valueList(v view, depth int) (values []*syntax.Node, list *syntax.Node) {
	if k := v.first(kwConst, kwEnum); k != nil {
		return k.listed(), k.at
	}
	const deepest = 3
	for _, union := range v.unsettled(kwAnyOf, kwOneOf) {
		values, list = nil, nil
		closed := depth < deepest && !slices.ContainsFunc(union.subs, func(branch *node) bool {
			b := viewOf(branch)
			more, listed := valueList(b, depth+1)
			if listed == nil && b.types() == contract.Null {
				values = append(values, b.at().Null())
				return false
			}
			values, list = append(values, more...), cmp.Or(listed, list)
			return listed == nil
		})
		if closed && list != nil {
			return values, union.at
		}
	}
	return nil, nil
}

// compareValueLists reports whether either side lists its values, which then says all there is.
func (c *comparison) compareValueLists(v contract.Pair[view], s *spot) bool {
	var values contract.Pair[[]*syntax.Node]
	var lists contract.Pair[*syntax.Node]
	for _, each := range contract.Sides {
		values[each], lists[each] = valueList(v[each], 0)
	}
	listed := lists[contract.Old] != nil || lists[contract.New] != nil
	if !listed || v[contract.Old].types()&v[contract.New].types() == 0 {
		return false
	}
	wholes := contract.Both(v, c.whole)
	for _, each := range contract.Sides {
		values[each] = slices.DeleteFunc(slices.Clone(values[each]), func(at *syntax.Node) bool {
			return evaluate(wholes[each], at.Value()) == solver.No
		})
	}
	e := valueListEdit(values, lists, s)
	switch {
	case lists[contract.Old] == nil || lists[contract.New] == nil:
		e = cmp.Or(e, &edit{Change: contract.Change{Kind: contract.ValuesChanged}})
		e.at = lists
		if lists[contract.Old] == nil {
			e.Summary = fmt.Sprintf("%s is now limited to %s", subjectOf(s.path), listValues(values[contract.New]))
		} else {
			e.Summary = subjectOf(s.path) + " is no longer limited to " + listValues(values[contract.Old])
		}
	case e == nil:
		return true
	}
	e.Routines = listRoutines(v, values)
	e.asks, e.certain, e.cause = wholes, true, c.causeBeside(v, lists, asserts)
	c.note(s, e)
	return true
}

// valueListEdit returns nil if the two sides list the same values.
func valueListEdit(values contract.Pair[[]*syntax.Node], lists contract.Pair[*syntax.Node], s *spot) *edit {
	e := &edit{Change: contract.Change{Kind: contract.ValuesChanged}, at: lists}
	var only contract.Pair[[]*syntax.Node]
	var texts contract.Pair[[]string]
	for _, each := range contract.Sides {
		others := map[string]bool{}
		for _, at := range values[each.Other()] {
			others[solver.Canonical(at.Value())] = true
		}
		for _, at := range values[each] {
			if text := solver.Canonical(at.Value()); !others[text] {
				only[each], texts[each] = append(only[each], at), append(texts[each], text)
				e.at[each] = only[each][0]
			}
		}
		slices.Sort(texts[each])
	}
	e.Before, e.After = strings.Join(texts[contract.Old], ","), strings.Join(texts[contract.New], ",")
	lost, gained := "lost "+listValues(only[contract.Old]), "gained "+listValues(only[contract.New])
	switch {
	case e.Before == "" && e.After == "":
		return nil
	case e.Before == "":
		e.Summary = subjectOf(s.path) + " " + gained
	case e.After == "":
		e.Summary = subjectOf(s.path) + " " + lost
	default:
		e.Summary = subjectOf(s.path) + " " + lost + " and " + gained
	}
	return e
}

func listValues(values []*syntax.Node) string {
	const most = 6
	var texts []string
	for _, at := range values[:min(len(values), most)] {
		texts = append(texts, solver.Canonical(at.Value()))
	}
	switch {
	case len(values) == 0:
		return "no value"
	case len(values) == 1:
		return "the value " + texts[0]
	case len(values) > most:
		return fmt.Sprintf("the values %s and %d more", strings.Join(texts, ", "), len(values)-most)
	}
	return "the values " + strings.Join(texts, ", ")
}
