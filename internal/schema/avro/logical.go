package avro

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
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
	switch l.name {
	case "date", "time-millis":
		l.known = t.kind == intKind
	case "time-micros", "timestamp-millis", "timestamp-micros", "timestamp-nanos",
		"local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos":
		l.known = t.kind == longKind
	case uuidName:
		l.known = t.kind == stringKind || t.kind == fixedKind && t.size == 16
	case "duration":
		l.known = t.kind == fixedKind && t.size == 12
	case "big-decimal":
		l.known = t.kind == bytesKind
	case decimalName:
		const mostDigits = 1000
		l.precision, l.scale = count(t.at.Get("precision")), count(t.at.Get("scale"))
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

// count reads a whole number in any notation. An absent one is 0, and anything else is negative.
func count(n *syntax.Node) int {
	if n.Scalar() == "" {
		return 0
	}
	value, err := strconv.ParseFloat(n.Text, 64)
	if err != nil || value != math.Trunc(value) || math.Abs(value) > math.MaxInt32 {
		return -1
	}
	return int(value)
}

// unknownMeaning is the effect of a change between two logical types that readers may define themselves.
var unknownMeaning = contract.Effect{Verdict: contract.Unknown, Reason: "it is not known what these logical types mean"}

// mayDifferFrom reports whether two logical types differ that the specification does not define.
func (l logical) mayDifferFrom(reader logical) bool {
	return !l.known && !reader.known && l.name != "" && reader.name != "" && l != reader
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
