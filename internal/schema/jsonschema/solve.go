package jsonschema

import (
	"github.com/contract-gate/contract-gate/contract"
)

type status uint8

const (
	empty     status = iota // proved: no value fits
	undecided               // value is the best try
	found                   // value fits
)

type result struct {
	status status
	value  any
	// reason says what stood in the way of an undecided result.
	reason string
}

func foundValue(value any) result { return result{status: found, value: value} }

func gaveUp(reason string) result { return result{undecided, unreadValue{}, reason} }

const (
	overBudget = "the comparison ran out of its budget of steps"
	tooLarge   = "the smallest message that could show it is too large to build"
)

// best keeps the better of two results, and reports whether the search is over.
func (r *result) best(other result) bool {
	if other.status > r.status {
		*r = other
	}
	return r.status == found
}

// needs weakens a result by that of one of its parts.
func (r *result) needs(part result) {
	if part.status < r.status {
		r.status, r.reason = part.status, part.reason
	}
}

// solver answers one question: is there a value that fits a literal?
type solver struct {
	*table
	evaluator
	known map[literal]result
	// open holds the goals being solved, and whether each was met again inside itself.
	open map[literal]bool
	// unproved lists the goals that found nothing, latest last.
	unproved []literal
}

func newSolver(t *table) *solver {
	return &solver{table: t, known: map[literal]result{}, open: map[literal]bool{}}
}

// typeOrder is the order in which types are tried: the most telling witness first.
var typeOrder = []contract.Types{
	contract.String, contract.Integer, contract.Fraction, contract.Boolean, contract.Object, contract.Array, contract.Null,
}

func (s *solver) solve(goal literal) result {
	if known, ok := s.known[goal]; ok || goal.possible() == 0 {
		return known
	}
	if goal.op == opUnread && !goal.negated {
		return foundValue(unreadValue{goal.term})
	}
	// Values are finite, so the smallest one that fits a goal has no other inside it.
	if _, reentered := s.open[goal]; reentered {
		s.open[goal] = true
		return result{}
	}
	s.open[goal] = false
	mark := len(s.unproved)
	var answer result
	for _, kind := range typeOrder {
		if goal.possible()&kind != 0 && answer.best(newSearch(s, kind).start(goal)) {
			break
		}
	}
	if s.open[goal] && answer.status != empty {
		for _, dependent := range s.unproved[mark:] { // they assumed that this goal was empty
			delete(s.known, dependent)
		}
		s.unproved = s.unproved[:mark]
	}
	delete(s.open, goal)
	if answer.status != found {
		s.unproved = append(s.unproved, goal)
	}
	if answer.status != undecided || s.steps >= 0 {
		s.known[goal] = answer
	}
	return answer
}
