package gate_test

import (
	"strings"
	"testing"
)

const (
	bareKeys    = "name: sent\nteam: depot\nqueue: parcels\n"
	barePayload = "payload: {type: object, properties: {kg: {type: number}}}\n"
	barePath    = "schemas/m.yaml"
)

func TestConstantHeadersDoNotMakeAMockOfAMessage(t *testing.T) {
	referring := func(name string) string {
		return bareKeys + "headers: {origin: depot}\npayload: {$ref: ../parts/" + name + "}"
	}
	base := tree{
		barePath: referring("text.yaml"), "schemas/other.avsc": record("Other"),
		"parts/text.yaml":   "{type: object, properties: {kg: {type: string}}}",
		"parts/number.yaml": "{type: object, properties: {kg: {type: integer}}}",
		"parts/sample.yaml": "{kg: 3}",
	}
	const listed = "contracts: [schemas]"
	retyped := tree{barePath: referring("number.yaml")}
	expectErrors(t, change{config: listed, base: base, edits: retyped}.check(t), "parts/number.yaml field-retyped")

	report := change{config: listed, base: base, edits: tree{barePath: referring("sample.yaml")}}.check(t)
	notices := strings.Join(report.Notices, "\n")
	if !strings.Contains(notices, "refers to a sample") || strings.Contains(notices, "list it") {
		t.Errorf("the notices are %q", notices)
	}
}

func TestEveryPartOfABareMessageIsRead(t *testing.T) {
	editing := func(was, now string, rules ...string) change {
		var want []string
		for _, rule := range rules {
			want = append(want, barePath+" "+rule)
		}
		const start = bareKeys + barePayload
		return change{"", tree{barePath: start + was}, tree{barePath: start + now}, want}
	}
	retyped := func(part string) change {
		return editing(part, strings.Replace(part, "string", "integer", 1), "field-retyped")
	}
	const constants = "headers: {type: parcel.sent, origin: depot}"
	checkAll(t, "", map[string]change{
		"a key":                 retyped("key: {type: string}"),
		"a nested schema":       retyped("reply: {body: {type: object, properties: {id: {type: string}}}}"),
		"a header":              retyped("headers: {hop: {type: string}, origin: depot}"),
		"a header named type":   retyped("headers: {type: {type: string}}"),
		"a setting":             editing("retry: {times: 3}", "retry: {times: 4}"),
		"an extension":          editing("x-key: {type: string}", "x-key: {type: integer}"),
		"new constants":         editing("", constants),
		"an event's type alone": editing("", "headers: {type: parcel.sent}"),
		"a header more":         editing(constants, "headers: {type: parcel.sent, origin: depot, hop: 1}"),
		"a constant less":       editing(constants, "headers: {type: parcel.sent}", "field-removed"),
		"a misspelt type":       editing("", "headers: {type: objcet}", "valid-schema"),
		"a list that stays":     editing("headers: [hop]", "headers: [hop]\nsummary: Sent"),
		"constants as a schema": editing("headers: {hop: 1}",
			"headers: {type: object, properties: {hop: {const: 1}}}"),
	})
	for _, edit := range []change{
		editing("headers: [hop]", "headers: [leg]"),
		editing(constants, "headers: {type: parcel.left, origin: depot}"),
	} {
		if len(edit.check(t).Findings) == 0 {
			t.Errorf("%v passes in silence", edit.edits)
		}
	}
}

func TestAMessageWithASchemaForEachHeaderIsFoundAnywhere(t *testing.T) {
	const path, text = "events/m.yaml", "name: sent\nheaders: {hop: {type: string}}\n" + barePayload
	base := tree{path: text, "other.avsc": record("Other")}
	edits := tree{path: strings.Replace(text, "number", "string", 1)}
	expectErrors(t, change{base: base, edits: edits}.check(t), path+" field-retyped")
}
