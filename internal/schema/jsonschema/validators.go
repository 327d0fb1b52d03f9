package jsonschema

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"github.com/xeipuuv/gojsonschema"
	textlanguage "golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

func patternEngine(source string) (validator.Regexp, error) {
	p := solver.CompilePattern(source)
	return p, p.Err()
}

// contents are the keys that a value has at any depth, and its scalars in canonical form.
type contents struct{ keys, scalars map[string]bool }

func contentsOf(value any) *contents {
	c := &contents{keys: map[string]bool{}, scalars: map[string]bool{}}
	solver.AnyPart(value, func(part any) bool {
		object, _ := part.(map[string]any)
		for name := range object {
			c.keys[name], c.scalars[solver.Canonical(name)] = true, true // propertyNames takes it for a value
		}
		if isScalar(part) {
			c.scalars[solver.Canonical(part)] = true
		}
		return false
	})
	return c
}

func (c *contents) mayHold(value any) bool {
	return !isScalar(value) || c.scalars[solver.Canonical(value)]
}

func isScalar(value any) bool { return solver.TypeOf(value)&(contract.Array|contract.Object) == 0 }

// explainer is a schema as santhosh-tekuri/jsonschema compiled it, or nil if it could not.
type explainer struct {
	root     *node
	compiled *validator.Schema
	// folded has the branches that it was given of each union whose constants it got as an enum.
	folded map[*keyword][]*node
}

func newExplainer(root *node, checked *contents) explainer {
	compiler := validator.NewCompiler()
	compiler.UseLoader(validator.SchemeURLLoader{}) // its default reads the disk
	compiler.UseRegexpEngine(patternEngine)
	compiler.AssertFormat()
	compiler.RegisterFormat(&validator.Format{Name: "byte", Validate: formatChecker{formats["byte"]}.validate})
	e := export{checked: checked, constants: newLowerer(), reference: resourceURL}
	for i, part := range e.write(root) {
		part["$schema"] = metaSchemas[e.parts[i].dialect.draft()]
		if solver.AnyPart(part, solver.IsUnworkable) || compiler.AddResource(resourceURL(i), part) != nil {
			return explainer{}
		}
	}
	compiled, _ := compiler.Compile(resourceURL(0))
	return explainer{root, compiled, e.folded}
}

// run returns the library's verdict, and its error if that is no.
func (e explainer) run(value any) (solver.Truth, *validator.ValidationError) {
	// The library panics on 1e9999999.
	if e.compiled == nil || solver.AnyPart(value, solver.IsUnworkable) || !e.affordable(value) {
		return solver.Maybe, nil
	}
	rejection, rejected := errors.AsType[*validator.ValidationError](e.compiled.Validate(value))
	return solver.TruthOf(!rejected), rejection
}

// explain returns at least one violation for a value that is known not to fit.
func (e explainer) explain(value any) []contract.Violation {
	if _, rejection := e.run(value); rejection != nil {
		return violationsOf(rejection, value)
	}
	return contract.Violated(nil, "does not fit the schema")
}

func explainRejection(n *node, value any) []contract.Violation {
	return newExplainer(n, contentsOf(value)).explain(value)
}

// confirm runs a witness through the validator libraries, and returns why the reader rejects it.
func confirm(value any, writer, reader *node) (reason string, confirmed bool) {
	checked := contentsOf(value)
	written, _ := newExplainer(writer, checked).run(value)
	read, rejection := newExplainer(reader, checked).run(value)
	if written != solver.Yes || read != solver.No {
		return "", false
	}
	if secondOpinion(writer, checked, value) == solver.No || secondOpinion(reader, checked, value) == solver.Yes {
		return "", false
	}
	return violationsOf(rejection, value)[0].Describe(), true
}

var shareFormats = sync.OnceFunc(func() {
	for name, f := range formats { // its own checks are looser than the RFCs, and it lacks some
		gojsonschema.FormatCheckers.Add(name, formatChecker{f})
	}
})

// secondOpinion returns the verdict of xeipuuv/gojsonschema, or maybe where it cannot run safely:
// on drafts after 7, on patterns that Go lacks, and on numbers that it would round.
func secondOpinion(root *node, checked *contents, value any) (verdict solver.Truth) {
	reference := func(n int) string { return "#/definitions/" + strconv.Itoa(n) }
	e := export{checked: checked, constants: newLowerer(), forGo: true, reference: reference}
	definitions := map[string]any{}
	for i, part := range e.write(root) {
		definitions[strconv.Itoa(i)] = part
	}
	if e.intricate || solver.AnyPart(value, losesPrecision) {
		return solver.Maybe
	}
	defer func() {
		if recover() != nil {
			verdict = solver.Maybe
		}
	}()
	shareFormats()
	loader := gojsonschema.NewSchemaLoader()
	loader.AutoDetect = false
	loader.Draft = map[Dialect]gojsonschema.Draft{Draft4: gojsonschema.Draft4, Draft6: gojsonschema.Draft6, Draft7: gojsonschema.Draft7}[root.dialect.draft()]
	compiled, err := loader.Compile(offline{gojsonschema.NewRawLoader(map[string]any{"$ref": e.reference(0), "definitions": definitions})})
	if err != nil {
		return solver.Maybe
	}
	result, err := compiled.Validate(gojsonschema.NewRawLoader(value))
	if err != nil {
		return solver.Maybe
	}
	return solver.TruthOf(result.Valid())
}

