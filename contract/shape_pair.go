package contract

import "slices"

// WalkWith visits each pair of fields that two shapes have at the same path, in any branches that
// may describe the same value. Where holds the shapes that have them. The path is valid only during
// the visit.
func (s *Shape) WalkWith(other *Shape, visit func(path []string, where Pair[*Shape], fields Pair[*Field])) {
	seen := map[Pair[*Shape]]bool{}
	var walk func(a, b *Shape, path []string)
	walk = func(a, b *Shape, path []string) {
		pair := Pair[*Shape]{a, b}
		if !a.HasParts() || !b.HasParts() || seen[pair] {
			return
		}
		seen[pair] = true
		theirs := b.fieldsByKey()
		for _, own := range a.Fields {
			if match := theirs[own.key()]; match != nil {
				inner := append(path, own.Name) //nolint:gocritic // siblings take turns in one buffer
				visit(inner, pair, Pair[*Field]{own, match})
				walk(own.Shape, match.Shape, inner)
			}
		}
		for _, own := range a.Elements {
			for _, match := range b.Elements {
				walk(own, match, append(path, Element))
			}
		}
		for _, branch := range slices.Concat(a.Choices...) {
			if !branch.excludes(b) {
				walk(branch, b, path)
			}
		}
		for _, branch := range slices.Concat(b.Choices...) {
			if !a.excludes(branch) {
				walk(a, branch, path)
			}
		}
	}
	walk(s, other, make([]string, 0, 8))
}

// HasParts reports whether the shape says anything of what is inside a value.
func (s *Shape) HasParts() bool { return s != nil && len(s.Fields)+len(s.Elements)+len(s.Choices) > 0 }

// fieldKey is what a field goes by on the wire.
type fieldKey struct {
	name   string
	number int
}

func (f *Field) key() fieldKey {
	if f.Number != 0 {
		return fieldKey{number: f.Number}
	}
	return fieldKey{name: f.Name}
}

func (s *Shape) fieldsByKey() map[fieldKey]*Field {
	fields := make(map[fieldKey]*Field, len(s.Fields))
	for _, f := range s.Fields {
		for _, alias := range f.Aliases {
			fields[fieldKey{name: alias}] = f
		}
	}
	for _, f := range s.Fields {
		fields[f.key()] = f
	}
	return fields
}

// excludes reports whether a constant of the shape is none of the values that another allows there.
func (s *Shape) excludes(other *Shape) bool {
	return slices.ContainsFunc(s.Fields, func(own *Field) bool {
		if len(own.Shape.Values) != 1 {
			return false
		}
		theirs := other.field(own.Name)
		return theirs != nil && theirs.Shape.Values != nil && !slices.Contains(theirs.Shape.Values, own.Shape.Values[0])
	})
}
