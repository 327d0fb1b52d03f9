package solver

import (
	"encoding/json"
	"math/big"
	"unicode/utf8"

	"github.com/contract-gate/contract-gate/contract"
)

// Truth has a third value for what hangs on an unread part or on a spent budget.
type Truth int8

// The truths, of which the lesser of two is their conjunction.
const (
	No Truth = iota - 1
	Maybe
	Yes
)

// TruthOf returns Yes or No.
func TruthOf(b bool) Truth {
	if b {
		return Yes
	}
	return No
}

// Evaluator runs formulas on values, within a budget of steps.
type Evaluator struct{ steps int }

// NewEvaluator returns an evaluator with a budget for all its work.
func NewEvaluator(budget int) *Evaluator { return &Evaluator{steps: budget} }

// Exhausted reports whether the budget has run out.
func (e *Evaluator) Exhausted() bool { return e.steps < 0 }

// Spend takes steps from the budget, and reports whether it covered them.
func (e *Evaluator) Spend(steps int) bool {
	e.steps -= steps
	return e.steps >= 0
}

// subject is a value under evaluation.
type subject struct {
	value any
	kind  contract.Types
	// nested remembers the parts of unions, which one value may meet many times.
	nested map[*term]Truth
	visits int
}

// Eval tells whether a value fits a formula.
func (e *Evaluator) Eval(l Formula, value any) Truth {
	return e.on(l, &subject{value: value, kind: TypeOf(value)})
}

func (e *Evaluator) on(l Formula, s *subject) Truth {
	switch {
	case s.kind&l.certain() != 0, l == Anything:
		return Yes
	case s.kind != 0 && s.kind&l.possible() == 0, l == Nothing:
		return No
	case !e.Spend(1):
		return Maybe
	case l.negated:
		return -e.term(l.term, s)
	}
	return e.term(l.term, s)
}

func (e *Evaluator) term(t *term, s *subject) Truth {
	switch t.op {
	case opAnd:
		return e.all(t, s)
	case opDeferred:
		return e.on(Formula{term: t}.expanded(), s)
	case opUnread:
		if stand, ok := s.value.(unreadValue); ok && stand.of == t {
			return Yes
		}
		return Maybe
	default:
	}
	if t.op == opEnum && s.kind != 0 {
		return TruthOf(t.set[scalarKey(s.value)])
	}
	switch value := s.value.(type) {
	case json.Number:
		return numberFits(t, ParseDecimal(string(value)))
	case string:
		return e.stringFits(t, value)
	case []any:
		return e.arrayFits(t, value)
	case map[string]any:
		return e.objectFits(t, value)
	}
	return Maybe
}

func (e *Evaluator) all(t *term, s *subject) Truth {
	if known, ok := s.nested[t]; ok {
		return known
	}
	result := Yes
	for _, part := range t.parts {
		result = min(result, e.on(part, s))
		if result == No {
			break
		}
	}
	const worthRemembering = 8
	s.visits++
	if s.visits == worthRemembering {
		s.nested = map[*term]Truth{}
	}
	if s.nested != nil {
		s.nested[t] = result
	}
	return result
}

func numberFits(t *term, number Decimal) Truth {
	switch {
	case t.op == opAtLeast:
		return TruthOf(number.compare(t.number) >= 0)
	case t.op == opAtMost:
		return TruthOf(number.compare(t.number) <= 0)
	case !number.Workable():
		return Maybe
	}
	return TruthOf(new(big.Rat).Quo(number.rat(), t.number.rat()).IsInt())
}

func (e *Evaluator) stringFits(t *term, text string) Truth {
	e.Spend(len(text) / 64)
	switch t.op {
	case opPattern:
		matched, spent := t.pattern.match(text)
		e.Spend(spent)
		if matched == Maybe {
			e.steps = -1 // it ran out of its own steps, and would again
		}
		return matched
	case opFormat:
		return TruthOf(t.format.Accepts(text))
	default:
		return TruthOf(utf8.RuneCountInString(text) >= t.count)
	}
}

func (e *Evaluator) arrayFits(t *term, items []any) Truth {
	switch t.op {
	case opItem:
		if t.index >= len(items) {
			return Yes
		}
		return e.Eval(t.sub, items[t.index])
	case opContains:
		sure, possible := 0, 0
		for i := t.index; i < len(items) && sure < t.count; i++ {
			if fits := e.Eval(t.sub, items[i]); fits != No {
				sure, possible = sure+int(fits), possible+1
			}
		}
		if sure < t.count && possible >= t.count {
			return Maybe
		}
		return TruthOf(sure >= t.count)
	case opUnique:
		e.Spend(len(items))
		if len(items) > 1 && AnyPart(items, isUnread) {
			return Maybe
		}
		seen := make(map[string]bool, len(items))
		for _, item := range items {
			seen[Canonical(item)] = true
		}
		return TruthOf(len(seen) == len(items))
	default:
		return TruthOf(len(items) >= t.count)
	}
}

func (e *Evaluator) objectFits(t *term, object map[string]any) Truth {
	switch t.op {
	case opRequired:
		_, present := object[t.name]
		return TruthOf(present)
	case opProperty:
		if value, present := object[t.name]; present {
			return e.Eval(t.sub, value)
		}
		return Yes
	case opEach:
		// No early exit: the steps spent must not depend on the order of a map.
		result := Yes
		for name, value := range object {
			if applies := e.Eval(t.key, name); applies != No {
				result = min(result, max(-applies, e.Eval(t.sub, value)))
			}
		}
		return result
	default:
		return TruthOf(len(object) >= t.count)
	}
}
