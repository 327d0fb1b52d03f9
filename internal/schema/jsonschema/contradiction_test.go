package jsonschema

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/seeded"
)

func closedWith(name, schema string) string {
	return "{type: object, additionalProperties: false, required: [" + name + "], " +
		"properties: {" + name + ": " + schema + "}}"
}

func TestContradictions(t *testing.T) {
	twoClosed := "{allOf: [" + closedWith("a", "{}") + ", " + closedWith("b", "{}") + "]}"
	for _, c := range []struct{ schema, at, want string }{
		{twoClosed, "/allOf/1/additionalProperties", `"a" is required, and this additionalProperties forbids it`},
		{
			`{type: object, required: [ids], properties: {id: {}}, additionalProperties: false}`,
			"/required/0", `"ids" is required and not declared`,
		},
		{closedWith("a", "false"), "/required/0", `"a" is both required and forbidden`},
		{closedWith("a", "{not: {}}"), "/required/0", `"a" is both required and forbidden`},
		{`{type: integer, minimum: 5, maximum: 1}`, "/maximum", "no value fits minimum 5 and maximum 1"},
		{`{allOf: [{type: string}, {type: object}]}`, "/allOf/1/type", `no value fits type "string" and type "object"`},
		{`{type: string, const: 1}`, "/const", `no value fits type "string" and const 1`},
		{`{enum: []}`, "/enum", "no value fits enum []"},
		{
			closedWith("a", closedWith("b", `{type: string, pattern: '^\d{5}$', maxLength: 4}`)),
			"/properties/a/properties/b/maxLength", `no value of "a.b" fits pattern`,
		},
		{`{type: array, minItems: 1, items: ` + twoClosed + `}`, "/items/allOf/1/additionalProperties", "is required"},
		{closedWith("next", `{$ref: "#"}`), "/required/0", "is required inside itself"},
		{`{type: object, oneOf: [{title: a}, {title: b}]}`, "/oneOf", "fits another too"},
		{
			`{type: object, additionalProperties: false, oneOf: [` + tagged("a", "") + ", " + tagged("b", "") + `]}`,
			"/additionalProperties", "no other branch of the union can be taken either",
		},
		{
			"{type: object, required: [" + repeated(3000, "f#") + ", last], properties: {" +
				repeated(3000, "f#: {type: string}") + ", last: false}}",
			"/required/3000", `"last" is both required and forbidden`,
		},

		{schema: `false`},
		{schema: `{type: object, not: {description: retired}}`},
		{schema: `{allOf: [{type: object}, false]}`},
		{schema: `{properties: {a: ` + twoClosed + `}, type: object}`},
		{schema: `{required: [a], additionalProperties: false}`},
		{schema: `{definitions: {A: ` + twoClosed + `}}`},
		{schema: `{anyOf: [` + twoClosed + `, {type: "null"}]}`},
		{schema: `{allOf: [` + twoClosed + `, {$ref: "urn:test:remote"}]}`},
		{schema: `{type: string, pattern: '^(a+)\1$', minLength: 3, maxLength: 3}`}, // true, but not proved
	} {
		s, _ := load("schema.yaml", c.schema, Draft7)
		problems := s.Contradiction()
		if c.want == "" && len(problems) == 0 {
			continue
		}
		if len(problems) != 1 || problems[0].Subject != c.at+" empty" ||
			!strings.Contains(problems[0].Message, c.want) {
			t.Errorf("%s: got %+v", abridged(c.schema), problems)
		}
	}
}

func TestOrdinarySchemasNeedNoProof(t *testing.T) {
	for _, text := range []string{
		closedWith("a", `{type: string, format: uuid}`),
		`{allOf: [{type: object, required: [a]}, {properties: {a: {enum: [x]}, next: {$ref: "#"}}}]}`,
		`{oneOf: [` + tagged("a", "") + ", " + tagged("b", "") + `]}`,
		closedWith("next", `{anyOf: [{$ref: "#"}, {type: "null"}]}`),
	} {
		if mayAcceptNothing(compiled(t, text).root) {
			t.Errorf("%s goes to the solver", text)
		}
	}
}

