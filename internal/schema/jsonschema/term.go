package jsonschema

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// A term is a statement about a JSON value. Schemas of every draft are lowered to terms, and equal
// terms are one object, so whatever two schemas share cancels out without being understood.

type op uint8

const (
	opAnd        op = iota // all of parts hold
	opDeferred             // expand() holds; this is how a term contains itself
	opUnread               // something unknown, called name, holds
	opTypes                // the value's type is in may
	opEnum                 // the value is one of the scalars in values
	opAtLeast              // a number is number or more
	opAtMost               // a number is number or less
	opMultipleOf           // a number is a multiple of number
	opMinSize              // a string, array or object has count or more code points or members
	opPattern              // a string matches pattern
	opFormat               // a string has format
	opItem                 // an array's item at index, if there is one, fits sub
	opContains             // count or more of an array's items from index on fit sub
	opUnique               // an array's items all differ
	opRequired             // an object has the key name
	opProperty             // an object's value for name, if there is one, fits sub
	opEach                 // an object's values for the keys that fit key all fit sub
)

// atom is the identity of a term. An atom holds for every value outside the types that it is on.
type atom struct {
	op           op
	on           contract.Types
	name         string
	index, count int
	key, sub     literal
}

type term struct {
	atom
	id int
	// may are the types of which some value might fit, and must those of which every value does.
	may, must contract.Types
	// decisive marks a writer's choice among a union's branches, which settles most other clauses.
	decisive bool

	parts   []literal
	values  []any
	set     map[any]bool
	number  decimal
	pattern *pattern
	// samples are the user's own strings for a pattern that no automaton can search.
	samples []any
	format  *format
	expand  func() literal
	body    literal
}

// literal is a term or its negation.
type literal struct {
	*term
	negated bool
}

func (l literal) not() literal { return literal{l.term, !l.negated} }

// possible returns the types of which some value might fit.
func (l literal) possible() contract.Types {
	if l.negated {
		return contract.AnyJSON &^ l.must
	}
	return l.may
}

// certain returns the types of which every value fits.
func (l literal) certain() contract.Types { return contract.AnyJSON &^ l.not().possible() }

func (l literal) order() int {
	if l.negated {
		return 2*l.id + 1
	}
	return 2 * l.id
}

// expanded returns what a deferred literal stands for.
func (l literal) expanded() literal {
	if l.body.term == nil {
		l.body = l.expand()
	}
	return literal{l.body.term, l.body.negated != l.negated}
}

var (
	anything = literal{term: &term{atom: atom{op: opTypes}, may: contract.AnyJSON, must: contract.AnyJSON}}
	nothing  = anything.not()
)

// table makes terms. It is not safe for concurrent use.
type table struct {
	terms    map[atom]*term
	lowered  map[*node]literal
	digests  map[*node]uint64
	deferred []literal
}

func newTable() *table {
	return &table{terms: map[atom]*term{}, lowered: map[*node]literal{}, digests: map[*node]uint64{}}
}

// intern returns the term of an atom, and fills it in if it is new.
func (t *table) intern(a atom, fill func(*term)) literal {
	known := t.terms[a]
	if known == nil {
		known = &term{atom: a, id: len(t.terms) + 1, may: contract.AnyJSON}
		if a.on != 0 {
			known.must = contract.AnyJSON &^ a.on
		}
		t.terms[a] = known
		if fill != nil {
			fill(known)
		}
	}
	return literal{term: known}
}

func (t *table) and(parts ...literal) literal {
	if len(parts) == 1 {
		return parts[0]
	}
	flat := make([]literal, 0, len(parts))
	may, must := contract.AnyJSON, contract.AnyJSON
	for _, part := range parts {
		may, must = may&part.possible(), must&part.certain()
		if part.op == opAnd && !part.negated {
			flat = append(flat, part.parts...)
		} else if part != anything {
			flat = append(flat, part)
		}
	}
	if may == must {
		return t.types(may)
	}
	slices.SortFunc(flat, func(a, b literal) int { return cmp.Compare(a.order(), b.order()) })
	if flat = slices.Compact(flat); len(flat) == 1 {
		return flat[0]
	}
	key := make([]byte, 0, 3*len(flat))
	for i, part := range flat {
		if i > 0 && part.term == flat[i-1].term {
			return nothing
		}
		key = binary.AppendUvarint(key, uint64(part.order()))
	}
	return t.intern(atom{op: opAnd, name: string(key)}, func(a *term) { a.parts, a.may, a.must = flat, may, must })
}

func (t *table) or(parts ...literal) literal {
	negated := make([]literal, len(parts))
	for i, part := range parts {
		negated[i] = part.not()
	}
	return t.and(negated...).not()
}