// offline is a gojsonschema loader that fails on any other document instead of fetching it.
type offline struct{ gojsonschema.JSONLoader }

func (o offline) LoaderFactory() gojsonschema.JSONLoaderFactory { return o }
func (offline) New(string) gojsonschema.JSONLoader              { return offline{gojsonschema.NewStringLoader("")} }

var english = sync.OnceValue(func() *message.Printer { return message.NewPrinter(textlanguage.English) })

// violationsOf flattens the library's tree of errors, in a fixed order. Of a union's branches it
// keeps the one that the value came closest to.
func violationsOf(failure *validator.ValidationError, value any) []contract.Violation {
	var violations []contract.Violation
	switch failure.ErrorKind.(type) {
	case *kind.AnyOf, *kind.OneOf:
		for _, cause := range failure.Causes {
			if branch := violationsOf(cause, value); violations == nil || distance(branch) < distance(violations) {
				violations = branch
			}
		}
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range failure.Causes {
			violations = append(violations, violationsOf(cause, value)...)
		}
	}
	if len(violations) == 0 {
		return ownViolations(failure, value)
	}
	slices.SortFunc(violations, func(a, b contract.Violation) int {
		return cmp.Or(slices.Compare(a.Path, b.Path), strings.Compare(a.Detail, b.Detail))
	})
	return violations
}

// distance is great for a branch of another type or with another tag.
func distance(violations []contract.Violation) (sum int) {
	for _, v := range violations {
		sum++
		if strings.HasPrefix(v.Rule, "must be ") {
			sum += 1000 / (1 + len(v.Path))
		}
	}
	return sum
}

func ownViolations(failure *validator.ValidationError, value any) []contract.Violation {
	v := contract.Violation{Path: slices.Clone(failure.InstanceLocation)}
	if k, ok := failure.ErrorKind.(*kind.PropertyNames); ok { // the library goes on to overwrite this location
		v.Path, _ = holderOf(value, k.Property, len(v.Path))
	}
	for i, step := range v.Path {
		if items, isList := value.([]any); isList {
			index, _ := strconv.Atoi(step)
			v.Path[i], value = contract.Element, items[index]
		} else if object, isObject := value.(map[string]any); isObject {
			value = object[step]
		}
	}
	v.Rule = "breaks " + strings.Join(failure.ErrorKind.KeywordPath(), " ")
	switch k := failure.ErrorKind.(type) {
	case *kind.Required:
		var missing []contract.Violation
		for _, name := range k.Missing {
			missing = append(missing, contract.Violation{Path: append(slices.Clip(v.Path), name), Rule: "is missing", Detail: "is missing"})
		}
		return missing
	case *kind.AdditionalProperties:
		slices.Sort(k.Properties)
		v.Rule = "has an undeclared field"
	case *kind.Type:
		v.Rule = "must be of type " + strings.Join(k.Want, " or ")
	case *kind.Const, *kind.Enum:
		v.Rule = "must be one of the listed values"
	case *kind.Format:
		v.Rule = "is not a valid " + k.Want
		v.Detail = fmt.Sprintf("%s %s", abridged(solver.Canonical(k.Got)), v.Rule)
	case *kind.Pattern:
		v.Detail = fmt.Sprintf("%s does not match %s", abridged(solver.Canonical(k.Got)), k.Want)
	case *kind.FalseSchema, *kind.Not:
		v.Rule, v.Detail = "is not allowed", "is not allowed"
	}
	if v.Detail == "" {
		v.Detail = abridged(failure.ErrorKind.LocalizedString(english()))
	}
	return []contract.Violation{v}
}

// holderOf returns the path of the first object at a depth that has a key.
func holderOf(value any, key string, depth int) (path []string, found bool) {
	parts, _ := value.(map[string]any)
	if depth == 0 {
		_, found = parts[key]
		return nil, found
	}
	if items, isList := value.([]any); isList {
		parts = map[string]any{}
		for i, item := range items {
			parts[strconv.Itoa(i)] = item
		}
	}
	for _, step := range slices.Sorted(maps.Keys(parts)) {
		if rest, found := holderOf(parts[step], key, depth-1); found {
			return append([]string{step}, rest...), true
		}
	}
	return nil, false
}

func abridged(text string) string {
	const longest = 160
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return text
}
