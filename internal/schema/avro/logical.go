package avro

import (
	"cmp"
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
	// known is set when the specification or Kafka Connect defines it on this type. Readers ignore any other.
	known bool
	// standard is set for a known one that the specification defines, and textual for one in a string.
	standard, textual bool

	// connect is the type's connect.name, and implied is set when nothing else gives the meaning.
	connect string
	implied bool
	// contrary is what connect.name means, where logicalType says something else.
	contrary string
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

// describe returns the meaning as the schema spells it.
func (l logical) describe() string {
	switch {
	case l.connect == "" || l.connect == l.name:
		return l.String()
	case l.contrary != "" && l.contrary != l.connect:
		return fmt.Sprintf("%s (%s as %s)", l, l.connect, l.contrary)
	}
	return fmt.Sprintf("%s (%s)", l, l.connect)
}

func (l logical) isTimestamp() bool { return l.standard && strings.Contains(l.name, "timestamp-") }

func (l logical) isLegalDecimal() bool {
	const mostDigits = 1000
	return l.precision > 0 && l.precision <= mostDigits && l.scale >= 0 && l.scale <= l.precision
}

func (c *compiler) logicalOf(t *avroType) logical {
	stated, specified := statedMeaning(t)
	l := withConnect(stated, t)
	// Connect's converters write a decimal that Avro does not allow where they have no other.
	excused := l.known && l.name == stated.name
	if specified && !stated.known && !excused {
		c.report(t.at.Get("logicalType"), "check its underlying type, and a decimal's precision and scale",
			"the logical type %s does not fit this %s, so readers ignore it", stated.name, t.kind)
	}
	return l
}

// statedMeaning reads a type's logicalType, and says whether the specification has one of that name.
func statedMeaning(t *avroType) (l logical, specified bool) {
	l = logical{name: t.at.Get("logicalType").Scalar()}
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
		l.precision, l.scale = count(t.at.Get("precision")), count(t.at.Get("scale"))
		l.known = (t.kind == bytesKind || t.kind == fixedKind) && l.isLegalDecimal()
	default:
		return l, false
	}
	l.standard, l.textual = l.known, l.known && (t.kind == stringKind || l.name == uuidName)
	return l, true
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

// differsFrom is false for one meaning that is stated by logicalType, by connect.name or by both.
func (l logical) differsFrom(other logical) bool {
	if l.connect == "" || other.connect == "" {
		l.connect, other.connect = "", ""
	}
	l.implied = other.implied
	return l != other
}

// mayDifferFrom reports whether two logical types differ of which nothing is known.
func (l logical) mayDifferFrom(reader logical) bool {
	return !l.known && !reader.known && l.name != "" && reader.name != "" && l.differsFrom(reader)
}

func (l logical) hasFewerDigitsThan(reader logical) bool {
	decimals := l.known && reader.known && l.name == decimalName && reader.name == decimalName
	return decimals && l.scale == reader.scale && l.precision < reader.precision
}

// keepsMeaning reports whether a reader takes a writer's values for what they are.
func (l logical) keepsMeaning(reader logical) bool {
	if !l.known || !reader.known {
		return l.known == reader.known || l.textual
	}
	sameForConnect := cmp.Or(l.contrary, l.String()) == cmp.Or(reader.contrary, reader.String())
	return l.String() == reader.String() && sameForConnect
}
