package solver

import (
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// Types holds for the values of some types.
func (t *Table) Types(types contract.Types) Formula {
	switch types {
	case 0:
		return Nothing
	case contract.AnyJSON:
		return Anything
	}
	return t.intern(atom{op: opTypes, count: int(types)}, func(a *term) { a.may, a.must = types, types })
}

// Enum holds for the given values and no other.
func (t *Table) Enum(values ...any) Formula {
	var options []Formula
	var scalars []any
	for _, value := range values {
		switch value := value.(type) {
		case []any:
			options = append(options, t.exactArray(value))
		case map[string]any:
			options = append(options, t.exactObject(value))
		default:
			scalars = append(scalars, value)
		}
	}
	if len(scalars) > 0 {
		options = append(options, t.scalars(scalars))
	}
	return t.Or(options...)
}

func (t *Table) exactArray(items []any) Formula {
	size := len(items)
	parts := []Formula{t.Types(contract.Array), t.MinSize(contract.Array, size), t.MaxSize(contract.Array, size)}
	for i, item := range items {
		parts = append(parts, t.Item(i, t.Enum(item)))
	}
	return t.And(parts...)
}

func (t *Table) exactObject(object map[string]any) Formula {
	parts := []Formula{t.Types(contract.Object), t.MaxSize(contract.Object, len(object))}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		parts = append(parts, t.Has(name, t.Enum(object[name])))
	}
	return t.And(parts...)
}

func (t *Table) scalars(values []any) Formula {
	texts := make([]string, len(values))
	var types contract.Types
	for i, value := range values {
		texts[i] = Canonical(value)
		types |= TypeOf(value)
	}
	if types.Only(contract.Null) || types == 0 {
		return t.Types(types)
	}
	slices.Sort(texts)
	return t.intern(atom{op: opEnum, name: strings.Join(slices.Compact(texts), ",")}, func(a *term) {
		a.values, a.may, a.set = values, types, make(map[any]bool, len(values))
		for _, value := range values {
			a.set[scalarKey(value)] = true
		}
	})
}

// Names is Enum for strings.
func (t *Table) Names(names []string) Formula {
	values := make([]any, len(names))
	for i, name := range names {
		values[i] = name
	}
	return t.Enum(values...)
}

// AtLeast holds for a number that is the limit or more. The limit must be workable.
func (t *Table) AtLeast(limit Decimal) Formula { return t.numeric(opAtLeast, limit) }

// AtMost holds for a number that is the limit or less. The limit must be workable.
func (t *Table) AtMost(limit Decimal) Formula { return t.numeric(opAtMost, limit) }

// MultipleOf holds for a number that is a multiple of a step, which must be workable and positive.
func (t *Table) MultipleOf(step Decimal) Formula { return t.numeric(opMultipleOf, step) }

func (t *Table) numeric(o op, number Decimal) Formula {
	return t.intern(atom{op: o, on: contract.Number, name: number.String()}, func(a *term) { a.number = number })
}

// MinSize holds for a string, an array or an object with at least so many code points or members.
func (t *Table) MinSize(of contract.Types, size int) Formula {
	if size == 0 {
		return Anything
	}
	return t.intern(atom{op: opMinSize, on: of, count: size}, nil)
}

// MaxSize holds for a string, an array or an object with at most so many code points or members.
func (t *Table) MaxSize(of contract.Types, size int) Formula {
	return t.When(of, t.MinSize(of, size+1).Not())
}

// Matches holds for a string that matches a pattern, which must compile. Where no automaton can
// stand for it, the search can only try strings, and the samples are among them.
func (t *Table) Matches(source string, samples ...any) Formula {
	l := t.intern(atom{op: opPattern, on: contract.String, name: source}, func(a *term) {
		a.pattern = CompilePattern(source)
	})
	if !l.pattern.exact {
		l.samples = append(l.samples, samples...)
	}
	return l
}

// Formatted holds for a string that has a format. Formats with one name are the same.
func (t *Table) Formatted(format *Format) Formula {
	return t.intern(atom{op: opFormat, on: contract.String, name: format.Name}, func(a *term) { a.format = format })
}

// Item holds for an array whose item at an index, if there is one, fits sub.
func (t *Table) Item(index int, sub Formula) Formula {
	if sub == Anything {
		return Anything
	}
	return t.intern(atom{op: opItem, on: contract.Array, index: index, sub: sub}, nil)
}

// Contains holds for an array in which count or more of the items from an index on fit sub.
func (t *Table) Contains(count, from int, sub Formula) Formula {
	if count == 0 {
		return Anything
	}
	if sub == Nothing {
		return t.Types(contract.Array).Not()
	}
	return t.intern(atom{op: opContains, on: contract.Array, count: count, index: from, sub: sub}, nil)
}

// ItemsFrom holds for an array whose items from an index on all fit sub.
func (t *Table) ItemsFrom(from int, sub Formula) Formula {
	return t.When(contract.Array, t.Contains(1, from, sub.Not()).Not())
}

// Unique holds for an array whose items all differ.
func (t *Table) Unique() Formula { return t.intern(atom{op: opUnique, on: contract.Array}, nil) }

// Required holds for an object that has a key.
func (t *Table) Required(name string) Formula {
	return t.intern(atom{op: opRequired, on: contract.Object, name: name}, nil)
}

// Property holds for an object whose value for a key, if there is one, fits sub.
func (t *Table) Property(name string, sub Formula) Formula {
	if sub == Anything {
		return Anything
	}
	return t.intern(atom{op: opProperty, on: contract.Object, name: name, sub: sub}, nil)
}

// Has holds only for an object, and only if it has a value for a key that fits sub.
func (t *Table) Has(name string, sub Formula) Formula {
	return t.And(t.Types(contract.Object), t.Required(name), t.Property(name, sub))
}

// Each holds for an object whose values all fit sub wherever their keys fit key.
func (t *Table) Each(key, sub Formula) Formula {
	if sub == Anything || key.possible()&contract.String == 0 {
		return Anything
	}
	return t.intern(atom{op: opEach, on: contract.Object, key: key, sub: sub}, nil)
}
