package protobuf

import (
	"cmp"
	"math"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/contract-gate/contract-gate/contract"
)

// widenings lists the other kinds that read every value of a kind as the same value.
var widenings = map[protoreflect.Kind][]protoreflect.Kind{
	protoreflect.BoolKind:   {protoreflect.Int32Kind, protoreflect.Int64Kind, protoreflect.Uint32Kind, protoreflect.Uint64Kind},
	protoreflect.Int32Kind:  {protoreflect.Int64Kind},
	protoreflect.Uint32Kind: {protoreflect.Uint64Kind, protoreflect.Int64Kind},
	protoreflect.Sint32Kind: {protoreflect.Sint64Kind},
	protoreflect.StringKind: {protoreflect.BytesKind},
}

// integerRange holds the least and the greatest value of a kind.
type integerRange struct {
	least int64
	most  uint64
}

var (
	int32Range  = integerRange{math.MinInt32, math.MaxInt32}
	int64Range  = integerRange{math.MinInt64, math.MaxInt64}
	uint32Range = integerRange{0, math.MaxUint32}
	uint64Range = integerRange{0, math.MaxUint64}

	integerRanges = map[protoreflect.Kind]integerRange{
		protoreflect.Int32Kind: int32Range, protoreflect.Sint32Kind: int32Range, protoreflect.Sfixed32Kind: int32Range,
		protoreflect.Int64Kind: int64Range, protoreflect.Sint64Kind: int64Range, protoreflect.Sfixed64Kind: int64Range,
		protoreflect.Uint32Kind: uint32Range, protoreflect.Fixed32Kind: uint32Range,
		protoreflect.Uint64Kind: uint64Range, protoreflect.Fixed64Kind: uint64Range,
	}
)

// judgeTypes gives a change the verdicts of one type read as another. Messages and enums of
// different names go by their structure.
func (c *comparison) judgeTypes(change *contract.Change, m contract.Pair[member], inside *trail, outside *probe) {
	was, now := m[contract.Old], m[contract.New]
	if was.unresolved() || now.unresolved() {
		change.Kind = contract.Undecided
		change.SetBothWays(contract.Unknown, "the type is defined in a file that the repository lacks")
		return
	}
	if c.byNumber() {
		c.judgeBinaryTypes(change, m, inside, outside)
	}
	if c.byName() && outside != nil {
		c.judgeJSONTypes(change, m, inside, *outside)
	}
}

func (c *comparison) judgeBinaryTypes(change *contract.Change, m contract.Pair[member], inside *trail, outside *probe) {
	was, now := m[contract.Old], m[contract.New]
	alike := was.isMessage() && now.isMessage() && was.isGroup() == now.isGroup() || was.isEnum() && now.isEnum()
	if alike && (!isTimeType(was) || !isTimeType(now)) {
		change.Forward.Reason = nameLoss
		c.judgeStructure(change, contract.Pair[named]{was.target, now.target}, inside)
		return
	}
	for _, writer := range contract.Sides {
		if outside == nil {
			change.EffectOf(writer).Verdict = contract.Breaks
		} else if !widens(m[writer], m[writer.Other()]) {
			*change.EffectOf(writer) = c.breaks(writer, *outside)
		}
	}
}

// isTimeType reports whether a field is one of the two well-known types that share a structure
// and nothing else.
func isTimeType(m member) bool {
	return m.target.name == wellKnownPackage+"Timestamp" || m.target.name == wellKnownPackage+"Duration"
}

func widens(writer, reader member) bool {
	switch {
	case writer.isMessage():
		return reader.kind == protoreflect.BytesKind && !writer.isGroup()
	case writer.isEnum():
		unsigned := !slices.ContainsFunc(writer.target.values, func(v enumValue) bool { return v.number < 0 })
		return reader.kind == protoreflect.Int32Kind || reader.kind == protoreflect.Int64Kind ||
			unsigned && (reader.kind == protoreflect.Uint32Kind || reader.kind == protoreflect.Uint64Kind)
	case reader.isEnum():
		return writer.kind == protoreflect.Int32Kind && !reader.target.closed
	}
	return slices.Contains(widenings[writer.kind], reader.kind)
}

// judgeStructure folds all that differs between two types into one change.
func (c *comparison) judgeStructure(change *contract.Change, types contract.Pair[named], t *trail) {
	key := contract.Pair[*definition]{types[contract.Old].definition, types[contract.New].definition}
	effects, judged := c.structures[key]
	if !judged {
		c.structures[key] = effects // a type that contains itself adds nothing the second time
		inner := newComparison(c.extensions)
		inner.options, inner.structures, inner.trustNames = c.options, c.structures, c.trustNames
		inner.enqueue(types, t)
		for _, found := range inner.run() {
			for _, writer := range contract.Sides {
				if effect := found.EffectOf(writer); effect.Verdict > effects[writer].Verdict {
					effects[writer] = *effect
					effects[writer].Reason = cmp.Or(effect.Reason, found.Summary)
				}
			}
		}
		c.structures[key] = effects
	}
	for writer, effect := range effects {
		if effect.Verdict > change.EffectOf(contract.Side(writer)).Verdict {
			*change.EffectOf(contract.Side(writer)) = effect
		}
	}
}
