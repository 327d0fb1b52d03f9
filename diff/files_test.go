package diff_test

import (
	"maps"
	"strings"
	"testing"
)

func definitions(members string) string { return "{$defs: {" + members + "}}" }

func library(components string) string {
	return "asyncapi: 3.0.0\ninfo: {title: library, version: 1.0.0}\ncomponents: {" + components + "}\n"
}

func TestALibraryIsAContractPartByPart(t *testing.T) {
	using := func(c func(...string) channel, reference string) string {
		return service("keeper", c(message("{$ref: '"+reference+"'}")))
	}
	const closed = "{additionalProperties: false, $defs: {a: "
	checkChanges(t, []change{
		{
			name: "a message that nothing uses", want: "field-removed",
			base: apiary(library("messages: {m: " + weighing + "}")), edits: apiary(library("messages: {m: " + message(light) + "}")),
		},
		{
			name: "a message is replaced by another", want: "schema-removed",
			base:  apiary(library("messages: {in: " + message(light, "name: In") + "}")),
			edits: apiary(library("messages: {out: " + message(light, "name: Out") + "}")),
		},
		{
			name:  "a trait is inlined",
			base:  apiary(library("messageTraits: {t: {headers: " + light + "}}, messages: {m: {traits: [{$ref: '#/components/messageTraits/t'}]}}")),
			edits: apiary(library("messages: {m: {headers: " + light + "}}")),
		},
		{
			name: "what an unused part refers to", want: "field-removed", edits: files{"part.yaml": light},
			base: files{"a.yaml": using(sends, "d.schema.yaml#/$defs/a"), "d.schema.yaml": definitions("a: {}, b: {$ref: part.yaml}"), "part.yaml": weighed},
		},
		{
			name: "definitions that only their use shows", want: "field-removed", edits: files{"d.yaml": definitions("a: {}, b: " + light)},
			base: files{"a.yaml": using(sends, "d.yaml#/$defs/a"), "d.yaml": definitions("a: {}, b: " + weighed)},
		},
		{
			name: "definitions under a closed top", want: "field-removed",
			base: files{"d.schema.yaml": closed + weighed + "}}"}, edits: files{"d.schema.yaml": closed + light + "}}"},
		},
		{
			name: "a consumer's own definitions", edits: files{"keeper/d.schema.yaml": definitions("a: " + light)},
			base: files{
				"a.yaml": service("scale", sends(weighing)), "keeper/a.yaml": using(receives, "d.schema.yaml#/$defs/a"),
				"keeper/d.schema.yaml": definitions("a: " + weighed),
			},
		},
		{
			name: "shared ones that only a consumer uses", want: "field-removed", edits: files{"d.schema.yaml": definitions("a: " + light)},
			base: files{
				"a.yaml": service("scale", sends(weighing)), "keeper/a.yaml": using(receives, "../d.schema.yaml#/$defs/a"),
				"d.schema.yaml": definitions("a: " + weighed),
			},
		},
	})
}

func TestADeletedSchemaIsNotTakenForAnother(t *testing.T) {
	titled := func(title, schema string) string { return "{title: " + title + ", " + schema[1:] }
	const more = "{type: object, required: [id], properties: {id: {type: string}, note: {default: ''}}}"
	holder := "{properties: {a: {$ref: '#/$defs/a'}}, $defs: {a: " + more + "}}"
	checkChanges(t, []change{
		{name: "it moves and grows", base: files{"a.schema.yaml": light}, edits: files{"a.schema.yaml": deleted, "a-b.schema.yaml": more}},
		{
			name: "the new one has another name", want: "schema-removed",
			base: files{"a.schema.yaml": light}, edits: files{"a.schema.yaml": deleted, "b.schema.yaml": more},
		},
		{
			name: "the new one has another title", want: "schema-removed",
			base: files{"a.schema.yaml": titled("Bee", light)}, edits: files{"a.schema.yaml": deleted, "a-b.schema.yaml": titled("Wasp", more)},
		},
		{
			name: "the other was there before", want: "schema-removed",
			base: files{"a.schema.yaml": light, "b.schema.yaml": holder}, edits: files{"a.schema.yaml": deleted, "b.schema.yaml": titled("Box", holder)},
		},
	})
}

func TestAnExemptionDoesNotSpread(t *testing.T) {
	const hive = `syntax = "proto3"; message Hive { int32 grams = 1; }`
	broken := strings.Replace(hive, "int32", "string", 1)
	draft := func(payload string) string { return service("draft", sends(message(payload))) }
	proto := draft(`{schemaFormat: "application/vnd.google.protobuf;version=3", schema: {$ref: ../hive.proto}}`)
	checkChanges(t, []change{
		{
			name: "to a schema that a draft uses", config: drafts, want: "field-removed",
			base: files{"drafts/a.yaml": draft("{$ref: ../w.schema.yaml}"), "w.schema.yaml": weighed}, edits: files{"w.schema.yaml": light},
		},
		{
			name: "to a type that a draft uses", config: drafts, want: "field-retyped",
			base: files{"drafts/a.yaml": proto, "hive.proto": hive}, edits: files{"hive.proto": broken},
		},
		{
			name: "to a file that uses an exempt type", config: drafts, want: "field-retyped", edits: files{"drafts/hive.proto": broken},
			base: files{"drafts/hive.proto": hive, "yard.proto": `syntax = "proto3"; import "drafts/hive.proto"; message Yard { Hive hive = 1; }`},
		},
		{
			name: "but it holds for the draft's own", config: drafts,
			base: files{"drafts/a.yaml": draft("{$ref: w.schema.yaml}"), "drafts/w.schema.yaml": weighed}, edits: files{"drafts/w.schema.yaml": light},
		},
	})
}

