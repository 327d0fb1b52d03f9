package gate_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/source"
)

type tree = map[string]string

// edited returns files with some more. An empty text deletes one.
func edited(files, edits tree) tree {
	all := maps.Clone(files)
	maps.Copy(all, edits)
	maps.DeleteFunc(all, func(_, text string) bool { return text == "" })
	return all
}

// jsonSchema returns a JSON Schema with fields such as "kg", which is an integer, or "kg=KEYWORDS".
func jsonSchema(id string, fields ...string) string {
	var properties []string
	for _, field := range fields {
		name, keywords, _ := strings.Cut(field, "=")
		if keywords == "" {
			keywords = `"type": "integer", "default": 0`
		}
		properties = append(properties, fmt.Sprintf("%q: {%s}", name, keywords))
	}
	if id != "" {
		id = fmt.Sprintf(`"$id": %q, `, id)
	}
	return `{"$schema": "http://json-schema.org/draft-07/schema#", ` + id +
		`"type": "object", "properties": {` + strings.Join(properties, ", ") + `}}`
}

// record returns an Avro record with fields such as "kg:int".
func record(name string, fields ...string) string {
	var members []string
	for _, field := range fields {
		own, kind, _ := strings.Cut(field, ":")
		zero := map[string]string{"int": "0", "long": "0", "string": `""`}[kind]
		members = append(members, fmt.Sprintf(`{"name": %q, "type": %q, "default": %s}`, own, kind, zero))
	}
	return fmt.Sprintf(`{"type": "record", "name": %q, "fields": [%s]}`, name, strings.Join(members, ", "))
}

func protoFile(pkg, body string) string { return "syntax = \"proto3\";\npackage " + pkg + ";\n" + body }

func service(title, version, action, payload string) string {
	return fmt.Sprintf(`asyncapi: 3.0.0
info: {title: %s, version: %s}
channels: {c: {address: parcels, messages: {m: {payload: %s}}}}
operations: {o: {action: %s, channel: {$ref: '#/channels/c'}}}
`, title, version, payload, action)
}

// change is a base, edits to it, and the start of each error as "FILE RULE: MESSAGE".
type change struct {
	config      string
	base, edits tree
	want        []string
}

func expectErrors(t *testing.T, report *finding.Report, want ...string) {
	t.Helper()
	var got []string
	for _, f := range report.Findings {
		if f.Severity == finding.Error {
			got = append(got, fmt.Sprintf("%s %s: %s", f.File(), f.Rule, f.Message))
		}
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("have %q\nwant %q", got, want)
	}
}

