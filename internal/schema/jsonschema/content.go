package jsonschema

import (
	"fmt"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// inset is a pair of schemas that gets a comparison of its own: those of what a string holds, or those
// of a keyword which the walk takes as a whole.
type inset struct {
	roots contract.Pair[*node]
	path  []string
	// annotationsOnly is set where the values are judged with the message around them.
	annotationsOnly bool
}

// compareContents holds the contentSchema of a string on one side against that on the other.
func (c *comparison) compareContents(k contract.Pair[[]*keyword], s *spot) {
	schemas := contract.Both(k, func(all []*keyword) (subs []*node) {
		for _, each := range all {
			subs = append(subs, each.sub())
		}
		return subs
	})
	if len(schemas[contract.Old]) > 0 && len(schemas[contract.New]) > 0 {
		c.addInset(kwAllOf, schemas, inset{path: s.path})
		return
	}
	for _, side := range contract.Sides {
		for _, each := range k[side] {
			var lone contract.Pair[*keyword]
			lone[side] = each
			c.note(s, encodingEdit(lone, s))
		}
	}
}

// compareAsides finds the annotations under contains and propertyNames.
func (c *comparison) compareAsides(v contract.Pair[view], s *spot) {
	for _, id := range []keywordID{kwContains, kwPropertyNames} {
		schemas := contract.Both(v, func(v view) []*node { return v.subs(id) })
		shared := len(schemas[contract.Old]) > 0 && len(schemas[contract.New]) > 0
		if shared && slices.ContainsFunc(slices.Concat(schemas[:]...), (*node).mayBeAnnotated) {
			path := append(slices.Clip(s.path), contract.Element)
			c.addInset(kwAnyOf, schemas, inset{path: path, annotationsOnly: true})
		}
	}
}

// addInset queues a comparison, unless it was made before, as it is in a recursive schema.
func (c *comparison) addInset(joint keywordID, schemas contract.Pair[[]*node], in inset) {
	key := fmt.Append(nil, joint)
	for side, all := range schemas {
		for _, n := range all {
			key = fmt.Appendf(key, " %d %p", side, n)
		}
	}
	if c.alike(schemas) || c.insetsSeen[string(key)] {
		return
	}
	c.insetsSeen[string(key)] = true
	in.roots = contract.Both(schemas, func(all []*node) *node { return joined(joint, all) })
	c.insets = append(c.insets, in)
}

// joined returns the allOf or the anyOf of some schemas.
func joined(joint keywordID, schemas []*node) *node {
	if len(schemas) == 1 {
		return schemas[0].target()
	}
	name := "allOf"
	if joint == kwAnyOf {
		name = "anyOf"
	}
	list := madeAt(schemas[0].at, name, syntax.List)
	all := &node{at: madeAt(schemas[0].at, "", syntax.Map, list), dialect: schemas[0].dialect}
	all.add(keyword{id: joint, at: list, subs: schemas})
	return all.finish()
}

// insetChanges makes the queued comparisons. Their steps count as this one's.
func (c *comparison) insetChanges() (changes []contract.Change) {
	for _, in := range c.insets {
		if !c.takeStep() {
			break
		}
		options := c.options
		options.Examples, options.Headers = nil, false
		inner := newComparison(in.roots, options)
		inner.path, inner.insetsSeen, inner.walked, inner.nested = in.path, c.insetsSeen, c.walked, true
		if in.annotationsOnly {
			changes = append(changes, inner.annotationChanges()...)
		} else {
			for _, change := range inner.changes() {
				changes = append(changes, asContent(change))
			}
		}
		c.walked, c.cutShort = inner.walked, c.cutShort || inner.cutShort
	}
	return changes
}

// annotationChanges returns only the changes that no validator sees.
func (c *comparison) annotationChanges() (changes []contract.Change) {
	c.findEdits()
	c.searchAnnotations()
	for _, e := range c.edits {
		if e.Kind == contract.DefaultChanged || e.Kind == contract.EncodingChanged {
			changes = append(changes, e.Change)
		}
	}
	return append(changes, c.insetChanges()...)
}

// asContent turns each witness into a reason. It is no message, and no validator looks at what a string holds.
func asContent(change contract.Change) contract.Change {
	for _, writer := range contract.Sides {
		effect := change.EffectOf(writer)
		if effect.Prove == nil {
			continue
		}
		witness := effect.Prove()
		effect.Prove, effect.Reason = nil, "readers that decode the string reject what it holds"
		if witness != nil {
			content := abridged(solver.Canonical(witness.Message))
			effect.Reason = fmt.Sprintf("the string may hold %s, which is %s", content, witness.Outcome)
		}
	}
	return change
}

// withNew appends the changes that are not among the known ones. A definition may describe both a
// part of the message and what a string holds.
func withNew(known, more []contract.Change) []contract.Change {
	if len(more) == 0 {
		return known
	}
	seen := map[likeness]bool{}
	for i := range known {
		seen[byPlaces(&known[i])] = true
	}
	for i := range more {
		if !seen[byPlaces(&more[i])] {
			seen[byPlaces(&more[i])], known = true, append(known, more[i])
		}
	}
	return known
}

// counterpartOfContent chooses among the other side's content schemas for one string: one that the
// same values fit, or else the changed one that shares the most fields. It may return nil.
func (c *comparison) counterpartOfContent(of *keyword, changed, unchanged []*keyword) *keyword {
	for _, k := range slices.Concat(changed, unchanged) {
		if c.equivalent(contract.Pair[solver.Formula]{c.lower(of.sub()), c.lower(k.sub())}) {
			return k
		}
	}
	own := view{nodes: inPlaceNodes(of.sub())}.fields()
	var likest *keyword
	most := -1
	for _, k := range changed {
		shared := 0
		for _, f := range (view{nodes: inPlaceNodes(k.sub())}).fields().all {
			if own.byName[f.name] != nil {
				shared++
			}
		}
		if shared > most {
			likest, most = k, shared
		}
	}
	return likest
}
