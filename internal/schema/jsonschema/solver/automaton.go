package solver

import (
	"cmp"
	"encoding/binary"
	resyntax "regexp/syntax"
	"slices"
)

// automaton is the deterministic automaton of a program, built as far as it is walked. A match may
// end anywhere in a string, so once it has matched it stays so.
type automaton struct {
	program *program
	// floating is set when a match may also start anywhere.
	floating  bool
	looksBack bool
	states    []automatonState
	byKey     map[string]int
	budget    *Evaluator
	seen      []bool
	pending   *pendingLookaheads
}

type automatonState struct {
	threads []thread
	// previous stands for the last character, as far as ^ and \b care.
	previous rune
	next     map[rune]int
}

// thread is one way through the program. It counts only if the lookaheads that it passed come true.
type thread struct {
	pc      uint32
	pending pendingSet
}

// The states that every automaton has. A lookahead's has several starts.
const (
	matchedState = iota
	deadState
	startState
)

// beforeText and afterText stand in for a character at the ends of a string.
const beforeText, afterText rune = -1, -1

func newAutomaton(p *program, budget *Evaluator) *automaton {
	a := newAnchoredAutomaton(p, budget)
	a.floating = p.StartCond()&resyntax.EmptyBeginText == 0
	a.start(beforeText)
	return a
}

func newAnchoredAutomaton(p *program, budget *Evaluator) *automaton {
	return &automaton{
		program: p, looksBack: p.looksBack(), states: make([]automatonState, startState), byKey: map[string]int{},
		budget: budget, seen: make([]bool, len(p.Inst)), pending: newPendingLookaheads(p.lookaheads, budget),
	}
}

// start returns the state in which a match begins after a character.
func (a *automaton) start(previous rune) int {
	return a.stateOf([]thread{{pc: uint32(a.program.Start)}}, previous)
}

// match runs the automaton on a text, in time that grows only with its length.
func (a *automaton) match(text string) Truth {
	state := startState
	for _, r := range text {
		state = a.step(state, r)
		if a.budget.Exhausted() {
			return Maybe
		}
	}
	accepted := a.accepts(state)
	if a.budget.Exhausted() {
		return Maybe
	}
	return TruthOf(accepted)
}

// closure returns the threads that wait for the next character: to consume it, or because they have
// matched and their lookaheads are open. It is incomplete if the budget runs out.
func (a *automaton) closure(state automatonState, next rune) (waiting []thread, matched bool) {
	context := resyntax.EmptyOpContext(state.previous, next)
	var visited []uint32
	seenPending := map[thread]bool{}
	var visit func(t thread)
	visit = func(t thread) {
		switch {
		case a.seen[t.pc]: // with nothing pending, which is no worse
			return
		case t.pending == nonePending:
			a.seen[t.pc], visited = true, append(visited, t.pc)
		case seenPending[t] || !a.budget.Spend(1):
			return
		default:
			seenPending[t] = true
		}
		inst := &a.program.Inst[t.pc]
		onward := thread{inst.Out, t.pending}
		switch inst.Op {
		case resyntax.InstAlt, resyntax.InstAltMatch:
			visit(onward)
			visit(thread{inst.Arg, t.pending})
		case resyntax.InstCapture, resyntax.InstNop:
			index := a.program.lookaheadAt(inst)
			if index >= 0 {
				onward.pending = a.pending.begin(t.pending, index, state.previous)
			}
			visit(onward)
		case resyntax.InstEmptyWidth:
			if resyntax.EmptyOp(inst.Arg)&^context == 0 {
				visit(onward)
			}
		case resyntax.InstFail:
		default:
			matched = matched || inst.Op == resyntax.InstMatch && t.pending == nonePending
			waiting = append(waiting, t)
		}
	}
	if a.floating {
		visit(thread{pc: uint32(a.program.Start)})
	}
	for _, t := range state.threads {
		visit(t)
	}
	for _, pc := range visited {
		a.seen[pc] = false
	}
	a.budget.Spend(1 + len(visited)/4)
	return waiting, matched
}

func (a *automaton) accepts(state int) bool {
	if state < startState {
		return state == matchedState
	}
	waiting, _ := a.closure(a.states[state], afterText)
	return slices.ContainsFunc(waiting, func(t thread) bool {
		return a.program.Inst[t.pc].Op == resyntax.InstMatch && a.pending.holdAtEnd(t.pending)
	})
}

func (a *automaton) step(state int, r rune) int {
	if state < startState {
		return state
	}
	next, known := a.states[state].next[r]
	if !known {
		next = a.follow(a.states[state], r)
		if a.states[state].next == nil {
			a.states[state].next = map[rune]int{}
		}
		a.states[state].next[r] = next
	}
	return next
}

func (a *automaton) follow(state automatonState, r rune) int {
	waiting, matched := a.closure(state, r)
	if matched {
		return matchedState
	}
	var threads []thread
	for _, t := range waiting {
		inst := &a.program.Inst[t.pc]
		if inst.Op != resyntax.InstMatch {
			if !inst.MatchRune(r) {
				continue
			}
			t.pc = inst.Out
		}
		t.pending = a.pending.step(t.pending, r)
		if t.pending != refuted {
			threads = append(threads, t)
		}
	}
	if len(threads) == 0 && !a.floating {
		return deadState
	}
	return a.stateOf(a.withoutRedundant(threads), contextOf(r))
}

// withoutRedundant sorts threads, and drops each that asks for all that another in its place does.
func (a *automaton) withoutRedundant(threads []thread) (kept []thread) {
	slices.SortFunc(threads, func(x, y thread) int {
		return cmp.Or(cmp.Compare(x.pc, y.pc), a.pending.compare(x.pending, y.pending))
	})
	first := 0 // of those that were kept at the same instruction
	for _, t := range threads {
		if first < len(kept) && kept[first].pc != t.pc {
			first = len(kept)
		}
		covers := func(other thread) bool { return a.pending.includes(t.pending, other.pending) }
		if !slices.ContainsFunc(kept[first:], covers) {
			kept = append(kept, t)
		}
	}
	return kept
}

func (a *automaton) stateOf(threads []thread, previous rune) int {
	if !a.looksBack && previous != beforeText {
		previous = ' '
	}
	key := []byte{byte(previous)}
	for _, t := range threads {
		key = binary.AppendUvarint(key, uint64(t.pc))
		key = binary.AppendUvarint(key, uint64(t.pending))
	}
	state, known := a.byKey[string(key)]
	if !known {
		state = len(a.states)
		a.byKey[string(key)] = state
		a.states = append(a.states, automatonState{threads: threads, previous: previous})
	}
	return state
}
