package protobuf

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/contract-gate/contract-gate/internal/suggest"
)

// settings are the options that bear on the wire, or on what is valid. Editions differ only in their defaults.
type settings struct {
	presence                  cardinality
	utf8                      utf8Check
	closed, packed, delimited bool
	visibility                visibility
	// styled is set when names must be in the style of edition 2024.
	styled bool
	// These are not inherited.
	messageSet     bool
	statesPresence bool
	idempotency    string
	idempotencyAt  span
	jsonName       *string
	fallback       *descriptorpb.UninterpretedOption
}

func defaultsOf(edition descriptorpb.Edition) settings {
	switch edition {
	case descriptorpb.Edition_EDITION_PROTO3:
		return settings{presence: implicit, packed: true, utf8: verified}
	case edition2023:
		return settings{presence: explicit, packed: true, utf8: verified}
	case edition2024:
		return settings{presence: explicit, packed: true, utf8: verified, visibility: exportTopLevel, styled: true}
	}
	return settings{presence: explicit, closed: true}
}

type optionList interface {
	proto.Message
	GetUninterpretedOption() []*descriptorpb.UninterpretedOption
}

var featureAssignment = regexp.MustCompile(`(\w+)\s*:\s*(\w+)`)

// options applies an element's own options to what it inherits. Custom options are passed over,
// since only the imports can say what they are.
func (b *builder) options(list optionList, s settings) settings {
	s.messageSet, s.statesPresence = false, false
	for _, option := range list.GetUninterpretedOption() {
		parts := option.GetName()
		if parts[0].GetIsExtension() {
			continue
		}
		value := option.GetIdentifierValue()
		switch name := parts[0].GetNamePart(); name {
		case "features":
			if len(parts) > 1 && !parts[1].GetIsExtension() {
				b.setFeature(&s, list, option, parts[1].GetNamePart(), value)
			}
			for _, assignment := range featureAssignment.FindAllStringSubmatch(option.GetAggregateValue(), -1) {
				if isFeature(assignment[1]) {
					b.setFeature(&s, list, option, assignment[1], assignment[2])
				}
			}
		case "packed":
			s.packed = value == "true"
		case "message_set_wire_format":
			s.messageSet = value == "true"
		case "idempotency_level":
			s.idempotency = strings.TrimPrefix(value, "IDEMPOTENCY_UNKNOWN")
			s.idempotencyAt = b.span(b.result.OptionNode(option))
		case "json_name":
			s.jsonName = new(string(option.GetStringValue()))
		case "default":
			s.fallback = option
		default:
			b.checkOptionName(option, list.ProtoReflect().Descriptor(), name)
			b.checkNotDropped(option, name)
		}
	}
	return s
}

// retiredOptions are in real files and no longer in descriptor.proto.
var retiredOptions = map[string]bool{"php_generic_services": true}

func (b *builder) checkOptionName(option *descriptorpb.UninterpretedOption, in protoreflect.MessageDescriptor, name string) protoreflect.FieldDescriptor {
	known := in.Fields().ByName(protoreflect.Name(name))
	if known == nil && !retiredOptions[name] {
		var names []string
		for i := range in.Fields().Len() {
			names = append(names, string(in.Fields().Get(i).Name()))
		}
		b.badOption(option, name, cmp.Or(suggest.DidYouMean(name, names), "put a custom option's name in parentheses"), "there is no option %q", name)
	}
	return known
}

func (b *builder) badOption(option *descriptorpb.UninterpretedOption, name, help, format string, args ...any) {
	b.invalid(b.span(b.result.OptionNode(option)), b.pkg+" option "+name, help, format, args...)
}

func featureSet() protoreflect.MessageDescriptor {
	return (*descriptorpb.FeatureSet)(nil).ProtoReflect().Descriptor()
}

func isFeature(name string) bool { return featureSet().Fields().ByName(protoreflect.Name(name)) != nil }

func (b *builder) setFeature(s *settings, in optionList, option *descriptorpb.UninterpretedOption, name, value string) {
	feature := b.checkOptionName(option, featureSet(), name)
	if feature != nil && feature.Enum() != nil && feature.Enum().Values().ByName(protoreflect.Name(value)) == nil {
		b.badOption(option, name, "name one of its values", "the feature %s cannot be %q", name, value)
	}
	if feature != nil {
		b.checkFeatureUse(option, feature, in)
	}
	switch name {
	case "default_symbol_visibility":
		s.visibility = visibilities[value]
	case "enforce_naming_style":
		s.styled = value != "STYLE_LEGACY"
	case "field_presence":
		s.statesPresence = true
		s.presence = map[string]cardinality{"EXPLICIT": explicit, "LEGACY_REQUIRED": required}[value]
	case "enum_type":
		s.closed = value == "CLOSED"
	case "repeated_field_encoding":
		s.packed = value == "PACKED"
	case "message_encoding":
		s.delimited = value == "DELIMITED"
	case "utf8_validation":
		s.utf8 = map[string]utf8Check{"VERIFY": verified, "NONE": waived}[value]
	}
}

// setDefault stores a default in one notation, so that 0x10 and 16 are the same.
func (b *builder) setDefault(f *field, option *descriptorpb.UninterpretedOption) {
	text := option.GetIdentifierValue()
	switch {
	case option.StringValue != nil:
		text = string(option.GetStringValue())
	case option.PositiveIntValue != nil:
		text = strconv.FormatUint(option.GetPositiveIntValue(), 10)
	case option.NegativeIntValue != nil:
		text = strconv.FormatInt(option.GetNegativeIntValue(), 10)
	case option.DoubleValue != nil:
		text = strconv.FormatFloat(option.GetDoubleValue(), 'g', -1, 64)
	}
	quoted, fits := f.kind == protoreflect.StringKind || f.kind == protoreflect.BytesKind, true
	if f.typeName == "" && !quoted {
		var value protoreflect.Value
		value, fits = parseScalar(f.kind, text)
		text = value.String()
	}
	if !fits || quoted != (option.StringValue != nil) {
		b.badOption(option, f.name, "correct the default", "the default of %s does not fit its type", f.name)
		return
	}
	f.fallback = &text
}

// parseScalar reads a value of a kind from its text.
func parseScalar(kind protoreflect.Kind, text string) (protoreflect.Value, bool) {
	switch kind {
	case protoreflect.BoolKind:
		return protoreflect.ValueOfBool(text == "true"), text == "true" || text == "false"
	case protoreflect.StringKind:
		return protoreflect.ValueOfString(text), true
	case protoreflect.BytesKind:
		return protoreflect.ValueOfBytes([]byte(text)), true
	case protoreflect.FloatKind:
		number, err := strconv.ParseFloat(text, 64)
		return protoreflect.ValueOfFloat32(float32(number)), err == nil
	case protoreflect.DoubleKind:
		number, err := strconv.ParseFloat(text, 64)
		return protoreflect.ValueOfFloat64(number), err == nil
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		number, err := strconv.ParseUint(text, 10, 32)
		return protoreflect.ValueOfUint32(uint32(number)), err == nil
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		number, err := strconv.ParseUint(text, 10, 64)
		return protoreflect.ValueOfUint64(number), err == nil
	case protoreflect.Int64Kind, protoreflect.Sint64Kind, protoreflect.Sfixed64Kind:
		number, err := strconv.ParseInt(text, 10, 64)
		return protoreflect.ValueOfInt64(number), err == nil
	default:
		number, err := strconv.ParseInt(text, 10, 32)
		return protoreflect.ValueOfInt32(int32(number)), err == nil
	}
}
