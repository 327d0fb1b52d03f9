package jsonschema

import (
	"cmp"
	"regexp"
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/contract"
)

// comparisonCase holds both sides in one text, with <old|new> where they differ.
type comparisonCase struct {
	name, schema string
	// want is the outline of the changes.
	want    string
	draft   *Dialect
	options contract.CompareOptions
}

var difference = regexp.MustCompile(`<([^|<>]*)\|([^<>]*)>`)

func (c comparisonCase) texts() (was, now string) {
	text := strings.NewReplacer("STRING", "{type: string}", "OPTIONAL", "{type: string, default: x}").Replace(c.schema)
	return difference.ReplaceAllString(text, "$1"), difference.ReplaceAllString(text, "$2")
}

func (c comparisonCase) dialect() Dialect { return *cmp.Or(c.draft, new(Draft7)) }

var (
	openModel = contract.CompareOptions{ContentModel: contract.Open}
	asHeaders = contract.CompareOptions{Headers: true}
)

const taggedBranch = `{type: object, required: [kind], properties: {kind: {const: e#}, a#: STRING, b#: STRING, c#: STRING<|, note: OPTIONAL>}}`

func tagged(kind, fields string) string {
	return "{type: object, required: [kind], properties: {kind: {const: " + kind + "}, " + fields + "}}"
}

