package solver

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// pendingLookaheads follows the lookaheads of one program. Each has an automaton of its own, which
// starts where a thread passes it and reads on beside the thread until it has matched or died.
type pendingLookaheads struct {
	automata []*automaton
	sets     [][]openLookahead
	byKey    map[string]pendingSet
	budget   *Evaluator
}

// openLookahead is a lookahead that has begun, with the state that its automaton is in.
type openLookahead struct{ index, state int }

// pendingSet numbers a set of open lookaheads.
type pendingSet int

const (
	// refuted stands for any set of which one came out wrong.
	refuted pendingSet = iota - 1
	nonePending
)

func newPendingLookaheads(lookaheads []*program, budget *Evaluator) *pendingLookaheads {
	p := &pendingLookaheads{sets: [][]openLookahead{nil}, byKey: map[string]pendingSet{"": nonePending}, budget: budget}
	for _, each := range lookaheads {
		p.automata = append(p.automata, newAnchoredAutomaton(each, budget))
	}
	return p
}

func byIndexAndState(a, b openLookahead) int {
	return cmp.Or(cmp.Compare(a.index, b.index), cmp.Compare(a.state, b.state))
}

func (p *pendingLookaheads) number(members []openLookahead) pendingSet {
	p.budget.Spend(len(members) / 4)
	slices.SortFunc(members, byIndexAndState)
	members = slices.Compact(members)
	var key []byte
	for _, each := range members {
		key = binary.AppendUvarint(key, uint64(each.index))
		key = binary.AppendUvarint(key, uint64(each.state))
	}
	set, known := p.byKey[string(key)]
	if !known {
		set = pendingSet(len(p.sets))
		p.byKey[string(key)] = set
		p.sets = append(p.sets, members)
	}
	return set
}

// begin adds a lookahead that starts after a character.
func (p *pendingLookaheads) begin(set pendingSet, index int, previous rune) pendingSet {
	begun := openLookahead{index, p.automata[index].start(previous)}
	return p.number(append(slices.Clone(p.sets[set]), begun))
}

// step returns the lookaheads that are still open after a character.
func (p *pendingLookaheads) step(set pendingSet, r rune) pendingSet {
	if set == nonePending {
		return set
	}
	var open []openLookahead
	for _, each := range p.sets[set] {
		a := p.automata[each.index]
		state := a.step(each.state, r)
		if state >= startState {
			open = append(open, openLookahead{each.index, state})
		} else if a.accepts(state) == a.program.negated {
			return refuted
		}
	}
	return p.number(open)
}

// holdAtEnd reports whether the lookaheads all come true if the string ends here.
func (p *pendingLookaheads) holdAtEnd(set pendingSet) bool {
	return !slices.ContainsFunc(p.sets[set], func(each openLookahead) bool {
		a := p.automata[each.index]
		return a.accepts(each.state) == a.program.negated
	})
}

// compare puts smaller sets first.
func (p *pendingLookaheads) compare(a, b pendingSet) int {
	return cmp.Or(cmp.Compare(len(p.sets[a]), len(p.sets[b])), cmp.Compare(a, b))
}

// includes reports whether a set has all the members of another.
func (p *pendingLookaheads) includes(set, other pendingSet) bool {
	if other == nonePending || other == set {
		return true
	}
	return p.budget.Spend(1) && !slices.ContainsFunc(p.sets[other], func(each openLookahead) bool {
		_, found := slices.BinarySearchFunc(p.sets[set], each, byIndexAndState)
		return !found
	})
}
