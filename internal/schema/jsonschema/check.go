package jsonschema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/suggest"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

var typeNames = map[string]contract.Types{
	"null": contract.Null, "boolean": contract.Boolean, "integer": contract.Integer, "number": contract.Number,
	"string": contract.String, "array": contract.Array, "object": contract.Object,
}

func (c *Compiler) flaw(n *node, at *syntax.Node, help, format string, args ...any) {
	n.flaws = append(n.flaws, at)
	c.reader.ReportWithHelp(at.Problem(contract.InvalidSchema, "keyword", format, args...), help)
}

func (c *Compiler) slip(at *syntax.Node, help, format string, args ...any) {
	c.reader.ReportWithHelp(at.Problem(contract.UnknownKeyword, "keyword", format, args...), help)
}

// admit reports whether a member of a schema is a well-formed keyword that has an effect there.
func (c *Compiler) admit(n *node, member *syntax.Node) (keywordSpec, bool) {
	spec, known := keywordSpecs[member.Name]
	switch {
	case !known:
		describesItself := member.Name == "self" && SelfID(n.at) != ""
		if !strings.HasPrefix(member.Name, "x-") && !describesItself {
			if question := suggest.DidYouMean(member.Name, keywordNames); question != "" {
				c.slip(member, question, "%q is not a keyword, so it has no effect", member.Name)
			}
		}
	case spec.id == kwAnnotation:
	case spec.id == kwNullable && (!member.True() || n.dialect == n.dialect.draft()):
		if member.True() {
			c.slip(member, `add "null" to type`, "nullable has no effect in %s", n.dialect)
		}
	case !n.dialect.knows(spec):
		if spec.id < kwDefault { // the others assert nothing in any draft, so nothing is lost
			help := "name a draft that has it in $schema, or remove it"
			c.slip(member, help, "%s has no effect in %s", member.Name, n.dialect)
		}
	case n.dialect < Draft2019 && spec.id > kwRef && spec.id < kwNullable && n.at.Ref() != nil:
		if spec.id != kwType { // generators repeat it, harmlessly
			c.slip(member, "put the $ref inside allOf", "%s has no effect beside $ref in %s", member.Name, n.dialect)
		}
	default:
		fault, help := malformed(spec.form, member, n.dialect)
		if fault == "" {
			c.checkExclusiveForm(n, spec, member)
			return spec, true
		}
		c.flaw(n, member, cmp.Or(help, "correct the keyword or remove it"), "%s %s", member.Name, fault)
	}
	return spec, false
}

// checkExclusiveForm reports an exclusive bound in another draft's form. What it means is clear
// all the same, so it still counts.
func (c *Compiler) checkExclusiveForm(n *node, spec keywordSpec, at *syntax.Node) {
	if spec.form != anExclusiveBound || at.Is(syntax.Bool) == (n.dialect < Draft6) {
		return
	}
	want, help := syntax.Number, "write the bound itself here"
	if n.dialect < Draft6 {
		want, help = syntax.Bool, "write the bound as minimum or maximum, and true here"
	}
	c.reader.ReportWithHelp(at.Problem(contract.InvalidSchema, "keyword", "%s must be %s in %s", at.Name, want, n.dialect), help)
}

// malformed says what is wrong with a keyword's value, or returns "".
func malformed(f form, at *syntax.Node, dialect Dialect) (fault, help string) {
	switch f {
	case aString, aReference:
		return unless(at, syntax.String), ""
	case aBoolean:
		return unless(at, syntax.Bool), ""
	case aList:
		return unless(at, syntax.List), ""
	case aSchemaMap:
		return unless(at, syntax.Map), ""
	case aNumber, aPositiveNumber, aCount, anExclusiveBound:
		return malformedNumber(f, at), ""
	case aNameList:
		return malformedNames(at), "list the names in the object's own required"
	case aPattern:
		return cmp.Or(unless(at, syntax.String), malformedPattern(at.Text)), ""
	case aTypeList:
		return malformedType(at)
	case aSchemaList:
		if at.Is(syntax.List) && len(at.Items) == 0 {
			return "must not be empty", ""
		}
		return unless(at, syntax.List), ""
	case aPatternMap, aDependencyMap:
		for _, member := range at.Members() {
			if f == aPatternMap {
				fault = cmp.Or(fault, malformedPattern(member.Name))
			} else if member.Is(syntax.List) {
				fault = cmp.Or(fault, malformedNames(member))
			}
		}
		return cmp.Or(unless(at, syntax.Map), fault), ""
	case aSchemaOrTuple:
		if at.Is(syntax.List) && dialect == Draft2020 {
			return "must be one schema in draft 2020-12", "use prefixItems for a tuple"
		}
	case anyValue, aSchema:
	}
	return "", ""
}

func unless(at *syntax.Node, kind syntax.Kind) string {
	if at.Is(kind) {
		return ""
	}
	return fmt.Sprintf("must be %s, not %s", kind, at.Kind)
}