func TestWhatCannotBeReadHidesNothing(t *testing.T) {
	using := func(file string) string { return service("scale", sends(message("{$ref: "+file+"}"))) }
	templated := strings.Replace(using("w.yaml"), "1.0.0", "@version@", 1)
	const order = `{"type": "object", "required": ["id"], "properties": {"id": {"type": "string"}, "n": {"type": "integer"}}}`
	fewer := strings.Replace(order, `, "n": {"type": "integer"}`, "", 1)
	checkChanges(t, []change{
		{name: "a piece of a template", config: "only-new: true", base: files{"a.yaml": templated, "w.yaml": weighed}, edits: files{"w.yaml": light}, want: "field-removed"},
		{name: "a slip is mended", base: files{"o.schema.json": order + ","}, edits: files{"o.schema.json": order}},
		{name: "and a field goes", base: files{"o.schema.json": order[:len(order)-1] + ",}"}, edits: files{"o.schema.json": fewer}, want: "field-removed"},
		{name: "a bad member is mended", base: files{"o.schema.json": strings.Replace(order, `["id"]`, `@ids@`, 1)}, edits: files{"o.schema.json": order}},
		{name: "a bad keyword is mended", base: files{"o.schema.json": strings.Replace(order, "object", "objet", 1)}, edits: files{"o.schema.json": order}},
		{
			name: "and what it hid breaks", want: "field-removed",
			base: files{"o.schema.json": strings.Replace(order, "object", "objet", 1)}, edits: files{"o.schema.json": fewer},
		},
		{
			name: "and a field comes that the file only mentions", want: "required-field-added",
			base:  apiary(service("scale", sends(message(strings.Replace(light, "object", "objet", 1))))),
			edits: apiary(service("scale", sends(message(fields("id:string", "version:string"))))),
		},
		{
			name:  "a mended field moves in its list",
			base:  files{"h.avsc": `{"type": "record", "name": "H", "fields": [{"name": "grams", "type": "integer"}]}`},
			edits: files{"h.avsc": `{"type": "record", "name": "H", "fields": [{"name": "id", "type": "string", "default": ""}, {"name": "grams", "type": "int"}]}`},
		},
		{
			name: "a reference is mended and its target breaks", want: "field-removed",
			base: files{"a.yaml": using("ww.yaml"), "w.yaml": weighed}, edits: files{"a.yaml": using("w.yaml"), "w.yaml": light},
		},
		{
			name: "a new template is excluded at once", base: files{"o.schema.json": order},
			edits: files{"t/asyncapi.yaml": templated, ".contract-gate.yaml": "preset: minimal\nexclude: [t]\n"},
		},
	})
}

// Each case is a change whose errors are waived and merged, and a later one that looks the same.
func TestASpentWaiverCoversNoLookAlike(t *testing.T) {
	kind := func(tag string, more ...string) string { return fields(append(more, "is="+tag)...) }
	both := func(a, b string) files { return apiary(service("scale", sends(message(union("oneOf", a, b))))) }
	const grams = "grams:integer"
	record := func(name, inner string) string {
		return `{"type": "record", "name": "` + name + `", "fields": [{"name": "w", "type": {"type": "record", "name": "Weight", "fields": [` + inner + `]}}]}`
	}
	const field, typo = `{"name": "grams", "type": "int"}`, "{type: strnig}"
	for name, steps := range map[string][3]files{
		"another branch": {both(kind("a", grams), kind("b", grams)), both(kind("a"), kind("b", grams)), both(kind("a"), kind("b"))},
		"another sender": {
			apiary(service("scale", sends(message(kind("a", grams)))), service("bee", sends(message(kind("b", grams))))),
			apiary(service("scale", sends(message(kind("a"))))), {"b.yaml": service("bee", sends(message(kind("b"))))},
		},
		"another broker": {
			apiary(service("scale 1.0.0 kafka", sends(weighing)), service("bee 1.0.0 mqtt", sends(weighing))),
			apiary(service("scale 2.0.0 kafka", sends(message(light)))), {"b.yaml": service("bee 1.0.0 mqtt", sends(message(light)))},
		},
		"a type that another file spells out": {
			{"a.avsc": record("A", field), "b.avsc": record("B", field)}, {"a.avsc": record("A", "")}, {"b.avsc": record("B", "")},
		},
		"a file of the same name": {{"c.schema.yaml": light}, {"a/w.schema.yaml": typo}, {"b/w.schema.yaml": typo}},
	} {
		t.Run(name, func(t *testing.T) {
			base, merged := change{base: steps[0], edits: steps[1]}.sides()
			merged[".contract-gate.yaml"] += "waivers:\n"
			for _, f := range check(t, base, merged).Findings {
				merged[".contract-gate.yaml"] += "- {fingerprint: '" + f.Fingerprint() + "', reason: agreed, expires: 2999-01-01}\n"
			}
			if report := check(t, base, merged); report.Failed() || len(report.Waived) != 1 {
				t.Fatalf("%d findings are waived, and these are left: %v", len(report.Waived), report.Findings)
			}
			later := maps.Clone(merged)
			maps.Copy(later, steps[2])
			if !check(t, merged, later).Failed() {
				t.Error("the later change passes")
			}
		})
	}
}
