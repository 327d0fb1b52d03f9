package protobuf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/protobuf"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/source"
)

const (
	proto2  = `syntax = "proto2"; package p; `
	proto3  = `syntax = "proto3"; package p; `
	edition = `edition = "2023"; package p; `
)

type files = map[string]string

// project is some files, of which those under vendor/ are no contracts.
type project struct {
	library   *protobuf.Library
	tree      *syntax.Tree
	contracts map[string]*syntax.File
}

func open(sides ...files) (projects []project) {
	texts, parsed := &syntax.Cache{}, &protobuf.Cache{}
	for _, side := range sides {
		p := project{tree: syntax.NewTree(source.Texts("test", side), texts, nil), contracts: map[string]*syntax.File{}}
		p.library = protobuf.NewLibrary(p.tree, parsed, nil)
		for name := range side {
			if strings.HasSuffix(name, ".proto") && !strings.HasPrefix(name, "vendor/") {
				p.contracts[name], _ = p.tree.Open(name)
			}
		}
		projects = append(projects, p)
	}
	return projects
}

func (p project) payload(name, root string) contract.Schema {
	return p.library.Payload(syntax.NewReader(p.tree), p.contracts[name], root, nil)
}

func (p project) set(payloads ...contract.Schema) *protobuf.Set {
	return p.library.Set(p.contracts, func() []contract.Schema { return payloads })
}

func compareFiles(was, now files) []contract.FileChanges {
	p := open(was, now)
	return p[0].set().Compare(p[1].set(), nil)
}

func changesOf(compared []contract.FileChanges) (changes []contract.Change) {
	for _, file := range compared {
		changes = append(changes, file.Changes...)
	}
	return changes
}

