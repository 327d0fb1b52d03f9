package jsonschema

import (
	"encoding/json"
	"math/big"
	"unicode/utf8"

	"github.com/contract-gate/contract-gate/contract"
)

// truth has a third value for what hangs on an unread part or on a spent budget.
type truth int8

const (
	no truth = iota - 1
	maybe
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// evaluator runs terms on values, within a budget of steps.
type evaluator struct{ steps int }

// evaluationBudget lets a message of the largest size through, and stops an explosive schema.
const evaluationBudget = 20_000_000

func newEvaluator() *evaluator { return &evaluator{steps: evaluationBudget} }

func (e *evaluator) spend(steps int) bool {
	e.steps -= steps
	return e.steps >= 0
}

// subject is a value under evaluation.
type subject struct {
	value any
	kind  contract.Types
	// nested remembers the parts of unions, which one value may meet many times.
	nested map[*term]truth
	visits int
}

func (e *evaluator) eval(l literal, value any) truth {
	return e.on(l, &subject{value: value, kind: typeOf(value)})
}

func (e *evaluator) on(l literal, s *subject) truth {
	switch {
	case s.kind&l.certain() != 0, l == anything:
		return yes
	case s.kind != 0 && s.kind&l.possible() == 0, l == nothing:
		return no
	case !e.spend(1):
		return maybe
	case l.negated:
		return -e.term(l.term, s)
	}
	return e.term(l.term, s)
}

func (e *evaluator) term(t *term, s *subject) truth {
	switch t.op {
	case opAnd:
		return e.all(t, s)
	case opDeferred:
		return e.on(literal{term: t}.expanded(), s)
	case opUnread:
		if stand, ok := s.value.(unreadValue); ok && stand.of == t {
			return yes
		}
		return maybe
	default:
	}
	if t.op == opEnum && s.kind != 0 {
		return truthOf(t.set[scalarKey(s.value)])
	}
	switch value := s.value.(type) {
	case json.Number:
		return numberFits(t, parseDecimal(string(value)))
	case string:
		return e.stringFits(t, value)
	case []any:
		return e.arrayFits(t, value)
	case map[string]any:
		return e.objectFits(t, value)
	}
	return maybe
}

func (e *evaluator) all(t *term, s *subject) truth {
	if known, ok := s.nested[t]; ok {
		return known
	}
	result := yes
	for _, part := range t.parts {
		if result = min(result, e.on(part, s)); result == no {
			break
		}
	}
	const worthRemembering = 8
	if s.visits++; s.visits == worthRemembering {
		s.nested = map[*term]truth{}
	}
	if s.nested != nil {
		s.nested[t] = result
	}
	return result
}

func numberFits(t *term, number decimal) truth {
	switch {
	case t.op == opAtLeast:
		return truthOf(number.compare(t.number) >= 0)
	case t.op == opAtMost:
		return truthOf(number.compare(t.number) <= 0)
	case !number.workable():
		return maybe
	}
	return truthOf(new(big.Rat).Quo(number.rat(), t.number.rat()).IsInt())
}

func (e *evaluator) stringFits(t *term, text string) truth {
	e.spend(len(text) / 64)
	switch t.op {
	case opPattern:
		matched := t.pattern.match(text)
		if matched == maybe {
			e.steps = -1 // it ran into its timeout, and would again
		}
		return matched
	case opFormat:
		return truthOf(t.format.accepts(text))
	default:
		return truthOf(utf8.RuneCountInString(text) >= t.count)
	}
}

func (e *evaluator) arrayFits(t *term, items []any) truth {
	switch t.op {
	case opItem:
		if t.index >= len(items) {
			return yes
		}
		return e.eval(t.sub, items[t.index])
	case opContains:
		sure, possible := 0, 0
		for i := t.index; i < len(items) && sure < t.count; i++ {
			if fits := e.eval(t.sub, items[i]); fits != no {
				sure, possible = sure+int(fits), possible+1
			}
		}
		if sure < t.count && possible >= t.count {
			return maybe
		}
		return truthOf(sure >= t.count)
	case opUnique:
		if e.spend(len(items)); len(items) > 1 && contains(items, isUnread) {
			return maybe
		}
		seen := make(map[string]bool, len(items))
		for _, item := range items {
			seen[canonical(item)] = true
		}
		return truthOf(len(seen) == len(items))
	default:
		return truthOf(len(items) >= t.count)
	}
}

func (e *evaluator) objectFits(t *term, object map[string]any) truth {
	switch t.op {
	case opRequired:
		_, present := object[t.name]
		return truthOf(present)
	case opProperty:
		if value, present := object[t.name]; present {
			return e.eval(t.sub, value)
		}
		return yes
	case opEach:
		// No early exit: the steps spent must not depend on the order of a map.
		result := yes
		for name, value := range object {
			if applies := e.eval(t.key, name); applies != no {
				result = min(result, max(-applies, e.eval(t.sub, value)))
			}
		}
		return result
	default:
		return truthOf(len(object) >= t.count)
	}
}
