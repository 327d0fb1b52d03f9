package protobuf

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/contract-gate/contract-gate/contract"
)

// byNumber reports whether the messages may be sent in the binary form, and byName in the JSON form.
func (c *comparison) byNumber() bool { return c.options.Form != contract.JSONForm }
func (c *comparison) byName() bool   { return c.options.Form != contract.NativeForm }

const binaryLoss = "the JSON form stays the same, but whoever stores or relays the binary form misreads it"

// breakAsJSON notes that the JSON form of what a side writes is not read.
func (c *comparison) breakAsJSON(change *contract.Change, writer contract.Side, p probe, reason string) {
	effect := change.EffectOf(writer)
	if effect.Verdict != contract.Breaks {
		p.asJSON = true
		*effect = c.breaks(writer, p)
		effect.Reason = reason
	}
}

// jsonKey returns the key that a field is written with.
func (m member) jsonKey() string {
	if m.extendee != "" {
		return "[" + m.fullName() + "]"
	}
	return m.jsonName
}

// answersTo reports whether a reader takes a key for the field. It takes the field's own name too,
// unless that is the key of a sibling.
func (m member) answersTo(key string, taken map[string]bool) bool {
	return key == m.jsonKey() || key == m.name && m.extendee == "" && !taken[key]
}

func jsonKeysOf(members []member) map[string]bool {
	keys := make(map[string]bool, len(members))
	for _, m := range members {
		keys[m.jsonKey()] = true
	}
	return keys
}

func (f fieldComparison) judgeJSONKeys(change *contract.Change) {
	for _, writer := range contract.Sides {
		reader := writer.Other()
		if !f.members[reader].answersTo(f.members[writer].jsonKey(), f.jsonKeys[reader]) {
			f.breakAsJSON(change, writer, f.probe(), "it is sent as JSON, where a field goes by its name")
		}
	}
}

const otherJSON = "it is sent as JSON, where the two types do not mean the same values"

func (c *comparison) judgeJSONTypes(change *contract.Change, m contract.Pair[member], inside *trail, outside probe) {
	bare := contract.Both(m, member.unwrapped)
	was, now := bare[contract.Old], bare[contract.New]
	if was.isJSONObject() && now.isJSONObject() || was.isEnum() && now.isEnum() {
		change.Forward.Reason = cmp.Or(change.Forward.Reason, nameLoss)
		c.judgeStructure(change, contract.Pair[named]{was.target, now.target}, inside)
		return
	}
	for _, writer := range contract.Sides {
		if !widensAsJSON(bare[writer], bare[writer.Other()]) {
			c.breakAsJSON(change, writer, outside, otherJSON)
		}
	}
}

// unwrapped returns the value inside a field of a type such as Int32Value, and any other field as it is.
func (m member) unwrapped() member {
	if m.isMessage() && m.target.isWrapper() {
		return m.target.members()[0]
	}
	return m
}

// wellKnownName returns the name of a well-known type without its package, or "".
func (m member) wellKnownName() string {
	if m.target.definition == nil {
		return ""
	}
	name, found := strings.CutPrefix(m.target.name, wellKnownPackage)
	if found {
		return name
	}
	return ""
}

var (
	writtenAsText = []string{"Timestamp", "Duration", "FieldMask"}
	freeForms     = []string{"Any", "Struct", "Value", "ListValue"}
)

// isJSONObject reports whether a field is a message that is written as an object of its fields.
func (m member) isJSONObject() bool {
	name := m.wellKnownName()
	return m.isMessage() && !slices.Contains(writtenAsText, name) && !slices.Contains(freeForms, name)
}

// widensAsJSON is widens for the JSON form, in which an integer shows neither its size nor its encoding.
func widensAsJSON(writer, reader member) bool {
	written, isInteger := integerRanges[writer.kind]
	read, readsIntegers := integerRanges[reader.kind]
	switch {
	case reader.wellKnownName() == "Value":
		return true
	case reader.wellKnownName() == "Struct":
		return writer.isJSONObject()
	case writer.typeName != "":
		return reader.kind == protoreflect.StringKind && slices.Contains(writtenAsText, writer.wellKnownName())
	case reader.isEnum():
		return isInteger && written == int32Range && !reader.target.closed
	case isInteger && readsIntegers:
		return read.least <= written.least && written.most <= read.most
	case reader.kind == protoreflect.DoubleKind && isInteger:
		return written.most <= uint32Range.most
	case reader.kind == protoreflect.DoubleKind && writer.kind == protoreflect.FloatKind:
		return true
	}
	return writer.kind == reader.kind
}

// judgeJSONValue weighs a change to a value of an enum, which is sent as the first name of its number.
func (c *comparison) judgeJSONValue(
	change *contract.Change, enums contract.Pair[named], values contract.Pair[*enumValue], t *trail,
) {
	renumbered := change.Kind == contract.EncodingChanged
	for _, writer := range contract.Sides {
		value, own, reader := values[writer], enums[writer], enums[writer.Other()]
		switch {
		case value == nil || own.valueNumbered(value.number) != value:
		case reader.valueNamed(value.name) == nil:
			c.breakAsJSON(change, writer, t.valueProbe(value), "it is sent as JSON, where a value goes by its name")
		case renumbered && value.number == 0:
			const reason = "the value numbered 0 is left out of the JSON form, and readers take it for their own"
			c.breakAsJSON(change, writer, t.valueProbe(value), reason)
		}
	}
	if change.Kind == contract.OpenValueAdded {
		change.Routines = []contract.Routine{contract.EnumValueAdded}
	}
}
