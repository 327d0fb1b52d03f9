package jsonschema

import (
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

var searchedAnnotations = []keywordID{kwDefault, kwContentEncoding, kwContentMediaType, kwContentSchema}

// annotationQuestion compares one annotation at one level. Overlapping branches can give a value
// several, so it asks of each whether some message has it on one side and not on the other.
type annotationQuestion struct {
	*annotationSearch
	level *level
	id    keywordID
	// relevant holds for the messages with a value here that the annotation can apply to.
	relevant solver.Formula
	sides    contract.Pair[*annotated]
	// stranded remembers the guards that no message meets which both sides accept.
	stranded map[solver.Formula]bool
	defaults map[string][]*layer
}

// annotated is what one side says of an annotation.
type annotated struct {
	layers []*layer
	// stated groups the layers that have the annotation by its value.
	stated  []layerGroup
	byValue map[string][]*layer
	// describes holds where the side speaks of the value at all, and states where it annotates it.
	describes, states guard
}

func (a *annotationSearch) newAnnotationQuestion(
	l *level, layers contract.Pair[[]*layer], id keywordID,
) *annotationQuestion {
	q := &annotationQuestion{annotationSearch: a, level: l, id: id, stranded: map[solver.Formula]bool{}}
	types := contract.String
	if id == kwDefault {
		types = contract.AnyJSON
	}
	q.relevant = l.lift(a.Types(types))
	for _, side := range contract.Sides {
		q.sides[side] = q.read(side, layers[side], types)
	}
	return q
}

func (q *annotationQuestion) read(side contract.Side, layers []*layer, types contract.Types) *annotated {
	statements := stating(layers, q.id)
	s := &annotated{layers: layers, stated: groupBy(statements, valueOf), byValue: map[string][]*layer{}}
	for _, group := range s.stated {
		s.byValue[group.key] = group.layers
	}
	describing := where(q.level.roots[side], func(l *layer) bool { return l.view.types()&types != 0 })
	// A part that could not be read, and that only this side has, may state anything.
	unread := where(layers, func(l *layer) bool {
		gap := l.view.gap()
		return gap != nil && !slices.ContainsFunc(q.level.spot.views[side.Other()].nodes, func(n *node) bool {
			return n.gap != nil && n.gap.What == gap.What
		})
	})
	for _, p := range []precision{exact, rough} {
		s.describes[p] = q.And(q.inAny(describing, p), q.inAny(unread, p).Not())
		s.states[p] = q.inAny(statements, p)
	}
	return s
}

func where(layers []*layer, wanted func(*layer) bool) []*layer {
	return slices.DeleteFunc(slices.Clone(layers), func(l *layer) bool { return !wanted(l) })
}

// stating returns a layer for each annotation of one kind that some layers state.
func stating(layers []*layer, id keywordID) (found []*layer) {
	for _, l := range layers {
		for _, k := range l.view.stated(id) {
			found = append(found, &layer{guard: l.guard, annotation: k, whole: l})
		}
	}
	return found
}

func valueOf(l *layer) string { return annotationValue(l.annotation) }

func (q *annotationQuestion) noteChanges() {
	for _, side := range contract.Sides {
		for _, group := range q.sides[side].stated {
			if q.keptEverywhere(side, group) {
				continue
			}
			q.noteLost(side, group, exact, q.And(q.level.valid, q.lost(side, group, exact)))
			q.noteLostInBreak(side, group)
		}
	}
}

// keptEverywhere spares the solver the commonest cases: the branches with a value are unchanged,
// or tags keep them apart from every branch of the other side that lacks it.
func (q *annotationQuestion) keptEverywhere(side contract.Side, group layerGroup) bool {
	having := q.sides[side.Other()].byValue[group.key]
	if q.inAny(having, exact) == q.inAny(group.layers, exact) {
		return true
	}
	has := map[*layer]bool{}
	for _, l := range having {
		has[l.whole] = true
	}
	lacking := where(q.level.roots[side.Other()], func(l *layer) bool { return !has[l] })
	return !q.possible(q.relevant, q.inAny(group.layers, rough), q.inAny(lacking, rough))
}

// lost holds for the messages that a side annotates with a group's value and the other side does not.
func (q *annotationQuestion) lost(side contract.Side, group layerGroup, p precision) solver.Formula {
	other := q.sides[side.Other()]
	return q.And(
		q.relevant, q.inAny(group.layers, p), other.describes[p], q.inAny(other.byValue[group.key], p).Not(),
		q.Or(other.states[p], q.missedIn(side.Other(), group.key, p)),
	)
}

// missedIn holds where it is a change that a side has no annotation in the place of a value. A first
// default is none. And a default stands in for an absent value, which takes no branch, so it may
// move into any branch of the value's own union.
func (q *annotationQuestion) missedIn(side contract.Side, value string, p precision) solver.Formula {
	switch {
	case q.id != kwDefault:
		return solver.Anything
	case side == contract.Old:
		return solver.Nothing
	}
	return q.inAny(q.rootsWithDefault()[value], p).Not()
}

// rootsWithDefault returns, for each default, the new side's roots that have it in any branch.
func (q *annotationQuestion) rootsWithDefault() map[string][]*layer {
	if q.defaults == nil {
		q.defaults = map[string][]*layer{}
		for _, root := range q.level.roots[contract.New] {
			for _, k := range keywordsOf(inPlaceNodes(root.roots...), kwDefault) {
				value := annotationValue(k.keyword)
				q.defaults[value] = append(q.defaults[value], root)
			}
		}
	}
	return q.defaults
}

// noteLostInBreak is for branches that another edit has left with no message that both sides
// accept. They are held against each other by their types and tags.
func (q *annotationQuestion) noteLostInBreak(side contract.Side, group layerGroup) {
	if !q.possible(q.lost(side, group, rough)) {
		return
	}
	group.layers = where(group.layers, q.isStranded)
	if len(group.layers) > 0 {
		others := where(q.sides[side.Other()].layers, q.isStranded)
		q.noteLost(side, group, rough, q.And(q.lost(side, group, rough), q.inAny(others, rough)))
	}
}

func (q *annotationQuestion) isStranded(l *layer) bool {
	if _, known := q.stranded[l.guard[exact]]; !known {
		q.stranded[l.guard[exact]] = !q.possible(q.level.valid, q.relevant, l.guard[exact])
	}
	return q.stranded[l.guard[exact]]
}

// noteLost notes one change for each annotation that takes the place of a group's in some messages.
func (q *annotationQuestion) noteLost(side contract.Side, group layerGroup, p precision, messages solver.Formula) {
	// Each value can stand in a branch that a message takes, or in one that it does not.
	for range 2*len(q.sides[side.Other()].stated) + 1 {
		answer := q.ask(messages)
		if answer.Status == solver.Empty {
			return
		}
		if solver.TypeOf(answer.Value) == 0 { // the solver got nowhere
			q.cutShort = true
			return
		}
		var k contract.Pair[*keyword]
		var replaced solver.Formula
		k[side] = cmp.Or(q.applying(group.layers, p, answer.Value), group.layers[0].annotation)
		k[side.Other()], replaced = q.replacement(side, k[side], p, answer.Value)
		q.noteChange(k, answer)
		messages = q.And(messages, replaced.Not())
	}
}

// applying returns the annotation of the first layer that may apply to a message, or nil.
func (q *annotationQuestion) applying(layers []*layer, p precision, message any) *keyword {
	for _, l := range layers {
		if evaluate(l.guard[p], message) != solver.No {
			return l.annotation
		}
	}
	return nil
}

// replacement returns the annotation that the other side gives a message, or nil, and all the
// messages that it treats alike. Of several annotations, it prefers one that this side lacks.
func (q *annotationQuestion) replacement(
	side contract.Side, of *keyword, p precision, message any,
) (*keyword, solver.Formula) {
	other := q.sides[side.Other()]
	var found *keyword
	var kept, lacked []*keyword
	for _, group := range other.stated {
		k := q.applying(group.layers, p, message)
		switch {
		case k == nil:
		case q.applying(q.sides[side].byValue[group.key], p, message) == nil:
			found, lacked = k, append(lacked, k)
		default:
			found, kept = cmp.Or(found, k), append(kept, k)
		}
	}
	if q.id == kwContentSchema && len(lacked)+len(kept) > 1 {
		found = cmp.Or(q.counterpartOfContent(of, lacked, kept), found)
	}
	if found != nil {
		return found, q.inAny(other.byValue[annotationValue(found)], p)
	}
	bare := other.states[p].Not()
	if moved := q.movedDefault(p, message); moved != nil {
		return moved, q.And(bare, q.inAny(q.rootsWithDefault()[annotationValue(moved)], p))
	}
	return nil, bare
}

// movedDefault returns a default that is new to a message's value, and that stands in a branch which
// the value does not take.
func (q *annotationQuestion) movedDefault(p precision, message any) *keyword {
	if q.id != kwDefault {
		return nil
	}
	defaults := contract.Both(q.level.roots, func(roots []*layer) (all []owned) {
		for _, root := range roots {
			if evaluate(root.guard[p], message) != solver.No {
				all = append(all, keywordsOf(inPlaceNodes(root.roots...), kwDefault)...)
			}
		}
		return all
	})
	for _, now := range defaults[contract.New] {
		if !slices.ContainsFunc(defaults[contract.Old], func(was owned) bool { return q.same(was, now) }) {
			return now.keyword
		}
	}
	return nil
}

func (q *annotationQuestion) noteChange(k contract.Pair[*keyword], answer solver.Result) {
	if q.id == kwContentSchema && !slices.Contains(k[:], nil) {
		q.compareContents(contract.Both(k, func(k *keyword) []*keyword { return []*keyword{k} }), q.level.spot)
		return
	}
	describe := encodingEdit
	if q.id == kwDefault {
		describe = defaultEdit
	}
	e := describe(k, q.level.spot)
	if q.reported[byPath(&e.Change)] {
		return
	}
	q.reported[byPath(&e.Change)] = true
	if answer.Status == solver.Undecided {
		doubt(&e.Change, answer.Reason)
	}
	q.note(q.level.spot, e)
}

// doubt marks a change of which it is not known whether any message meets it.
func doubt(change *contract.Change, reason string) {
	for _, writer := range contract.Sides {
		effect := change.EffectOf(writer)
		if effect.Reason != "" {
			effect.Verdict = min(effect.Verdict, contract.Unknown)
			effect.Reason = "it is not known whether any message is affected: " + reason
		}
	}
}
