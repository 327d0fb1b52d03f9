package avro_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/avro"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/source"
)

type files = map[string]string

// definitionsOf returns the schemas that a file promises, by their names.
func definitionsOf(name string, all files) (map[string]contract.Schema, []contract.Problem) {
	tree := syntax.NewTree(source.Texts("head", all), &syntax.Cache{}, nil)
	reader := syntax.NewReader(tree)
	file, _ := reader.Open(name)
	root, gap := reader.Parse(file, contract.InvalidSchema)
	if gap != nil {
		return nil, reader.Problems
	}
	promised := map[string]contract.Schema{}
	for _, each := range avro.NewLibrary(tree).Definitions(reader, root) {
		if each.Promised {
			promised[each.Name] = each.Schema
		}
	}
	return promised, reader.Problems
}

func validDefinitions(tb testing.TB, name string, all files) map[string]contract.Schema {
	tb.Helper()
	promised, problems := definitionsOf(name, all)
	if len(problems) > 0 {
		tb.Fatalf("%s: %s", problems[0].Position(), problems[0].Message)
	}
	return promised
}

func TestProtocolPromisesItsOwnTypesAndAllItsMessages(t *testing.T) {
	promised := validDefinitions(t, "a.avdl", files{
		"a.avdl": `@namespace("n") protocol A {
			import idl "b.avdl";
			record R { S s; m.T t; }
			record S {}
			@namespace("m") record T { U u; }
			@example({"type": "enum", "name": "NoType"}) enum m.U { X }
			void own(R r);
		}`,
		"b.avdl": `protocol B { import idl "a.avdl"; record Theirs {} Theirs imported(); }`,
	})
	have := slices.Sorted(maps.Keys(promised))
	if !slices.Equal(have, []string{"imported()", "m.T", "m.U", "n.R", "n.S", "own()"}) {
		t.Errorf("have %v", have)
	}
}

func TestImportGoesBeforeANearerFile(t *testing.T) {
	promised := validDefinitions(t, "v2/a.avdl", files{
		"v2/a.avdl":     `import idl "../v1/money.avdl"; import schema "price.avsc"; record R { Price price; }`,
		"v2/price.avsc": record("Price", field("money", `"Money"`)),
		"v2/money.avdl": "record Money { long micros; }",
		"v1/money.avdl": "record Money { long cents; }",
	})
	if promised["R"].Shape().Find("price", "money", "cents") == nil {
		t.Error("Money is not the imported one")
	}
}

func TestCopyOfATypeMayBeInAnotherNotation(t *testing.T) {
	all := files{
		"a.avdl":     `import schema "price.avsc"; record Money { int? cents; } record R { Price price; }`,
		"price.avsc": record("Price", field("money", record("Money", field("cents", `["null", {"type": "int"}]`)))),
	}
	validDefinitions(t, "a.avdl", all)
	all["a.avdl"] = strings.Replace(all["a.avdl"], "int?", "long?", 1)
	_, problems := definitionsOf("a.avdl", all)
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "Money is defined twice, in different ways") {
		t.Errorf("have %+v", problems)
	}
}

