package jsonschema

import (
	"slices"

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

// search looks for a value of one type. It builds a value from the atoms assumed so far, and
// branches only on a clause that this value fails, so that the clauses that hold anyway cost nothing.
type search struct {
	*solver
	kind contract.Types
	// assumed maps each assumed term to whether it is negated.
	assumed map[*term]bool
	trail   []literal
	atoms   []literal
	// clauses are the negated conjunctions: one part of each must fail.
	clauses []*term
	// properties holds what the atoms ask of the value of each key.
	properties map[string][]literal
}

func newSearch(s *solver, kind contract.Types) *search {
	return &search{solver: s, kind: kind, assumed: map[*term]bool{}}
}

func (c *search) start(goal literal) result {
	if !c.assume(goal) {
		return result{}
	}
	return c.run()
}

// status tells what is known of a literal without looking inside it.
func (c *search) status(l literal) truth {
	if l.possible()&c.kind == 0 || l.certain()&c.kind != 0 {
		return truthOf(l.certain()&c.kind != 0)
	}
	if negated, ok := c.assumed[l.term]; ok {
		return truthOf(negated == l.negated)
	}
	return maybe
}

// assume adds a literal, and reports whether that left no plain contradiction.
func (c *search) assume(l literal) bool {
	if known := c.status(l); known != maybe {
		return known == yes
	}
	c.spend(1)
	c.assumed[l.term] = l.negated
	c.trail = append(c.trail, l)
	switch {
	case l.op == opDeferred:
		return c.assume(l.expanded())
	case l.op == opAnd && l.negated:
		c.clauses = append(c.clauses, l.term)
	case l.op == opAnd:
		return !slices.ContainsFunc(l.parts, func(part literal) bool { return !c.assume(part) })
	case l.op == opProperty:
		if c.properties == nil {
			c.properties = map[string][]literal{}
		}
		c.properties[l.name] = append(c.properties[l.name], l.asked())
		fallthrough
	default:
		c.atoms = append(c.atoms, l)
	}
	return true
}

// asked returns what a property or item literal asks of that member.
func (l literal) asked() literal { return literal{l.sub.term, l.sub.negated != l.negated} }

func (c *search) undo(mark int) {
	for _, l := range slices.Backward(c.trail[mark:]) {
		delete(c.assumed, l.term)
		switch {
		case l.op == opAnd && l.negated:
			c.clauses = c.clauses[:len(c.clauses)-1]
		case l.op == opProperty:
			c.properties[l.name] = c.properties[l.name][:len(c.properties[l.name])-1]
			fallthrough
		case l.op != opAnd && l.op != opDeferred:
			c.atoms = c.atoms[:len(c.atoms)-1]
		}
	}
	c.trail = c.trail[:mark]
}

// options returns the ways left to satisfy a clause, unless it is satisfied already.
func (c *search) options(clause *term) (options []literal, satisfied bool) {
	c.spend(1 + len(clause.parts)/4)
	for _, part := range clause.parts {
		switch c.status(part) {
		case no:
			return nil, true
		case maybe:
			options = append(options, part.not())
		case yes:
		}
	}
	return options, false
}

// propagate assumes the only option of each clause that has one.
func (c *search) propagate() bool {
	for changed := true; changed && c.steps >= 0; {
		changed = false
		for i := 0; i < len(c.clauses); i++ { //nolint:intrange // assuming may add clauses
			options, satisfied := c.options(c.clauses[i])
			if satisfied || len(options) > 1 {
				continue
			}
			if len(options) == 0 || !c.assume(options[0]) {
				return false
			}
			changed = true
		}
	}
	return true
}

func (c *search) run() result {
	if !c.propagate() {
		return result{}
	}
	if !c.spend(1 + len(c.atoms)) {
		return gaveUp(overBudget)
	}
	model := c.build()
	if model.status == empty {
		return model
	}
	options := c.failedClause(model.value)
	if options == nil {
		return c.weighUnread(model)
	}
	var answer result
	for _, option := range options {
		mark := len(c.trail)
		done := !c.hopeless(option) && c.assume(option) && answer.best(c.run())
		if c.undo(mark); done {
			break
		}
		if c.steps < 0 {
			return gaveUp(overBudget)
		}
	}
	return answer
}

// hopeless rules out an option on one key without building the whole object.
func (c *search) hopeless(option literal) bool {
	return option.op == opProperty && option.negated &&
		c.solve(c.and(append(slices.Clip(c.properties[option.name]), option.asked())...)).status == empty
}

// failedClause returns the options of the shortest clause that a value does not surely fit.
func (c *search) failedClause(value any) (shortest []literal) {
	s := subject{value: value, kind: typeOf(value)}
	for _, clause := range c.clauses {
		options, satisfied := c.options(clause)
		if !satisfied && (shortest == nil || len(options) < len(shortest)) && c.on(literal{clause, true}, &s) != yes {
			shortest = options
		}
	}
	return shortest
}

func (c *search) weighUnread(model result) result {
	for _, l := range c.atoms {
		if l.op == opUnread {
			model.needs(gaveUp("it depends on a part that could not be read or is too intricate"))
		}
	}
	if c.steps < 0 {
		return gaveUp(overBudget)
	}
	return model
}

// build returns a value that fits the assumed atoms.
func (c *search) build() result {
	for _, l := range c.atoms {
		if l.op == opEnum && !l.negated {
			return c.firstOf(l.values...)
		}
	}
	switch c.kind {
	case contract.Null:
		return c.firstOf(nil)
	case contract.Boolean:
		return c.firstOf(false, true)
	case contract.String:
		return c.buildString()
	case contract.Array:
		return c.buildArray()
	case contract.Object:
		return c.buildObject()
	default:
		return c.buildNumber()
	}
}

// firstOf returns the first candidate that fits the atoms.
func (c *search) firstOf(candidates ...any) (answer result) {
	for _, value := range candidates {
		s := subject{value: value, kind: typeOf(value)}
		fits := truthOf(s.kind == c.kind)
		for i := 0; i < len(c.atoms) && fits != no; i++ {
			if c.atoms[i].op != opUnread {
				fits = min(fits, c.on(c.atoms[i], &s))
			}
		}
		if fits == yes {
			return foundValue(value)
		}
		if fits == maybe {
			answer.best(result{undecided, value, overBudget})
		}
	}
	return answer
}

// sizeRange returns the sizes that the atoms allow.
func (c *search) sizeRange() (least, most int) {
	most = unbounded
	for _, l := range c.atoms {
		switch {
		case l.op != opMinSize:
		case l.negated:
			most = min(most, l.count-1)
		default:
			least = max(least, l.count)
		}
	}
	return least, most
}
