package solver

import (
	resyntax "regexp/syntax"
	"slices"
)

// program is a pattern as an automaton runs it. Go's compiler knows no lookahead, so the nth one is
// compiled on its own, and an empty capture numbered n marks its place.
type program struct {
	*resyntax.Prog
	lookaheads []*program
	// negated is set for a lookahead that must not match.
	negated bool
}

func newProgram(parsed *resyntax.Regexp, lookaheads []*program) *program {
	compiled, _ := resyntax.Compile(parsed.Simplify()) // it has no way to fail
	return &program{Prog: compiled, lookaheads: lookaheads}
}

// lookaheadAt returns the index of the lookahead that an instruction marks, or -1.
func (p *program) lookaheadAt(inst *resyntax.Inst) int {
	if inst.Op != resyntax.InstCapture || len(p.lookaheads) == 0 || inst.Arg%2 != 0 {
		return -1
	}
	return int(inst.Arg/2) - 1
}

// all returns the program and those of its lookaheads, at any depth.
func (p *program) all() []*resyntax.Prog {
	all := []*resyntax.Prog{p.Prog}
	for _, inner := range p.lookaheads {
		all = append(all, inner.all()...)
	}
	return all
}

// looksBack reports whether it matters which character came last, as it does for \b.
func (p *program) looksBack() bool {
	const backwards = resyntax.EmptyBeginLine | resyntax.EmptyWordBoundary | resyntax.EmptyNoWordBoundary
	return slices.ContainsFunc(p.lookaheads, (*program).looksBack) ||
		slices.ContainsFunc(p.Inst, func(inst resyntax.Inst) bool {
			return inst.Op == resyntax.InstEmptyWidth && resyntax.EmptyOp(inst.Arg)&backwards != 0
		})
}

// maxUnrolledSize bounds a repetition with its counts written out, as an automaton needs them.
const maxUnrolledSize = 20_000

// unrolledSize counts the leaves with every count written out, up to just past the limit.
func (e *expression) unrolledSize() int {
	size := 0
	for _, sub := range e.subs {
		size += sub.unrolledSize()
	}
	size = min(max(size, 1), maxUnrolledSize+1)
	if e.kind == repetition {
		size *= min(max(e.least, e.most, 1), maxUnrolledSize+1)
	}
	return min(size, maxUnrolledSize+1)
}

// isBeyondAutomata looks only at the expression's own kind, and not at those of its parts.
func (e *expression) isBeyondAutomata() bool {
	return e.kind == lookbehind || e.kind == backReference || e.kind == atomicGroup ||
		e.kind == repetition && max(e.least, e.most) > 1 && e.unrolledSize() > maxUnrolledSize
}

// hasAutomaton reports whether an automaton can match exactly the expression's strings.
func (e *expression) hasAutomaton() bool {
	lacksOne := func(sub *expression) bool { return !sub.hasAutomaton() }
	return !e.isBeyondAutomata() && !slices.ContainsFunc(e.subs, lacksOne)
}

// program compiles an expression so that it matches at least the same strings, or at most.
func (e *expression) program(more bool) *program {
	b := programBuilder{more: more}
	parsed := b.convert(e)
	return newProgram(parsed, b.lookaheads)
}

type programBuilder struct {
	more       bool
	lookaheads []*program
}

func goExpression(op resyntax.Op, subs ...*resyntax.Regexp) *resyntax.Regexp {
	return &resyntax.Regexp{Op: op, Sub: subs}
}

func (b *programBuilder) convert(e *expression) *resyntax.Regexp {
	switch {
	case e.isBeyondAutomata():
		return b.approximate(e)
	case e.kind == leafExpression:
		return e.leaf
	case e.kind == lookahead:
		inner := e.subs[0].program(b.more != e.negated)
		inner.negated = e.negated
		b.lookaheads = append(b.lookaheads, inner)
		marker := goExpression(resyntax.OpCapture, goExpression(resyntax.OpEmptyMatch))
		marker.Cap = len(b.lookaheads)
		return marker
	}
	converted := goExpression(resyntax.OpConcat)
	for _, sub := range e.subs {
		converted.Sub = append(converted.Sub, b.convert(sub))
	}
	switch e.kind {
	case alternation:
		converted.Op = resyntax.OpAlternate
	case repetition:
		converted.Op, converted.Min, converted.Max = resyntax.OpRepeat, e.least, e.most
	default:
	}
	return converted
}

func (b *programBuilder) approximate(e *expression) *resyntax.Regexp {
	switch {
	case !b.more:
		return goExpression(resyntax.OpNoMatch)
	case e.kind == lookbehind:
		return goExpression(resyntax.OpEmptyMatch)
	case e.kind == backReference:
		return goExpression(resyntax.OpStar, goExpression(resyntax.OpAnyChar))
	case e.kind == atomicGroup:
		return b.convert(e.subs[0])
	}
	return goExpression(resyntax.OpStar, b.convert(e.subs[0]))
}
