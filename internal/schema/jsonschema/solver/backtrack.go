package solver

import resyntax "regexp/syntax"

// backtracker matches a pattern as ECMA-262 prescribes. That can take exponential time, so it counts
// its steps, which the libraries that do this cannot.
type backtracker struct {
	code []instruction
	// registers counts the numbers that a run keeps: where each capture starts and ends, and each
	// loop's count and the start of its round.
	registers int
	// captures has the first register of each group.
	captures map[int]int
	anchored bool
}

type opcode uint8

const (
	doCharacter opcode = iota // consume one that test allows
	doAssert                  // go on if test, which is ^, $ or \b, holds
	doFork                    // go on, and failing that go to target
	doJump                    // go to target
	doMark                    // note the position in register
	doClear                   // set register to unset
	doLoop                    // start a round, or leave for target
	doRound                   // count a round, and go back to target
	doRepeat                  // consume the text of the capture in register
	doLook                    // run the code that follows on its own, and go to target
	doAccept
)

type instruction struct {
	op               opcode
	target, register int
	// backward is set inside a look-behind, which reads from right to left.
	backward bool
	test     *resyntax.Inst
	of       *expression
}

const unset = -1

func newBacktracker(tree *expression) *backtracker {
	b := &backtracker{captures: map[int]int{}}
	b.compile(tree, false)
	b.emit(instruction{op: doAccept})
	first := b.code[0]
	b.anchored = first.op == doAssert && resyntax.EmptyOp(first.test.Arg) == resyntax.EmptyBeginText
	return b
}

func (b *backtracker) emit(i instruction) (index int) {
	b.code = append(b.code, i)
	return len(b.code) - 1
}

// land makes the next instruction the target of an earlier one.
func (b *backtracker) land(index int) { b.code[index].target = len(b.code) }

func (b *backtracker) twoRegisters() (first int) {
	b.registers += 2
	return b.registers - 2
}

func (b *backtracker) registerOf(group int) int {
	_, known := b.captures[group]
	if !known {
		b.captures[group] = b.twoRegisters()
	}
	return b.captures[group]
}

func (b *backtracker) compile(e *expression, backward bool) {
	switch e.kind {
	case leafExpression:
		b.compileLeaf(e, backward)
	case sequence:
		for i := range e.subs {
			if backward {
				i = len(e.subs) - 1 - i
			}
			b.compile(e.subs[i], backward)
		}
	case alternation:
		b.compileAlternation(e.subs, backward)
	case repetition:
		register := b.twoRegisters()
		b.emit(instruction{op: doClear, register: register})
		loop := b.emit(instruction{op: doLoop, register: register, of: e})
		b.emit(instruction{op: doMark, register: register + 1})
		b.clearCaptures(e)
		b.compile(e.subs[0], backward)
		b.emit(instruction{op: doRound, register: register, target: loop, of: e})
		b.land(loop)
	case capture:
		first, last := b.registerOf(e.group), b.registerOf(e.group)+1
		if backward {
			first, last = last, first
		}
		b.emit(instruction{op: doMark, register: first})
		b.compile(e.subs[0], backward)
		b.emit(instruction{op: doMark, register: last})
	case backReference:
		b.emit(instruction{op: doRepeat, register: b.registerOf(e.group), backward: backward, of: e})
	case lookahead, lookbehind, atomicGroup:
		look := b.emit(instruction{op: doLook, of: e})
		b.compile(e.subs[0], e.kind == lookbehind || e.kind == atomicGroup && backward)
		b.emit(instruction{op: doAccept})
		b.land(look)
	}
}

func (b *backtracker) compileLeaf(e *expression, backward bool) {
	compiled := newProgram(e.leaf, nil)
	leaf := instruction{op: doCharacter, test: &compiled.Inst[compiled.Start], backward: backward}
	if leaf.test.Op == resyntax.InstEmptyWidth {
		leaf.op = doAssert
	}
	b.emit(leaf)
}

func (b *backtracker) compileAlternation(options []*expression, backward bool) {
	var exits []int
	for _, option := range options[:len(options)-1] {
		fork := b.emit(instruction{op: doFork})
		b.compile(option, backward)
		exits = append(exits, b.emit(instruction{op: doJump}))
		b.land(fork)
	}
	b.compile(options[len(options)-1], backward)
	for _, exit := range exits {
		b.land(exit)
	}
}

// clearCaptures makes a round forget what the one before it captured.
func (b *backtracker) clearCaptures(e *expression) {
	if e.kind == capture {
		b.emit(instruction{op: doClear, register: b.registerOf(e.group)})
		b.emit(instruction{op: doClear, register: b.registerOf(e.group) + 1})
	}
	for _, sub := range e.subs {
		b.clearCaptures(sub)
	}
}
