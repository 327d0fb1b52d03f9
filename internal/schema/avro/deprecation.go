package avro

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// deprecation returns the mark of a named type, a message or a protocol.
func (t *avroType) deprecation() contract.Deprecation {
	if t.name == "" && !isProtocol(t.at) {
		return contract.Deprecation{}
	}
	return t.at.Deprecation()
}

// deprecation returns the mark of a field. In IDL, one that is written before the field belongs to
// its type, and so Avro's JSON has it there.
func (f *field) deprecation() contract.Deprecation {
	mark := f.at.Deprecation()
	types := slices.DeleteFunc(slices.Clone(f.of.alternatives()), func(t *avroType) bool { return t.kind == nullKind })
	if mark.Marked() || len(types) != 1 || types[0].name != "" || types[0].isUnread() {
		return mark
	}
	return types[0].at.Deprecation()
}

// hasDeprecations reports whether the type, or a field or a type in it, is marked.
func (t *avroType) hasDeprecations(seen map[*avroType]bool) bool {
	if t == nil || seen[t] {
		return false
	}
	if t.summary != nil {
		return t.summary.deprecates()
	}
	seen[t] = true
	return t.holdsDeprecations(seen)
}

func (t *avroType) holdsDeprecations(seen map[*avroType]bool) bool {
	inType := func(inner *avroType) bool { return inner.hasDeprecations(seen) }
	inField := func(f *field) bool { return f.deprecation().Marked() || inType(f.of) }
	return t.deprecation().Marked() || inType(t.element) ||
		slices.ContainsFunc(t.branches, inType) || slices.ContainsFunc(t.fields, inField)
}
