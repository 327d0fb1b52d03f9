package jsonschema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// compareAnnotations notes the edits that no validator sees and that consumers do.
func (c *comparison) compareAnnotations(v contract.Pair[view], s *spot) {
	if !s.overlapped {
		c.compareStated(v, s)
	} else if slices.ContainsFunc(v[:], view.isAnnotated) { // its partner may be the wrong one
		c.markReshaped(s)
	}
	c.compareAsides(v, s)
	c.compareOpenValues(v, contract.Both(annotations(v, kwExtensibleEnum), firstKeyword), s)
	if slices.ContainsFunc(v[:], view.overridesAnnotation) || onlyOneAnnotates(v) || c.testsDiffer(v) {
		c.markReshaped(s)
	}
}

func (v view) isAnnotated() bool { return v.first(searchedAnnotations...) != nil }

func (c *comparison) compareStated(v contract.Pair[view], s *spot) {
	for _, k := range differing(annotations(v, kwDefault)) {
		if k[contract.Old] != nil {
			c.noteAnnotation(s, defaultEdit(k, s))
		}
	}
	encodings := differing(annotations(v, kwContentEncoding))
	encodings = append(encodings, differing(annotations(v, kwContentMediaType))...)
	contents := annotations(v, kwContentSchema)
	if slices.ContainsFunc(v[:], view.hasChoice) && len(differing(contents)) > 0 {
		contents = contract.Pair[[]*keyword]{} // which of them to hold against which depends on the branch
		c.markReshaped(s)
	}
	changed := len(encodings) > 0 || len(differing(contents)) > 0
	if changed && v[contract.Old].types()&v[contract.New].types()&contract.String != 0 && !c.diverted(s) {
		for _, k := range encodings {
			c.note(s, encodingEdit(k, s))
		}
		c.compareContents(contents, s)
	}
}

func (c *comparison) noteAnnotation(s *spot, e *edit) {
	if !c.diverted(s) {
		c.note(s, e)
	}
}

// annotations returns what each view states. If only one has any, the other may have it in a branch.
func annotations(v contract.Pair[view], id keywordID) contract.Pair[[]*keyword] {
	k := contract.Both(v, func(v view) []*keyword { return v.stated(id) })
	for _, each := range contract.Sides {
		if k[each] == nil && k[each.Other()] != nil {
			inBranches := view{nodes: inPlaceNodes(v[each].nodes[v[each].settled:]...)}.stated(id)
			k[each] = inBranches[:min(1, len(inBranches))]
		}
	}
	return k
}

// stated returns the annotations of one kind that count. A schema's own default or encoding overrides
// those of the schemas that it includes, but the parts of an allOf all count.
func (v view) stated(id keywordID) (stated []*keyword) {
	all := v.keywords(id)
	overridden := map[*node]bool{}
	if len(all) > 1 && id != kwContentSchema {
		for _, k := range all {
			if !overridden[k.owner] {
				for _, included := range viewOf(k.owner).nodes[1:] {
					overridden[included] = true
				}
			}
		}
	}
	for _, k := range all {
		if !overridden[k.owner] && !k.isEmptyContent() {
			stated = append(stated, k.keyword)
		}
	}
	return stated
}

func (k *keyword) isEmptyContent() bool {
	if k.id != kwContentSchema {
		return false
	}
	content := k.sub().target()
	return len(content.keywords) == 0 && content.gap == nil && !content.isFalse()
}

func firstKeyword(all []*keyword) *keyword {
	if len(all) == 0 {
		return nil
	}
	return all[0]
}

// differing pairs the annotations whose values only one side states. One that is left over is held
// against the other side's first, if it has any.
func differing(k contract.Pair[[]*keyword]) (pairs []contract.Pair[*keyword]) {
	var only contract.Pair[[]*keyword]
	for _, side := range contract.Sides {
		known := map[string]bool{}
		for _, other := range k[side.Other()] {
			known[annotationValue(other)] = true
		}
		for _, own := range k[side] {
			value := annotationValue(own)
			if !known[value] {
				known[value], only[side] = true, append(only[side], own)
			}
		}
	}
	for i := range max(len(only[contract.Old]), len(only[contract.New])) {
		pair := contract.Both(k, firstKeyword)
		for _, side := range contract.Sides {
			if i < len(only[side]) {
				pair[side] = only[side][i]
			}
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

// annotationValue returns an annotation in a form that is equal for equal meanings.
func annotationValue(k *keyword) string {
	switch k.id {
	case kwDefault:
		return solver.Canonical(k.at.Value())
	case kwContentSchema:
		return strconv.FormatUint(k.sub().digest(), 16)
	default:
		return strings.ToLower(k.at.Text)
	}
}

func annotationEdit(kind contract.ChangeKind, k contract.Pair[*keyword], s *spot) *edit {
	was, now := k[contract.Old], k[contract.New]
	name := cmp.Or(was, now).at.Name
	return &edit{at: contract.Both(k, (*keyword).value), judged: true, Change: contract.Change{
		Kind: kind, Path: s.path, Before: keywordText(was), After: keywordText(now),
		Summary: describeChange(name, subjectOf(s.path), shownAnnotation(was), shownAnnotation(now)),
	}}
}

func shownAnnotation(k *keyword) string {
	if k != nil && k.id == kwContentSchema {
		return abridged(shown(k))
	}
	return shown(k)
}

func defaultEdit(k contract.Pair[*keyword], s *spot) *edit {
	e := annotationEdit(contract.DefaultChanged, k, s)
	e.Forward.Reason = "readers on the two versions fill in different values"
	return e
}

// encodingEdit fails each reader that decodes a string in a way that its writer does not promise.
func encodingEdit(k contract.Pair[*keyword], s *spot) *edit {
	e := annotationEdit(contract.EncodingChanged, k, s)
	for _, reader := range contract.Sides {
		if k[reader] != nil {
			reason := fmt.Sprintf("readers with the %s schema decode the string as %s, which it need not be",
				reader, shownAnnotation(k[reader]))
			*e.EffectOf(reader.Other()) = contract.Effect{Verdict: contract.Breaks, Reason: reason}
		}
	}
	return e
}

func (c *comparison) compareOpenValues(v contract.Pair[view], k contract.Pair[*keyword], s *spot) {
	if k[contract.Old] == nil {
		return
	}
	// Values of another type, and a list that became closed, are edits of their own.
	closed := v[contract.New].first(kwEnum, kwConst) != nil
	if k[contract.New] == nil && (closed || v[contract.Old].types()&v[contract.New].types()&^contract.Null == 0) {
		return
	}
	lists := contract.Both(k, (*keyword).value)
	if e := valueListEdit(contract.Both(lists, (*syntax.Node).Elements), lists, s); e != nil {
		e.Kind, e.judged = contract.OpenValueAdded, true
		if e.Before != "" {
			e.Kind, e.Forward.Reason = contract.ValuesNarrowed, "consumers that wait for the value no longer get it"
		}
		c.note(s, e)
	}
}
