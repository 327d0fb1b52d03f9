package protobuf

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

// codec encodes and decodes with the protobuf runtime. It gives the runtime a descriptor with the
// same wire format as the user's types and none of their names, files or missing imports.
type codec struct {
	extensions map[string][]member
	types      []named
	members    [][]member
	numbers    map[*definition]int
	root       protoreflect.MessageDescriptor
	err        error
}

func newCodec(root named, extensions map[string][]member) *codec {
	c := &codec{extensions: extensions, numbers: map[*definition]int{}}
	c.typeName(root)
	described := &descriptorpb.FileDescriptorProto{Name: new("wire.proto"), Syntax: new("editions"), Edition: descriptorpb.Edition_EDITION_2023.Enum()}
	for i := 0; i < len(c.types); i++ { //nolint:intrange // describing a type finds more
		described.MessageType = append(described.MessageType, c.describe(c.types[i]))
	}
	var built protoreflect.FileDescriptor
	if built, c.err = protodesc.NewFile(described, nil); c.err == nil {
		c.root = built.Messages().Get(0)
	}
	return c
}

func (c *codec) typeName(n named) string {
	if _, known := c.numbers[n.definition]; !known {
		c.numbers[n.definition], c.types = len(c.types), append(c.types, n)
	}
	return "M" + strconv.Itoa(c.numbers[n.definition])
}

func (c *codec) describe(n named) *descriptorpb.DescriptorProto {
	message := &descriptorpb.DescriptorProto{Name: new(c.typeName(n))}
	members := append(n.members(), c.extensions[n.name]...)
	c.members = append(c.members, members)
	oneofs := map[string]int32{}
	for _, m := range members {
		if m.unresolved() {
			continue // it passes as an unknown field
		}
		f := c.describeField(m)
		if _, known := oneofs[m.oneof]; m.oneof != "" && !known {
			oneofs[m.oneof] = int32(len(message.OneofDecl))
			message.OneofDecl = append(message.OneofDecl, &descriptorpb.OneofDescriptorProto{Name: new("o" + m.oneof)})
		}
		if m.oneof != "" {
			f.OneofIndex = new(oneofs[m.oneof])
		}
		message.Field = append(message.Field, f)
	}
	return message
}

// wireKind returns how a field that is no message is encoded.
func (m member) wireKind() protoreflect.Kind {
	if m.isEnum() {
		return protoreflect.Int32Kind
	}
	return m.kind
}

func (c *codec) describeField(m member) *descriptorpb.FieldDescriptorProto {
	features := &descriptorpb.FeatureSet{}
	f := &descriptorpb.FieldDescriptorProto{
		Name: new("f" + strconv.Itoa(int(m.number))), Number: new(m.number), Options: &descriptorpb.FieldOptions{Features: features},
		Label: descriptorpb.FieldDescriptorProto_LABEL_OPTIONAL.Enum(), Type: descriptorpb.FieldDescriptorProto_Type(m.wireKind()).Enum(),
	}
	if m.isMessage() {
		f.Type, f.TypeName = descriptorpb.FieldDescriptorProto_TYPE_MESSAGE.Enum(), new("."+c.typeName(m.target))
	}
	if m.cardinality == repeated {
		f.Label = descriptorpb.FieldDescriptorProto_LABEL_REPEATED.Enum()
	}
	if m.isGroup() {
		features.MessageEncoding = descriptorpb.FeatureSet_DELIMITED.Enum()
	}
	if !m.packed {
		features.RepeatedFieldEncoding = descriptorpb.FeatureSet_EXPANDED.Enum()
	}
	if m.utf8 != verified {
		features.Utf8Validation = descriptorpb.FeatureSet_NONE.Enum()
	}
	return f
}

