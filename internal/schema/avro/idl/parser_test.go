package idl_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/internal/schema/avro/idl"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

func parse(text string) (*syntax.Node, error) {
	return idl.Parse(syntax.NewFile("a.avdl", "a.avdl", []byte(text)))
}

func valid(t *testing.T, text string) *syntax.Node {
	t.Helper()
	root, err := parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return root
}

func sameJSON(t *testing.T, text string, have *syntax.Node, want string) {
	t.Helper()
	wanted, err := syntax.NewFile("want.json", "want.json", []byte(want)).Parse()
	if err != nil {
		t.Fatal(err)
	}
	if string(have.JSON()) != string(wanted.JSON()) {
		t.Errorf("%s\nhave %s\nwant %s", text, have.JSON(), wanted.JSON())
	}
}

var fields = map[string]string{
	"int a":                     `{"name": "a", "type": "int"}`,
	"int? a":                    `{"name": "a", "type": ["null", "int"]}`,
	"int? a = null":             `{"name": "a", "type": ["null", "int"], "default": null}`,
	"geo.Point? a = {\"x\": 1}": `{"name": "a", "type": ["geo.Point", "null"], "default": {"x": 1}}`,
	"union { int, null } a":     `{"name": "a", "type": ["int", "null"]}`,
	"map<array<long?>> a":       `{"name": "a", "type": {"type": "map", "values": {"type": "array", "items": ["null", "long"]}}}`,
	"`date` `error`":            `{"name": "error", "type": "date"}`,
	"decimal record":            `{"name": "record", "type": "decimal"}`,
	"date date":                 `{"name": "date", "type": {"type": "int", "logicalType": "date"}}`,
	"time_ms a":                 `{"name": "a", "type": {"type": "int", "logicalType": "time-millis"}}`,
	"timestamp_ms a":            `{"name": "a", "type": {"type": "long", "logicalType": "timestamp-millis"}}`,
	"local_timestamp_ms a":      `{"name": "a", "type": {"type": "long", "logicalType": "local-timestamp-millis"}}`,
	"uuid a":                    `{"name": "a", "type": {"type": "string", "logicalType": "uuid"}}`,
	"decimal(9) a":              `{"name": "a", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 0}}`,

	`@connect.name("x") long? a`:         `{"name": "a", "type": ["null", {"type": "long", "connect.name": "x"}]}`,
	`int @aliases(["b"]) @x-pii(true) a`: `{"name": "a", "type": "int", "aliases": ["b"], "x-pii": true}`,
	`@deprecated(true) @y(1) Point a`:    `{"name": "a", "type": "Point", "deprecated": true}`,
	`@logicalType("date") date a`:        `{"name": "a", "type": {"type": "int", "logicalType": "date"}}`,
	"/** One.\r\n * Two. */ /**/ int a":  `{"name": "a", "type": "int", "doc": "One.\nTwo."}`,
	"/** Outer */ int /** Inner */ a":    `{"name": "a", "type": "int", "doc": "Inner"}`,

	"X a = [0x1F, -010, 5L, 1.5f, .5, 2., 1e3, 3d, 0x1p4]": `{"name": "a", "type": "X", "default": [31, -8, 5, 1.5, 0.5, 2.0, 1000.0, 3.0, 16.0]}`,
	"X a = [NaN, -Infinity, Infinity, true]":               `{"name": "a", "type": "X", "default": ["NaN", "-Infinity", "Infinity", true]}`,
	`X a = "\"\'\\u\n\0\377\u00e9\ud83d\ude00 // /*"`:      `{"name": "a", "type": "X", "default": "\"'\\u\n\u0000ÿé😀 // /*"}`,
}

func TestFields(t *testing.T) {
	for text, want := range fields {
		sameJSON(t, text, valid(t, "record R { "+text+"; }").At("types", "0", "fields", "0"), want)
	}
}

func TestFieldsThatShareATypeOrderItsUnionEachByItsDefault(t *testing.T) {
	const text = "record R { /** Both */ int? a = 1, b; long c; }"
	sameJSON(t, text, valid(t, text).At("types", "0", "fields"), `[
		{"name": "a", "type": ["int", "null"], "default": 1, "doc": "Both"},
		{"name": "b", "type": ["null", "int"], "doc": "Both"},
		{"name": "c", "type": "long"}]`)
}

const protocol = `/** Ships. */
@namespace("port") protocol Events {
  import idl "common.avdl";
  @aliases(["Flow"]) enum Tide { /** Out */ EBB, FLOOD } = EBB;
  fixed Hash(0x10);
  error Closed {}
  /** Finds one. */
  array<Hash> find(string name, int limit = 9) throws Closed, other.Fault;
  @deprecated(true) void wave() oneway;
} // no line break follows`

func TestProtocol(t *testing.T) {
	sameJSON(t, protocol, valid(t, protocol), `{
		"protocol": "Events", "namespace": "port", "doc": "Ships.",
		"imported files": [{"kind": "idl", "path": "common.avdl"}],
		"types": [
			{"type": "enum", "name": "Tide", "aliases": ["Flow"], "symbols": ["EBB", "FLOOD"], "default": "EBB"},
			{"type": "fixed", "name": "Hash", "size": 16},
			{"type": "error", "name": "Closed", "fields": []}],
		"messages": {
			"find": {
				"doc": "Finds one.", "response": {"type": "array", "items": "Hash"}, "errors": ["Closed", "other.Fault"],
				"request": [{"name": "name", "type": "string"}, {"name": "limit", "type": "int", "default": 9}]},
			"wave": {"request": [], "response": "null", "one-way": true, "deprecated": true}}}`)
}

