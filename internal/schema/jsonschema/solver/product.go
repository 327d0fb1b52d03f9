package solver

import (
	"encoding/binary"
	resyntax "regexp/syntax"
	"slices"
)

// maxProductStates ends the search of patterns whose automata explode.
const maxProductStates = 30_000

// product walks several automata at once. It accepts the strings that are in every language.
type product struct {
	languages []language
	automata  []*automaton
	letters   []rune
	budget    *Evaluator
	states    []productState
	byKey     map[string]int
}

type productState struct {
	parts     []int
	accepting bool
	// next has the state after each letter, or -1 where nothing can be accepted any more.
	next []int
	// parent and letter spell a shortest string, of length depth, that leads here.
	parent, depth int
	letter        rune
}

// newProduct returns nil if a language has no automaton.
func newProduct(languages []language, budget *Evaluator) *product {
	p := &product{languages: languages, budget: budget, byKey: map[string]int{}}
	var programs []*resyntax.Prog
	for _, l := range languages {
		if l.program == nil {
			return nil
		}
		programs = append(programs, l.program.all()...)
		p.automata = append(p.automata, newAutomaton(l.program, budget))
	}
	for _, each := range programs {
		budget.Spend(len(each.Inst))
	}
	p.letters = alphabet(programs)
	budget.Spend(200)
	p.add(productState{parts: slices.Repeat([]int{startState}, len(languages))})
	return p
}

func (p *product) add(state productState) int {
	var key []byte
	for i, part := range state.parts {
		if negated := p.languages[i].negated; part == matchedState && negated || part == deadState && !negated {
			return -1
		}
		key = binary.AppendUvarint(key, uint64(part))
	}
	if known, ok := p.byKey[string(key)]; ok {
		return known
	}
	state.accepting = true
	for i, part := range state.parts {
		state.accepting = state.accepting && p.automata[i].accepts(part) != p.languages[i].negated
	}
	p.byKey[string(key)] = len(p.states)
	p.states = append(p.states, state)
	return len(p.states) - 1
}

// search returns the shortest accepted string with a length in a range.
func (p *product) search(least, most int) (string, Result) {
	tooShort := false
	for i := 0; i < len(p.states); i++ { //nolint:intrange // the walk adds states
		state := p.states[i]
		if state.accepting && state.depth >= least {
			return p.spell(i), Result{Status: Found}
		}
		tooShort = tooShort || state.accepting
		if len(p.states) > maxProductStates || !p.budget.Spend(len(p.letters)*(1+len(p.automata))) {
			return "", gaveUp("its patterns have too many states to compare")
		}
		for _, letter := range p.letters {
			if state.depth == most {
				break
			}
			parts := make([]int, len(p.automata))
			for j, a := range p.automata {
				parts[j] = a.step(state.parts[j], letter)
			}
			next := p.add(productState{parts: parts, parent: i, depth: state.depth + 1, letter: letter})
			p.states[i].next = append(p.states[i].next, next)
		}
	}
	if !tooShort {
		return "", Result{}
	}
	return p.searchLonger(least, most)
}

func (p *product) spell(state int) string {
	var text []rune
	for ; state != 0; state = p.states[state].parent {
		text = append(text, p.states[state].letter)
	}
	slices.Reverse(text)
	return string(text)
}

// searchLonger looks for a string that goes round loops. The sets of states that accept after
// exactly k more letters repeat sooner or later, so any length can be answered.
func (p *product) searchLonger(least, most int) (string, Result) {
	layer := make([]byte, len(p.states))
	for i, state := range p.states {
		if state.accepting {
			layer[i] = 1
		}
	}
	var layers []string
	firstSeen := map[string]int{}
	cycleStart, repeats := 0, false
	for !repeats && len(layers) <= most && (len(layers) <= least || layers[len(layers)-1][0] == 0) {
		if !p.budget.Spend(1 + len(p.states)*len(p.letters)/32) {
			return "", gaveUp(overBudget)
		}
		last := string(layer)
		firstSeen[last] = len(layers)
		layers = append(layers, last)
		for i, state := range p.states {
			layer[i] = 0
			if slices.ContainsFunc(state.next, func(next int) bool { return next >= 0 && last[next] == 1 }) {
				layer[i] = 1
			}
		}
		cycleStart, repeats = firstSeen[string(layer)]
	}
	layerAt := func(k int) string {
		if k >= len(layers) {
			k = cycleStart + (k-cycleStart)%(len(layers)-cycleStart)
		}
		return layers[k]
	}
	for length := least; length <= min(most, least+len(layers)); length++ {
		if layerAt(length)[0] == 0 {
			continue
		}
		if length > maxWitnessSize {
			return "", gaveUp(tooLarge)
		}
		p.budget.Spend(length / 16)
		text := make([]rune, 0, length)
		for state := 0; len(text) < length; {
			onward := layerAt(length - len(text) - 1)
			leadsOn := func(next int) bool { return next >= 0 && onward[next] == 1 }
			choice := slices.IndexFunc(p.states[state].next, leadsOn)
			text, state = append(text, p.letters[choice]), p.states[state].next[choice]
		}
		return string(text), Result{Status: Found}
	}
	return "", Result{}
}
