package jsonschema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// branch is one alternative of a union, with what tells it from the others.
type branch struct {
	// node is nil for a schema without a union, which is its own only branch.
	node  *node
	view  view
	types contract.Types
	tag   string
	// label is the reference or title by which people know the branch.
	label  string
	paired bool
}

func (c *comparison) branchesOf(v view, union *keyword) []*branch {
	if union == nil {
		return []*branch{{view: v.with(nil), types: v.types()}}
	}
	branches := make([]*branch, len(union.subs))
	for i, n := range union.subs {
		own := viewOf(n)
		b := &branch{node: n, view: v.with(n), types: own.types()}
		tags := own.tags()
		for _, name := range slices.Sorted(maps.Keys(tags)) {
			if len(tags[name]) == 1 {
				b.tag = strings.TrimPrefix(b.tag+", "+name+" "+tags[name][0], ", ")
			}
		}
		if b.label = n.at.Get("title").Scalar(); n.at.Ref() != nil {
			b.label = n.at.Ref().Text[strings.LastIndexAny(n.at.Ref().Text, "/#")+1:]
		}
		branches[i] = b
	}
	return branches
}

func (b *branch) describe() string {
	switch {
	case b.tag != "":
		return "the alternative with " + b.tag
	case b.label != "":
		return "the alternative " + b.label
	}
	return "an alternative of type " + b.types.String()
}

// compareUnions reports whether the branches of the views' unions cover all that there is to
// compare. If not, it returns the names that each side declares only inside them.
func (c *comparison) compareUnions(v contract.Pair[view], s *spot) (covered bool, elsewhere contract.Pair[map[string]bool]) {
	elsewhere = contract.Pair[map[string]bool]{{}, {}}
	unions := contract.Both(v, func(v view) []owned { return v.unsettled(kwAnyOf, kwOneOf) })
	for _, was := range slices.Clone(unions[contract.Old]) {
		hash := was.owner.hashKeyword(was.keyword, c.digest)
		same := func(k owned) bool { return k.id == was.id && k.owner.hashKeyword(k.keyword, c.digest) == hash }
		if slices.ContainsFunc(unions[contract.New], same) {
			unions = contract.Both(unions, func(keywords []owned) []owned { return slices.DeleteFunc(keywords, same) })
		}
	}
	count := max(len(unions[contract.Old]), len(unions[contract.New]))
	if count == 0 {
		return false, elsewhere
	}
	if len(unions[contract.Old]) == len(unions[contract.New]) || count == 1 && c.splitsByType(slices.Concat(unions[:]...)[0].subs) {
		for i := range count {
			c.compareBranches(v, contract.Both(unions, func(keywords []owned) *keyword {
				if len(keywords) == 0 {
					return nil
				}
				return keywords[i].keyword
			}), s)
		}
		c.compareConditionals(v, s, elsewhere)
		return true, elsewhere
	}
	c.note(s, c.keywordEdit(unions, s))
	c.compareBranchFields(v, contract.Both(unions, func(keywords []owned) (subs []*node) {
		for _, k := range keywords {
			subs = append(subs, k.subs...)
		}
		return subs
	}), s, elsewhere)
	return false, elsewhere
}

// splitsByType reports whether no two branches share a type, as in "this or null".
func (c *comparison) splitsByType(branches []*node) bool {
	var seen contract.Types
	return !slices.ContainsFunc(branches, func(n *node) bool {
		types := viewOf(n).types()
		clash := seen&types != 0
		seen |= types
		return clash
	})
}

// compareBranchFields is for branches that cannot be paired. It finds the fields that only they
// declared and that are gone, and adds their names to elsewhere.
func (c *comparison) compareBranchFields(v contract.Pair[view], branches contract.Pair[[]*node], s *spot, elsewhere contract.Pair[map[string]bool]) {
	fields := contract.Both(branches, func(nodes []*node) fieldSet { return view{nodes: inPlaceNodes(nodes...)}.fields() })
	for _, each := range contract.Sides {
		for _, f := range fields[each].all {
			if len(f.nodes) > 0 {
				elsewhere[each][f.name] = true
			}
		}
	}
	own, remaining := v[contract.Old].fields(), view{nodes: inPlaceNodes(v[contract.New].nodes...)}.fields()
	for _, f := range fields[contract.Old].all {
		if len(f.nodes) > 0 && own.byName[f.name] == nil && remaining.byName[f.name] == nil {
			objectEdits{c, v, contract.Pair[fieldSet]{fields[contract.Old], remaining}, s}.removed(f)
		}
	}
}