func TestSchemaSyntax(t *testing.T) {
	const text = "namespace a.`enum`; schema array<E>; import schema \"f.avsc\"; enum E {}\x1a ignored"
	sameJSON(t, text, valid(t, text), `{
		"namespace": "a.enum", "main schema": {"type": "array", "items": "E"},
		"imported files": [{"kind": "schema", "path": "f.avsc"}],
		"types": [{"type": "enum", "name": "E", "symbols": []}]}`)
}

var faults = map[string]string{
	"record R {\n  int a\n}":                 `2:7: not valid Avro IDL: expected ";" after this, but found "}"`,
	"record R {\n  int a;":                   `2:9: not valid Avro IDL: expected "}", but found the end of the file`,
	"record R { int; }":                      `1:15: not valid Avro IDL: expected the field's name, but found ";"`,
	"record R { E e = RED; }":                "1:18: not valid Avro IDL: expected a JSON value",
	"record R { array<int>? a; }":            "1:22: not valid Avro IDL: only a primitive or a named type takes a ?",
	"record R { @aliases([]) int a; }":       "1:21: not valid Avro IDL: @aliases stands between",
	`record R { @logicalType("x") F a; }`:    "1:25: not valid Avro IDL: @logicalType belongs on the declaration of F",
	`record R { int @default(1) a; }`:        "1:25: not valid Avro IDL: @default cannot be set here",
	`@name("S") record R {}`:                 "1:7: not valid Avro IDL: @name cannot be set here",
	"record R { int a = 09; }":               `1:20: not valid Avro IDL: "09" is no whole number`,
	"record R { int a = 1_0.0; }":            `1:20: not valid Avro IDL: "1_0.0" is no number`,
	`record R { X a = "\q"; }`:               `1:18: not valid Avro IDL: this string has the unknown escape \q`,
	"record R { X a = \"a\n\"; }":            "1:18: not valid Avro IDL: this string is not closed",
	"enum E { A, }":                          "1:13: not valid Avro IDL: expected a symbol",
	"enum E { A B }":                         `1:12: not valid Avro IDL: expected "," or "}"`,
	"fixed F(1.5);":                          "1:9: not valid Avro IDL: expected a size",
	"\n /* open":                             "2:2: not valid Avro IDL: this comment is never closed",
	"record É { # }":                         "1:12: not valid Avro IDL: the character '#' has no meaning here",
	`import "a.avdl";`:                       `1:8: not valid Avro IDL: expected "idl", "protocol" or "schema"`,
	"protocol P {} record R {}":              "1:15: not valid Avro IDL: expected the end of the file",
	"protocol P { ; }":                       "1:14: not valid Avro IDL: expected a record, an enum, a fixed, an import or a message",
	"namespace a; protocol P {}":             "1:14: not valid Avro IDL: expected a record",
	`{"type": "record", "name": "Mislabel"}`: "1:1: not valid Avro IDL: expected a record",
}

func TestFaultsAreReportedInPlace(t *testing.T) {
	for text, want := range faults {
		_, err := parse(text)
		if err == nil || !strings.HasPrefix(err.Error(), "a.avdl:"+want) {
			t.Errorf("%s\nhave %v\nwant %s", text, err, want)
		}
	}
}

func TestExtremeFilesAreRefused(t *testing.T) {
	const many = 1 << 20
	for name, text := range map[string]string{
		"arrays":      "schema " + strings.Repeat("array<", many),
		"unions":      "schema " + strings.Repeat("union{", many),
		"lists":       "@a(" + strings.Repeat("[", many),
		"objects":     "record R { X a = " + strings.Repeat(`{"a":`, many),
		"shared type": "record R { union {" + strings.Repeat("A,", 4000) + "A} a" + strings.Repeat(",a", 4000) + "; }",
	} {
		_, err := parse(text)
		if _, refused := errors.AsType[*syntax.LimitError](err); !refused {
			t.Errorf("%s: have %v, want a refusal", name, err)
		}
	}
}

func checkPlaces(t *testing.T, n *syntax.Node, size int) {
	t.Helper()
	at := n.Range()
	if at.Start < 0 || at.Start > at.End || at.End > size || !n.Place().Known() {
		t.Fatalf("%v is at %v in %d bytes", n.Path(), at, size)
	}
	for _, item := range n.Items {
		checkPlaces(t, item, size)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(protocol)
	for text := range fields {
		f.Add("namespace a; schema R; record R { " + text + ", b; }")
	}
	for text := range faults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, err := parse(text)
		if err != nil {
			fault, placed := errors.AsType[*syntax.Error](err)
			_, refused := errors.AsType[*syntax.LimitError](err)
			if !refused && (!placed || !fault.Known()) {
				t.Fatalf("%v has no place", err)
			}
			return
		}
		checkPlaces(t, root, len(root.File.Source.Text))
		if len(root.JSON()) == 0 {
			t.Fatal("the nodes are not JSON")
		}
	})
}
