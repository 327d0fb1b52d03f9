package protobuf_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/workload"
)

// edited returns files with some replaced. An empty text deletes one.
func edited(was, edits files) files {
	now := maps.Clone(was)
	maps.Copy(now, edits)
	maps.DeleteFunc(now, func(_, text string) bool { return text == "" })
	return now
}

func TestChangesAcrossFiles(t *testing.T) {
	const (
		numeric, textual = proto3 + "message M { int64 x = 1; }", proto3 + "message M { string x = 1; }"
		user             = proto3 + `import "m.proto"; message U { M m = 1; }`
		unreadable       = `edition = "2026"; package p; message M {}`
		service          = proto3 + `import "google/protobuf/empty.proto"; service S { rpc G(google.protobuf.Empty) returns (google.protobuf.Empty); }`
		retyped          = "field-retyped breaks/breaks "
		unproven         = "compatibility-unproven unknown/unknown "
	)
	for name, test := range map[string]struct {
		was, edits files
		want       string
	}{
		"nested type removed": {
			files{"m.proto": proto3 + "message M { message N {} }", "u.proto": proto3 + "import 'm' '.proto'; message U { M\n.N n = 1; }"},
			files{"m.proto": proto3 + "message M {}"}, unproven + "u.proto:1",
		},
		"type moved out of reach":  {files{"m.proto": numeric, "u.proto": user}, files{"m.proto": proto3, "n.proto": numeric}, unproven + "u.proto:1"},
		"type moved and passed on": {files{"m.proto": numeric, "u.proto": user}, files{"m.proto": proto3 + `import public "n.proto";`, "n.proto": numeric}, ""},
		"public import made private": {
			files{"m.proto": proto3 + `import public "n.proto";`, "n.proto": numeric, "u.proto": user},
			files{"m.proto": proto3 + `import "n.proto";`}, unproven + "u.proto:1",
		},
		"enum's first value": {
			files{"m.proto": proto2 + "enum M { X = 0; Y = 1; }", "u.proto": proto2 + `message U { optional M m = 1; } import /* late */ "m.proto";`},
			files{"m.proto": proto2 + "enum M { Y = 1; X = 0; }"}, "encoding-changed breaks/breaks u.proto:1",
		},
		"extension range taken back": {
			files{"m.proto": proto2 + "message M { extensions 9; }", "u.proto": proto2 + `import "m.proto"; extend M { optional int32 x = 9; }`},
			files{"m.proto": proto2 + "message M {}"}, unproven + "u.proto:1",
		},
		"type shadowed": {
			files{"top.proto": `syntax = "proto3"; message M { int64 x = 1; }`, "m.proto": proto3, "u.proto": user + `import "top.proto";`},
			files{"m.proto": textual}, retyped + "u.proto:1; type-added safe/safe m.proto:1",
		},
		"import root changed": {
			files{"buf.work.yaml": "directories: [v1]", "v1/m.proto": numeric, "v2/m.proto": textual, "u.proto": user},
			files{"buf.work.yaml": "directories: [v2]"}, retyped + "v2/m.proto:1",
		},
		"dependency changed":    {files{"vendor/m.proto": numeric, "u.proto": user}, files{"vendor/m.proto": textual}, retyped + "vendor/m.proto:1"},
		"dependency deleted":    {files{"vendor/m.proto": numeric, "u.proto": user}, files{"vendor/m.proto": ""}, unproven + "u.proto:1"},
		"dependency damaged":    {files{"vendor/m.proto": numeric, "u.proto": user}, files{"vendor/m.proto": "message {"}, unproven + "vendor/m.proto:1"},
		"dependency unreadable": {files{"vendor/m.proto": unreadable, "u.proto": user}, files{"vendor/m.proto": unreadable + "message N {}"}, unproven + "vendor/m.proto:1"},
		"dependency's dependency": {
			files{"vendor/m.proto": numeric, "vendor/v.proto": user, "w.proto": proto3 + `import "v.proto"; message W {} service S { rpc G(U) returns (W); }`},
			files{"vendor/m.proto": textual}, retyped + "vendor/m.proto:1",
		},
		"namesakes moved":           {files{"a/m.proto": numeric, "b/m.proto": textual}, files{"a/m.proto": "", "b/m.proto": "", "y.proto": textual, "z.proto": numeric}, ""},
		"namesake moved and broken": {files{"a/m.proto": numeric, "b/m.proto": numeric}, files{"a/m.proto": "", "b/m.proto": "", "x/a/m.proto": textual, "x/b/m.proto": numeric}, retyped + "x/a/m.proto:1"},
		"namesake deleted":          {files{"a/m.proto": numeric, "b/m.proto": numeric}, files{"a/m.proto": "", "b/m.proto": "", "x/b/m.proto": numeric}, "type-removed breaks/breaks a/m.proto:1"},
		"namesake service deleted":  {files{"a/s.proto": service, "b/s.proto": service}, files{"a/s.proto": "", "b/s.proto": service + "\n"}, "type-removed breaks/breaks a/s.proto:1"},
		"unreadable file moved":     {files{"m.proto": unreadable}, files{"m.proto": "", "x/m.proto": unreadable}, ""},
		"moved and unreadable":      {files{"m.proto": numeric}, files{"m.proto": "", "x/m.proto": unreadable}, unproven + "x/m.proto:1"},
	} {
		t.Run(name, func(t *testing.T) {
			if have := describe(changesOf(compareFiles(test.was, edited(test.was, test.edits)))); have != test.want {
				t.Errorf("have %q, want %q", have, test.want)
			}
		})
	}
}

