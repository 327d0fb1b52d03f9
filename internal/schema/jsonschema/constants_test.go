package jsonschema

import (
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/contract"
)

// enumSpellings returns ways to say that a value is null or one of v0, v1 and so on.
func enumSpellings(count int) map[string]string {
	titled := repeated(count, `{"const": "v#", "title": "Value #", "description": "The value #"}`)
	return map[string]string{
		"enum":   `{"enum": [null, ` + repeated(count, `"v#"`) + `]}`,
		"oneOf":  `{"oneOf": [{"type": "null"}, ` + titled + `]}`,
		"nested": `{"anyOf": [{"type": "null"}, {"anyOf": [` + titled + `]}]}`,
		"references": `{"oneOf": [` + repeated(count, `{"$ref": "DEFINED#"}`) + `, {"const": null}], "definitions": {` +
			repeated(count, `"#": {"type": "string", "enum": ["v#"]}`) + `}}`,
	}
}

func TestAUnionOfConstantsIsAnEnum(t *testing.T) {
	const count = 2000
	schemaOf := func(text string) *Schema { return compiled(t, strings.ReplaceAll(text, "DEFINED", "#/definitions/")) }
	enum := schemaOf(enumSpellings(count)["enum"])
	for name, text := range enumSpellings(count) {
		t.Run(name, func(t *testing.T) {
			was, now := schemaOf(text), schemaOf(enumSpellings(count + 1)[name])
			respelt := append(was.Compare(enum, openModel), enum.Compare(was, openModel)...)
			if len(respelt) > 0 {
				t.Errorf("the spelling matters: %s", outline(respelt))
			}
			changes := was.Compare(now, contract.CompareOptions{})
			if outline(changes) != "values-widened safe/breaks" ||
				!changes[0].AllowedBy(routine(contract.EnumValueAdded)) {
				t.Fatalf("got %+v", changes)
			}
			witness := changes[0].Forward.Prove()
			if witness == nil || witness.Message != "v2000" {
				t.Errorf("the witness is %+v", witness)
			}
			if len(was.Validate("v1999")) > 0 || len(was.Validate("v2000")) != 1 {
				t.Errorf("v2000 gives %+v", was.Validate("v2000"))
			}
		})
	}
}

func TestConstantsBesideAnotherBranchAreOneEdit(t *testing.T) {
	union := func(count int) *Schema {
		return compiled(t, `{"oneOf": [{"type": "integer"}, `+repeated(count, `{"const": "v#"}`)+`]}`)
	}
	changes := union(1000).Compare(union(2000), contract.CompareOptions{})
	if outline(changes) != "values-widened safe/breaks" || !changes[0].AllowedBy(routine(contract.EnumValueAdded)) {
		t.Errorf("got %s", outline(changes))
	}
}

func TestAConstantInTwoBranchesOfAOneOfIsRejected(t *testing.T) {
	was := compiled(t, `{oneOf: [{const: 1}, {const: 2}]}`)
	now := compiled(t, `{oneOf: [{const: 1}, {const: 2}, {const: 2.0}]}`)
	changes := was.Compare(now, contract.CompareOptions{})
	if outline(changes) != "values-narrowed breaks/safe" || changes[0].Backward.Prove() == nil {
		t.Errorf("got %s", outline(changes))
	}
}

func TestTagsMayBeSpeltAsUnions(t *testing.T) {
	union := func(tag string) *Schema {
		branch := "{type: object, required: [kind], properties: {kind: " + tag + "}}"
		return compiled(t, "{oneOf: ["+repeated(100, branch)+"]}")
	}
	changes := union("{enum: [a#, b#]}").Compare(union("{oneOf: [{const: a#}, {const: b#}]}"), openModel)
	if len(changes) > 0 {
		t.Errorf("got %s", outline(changes))
	}
}
