package protobuf_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
	"pgregory.net/rapid"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/seeded"
)

var (
	labels = rapid.SampledFrom([]string{"optional", "optional", "required", "repeated"})
	types  = rapid.SampledFrom([]string{"bool", "int32", "int64", "uint32", "uint64", "sint32", "sint64", "fixed32", "float", "double", "string", "bytes", "Part"})
)

func drawField(t *rapid.T, i int) string {
	return fmt.Sprintf("%s %s f%d = %d;", labels.Draw(t, "label"), types.Draw(t, "type"), i, 2*i+rapid.SampledFrom([]int{1, 1, 1, 2}).Draw(t, "number"))
}

// drawVersions returns the fields of a message before and after one of them is written anew or dropped.
func drawVersions(t *rapid.T) (was, now []string) {
	for i := range rapid.IntRange(1, 5).Draw(t, "fields") {
		was = append(was, drawField(t, i))
	}
	now = slices.Clone(was)
	i := rapid.IntRange(0, len(was)-1).Draw(t, "edited")
	if now[i] = drawField(t, i); rapid.IntRange(0, 5).Draw(t, "kept") == 0 {
		now[i] = ""
	}
	return was, now
}

func message(fields []string, separator string) files {
	return files{"a.proto": proto2 + "message Part { optional int32 n = 1; } message A {" + strings.Join(fields, separator) + "}"}
}

func comparePayloads(was, now files) []contract.Change {
	p := open(was, now)
	return contract.Compare(p[0].payload("a.proto", "A"), p[1].payload("a.proto", "A"), contract.CompareOptions{})
}

func TestOrderAndCommentsAreNoChange(t *testing.T) {
	seeded.Cases(t, 100)
	rapid.Check(t, func(t *rapid.T) {
		fields, _ := drawVersions(t)
		was, now := message(fields, " "), message(rapid.Permutation(fields).Draw(t, "order"), " // note\n/* more */ ")
		if have := describe(slices.Concat(comparePayloads(was, was), comparePayloads(was, now), changesOf(compareFiles(was, now)))); have != "" {
			t.Fatal(have)
		}
	})
}

func worst(changes []contract.Change, writer contract.Side) (verdict contract.Verdict) {
	for _, change := range changes {
		verdict = max(verdict, change.EffectOf(writer).Verdict)
	}
	return verdict
}

func TestSwappingTheSidesSwapsTheDirections(t *testing.T) {
	seeded.Cases(t, 100)
	rapid.Check(t, func(t *rapid.T) {
		was, now := drawVersions(t)
		ahead, back := comparePayloads(message(was, "\n"), message(now, "\n")), comparePayloads(message(now, "\n"), message(was, "\n"))
		for _, writer := range contract.Sides {
			if worst(ahead, writer) != worst(back, writer.Other()) {
				t.Fatalf("ahead %q, back %q", describe(ahead), describe(back))
			}
		}
	})
}

// decode reads bytes with a fully linked descriptor, and so with none of this package's code.
func decode(t *rapid.T, schema files, data []byte) (map[string]string, error) {
	compiler := protocompile.Compiler{Resolver: &protocompile.SourceResolver{Accessor: protocompile.SourceAccessorFromMap(schema)}}
	linked, err := compiler.Compile(context.Background(), "a.proto")
	if err != nil {
		t.Fatal(err)
	}
	decoded, values := dynamicpb.NewMessage(linked[0].Messages().ByName("A")), map[string]string{}
	err = proto.Unmarshal(data, decoded)
	for f, value := range decoded.Range {
		values[string(f.Name())] = show(value)
	}
	return values, err
}

func show(value protoreflect.Value) string {
	switch native := value.Interface().(type) {
	case protoreflect.List:
		items := make([]string, native.Len())
		for i := range items {
			items[i] = show(native.Get(i))
		}
		return strings.Join(items, ",")
	case protoreflect.Message:
		return "{" + native.Get(native.Descriptor().Fields().Get(0)).String() + "}"
	}
	return value.String()
}

func TestWitnessesAreMisreadByTheRuntime(t *testing.T) {
	witnesses := 0
	seeded.Cases(t, 100)
	rapid.Check(t, func(t *rapid.T) {
		was, now := drawVersions(t)
		schemas := contract.Pair[files]{message(was, "\n"), message(now, "\n")}
		for _, change := range comparePayloads(schemas[contract.Old], schemas[contract.New]) {
			for _, writer := range contract.Sides {
				prove := change.EffectOf(writer).Prove
				if prove == nil || prove() == nil {
					continue
				}
				witnesses++
				written, err := decode(t, schemas[writer], prove().Bytes)
				if err != nil {
					t.Fatalf("%s: the writer cannot read its own witness: %v", change.Summary, err)
				}
				if read, err := decode(t, schemas[writer.Other()], prove().Bytes); err == nil && maps.Equal(written, read) {
					t.Fatalf("%s: both sides read %v", change.Summary, read)
				}
			}
		}
	})
	if witnesses == 0 {
		t.Error("no break had a witness")
	}
}

func FuzzCompare(f *testing.F) {
	f.Add(proto3+"message A { map<string, A> m = 1; oneof o { E e = 2; } } enum E { X = 0; }", proto3+"message A { repeated A m = 1; int32 e = 2; }")
	f.Add(proto2+"message A { optional group G = 1 { required A a = 2; } extensions 9; } extend A { optional E e = 9 [default = Y]; } enum E { X = 1; Y = 2; }", edition+"message A { string s = 9; }")
	f.Add(proto3+`import public "u.proto"; message A {} service S { rpc G(A) returns (stream U); }`, `package q; import "x.proto"; service S { rpc G(A) returns (B); }`)
	f.Add(withRules(`map<string, Duration> m = 1 [$new.map = {keys: {string: {pattern: "a+", max_bytes: 3}}, values: {duration: {gt: {nanos: 1}}}}];`)["a.proto"],
		withRules(`$message.oneof = {fields: ["m", "n"], required: true}; map<string, Duration> m = 1; float n = 2 [$old.float = {in: [1, inf], lt: 1e9}];`)["a.proto"])
	f.Add(edition2024+`import option "u.proto"; export message A { local enum E { X = 0; } E e = 1; }`, edition+"message A {}")
	f.Fuzz(func(t *testing.T, was, now string) {
		const user = proto2 + `import "a.proto"; message U { optional A a = 1; optional E e = 2; }`
		sides := []files{{"a.proto": was, "u.proto": user}, {"a.proto": now, "u.proto": user}}
		for _, p := range open(sides...) {
			p.library.Problems(p.contracts["a.proto"])
			p.payload("a.proto", "").Shape()
			p.payload("a.proto", "").Validate(map[string]any{"m": map[string]any{"a": "1s"}})
		}
		for _, change := range append(comparePayloads(sides[0], sides[1]), changesOf(compareFiles(sides[0], sides[1]))...) {
			if was == now {
				t.Errorf("a text differs from itself: %s", change.Summary)
			}
			for _, writer := range contract.Sides {
				if prove := change.EffectOf(writer).Prove; prove != nil {
					prove()
				}
			}
		}
	})
}
