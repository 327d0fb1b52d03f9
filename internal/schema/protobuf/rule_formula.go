package protobuf

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// lowering turns the rules of fields into the solver's formulas. Those are about JSON values, so:
//   - an enum is its number, a time or a duration its nanoseconds, and an Any its type URL;
//   - bytes are a string with one character for each byte;
//   - a float that is not finite is one of the strings in notFinite;
//   - a map is a list of pairs, and any other message an object.
type lowering struct {
	*solver.Table
	// sizes holds the fields' limits on a length or a count, and one less than each, in ascending order.
	sizes []int
	// assumed holds the rules that are taken to hold wherever that is not known.
	assumed map[string]bool
	// scaled is set when large sizes give way to smaller ones in the same order, of which a value can be built.
	scaled bool
	// descends is set when a message must keep its own rules too, which the key keepsOwnRules stands for.
	descends bool
}

const keepsOwnRules = "valid"

var notFinite = []any{"NaN", "+Inf", "-Inf"}

// searchBudget is the number of steps that one question may take.
const searchBudget = 200_000

func newLowering(members ...member) *lowering {
	l := &lowering{Table: solver.NewTable()}
	for _, m := range members {
		for _, r := range m.listRules() {
			if !r.opaque && slices.Contains(sizeRules, shortName(r.name)) {
				l.sizes = append(l.sizes, r.count()-1, r.count())
			}
		}
	}
	slices.Sort(l.sizes)
	return l
}

var sizeRules = []string{
	"len", "min_len", "max_len", "len_bytes", "min_bytes", "max_bytes", "min_items", "max_items", "min_pairs", "max_pairs",
}

func (l *lowering) size(r rule) int {
	const large = 1000
	if l.scaled && r.count() > large {
		return large + slices.Index(l.sizes, r.count())
	}
	return r.count()
}

func (l *lowering) solve(parts ...solver.Formula) solver.Result {
	result, _ := solver.New(l.Table).Solve(l.And(parts...), searchBudget)
	return result
}

func (r rule) count() int { return solver.ParseDecimal(r.operands[0]).Count() }

var wellKnownFamilies = map[string]string{
	"Duration": "duration", "Timestamp": "timestamp", "Any": "any", "FieldMask": "field_mask",
}

// family returns what the validators call the type of a field, or of its items.
func (m member) family() string {
	switch {
	case m.isEnum() || m.unresolved() && m.hasRulesFor("enum"):
		return "enum"
	case m.isMessage() && m.target.isWrapper():
		return m.unwrapped().family()
	case m.typeName != "":
		return cmp.Or(wellKnownFamilies[m.wellKnownName()], "message")
	}
	return m.kind.String()
}

func (m member) hasRulesFor(family string) bool {
	return slices.ContainsFunc(m.rules, func(s *ruleSet) bool {
		return s.family == family || s.elements["items"] != nil && s.elements["items"].family == family
	})
}

// hasPresence reports whether a reader can tell that a field is absent, and sees no zero value.
func (m member) hasPresence() bool {
	if m.cardinality == repeated {
		return false
	}
	return m.cardinality != implicit || m.typeName != "" && m.family() != "enum"
}

// acceptance is what a field's rules let through.
type acceptance struct {
	// domain holds for the values of the field's type.
	domain solver.Formula
	// zero holds for the value that stands for an absent field. It is Nothing if the field has presence.
	zero solver.Formula
	// value holds for the values that pass. Absent says the same of absence, and so of the zero value.
	value, absent solver.Formula
}

func (l *lowering) accept(m member) acceptance {
	a := acceptance{domain: l.domain(m), zero: solver.Nothing, value: solver.Anything, absent: solver.Anything}
	if !m.hasPresence() {
		a.zero = l.zero(m, m.cardinality == repeated)
	}
	descends := true
	for _, set := range m.rules {
		descends = descends && !set.skipsNested()
		a.value = l.And(a.value, l.field(m, set, a.zero))
		if set.required && set.exempt != exemptAlways {
			a.value, a.absent = l.And(a.value, a.zero.Not()), solver.Nothing
		}
	}
	if descends && l.descends {
		a.value = l.And(a.value, l.eachElement(m, l.Required(keepsOwnRules)))
	}
	if !m.hasPresence() {
		a.absent = a.value
	}
	return a
}

// skipsNested reports whether the messages in a field are let off their own rules.
func (s *ruleSet) skipsNested() bool {
	if s == nil {
		return false
	}
	return s.skipsMessage || s.exempt == exemptAlways ||
		s.elements["items"].skipsNested() || s.elements["values"].skipsNested()
}

// element returns the values of a map, and any other field as it is.
func (m member) element() member {
	if m.isMap() {
		return m.target.members()[1]
	}
	return m
}

// eachElement holds for a field whose value, whose items or whose map's values fit a formula.
func (l *lowering) eachElement(m member, formula solver.Formula) solver.Formula {
	switch {
	case m.isMap():
		return l.ItemsFrom(0, l.Item(1, formula))
	case m.isList():
		return l.ItemsFrom(0, formula)
	}
	return formula
}

