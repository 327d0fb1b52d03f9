package protobuf

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/contract-gate/contract-gate/contract"
)

// probe describes the messages that may show a break: some fields at the end of a trail, set to
// each of a few samples in turn.
type probe struct {
	trail  *trail
	fields []contract.Pair[member]
	// samples replace those that go with the field's type.
	samples []string
	// twice gives a repeated field two items, and absent leaves the fields out.
	twice, absent bool
	// asJSON is set when the message is sent in the JSON form.
	asJSON bool
	// readerName is what the witness calls the reader's schema.
	readerName string
}

// samples are tried in order: an everyday value first, then those at the edges of the kinds.
var samples = []string{"7", "true", "12.5", "-7", "3000000000", "5000000000", "10000000000000000000", "0.1", "example", notUTF8}

const notUTF8 = "\xff\xfe"

func (c *comparison) breaks(writer contract.Side, p probe) contract.Effect {
	extensions := c.extensions
	p.readerName, p.asJSON = c.options.Name(writer.Other()), p.asJSON || !c.byNumber()
	return contract.Effect{Verdict: contract.Breaks, Prove: sync.OnceValue(func() *contract.Witness {
		var codecs contract.Pair[*codec]
		for _, side := range contract.Sides {
			if codecs[side] = newCodec(p.trail.roots[side], extensions[side]); codecs[side].err != nil {
				return nil
			}
		}
		tries := p.samples
		if tries == nil {
			tries = samples
			if len(p.fields) > 0 && p.fields[0][writer].kind == protoreflect.StringKind {
				tries = []string{"example"}
			}
		}
		for _, sample := range tries {
			if witness := p.run(writer, codecs, sample); witness != nil {
				return witness
			}
		}
		return nil
	})}
}

// run encodes with one side and decodes with the other. It returns nil if that shows no break.
func (p probe) run(writer contract.Side, codecs contract.Pair[*codec], sample string) *contract.Witness {
	data, ok := p.encode(writer, codecs[writer], sample)
	if !ok {
		return nil
	}
	written, err := codecs[writer].decode(data, false)
	if err != nil {
		return nil
	}
	if p.asJSON {
		return p.runAsJSON(writer, written)
	}
	witness := &contract.Witness{Message: written, WrittenWith: writer, Bytes: append([]byte{}, data...)}
	read, err := codecs[writer.Other()].decode(data, false)
	if err != nil {
		witness.Outcome = fmt.Sprintf("the %s schema cannot decode it: %v", p.readerName, err)
		return witness
	}
	witness.Read = read
	for _, f := range p.fields {
		if was, now := p.valueAt(writer, f, written), p.valueAt(writer.Other(), f, read); was != now {
			witness.Outcome = fmt.Sprintf("%s: written %s, read %s by the %s schema", f[writer].name, was, now, p.readerName)
			return witness
		}
	}
	return nil
}

// valueAt returns a side's view of a field at the end of the trail, as JSON.
func (p probe) valueAt(side contract.Side, last contract.Pair[member], value any) string {
	inMap := false
	for _, step := range append(slices.Clip(p.trail.steps), last) {
		if items, isList := value.([]any); isList && len(items) > 0 {
			value = items[0]
		}
		object, _ := value.(map[string]any)
		if value = object[step[side].name]; inMap {
			for key, entry := range object { // it has one
				value = map[string]any{"key": key, "value": entry}[step[side].name]
			}
		}
		inMap = step[side].isMap()
	}
	if items, isList := value.([]any); isList && len(items) == 1 && last[side.Other()].cardinality != repeated {
		value = items[0] // one item read as a single value is not misread
	}
	if value == nil {
		if value = last[side].defaultView(); value == nil {
			return "nothing"
		}
	}
	text, _ := json.Marshal(value) // a view is always a JSON value
	return string(text)
}

func (p probe) encode(writer contract.Side, c *codec, sample string) ([]byte, bool) {
	root := dynamicpb.NewMessage(c.root)
	f := filler{codec: c, room: 10_000}
	var message protoreflect.Message = root
	for _, step := range p.trail.steps {
		if message = f.set(message, step[writer], ""); message == nil {
			return nil, false
		}
	}
	for _, field := range p.fields {
		if !p.absent {
			f.fill(f.set(message, field[writer], sample), sample, 1)
		}
		if p.twice {
			f.fill(f.set(message, field[writer], ""), "", 1)
		}
	}
	f.fill(root, "", 0)
	data, err := proto.MarshalOptions{Deterministic: true}.Marshal(root)
	return data, err == nil && f.room > 0
}

// filler sets the fields of a dynamic message.
type filler struct {
	*codec
	// room runs out on a message that requires itself, or is spent on a sample that does not fit.
	room int
}

// set gives a field a value, or one more. For a message it returns that message. With no sample
// it takes any value.
func (f *filler) set(message protoreflect.Message, m member, sample string) protoreflect.Message {
	described := message.Descriptor().Fields().ByNumber(protoreflect.FieldNumber(m.number))
	if f.room--; described == nil || f.room <= 0 {
		f.room = 0
		return nil
	}
	switch {
	case m.isMessage() && described.IsList():
		return message.Mutable(described).List().AppendMutable().Message()
	case m.isMessage():
		return message.Mutable(described).Message()
	}
	value, ok := m.sampleValue(sample)
	switch {
	case !ok:
		f.room = 0
	case described.IsList():
		message.Mutable(described).List().Append(value)
	default:
		message.Set(described, value)
	}
	return nil
}

func (m member) sampleValue(sample string) (protoreflect.Value, bool) {
	if m.isEnum() {
		number, _ := strconv.Atoi(sample)
		if sample == "" || m.target.valueNumbered(int32(number)) == nil {
			number = int(m.target.values[len(m.target.values)-1].number)
		}
		return protoreflect.ValueOfInt32(int32(number)), true
	}
	if sample == "" {
		sample = cmp.Or(map[protoreflect.Kind]string{protoreflect.BoolKind: "true", protoreflect.StringKind: "a", protoreflect.BytesKind: "a"}[m.kind], "1")
	}
	return parseScalar(m.kind, sample)
}

// fill sets the required fields at any depth, and for some levels the first other field too.
func (f *filler) fill(message protoreflect.Message, sample string, levels int) {
	if message == nil || f.room <= 0 {
		return
	}
	for i, m := range f.members[message.Descriptor().Index()] {
		described := message.Descriptor().Fields().ByNumber(protoreflect.FieldNumber(m.number))
		switch {
		case described == nil:
		case !message.Has(described) && (m.cardinality == required || i == 0 && levels > 0):
			if _, fits := m.sampleValue(sample); !fits || m.cardinality == required {
				sample = ""
			}
			f.fill(f.set(message, m, sample), sample, levels-1)
		case !message.Has(described) || !m.isMessage():
		case described.IsList():
			for j := range message.Get(described).List().Len() {
				f.fill(message.Get(described).List().Get(j).Message(), "", 0)
			}
		default:
			f.fill(message.Get(described).Message(), "", 0)
		}
	}
}
