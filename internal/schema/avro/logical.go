package avro

import (
	"fmt"
	"strconv"
	"strings"
)

// logical is what a type's values mean.
type logical struct {
	name             string
	precision, scale int
	// known is set when the specification defines it on this type. Readers ignore any other.
	known bool
}

const (
	decimalName = "decimal"
	uuidName    = "uuid"
)

func (l logical) String() string {
	if l.name == decimalName && l.known {
		return fmt.Sprintf("decimal(%d, %d)", l.precision, l.scale)
	}
	return l.name
}

func (l logical) isTimestamp() bool { return l.known && strings.Contains(l.name, "timestamp-") }

func (c *compiler) logicalOf(t *avroType) logical {
	l := logical{name: t.at.Get("logicalType").Scalar()}
	switch strings.TrimPrefix(l.name, "local-") {
	case "date", "time-millis":
		l.known = t.kind == intKind
	case "time-micros", "timestamp-millis", "timestamp-micros", "timestamp-nanos":
		l.known = t.kind == longKind
	case uuidName:
		l.known = t.kind == stringKind || t.kind == fixedKind && t.size == 16
	case "duration":
		l.known = t.kind == fixedKind && t.size == 12
	case "big-decimal":
		l.known = t.kind == bytesKind
	case decimalName:
		const mostDigits = 1000
		l.precision, _ = strconv.Atoi(t.at.Get("precision").Scalar())
		l.scale, _ = strconv.Atoi(t.at.Get("scale").Scalar())
		l.known = (t.kind == bytesKind || t.kind == fixedKind) && l.precision > 0 && l.precision <= mostDigits && l.scale >= 0 && l.scale <= l.precision
	default:
		return l
	}
	if !l.known {
		c.report(t.at.Get("logicalType"), "check its underlying type, and a decimal's precision and scale",
			"the logical type %s does not fit this %s, so readers ignore it", l.name, t.kind)
	}
	return l
}

// keepsMeaning reports whether a reader takes a writer's values for what they are.
func (l logical) keepsMeaning(reader logical) bool {
	switch {
	case !l.known || !reader.known:
		return l.known == reader.known || l.known && l.name == uuidName
	case l.name == decimalName && reader.name == decimalName:
		return l.scale == reader.scale && l.precision <= reader.precision
	}
	return l.name == reader.name
}