func TestASchemaIsReportedJustWhenItAcceptsNothing(t *testing.T) {
	seeded.Cases(t, 1000)
	rapid.Check(t, func(t *rapid.T) {
		g := newSchemaGenerator(t)
		schema := g.schema(schemaDepth)
		if upTo(t, 1) == 0 {
			schema = object{"type": "object", "required": []string{"a"}, "properties": object{"a": schema}}
		}
		s := g.specimen(object{"type": pick(t, someTypes...), "allOf": []any{schema, g.schema(1)}})
		reported, proof := len(s.Contradiction()) > 0, newEmptinessProof()
		if reported != proof.isEmpty(proof.lower(s.root)) && !refusesOnPurpose(viewOf(s.root)) {
			t.Fatalf("%s: %s: reported=%t", g.dialect, s.text, reported)
		}
		for _, value := range g.values() {
			if reported && s.accepts(value) {
				t.Fatalf("%s: %s accepts %s", g.dialect, s.text, solver.Canonical(value))
			}
		}
	})
}

func TestFieldsOfASchemaThatAcceptsNothingAreGuarded(t *testing.T) {
	beside := func(part string) string { return "{allOf: [" + closedWith("id", "{}") + ", " + part + "]}" }
	for schema, want := range map[string]string{
		beside(closedWith("a", "{type: <string|integer>}")):            "field-retyped a safe/safe",
		beside(closedWith("a", closedWith("b", "{maximum: <2|1>}"))):   "values-narrowed a.b safe/safe",
		beside(closedWith("a", "{enum: [x<|, y>]}")):                   "values-widened a safe/safe",
		beside("{required: [a<|, b>], properties: {a: {}, b: {}}}"):    "field-requiredness b safe/safe",
		beside("{required: [a<|, b>], properties: {a: {}<|, b: {}>}}"): "required-field-added b safe/safe",

		beside(closedWith("a", "{type: integer, <minimum: 1|exclusiveMinimum: 0>}")): "",

		"{properties: {p: " + beside(closedWith("a", "{type: <string|integer>}")) + "}}": "field-retyped p.a safe/safe",
		"{allOf: [{type: array}, " + closedWith("a", "{type: <string|integer>}") + "]}":  "field-retyped a safe/safe",
	} {
		was, now := comparisonCase{schema: schema}.texts()
		got := outline(compiled(t, was).Compare(compiled(t, now), contract.CompareOptions{}))
		if got != want {
			t.Errorf("%s: got %q, want %q", schema, got, want)
		}
	}
}

func TestOpeningASchemaThatAcceptedNothingOnlyExtendsIt(t *testing.T) {
	const total = "{required: [total], properties: {total: {type: number}}}"
	const retyped = "{required: [total], properties: {total: {type: <number|string>}}}"
	const declared = "{type: object, additionalProperties: false, properties: {id: {}<|, total: {}>}}"
	const opened = "{type: object, <additionalProperties: false, |>properties: {id: {}}}"
	const closedLater = `, $schema: "https://json-schema.org/draft/2020-12/schema"<|, unevaluatedProperties: false>`
	derived := func(part string) string { return "{allOf: [" + part + ", " + total + "]}" }
	holding := func(member string) string {
		return "{allOf: [" + opened + ", {required: [total], properties: {total: {}, line: " + member + "}}]}"
	}
	for schema, breaks := range map[string]bool{
		"{allOf: [" + declared + ", " + total + "]}":                                               false,
		"{allOf: [" + opened + ", " + total + "]" + closedLater + "}":                              false,
		"{allOf: [" + declared + ", " + retyped + "]}":                                             true,
		"{allOf: [" + opened + ", " + retyped + "]}":                                               true,
		"{type: object, required: [o], properties: {o: {allOf: [" + opened + ", " + total + "]}}}": false,
		"{allOf: [" + opened + ", " + total + "]<|, minProperties: 2>}":                            true,
		"{allOf: [" + opened + ", " + total + "]<|, dependencies: {total: [id]}>}":                 true,
		"{type: object, required: [a]<, additionalProperties: false|>}":                            false,
		holding(derived(opened)):                                                                   false,
		holding(derived(closedWith("id", "{}"))):                                                   false,
		holding(derived("{type: object<|, additionalProperties: false>}")):                         true,
		"{type: integer, minimum: 5, maximum: <3|9>}":                                              true,
	} {
		was, now := comparisonCase{schema: schema}.texts()
		changes := compiled(t, was).Compare(compiled(t, now), contract.CompareOptions{})
		isBreak := func(c contract.Change) bool { return c.Kind != contract.ClosedObjectExtended }
		if len(changes) == 0 || slices.ContainsFunc(changes, isBreak) != breaks {
			t.Errorf("%s: got %q", schema, outline(changes))
		}
	}
}
