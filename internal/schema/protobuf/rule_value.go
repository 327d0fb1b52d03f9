package protobuf

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// valueRules lowers the rules for a single value.
func (l *lowering) valueRules(m member, set *ruleSet) solver.Formula {
	family := m.family()
	// A map's entry does not say that a type which is missing is an enum.
	if m.unresolved() && set.family == "enum" {
		family = set.family
	}
	if set.family != "" && set.family != family {
		return l.misplaced(set)
	}
	parts := []solver.Formula{l.numberRange(set)}
	for _, r := range set.rules {
		switch {
		case r.opaque || r.name == "defined_only" && !m.isEnum():
			parts = append(parts, l.opaque(r.String()))
		case r.name == "const" || r.name == "in":
			parts = append(parts, l.Enum(operandValues(family, r)...))
		case r.name == "not_in":
			parts = append(parts, l.Enum(operandValues(family, r)...).Not())
		case r.name == "defined_only":
			parts = append(parts, l.definedValues(m))
		case r.name == "finite":
			parts = append(parts, l.Types(contract.Number))
		case family == "string":
			parts = append(parts, l.stringRule(r, set))
		case family == "bytes":
			parts = append(parts, l.bytesRule(r))
		}
	}
	return l.And(parts...)
}

func operandValues(family string, r rule) []any {
	values := make([]any, len(r.operands))
	for i, operand := range r.operands {
		switch family {
		case "string", "any":
			values[i] = operand
		case "bytes":
			values[i] = bytesAsText(operand)
		case "bool":
			values[i] = operand == "true"
		default:
			values[i] = json.Number(operand)
		}
	}
	return values
}

// find returns the first rule that is understood and has one of some names, or nil.
func (s *ruleSet) find(names ...string) *rule {
	for i, r := range s.rules {
		if !r.opaque && slices.Contains(names, r.name) {
			return &s.rules[i]
		}
	}
	return nil
}

// limits returns the lower and the upper limit, of which either may be nil. They are reversed when
// the upper one is the lesser, which both libraries take for the values outside the two.
func (s *ruleSet) limits() (lower, upper *rule, reversed bool) {
	lower, upper = s.find("gt", "gte"), s.find("lt", "lte")
	if lower == nil || upper == nil {
		return lower, upper, false
	}
	least, _ := new(big.Rat).SetString(lower.operands[0]) // both were checked when they were read
	most, _ := new(big.Rat).SetString(upper.operands[0])
	return lower, upper, most.Cmp(least) < 0
}

func (l *lowering) numberRange(set *ruleSet) solver.Formula {
	lower, upper, reversed := set.limits()
	if reversed {
		return l.Or(l.limit(lower), l.limit(upper))
	}
	return l.And(l.limit(lower), l.limit(upper))
}

func (l *lowering) limit(r *rule) solver.Formula {
	if r == nil {
		return solver.Anything
	}
	limit := solver.ParseDecimal(r.operands[0])
	var within solver.Formula
	infinity := "+Inf"
	switch r.name {
	case "gte":
		within = l.AtLeast(limit)
	case "gt":
		within = l.AtMost(limit).Not()
	case "lte":
		within, infinity = l.AtMost(limit), "-Inf"
	default:
		within, infinity = l.AtLeast(limit).Not(), "-Inf"
	}
	return l.Or(l.And(l.Types(contract.Number), within), l.Enum(infinity))
}

// bound gives a shape the limits and the format that a set states.
func (s *ruleSet) bound(shape *contract.Shape) {
	if s == nil || s.exempt == exemptAlways {
		return
	}
	lower, upper, reversed := s.limits()
	isNumber := shape.Types.Only(contract.Number) && !reversed
	if isNumber && lower != nil {
		least, _ := strconv.ParseFloat(lower.operands[0], 64)
		shape.Minimum = max(shape.Minimum, least)
	}
	if isNumber && upper != nil {
		most, _ := strconv.ParseFloat(upper.operands[0], 64)
		shape.Maximum = min(shape.Maximum, most)
	}
	for _, r := range s.rules {
		size := -1
		switch {
		case r.opaque:
		case slices.Contains([]string{"len", "max_len", "len_bytes", "max_bytes"}, r.name):
			size = r.count()
		case s.family == "bytes" && byteFormats[r.name] != nil:
			size = slices.Max(byteFormats[r.name])
		case r.name == "uuid":
			shape.Format = contract.UUID
		}
		if size >= 0 && (shape.MaxSize < 0 || size < shape.MaxSize) {
			shape.MaxSize = size
		}
	}
}
