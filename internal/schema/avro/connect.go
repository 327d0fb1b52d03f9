package avro

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// The attributes in which Kafka Connect's converters state what a value means.
const (
	connectName       = "connect.name"
	connectParameters = "connect.parameters"
)

const (
	connectDecimal = "org.apache.kafka.connect.data.Decimal"
	debeziumEnum   = "io.debezium.data.Enum"
	debeziumSet    = "io.debezium.data.EnumSet"
)

// connectType is a logical type of Kafka Connect or Debezium.
type connectType struct {
	// kind is the type that holds its values.
	kind string
	// equivalent is the logical type of Avro that means the same, if there is one.
	equivalent string
}

var connectTypes = map[string]connectType{
	"org.apache.kafka.connect.data.Date":      {intKind, "date"},
	"org.apache.kafka.connect.data.Time":      {intKind, "time-millis"},
	"org.apache.kafka.connect.data.Timestamp": {longKind, "timestamp-millis"},
	connectDecimal: {bytesKind, decimalName},

	"io.debezium.time.Date":           {intKind, "date"},
	"io.debezium.time.Year":           {kind: intKind},
	"io.debezium.time.Time":           {intKind, "time-millis"},
	"io.debezium.time.MicroTime":      {longKind, "time-micros"},
	"io.debezium.time.NanoTime":       {kind: longKind},
	"io.debezium.time.Timestamp":      {longKind, "timestamp-millis"},
	"io.debezium.time.MicroTimestamp": {longKind, "timestamp-micros"},
	"io.debezium.time.NanoTimestamp":  {longKind, "timestamp-nanos"},
	"io.debezium.time.MicroDuration":  {kind: longKind},
	"io.debezium.time.NanoDuration":   {kind: longKind},
	"io.debezium.time.ZonedTime":      {kind: stringKind},
	"io.debezium.time.ZonedTimestamp": {kind: stringKind},
	"io.debezium.time.IsoDate":        {kind: stringKind},
	"io.debezium.time.IsoTime":        {kind: stringKind},
	"io.debezium.time.IsoTimestamp":   {kind: stringKind},
	"io.debezium.time.Interval":       {kind: stringKind},
	"io.debezium.data.Uuid":           {stringKind, uuidName},
	"io.debezium.data.Json":           {kind: stringKind},
	"io.debezium.data.Xml":            {kind: stringKind},
	"io.debezium.data.Bits":           {kind: bytesKind},
	debeziumEnum:                      {kind: stringKind},
	debeziumSet:                       {kind: stringKind},
}

// connectMeaning returns what a type's connect.name says by itself.
func connectMeaning(t *avroType) logical {
	name := t.at.Get(connectName).Scalar()
	l := logical{name: name, connect: name, implied: true}
	row := connectTypes[name]
	fits := row.kind == t.kind || name == connectDecimal && t.kind == fixedKind
	if !fits {
		return l
	}
	l.name = cmp.Or(row.equivalent, name)
	l.known, l.standard, l.textual = true, row.equivalent != "", t.kind == stringKind
	if name == connectDecimal {
		const unstatedPrecision = 64 // as Confluent's converter writes it
		parameters := t.at.Get(connectParameters)
		l.scale = parameter(cmp.Or(parameters.Get("scale"), t.at.Get("scale")), 0)
		precision := cmp.Or(t.at.Get("precision"), parameters.Get("connect.decimal.precision"))
		l.precision = parameter(precision, unstatedPrecision)
		l.standard = l.isLegalDecimal() // Connect allows any scale, even a negative one
	}
	return l
}

func parameter(n *syntax.Node, fallback int) int {
	value, err := strconv.Atoi(n.Scalar())
	if err != nil {
		return fallback
	}
	return value
}

// withConnect adds what a type's connect.name says to what its logicalType does.
func withConnect(stated logical, t *avroType) logical {
	connect := connectMeaning(t)
	switch {
	case connect.name == "":
		return stated
	case stated.name == "" || !stated.known && connect.known:
		return connect
	case connect.known && connect.String() != stated.String():
		stated.contrary = connect.String()
	}
	stated.connect = connect.connect
	return stated
}

// allowedValues returns where one of Debezium's enums lists its values, or nil.
func (t *avroType) allowedValues() *syntax.Node {
	if t.logical.connect != debeziumEnum && t.logical.connect != debeziumSet {
		return nil
	}
	return t.at.At(connectParameters, "allowed")
}

// compareAllowedValues holds one of Debezium's enums to its values. Any of them decodes, since it
// is a string.
func (c *comparison) compareAllowedValues(types contract.Pair[*avroType], s spot) {
	lists := contract.Both(types, (*avroType).allowedValues)
	if lists == (contract.Pair[*syntax.Node]{}) {
		return
	}
	s.at = contract.Both(types, func(t *avroType) *syntax.Node { return cmp.Or(t.allowedValues(), t.at) })
	values := contract.Both(lists, func(n *syntax.Node) []string { return strings.Split(n.Scalar(), ",") })
	lost := strings.Join(onlyIn(values[contract.Old], values[contract.New]), ", ")
	gained := strings.Join(onlyIn(values[contract.New], values[contract.Old]), ", ")
	switch {
	case lists[contract.Old] == nil:
		c.add(s.change(contract.ValuesNarrowed, "", gained, "%s now allows only %s", s.subject(), gained))
	case lists[contract.New] == nil:
		c.add(s.change(contract.ValuesWidened, lost, "", "%s no longer lists its allowed values", s.subject()))
	case lost != "" && gained != "":
		c.add(s.change(contract.ValuesChanged, lost, gained, "%s lost %s and gained %s", s.subject(), lost, gained))
	case lost != "":
		c.add(s.change(contract.ValuesNarrowed, lost, "", "%s lost the value %s", s.subject(), lost))
	case gained != "":
		change := s.change(contract.ValuesWidened, "", gained, "%s gained the value %s", s.subject(), gained)
		change.Routines = []contract.Routine{contract.EnumValueAdded}
		c.add(change)
	}
}

// onlyIn returns the values that others lacks, in order.
func onlyIn(values, others []string) []string {
	sorted := slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Sorted(slices.Values(values)), func(value string) bool {
		_, found := slices.BinarySearch(sorted, value)
		return found
	})
}
