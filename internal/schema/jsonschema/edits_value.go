package jsonschema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// facet is a group of keywords that people edit as one constraint.
type facet struct {
	on       contract.Types
	keywords []keywordID
	// plain facets differ in meaning whenever they differ in value.
	plain bool
}

var facets = []facet{
	{contract.Number, []keywordID{kwMinimum, kwExclusiveMinimum}, true},
	{contract.Number, []keywordID{kwMaximum, kwExclusiveMaximum}, true},
	{contract.Number, []keywordID{kwMultipleOf}, true},
	{contract.String, []keywordID{kwMinLength}, true},
	{contract.String, []keywordID{kwMaxLength}, true},
	{contract.String, []keywordID{kwPattern}, false},
	{contract.Array, []keywordID{kwMinItems}, true},
	{contract.Array, []keywordID{kwMaxItems}, true},
	{contract.Array, []keywordID{kwUniqueItems}, true},
	{contract.Array, []keywordID{kwContains, kwMinContains, kwMaxContains}, false},
	{contract.Object, []keywordID{kwMinProperties}, true},
	{contract.Object, []keywordID{kwMaxProperties}, true},
	{contract.Object, []keywordID{kwPropertyNames}, false},
	{contract.AnyJSON, []keywordID{kwNot}, false},
}

func (c *comparison) asserted(keywords []owned) literal {
	parts := make([]literal, len(keywords))
	for i, k := range keywords {
		parts[i] = c.lowerKeyword(k.owner, k.keyword)
	}
	return c.and(parts...)
}

func (c *comparison) compareFacets(v pair[view], s *spot, shared contract.Types) {
	for _, f := range facets {
		if shared&f.on != 0 && v[oldSide].flawed(f.keywords...) == v[newSide].flawed(f.keywords...) {
			keywords := both(v, func(v view) []owned { return v.keywords(f.keywords...) })
			if asks := both(keywords, c.asserted); asks[oldSide] != asks[newSide] {
				e := c.keywordEdit(keywords, s)
				e.certain = f.plain
				c.note(s, e)
			}
		}
	}
	if shared&(contract.String|contract.Number) != 0 {
		c.compareFormats(v, s)
	}
}