func (c *comparison) compareBranches(v contract.Pair[view], union contract.Pair[*keyword], s *spot) {
	branches := contract.Pair[[]*branch]{c.branchesOf(v[contract.Old], union[contract.Old]), c.branchesOf(v[contract.New], union[contract.New])}
	pairs := c.pairBranches(branches)
	if len(pairs) < max(len(branches[contract.Old]), len(branches[contract.New])) && c.equivalent(contract.Both(v, c.whole)) {
		return
	}
	ownPartsAlike := c.ownHash(v[contract.Old], union[contract.Old]) == c.ownHash(v[contract.New], union[contract.New])
	for _, p := range pairs {
		nodes := contract.Both(p, func(b *branch) *node { return b.node })
		if !ownPartsAlike || slices.Contains(nodes[:], nil) || c.digest(nodes[contract.Old]) != c.digest(nodes[contract.New]) {
			c.walk(contract.Both(p, func(b *branch) view { return b.view }), c.given(s, contract.Both(nodes, c.lower)))
		}
	}
	for _, each := range contract.Sides {
		for _, b := range branches[each] {
			if !b.paired {
				c.noteBranch(v, union, each, b, s)
			}
		}
	}
	if len(pairs) == 0 {
		return
	}
	if was, now := union[contract.Old], union[contract.New]; was != nil && now != nil && was.id != now.id {
		e := &edit{at: contract.Both(union, (*keyword).value), asks: contract.Pair[literal]{anything, anything}, Change: contract.Change{
			Kind: contract.ValuesChanged, Before: was.at.Name, After: now.at.Name,
			Summary: fmt.Sprintf("%s changed from %s to %s", subjectOf(s.path), was.at.Name, now.at.Name),
		}}
		for _, each := range contract.Sides {
			if union[each].id == kwOneOf {
				e.asks[each] = c.overlap(union[each].subs).not()
			}
		}
		c.note(s, e)
	}
}

// ownHash is equal for views that say the same apart from one union.
func (c *comparison) ownHash(v view, union *keyword) (sum uint64) {
	for _, n := range v.nodes {
		for i := range n.keywords {
			if k := &n.keywords[i]; k != union && !isConjunction(k) {
				sum += contract.Mix(uint64(k.id), n.hashKeyword(k, c.digest))
			}
		}
	}
	return sum
}

func (c *comparison) equivalent(l contract.Pair[literal]) bool {
	_, answer := c.ask(c.or(c.and(l[contract.Old], l[contract.New].not()), c.and(l[contract.New], l[contract.Old].not())))
	return answer.status == empty
}

// noteBranch notes a branch that only one side has.
func (c *comparison) noteBranch(v contract.Pair[view], union contract.Pair[*keyword], owner contract.Side, b *branch, s *spot) {
	e := &edit{Change: contract.Change{Kind: contract.ValuesChanged}, asks: contract.Both(v, c.whole)}
	var texts contract.Pair[string]
	texts[owner] = b.types.String() + " " + b.tag
	e.Before, e.After = texts[contract.Old], texts[contract.New]
	e.Summary = subjectOf(s.path) + [...]string{" lost ", " gained "}[owner] + b.describe()
	if b.types == contract.Null {
		e.Kind, e.Summary = contract.FieldRetyped, subjectOf(s.path)+[...]string{" is no longer nullable", " became nullable"}[owner]
	}
	if e.at[owner.Other()] = union[owner.Other()].value(); b.node != nil {
		e.at[owner] = b.node.at
	}
	taken := c.lower(b.node)
	c.note(c.given(s, contract.Pair[literal]{taken, taken}), e)
}

