package protobuf

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// ruleCheck runs the validators' rules on a message, which is in the JSON form or as the codec shows it.
type ruleCheck struct {
	violations []contract.Violation
	// culprits holds the field of each violation, or nil for a rule of a whole message.
	culprits []*field
	// unsure is set when some rule could not be run.
	unsure bool
}

func checkRules(n named, message any) *ruleCheck {
	c := &ruleCheck{}
	c.message(n, message, nil)
	return c
}

func (c *ruleCheck) violate(culprit *field, path []string, rules ...rule) {
	c.violations = append(c.violations, contract.Violated(path, "must pass "+showRules(rules))...)
	c.culprits = append(c.culprits, culprit)
}

func (c *ruleCheck) message(n named, message any, path []string) {
	object, ok := message.(map[string]any)
	if !ok || strings.HasPrefix(n.name, wellKnownPackage) {
		return
	}
	c.unsure = c.unsure || len(n.rules.opaque) > 0
	set := map[string]bool{}
	for _, m := range n.members() {
		value := object[m.name]
		if value == nil {
			value = object[m.jsonName]
		}
		if m.rules != nil || len(n.rules.groups) > 0 {
			set[m.name] = c.field(m, value, append(path, m.name))
		}
		if m.element().isMessage() && !slices.ContainsFunc(m.rules, (*ruleSet).skipsNested) {
			c.nested(m, value, append(path, m.name))
		}
	}
	for _, each := range n.rules.groups {
		chosen := len(slices.DeleteFunc(slices.Clone(each.fields), func(name string) bool { return !set[name] }))
		if chosen > 1 && !each.native || chosen == 0 && each.required {
			c.violate(nil, path, each.asRule())
		}
	}
}

func (c *ruleCheck) nested(m member, value any, path []string) {
	if m.cardinality != repeated {
		c.message(m.target, value, path)
		return
	}
	items, _ := value.([]any)
	entries, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		items = append(items, entries[key])
	}
	for _, item := range items {
		c.message(m.element().target, item, append(path, contract.Element))
	}
}

// field reports whether the field is set.
func (c *ruleCheck) field(m member, written any, path []string) bool {
	accepted := m.unit.acceptances.Get(m.field, func() acceptance { return newLowering(m).accept(m) })

	switch {
	case written != nil:
	case m.hasPresence():
		if accepted.absent == solver.Nothing {
			c.violate(m.field, path, rule{name: "required", shown: "true"})
		}
		return false
	default:
		written = m.defaultView()
	}
	value, ok := m.solverValue(written)
	if !ok || m.element().unresolved() {
		c.unsure = true
		return true
	}
	evaluator := solver.NewEvaluator(checkBudget)
	switch evaluator.Eval(accepted.value, value) {
	case solver.No:
		c.violate(m.field, path, m.listRules()...)
	case solver.Maybe:
		c.unsure = true
	case solver.Yes:
	}
	return evaluator.Eval(accepted.zero, value) != solver.Yes
}

// checkBudget is the number of steps for the rules of one field.
const checkBudget = 10_000_000

// solverValue returns a field's value as a lowering's formulas have it.
func (m member) solverValue(written any) (any, bool) {
	if m.cardinality != repeated {
		return m.solverScalar(written)
	}
	list, ok := []any{}, true
	convert := func(of member, item any) any {
		value, converted := of.solverScalar(item)
		ok = ok && converted
		return value
	}
	items, _ := written.([]any)
	for _, item := range items {
		list = append(list, convert(m, item))
	}
	entries, _ := written.(map[string]any)
	for key, entry := range entries {
		if !m.isMap() {
			return nil, false
		}
		list = append(list, []any{convert(m.target.members()[0], key), convert(m.element(), entry)})
	}
	return list, ok
}

func (m member) solverScalar(written any) (any, bool) {
	fields, isObject := written.(map[string]any)
	spelled := scalarText(written)
	switch family := m.family(); family {
	case "message", "field_mask":
		return map[string]any{}, true
	case "any":
		return cmp.Or(scalarText(fields["@type"]), scalarText(fields["type_url"])), isObject
	case "timestamp":
		at, err := time.Parse(time.RFC3339Nano, spelled)
		return json.Number(nanoseconds(at.Unix(), int64(at.Nanosecond()))), err == nil
	case "duration":
		return durationValue(spelled, fields)
	case "string":
		return spelled, !isObject
	case "bytes":
		standard := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(spelled)
		data, err := base64.RawStdEncoding.DecodeString(standard)
		return bytesAsText(string(data)), err == nil
	case "bool":
		return spelled == "true", spelled == "true" || spelled == "false"
	case "float", "double":
		number, err := strconv.ParseFloat(spelled, 64)
		if math.IsNaN(number) || math.IsInf(number, 0) {
			return strconv.FormatFloat(number, 'g', -1, 64), err == nil
		}
		rounded, ok := readFloat(spelled, family == "float")
		return json.Number(rounded), ok
	}
	if m.isEnum() && m.target.valueNamed(spelled) != nil {
		spelled = strconv.Itoa(int(m.target.valueNamed(spelled).number))
	}
	value, ok := parseScalar(m.unwrapped().wireKind(), spelled)
	return json.Number(value.String()), ok
}

func scalarText(value any) string {
	switch scalar := value.(type) {
	case string:
		return scalar
	case json.Number:
		return string(scalar)
	case bool:
		return strconv.FormatBool(scalar)
	}
	return ""
}

var durationText = regexp.MustCompile(`^-?\d{1,12}(\.\d{1,9})?s$`)

// durationValue reads a duration from the JSON form, such as 1.5s, or else from its fields.
func durationValue(spelled string, fields map[string]any) (any, bool) {
	if fields != nil {
		whole := func(name string) int64 {
			number, _ := parseScalar(protoreflect.Int64Kind, scalarText(fields[name]))
			return number.Int()
		}
		return json.Number(nanoseconds(whole("seconds"), whole("nanos"))), true
	}
	if !durationText.MatchString(spelled) {
		return nil, false
	}
	exact, _ := new(big.Rat).SetString(strings.TrimSuffix(spelled, "s") + "e9")
	return json.Number(exact.Num().String()), true
}
