package protobuf

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bufbuild/protocompile/ast"
	"google.golang.org/protobuf/types/descriptorpb"
)

// The options of protovalidate and of protoc-gen-validate. They go by their names, since their
// files are seldom in a repository.
const (
	fieldRulesOption    = "buf.validate.field"
	messageRulesOption  = "buf.validate.message"
	oneofRulesOption    = "buf.validate.oneof"
	predefinedOption    = "buf.validate.predefined"
	legacyRulesOption   = "validate.rules"
	legacyOneofOption   = "validate.required"
	legacyDisableOption = "validate.disabled"
	legacyIgnoreOption  = "validate.ignored"
)

// optionValue is a scalar or a message in an option. `(a).b.c = 1` and `(a) = {b: {c: 1}}` give the
// same tree, and each item of a list is a part of its own.
type optionValue struct {
	name string
	at   span
	// text is a scalar: a number in plain notation, a name, or a string's bytes.
	text   string
	quoted bool
	parts  []*optionValue
}

// customOption returns all that an element sets of one custom option, or nil.
func (b *builder) customOption(list optionList, fullName string) *optionValue {
	var whole *optionValue
	for _, option := range list.GetUninterpretedOption() {
		if !b.means(option.GetName()[0], fullName) {
			continue
		}
		node := b.result.OptionNode(option)
		at := b.span(node)
		if whole == nil {
			whole = &optionValue{at: at}
		}
		holder := whole
		for _, part := range option.GetName()[1:] {
			inner := &optionValue{name: partName(part.GetNamePart(), part.GetIsExtension()), at: at}
			holder.parts, holder = append(holder.parts, inner), inner
		}
		b.setValue(holder, node.GetValue())
	}
	return whole
}

// means reports whether the start of an option's name is a way to write a full name in this package.
func (b *builder) means(part *descriptorpb.UninterpretedOption_NamePart, fullName string) bool {
	name := part.GetNamePart()
	if !part.GetIsExtension() || !strings.HasSuffix(name, shortName(fullName)) {
		return false
	}
	scope, isRest := strings.CutSuffix(fullName, "."+name)
	return strings.TrimPrefix(name, ".") == fullName || isRest && strings.HasPrefix(b.pkg+".", scope+".")
}

func partName(name string, isExtension bool) string {
	if isExtension {
		return "(" + strings.TrimPrefix(name, ".") + ")"
	}
	return name
}

func (b *builder) setValue(v *optionValue, node ast.ValueNode) {
	switch value := node.Value().(type) {
	case []*ast.MessageFieldNode:
		for _, entry := range value {
			items, isList := entry.Val.Value().([]ast.ValueNode)
			if !isList {
				items = []ast.ValueNode{entry.Val}
			}
			name := partName(string(entry.Name.Name.AsIdentifier()), entry.Name.IsExtension())
			at := b.span(entry)
			for _, item := range items {
				part := &optionValue{name: name, at: at}
				b.setValue(part, item)
				v.parts = append(v.parts, part)
			}
		}
	case string:
		v.text, v.quoted = value, true
	default:
		v.text = fmt.Sprint(value)
	}
}

// all returns the parts that have a name. A nil value has none.
func (v *optionValue) all(name string) (parts []*optionValue) {
	if v == nil {
		return nil
	}
	for _, part := range v.parts {
		if part.name == name {
			parts = append(parts, part)
		}
	}
	return parts
}

// get returns a part, merged from all the options that set some of it, or nil.
func (v *optionValue) get(name string) *optionValue {
	parts := v.all(name)
	if parts == nil {
		return nil
	}
	merged := *parts[len(parts)-1]
	merged.parts = nil
	for _, part := range parts {
		merged.parts = append(merged.parts, part.parts...)
	}
	return &merged
}

// names returns the names of the parts, sorted and each once.
func (v *optionValue) names() []string {
	if v == nil {
		return nil
	}
	names := make([]string, len(v.parts))
	for i, part := range v.parts {
		names[i] = part.name
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (v *optionValue) isTrue() bool {
	return v != nil && slices.Contains([]string{"true", "True", "t", "1"}, v.text)
}

// String returns a text that is the same for each way to write the value.
func (v *optionValue) String() string {
	switch {
	case v.quoted:
		return strconv.Quote(v.text)
	case v.text != "":
		return v.text
	}
	var parts []string
	for _, name := range v.names() {
		for _, part := range v.all(name) {
			parts = append(parts, name+": "+part.String())
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
