package protobuf

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// ruleProbe describes a message that the writer's rules may let through and the reader's may reject.
type ruleProbe struct {
	trail *trail
	// values holds a solver's value or a placeholder for some of the writer's fields at the trail's end.
	values map[*field]any
	// culprit is the reader's field whose rules must fail, or nil for those of a whole message.
	culprit *field
}

type placeholder uint8

const (
	absent placeholder = iota
	anyValue
)

// proveRejection builds the message of a probe, encodes it, and runs each side's rules on what it decodes.
func (c *comparison) proveRejection(writer contract.Side, p ruleProbe) func() *contract.Witness {
	extensions, options := c.extensions, c.options
	return sync.OnceValue(func() *contract.Witness {
		var codecs contract.Pair[*codec]
		codecs[writer] = newCodec(p.trail.roots[writer], extensions[writer])
		data, ok := p.encode(writer, codecs[writer])
		if !ok {
			return nil
		}
		codecs[writer.Other()] = newCodec(p.trail.roots[writer.Other()], extensions[writer.Other()])
		written, _ := codecs[writer].decode(data, false)
		witness := &contract.Witness{Message: written, WrittenWith: writer}
		var views contract.Pair[any]
		if options.Form == contract.JSONForm {
			witness.Message, ok = messageAsJSON(p.trail.roots[writer], written)
			views = contract.Pair[any]{witness.Message, witness.Message}
		} else {
			witness.Bytes = append([]byte{}, data...)
			witness.Read, _ = codecs[writer.Other()].decode(data, false)
			for _, side := range contract.Sides {
				view, err := codecs[side].decode(data, true)
				views[side], ok = view, ok && err == nil
			}
		}
		own := checkRules(p.trail.roots[writer], views[writer])
		theirs := checkRules(p.trail.roots[writer.Other()], views[writer.Other()])
		i := slices.Index(theirs.culprits, p.culprit)
		if !ok || own.unsure || len(own.violations) > 0 || i < 0 {
			return nil
		}
		reader := options.Name(writer.Other())
		witness.Outcome = fmt.Sprintf("the %s schema's rules reject it: %s", reader, theirs.violations[i].Describe())
		return witness
	})
}

func (p ruleProbe) encode(writer contract.Side, c *codec) ([]byte, bool) {
	if c.err != nil {
		return nil, false
	}
	root := dynamicpb.NewMessage(c.root)
	f := ruleFiller{filler: filler{codec: c, room: 10_000}, values: p.values}
	f.target = root
	for _, step := range p.trail.steps {
		f.target = f.set(f.target, step[writer], "")
		if f.target == nil {
			return nil, false
		}
	}
	f.satisfy(root)
	data, err := proto.MarshalOptions{Deterministic: true}.Marshal(root)
	return data, err == nil && f.room > 0
}

// ruleFiller gives a message the values of a probe, and whatever else its rules call for.
type ruleFiller struct {
	filler
	target protoreflect.Message
	values map[*field]any
}

func (f *ruleFiller) satisfy(message protoreflect.Message) {
	index := message.Descriptor().Index()
	members := f.members[index]
	isSet := func(m member) bool { return describedIn(message, m) != nil && message.Has(describedIn(message, m)) }
	wanted := func(m member) any {
		if message != f.target {
			return nil
		}
		return f.values[m.field]
	}
	for _, m := range members {
		switch value := wanted(m); {
		case value == any(absent) || f.room <= 0:
		case value != nil:
			f.put(message, m, value)
		case isSet(m):
		case m.cardinality == required || m.rules != nil && m.rejectedAbsence().Status != solver.Empty:
			f.put(message, m, anyValue)
		}
	}
	for _, each := range f.types[index].rules.groups {
		choices := slices.DeleteFunc(slices.Clone(members), func(m member) bool {
			return !slices.Contains(each.fields, m.name) || wanted(m) == any(absent)
		})
		if each.required && len(choices) > 0 && !slices.ContainsFunc(choices, isSet) {
			f.put(message, choices[0], anyValue)
		}
	}
	for _, m := range members {
		switch {
		case f.room <= 0 || !m.isMessage() || !isSet(m):
		case m.cardinality == repeated:
			list := message.Get(describedIn(message, m)).List()
			for i := range list.Len() {
				f.satisfy(list.Get(i).Message())
			}
		default:
			f.satisfy(message.Get(describedIn(message, m)).Message())
		}
	}
}

func describedIn(message protoreflect.Message, m member) protoreflect.FieldDescriptor {
	return message.Descriptor().Fields().ByNumber(protoreflect.FieldNumber(m.number))
}

// exampleCost keeps a witness to about 200 fields that it needs only to be valid.
const exampleCost = 50

// example returns a solver's value that passes a field's rules.
func (m member) example() any {
	return m.unit.examples.Get(m.field, func() any {
		l := newLowering(m)
		accepted := l.accept(m)
		return l.solve(accepted.domain, accepted.zero.Not(), accepted.value).Value
	})
}

// put sets a field to a solver's value, or to any that passes its rules.
func (f *ruleFiller) put(message protoreflect.Message, m member, value any) {
	if value == any(anyValue) {
		value = m.example()
		f.room -= exampleCost
	}
	value, ok := solver.Concrete(value)
	items, isList := value.([]any)
	if !ok || isList != (m.cardinality == repeated) {
		f.room = 0
		return
	}
	if !isList {
		items = []any{value}
	}
	keys := map[any]bool{}
	for i, item := range items {
		pair, _ := item.([]any)
		if !m.isMap() {
			f.putOne(message, m, item)
			continue
		}
		entry := f.set(message, m, "")
		if entry == nil || len(pair) != 2 {
			return
		}
		if keys[pair[0]] { // the solver does not know that keys differ
			pair[0] = strconv.Itoa(i)
		}
		keys[pair[0]] = true
		for j, part := range m.target.members() {
			f.putOne(entry, part, pair[j])
		}
	}
}

func (f *ruleFiller) putOne(message protoreflect.Message, m member, value any) {
	spelled, family := scalarText(value), m.family()
	if m.isMessage() {
		inner := f.set(message, m, "")
		fields := m.target.members()
		switch {
		case inner == nil:
		case family == "duration" || family == "timestamp":
			seconds, nanos := splitNanoseconds(family, spelled)
			f.putOne(inner, fields[0], strconv.FormatInt(seconds, 10))
			f.putOne(inner, fields[1], strconv.FormatInt(nanos, 10))
		case family == "any" || m.target.isWrapper():
			f.putOne(inner, fields[0], value)
		}
		return
	}
	_, isInteger := integerRanges[m.wireKind()]
	if family == "bytes" {
		spelled = string(textAsBytes(spelled))
	}
	if isInteger {
		spelled = withoutExponent(spelled)
	}
	scalar, ok := parseScalar(m.wireKind(), spelled)
	described := describedIn(message, m)
	f.room--
	switch {
	case !ok || described == nil:
		f.room = 0
	case described.IsList():
		message.Mutable(described).List().Append(scalar)
	case m.hasPresence() || !scalar.Equal(described.Default()):
		message.Set(described, scalar)
	}
}

func withoutExponent(number string) string {
	exact, ok := new(big.Rat).SetString(number)
	if !ok {
		return number
	}
	return exact.RatString()
}
