package jsonschema

import (
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/contract"
)

func holding(content string) string {
	return "{type: string, contentMediaType: application/json, contentSchema: " + content + "}"
}

func TestContentIsComparedAsASchema(t *testing.T) {
	body := func(content string) string { return "body: " + holding(content) }
	object := func(fields string) string { return "{properties: {" + fields + "}}" }
	const id, numericID = "{properties: {id: {type: string}}}", "{properties: {id: {type: integer}}}"
	const total = "{properties: {total: {type: number}}}"
	const retyped = "field-retyped body.id breaks/breaks"
	for name, c := range map[string]struct{ was, now, want string }{
		"a field is retyped": {object(body(id)), object(body(numericID)), retyped},
		"an optional field is added": {
			object(body(id)), object(body(object("id: {type: string}, note: {default: x}"))),
			"field-added body.note safe/safe",
		},
		"a bound is widened": {holding("{maximum: 1}"), holding("{maximum: 2}"), "values-widened safe/breaks"},
		"a default changes": {
			holding(object("n: {default: 1}")), holding(object("n: {default: 2}")), "default-changed n safe/safe",
		},
		"it is reworded": {
			object(body(id)), "{definitions: {A: {allOf: [" + id + "]}}, properties: {" + body(ref("A")) + "}}", "",
		},
		"it is gained":           {"{}", "{contentSchema: " + id + "}", "encoding-changed breaks/safe"},
		"it is lost":             {"{contentSchema: " + id + "}", "{}", "encoding-changed safe/breaks"},
		"an empty one is gained": {"{type: string}", "{type: string, contentSchema: {title: any}}", ""},
		"an object becomes a union": {
			kinds("a, b", body(id)),
			"{oneOf: [" + kinds("a", body(id)) + ", " + kinds("b", body(numericID)) + "]}", retyped,
		},
		"an object becomes an equal union": {
			kinds("a, b", body(id)),
			"{oneOf: [" + kinds("a", body(id)) + ", " + kinds("b", body("{allOf: ["+id+"]}")) + "]}", "",
		},
		"alternatives swap places as one grows": {
			"{anyOf: [" + holding(id) + ", " + holding(total) + "]}",
			"{anyOf: [" + holding(total) + ", " + holding(object("id: {type: string}, n: {default: 1}")) + "]}",
			"field-added n safe/safe",
		},
		"two parts become one": {
			"{allOf: [" + holding(id) + ", " + holding(total) + "]}",
			holding("{allOf: [" + id + ", " + total + "]}"), "",
		},
		"content inside content": {
			object(body(object("raw: " + holding(id)))), object(body(object("raw: " + holding(numericID)))),
			"field-retyped body.raw.id breaks/breaks",
		},
		"it holds the whole schema again": {
			object("id: {type: string}, " + body(`{$ref: "#"}`)), object("id: {type: integer}, " + body(`{$ref: "#"}`)),
			"field-retyped id breaks/breaks",
		},
		"under contains": {
			"{contains: " + holding(id) + "}", "{contains: " + holding(numericID) + "}",
			"field-retyped *.id breaks/breaks",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := outline(compiled(t, c.was).Compare(compiled(t, c.now), contract.CompareOptions{}))
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestABreakInContentQuotesWhatTheStringHolds(t *testing.T) {
	changes := compiled(t, holding("{enum: [1]}")).Compare(compiled(t, holding("{enum: [1, 2]}")), openModel)
	if len(changes) != 1 || changes[0].Forward.Prove != nil ||
		!strings.Contains(changes[0].Forward.Reason, "may hold 2,") {
		t.Errorf("got %+v", changes)
	}
}

func TestAnnotationsInEveryPlace(t *testing.T) {
	const encoded = `contentEncoding "base64" > contentEncoding "hex"`
	for _, c := range []struct{ schema, want string }{
		{`{allOf: [{default: 1}, {default: <2|3>}]}`, ": default 2 > default 3"},
		{`{allOf: [{default: 1}<|, {default: 2}>]}`, ": default 1 > default 2"},
		{`{allOf: [<{default: 1}, {default: 2}|{default: 2}, {default: 1}, {type: integer}>]}`, ""},
		{`{default: 1, allOf: [{default: <2|3>}]}`, ""},
		{
			`{<contentEncoding: hex, |>anyOf: [{maxLength: 1, contentEncoding: hex}, {minLength: 2}]}`,
			`: contentEncoding "hex" >`,
		},
		{`{if: {contentEncoding: <base64|hex>}, then: {}}`, ": " + encoded},
		{`{additionalProperties: {contentEncoding: <base64|hex>}}`, "*: " + encoded},
		{`{patternProperties: {"<^a|^[a]>": {contentEncoding: <base64|hex>}}}`, "*: " + encoded},
		{`{propertyNames: {contentEncoding: <base64|hex>}}`, "*: " + encoded},
		{`{contains: {contentEncoding: <base64|hex>}}`, "*: " + encoded},
		{`{$schema: "http://json-schema.org/draft-04/schema", contentEncoding: <base64|hex>}`, ": " + encoded},
	} {
		was, now := comparisonCase{schema: c.schema}.texts()
		changes := compiled(t, was).Compare(compiled(t, now), contract.CompareOptions{})
		got := strings.Join(annotationChanges(changes), "; ")
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.schema, got, c.want)
		}
	}
}