// pairBranches pairs by content, then by tag, then by label, and last by type and shared fields.
func (c *comparison) pairBranches(branches contract.Pair[[]*branch]) (pairs []contract.Pair[*branch]) {
	join := func(was, now *branch) {
		was.paired, now.paired = true, true
		pairs = append(pairs, contract.Pair[*branch]{was, now})
	}
	for _, key := range []func(*branch) any{
		func(b *branch) any { return c.whole(viewOf(b.node)) },
		func(b *branch) any { return b.tag },
		func(b *branch) any { return b.label },
	} {
		waiting := map[any][]*branch{}
		for _, now := range branches[contract.New] {
			if !now.paired && now.node != nil {
				waiting[key(now)] = append(waiting[key(now)], now)
			}
		}
		for _, was := range branches[contract.Old] {
			if was.paired || was.node == nil {
				continue
			}
			if k := key(was); k != "" && len(waiting[k]) > 0 {
				join(was, waiting[k][0])
				waiting[k] = waiting[k][1:]
			}
		}
	}
	left := contract.Both(branches, func(all []*branch) []*branch {
		return slices.DeleteFunc(slices.Clone(all), func(b *branch) bool { return b.paired })
	})
	const worthTrying = 2500
	count := len(left[contract.Old]) * len(left[contract.New])
	for _, was := range left[contract.Old] {
		var best *branch
		most := 0
		for _, now := range left[contract.New] {
			if count > worthTrying || now.paired || count > 1 && (was.types&now.types == 0 || was.tag != "" && now.tag != "") {
				continue
			}
			if score := likeness(was, now); score > most {
				best, most = now, score
			}
		}
		if best != nil {
			join(was, best)
		}
	}
	return pairs
}

func likeness(was, now *branch) int {
	score, fields := 1, now.view.fields()
	if was.types == now.types {
		score++
	}
	for _, f := range was.view.fields().all {
		if fields.byName[f.name] != nil {
			score++
		}
	}
	return score
}

// compareConditionals pairs if, then, else and dependencies by their conditions.
func (c *comparison) compareConditionals(v contract.Pair[view], s *spot, elsewhere contract.Pair[map[string]bool]) {
	all := contract.Both(v, func(v view) (found []conditional) {
		for _, k := range v.unsettled(kwIf, kwDependencies) {
			found = append(found, c.conditionals(k.owner, k.keyword)...)
		}
		return found
	})
	var changed contract.Pair[[]conditional]
	for _, was := range all[contract.Old] {
		i := slices.IndexFunc(all[contract.New], func(now conditional) bool {
			return now.when == was.when && c.consequence(now) == c.consequence(was)
		})
		if i < 0 {
			i = slices.IndexFunc(all[contract.New], func(now conditional) bool { return now.when == was.when && now.then != nil && was.then != nil })
		}
		if i < 0 {
			changed[contract.Old] = append(changed[contract.Old], was)
			continue
		}
		now := all[contract.New][i]
		all[contract.New] = slices.Delete(all[contract.New], i, i+1)
		if was.then != nil && now.then != nil && c.digest(was.then) != c.digest(now.then) {
			c.walk(contract.Pair[view]{v[contract.Old].with(was.then), v[contract.New].with(now.then)}, c.given(s, contract.Pair[literal]{was.when, now.when}))
		}
	}
	if changed[contract.New] = all[contract.New]; len(changed[contract.Old])+len(changed[contract.New]) > 0 {
		c.noteConditionals(v, changed, s, elsewhere)
	}
}

func (c *comparison) noteConditionals(v contract.Pair[view], changed contract.Pair[[]conditional], s *spot, elsewhere contract.Pair[map[string]bool]) {
	e := &edit{Change: contract.Change{Kind: contract.ValuesChanged, Summary: "a conditional rule of " + subjectOf(s.path) + " changed"}}
	var consequences contract.Pair[[]*node]
	var texts contract.Pair[string]
	for _, each := range contract.Sides {
		var parts []literal
		for _, rule := range slices.Backward(changed[each]) {
			parts, e.at[each] = append(parts, c.or(rule.when.not(), c.consequence(rule))), rule.at
			consequences[each] = append(consequences[each], rule.then)
			texts[each] += rule.at.Name + " " + stableText(rule.then, rule.test) + strings.Join(rule.at.Scalars(), ",") + ";"
		}
		e.asks[each] = c.and(parts...)
	}
	e.Before, e.After = texts[contract.Old], texts[contract.New]
	if len(changed[contract.Old]) > 0 && len(changed[contract.New]) > 0 {
		tests := contract.Both(changed, func(rules []conditional) *node { return rules[0].test })
		if !slices.Contains(tests[:], nil) {
			e.at = c.firstDifference(tests)
		}
	}
	c.note(s, e)
	c.compareBranchFields(v, consequences, s, elsewhere)
}