// describe gives each change as its kind, its backward and forward verdicts, and its place.
func describe(changes []contract.Change) string {
	verdicts := [...]string{contract.Safe: "safe", contract.Unknown: "unknown", contract.Breaks: "breaks"}
	var lines []string
	for _, c := range changes {
		at := c.New.Or(c.Old)
		lines = append(lines, fmt.Sprintf("%s %s/%s %s:%d", c.Kind, verdicts[c.Backward.Verdict], verdicts[c.Forward.Verdict], at.File(), at.Line))
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func TestChangesInOneFile(t *testing.T) {
	field := func(header, declaration string) string { return header + "message A {\n" + declaration + "\n}" }
	for name, test := range map[string]struct{ was, now, want string }{
		"field added":           {field(proto3, ""), field(proto3, "int32 x = 1;"), "field-added safe/safe a.proto:2"},
		"field removed":         {field(proto3, "int32 x = 1;"), field(proto3, ""), "field-removed safe/safe a.proto:1"},
		"field renamed":         {field(proto3, "int32 x = 1;"), field(proto3, "int32 y = 1;"), "field-renamed safe/safe a.proto:2"},
		"field renumbered":      {field(proto3, "int32 x = 1;"), field(proto3, "int32 x = 2;"), "encoding-changed breaks/breaks a.proto:2"},
		"JSON name":             {field(proto3, "int32 x = 1;"), field(proto3, `int32 x = 1 [json_name = "y"];`), "encoding-changed safe/safe a.proto:2"},
		"widened":               {field(proto3, "int32 x = 1;"), field(proto3, "int64 x = 1;"), "field-retyped safe/breaks a.proto:2"},
		"sign reinterpreted":    {field(proto3, "int32 x = 1;"), field(proto3, "uint32 x = 1;"), "field-retyped breaks/breaks a.proto:2"},
		"map value narrowed":    {field(proto3, "map<string, int64> x = 1;"), field(proto3, "map<string, int32> x = 1;"), "field-retyped breaks/safe a.proto:2"},
		"made repeated":         {field(proto3, "string x = 1;"), field(proto3, "repeated string x = 1;"), "encoding-changed safe/breaks a.proto:2"},
		"made required":         {field(proto2, "optional int32 x = 1;"), field(proto2, "required int32 x = 1;"), "field-requiredness breaks/safe a.proto:2"},
		"required field added":  {field(proto2, ""), field(proto2, "required int32 x = 1;"), "required-field-added breaks/safe a.proto:2"},
		"reservation reused":    {field(proto3, "reserved 1;"), field(proto3, "int32 x = 1;"), "field-added safe/safe a.proto:2; reservation-dropped safe/safe a.proto:2"},
		"default respelled":     {field(proto2, "optional int32 x = 1 [default = 16];"), field(proto2, "optional int32 x = 1 [default = 0x10];"), ""},
		"default behind retype": {field(proto2, "optional int32 x = 1 [default = 5];"), field(proto2, "optional int64 x = 1 [default = 7];"), "encoding-changed breaks/breaks a.proto:2; field-retyped safe/breaks a.proto:2"},
		"true becomes 1":        {field(proto2, "optional bool x = 1 [default = true];"), field(proto2, "optional int32 x = 1 [default = 1];"), "field-retyped safe/breaks a.proto:2"},
		"packed":                {field(proto2, "repeated int32 x = 1;"), field(proto3, "repeated int32 x = 1;"), "order-changed safe/safe a.proto:2"},
		"strings never packed":  {field(proto2, "repeated string x = 1;"), field(proto3, "repeated string x = 1;"), ""},
		"UTF-8 checked":         {field(edition, "string x = 1 [features.utf8_validation = NONE];"), field(edition, "string x = 1;"), "values-narrowed breaks/safe a.proto:2"},
		"UTF-8 unchecked":       {field(proto3, "optional string x = 1;"), field(edition, "string x = 1 [features.utf8_validation = NONE];"), "values-widened safe/breaks a.proto:2"},
		"delimited":             {field(edition, "A x = 1;"), field(edition, "A x = 1 [features.message_encoding = DELIMITED];"), "encoding-changed breaks/breaks a.proto:2"},
		"oneof renamed":         {field(proto3, "oneof o { int32 x = 1; int32 y = 2; }"), field(proto3, "oneof q { int32 x = 1; int32 y = 2; }"), "encoding-changed safe/safe a.proto:2"},
		"joins a oneof":         {field(proto3, "oneof o { int32 x = 1; } int32 y = 2;"), field(proto3, "oneof o { int32 x = 1;\nint32 y = 2; }"), "encoding-changed breaks/safe a.proto:3"},
		"open enum grows":       {proto3 + "enum E { X = 0; }", proto3 + "enum E { X = 0;\nY = 1; }", "open-value-added safe/safe a.proto:2"},
		"closed enum grows":     {proto2 + "enum E { X = 0; }", proto2 + "enum E { X = 0;\nY = 1; }", "values-widened safe/breaks a.proto:2"},
		"closed enum shrinks":   {proto2 + "enum E { X = 0; Y = 1; }", proto2 + "enum E { X = 0; }", "values-narrowed breaks/safe a.proto:1"},
		"type replaced":         {proto3 + "\nmessage A {}", proto3 + "\nmessage B {}", "type-added safe/safe a.proto:2; type-removed breaks/breaks a.proto:1"},
		"rpc streams":           {proto3 + "message A {} service S { rpc G(A) returns (A); }", proto3 + "message A {} service S {\nrpc G(A) returns (stream A); }", "rpc-changed breaks/breaks a.proto:2"},
		"package renamed": {
			proto3 + "message A { A a = 1; } service S { rpc G(A) returns (A); }",
			"syntax = 'proto3';\npackage q; message A { A a = 1; } service S { rpc G(A) returns (A); }",
			"type-added safe/safe a.proto:2; type-renamed breaks/breaks a.proto:2",
		},
		"extension's number taken by a field": {
			proto2 + "message A { extensions 9; } extend A { optional string x = 9; }", field(proto2, "optional int64 y = 9;"),
			"field-added safe/safe a.proto:2; field-renamed safe/safe a.proto:2; field-retyped breaks/breaks a.proto:2",
		},
		"field's number taken by an extension": {
			field(proto2, "optional int64 y = 9;"), proto2 + "message A { extensions 9; }\nextend A { optional string x = 9; }",
			"field-renamed safe/safe a.proto:2; field-retyped breaks/breaks a.proto:2",
		},
		"type goes missing":     {field(proto3+"message M {} ", "M m = 1;"), field(proto3+`import "x.proto"; `, "M m = 1;"), "compatibility-unproven unknown/unknown a.proto:2; type-removed breaks/breaks a.proto:1"},
		"missing type turns up": {field(proto3+`import "x.proto"; `, "M m = 1;"), field(proto3+"message M {} ", "M m = 1;"), "compatibility-unproven unknown/unknown a.proto:2; type-added safe/safe a.proto:1"},
		"missing and respelled": {field(proto3+`import "x.proto"; `, "M m = 1;"), field(proto3+`import "x.proto"; `, ".p.M m = 1;"), ""},
		"missing and another":   {field(proto3+`import "x.proto"; `, ".M m = 1;"), field(proto3+`import "x.proto"; `, "q.M m = 1;"), "compatibility-unproven unknown/unknown a.proto:2"},
	} {
		t.Run(name, func(t *testing.T) {
			changes := changesOf(compareFiles(files{"a.proto": test.was}, files{"a.proto": test.now}))
			if have := describe(changes); have != test.want {
				t.Errorf("have %q, want %q", have, test.want)
			}
		})
	}
}

func TestARenamedPackageIsOneChangeToAPayload(t *testing.T) {
	const body = "message A { B b = 1; } message B {\n%s x = 1; }"
	p := open(files{"a.proto": proto3 + fmt.Sprintf(body, "int32")}, files{"a.proto": "syntax = 'proto3'; package q; " + fmt.Sprintf(body, "int64")})
	have := describe(p[0].payload("a.proto", "").Compare(p[1].payload("a.proto", ""), contract.CompareOptions{}))
	if want := "field-retyped safe/breaks a.proto:2; type-renamed safe/safe a.proto:1"; have != want {
		t.Errorf("have %q, want %q", have, want)
	}
}

func TestARegistrysBuiltInImportGoesByName(t *testing.T) {
	const text = proto3 + `import "m.proto"; message A { M m = 1; }`
	p := open(files{"a.proto": text}, files{"a.proto": text, "m.proto": proto3 + "message M {}"})
	registered := p[0].library.Registered(syntax.NewReader(p[0].tree), p[0].contracts["a.proto"], "")
	if have := describe(registered.Compare(p[1].payload("a.proto", ""), contract.CompareOptions{})); have != "" {
		t.Errorf("have %q, want no change", have)
	}
}
