package avro_test

import (
	"fmt"
	"testing"

	"github.com/contract-gate/contract-gate/contract"
)

func connect(kind, name string, more ...string) string {
	return with(fmt.Sprintf(`{"type": %q, "connect.version": 1, "connect.name": %q}`, kind, name), more...)
}

func debezium(kind, name string, more ...string) string {
	return connect(kind, "io.debezium."+name, more...)
}

func connectDecimal(parameters string, more ...string) string {
	decimal := connect("bytes", "org.apache.kafka.connect.data.Decimal", `"connect.parameters": {`+parameters+`}`)
	return with(decimal, more...)
}

func allowing(values string) string {
	return debezium("string", "data.Enum", `"connect.parameters": {"allowed": "`+values+`"}`)
}

const (
	inMillis  = `"logicalType": "timestamp-millis"`
	asDecimal = `"logicalType": "decimal", "precision": 9, "scale": 2`
)

var (
	millis, micros = debezium("long", "time.Timestamp"), debezium("long", "time.MicroTimestamp")
	connectMillis  = connect("long", "org.apache.kafka.connect.data.Timestamp")
	cents          = connectDecimal(`"scale": "2"`)
)

func TestConnectNameIsALogicalType(t *testing.T) {
	const retyped = contract.FieldRetyped
	for name, test := range map[string]struct {
		older, newer      string
		kind              contract.ChangeKind
		backward, forward contract.Verdict
	}{
		"unit":              {millis, micros, retyped, breaks, breaks},
		"unit in a union":   {union(`"null"`, millis), union(`"null"`, micros), retyped, breaks, breaks},
		"unit and width":    {debezium("int", "time.Time"), debezium("long", "time.MicroTime"), retyped, breaks, breaks},
		"unit of no Avro":   {debezium("long", "time.MicroDuration"), debezium("long", "time.NanoDuration"), retyped, breaks, breaks},
		"unit dropped":      {micros, `"long"`, retyped, breaks, breaks},
		"against Avro's":    {micros, logical("long", "timestamp-millis"), retyped, breaks, breaks},
		"one unit":          {millis, with(connectMillis, inMillis), retyped, safe, safe},
		"contradiction":     {with(millis, inMillis), with(micros, inMillis), retyped, breaks, breaks},
		"text made plain":   {debezium("string", "data.Json"), `"string"`, retyped, safe, breaks},
		"unknown names":     {connect("long", "acme.Cents"), connect("long", "acme.Euros"), retyped, unknown, unknown},
		"scale":             {cents, connectDecimal(`"scale": "4"`), retyped, breaks, breaks},
		"negative scale":    {connectDecimal(`"scale": "-2"`), connectDecimal(`"scale": "-3"`), retyped, breaks, breaks},
		"precision":         {cents, connectDecimal(`"scale": "2", "connect.decimal.precision": "9"`), retyped, breaks, breaks},
		"only Connect's":    {with(cents, asDecimal), connectDecimal(`"scale": "3"`, asDecimal), retyped, breaks, breaks},
		"enum value added":  {allowing("a,b"), allowing("a,b,c"), contract.ValuesWidened, safe, safe},
		"enum value lost":   {allowing("a,b"), allowing("b"), contract.ValuesNarrowed, safe, safe},
		"enum list lost":    {allowing("a,b"), debezium("string", "data.Enum"), contract.ValuesWidened, safe, safe},
		"enum list gained":  {debezium("string", "data.Enum"), allowing("a,b"), contract.ValuesNarrowed, safe, safe},
		"enum value traded": {allowing("a,b"), allowing("a,c"), contract.ValuesChanged, safe, safe},
	} {
		changes := compare(valid(t, holding(test.older)), valid(t, holding(test.newer)))
		if len(changes) != 1 {
			t.Errorf("%s: have %+v, want one change", name, changes)
			continue
		}
		c := changes[0]
		if c.Kind != test.kind || c.Backward.Verdict != test.backward || c.Forward.Verdict != test.forward {
			t.Errorf("%s: have %s, backward %d, forward %d", name, c.Kind, c.Backward.Verdict, c.Forward.Verdict)
		}
		if c.Before == c.After {
			t.Errorf("%s: a waiver cannot tell the sides apart, which are both %q", name, c.Before)
		}
	}
}

func TestOneMeaningMayBeSpeltInManyWays(t *testing.T) {
	for _, pair := range [][2]string{
		{connectMillis, with(connectMillis, inMillis)},
		{logical("long", "timestamp-millis"), with(connectMillis, inMillis)},
		{micros, logical("long", "timestamp-micros")},
		{cents, with(cents, `"logicalType": "decimal", "precision": 64, "scale": 2`)},
		{cents, with(cents, `"logicalType": "decimal"`)},
		{decimal("9", "2"), with(cents, asDecimal)},
		{cents, connectDecimal(`"scale": "2", "__debezium.source.column.type": "NUMERIC"`)},
		{allowing("a,b"), allowing("b,a")},
		{x, with(x, `"connect.name": "X"`)},
	} {
		changes := compare(valid(t, holding(pair[0])), valid(t, holding(pair[1])))
		if len(changes) > 0 {
			t.Errorf("%s\n%s\nhave %q, want no change", pair[0], pair[1], changes[0].Summary)
		}
	}
}

func TestChangedUnitHasAWitness(t *testing.T) {
	witness := compare(valid(t, holding(millis)), valid(t, holding(micros)))[0].Backward.Prove()
	const want = `written "2025-01-31T12:00:00.000000000Z", read "1970-01-21T02:52:04.800000000Z" by the new schema`
	if witness == nil || witness.Outcome != want {
		t.Errorf("have %+v, want %s", witness, want)
	}
}

func TestConnectNameIsNoPartOfAFingerprint(t *testing.T) {
	removal := compare(valid(t, holding(millis)), valid(t, record("A")))[0]
	if removal.Before != "long" {
		t.Errorf("have %q, want long", removal.Before)
	}
}

func TestAllowedNullDoesNotHideALostDefault(t *testing.T) {
	options := contract.CompareOptions{Allow: []contract.Routine{contract.MadeNullable}}
	changes := contract.Compare(valid(t, holding(`"int"`, `"default": 0`)), valid(t, holding(`["int", "null"]`)), options)
	if len(changes) != 2 || changes[1].Kind != contract.FieldRequiredness {
		t.Errorf("have %+v, want a new type and a lost default", changes)
	}
}

func TestDefaultMayChangeItsNotation(t *testing.T) {
	const doubles = `{"type": "array", "items": "double"}`
	older, newer := holding(doubles, `"default": [1e3, 0]`), holding(doubles, `"default": [1000.0, 0.0]`)
	changes := compare(valid(t, older), valid(t, newer))
	if len(changes) > 0 {
		t.Errorf("have %q, want no change", changes[0].Summary)
	}
}
