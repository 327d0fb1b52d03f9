package protobuf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/contract-gate/contract-gate/contract"
)

// compareFields compares the fields of two messages. Home is where a removed one is missed.
func (c *comparison) compareFields(members contract.Pair[[]member], holders contract.Pair[named], home contract.Origin, t *trail) {
	var kept []contract.Pair[member]
	pairUp(members, member.identity, func(i, j int) {
		switch {
		case i < 0:
			c.noteLone(contract.New, members[contract.New][j], holders[contract.Old], holders[contract.Old].place(), t)
		case j < 0:
			c.noteLone(contract.Old, members[contract.Old][i], holders[contract.Old], home, t)
		default:
			kept = append(kept, contract.Pair[member]{members[contract.Old][i], members[contract.New][j]})
		}
	})
	for _, m := range kept {
		f := fieldComparison{c, m, holders[contract.Old], t}
		f.compareIdentity()
		if f.compareType() && f.compareCardinality() {
			f.compareDefault()
		}
		f.compareOneof(kept)
	}
}

func (m member) identity() (string, int32) {
	if m.extendee != "" {
		return m.fullName(), m.number
	}
	return m.name, m.number
}

// title names a field in a summary: Order.total.
func (m member) title(holder named) string {
	switch {
	case m.extendee != "":
		return fmt.Sprintf("extension %q", m.fullName())
	case holder.mapEntry:
		return fmt.Sprintf("the %s of a map in %s", m.name, shortName(holder.name[:max(0, len(holder.name)-len(shortName(holder.name))-1)]))
	}
	return fmt.Sprintf("field %q", qualify(shortName(holder.name), m.name))
}

// noteLone notes a field that only one side has.
func (c *comparison) noteLone(side contract.Side, m member, holder named, missedAt contract.Origin, t *trail) {
	signature := fmt.Sprintf("%s=%d", m.typeText(), m.number)
	change := contract.Change{
		Kind: contract.FieldAdded, Path: t.path(m.name), Element: qualify(holder.name, m.name),
		Summary: m.title(holder) + " was added", After: signature, Old: missedAt, New: m.place(),
	}
	if side == contract.Old {
		change.Kind, change.Summary = contract.FieldRemoved, m.title(holder)+" was removed"
		change.Before, change.After, change.Old, change.New = signature, "", change.New, change.Old
		change.Forward.Reason = "consumers that read it get its zero value, and no decoder tells them"
	}
	if m.cardinality == required {
		if change.Summary = "required " + change.Summary; side == contract.New {
			change.Kind = contract.RequiredFieldAdded
		}
		*change.EffectOf(side.Other()) = c.breaks(side.Other(), probe{trail: t})
	}
	c.add(change)
}

// fieldComparison compares a field that both sides have.
type fieldComparison struct {
	*comparison
	members contract.Pair[member]
	holder  named
	trail   *trail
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
		change.Backward, change.Forward = f.breaks(contract.Old, f.probe()), f.breaks(contract.New, f.probe())
	case wasName != nowName:
		change = f.change(contract.FieldRenamed, "", wasName, nowName)
		change.Summary, change.Forward.Reason = fmt.Sprintf("%s was renamed to %q", was.title(f.holder), nowName), textLoss
	case was.jsonName != now.jsonName:
		change = f.change(contract.EncodingChanged, "changed its JSON name", strconv.Quote(was.jsonName), strconv.Quote(now.jsonName))
		change.Forward.Reason = "readers of the JSON form do not find it"
	default:
		return
	}
	f.add(change)
}

// compareType reports whether the type is the same.
func (f fieldComparison) compareType() bool {
	was, now := f.members[contract.Old], f.members[contract.New]
	if !sameType(f.members) {
		change := f.change(contract.FieldRetyped, "changed type", was.declaredType(), now.declaredType())
		f.judgeTypes(&change, f.members, f.trail.through(f.members), new(f.probe()))
		f.judgeCardinality(&change)
		f.add(change)
		return false
	}
	if was.unresolved() || now.unresolved() || was.typeName == "" {
		return true
	}
	if was.isGroup() != now.isGroup() {
		words := map[bool]string{false: "length-prefixed", true: "delimited"}
		change := f.change(contract.EncodingChanged, "changed its encoding", words[was.isGroup()], words[now.isGroup()])
		change.Backward, change.Forward = f.breaks(contract.Old, f.probe()), f.breaks(contract.New, f.probe())
		f.add(change)
	}
	f.enqueue(contract.Pair[named]{was.target, now.target}, f.trail.through(f.members))
	return true
}

func (m member) declaredType() string {
	if m.cardinality == repeated && !m.isMap() {
		return "repeated " + m.typeText()
	}
	return m.typeText()
}

// widenings lists the other kinds that read every value of a kind as the same value.
var widenings = map[protoreflect.Kind][]protoreflect.Kind{
	protoreflect.BoolKind:   {protoreflect.Int32Kind, protoreflect.Int64Kind, protoreflect.Uint32Kind, protoreflect.Uint64Kind},
	protoreflect.Int32Kind:  {protoreflect.Int64Kind},
	protoreflect.Uint32Kind: {protoreflect.Uint64Kind, protoreflect.Int64Kind},
	protoreflect.Sint32Kind: {protoreflect.Sint64Kind},
	protoreflect.StringKind: {protoreflect.BytesKind},
}

// judgeTypes gives a change the verdicts of one type read as another. Messages and enums of
// different names go by their structure.
func (c *comparison) judgeTypes(change *contract.Change, m contract.Pair[member], inside *trail, outside *probe) {
	was, now := m[contract.Old], m[contract.New]
	if was.unresolved() || now.unresolved() {
		change.Kind = contract.Undecided
		change.Backward = contract.Effect{Verdict: contract.Unknown, Reason: "the type is defined in a file that the repository lacks"}
		change.Forward = change.Backward
		return
	}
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
		inner.structures = c.structures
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
		if effect.Verdict != contract.Safe {
			*change.EffectOf(contract.Side(writer)) = effect
		}
	}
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
		}
	}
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

func (f fieldComparison) compareDefault() {
	was, now := f.members[contract.Old], f.members[contract.New]
	if was.cardinality == repeated || was.unresolved() != now.unresolved() || was.defaultText() == now.defaultText() {
		return
	}
	shown := contract.Both(f.members, func(m member) string { return fmt.Sprintf("%q", fmt.Sprint(m.defaultView())) })
	if shown[contract.Old] == shown[contract.New] && was.fallback == nil {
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
