package protobuf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/contract-gate/contract-gate/contract"
)

// fieldComparison compares a field that both sides have.
type fieldComparison struct {
	*comparison
	members contract.Pair[member]
	holder  named
	trail   *trail
	// jsonKeys holds the keys of all the fields of each side's message, if it may be sent as JSON.
	jsonKeys contract.Pair[map[string]bool]
}

func (f fieldComparison) change(kind contract.ChangeKind, what, before, after string) contract.Change {
	was, now := f.members[contract.Old], f.members[contract.New]
	return contract.Change{
		Kind: kind, Path: f.trail.path(was.name), Element: qualify(f.holder.name, was.name), Old: was.place(), New: now.place(),
		Before: before, After: after, Summary: fmt.Sprintf("%s %s from %s to %s", was.title(f.holder), what, before, after),
	}
}

func (f fieldComparison) probe() probe {
	return probe{trail: f.trail, fields: []contract.Pair[member]{f.members}}
}

func (f fieldComparison) compareIdentity() {
	was, now := f.members[contract.Old], f.members[contract.New]
	wasName, _ := was.identity()
	nowName, _ := now.identity()
	var change contract.Change
	switch {
	case was.number != now.number:
		change = f.change(contract.EncodingChanged, "was renumbered", strconv.Itoa(int(was.number)), strconv.Itoa(int(now.number)))
		f.breakBinary(&change)
	case wasName != nowName:
		change = f.change(contract.FieldRenamed, "", wasName, nowName)
		change.Summary, change.Forward.Reason = fmt.Sprintf("%s was renamed to %q", was.title(f.holder), nowName), textLoss
	case was.jsonName != now.jsonName:
		change = f.change(contract.EncodingChanged, "changed its JSON name", strconv.Quote(was.jsonName), strconv.Quote(now.jsonName))
		change.Forward.Reason = "readers of the JSON form do not find it"
	default:
		return
	}
	if f.byName() {
		f.judgeJSONKeys(&change)
	}
	f.add(change)
}

// breakBinary weighs a change that only the binary form shows.
func (f fieldComparison) breakBinary(change *contract.Change) {
	change.Forward.Reason = binaryLoss
	if f.byNumber() {
		change.Backward, change.Forward = f.breaks(contract.Old, f.probe()), f.breaks(contract.New, f.probe())
	}
}

// compareType reports whether the type is the same.
func (f fieldComparison) compareType() bool {
	was, now := f.members[contract.Old], f.members[contract.New]
	if !f.sameType(f.members) {
		change := f.change(contract.FieldRetyped, "changed type", was.declaredType(), now.declaredType())
		f.judgeTypes(&change, f.members, f.trail.through(f.members), new(f.probe()))
		f.judgeCardinality(&change)
		switch {
		case was.unresolved() != now.unresolved() && was.typeName == now.typeName:
			change.Summary = fmt.Sprintf("the type %s of %s is defined on one side only", was.typeName, was.title(f.holder))
		case change.Before == change.After && !was.unresolved() && !now.unresolved():
			change.Summary = fmt.Sprintf("%s changed type from %s %s to %s %[3]s", was.title(f.holder), was.target.word(), change.Before, now.target.word())
		}
		f.add(change)
		if min(change.Backward.Verdict, change.Forward.Verdict) == contract.Safe && max(was.cardinality, now.cardinality) != repeated {
			f.compareDefault() // a mode may allow the new type
		}
		return false
	}
	if was.unresolved() || now.unresolved() || was.typeName == "" {
		return true
	}
	if was.isGroup() != now.isGroup() {
		words := map[bool]string{false: "length-prefixed", true: "delimited"}
		change := f.change(contract.EncodingChanged, "changed its encoding", words[was.isGroup()], words[now.isGroup()])
		f.breakBinary(&change)
		f.add(change)
	}
	f.enqueue(contract.Pair[named]{was.target, now.target}, f.trail.through(f.members))
	return true
}

func (m member) declaredType() string {
	if m.isList() {
		return "repeated " + m.typeText()
	}
	return m.typeText()
}

func (m member) presence() string {
	if m.cardinality == implicit && m.isMessage() {
		return "optional"
	}
	return [...]string{"implicit presence", "optional", "required", "repeated"}[m.cardinality]
}

// compareCardinality reports whether the cardinality is the same.
func (f fieldComparison) compareCardinality() bool {
	was, now := f.members[contract.Old], f.members[contract.New]
	presenceOnly := max(was.cardinality, now.cardinality) <= explicit
	if was.presence() == now.presence() || presenceOnly && (was.oneof != now.oneof || was.unresolved() || now.unresolved()) {
		return true
	}
	change := f.change(contract.EncodingChanged, "changed", was.presence(), now.presence())
	if max(was.cardinality, now.cardinality) == required {
		change.Kind = contract.FieldRequiredness
	}
	if was.cardinality == required && now.cardinality != repeated || presenceOnly && now.cardinality == explicit {
		change.Routines = []contract.Routine{contract.MadeOptional}
	}
	if presenceOnly {
		change.Forward.Reason = "one side cannot tell the zero value from an absent one"
	}
	f.judgeCardinality(&change)
	f.add(change)
	return max(was.cardinality, now.cardinality) != repeated
}

func (f fieldComparison) judgeCardinality(change *contract.Change) {
	for _, side := range contract.Sides {
		writer, reader, p := f.members[side], f.members[side.Other()], f.probe()
		switch {
		case change.EffectOf(side).Verdict == contract.Breaks:
		case reader.cardinality == required && writer.cardinality != required:
			*change.EffectOf(side) = f.breaks(side, probe{trail: f.trail})
		case writer.cardinality == repeated && (reader.cardinality != repeated || reader.isMap() && !writer.isMap()):
			p.twice = true
			*change.EffectOf(side) = f.breaks(side, p)
		case f.byName() && (writer.isMap() != reader.isMap() || writer.isList() != reader.isList()):
			f.breakAsJSON(change, side, p, otherJSON)
		}
	}
	f.doubtRules(change)
}

