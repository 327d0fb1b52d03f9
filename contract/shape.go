package contract

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Types is a set of value types, the same for every language.
type Types uint8

// The types.
const (
	Null Types = 1 << iota
	Boolean
	Integer
	// Fraction is a number that is not an integer.
	Fraction
	String
	Bytes
	Array
	Object

	Number  = Integer | Fraction
	AnyJSON = Null | Boolean | Number | String | Array | Object
)

// Only reports whether the set holds something and nothing outside allowed.
func (t Types) Only(allowed Types) bool { return t != 0 && t&^allowed == 0 }

func (t Types) String() string {
	if t&AnyJSON == AnyJSON {
		return "any type"
	}
	var names []string
	for _, each := range []struct {
		types Types
		name  string
	}{
		{Object, "object"}, {Array, "array"}, {String, "string"}, {Bytes, "bytes"}, {Fraction, "number"},
		{Integer, "integer"}, {Boolean, "boolean"}, {Null, "null"},
	} {
		if t&each.types != 0 && (each.types != Integer || t&Fraction == 0) {
			names = append(names, each.name)
		}
	}
	if len(names) == 0 {
		return "nothing"
	}
	return strings.Join(names, " or ")
}

// The formats that rules know. Each language maps its own notions onto them.
const (
	UUID     = "uuid"
	DateTime = "date-time"
)

// Shape is what rules see of a schema. Shapes may form cycles.
type Shape struct {
	// Name is the full name of a record or message, or the title of a JSON Schema.
	Name  string
	Types Types
	// Format is "" when none is stated.
	Format string
	// Values is the closed list of allowed values, if there is one. Strings are not quoted.
	Values []string
	// Minimum and Maximum are infinite when not stated.
	Minimum, Maximum float64
	// MaxSize is the greatest length of a string or of bytes, or -1 for no limit.
	MaxSize int
	// MinItems is the number of elements that a list always has.
	MinItems int
	// Binary is set for bytes, and for strings that encode bytes.
	Binary bool
	// Closed is set on an object that allows no field but its own.
	Closed bool
	// Unread is set when the schema, or a part that it includes in place, could not be read.
	Unread bool
	// Deprecation is set at the root of a schema, and on a named type.
	Deprecation Deprecation
	Fields      []*Field
	// Elements are the shapes of a list's elements or a map's values.
	Elements []*Shape
	// Choices are the unions that a value must fit, each as its branches.
	Choices [][]*Shape
}

// NewShape returns a shape of the types with no other limits.
func NewShape(types Types) *Shape {
	return &Shape{Types: types, Minimum: math.Inf(-1), Maximum: math.Inf(1), MaxSize: -1}
}

// AddChoice adds a union. "X or null" then says what X says, and a union of constants lists them.
func (s *Shape) AddChoice(branches []*Shape) {
	s.Choices = append(s.Choices, branches)
	branches = slices.DeleteFunc(slices.Clone(branches), func(b *Shape) bool { return b.Types == Null })
	if s.Values == nil && !slices.ContainsFunc(branches, func(b *Shape) bool { return b.Values == nil }) {
		for _, b := range branches {
			s.Values = append(s.Values, b.Values...)
		}
	}
	if len(branches) != 1 {
		return
	}
	sole := branches[0]
	s.Minimum, s.Maximum, s.Binary = max(s.Minimum, sole.Minimum), min(s.Maximum, sole.Maximum), s.Binary || sole.Binary
	if s.Format == "" {
		s.Format = sole.Format
	}
	if s.MaxSize < 0 {
		s.MaxSize = sole.MaxSize
	}
}

// Field is a named part of an object, record or message.
type Field struct {
	Origin
	Name     string
	Required bool
	// Number is set where a field goes by that on the wire, and Aliases are other names that it reads.
	Number      int
	Aliases     []string
	Deprecation Deprecation
	Shape       *Shape
}

// SameName reports whether two names differ only in case and separators, as eventId and event_id.
func SameName(a, b string) bool {
	separator := func(r rune) bool { return r == '_' || r == '-' }
	for {
		a, b = strings.TrimLeftFunc(a, separator), strings.TrimLeftFunc(b, separator)
		if a == "" || b == "" {
			return a == b
		}
		x, xSize := utf8.DecodeRuneInString(a)
		y, ySize := utf8.DecodeRuneInString(b)
		if unicode.ToLower(x) != unicode.ToLower(y) {
			return false
		}
		a, b = a[xSize:], b[ySize:]
	}
}

func (s *Shape) field(name string) *Field {
	var similar *Field
	for _, f := range s.Fields {
		if f.Name == name {
			return f
		}
		if similar == nil && SameName(f.Name, name) {
			similar = f
		}
	}
	if similar != nil || len(s.Elements) != 1 || s.Types&^Null != Array {
		return similar
	}
	if index, err := strconv.Atoi(name); err == nil && index >= 0 {
		return &Field{Name: name, Required: index < s.MinItems, Shape: s.Elements[0]}
	}
	return nil
}

