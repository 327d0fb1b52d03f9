package gate_test

import (
	"strings"
	"testing"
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