func TestImportersThatCannotNoticeAreLeftAlone(t *testing.T) {
	was := files{
		"m.proto": proto3 + "message M {}",
		"u.proto": `syntax = "proto3"; package q; import "m.proto"; message Status { p.M m = 1; } // p.Status`,
	}
	compared := compareFiles(was, edited(was, files{"m.proto": proto3 + "message M { int32 x = 1; } message Status {}"}))
	if len(compared) != 1 || compared[0].Keys[contract.New] != "m.proto" {
		t.Errorf("compared %d files, want m.proto alone", len(compared))
	}
}

func TestCarriedTypesAreLeftToTopicsUnlessUsedElsewhere(t *testing.T) {
	const retyped = "field-retyped breaks/breaks m.proto:1"
	for other, want := range map[string]string{
		"message Z {}":                        "",
		"message Z { U u = 1; }":              retyped,
		"service S { rpc G(U) returns (U); }": retyped,
	} {
		was := files{
			"m.proto": proto3 + "message M { int64 x = 1; }",
			"u.proto": proto3 + `import "m.proto"; message U { M m = 1; }`,
			"z.proto": proto3 + `import "u.proto"; ` + other,
		}
		p := open(was, edited(was, files{"m.proto": proto3 + "message M { string x = 1; }"}))
		earlier := p[0].set(p[0].payload("u.proto", ""))
		current := p[1].set(p[1].payload("u.proto", ""))
		if have := describe(changesOf(earlier.Compare(current, nil))); have != want {
			t.Errorf("beside %s: have %q, want %q", other, have, want)
		}
	}
}

func BenchmarkCompareThousandFiles(b *testing.B) {
	was, all := files{"common/money.proto": workload.Money}, files{}
	for i := range 1000 {
		name := fmt.Sprintf("area%d/events.proto", i)
		was[name], all[name] = workload.Proto(i, workload.Unchanged), workload.Proto(i, workload.Grown)
	}
	for _, run := range []struct {
		name  string
		edits files
	}{
		{"leaf", files{"area0/events.proto": workload.Proto(0, workload.Broken)}},
		{"common import", files{"common/money.proto": workload.Money + "message Rate {}\n"}},
		{"all", all},
	} {
		b.Run(run.name, func(b *testing.B) {
			now := edited(was, run.edits)
			for b.Loop() {
				if len(changesOf(compareFiles(was, now))) != len(run.edits) {
					b.Fatal("want one change for each edited file")
				}
			}
		})
	}
}
