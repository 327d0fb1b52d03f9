package solver

import (
	resyntax "regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// attempt is one run of a backtracker on a text.
type attempt struct {
	code      []instruction
	text      string
	registers []int
	// forks are the ways that are left to try, and history has what to undo for them.
	forks   []openFork
	history []overwritten
	steps   int
}

type openFork struct{ pc, position, history int }

type overwritten struct{ register, value int }

// maxHistory bounds the memory of a run, as its steps do its time.
const maxHistory = 4 << 20

// match returns Maybe if it needs more steps than the limit. It also returns those that it took.
func (b *backtracker) match(text string, limit int) (matched Truth, steps int) {
	a := attempt{code: b.code, text: text, registers: slices.Repeat([]int{unset}, b.registers), steps: limit}
	for position := 0; ; {
		_, found := a.run(0, position)
		switch {
		case a.steps < 0:
			return Maybe, limit
		case found || b.anchored || position == len(text):
			return TruthOf(found), limit - a.steps
		}
		_, position = a.read(position, false)
	}
}

// run returns where the code from pc on first accepts. It leaves no fork behind, and if it fails,
// no change to a register.
func (a *attempt) run(pc, position int) (end int, found bool) {
	floor, history := len(a.forks), len(a.history)
	a.fork(pc, position)
	for len(a.forks) > floor && !found && a.steps >= 0 {
		next := a.forks[len(a.forks)-1]
		a.forks = a.forks[:len(a.forks)-1]
		a.undo(next.history)
		end, found = a.advance(next.pc, next.position)
	}
	if !found {
		a.undo(history)
	}
	a.forks = a.forks[:floor]
	return end, found
}

func (a *attempt) fork(pc, position int) {
	a.forks = append(a.forks, openFork{pc, position, len(a.history)})
}

func (a *attempt) set(register, value int) {
	a.history = append(a.history, overwritten{register, a.registers[register]})
	a.registers[register] = value
}

func (a *attempt) undo(length int) {
	for _, each := range slices.Backward(a.history[length:]) {
		a.registers[each.register] = each.value
	}
	a.history = a.history[:length]
}

// advance follows one way until it accepts or fails.
func (a *attempt) advance(pc, position int) (end int, found bool) {
	for ok := true; ok && a.steps >= 0; {
		a.steps--
		if len(a.history)+len(a.forks) > maxHistory {
			a.steps = -1
		}
		i := &a.code[pc]
		pc++
		switch i.op {
		case doCharacter:
			var r rune
			r, position = a.read(position, i.backward)
			ok = r != afterText && i.test.MatchRune(r)
		case doAssert:
			before, _ := a.read(position, true)
			after, _ := a.read(position, false)
			ok = resyntax.EmptyOp(i.test.Arg)&^resyntax.EmptyOpContext(before, after) == 0
		case doFork:
			a.fork(i.target, position)
		case doJump:
			pc = i.target
		case doMark:
			a.set(i.register, position)
		case doClear:
			a.set(i.register, unset)
		case doLoop:
			pc = a.loop(i, pc, position)
		case doRound:
			// Only a round that is required may be empty.
			ok = a.rounds(i) < i.of.least || position != a.registers[i.register+1]
			a.set(i.register, a.rounds(i)+1)
			pc = i.target
		case doRepeat:
			position, ok = a.repeat(i, position)
		case doLook:
			reached, matched := a.run(pc, position)
			if i.of.kind == atomicGroup {
				position = reached
			}
			pc, ok = i.target, matched != i.of.negated
		case doAccept:
			return position, true
		}
	}
	return 0, false
}

// read returns the character after a position, or the one before it, and the position beyond.
func (a *attempt) read(position int, backward bool) (r rune, beyond int) {
	switch {
	case backward && position > 0:
		r, size := utf8.DecodeLastRuneInString(a.text[:position])
		return r, position - size
	case !backward && position < len(a.text):
		r, size := utf8.DecodeRuneInString(a.text[position:])
		return r, position + size
	}
	return afterText, position
}

func (a *attempt) rounds(loop *instruction) int { return max(a.registers[loop.register], 0) }

// loop returns where to go first: into the body, or past it.
func (a *attempt) loop(i *instruction, body, position int) int {
	switch {
	case a.rounds(i) < i.of.least:
		return body
	case a.rounds(i) == i.of.most:
		return i.target
	case i.of.lazy:
		a.fork(body, position)
		return i.target
	}
	a.fork(i.target, position)
	return body
}

// repeat consumes what a group captured. One that captured nothing matches everywhere.
func (a *attempt) repeat(i *instruction, position int) (beyond int, ok bool) {
	start, end := a.registers[i.register], a.registers[i.register+1]
	if start == unset || end == unset {
		return position, true
	}
	beyond = position + end - start
	if i.backward {
		beyond = position - (end - start)
	}
	if beyond < 0 || beyond > len(a.text) {
		return position, false
	}
	a.steps -= (end - start) / 8
	captured, here := a.text[start:end], a.text[min(position, beyond):max(position, beyond)]
	return beyond, captured == here || i.of.caseless && strings.EqualFold(captured, here)
}