func (c change) check(t *testing.T) *finding.Report {
	t.Helper()
	base := edited(tree{".contract-gate.yaml": "preset: minimal\n" + c.config}, c.base)
	older, newer := source.Texts("main", base), source.Texts("head", edited(base, c.edits))
	report, err := gate.Check(t.Context(), gate.Side{Revision: older}, gate.Side{Revision: newer}, gate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func checkAll(t *testing.T, config string, changes map[string]change) {
	t.Helper()
	for name, c := range changes {
		t.Run(name, func(t *testing.T) {
			c.config = config + c.config
			expectErrors(t, c.check(t), c.want...)
		})
	}
}

const sideBySide = `versions: ["{name}/{version}.json", "{name}/{version}.avsc", "{name}/{version}.yaml",
  "{name}/{version}.proto", "proto/{version}/{name}.proto"]
`

func TestANewFileIsComparedWithItsPreviousVersion(t *testing.T) {
	small, full := jsonSchema("", "id"), jsonSchema("", "id", "kg")
	published := tree{"p/1.9.0.json": small, "p/1.10.0.json": full}
	lost := func(file, version string) []string {
		return []string{file + " field-removed: since version " + version + ", "}
	}
	checkAll(t, sideBySide, map[string]change{
		"by number":        {"", published, tree{"p/1.11.0.json": small}, lost("p/1.11.0.json", "1.10.0")},
		"an addition":      {"", published, tree{"p/1.11.0.json": jsonSchema("", "id", "kg", "zone")}, nil},
		"a new major":      {"", published, tree{"p/2.0.0.json": small}, nil},
		"another name":     {"", published, tree{"q/1.11.0.json": small}, nil},
		"another spelling": {"", published, tree{"p/v1-11.yaml": small}, lost("p/v1-11.yaml", "1.10.0")},
		"inserted":         {"", published, tree{"p/1.9.1.json": small}, nil},
		"inserted with a break": {
			"", published, tree{"p/1.9.1.json": jsonSchema("")}, lost("p/1.9.1.json", "1.9.0"),
		},
		"both new": {
			"", published, tree{"p/2.0.0.json": full, "p/2.1.0.json": small}, lost("p/2.1.0.json", "2.0.0"),
		},
		"an old break": {"", tree{"p/1.0.json": full, "p/1.1.json": small}, tree{"p/1.2.json": small}, nil},
		"an old break that moves": {
			"", tree{"p/1.0.json": jsonSchema("/p/1.0", "id", "kg"), "p/1.1.json": jsonSchema("/p/1.1", "id")},
			tree{
				"p/1.0.json": "", "p/1.1.json": "",
				"q/1.0.json": jsonSchema("/q/1.0", "id", "kg"), "q/1.1.json": jsonSchema("/q/1.1", "id"),
			},
			nil,
		},
		"renamed": {"", published, tree{"p/1.10.0.json": "", "p/1.11.0.json": full}, nil},
		"renamed to a lower major": {
			"", tree{"p/1.0.json": full, "p/2.0.json": small}, tree{"p/2.0.json": "", "p/1.1.json": small},
			lost("p/1.1.json", "1.0"),
		},
		"swapped for a new major": {
			"", published, tree{"p/1.10.0.json": "", "p/2.0.0.json": jsonSchema("", "zone")},
			[]string{"p/1.10.0.json schema-removed"},
		},
		"with an edit to the old one": {
			"", published, tree{"p/1.10.0.json": small, "p/1.11.0.json": small},
			[]string{"p/1.10.0.json field-removed: optional"},
		},
		"without what the old one gains": {
			"", published, tree{"p/1.10.0.json": jsonSchema("", "id", "kg", "zone"), "p/1.11.0.json": full},
			lost("p/1.11.0.json", "1.10.0"),
		},
		"a pre-release": {"", published, tree{"p/1.11.0-rc.1.json": small}, lost("p/1.11.0-rc.1.json", "1.10.0")},
		"after its pre-release": {
			"", tree{"p/1.0.0.json": small, "p/1.1.0-rc.1.json": full, "p/2.0.0-rc.1.json": full},
			tree{"p/1.1.0.json": small, "p/1.2.0.json": small, "p/2.0.0.json": small}, nil,
		},
		"an exempt pre-release is renamed": {
			`overrides: [{files: ["p/*-rc*"], compatibility: {mode: none}}]`,
			tree{"p/1.0.0.json": full, "p/1.1.0-rc.1.json": small},
			tree{"p/1.1.0-rc.1.json": "", "p/1.1.0.json": small}, lost("p/1.1.0.json", "1.0.0"),
		},
		"a notation that no pattern spells": {"", published, tree{"p/1.11.yml": small}, lost("p/1.11.yml", "1.10.0")},
		"after an unreadable one": {
			"", tree{"p/1.0.avsc": record("P", "kg:int"), "p/1.1.avsc": "{"}, tree{"p/1.2.avsc": record("P")},
			lost("p/1.2.avsc", "1.0"),
		},
		"a library loses a definition": {
			"", tree{"p/1.0.avsc": "[" + record("P") + ", " + record("Q") + "]"},
			tree{"p/1.1.avsc": "[" + record("P") + "]"}, []string{"p/1.1.avsc schema-removed: since version 1.0, "},
		},
		"its own policy": {
			"overrides: [{files: [p/1.11.0.json], compatibility: {mode: backward}}]", published,
			tree{"p/1.11.0.json": small}, nil,
		},
		"the base's patterns": {
			"", published, tree{".contract-gate.yaml": "preset: minimal", "p/1.11.0.json": small},
			lost("p/1.11.0.json", "1.10.0"),
		},
		"a topic carries both": {
			"", tree{"p/1.0.json": full, "api.yaml": service("a", "1.0.0", "send", "{$ref: p/1.0.json}")},
			tree{"p/1.1.json": small, "api.yaml": service("a", "1.1.0", "send", "{$ref: p/1.1.json}")},
			lost("p/1.1.json", "1.0"),
		},
	})
}

func TestStatingTheVersionIsNoChange(t *testing.T) {
	step := func(was, now string, want ...string) change {
		base := tree{"p/1.0.json": jsonSchema("/p/1.0", was)}
		return change{"", base, tree{"p/1.1.json": jsonSchema("/p/1.1", now)}, want}
	}
	named := func(was, now string, want ...string) change {
		message := func(name string) string { return "{name: " + name + ", payload: {type: string}}" }
		return change{"", tree{"p/1.0.yaml": message(was)}, tree{"p/1.1.yaml": message(now)}, want}
	}
	checkAll(t, sideBySide, map[string]change{
		"a message's name": named("sent.1.0", "sent.1.1"),
		"another message": named("sent.1.0", "lost.1.1",
			"p/1.1.yaml schema-removed: since version 1.0, the message p/1.1.yaml was removed"),
		"a constant":       step(`v="const": "1.0"`, `v="const": "1.1"`),
		"within a type":    step(`t="enum": ["parcel.sent.1.0.0"]`, `t="enum": ["parcel.sent.1.1.0"]`),
		"a list that grew": step(`v="enum": ["1.0"]`, `v="enum": ["1.0", "1.1"]`),
		"another version":  step(`v="const": "1.0"`, `v="const": "1.2"`, "p/1.1.json values-"),
		"and more":         step(`t="const": "sent.1.0"`, `t="const": "lost.1.1"`, "p/1.1.json values-"),
		"a bound":          step(`n="maximum": 1.0`, `n="maximum": 1.1`, "p/1.1.json values-"),
		"a namespace":      {"", tree{"p/1.0.avsc": record("a.v1_0.P")}, tree{"p/1.1.avsc": record("a.v1_1.P")}, nil},
		"another name": {
			"", tree{"p/1.0.avsc": record("a.P")}, tree{"p/1.1.avsc": record("a.Q")},
			[]string{"p/1.1.avsc type-renamed"},
		},
	})
}

func TestVersionsOfProtobufFilesAndDocuments(t *testing.T) {
	const both = "message P { int32 id = 1; K kind = 2; }\nmessage K { int32 a = 1; }"
	const deprecated = "message P {\n// x-sunset: 2001-01-01\nint32 a = 1 [deprecated = true]; }"
	one := tree{"proto/v1/p.proto": protoFile("p.v1", both)}
	small, full := jsonSchema("", "id"), jsonSchema("", "id", "kg")
	checkAll(t, sideBySide, map[string]change{
		"a package of its own": {"", one, tree{"proto/v1_1/p.proto": protoFile("p.v1_1", both)}, nil},
		"a field retyped": {
			"", one, tree{"proto/v1_1/p.proto": protoFile("p.v1_1", strings.Replace(both, "int32 a", "string a", 1))},
			[]string{"proto/v1_1/p.proto field-retyped: since version v1, "},
		},
		"a type in another file": {"", one, tree{
			"proto/v1_1/p.proto": protoFile("p.v1_1", "import \"k.proto\";\nmessage P { int32 id = 1; K kind = 2; }"),
			"proto/v1_1/k.proto": protoFile("p.v1_1", "message K { int32 a = 1; }"),
		}, nil},
		"one package": {
			"", tree{"p/1.0.proto": protoFile("p", both)},
			tree{"p/1.1.proto": protoFile("p", "message K { int32 a = 1; }")},
			[]string{"p/1.1.proto type-removed: since version 1.0, "},
		},
		"a field is retired": {
			"", tree{"p/1.0.proto": protoFile("p", deprecated)},
			tree{"p/1.1.proto": protoFile("p", "message P { reserved 1; }")}, nil,
		},
		"a new major": {"", one, tree{"proto/v2/p.proto": protoFile("p.v2", "message Q {}")}, nil},
		"another language": {
			"", tree{"p/1.0.proto": protoFile("p", both)}, tree{"p/1.1.json": small},
			[]string{"p/1.1.json schema-language-changed: since version 1.0, "},
		},
		"a document": {
			"", tree{"a/1.0.yaml": service("a", "1.0.0", "send", full)},
			tree{"a/1.1.yaml": strings.Replace(service("a", "1.1.0", "send", full), "parcels", "boxes", 1)},
			[]string{"a/1.1.yaml topic-removed: since version 1.0, "},
		},
		"a consumer's document": {
			"", tree{"a.yaml": service("a", "1.0.0", "send", full),
				"b/1.0.yaml": service("b", "1.0.0", "receive", full)},
			tree{"b/1.1.yaml": service("b", "1.1.0", "receive", small)}, nil,
		},
	})
}

func TestWhatVersionsDoesNotCoverIsNamed(t *testing.T) {
	config := `versions: ["{name}/{version}.json", "old/{version}.avsc"]`
	report := change{config, tree{"p/1.0.json": jsonSchema("", "id")}, tree{
		"p/1.1.json": `{"note": "no schema"}`, "p/1.2.json": jsonSchema("", "id"), "p/1.3.avsc": record("P"),
	}, nil}.check(t)
	want := []string{
		"p/1.1.json fits `versions` but is no contract", "old/{version}.avsc, under `versions`",
		"p/1.3.avsc fits `versions` but for its extension",
	}
	if !slices.EqualFunc(report.Notices, want, strings.HasPrefix) {
		t.Errorf("have %q, want %q", report.Notices, want)
	}
}

func TestEachVersionsBreakHasItsOwnFingerprint(t *testing.T) {
	with, without := record("P", "id:int", "kg:int"), record("P", "id:int")
	first := change{sideBySide, tree{"p/1.0.avsc": with}, tree{"p/1.1.avsc": without}, nil}.check(t)
	second := change{sideBySide, tree{"p/1.2.avsc": with}, tree{"p/1.3.avsc": without}, nil}.check(t)
	if first.Findings[0].Fingerprint() == second.Findings[0].Fingerprint() {
		t.Error("a waiver for one version would cover the other")
	}
}
