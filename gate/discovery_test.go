package gate_test

import (
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/source"
)

// retyping returns the change of a file's "string" to "integer", which is a break if it is a contract.
func retyping(config, file, text string, want ...string) change {
	base := tree{"other.avsc": record("Other"), file: text}
	return change{config, base, tree{file: strings.Replace(text, "string", "integer", 1)}, want}
}

func TestAKeyOfItsOwnHidesNoContract(t *testing.T) {
	guarded := func(text string) change { return retyping("", "p.yaml", text, "p.yaml ") }
	free := func(text string) change { return retyping("", "p.yaml", text) }
	const message = "name: sent\npayload: {type: object, properties: {kg: {type: string}}}\n"
	checkAll(t, "", map[string]change{
		"beside allOf":       guarded("{$id: parcel, owner: depot, allOf: [{type: string}]}"),
		"beside items":       guarded("{$id: parcel, owner: depot, type: array, items: {type: string}}"),
		"beside a URN":       guarded("{$id: 'urn:parcel', owner: depot, type: string}"),
		"a numbered object":  free("{$id: '7', owner: depot, type: string}"),
		"empty headers":      guarded(message + "headers: {}"),
		"described headers":  guarded(message + "headers: {description: none}"),
		"a version and ID":   guarded(message + "version: '3'\n$id: 'urn:sent'"),
		"a typo":             guarded(message + "titel: Sent"),
		"a meta-schema":      guarded(message + "$schema: http://json-schema.org/draft-07/schema#"),
		"headers with data":  free(message + "headers: {Accept: text/plain}"),
		"a request":          free(message + "method: POST\nurl: /sent"),
		"a schema's own key": guarded("$schema: http://json-schema.org/schema\ntype: string\npayload: {type: array}"),
	})
}

func TestAGlobTakesAnySchema(t *testing.T) {
	const listed = "contracts: [api, other.avsc]"
	checkAll(t, "", map[string]change{
		"only required": {
			listed, tree{"api/p.json": `{"required": ["id"]}`}, tree{"api/p.json": `{"required": ["id", "kg"]}`},
			[]string{"api/p.json "},
		},
		"only a bound": {
			listed, tree{"api/p.json": `{"maximum": 9}`}, tree{"api/p.json": `{"maximum": 5}`}, []string{"api/p.json "},
		},
		"only a reference": {
			listed, tree{"api/p.json": `{"$ref": "../kg.json"}`, "kg.json": `{"type": "string"}`},
			tree{"kg.json": `{"type": "integer"}`}, []string{"kg.json "},
		},
		"named after a topic": retyping(listed, "api/depot.scan.log", `{"$id": "urn:scan", "type": "string"}`,
			"api/depot.scan.log "),
		"a sample": retyping(listed, "api/sample.json", `{"title": "string", "required": true, "kg": 3}`),
		"code":     retyping(listed, "api/scan.test.js", `const scan = {"$id": "urn:scan", "type": "string"}`),
	})
}

