package avro

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	wire "github.com/twmb/avro"
)

// export writes a type as one self-contained schema, without its documentation. A type in
// reinterpreted gets another logical type.
func export(root *avroType, reinterpreted map[*avroType]logical) string {
	return exportAs(root, reinterpreted, false)
}

// exportAs can abridge the text for a digest, by writing an inner type as its own digest.
func exportAs(root *avroType, reinterpreted map[*avroType]logical, abridged bool) string {
	written := map[*avroType]bool{}
	var write func(t *avroType) any
	write = func(t *avroType) any {
		if written[t] {
			return absolute(t.name)
		}
		if abridged && t != root && t.summary != nil {
			return t.summary.digest()
		}
		if t.kind == unreadKind {
			return map[string]any{"unread": t.gap.What} // for the digest
		}
		if t.kind == unionKind {
			branches := make([]any, len(t.branches))
			for i, branch := range t.branches {
				branches[i] = write(branch)
			}
			return branches
		}
		out := map[string]any{"type": t.kind}
		if t.name != "" {
			written[t], out["name"], out["namespace"] = true, shortName(t.name), namespaceOf(t.name)
			setAliases(out, t.aliases)
		}
		if t.oneWay {
			out["one-way"] = true // for the digest
		}
		if faults := t.faults(); len(faults) > 0 {
			out["faults"] = faults // for the digest
		}
		meaning, changed := reinterpreted[t]
		if !changed {
			meaning = t.logical
		}
		switch {
		case meaning.standard && meaning.name == decimalName:
			out["logicalType"], out["precision"], out["scale"] = meaning.name, meaning.precision, meaning.scale
		case meaning.standard:
			out["logicalType"] = meaning.name
		case meaning.name != "":
			out["ignoredLogicalType"] = []any{meaning.name, meaning.precision, meaning.scale} // for the digest
		}
		if meaning.connect != "" {
			out["connect"] = []string{meaning.describe(), t.allowedValues().Scalar()} // for the digest
		}
		switch t.kind {
		case arrayKind:
			out["items"] = write(t.element)
		case mapKind:
			out["values"] = write(t.element)
		case fixedKind:
			out["size"] = t.size
		case enumKind:
			if out["symbols"] = t.at.Get("symbols").Value(); t.fallback != nil {
				out["default"] = t.fallback.Value()
			}
		case recordKind:
			fields := make([]any, len(t.fields))
			for i, f := range t.fields {
				field := map[string]any{"name": f.name, "type": write(f.of)}
				if setAliases(field, f.aliases); f.fallback != nil {
					field["default"] = f.fallback.Value()
				}
				fields[i] = field
			}
			out["fields"] = fields
		}
		if len(out) == 1 {
			return t.kind
		}
		return out
	}
	text, _ := json.Marshal(write(root)) // it is all JSON values
	return string(text)
}

// absolute returns a full name in a form that means the same inside any namespace.
func absolute(name string) string {
	if strings.Contains(name, ".") {
		return name
	}
	return "." + name
}

func setAliases(out map[string]any, aliases []string) {
	if len(aliases) > 0 {
		out["aliases"] = aliases
	}
}

// codec encodes and decodes with twmb/avro.
type codec struct{ *wire.Schema }

func newCodec(schema string) (codec, error) {
	parsed, err := wire.Parse(schema, wire.WithLaxNames(func(string) error { return nil }))
	return codec{parsed}, err
}

func (c codec) decode(data []byte) (any, error) {
	var value any
	rest, err := c.Decode(data, &value)
	if err != nil {
		return nil, err
	}
	if len(rest) > 0 {
		return nil, errors.New("bytes are left over after the message")
	}
	return readable(value), nil
}

// readable turns what the library decodes into JSON values, with logical types as people read them.
func readable(value any) any {
	switch value := value.(type) {
	case nil, bool, string:
		return value
	case []any:
		for i, item := range value {
			value[i] = readable(item)
		}
		return value
	case map[string]any:
		for name, item := range value {
			value[name] = readable(item)
		}
		return value
	case []byte:
		letters := make([]rune, len(value)) // Avro's JSON has a code point for each byte
		for i, b := range value {
			letters[i] = rune(b)
		}
		return string(letters)
	case [16]byte:
		return fmt.Sprintf("%x-%x-%x-%x-%x", value[:4], value[4:6], value[6:8], value[8:10], value[10:])
	case time.Time:
		return value.UTC().Format("2006-01-02T15:04:05.000000000Z")
	case *big.Rat:
		places, _ := value.FloatPrec()
		return json.Number(value.FloatString(places))
	case int32, int64:
		return json.Number(fmt.Sprint(value))
	case float32:
		return number(float64(value), 32)
	case float64:
		return number(value, 64)
	}
	return fmt.Sprint(value)
}

func number(value float64, bits int) any {
	format := byte('f')
	if size := math.Abs(value); size > 1e21 || size != 0 && size < 1e-6 {
		format = 'e'
	}
	text := strconv.FormatFloat(value, format, -1, bits)
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return text
	}
	return json.Number(text)
}