// decode returns a message in the JSON form, with the fields' own names. Strict decoding refuses
// a field of the wrong wire type, which runtimes set aside without a word, and fills in zero values.
func (c *codec) decode(data []byte, strict bool) (any, error) {
	if c.err != nil {
		return nil, c.err
	}
	message := dynamicpb.NewMessage(c.root)
	if err := (proto.UnmarshalOptions{RecursionLimit: syntax.MaxDepth}).Unmarshal(data, message); err != nil {
		// The runtime varies its spaces on purpose, and knows only the stand-in names.
		if strings.Contains(err.Error(), "UTF-8") {
			return nil, errors.New("a string is not valid UTF-8")
		}
		return nil, errors.New("the bytes are not in its wire format")
	}
	v := viewer{codec: c, strict: strict}
	return v.message(message), v.err
}

type viewer struct {
	*codec
	strict bool
	err    error
}

func (v *viewer) message(message protoreflect.Message) map[string]any {
	described := message.Descriptor()
	members := v.members[described.Index()]
	object := make(map[string]any, len(members))
	for _, m := range members {
		f := described.Fields().ByNumber(protoreflect.FieldNumber(m.number))
		if f != nil && message.Has(f) {
			if value := v.field(m, message.Get(f)); value != nil {
				object[m.name] = value
			}
		}
		switch {
		case object[m.name] != nil || f == nil:
		case m.cardinality == required && v.err == nil:
			v.err = fmt.Errorf("the required field %s is missing", m.name)
		case v.strict && m.cardinality == implicit && !m.isMessage():
			object[m.name] = m.defaultView()
		}
	}
	for unknown := message.GetUnknown(); v.strict && len(unknown) > 0; {
		number, _, size := protowire.ConsumeField(unknown)
		if unknown = unknown[size:]; described.Fields().ByNumber(number) != nil {
			v.err = fmt.Errorf("field %d has the wrong wire type", number)
		}
	}
	return object
}

func (v *viewer) field(m member, value protoreflect.Value) any {
	if m.cardinality != repeated {
		return v.single(m, value)
	}
	items, entries := []any{}, map[string]any{}
	for i := range value.List().Len() {
		item := v.single(m, value.List().Get(i))
		if entry, _ := item.(map[string]any); m.isMap() {
			entries[fmt.Sprint(cmp.Or(entry["key"], m.target.members()[0].defaultView()))] = entry["value"]
		} else if item != nil {
			items = append(items, item)
		}
	}
	if m.isMap() {
		return entries
	}
	return items
}

func (v *viewer) single(m member, value protoreflect.Value) any {
	if !m.isMessage() {
		return m.scalarView(value)
	}
	object := v.message(value.Message())
	switch {
	case m.target.name == wellKnownPackage+"Timestamp":
		whole := func(name string) int64 {
			number, _ := object[name].(json.Number)
			n, _ := number.Int64()
			return n
		}
		return time.Unix(whole("seconds"), whole("nanos")).UTC().Format("2006-01-02T15:04:05.000000000Z")
	case m.target.isWrapper() && v.strict:
		return object["value"]
	}
	return object
}

// scalarView returns nil for a number that a closed enum lacks, which readers take for absent.
func (m member) scalarView(value protoreflect.Value) any {
	if m.isEnum() {
		if known := m.target.valueNumbered(int32(value.Int())); known != nil {
			return known.name
		}
		if m.target.closed {
			return nil
		}
	}
	switch native := value.Interface().(type) {
	case bool:
		return native
	case string:
		return strings.ToValidUTF8(native, "\uFFFD")
	case []byte:
		return base64.StdEncoding.EncodeToString(native)
	case float32, float64:
		if math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0) {
			return value.String()
		}
	}
	return json.Number(value.String())
}

// defaultView returns what a reader sees of a scalar or enum that is absent.
func (m member) defaultView() any {
	if m.isMessage() || m.cardinality == repeated {
		return nil
	}
	if m.unresolved() {
		return m.defaultText()
	}
	value, _ := parseScalar(m.wireKind(), m.defaultText())
	return m.scalarView(value)
}