func TestAMessageThatIsMeantAsAContractMayHaveAnyKeys(t *testing.T) {
	const keys = "name: sent\nteam: depot\nqueue: parcels\n"
	const message = keys + "payload: {type: object, properties: {kg: {type: string}}}\n"
	const listed = "contracts: [api, other.avsc]"
	const inAvro = keys + "schemaFormat: application/vnd.apache.avro\n" +
		"payload: {type: record, name: P, fields: [{name: kg, type: string}]}"
	checkAll(t, "", map[string]change{
		"under a glob":  retyping(listed, "api/p.yaml", message, "api/p.yaml field-retyped"),
		"among schemas": retyping("", "schemas/p.yaml", message, "schemas/p.yaml field-retyped"),
		"by its name":   retyping("", "p.schema.yaml", message, "p.schema.yaml field-retyped"),
		"beside properties": retyping(listed, "api/p.yaml", message+"properties: {durable: true}",
			"api/p.yaml field-retyped"),
		"in Avro": {
			listed, tree{"api/p.yaml": inAvro}, tree{"api/p.yaml": strings.Replace(inAvro, "string", "int", 1)},
			[]string{"api/p.yaml field-retyped"},
		},
	})

	named := func(text string) gate.Side {
		return gate.Side{Revision: source.Texts("side", tree{"p.yaml": text}), Paths: []string{"p.yaml"}}
	}
	retyped := strings.Replace(message, "string", "integer", 1)
	report, err := gate.Diff(t.Context(), named(message), named(retyped), gate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	expectErrors(t, report, "p.yaml field-retyped")
}

func TestAMessageDoesNotLoseItsGuardInSilence(t *testing.T) {
	const message = "name: sent\npayload: {type: object, properties: {kg: {type: string}}}\n"
	for keys, noted := range map[string]bool{"team: a\nqueue: b": true, "x-team: a\nx-queue: b": false} {
		report := change{base: tree{"p.yaml": message}, edits: tree{"p.yaml": message + keys}}.check(t)
		expectErrors(t, report)
		if strings.Contains(strings.Join(report.Notices, "\n"), "p.yaml is guarded for the last time") != noted {
			t.Errorf("with %q, the notices are %q", keys, report.Notices)
		}
	}
}

func TestASampleWithPropertiesIsNoSchema(t *testing.T) {
	adding := func(text string, want ...string) change {
		return change{"", tree{"schemas/other.avsc": record("Other")}, tree{"schemas/p.yaml": text}, want}
	}
	const invalid = "schemas/p.yaml valid-schema"
	for _, config := range []string{"", "contracts: [schemas]"} {
		checkAll(t, config, map[string]change{
			"plain values":         adding("{action: scanned, properties: {kg: 3}}"),
			"nested values":        adding("{id: 7, properties: {zone: north, depot: {city: Bergen}}}"),
			"only keywords":        adding("{title: Parcel, properties: {kg: 3}}", invalid),
			"a type":               adding("{team: depot, type: object, properties: {kg: 3}}", invalid),
			"a constraint":         adding("{team: depot, required: [kg], properties: {kg: 3}}", invalid),
			"a type for a schema":  adding("{team: depot, properties: {kg: number}}", invalid),
			"a slip among schemas": adding("{team: depot, properties: {kg: 3, id: {type: string}}}", invalid),
		})
	}
}

func TestAVariableInAFileIsAPartOfItsDocument(t *testing.T) {
	const document = `asyncapi: 3.0.0
info: {title: depot, version: 1.0.0}
servers: {main: {host: "{site}.example.com", protocol: kafka, variables: {site: {$ref: site.yaml}}}}
channels:
  c: {address: "parcels.{zone}", parameters: {zone: {$ref: zone.yaml}}, messages: {m: {payload: {$ref: size.yaml}}}}
operations: {o: {action: send, channel: {$ref: "#/channels/c"}}}
`
	const two, three = "{enum: [a, b], default: a}", "{enum: [a, b, c], default: a}"
	base := tree{
		"api/depot.yaml": document,
		"api/site.yaml":  two, "api/zone.yaml": two, "api/size.yaml": two, "api/unused.yaml": two,
	}
	checkAll(t, "contracts: [api]", map[string]change{
		"a server variable": {"", base, tree{"api/site.yaml": three}, nil},
		"a payload":         {"", base, tree{"api/size.yaml": three}, []string{"api/size.yaml values-widened"}},
		"an enum by itself": {"", base, tree{"api/unused.yaml": three}, []string{"api/unused.yaml values-widened"}},
	})
	for _, edit := range []string{three, "{enum: [a], default: a}"} {
		listed := change{config: "contracts: [api]", base: base, edits: tree{"api/zone.yaml": edit}}.check(t)
		searched := change{base: base, edits: tree{"api/zone.yaml": edit}}.check(t)
		if len(listed.Findings) != len(searched.Findings) {
			t.Errorf("a glob changes the verdict on a parameter that becomes %s: %v", edit, listed.Findings)
		}
	}
}
