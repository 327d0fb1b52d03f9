package jsonschema

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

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
	// needed are the keys that must be there, and closures the conditions on keys that must not.
	needed   []string
	closures []literal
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
	if c.ruledOut(l.term) {
		return truthOf(l.negated)
	}
	return maybe
}

// ruledOut spots, without building an object, what tells the branches of a union apart: another
// value of the tag, or a key that a closed object lacks.
func (c *search) ruledOut(t *term) bool {
	switch {
	case t.op == opRequired:
		return slices.ContainsFunc(c.closures, func(key literal) bool { return c.eval(key, t.name) == yes })
	case t.closes():
		return slices.ContainsFunc(c.needed, func(name string) bool { return c.eval(t.key, name) == yes })
	case t.op == opProperty && len(c.properties[t.name]) > 0:
		tags := t.sub.listed()
		return tags != nil && slices.Contains(c.needed, t.name) && slices.ContainsFunc(c.properties[t.name], func(asked literal) bool {
			return !slices.ContainsFunc(tags, func(tag any) bool { return c.eval(asked, tag) != no })
		})
	}
	return false
}

func (t *term) closes() bool { return t.op == opEach && t.sub == nothing }

// listed returns scalars among which are all the values that fit, or nil if there is no such list.
func (l literal) listed() []any {
	if l.negated {
		return nil
	}
	for _, part := range l.parts {
		if values := part.listed(); values != nil {
			return values
		}
	}
	return l.values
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
	case l.op == opRequired && !l.negated:
		c.needed = append(c.needed, l.name)
	case l.closes() && !l.negated:
		c.closures = append(c.closures, l.key)
	}
	if l.op != opAnd {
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
		case l.op == opRequired && !l.negated:
			c.needed = c.needed[:len(c.needed)-1]
		case l.closes() && !l.negated:
			c.closures = c.closures[:len(c.closures)-1]
		}
		if l.op != opAnd && l.op != opDeferred {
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
	all := c.clauses
	defer func() { c.clauses = all }()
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

// failedClause returns the options of the shortest clause that a value does not surely fit, or of a
// decisive one. It drops the satisfied clauses, which no deeper step needs to look at.
func (c *search) failedClause(value any) (best []literal) {
	s := subject{value: value, kind: typeOf(value)}
	var open []*term
	decisive := false
	for _, clause := range c.clauses {
		options, satisfied := c.options(clause)
		if satisfied {
			continue
		}
		open = append(open, clause)
		better := best == nil || clause.decisive && !decisive || clause.decisive == decisive && len(options) < len(best)
		if better && c.on(literal{clause, true}, &s) != yes {
			best, decisive = options, clause.decisive
		}
	}
	c.clauses = open
	return best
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