var protocolFaults = []struct {
	name, text, message string
	line                int
}{
	{"a.avdl", "record R {\nstrng a; }", `no Avro type "strng"`, 2},
	{"a.avdl", "record R {\nint a = \"x\"; }", "does not fit", 2},
	{"a.avdl", "record Q { R r; } record R {}\nrecord R {}", "R is defined twice", 2},
	{"a.avdl", "enum E { A }\n= B;", "not one of the enum's symbols", 2},
	{"a.avdl", "protocol P {\nint f() oneway; }", "cannot have a response", 2},
	{"a.avdl", "protocol P { void f();\nvoid f(int a); }", `duplicate key "f"`, 2},
	{"a.avdl", "protocol P { void f()\nthrows Nothing; }", `no Avro type "Nothing"`, 2},
	{"a.avdl", "\nimport idl \"../../outside.avdl\";", "is not in the repository", 2},
	{"a.avpr", `{"type": "string"}`, `a protocol needs "protocol"`, 1},
	{"a.avpr", `[]`, `a protocol needs "protocol"`, 1},
	{"a.avpr", "{\"protocol\": \"P\",\n\"types\": {}}", `"types" must be a list`, 2},
	{"a.avpr", "{\"protocol\": \"P\", \"messages\": {\n\"f\": {\"request\": []}}}", `a message needs "response"`, 2},
	{"a.avpr", "/* */ {\"protocol\": \"P\"\n, /* */ }", "JSON allows no trailing comma", 2},
	{"a.avsc", "// one\r\n// two\r\n[\"int\" \"long\"]", "not valid JSON", 3},
	{"a.avsc", "\"int\"\n/*/", "this comment is never closed", 2},
	{"a.avsc", "// nothing", "the file is empty", 1},
}

func TestFaultsOfProtocolsAreReportedInPlace(t *testing.T) {
	for _, test := range protocolFaults {
		_, problems := definitionsOf(test.name, files{test.name: test.text})
		if len(problems) != 1 || !strings.Contains(problems[0].Message, test.message) || problems[0].Line != test.line {
			t.Errorf("%s\nhave %+v, want %q on line %d", test.text, problems, test.message, test.line)
		}
	}
}

func TestCommentsChangeNothingButLines(t *testing.T) {
	plain := holding(`"string"`, `"default": "http:\/\/a/*b*/ \" // c"`)
	for _, commented := range []string{
		"/* é \" \n */" + plain + "// the end",
		"// \"\r" + strings.ReplaceAll(plain, `":`, `"/**/:/***/`),
	} {
		changes := compare(valid(t, plain), valid(t, commented))
		if len(changes) > 0 {
			t.Errorf("%s: %s", commented, changes[0].Summary)
		}
	}
	change := compare(valid(t, holding(`"int"`)), valid(t, "/*\n é */"+holding(`"long"`)))[0]
	if change.New.Line != 3 || change.New.Column != 15 {
		t.Errorf("have %s, want 3:15", change.New.Position())
	}
}

func FuzzProtocol(f *testing.F) {
	const whole = `protocol P { import idl "a.avdl"; enum E { A } = A; error X { E? e; array<X> x = []; } X f(E e) throws X; }`
	f.Add(whole, strings.ReplaceAll(whole, "E?", "decimal(4, 2)"), true)
	f.Add("schema R?; record R { R r; }", "schema map<F>; fixed F(2);", true)
	for _, test := range protocolFaults {
		f.Add(test.text, whole, test.name == "a.avdl")
		f.Add(`{"protocol": "P", "types": [`+x+`], "messages": {"f": {"request": [], "response": "X"}}}`, test.text, false)
	}
	f.Fuzz(func(t *testing.T, older, newer string, isIDL bool) {
		name := "a.avpr"
		if isIDL {
			name = "a.avdl"
		}
		was, _ := definitionsOf(name, files{name: older})
		now, _ := definitionsOf(name, files{name: newer})
		again, _ := definitionsOf(name, files{name: newer})
		for key, schema := range now {
			schema.Shape()
			schema.References()
			schema.HasDeprecations()
			if len(compare(schema, again[key])) > 0 {
				t.Errorf("%s differs from itself", key)
			}
			if was[key] != nil {
				checkWitnesses(t, contract.Pair[contract.Schema]{was[key], schema})
			}
		}
	})
}

func BenchmarkProtocol(b *testing.B) {
	var text strings.Builder
	for i := range 500 {
		fmt.Fprintf(&text, "/** An event. */ record Event%d { uuid id; Money? price = null; array<string> tags = []; }\n", i)
	}
	all := files{"a.avdl": text.String() + "record Money { decimal(9, 2) amount; }"}
	b.ReportAllocs()
	for b.Loop() {
		validDefinitions(b, "a.avdl", all)
	}
}
