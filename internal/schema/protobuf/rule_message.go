package protobuf

import (
	"slices"

	"google.golang.org/protobuf/types/descriptorpb"
)

// group is some fields of which at most one may be set: a oneof, or protovalidate's rule of that name.
type group struct {
	fields []string
	// required is set when one of them must be set.
	required bool
	// native is set for a oneof, which needs no validator to keep its fields apart.
	native bool
	at     span
}

// messageRules is what the validators ask of a message as a whole.
type messageRules struct {
	disabled, legacyDisabled bool
	// groups leaves out the oneofs that are not required.
	groups []group
	opaque []rule
}

func (r messageRules) inGroup(name string) bool {
	return slices.ContainsFunc(r.groups, func(g group) bool { return !g.native && slices.Contains(g.fields, name) })
}

func (b *builder) messageRules(m *descriptorpb.DescriptorProto) (r messageRules) {
	options := m.GetOptions()
	stated := b.customOption(options, messageRulesOption)
	r.disabled = stated.get("disabled").isTrue()
	r.legacyDisabled = b.customOption(options, legacyDisableOption).isTrue() ||
		b.customOption(options, legacyIgnoreOption).isTrue()
	if !r.disabled {
		r.readOption(stated)
	}
	for i, oneof := range m.GetOneofDecl() {
		required := b.customOption(oneof.GetOptions(), oneofRulesOption).get("required")
		if r.disabled {
			required = nil
		}
		if !required.isTrue() && !r.legacyDisabled {
			required = b.customOption(oneof.GetOptions(), legacyOneofOption)
		}
		if !required.isTrue() {
			continue
		}
		g := group{required: true, native: true, at: required.at}
		for _, f := range m.GetField() {
			if f.OneofIndex != nil && int(f.GetOneofIndex()) == i {
				g.fields = append(g.fields, f.GetName())
			}
		}
		r.groups = append(r.groups, g)
	}
	b.hasRules = b.hasRules || len(r.groups)+len(r.opaque) > 0
	return r
}

func (r *messageRules) readOption(stated *optionValue) {
	r.opaque = readExpressions(stated)
	for _, name := range stated.names() {
		if !isExpression(name) && name != "oneof" && name != "disabled" {
			r.opaque = append(r.opaque, opaqueRule(name, stated.all(name)))
		}
	}
	for _, oneof := range stated.all("oneof") {
		g := group{required: oneof.get("required").isTrue(), at: oneof.at}
		for _, name := range oneof.all("fields") {
			g.fields = append(g.fields, name.text)
		}
		r.groups = append(r.groups, g)
	}
}
