package protobuf

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// rule is one thing that a validator asks of a value, in the same words for both libraries.
type rule struct {
	name string
	// operands are numbers in JSON's notation, the bytes of strings, or true or false. Times and
	// durations are in nanoseconds.
	operands []string
	// shown is the operands as a finding has them.
	shown string
	// opaque is set on a rule whose meaning is not known, such as a CEL expression.
	opaque bool
	at     span
}

func (r rule) String() string { return r.name + " = " + r.shown }

// exemption says which values a field's rules leave out.
type exemption uint8

const (
	exemptNone   exemption = iota
	exemptUnset            // the zero value, unless the field has presence
	exemptZero             // the zero value
	exemptAlways           // all, and those of the field's message too
)

// exemptions holds the values that `ignore` has had in the releases of protovalidate.
var exemptions = map[string]exemption{
	"IGNORE_UNSPECIFIED": exemptNone, "0": exemptNone,
	"IGNORE_IF_ZERO_VALUE": exemptUnset, "IGNORE_IF_UNPOPULATED": exemptUnset, "IGNORE_EMPTY": exemptUnset,
	"1":                       exemptUnset,
	"IGNORE_IF_DEFAULT_VALUE": exemptZero, "IGNORE_DEFAULT": exemptZero, "2": exemptZero,
	"IGNORE_ALWAYS": exemptAlways, "3": exemptAlways,
}

// ruleSet is what one library asks of a field, or of its items, keys or values.
type ruleSet struct {
	// family is the type that the rules are for, such as string or repeated, or "".
	family string
	rules  []rule
	// switches are the rules that set the three fields below.
	switches []rule
	required bool
	exempt   exemption
	// skipsMessage is set when the rules of the field's own message are not applied.
	skipsMessage bool
	// elements holds the rules for "items", "keys" and "values".
	elements map[string]*ruleSet
}

// fieldRules reads the rules of a field, for each library that its message does not turn off.
func (b *builder) fieldRules(list optionList, f *field, holder messageRules) (sets []*ruleSet) {
	if len(list.GetUninterpretedOption()) == 0 {
		return nil
	}
	stated := b.customOption(list, fieldRulesOption)
	if stated != nil && !holder.disabled {
		set := readRuleSet(stated)
		if set.exempt == exemptNone && holder.inGroup(f.name) {
			set.exempt = exemptUnset
		}
		sets = append(sets, set)
	}
	legacy := b.customOption(list, legacyRulesOption)
	if legacy != nil && !holder.legacyDisabled {
		set := readRuleSet(legacy)
		set.required = set.required && f.oneof == "" // there it holds only for the member that is set
		sets = append(sets, set)
	}
	// An extension defines a rule of the user's. The library's own come and go with its releases.
	predefined := b.customOption(list, predefinedOption)
	if predefined != nil && f.extendee != "" {
		sets = append(sets, readRuleSet(predefined))
	}
	b.hasRules = b.hasRules || sets != nil
	return sets
}

func readRuleSet(v *optionValue) *ruleSet {
	s := &ruleSet{rules: readExpressions(v)}
	for _, name := range v.names() {
		part := v.get(name)
		_, isFamily := families[name]
		switch {
		case isExpression(name) || s.readSwitch(part, exemptUnset):
		case name == "message":
			s.readFamily(name, part)
		case isFamily && s.family == "":
			s.family = name
			s.readFamily(name, part)
		default:
			s.rules = append(s.rules, opaqueRule(name, v.all(name)))
		}
	}
	return s
}

func (s *ruleSet) readFamily(family string, v *optionValue) {
	for _, name := range v.names() {
		part := v.get(name)
		isElement := family == "repeated" && name == "items" || family == "map" && (name == "keys" || name == "values")
		switch {
		case name == "example" || name == "no_sparse": // neither bears on what is sent
		case s.readSwitch(part, exemptZero):
		case isElement:
			if s.elements == nil {
				s.elements = map[string]*ruleSet{}
			}
			s.elements[name] = readRuleSet(part)
		default:
			s.rules = append(s.rules, readRule(family, name, v)...)
		}
	}
}

// readSwitch reads a rule about presence, if it is one. The libraries differ in what ignore_empty exempts.
func (s *ruleSet) readSwitch(v *optionValue, empty exemption) bool {
	on := v.isTrue()
	stated, known := exemptions[v.text]
	switch {
	case v.name == "required":
		s.required = s.required || on
	case v.name == "skip":
		s.skipsMessage = on
	case v.name == "ignore" && known:
		s.exempt, on = max(s.exempt, stated), stated != exemptNone
	case v.name == "ignore_empty" && on:
		s.exempt = max(s.exempt, empty)
	case v.name == "skipped" && on:
		s.exempt = exemptAlways
	case v.name != "ignore_empty" && v.name != "skipped":
		return false
	}
	if on {
		s.switches = append(s.switches, rule{name: v.name, shown: v.text, at: v.at})
	}
	return true
}

func opaqueRule(name string, values []*optionValue) rule {
	shown := make([]string, len(values))
	for i, v := range values {
		shown[i] = v.String()
	}
	return rule{name: name, shown: strings.Join(shown, ", "), opaque: true, at: values[0].at}
}

func isExpression(name string) bool { return name == "cel" || name == "cel_expression" }

// readExpressions returns the CEL rules of a field or a message. Their IDs and messages are documentation.
func readExpressions(v *optionValue) (rules []rule) {
	expressions := v.all("cel_expression")
	for _, cel := range v.all("cel") {
		expressions = append(expressions, cel.all("expression")...)
	}
	for _, e := range expressions {
		rules = append(rules, rule{name: "cel", shown: strconv.Quote(withoutLayout(e.text)), opaque: true, at: e.at})
	}
	return rules
}

var celToken = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|(\w|\.\w)+|[=!<>]=|&&|\|\||\S`)

// withoutLayout spaces the tokens of an expression evenly. One with a comment, or a string of
// the kinds that have other rules for quotes, stays as it is.
func withoutLayout(expression string) string {
	for _, mark := range []string{"//", `"""`, "'''", `\"`, `\'`} {
		if strings.Contains(expression, mark) {
			return expression
		}
	}
	var spaced strings.Builder
	previous := "("
	for _, token := range celToken.FindAllString(expression, -1) {
		if !slices.Contains([]string{"(", "["}, previous) && !strings.ContainsAny(token[:1], "()[],.") {
			spaced.WriteByte(' ')
		}
		spaced.WriteString(token)
		previous = token
	}
	return spaced.String()
}

// list returns all the rules of a set. Those for its elements have names such as items.max_len.
func (s *ruleSet) list() []rule {
	rules := slices.Concat(s.switches, s.rules)
	for _, element := range []string{"items", "keys", "values"} {
		if s.elements[element] == nil {
			continue
		}
		for _, r := range s.elements[element].list() {
			r.name = element + "." + r.name
			rules = append(rules, r)
		}
	}
	return rules
}

func (f *field) listRules() (rules []rule) {
	for _, set := range f.rules {
		rules = append(rules, set.list()...)
	}
	return rules
}

func showRules(rules []rule) string {
	texts := make([]string, len(rules))
	for i, r := range rules {
		texts[i] = r.String()
	}
	slices.Sort(texts)
	return strings.Join(slices.Compact(texts), ", ")
}
