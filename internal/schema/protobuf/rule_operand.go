package protobuf

import (
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// operandType says what a rule is set to.
type operandType uint8

const (
	ownValue operandType = iota + 1 // a value of the field's type
	ownValues
	count
	flag
	text
	word
)

type ruleTypes map[string]operandType

var (
	listRules  = ruleTypes{"const": ownValue, "in": ownValues, "not_in": ownValues}
	rangeRules = listRules.with(ruleTypes{"lt": ownValue, "lte": ownValue, "gt": ownValue, "gte": ownValue})
	floatRules = rangeRules.with(ruleTypes{"finite": flag})
	bytesRules = listRules.with(ruleTypes{
		"len": count, "min_len": count, "max_len": count, "pattern": text, "prefix": text, "suffix": text,
		"contains": text, "ip": flag, "ipv4": flag, "ipv6": flag, "uuid": flag,
	})
	stringRules = bytesRules.with(formatRules()).with(ruleTypes{
		"len_bytes": count, "min_bytes": count, "max_bytes": count, "not_contains": text,
		"well_known_regex": word, "strict": word,
	})

	// families holds the rules that are understood, for each type. Any other is opaque.
	families = map[string]ruleTypes{
		"int32": rangeRules, "sint32": rangeRules, "sfixed32": rangeRules, "uint32": rangeRules, "fixed32": rangeRules,
		"int64": rangeRules, "sint64": rangeRules, "sfixed64": rangeRules, "uint64": rangeRules, "fixed64": rangeRules,
		"float": floatRules, "double": floatRules, "duration": rangeRules, "timestamp": rangeRules,
		"bool": listRules, "any": listRules, "string": stringRules, "bytes": bytesRules, "field_mask": nil,
		"enum":     listRules.with(ruleTypes{"defined_only": flag}),
		"repeated": {"min_items": count, "max_items": count, "unique": flag},
		"map":      {"min_pairs": count, "max_pairs": count},
	}
)

func (t ruleTypes) with(more ruleTypes) ruleTypes {
	all := maps.Clone(t)
	maps.Copy(all, more)
	return all
}

// readRule reads one of a family's rules. It returns none for one that is turned off.
func readRule(family, name string, rules *optionValue) []rule {
	values := []*optionValue{rules.get(name)}
	r, wanted := rule{name: name, at: values[0].at}, families[family][name]
	if wanted == ownValues {
		values = rules.all(name)
	}
	isFlag := wanted == flag || name == "lt_now" || name == "gt_now" // when on, these two depend on the clock
	if isFlag && slices.Contains([]string{"false", "False", "f", "0"}, values[0].text) {
		return nil
	}
	var shown []string
	for _, v := range values {
		operand, ok := readOperand(family, wanted, v)
		if !ok {
			return []rule{opaqueRule(name, rules.all(name))}
		}
		r.operands = append(r.operands, operand)
		shown = append(shown, showOperand(family, operand, v))
	}
	slices.Sort(shown)
	r.shown = strings.Join(slices.Compact(shown), ", ")
	if wanted == ownValues {
		r.shown = "[" + r.shown + "]"
	}
	return []rule{r}
}

func readOperand(family string, wanted operandType, v *optionValue) (string, bool) {
	isOwn := wanted == ownValue || wanted == ownValues
	switch {
	case wanted == 0:
		return "", false
	case wanted == word:
		return v.text, true
	case wanted == flag:
		return "true", v.isTrue()
	case wanted == text || isOwn && (family == "string" || family == "bytes" || family == "any"):
		return v.text, v.quoted
	case v.quoted:
		return "", false
	case wanted == count:
		_, err := strconv.ParseUint(v.text, 10, 64)
		return v.text, err == nil
	case family == "bool":
		return strconv.FormatBool(v.isTrue()), true
	case family == "float" || family == "double":
		return readFloat(v.text, family == "float")
	case family == "duration" || family == "timestamp":
		return readTime(v)
	}
	_, ok := new(big.Int).SetString(v.text, 10)
	return v.text, ok
}

// readFloat rounds a number as its type does, so that equal limits are written alike.
func readFloat(written string, single bool) (string, bool) {
	bits := 64
	if single {
		bits = 32
	}
	number, err := strconv.ParseFloat(written, bits)
	return strconv.FormatFloat(number, 'g', -1, bits), err == nil && !math.IsInf(number, 0) && !math.IsNaN(number)
}

func readTime(v *optionValue) (string, bool) {
	parts := map[string]int64{}
	for _, part := range v.parts {
		number, ok := parseScalar(protoreflect.Int64Kind, part.text)
		if !ok || part.name != "seconds" && part.name != "nanos" {
			return "", false
		}
		parts[part.name] = number.Int()
	}
	return nanoseconds(parts["seconds"], parts["nanos"]), v.text == ""
}

var nanosPerSecond = big.NewInt(int64(time.Second))

// nanoseconds returns a time or a duration as one number, which 64 bits may not hold.
func nanoseconds(seconds, nanos int64) string {
	total := new(big.Int).Mul(big.NewInt(seconds), nanosPerSecond)
	return total.Add(total, big.NewInt(nanos)).String()
}

// splitNanoseconds undoes nanoseconds. The nanos of a time are never negative, and those of a
// duration have its sign.
func splitNanoseconds(family, total string) (seconds, nanos int64) {
	exact, ok := new(big.Rat).SetString(total)
	if !ok {
		return 0, 0
	}
	divide := new(big.Int).QuoRem
	if family == "timestamp" {
		divide = new(big.Int).DivMod
	}
	whole, rest := divide(exact.Num(), nanosPerSecond, new(big.Int))
	return whole.Int64(), rest.Int64()
}

// showTime returns nanoseconds in the JSON form of a time or a duration.
func showTime(family, total string) string {
	seconds, nanos := splitNanoseconds(family, total)
	if family == "timestamp" {
		return time.Unix(seconds, nanos).UTC().Format(time.RFC3339Nano)
	}
	exact, _ := new(big.Rat).SetString(nanoseconds(seconds, nanos) + "e-9")
	return strings.TrimSuffix(strings.TrimRight(exact.FloatString(9), "0"), ".") + "s"
}

func showOperand(family, operand string, v *optionValue) string {
	switch {
	case v.quoted:
		return strconv.Quote(operand)
	case family == "duration" || family == "timestamp":
		return showTime(family, operand)
	}
	return operand
}