// defaultText returns what a reader gets for an absent field.
func (m member) defaultText() string {
	switch {
	case m.isEnum():
		value := &m.target.values[0]
		if m.fallback != nil {
			value = cmp.Or(m.target.valueNamed(*m.fallback), value)
		}
		return strconv.Itoa(int(value.number))
	case m.fallback != nil:
		return *m.fallback
	case m.kind == protoreflect.BoolKind:
		return "false"
	case m.typeName != "" || m.kind == protoreflect.StringKind || m.kind == protoreflect.BytesKind:
		return ""
	}
	return "0"
}

// defaultOnWire returns the default in a form that is equal for types which read each other.
func (m member) defaultOnWire() string {
	if m.kind == protoreflect.BoolKind {
		return map[string]string{"false": "0", "true": "1"}[m.defaultText()]
	}
	return m.defaultText()
}

// compareRoom notes an extension whose number its message has taken back.
func (f fieldComparison) compareRoom() {
	if was, now := f.members[contract.Old], f.members[contract.New]; !was.lacksRoom() && now.lacksRoom() {
		change := f.change(contract.Undecided, "", "extensible", "not extensible")
		change.Summary = "the number of " + was.title(f.holder) + " is no longer in an extension range"
		change.SetBothWays(contract.Unknown, "the message may use that number for something else")
		f.add(change)
	}
}

// comparePacking notes what only a key minds: every reader takes both forms.
func (f fieldComparison) comparePacking() {
	was, now := f.members[contract.Old], f.members[contract.New]
	if was.cardinality == repeated && was.packed != now.packed && was.packable() {
		words := map[bool]string{false: "expanded", true: "packed"}
		f.add(f.change(contract.OrderChanged, "changed its encoding", words[was.packed], words[now.packed]))
	}
}

func (m member) packable() bool {
	return m.isEnum() || m.typeName == "" && m.kind != protoreflect.StringKind && m.kind != protoreflect.BytesKind
}

// compareValidation passes over proto2, whose strings must be UTF-8 although no reader checks.
func (f fieldComparison) compareValidation() {
	for _, writer := range contract.Sides {
		if lax := f.members[writer]; lax.kind != protoreflect.StringKind || lax.utf8 != waived || f.members[writer.Other()].utf8 != verified {
			continue
		}
		names := contract.Both(f.members, func(m member) string { return map[utf8Check]string{waived: "NONE", verified: "VERIFY"}[m.utf8] })
		kind := contract.Pair[contract.ChangeKind]{contract.ValuesNarrowed, contract.ValuesWidened}[writer]
		change, p := f.change(kind, "changed its UTF-8 validation", names[contract.Old], names[contract.New]), f.probe()
		p.samples = []string{notUTF8}
		if f.byNumber() {
			*change.EffectOf(writer) = f.breaks(writer, p)
		}
		f.add(change)
	}
}

func (f fieldComparison) compareDefault() {
	was, now := f.members[contract.Old], f.members[contract.New]
	if !f.byNumber() {
		was, now = was.unwrapped(), now.unwrapped()
	}
	if was.cardinality == repeated || was.unresolved() != now.unresolved() || was.defaultOnWire() == now.defaultOnWire() {
		return
	}
	shown := contract.Both(f.members, func(m member) string { return fmt.Sprintf("%q", fmt.Sprint(m.defaultView())) })
	if shown[contract.Old] == shown[contract.New] && (was.fallback == nil || !f.byNumber()) {
		return // the enum's value was renumbered, which is reported there
	}
	change := f.change(contract.EncodingChanged, "changed its default", shown[contract.Old], shown[contract.New])
	p := f.probe()
	p.absent = true
	for _, writer := range contract.Sides {
		if f.members[writer].cardinality != required {
			*change.EffectOf(writer) = f.breaks(writer, p)
		}
	}
	f.add(change)
}

func (f fieldComparison) compareOneof(kept []contract.Pair[member]) {
	was, now := f.members[contract.Old], f.members[contract.New]
	if was.oneof == now.oneof {
		return
	}
	names := contract.Both(f.members, func(m member) string {
		if m.oneof == "" {
			return "no oneof"
		}
		return "oneof " + m.oneof
	})
	change := f.change(contract.EncodingChanged, "moved", names[contract.Old], names[contract.New])
	change.Forward.Reason = "generated code reaches it in another way"
	together := func(side contract.Side, other contract.Pair[member]) bool {
		return f.members[side].oneof != "" && f.members[side].oneof == other[side].oneof
	}
	if was.oneof != "" && now.oneof != "" && !slices.ContainsFunc(kept, func(other contract.Pair[member]) bool {
		return together(contract.Old, other) != together(contract.New, other)
	}) {
		if first := slices.IndexFunc(kept, func(other contract.Pair[member]) bool { return together(contract.Old, other) }); kept[first] == f.members {
			change.Element = qualify(f.holder.name, was.oneof)
			change.Summary = fmt.Sprintf("oneof %q was renamed to %q", qualify(shortName(f.holder.name), was.oneof), now.oneof)
			f.add(change)
		}
		return
	}
	for _, writer := range contract.Sides {
		i := slices.IndexFunc(kept, func(other contract.Pair[member]) bool {
			return other != f.members && together(writer.Other(), other) && !together(writer, other)
		})
		if i >= 0 {
			*change.EffectOf(writer) = f.breaks(writer, probe{trail: f.trail, fields: []contract.Pair[member]{f.members, kept[i]}})
		}
	}
	f.add(change)
}
