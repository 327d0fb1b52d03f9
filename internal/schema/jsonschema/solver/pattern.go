package solver

import (
	"errors"
	"regexp"
	resyntax "regexp/syntax"
	"sync"

	"github.com/contract-gate/contract-gate/internal/parallel"
)

// Pattern is an ECMA-262 regular expression.
type Pattern struct {
	source string
	// regular is set when Go's engine can run it. Otherwise backtracker is.
	regular     *regexp.Regexp
	backtracker func() *backtracker
	// outer matches at least the pattern's strings and inner at most. If exact, they are the same.
	outer, inner func() *program
	exact        bool
	err          error
}

var patterns parallel.Memo[string, *Pattern]

// CompilePattern compiles a pattern, once for all callers. Err tells whether that failed.
func CompilePattern(source string) *Pattern {
	return patterns.Get(source, func() *Pattern {
		p := compileRegular(translate(source))
		if p.err != nil {
			p = compileIrregular(source)
		}
		p.source = source
		return p
	})
}

// compileRegular compiles an expression in Go's own notation.
func compileRegular(expression string) *Pattern {
	regular, err := regexp.Compile(expression)
	if err != nil {
		return &Pattern{err: err}
	}
	compile := sync.OnceValue(func() *program {
		parsed, _ := resyntax.Parse(expression, resyntax.Perl) // it compiled above
		return newProgram(parsed, nil)
	})
	return &Pattern{source: expression, regular: regular, outer: compile, inner: compile, exact: true}
}

// compileIrregular is for what Go's engine lacks: look-around, back-references and high counts.
func compileIrregular(source string) *Pattern {
	tree, err := parsePattern(source)
	if err != nil {
		cause, ok := errors.AsType[*resyntax.Error](err)
		if ok {
			err = errors.New(string(cause.Code))
		}
		return &Pattern{err: err}
	}
	p := &Pattern{
		backtracker: sync.OnceValue(func() *backtracker { return newBacktracker(tree) }),
		outer:       sync.OnceValue(func() *program { return tree.program(true) }),
		inner:       sync.OnceValue(func() *program { return tree.program(false) }),
		exact:       tree.hasAutomaton(),
	}
	if p.exact {
		p.inner = p.outer
	}
	return p
}

// The limits on one match. They grow with the text, so that only a pattern that explodes meets them.
const (
	matchSteps   = 2_000_000
	stepsPerByte = 64
	// quickMatchSteps stands in for matchSteps where an automaton can take over.
	quickMatchSteps = 10_000
	// stepsPerCharge is how many steps of backtracking cost as much as one of an Evaluator.
	stepsPerCharge = 16
)

// match returns Maybe if the pattern ran out of steps. It also returns what to charge for the work.
func (p *Pattern) match(text string) (matched Truth, spent int) {
	if p.regular != nil {
		return TruthOf(p.regular.MatchString(text)), 0
	}
	limit := matchSteps
	if p.exact {
		limit = quickMatchSteps
	}
	matched, steps := p.backtracker().match(text, limit+stepsPerByte*len(text))
	if matched == Maybe && p.exact {
		limit = matchSteps + stepsPerByte*len(text)
		budget := NewEvaluator(limit)
		matched = newAutomaton(p.outer(), budget).match(text)
		steps += limit - budget.steps
	}
	return matched, steps / stepsPerCharge
}

// Err returns why the source is no regular expression, or nil. Such a pattern must not be run.
func (p *Pattern) Err() error { return p.err }

// MatchString reports whether the pattern is known to match somewhere in a text.
func (p *Pattern) MatchString(text string) bool {
	matched, _ := p.match(text)
	return matched == Yes
}

// String returns the source.
func (p *Pattern) String() string { return p.source }

// Regular returns the pattern for Go's engine, or nil if that cannot run it.
func (p *Pattern) Regular() *regexp.Regexp { return p.regular }

// approximation returns a program that matches at least the same strings, or at most. It returns
// nil for a pattern that is too large.
func (p *Pattern) approximation(more bool) *program {
	switch {
	case p.err != nil:
		return nil
	case more:
		return p.outer()
	}
	return p.inner()
}
