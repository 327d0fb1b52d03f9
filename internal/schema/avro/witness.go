package avro

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"sync"
	"time"

	wire "github.com/twmb/avro"

	"github.com/contract-gate/contract-gate/contract"
)

// probe describes the message that should show a break: the smallest one with a value at a spot.
type probe struct {
	spot
	// symbol is the value of an enum at the spot.
	symbol string
	// readAs is the logical type under which the reader takes the value at the spot.
	readAs *logical
	// readerName is what the witness calls the reader's schema.
	readerName string
}

func (c *comparison) breaks(writer contract.Side, p probe) contract.Effect {
	schemas := c.schemas
	p.readerName = c.options.Name(writer.Other())
	return contract.Effect{Verdict: contract.Breaks, Prove: sync.OnceValue(func() *contract.Witness { return p.run(writer, schemas) })}
}

// run encodes with one side and decodes with the other. It returns nil if that shows no break.
func (p probe) run(writer contract.Side, schemas contract.Pair[*Schema]) *contract.Witness {
	own, err := schemas[writer].codec()
	if err != nil {
		return nil
	}
	b := builder{probe: p, writer: writer, room: 4096}
	message := b.along(schemas[writer].root, p.steps())
	if b.room < 0 {
		return nil
	}
	data, err := own.Encode(message)
	if err != nil {
		return nil
	}
	written, err := own.decode(data)
	if err != nil {
		return nil
	}
	witness := &contract.Witness{Message: written, WrittenWith: writer, Bytes: append([]byte{}, data...)}
	reader, err := schemas[writer.Other()].codec()
	if err != nil {
		return nil
	}
	readerSide := writer.Other()
	if p.readAs != nil { // most readers resolve by the underlying type and never notice
		reader, err = newCodec(export(schemas[writer].root, map[*avroType]logical{b.leaf: *p.readAs}))
		readerSide = writer
	} else {
		reader.Schema, err = wire.Resolve(own.Schema, reader.Schema)
	}
	if err == nil {
		witness.Read, err = reader.decode(data)
	}
	was, now := p.valueAt(writer, written), p.valueAt(readerSide, witness.Read)
	switch {
	case err != nil:
		witness.Outcome = fmt.Sprintf("the %s schema cannot read it: %s", p.readerName, strings.TrimPrefix(err.Error(), "avro: "))
	case was != now && b.leaf.kind != recordKind:
		witness.Outcome = fmt.Sprintf("written %s, read %s by the %s schema", was, now, p.readerName)
	case p.readAs != nil && strings.HasPrefix(p.readAs.name, "local-") != strings.HasPrefix(b.leaf.logical.name, "local-"):
		witness.Outcome = fmt.Sprintf("written %s, which one schema takes for UTC and the other for the reader's local time", was)
	case p.overflows(b.leaf):
		witness.Outcome = fmt.Sprintf("written %s, which has more digits than the %s schema's %d", was, p.readerName, p.readAs.precision)
	default:
		return nil
	}
	return witness
}

// overflows reports whether the sample of a decimal has more digits than the reader allows.
func (p probe) overflows(written *avroType) bool {
	return p.readAs != nil && p.readAs.standard && written.logical.standard &&
		p.readAs.hasFewerDigitsThan(written.logical)
}

// valueAt returns a side's view of the value at the spot, as JSON.
func (p probe) valueAt(side contract.Side, value any) string {
	for _, s := range p.steps() {
		object, _ := value.(map[string]any)
		switch items, _ := value.([]any); {
		case s.field[side] != nil:
			value = object[s.field[side].name]
		case s != (step{}):
		case len(items) > 0:
			value = items[0]
		default:
			value = object[sampleKey]
		}
	}
	text, _ := json.Marshal(value) // a view is always a JSON value
	return string(text)
}

const sampleKey = "key"

// builder makes values in the form that the library encodes.
type builder struct {
	probe
	writer contract.Side
	// leaf is the type at the spot.
	leaf *avroType
	// room counts values and the bytes of fixed types. It runs out on a record that must contain
	// itself, and on a message too large to show.
	room int
	open []*avroType
}

func tagged(union, branch *avroType, value any) any {
	if union.kind != unionKind || branch.kind == nullKind {
		return value
	}
	return map[string]any{branch.tag(): value}
}

// along returns a value of a type that goes along the steps.
func (b *builder) along(t *avroType, steps []step) any {
	if len(steps) == 0 {
		b.leaf = t
		return b.telling(t)
	}
	if branch := steps[0].branch[b.writer]; branch != nil {
		return tagged(t, branch, b.along(branch, steps[1:]))
	}
	switch t.kind {
	case arrayKind:
		return []any{b.along(t.element, steps[1:])}
	case mapKind:
		return map[string]any{sampleKey: b.along(t.element, steps[1:])}
	}
	record := map[string]any{}
	for _, f := range t.fields {
		if f == steps[0].field[b.writer] {
			record[f.name] = b.along(f.of, steps[1:])
		} else {
			record[f.name] = b.smallest(f.of)
		}
	}
	return record
}

// telling returns a value that a wrong reading of a type would change.
func (b *builder) telling(t *avroType) any {
	const beyondFloat = 1<<24 + 1
	switch {
	case b.symbol != "":
		return b.symbol
	case b.overflows(t):
		digits, _ := new(big.Rat).SetString(fmt.Sprintf("%se-%d", strings.Repeat("9", b.readAs.precision+1), t.logical.scale))
		return digits
	case (t.kind == intKind || t.kind == longKind) && !t.logical.standard:
		return beyondFloat
	}
	return b.smallest(t)
}

var sampleTime = time.Date(2025, time.January, 31, 12, 0, 0, 0, time.UTC)

func (b *builder) smallest(t *avroType) any {
	if b.room -= 1 + t.size; b.room < 0 {
		return nil
	}
	if t.logical.standard {
		switch name := t.logical.name; {
		case t.logical.isTimestamp() || name == "date":
			return sampleTime
		case strings.HasPrefix(name, "time-"):
			return 12 * time.Hour
		case name == uuidName:
			return "3f2b8c1e-5d47-4a9b-8c10-6e7f0a1b2c3d"
		case strings.HasSuffix(name, decimalName):
			digits, _ := new(big.Rat).SetString(fmt.Sprintf("%se-%d", "1234"[:min(4, cmp.Or(t.logical.precision, 4))], t.logical.scale))
			return digits
		}
	}
	switch t.kind {
	case recordKind:
		b.open = append(b.open, t)
		record := map[string]any{}
		for _, f := range t.fields {
			record[f.name] = b.smallest(f.of)
		}
		b.open = b.open[:len(b.open)-1]
		return record
	case unionKind:
		if len(t.branches) == 0 { // it has no value
			b.room = -1
			return nil
		}
		branch := slices.MinFunc(t.branches, func(x, y *avroType) int { return b.weight(x) - b.weight(y) })
		return tagged(t, branch, b.smallest(branch))
	case enumKind:
		if len(t.symbols) > 0 {
			return t.symbols[0].Text
		}
	case fixedKind:
		return make([]byte, t.size)
	}
	return map[string]any{
		booleanKind: true, intKind: 7, longKind: 7, floatKind: 12.5, doubleKind: 12.5, bytesKind: []byte("example"),
		stringKind: "example", arrayKind: []any{}, mapKind: map[string]any{},
	}[t.kind]
}

// weight ranks the branches of a union: null first, and last a record that is being built.
func (b *builder) weight(t *avroType) int {
	switch {
	case t.kind == nullKind:
		return 0
	case slices.Contains(b.open, t):
		return 2
	}
	return 1
}