var comparisons = []comparisonCase{
	// Fields.
	{name: "optional field", schema: `{properties: {id: STRING<|, note: OPTIONAL>}}`, want: "field-added note safe/safe"},
	{name: "optional field of an open writer", schema: `{properties: {id: STRING<|, note: OPTIONAL>}}`, options: openModel, want: "values-narrowed note breaks/safe"},
	{name: "closed object grows", schema: `{additionalProperties: false, properties: {id: STRING<|, note: OPTIONAL>}}`, want: "closed-object-extended note safe/breaks"},
	{name: "rename", schema: `{required: [<cost|price>], properties: {<cost|price>: STRING}}`, want: "field-renamed cost breaks/breaks"},

	// Drafts.
	{name: "bound made exclusive by a flag", draft: new(Draft4), schema: `{minimum: 0<|, exclusiveMinimum: true>}`, want: "values-narrowed breaks/safe"},
	{name: "flag to number in draft 4", draft: new(Draft4), schema: `{<maximum: 9, exclusiveMaximum: true|exclusiveMaximum: 9>}`},
	{name: "flag to number in draft 7", schema: `{<minimum: 0, exclusiveMinimum: true|exclusiveMinimum: 0>}`},
	{name: "same integers", schema: `{type: integer, <minimum: 1|exclusiveMinimum: 0>}`},
	{name: "nullable", draft: new(OpenAPI), schema: `{type: string<|, nullable: true>}`, want: "field-retyped safe/breaks"},
	{name: "contains", draft: new(Draft6), schema: `{contains: {minimum: <1|2>}}`, want: "values-narrowed breaks/safe"},
	{name: "maxContains", draft: new(Draft2019), schema: `{contains: STRING, maxContains: <1|2>}`, want: "values-widened safe/breaks"},
	{name: "tuple across drafts", schema: `{<items: [STRING], additionalItems: false|$schema: "https://json-schema.org/draft/2020-12/schema", prefixItems: [STRING], items: false>}`},
	{name: "unevaluated properties", draft: new(Draft2019), options: openModel, schema: `{allOf: [{properties: {id: STRING}}]<|, unevaluatedProperties: false>}`, want: "values-narrowed breaks/safe"},
	{name: "unevaluated for additional", draft: new(Draft2020), options: openModel, schema: `{<properties: {id: STRING}, additional|allOf: [{properties: {id: STRING}}], unevaluated>Properties: false}`},
	{name: "unevaluated items", draft: new(Draft2020), schema: `{prefixItems: [STRING], unevaluatedItems: {type: <integer|number>}}`, want: "field-retyped * safe/breaks"},

	// References.
	{name: "recursion", schema: `{properties: {size: {maximum: <9|5>}, parts: {items: {$ref: "#"}}}}`, want: "values-narrowed size breaks/safe"},
	{name: "recursion unrolled", schema: `{properties: {next: <{$ref: "#"}|{properties: {next: {$ref: "#"}}}>}}`},
	{name: "recursive reference", draft: new(Draft2019), schema: `{$recursiveAnchor: true, type: object, properties: {next: {<$ref|$recursiveRef>: "#"}}}`},
	{
		name: "dynamic reference", draft: new(Draft2020), want: "field-retyped * breaks/breaks",
		schema: `{$id: "urn:test:names", $ref: "urn:test:list", $defs: {entry: {$dynamicAnchor: entry, type: <string|integer>},
			list: {$id: "urn:test:list", type: array, items: {$dynamicRef: "#entry"}, $defs: {entry: {$dynamicAnchor: entry}}}}}`,
	},

	// Strings.
	{name: "same pattern in other words", schema: `{pattern: '<^[0-9]+$|^\d\d*$>'}`},
	{name: "wider pattern", schema: `{pattern: '^[a-<f|z>]{3}$'}`, want: "values-widened safe/breaks"},
	{name: "unchanged lookahead", schema: `{properties: {code: {pattern: '^(?=.*\d)\w+$'}<|, note: OPTIONAL>}}`, want: "field-added note safe/safe"},
	{name: "new lookahead", schema: `{type: string<|, pattern: '^(?=.*\d)\w+$'>}`, want: "values-narrowed breaks/safe"},
	{name: "other format", schema: `{type: string, format: <date|date-time>}`, want: "values-changed breaks/breaks"},
	{name: "wider number format", schema: `{type: integer, format: <int32|int64>}`, want: "values-widened safe/breaks"},
	{name: "unknown format", schema: `{type: string<|, format: sku>}`, want: "values-narrowed unknown/safe"},

	// What no validator sees.
	{name: "other encoding", schema: `{type: string, contentEncoding: <base64|base32>}`, want: "encoding-changed breaks/breaks"},
	{name: "new encoding", schema: `{type: string<|, contentEncoding: base64>}`, want: "encoding-changed breaks/safe"},
	{name: "media type dropped", schema: `{type: string<, contentMediaType: image/png|>}`, want: "encoding-changed safe/breaks"},
	{name: "encoding in capitals", schema: `{type: string, contentEncoding: <base64|BASE64>}`},
	{name: "encoding moves into a branch", schema: `{<type: [string, "null"], contentEncoding: base64|anyOf: [{type: "null"}, {type: string, contentEncoding: base64}]>}`},
	{name: "encoding changes as it moves", schema: `{<type: [string, "null"], contentEncoding: base64|anyOf: [{type: "null"}, {type: string, contentEncoding: base32}]>}`, want: "encoding-changed breaks/breaks"},
	{name: "open list grows", schema: `{type: string, x-extensible-enum: [red<|, blue>]}`, want: "open-value-added safe/safe"},
	{name: "open list dropped", schema: `{type: string<, x-extensible-enum: [red]|>}`, want: "values-narrowed safe/safe"},
	{name: "key pattern dropped", schema: `{properties: {id: STRING}<, patternProperties: {^x-: STRING}|>}`, want: "values-changed safe/safe"},
	{name: "key pattern renamed", schema: `{properties: {id: STRING}, patternProperties: {^<x|y>-: STRING}}`, want: "values-changed safe/safe"},
	{name: "key pattern in other words", schema: `{properties: {id: STRING}, patternProperties: {^x-<|.*>: STRING}}`},

	// Headers.
	{name: "headers lose their type", options: asHeaders, schema: `{<type: object, |>properties: {trace: STRING}}`},
	{name: "bare headers grow", options: asHeaders, schema: `{type: object<|, properties: {trace: OPTIONAL}>}`, want: "field-added trace safe/safe"},
	{name: "a free-form payload grows", schema: `{type: object<|, properties: {trace: OPTIONAL}>}`, want: "values-narrowed trace breaks/safe"},

	// Branches that overlap.
	{
		name: "retyped where every declared message fits two branches", want: "field-retyped id breaks/breaks; field-retyped id breaks/breaks",
		schema: `{oneOf: [` + repeated(2, `{type: object, required: [id], properties: {id: {type: <string|integer>}, part#: STRING}}`) + `]}`,
	},
	{name: "retyped behind a wider branch", schema: `{anyOf: [{properties: {id: STRING}}, {properties: {size: {type: <string|integer>}}}]}`, want: "field-retyped size safe/safe"},
	{name: "narrowed behind a wider branch", schema: `{anyOf: [{properties: {id: STRING}}, {properties: {size: {enum: [S<, M|>]}}}]}`, want: "values-narrowed size safe/safe"},
	{name: "made optional behind a wider branch", schema: `{anyOf: [{properties: {id: STRING}}, {<required: [size], |>properties: {size: STRING}}]}`, want: "field-requiredness size safe/safe"},
	{name: "restated behind a wider branch", schema: `{anyOf: [{properties: {id: STRING}}, {properties: {size: {type: integer, <minimum: 1|exclusiveMinimum: 0>}}}]}`},
	{name: "branch dropped behind a wider one", schema: `{anyOf: [{properties: {id: STRING}}<, {properties: {id: STRING, size: STRING}}|>]}`, want: "field-removed size safe/safe"},
	{name: "ranges shift within the same span", schema: `{type: integer, anyOf: [{minimum: 0, maximum: <5|4>}, {minimum: 3, maximum: 9}]}`},

	// Reshaped unions and conditions.
	{name: "first alternative", schema: `<|{oneOf: [>` + tagged("a", "x: STRING") + `<|, ` + tagged("b", "y: STRING") + `]}>`, want: "values-widened safe/breaks"},
	{name: "branch split", schema: `{oneOf: [` + tagged("c", "y: STRING") + `, <{type: object, required: [kind], properties: {kind: {enum: [a, b]}, x: STRING}}|` + tagged("a", "x: STRING") + ", " + tagged("b", "x: STRING") + `>]}`},
	{name: "branches grouped", schema: `{oneOf: [<|{oneOf: [>` + tagged("a", "x: {}") + ", " + tagged("b", "y: {}") + `<|]}>, ` + tagged("c", "<z: {}|>") + `]}`, want: "field-removed z safe/safe"},
	{
		name: "nested field lost with a nullable union", want: "field-removed zip safe/safe",
		schema: `{<anyOf: [{type: "null"}, {type: object, properties: {city: STRING, zip: STRING}}]|type: [object, "null"], properties: {city: STRING}>}`,
	},
	{
		name: "nested field lost in a new union", want: "field-removed lines.*.note safe/safe",
		schema: `{<type: object, required: [kind], properties: {kind: {enum: [e0, e1]}, lines: {items: {properties: {sku: STRING, note: STRING}}}}|oneOf: [` +
			repeated(2, tagged("e#", "lines: {items: {properties: {sku: STRING}}}")) + `]>}`,
	},
	{
		name: "nested field lost beside a new condition", want: "field-removed to.zip safe/safe",
		schema: `{properties: {to: {properties: {city: STRING<, zip: STRING|>}}}<|, if: {required: [to]}, then: {properties: {to: {title: Address}}}>}`,
	},
	{
		name: "field lost under one of two conditions", want: "field-removed note safe/safe",
		schema: `{properties: {kind: STRING}, allOf: [{if: {properties: {kind: {const: a}}}, then: {properties: {note: STRING}}}<, {if: {properties: {kind: {const: b}}}, then: {properties: {note: STRING}}}|>]}`,
	},
	{name: "condition in other words", schema: `{properties: {kind: STRING}, <if: {required: [kind]}, then: {properties: {note: STRING}}|dependencies: {kind: {properties: {note: STRING}}}>}`},
}