func (l *lowering) domain(m member) solver.Formula {
	values := l.eachElement(m, l.valueDomain(m.element()))
	switch {
	case m.isMap():
		key := l.Item(0, l.valueDomain(m.target.members()[0]))
		pair := l.And(l.Types(contract.Array), l.MinSize(contract.Array, 2), l.MaxSize(contract.Array, 2), key)
		return l.And(l.Types(contract.Array), l.ItemsFrom(0, pair), values)
	case m.isList():
		return l.And(l.Types(contract.Array), values)
	}
	return values
}

// timeLimits holds the least and the greatest valid time and duration.
var timeLimits = map[string][2]string{
	"timestamp": {"-62135596800e9", "253402300799999999999"},
	"duration":  {"-315576000000e9", "315576000000e9"},
}

func (l *lowering) valueDomain(m member) solver.Formula {
	between := func(types contract.Types, least, most string) solver.Formula {
		return l.And(l.Types(types), l.AtLeast(solver.ParseDecimal(least)), l.AtMost(solver.ParseDecimal(most)))
	}
	limits := int32Range
	switch family := m.family(); family {
	case "bool":
		return l.Types(contract.Boolean)
	case "string", "any":
		return l.Types(contract.String)
	case "bytes":
		return l.And(l.Types(contract.String), l.Matches(`^[\x00-\xff]*$`))
	case "float", "double":
		return l.Or(l.Types(contract.Number), l.Enum(notFinite...))
	case "timestamp", "duration":
		return between(contract.Integer, timeLimits[family][0], timeLimits[family][1])
	case "message", "field_mask":
		if m.unresolved() { // it may be an enum
			return l.Types(contract.Object | contract.Integer)
		}
		return l.Types(contract.Object)
	case "enum":
		if m.isEnum() && m.target.closed {
			return l.definedValues(m)
		}
	default:
		limits = integerRanges[m.unwrapped().kind]
	}
	return between(contract.Integer, strconv.FormatInt(limits.least, 10), strconv.FormatUint(limits.most, 10))
}

func (l *lowering) definedValues(m member) solver.Formula {
	numbers := make([]any, len(m.target.values))
	for i, value := range m.target.values {
		numbers[i] = json.Number(strconv.Itoa(int(value.number)))
	}
	return l.Enum(numbers...)
}

// zero holds for the zero value of a field as a whole, or else of one of its values.
func (l *lowering) zero(m member, ofList bool) solver.Formula {
	switch family := m.family(); {
	case ofList:
		return l.MaxSize(contract.Array, 0)
	case family == "bool":
		return l.Enum(false)
	case family == "string" || family == "bytes" || family == "any":
		return l.Enum("")
	case family == "message" || family == "field_mask":
		return solver.Nothing
	}
	return l.Enum(json.Number("0"))
}

// field lowers one library's rules for a field. Unset holds for the value that counts as not set.
func (l *lowering) field(m member, set *ruleSet, unset solver.Formula) solver.Formula {
	if m.cardinality != repeated {
		return l.exempting(set, l.valueRules(m, set), unset, l.zero(m, false))
	}
	family, parts := "repeated", []solver.Formula{l.eachElement(m, l.elementRules(m.element(), set.elements["items"]))}
	if m.isMap() {
		keys := l.ItemsFrom(0, l.Item(0, l.elementRules(m.target.members()[0], set.elements["keys"])))
		family, parts = "map", []solver.Formula{keys, l.eachElement(m, l.elementRules(m.element(), set.elements["values"]))}
	}
	if set.family != "" && set.family != family {
		return l.exempting(set, l.misplaced(set), unset, unset)
	}
	for _, r := range set.rules {
		switch {
		case r.opaque || r.name == "unique" && l.assumed[r.String()]:
			parts = append(parts, l.opaque(r.String()))
		case r.name == "unique" && (m.family() == "float" || m.family() == "double"):
			hasNaN := l.Contains(1, 0, l.Enum("NaN")) // which does not equal itself
			parts = append(parts, l.Or(l.Unique(), l.And(hasNaN, l.opaque(r.String()))))
		case r.name == "unique":
			parts = append(parts, l.Unique())
		case r.name == "min_items" || r.name == "min_pairs":
			parts = append(parts, l.MinSize(contract.Array, l.size(r)))
		default:
			parts = append(parts, l.MaxSize(contract.Array, l.size(r)))
		}
	}
	return l.exempting(set, l.And(parts...), unset, unset)
}

func (l *lowering) elementRules(m member, set *ruleSet) solver.Formula {
	if set == nil {
		return solver.Anything
	}
	zero := l.zero(m, false)
	return l.exempting(set, l.valueRules(m, set), zero, zero)
}

func (l *lowering) exempting(set *ruleSet, rules, unset, zero solver.Formula) solver.Formula {
	switch set.exempt {
	case exemptAlways:
		return solver.Anything
	case exemptZero:
		return l.Or(zero, rules)
	case exemptUnset:
		return l.Or(unset, rules)
	}
	return rules
}

func (l *lowering) opaque(name string) solver.Formula {
	if l.assumed[name] {
		return solver.Anything
	}
	return l.Unread(name)
}

// misplaced stands for rules that are for another type than their field's, which no validator runs.
func (l *lowering) misplaced(set *ruleSet) solver.Formula {
	return l.opaque(set.family + " rules " + showRules(set.list()))
}