func malformedNumber(f form, at *syntax.Node) string {
	if f == anExclusiveBound && at.Is(syntax.Bool) {
		return ""
	}
	if !at.Is(syntax.Number) {
		return unless(at, syntax.Number)
	}
	switch d := solver.ParseDecimal(at.Text); {
	case !d.Workable():
		return fmt.Sprintf("has more than %d digits when written out", solver.MaxDigits)
	case f == aPositiveNumber && d.Sign() <= 0:
		return "must be greater than 0"
	case f == aCount && (d.Sign() < 0 || !d.IsInteger()):
		return "must be a whole number, 0 or more"
	}
	return ""
}

func malformedNames(at *syntax.Node) string {
	if !at.Is(syntax.List) {
		return fmt.Sprintf("must be a list of names, not %s", at.Kind)
	}
	for _, name := range at.Items {
		if name.Kind != syntax.String && name.Kind != syntax.Number {
			return fmt.Sprintf("must list names, not %s", name.Kind)
		}
	}
	return ""
}

func malformedPattern(source string) string {
	if err := solver.CompilePattern(source).Err(); err != nil {
		return fmt.Sprintf("%q is not a regular expression: %v", source, err)
	}
	return ""
}

func oneOrMany(at *syntax.Node) []*syntax.Node {
	if at.Is(syntax.List) {
		return at.Items
	}
	return []*syntax.Node{at}
}

func malformedType(at *syntax.Node) (fault, help string) {
	if at.Is(syntax.List) && len(at.Items) == 0 {
		return "must not be empty", ""
	}
	for _, name := range oneOrMany(at) {
		switch {
		case name.Is(syntax.Null):
			return "has a bare null", `quote it: "null"`
		case !name.Is(syntax.String):
			return fmt.Sprintf("must name a type, and is %s", name.Kind), ""
		case typeNames[name.Text] == 0:
			return fmt.Sprintf("%q does not exist", name.Text), suggest.Among(name.Text, slices.Sorted(maps.Keys(typeNames)))
		}
	}
	return "", ""
}

// ownTypes returns what the node's own type keyword allows.
func (n *node) ownTypes() contract.Types {
	k := n.get(kwType)
	if k == nil {
		return contract.AnyJSON
	}
	var types contract.Types
	for _, name := range oneOrMany(k.at) {
		types |= typeNames[name.Text]
	}
	if n.get(kwNullable) != nil {
		types |= contract.Null
	}
	return types
}

// checkSlips reports keywords that are legal and cannot be what was meant.
func (c *Compiler) checkSlips(n *node) {
	types := n.ownTypes()
	if k := n.get(kwItems); k != nil && types&contract.Array == 0 {
		c.slip(k.at, "make the type array, or use properties", "items has no effect on %s", types)
	}
	properties := n.get(kwProperties).value()
	if properties != nil && types&contract.Object == 0 {
		c.slip(properties, "make the type object, or move them under items", "properties has no effect on %s", types)
	}
	combined := slices.ContainsFunc(n.keywords, func(k keyword) bool { return k.inPlace() || k.id == kwPatternProperties })
	if branch := n.at.Parent.Is(syntax.List) || n.name() == "then" || n.name() == "else"; properties != nil && !combined && !branch {
		for _, name := range n.get(kwRequired).value().Elements() {
			if properties.Get(name.Text) == nil {
				c.slip(name, cmp.Or(suggest.DidYouMean(name.Text, properties.Names()), "declare it under properties"),
					"%q is required and not declared", name.Text)
			}
		}
	}
	c.checkEnum(n, types)
	if n.dialect == OpenAPI {
		c.checkOpenAPI(n)
	}
}

func (c *Compiler) checkEnum(n *node, types contract.Types) {
	values := n.get(kwEnum).value().Elements()
	seen := make(map[string]bool, len(values))
	for _, at := range values {
		value := at.Value()
		switch text := solver.Canonical(value); {
		case seen[text]:
			c.reader.ReportWithHelp(at.Problem(contract.InvalidSchema, "enum", "enum lists %s twice", text), "remove one")
		case solver.TypeOf(value)&types == 0:
			c.reader.ReportWithHelp(at.Problem(contract.InvalidSchema, "enum", "the enum value %s is not of type %s", text, types),
				"correct the value or the type; in YAML, quote a string that looks like a number")
		default:
			seen[text] = true
		}
	}
}

// checkSamples reports a default or an example that its own schema rejects.
func (c *Compiler) checkSamples(n *node) {
	check := func(what string, sample *syntax.Node) {
		if c.samples == nil {
			c.samples = newLowerer()
			c.samples.lenient = true
		}
		value := sample.Value()
		if evaluate(c.samples.lower(n), value) != solver.No {
			return
		}
		if violations := explainRejection(n, value); len(violations) > 0 {
			c.reader.ReportWithHelp(sample.Problem(contract.InvalidSchema, what, "the %s does not fit its schema: %s", what, violations[0].Describe()),
				"correct the "+what+" or the schema")
		}
	}
	// Generators write `default: null` for "no default".
	if sample := n.get(kwDefault).value(); sample != nil && !sample.Is(syntax.Null) {
		check("default", sample)
	}
	for _, sample := range n.examples() {
		check("example", sample)
	}
}
