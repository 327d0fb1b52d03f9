package avro

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// deprecation returns the mark of a named type.
func (t *avroType) deprecation() contract.Deprecation {
	if t.name == "" {
		return contract.Deprecation{}
	}
	return t.at.Deprecation()
}

// hasDeprecations reports whether the type, or a field or a type in it, is marked.
func (t *avroType) hasDeprecations(seen map[*avroType]bool) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	inType := func(inner *avroType) bool { return inner.hasDeprecations(seen) }
	inField := func(f *field) bool { return f.at.Deprecation().Marked() || inType(f.of) }
	return t.deprecation().Marked() || inType(t.element) ||
		slices.ContainsFunc(t.branches, inType) || slices.ContainsFunc(t.fields, inField)
}