// probe is a shape with the number of steps that are left of a path. Unions share branches, so a
// search that did not remember its probes would take exponential time.
type probe struct {
	shape *Shape
	left  int
}

// Find returns the field at a path in any branch of the shape, or nil. A nil shape has no fields.
func (s *Shape) Find(path ...string) *Field { return s.find(path, map[probe]bool{}) }

func (s *Shape) find(path []string, seen map[probe]bool) *Field {
	if s == nil || len(path) == 0 || seen[probe{s, len(path)}] {
		return nil
	}
	seen[probe{s, len(path)}] = true
	var next []*Shape
	if f := s.field(path[0]); f != nil {
		if len(path) == 1 {
			return f
		}
		next = []*Shape{f.Shape}
	} else if path[0] == Element {
		if len(path) == 1 && len(s.Elements) > 0 {
			return &Field{Name: Element, Shape: s.Elements[0]}
		}
		next = s.Elements
	}
	for _, shape := range next {
		if f := shape.find(path[1:], seen); f != nil {
			return f
		}
	}
	for _, branch := range slices.Concat(s.Choices...) {
		if f := branch.find(path, seen); f != nil {
			return f
		}
	}
	return nil
}

// Requires reports whether every value has the field at a path.
func (s *Shape) Requires(path ...string) bool {
	return s.always(path, true, func(*Shape) bool { return true }, map[probe]bool{})
}

// Always reports whether the field at a path passes a test, whichever branch a value takes.
func (s *Shape) Always(path []string, test func(*Shape) bool) bool {
	return s.always(path, false, test, map[probe]bool{})
}

func (s *Shape) always(path []string, required bool, test func(*Shape) bool, known map[probe]bool) bool {
	if s == nil || len(path) == 0 {
		return s != nil && test(s)
	}
	key := probe{s, len(path)}
	if holds, met := known[key]; met {
		return holds
	}
	known[key] = false // for a union that leads back to itself
	f := s.field(path[0])
	present := f != nil && (!required || f.Required && (len(path) == 1 || !f.Shape.nullable()))
	known[key] = present && f.Shape.always(path[1:], required, test, known) || slices.ContainsFunc(s.Choices, func(branches []*Shape) bool {
		return !slices.ContainsFunc(branches, func(b *Shape) bool { return b.Types != Null && !b.always(path, required, test, known) })
	})
	return known[key]
}

// nullable reports whether null is allowed on purpose, and not merely because no type is stated.
func (s *Shape) nullable() bool { return s.Types&Null != 0 && s.Types&AnyJSON != AnyJSON }

// Hides reports whether an unread part of the schema may hold the field at a path.
func (s *Shape) Hides(path ...string) bool { return s.hides(path, map[probe]bool{}) }

func (s *Shape) hides(path []string, seen map[probe]bool) bool {
	if s == nil || s.Unread || len(path) == 0 || seen[probe{s, len(path)}] {
		return s != nil && s.Unread
	}
	seen[probe{s, len(path)}] = true
	if f := s.field(path[0]); f != nil && f.Shape.hides(path[1:], seen) {
		return true
	}
	return slices.ContainsFunc(slices.Concat(s.Choices...), func(b *Shape) bool { return b.hides(path, seen) })
}

// Walk visits each field at any depth once. The path is valid only during the visit.
func (s *Shape) Walk(visit func(path []string, f *Field)) {
	seen := map[*Shape]bool{}
	var walk func(s *Shape, path []string)
	walk = func(s *Shape, path []string) {
		if !s.HasParts() || seen[s] {
			return
		}
		seen[s] = true
		for _, f := range s.Fields {
			inner := append(path, f.Name) //nolint:gocritic // siblings take turns in one buffer
			visit(inner, f)
			walk(f.Shape, inner)
		}
		for _, element := range s.Elements {
			walk(element, append(path, Element))
		}
		for _, branch := range slices.Concat(s.Choices...) {
			walk(branch, path)
		}
	}
	walk(s, make([]string, 0, 8))
}

// Any reports whether a test holds for the shape or for one inside it.
func (s *Shape) Any(test func(*Shape) bool) bool {
	seen := map[*Shape]bool{}
	var search func(*Shape) bool
	search = func(part *Shape) bool {
		if part == nil || seen[part] {
			return false
		}
		seen[part] = true
		return test(part) || slices.ContainsFunc(append(slices.Concat(part.Choices...), part.Elements...), search) ||
			slices.ContainsFunc(part.Fields, func(f *Field) bool { return search(f.Shape) })
	}
	return search(s)
}
