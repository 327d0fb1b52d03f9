package avro

import (
	"cmp"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// noteMeaning reports a change of logical type.
func (c *comparison) noteMeaning(types contract.Pair[*avroType], s spot) {
	was, now := types[contract.Old], types[contract.New]
	for side, t := range types {
		s.at[side] = cmp.Or(t.meaningAt(types[1-side].logical), s.at[side])
	}
	texts := contract.Both(types, (*avroType).String)
	if texts[contract.Old] == texts[contract.New] {
		texts = contract.Both(types, (*avroType).describe)
	}
	change := s.change(contract.FieldRetyped, texts[contract.Old], texts[contract.New],
		"%s changed type from %s to %s", s.subject(), was.describe(), now.describe())
	for _, writer := range contract.Sides {
		written, read := types[writer].logical, types[writer.Other()].logical
		effect := change.EffectOf(writer)
		switch {
		case written.hasFewerDigitsThan(read):
			*effect = c.breaks(writer, probe{spot: s})
			effect.Reason = "Avro matches two decimals only if their precisions and scales are equal"
		case !written.keepsMeaning(read):
			*effect = c.breaks(writer, probe{spot: s, readAs: &read})
			effect.Reason = "the bytes decode, to a value that means something else"
		case written.mayDifferFrom(read):
			*effect = unknownMeaning
		}
	}
	c.add(change)
}

// meaningAt returns the attribute by which a type's meaning differs from another, or nil.
func (t *avroType) meaningAt(other logical) *syntax.Node {
	own, parameters := t.logical, t.at.Get(connectParameters)
	switch {
	case own.name != other.name:
		return cmp.Or(t.at.Get("logicalType"), t.at.Get(connectName))
	case own.scale != other.scale:
		return cmp.Or(t.at.Get("scale"), parameters.Get("scale"))
	case own.precision != other.precision:
		return cmp.Or(t.at.Get("precision"), parameters.Get("connect.decimal.precision"))
	case own.connect == other.connect:
		return parameters
	}
	return t.at.Get(connectName)
}