// keywordEdit describes the change from one group of keywords to another.
func (c *comparison) keywordEdit(keywords pair[[]owned], s *spot) *edit {
	e := &edit{Change: contract.Change{Kind: contract.ValuesChanged}, asks: both(keywords, c.asserted)}
	var edited pair[*keyword]
	for _, each := range sides {
		for _, k := range slices.Backward(keywords[each]) {
			unchanged := slices.ContainsFunc(keywords[each.other()], func(o owned) bool {
				return o.id == k.id && o.owner.hashKeyword(o.keyword, c.digest) == k.owner.hashKeyword(k.keyword, c.digest)
			})
			if !unchanged || edited[each] == nil && len(keywords[each.other()]) == len(keywords[each]) {
				edited[each] = k.keyword
			}
		}
	}
	was, now := edited[oldSide], edited[newSide]
	e.at, e.Before, e.After = both(edited, (*keyword).value), keywordText(was), keywordText(now)
	name := cmp.Or(now, was, slices.Concat(keywords[:]...)[0].keyword).at.Name
	switch {
	case len(was.all()) > 0 && len(now.all()) > 0:
		e.Summary = fmt.Sprintf("the %s rule of %s changed", name, subjectOf(s.path))
		if len(was.subs) == 1 && len(now.subs) == 1 {
			e.at = c.firstDifference(both(edited, (*keyword).sub))
		}
	case len(now.all()) > 0:
		e.Summary = fmt.Sprintf("%s gained a rule, %s", subjectOf(s.path), name)
	case len(was.all()) > 0:
		e.Summary = fmt.Sprintf("%s lost its %s rule", subjectOf(s.path), name)
	case was != nil && now != nil && was.id != now.id:
		e.Summary = fmt.Sprintf("%s changed from %s %s to %s %s", subjectOf(s.path), was.at.Name, shown(was), name, shown(now))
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
	return k.at.Name + " " + canonical(k.at.Value())
}

func shown(k *keyword) string {
	switch {
	case k == nil:
		return ""
	case k.at.Is(syntax.String):
		return `"` + k.at.Text + `"`
	}
	return canonical(k.at.Value())
}

func (c *comparison) compareFormats(v pair[view], s *spot) {
	keywords := both(v, func(v view) []owned { return v.keywords(kwFormat) })
	names := both(keywords, func(keywords []owned) (names []string) {
		for _, k := range keywords {
			names = append(names, k.at.Text)
		}
		slices.Sort(names)
		return slices.Compact(names)
	})
	if slices.Equal(names[oldSide], names[newSide]) {
		return
	}
	e := c.keywordEdit(keywords, s)
	e.certain, e.visible = true, true
	c.note(s, e)
	for _, reader := range sides {
		for _, name := range names[reader] {
			if !isKnownFormat(name) && !slices.Contains(names[reader.other()], name) {
				e.unknown[reader.other()] = fmt.Sprintf("it is not known which values the format %q allows", name)
			}
		}
	}
}

// compareAnnotations notes the edits that no validator sees and that consumers do.
func (c *comparison) compareAnnotations(v pair[view], s *spot) {
	for _, id := range []keywordID{kwDefault, kwContentEncoding, kwContentMediaType} {
		k := both(v, func(v view) *keyword { return v.first(id) })
		was, now := k[oldSide], k[newSide]
		if was == nil || keywordText(was) == keywordText(now) {
			continue
		}
		e := &edit{at: both(k, (*keyword).value), judged: true, Change: contract.Change{
			Kind: contract.EncodingChanged, Before: keywordText(was), After: keywordText(now),
			Summary: describeChange(was.at.Name, subjectOf(s.path), shown(was), shown(now)),
		}}
		if id == kwDefault {
			e.Kind, e.Forward.Reason = contract.DefaultChanged, "readers on the two versions fill in different values"
		} else {
			e.Forward.Reason = "consumers decode the string in the old way"
		}
		c.note(s, e)
	}
	lists := both(v, func(v view) *syntax.Node { return v.first(kwExtensibleEnum).value() })
	if lists[oldSide] == nil || lists[newSide] == nil {
		return
	}
	if e := valueListEdit(both(lists, (*syntax.Node).Elements), lists, s); e != nil {
		if e.Kind, e.judged = contract.OpenValueAdded, true; e.Before != "" {
			e.Kind, e.Forward.Reason = contract.ValuesNarrowed, "consumers that wait for the value no longer get it"
		}
		c.note(s, e)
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
func (c *comparison) compareValueLists(v pair[view], s *spot) bool {
	var values pair[[]*syntax.Node]
	var lists pair[*syntax.Node]
	for _, each := range sides {
		values[each], lists[each] = valueList(v[each], 0)
	}
	if lists[oldSide] == nil && lists[newSide] == nil || v[oldSide].types()&v[newSide].types() == 0 {
		return false
	}
	wholes := both(v, c.whole)
	for _, each := range sides {
		values[each] = slices.DeleteFunc(slices.Clone(values[each]), func(at *syntax.Node) bool {
			return newEvaluator().eval(wholes[each], at.Value()) == no
		})
	}
	e := valueListEdit(values, lists, s)
	switch {
	case lists[oldSide] == nil || lists[newSide] == nil:
		e = cmp.Or(e, &edit{Change: contract.Change{Kind: contract.ValuesChanged}})
		if e.at = lists; lists[oldSide] == nil {
			e.Summary = fmt.Sprintf("%s is now limited to %s", subjectOf(s.path), listValues(values[newSide]))
		} else {
			e.Summary = fmt.Sprintf("%s is no longer limited to %s", subjectOf(s.path), listValues(values[oldSide]))
		}
	case e == nil:
		return true
	}
	e.asks, e.certain = wholes, true
	c.note(s, e)
	return true
}

// valueListEdit returns nil if the two sides list the same values.
func valueListEdit(values pair[[]*syntax.Node], lists pair[*syntax.Node], s *spot) *edit {
	e := &edit{Change: contract.Change{Kind: contract.ValuesChanged}, at: lists}
	var only pair[[]*syntax.Node]
	var texts pair[[]string]
	for _, each := range sides {
		others := map[string]bool{}
		for _, at := range values[each.other()] {
			others[canonical(at.Value())] = true
		}
		for _, at := range values[each] {
			if text := canonical(at.Value()); !others[text] {
				only[each], texts[each] = append(only[each], at), append(texts[each], text)
				e.at[each] = only[each][0]
			}
		}
		slices.Sort(texts[each])
	}
	e.Before, e.After = strings.Join(texts[oldSide], ","), strings.Join(texts[newSide], ",")
	lost, gained := "lost "+listValues(only[oldSide]), "gained "+listValues(only[newSide])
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
		texts = append(texts, canonical(at.Value()))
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