func TestCompare(t *testing.T) {
	for _, c := range comparisons {
		t.Run(c.name, func(t *testing.T) {
			was, now := c.texts()
			schemas := contract.Both(contract.Pair[string]{was, now}, func(text string) *Schema {
				s, problems := load("schema.yaml", text, c.dialect())
				if s == nil || len(s.root.flaws) > 0 {
					t.Fatalf("%s does not compile: %+v", text, problems)
				}
				return s
			})
			changes := schemas[contract.Old].Compare(schemas[contract.New], c.options)
			if got := outline(changes); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			checkWitnesses(t, schemas, changes)
		})
	}
}

func TestOptionalFieldsPassInLargeSchemas(t *testing.T) {
	const grown = `{properties: {data: {properties: {f#: STRING<|, note: OPTIONAL>}}}}`
	for name, schema := range map[string]string{
		"tagged union":   `{oneOf: [` + repeated(200, taggedBranch) + `]}`,
		"nested union":   `{properties: {events: {items: {anyOf: [` + repeated(200, taggedBranch) + `]}}}}`,
		"untagged union": `{oneOf: [` + repeated(60, `{type: object, required: [a#], properties: {a#: STRING, b#: STRING<|, note: OPTIONAL>}}`) + `]}`,
		"exclusive conditions": `{required: [kind], properties: {kind: {enum: [` + repeated(30, "e#") + `]}, data: {type: object}}, allOf: [` +
			repeated(30, `{if: {properties: {kind: {const: e#}}}, then: `+grown+`}`) + `]}`,
		"independent conditions": `{properties: {data: {properties: {id: STRING}}}, dependencies: {` + repeated(30, `k#: `+grown) + `}}`,
		"name taken under another condition": `{required: [kind], properties: {kind: {enum: [other, ` + repeated(15, "e#") + `]}}, allOf: [` +
			repeated(15, `{if: {properties: {kind: {const: e#}}}, then: `+grown+`}`) +
			`, {if: {properties: {kind: {const: other}}}, then: {properties: {data: {properties: {note: {type: integer}}}}}}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			was, now := comparisonCase{schema: schema}.texts()
			changes := compiled(t, was).Compare(compiled(t, now), contract.CompareOptions{})
			if len(changes) != strings.Count(schema, "OPTIONAL") {
				t.Errorf("got %d changes, want one for each new field", len(changes))
			}
			for _, c := range changes {
				if c.Kind != contract.FieldAdded || c.Backward.Verdict != contract.Safe || c.Forward.Verdict != contract.Safe {
					t.Fatalf("got %s", outline([]contract.Change{c}))
				}
			}
		})
	}
}

func TestValidateSurvivesPatternsThatExplode(t *testing.T) {
	text := strings.Repeat("a", 100_000)
	for pattern, want := range map[string]string{`^(?=a)(a+)+$`: "breaks pattern", `^(a+)+\1$`: "too intricate"} {
		s := compiled(t, "{pattern: '"+pattern+"'}")
		violations := s.Validate(text + "!")
		if len(violations) != 1 || !strings.Contains(violations[0].Rule, want) || len(s.Validate(text)) > 0 {
			t.Errorf("%s: got %+v", pattern, violations)
		}
	}
}