// when makes a statement about some types, which values of the others fit.
func (t *table) when(types contract.Types, l literal) literal { return t.or(t.types(types).not(), l) }

func (t *table) types(types contract.Types) literal {
	switch types {
	case 0:
		return nothing
	case contract.AnyJSON:
		return anything
	}
	return t.intern(atom{op: opTypes, count: int(types)}, func(a *term) { a.may, a.must = types, types })
}

// later returns a term that is built when it is first needed. Terms with one name are the same.
func (t *table) later(name string, expand func() literal) literal {
	return t.intern(atom{op: opDeferred, name: name}, func(a *term) {
		a.expand = expand
		t.deferred = append(t.deferred, literal{term: a})
	})
}

// expandAll builds every deferred term, after which terms may be read concurrently.
func (t *table) expandAll() {
	for i := 0; i < len(t.deferred); i++ { //nolint:intrange // expanding one may defer more
		t.deferred[i].expanded()
	}
}

// oneOfValues holds for the given values and no other.
func (t *table) oneOfValues(values ...any) literal {
	var options []literal
	var scalars []any
	var texts []string
	var types contract.Types
	for _, value := range values {
		switch value := value.(type) {
		case []any:
			parts := []literal{t.types(contract.Array), t.minSize(contract.Array, len(value)), t.maxSize(contract.Array, len(value))}
			for i, item := range value {
				parts = append(parts, t.item(i, t.oneOfValues(item)))
			}
			options = append(options, t.and(parts...))
		case map[string]any:
			parts := []literal{t.types(contract.Object), t.maxSize(contract.Object, len(value))}
			for _, name := range slices.Sorted(maps.Keys(value)) {
				parts = append(parts, t.has(name, t.oneOfValues(value[name])))
			}
			options = append(options, t.and(parts...))
		default:
			scalars, texts, types = append(scalars, value), append(texts, canonical(value)), types|typeOf(value)
		}
	}
	if types == contract.Null {
		options = append(options, t.types(contract.Null))
	} else if types != 0 {
		slices.Sort(texts)
		options = append(options, t.intern(atom{op: opEnum, name: strings.Join(slices.Compact(texts), ",")}, func(a *term) {
			a.values, a.may, a.set = scalars, types, make(map[any]bool, len(scalars))
			for _, value := range scalars {
				a.set[scalarKey(value)] = true
			}
		}))
	}
	return t.or(options...)
}

func (t *table) oneOfNames(names []string) literal {
	values := make([]any, len(names))
	for i, name := range names {
		values[i] = name
	}
	return t.oneOfValues(values...)
}

func (t *table) numeric(o op, number decimal) literal {
	return t.intern(atom{op: o, on: contract.Number, name: number.String()}, func(a *term) { a.number = number })
}

func (t *table) minSize(of contract.Types, size int) literal {
	if size == 0 {
		return anything
	}
	return t.intern(atom{op: opMinSize, on: of, count: size}, nil)
}

func (t *table) maxSize(of contract.Types, size int) literal {
	return t.when(of, t.minSize(of, size+1).not())
}

func (t *table) matches(source string) literal {
	return t.intern(atom{op: opPattern, on: contract.String, name: source}, func(a *term) { a.pattern = compilePattern(source) })
}

func (t *table) item(index int, sub literal) literal {
	if sub == anything {
		return anything
	}
	return t.intern(atom{op: opItem, on: contract.Array, index: index, sub: sub}, nil)
}

func (t *table) containing(count, from int, sub literal) literal {
	if count == 0 {
		return anything
	}
	if sub == nothing {
		return t.types(contract.Array).not()
	}
	return t.intern(atom{op: opContains, on: contract.Array, count: count, index: from, sub: sub}, nil)
}

func (t *table) itemsFrom(from int, sub literal) literal {
	return t.when(contract.Array, t.containing(1, from, sub.not()).not())
}

func (t *table) required(name string) literal {
	return t.intern(atom{op: opRequired, on: contract.Object, name: name}, nil)
}

func (t *table) property(name string, sub literal) literal {
	if sub == anything {
		return anything
	}
	return t.intern(atom{op: opProperty, on: contract.Object, name: name, sub: sub}, nil)
}

// has holds for an object with a value for name that fits sub.
func (t *table) has(name string, sub literal) literal {
	return t.and(t.types(contract.Object), t.required(name), t.property(name, sub))
}

func (t *table) each(key, sub literal) literal {
	if sub == anything || key.possible()&contract.String == 0 {
		return anything
	}
	return t.intern(atom{op: opEach, on: contract.Object, key: key, sub: sub}, nil)
}
