package protobuf_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/contract-gate/contract-gate/contract"
)

const wellKnownImports = `import "google/protobuf/wrappers.proto"; import "google/protobuf/timestamp.proto"; ` +
	`import "google/protobuf/duration.proto"; `

func withFields(fields string) files {
	return files{"a.proto": proto3 + wellKnownImports + "message A { " + fields + " }"}
}

func compareAs(form contract.Form, was, now files) []contract.Change {
	p := open(was, now)
	return contract.Compare(p[0].payload("a.proto", "A"), p[1].payload("a.proto", "A"), contract.CompareOptions{Form: form})
}

func verdicts(changes []contract.Change) string {
	names := [...]string{contract.Safe: "safe", contract.Unknown: "unknown", contract.Breaks: "breaks"}
	return names[worst(changes, contract.Old)] + "/" + names[worst(changes, contract.New)]
}

// readJSON reads a message with the runtime's own parser.
func readJSON(t *testing.T, schema files, message any) error {
	t.Helper()
	resolver := &protocompile.SourceResolver{Accessor: protocompile.SourceAccessorFromMap(schema)}
	compiler := protocompile.Compiler{Resolver: protocompile.WithStandardImports(resolver)}
	linked, err := compiler.Compile(context.Background(), "a.proto")
	if err != nil {
		t.Fatal(err)
	}
	text, _ := json.Marshal(message)
	return protojson.Unmarshal(text, dynamicpb.NewMessage(linked[0].Messages().ByName("A")))
}

func TestTheJSONFormGoesByNames(t *testing.T) {
	enum := func(values string) string { return fmt.Sprintf("enum E { %s } E e = 1;", values) }
	witnesses := 0
	for name, test := range map[string]struct{ was, now, binary, json string }{
		"renamed":           {"int32 a = 1;", "int32 b = 1;", "safe/safe", "breaks/breaks"},
		"JSON name kept":    {"int32 a = 1;", `int32 b = 1 [json_name = "a"];`, "safe/safe", "safe/safe"},
		"own name as JSON":  {"int32 a_b = 1;", `int32 a_b = 1 [json_name = "a_b"];`, "safe/safe", "breaks/safe"},
		"JSON name reused":  {"int32 a = 1;", `bool b = 2 [json_name = "a"];`, "safe/safe", "breaks/breaks"},
		"renumbered":        {"int32 a = 1;", "int32 a = 2;", "breaks/breaks", "safe/safe"},
		"added and removed": {"int32 a = 1;", "int32 b = 2;", "safe/safe", "safe/safe"},
		"other encoding":    {"int32 a = 1;", "sfixed64 a = 1;", "breaks/breaks", "safe/breaks"},
		"bool to integer":   {"bool a = 1;", "int32 a = 1;", "safe/breaks", "breaks/breaks"},
		"string to bytes":   {"string a = 1;", "bytes a = 1;", "safe/breaks", "breaks/breaks"},
		"made a list":       {"string a = 1;", "repeated string a = 1;", "safe/breaks", "breaks/breaks"},
		"wrapped":           {"int64 a = 1;", "google.protobuf.Int64Value a = 1;", "breaks/breaks", "safe/safe"},
		"enum to integer":   {enum("X = 0; Y = 1;"), "int32 e = 1;", "safe/safe", "breaks/safe"},
		"value renamed":     {enum("X = 0; Y = 1;"), enum("X = 0; Z = 1;"), "safe/safe", "breaks/breaks"},
		"value added":       {enum("X = 0;"), enum("X = 0; Y = 1;"), "safe/safe", "safe/breaks"},
		"value removed":     {enum("X = 0; Y = 1;"), enum("X = 0;"), "safe/safe", "breaks/safe"},
		"value renumbered":  {enum("X = 0; Y = 1;"), enum("X = 0; Y = 2;"), "breaks/breaks", "safe/safe"},
		"zero swapped":      {enum("X = 0; Y = 1;"), enum("Y = 0; X = 1;"), "breaks/breaks", "breaks/breaks"},
		"alias last":        {enum("X = 0; Y = 1;"), enum("option allow_alias = true; X = 0; Y = 1; Z = 1;"), "safe/safe", "safe/safe"},
		"alias first":       {enum("X = 0; Y = 1;"), enum("option allow_alias = true; X = 0; Z = 1; Y = 1;"), "safe/safe", "safe/breaks"},
		"inside a new type": {"message B { int32 x = 1; } B b = 1;", "message C { int32 y = 1; } C b = 1;", "safe/safe", "breaks/breaks"},
		"JSON names swapped": {
			"string a = 1; string b = 2;", `string a = 1 [json_name = "b"]; string b = 2 [json_name = "a"];`,
			"safe/safe", "breaks/breaks",
		},
		"own name taken over": {
			"string a = 1;", `string a = 1 [json_name = "former"]; int32 b = 2 [json_name = "a"];`,
			"safe/safe", "breaks/breaks",
		},
		"time spelt out": {
			"google.protobuf.Timestamp a = 1;", "message T { int64 seconds = 1; int32 nanos = 2; } T a = 1;",
			"safe/safe", "breaks/breaks",
		},
		"map spelt out": {
			"map<string, int32> a = 1;", "message P { string key = 1; int32 value = 2; } repeated P a = 1;",
			"safe/breaks", "breaks/breaks",
		},
	} {
		t.Run(name, func(t *testing.T) {
			schemas := contract.Pair[files]{withFields(test.was), withFields(test.now)}
			binary := compareAs(contract.NativeForm, schemas[0], schemas[1])
			asJSON := compareAs(contract.JSONForm, schemas[0], schemas[1])
			either := compareAs(contract.EitherForm, schemas[0], schemas[1])
			if verdicts(binary) != test.binary || verdicts(asJSON) != test.json {
				t.Errorf("have %s in binary and %s in JSON", verdicts(binary), verdicts(asJSON))
			}
			for _, writer := range contract.Sides {
				if worst(either, writer) != max(worst(binary, writer), worst(asJSON, writer)) {
					t.Errorf("have %s for either form", verdicts(either))
				}
				for _, change := range asJSON {
					prove := change.EffectOf(writer).Prove
					if prove == nil || prove() == nil {
						continue
					}
					witnesses++
					message := prove().Message
					if readJSON(t, schemas[writer], message) != nil || readJSON(t, schemas[writer.Other()], message) == nil {
						t.Errorf("the runtime does not bear out the witness %v", message)
					}
				}
			}
		})
	}
	if witnesses < 20 {
		t.Errorf("only %d breaks have a witness", witnesses)
	}
}
