package diff_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/gate"
)

// mark is a deprecation, which each language writes in its own way. A nil mark is none.
type mark struct{ sunset string }

var (
	undated = &mark{}
	past    = &mark{"2001-02-03"}
	future  = &mark{"2991-02-03"}
	sooner  = &mark{"2990-02-03"}
	vague   = &mark{"soon"}
)

// members returns the mark as members of a JSON or YAML mapping, each with its comma.
func (m *mark) members() string {
	switch {
	case m == nil:
		return ""
	case m.sunset == "":
		return `"deprecated": true, `
	}
	return `"deprecated": true, "x-sunset": "` + m.sunset + `", `
}

func (m *mark) comment() string {
	if m == nil || m.sunset == "" {
		return ""
	}
	return "\n// x-sunset: " + m.sunset + "\n"
}

func (m *mark) option() string {
	if m == nil {
		return ""
	}
	return m.comment() + "option deprecated = true;\n"
}

func (m *mark) on(c channel) channel {
	c.more += strings.Replace(m.members(), `"deprecated"`, "x-deprecated", 1)
	return c
}

// retirable is something that can be deprecated, and what is left without it.
type retirable struct {
	name    string
	with    func(*mark) files
	without files
	rule    string
}

func retirables() []retirable {
	tagged := func(m *mark, tag string) string { return "{" + m.members() + fields("type="+tag, tag+":string")[1:] }
	stays := tagged(nil, "a")
	scale := func(channels ...channel) files { return apiary(service("scale", channels...)) }
	record := func(m *mark, name string) string {
		return "{" + m.members() + `"type": "record", "name": "` + name + `", "fields": [{"name": "` + name + `", "type": "int"}]}`
	}
	avro := func(schema string) string {
		return message("{schemaFormat: application/vnd.apache.avro, schema: " + schema + "}")
	}
	proto := func(body string) files { return files{protoFile: proto3(body)} }
	protoField := func(m *mark) string {
		if m == nil {
			return "message M { int32 f = 1; }"
		}
		return "message M {" + m.comment() + " int32 f = 1 [deprecated = true]; }"
	}
	library := func(more string) files {
		return files{jsonFile: "{definitions: {" + more + "a: " + light + "}}"}
	}
	protoTopic := scale(sends(message("{$ref: " + protoFile + "}")))
	return []retirable{
		{"topic", func(m *mark) files { return scale(m.on(sends(weighing))) }, scale(), "topic-removed"},
		{
			"message", func(m *mark) files {
				return scale(sends(message(stays), message(tagged(nil, "b"), m.members()+"title: b")))
			},
			scale(sends(message(stays))), "message-removed",
		},
		{
			"branch", func(m *mark) files {
				return scale(sends(message(union("oneOf", stays, tagged(m, "b"), tagged(nil, "c")))))
			},
			scale(sends(message(union("oneOf", stays, tagged(nil, "c"))))), "message-removed",
		},
		{
			"member of an Avro union", func(m *mark) files { return scale(sends(avro("[" + record(nil, "A") + ", " + record(m, "B") + "]"))) },
			scale(sends(avro(record(nil, "A")))), "message-removed",
		},
		{"JSON file", func(m *mark) files { return files{jsonFile: tagged(m, "b")} }, files{jsonFile: deleted}, "schema-removed"},
		{"definition", func(m *mark) files { return library("b: " + tagged(m, "b") + ", ") }, library(""), "schema-removed"},
		{
			"library", func(m *mark) files {
				return files{jsonFile: "{" + m.members() + "definitions: {a: " + light + ", b: " + swarmed + "}}"}
			},
			files{jsonFile: deleted}, "schema-removed",
		},
		{"Avro file", func(m *mark) files { return files{avroFile: record(m, "B")} }, files{avroFile: deleted}, "schema-removed"},
		{"protobuf file", func(m *mark) files { return proto(m.option() + "message A {}\nenum B { Z = 0; }") }, files{protoFile: deleted}, "type-removed"},
		{"protobuf message", func(m *mark) files { return proto("message A {}\nmessage B {" + m.option() + "}") }, proto("message A {}"), "type-removed"},
		{
			"rpc", func(m *mark) files {
				return proto("message A {}\nservice S { rpc R(A) returns (A) {" + m.option() + "} }")
			},
			proto("message A {}\nservice S {}"), "type-removed",
		},
		{
			"JSON field", func(m *mark) files { return files{jsonFile: holding("{" + m.members() + "type: string}")} },
			files{jsonFile: "{type: object, properties: {}}"}, "field-removed",
		},
		{
			"field on a topic", func(m *mark) files { return scale(sends(message(holding("{" + m.members() + "type: string}")))) },
			scale(sends(message("{type: object, properties: {}}"))), "field-removed",
		},
		{
			"Avro field", func(m *mark) files {
				return files{avroFile: avroRecord("{" + m.members() + `"name": "f", "type": "int", "default": 0}`)}
			},
			files{avroFile: avroRecord()}, "field-removed",
		},
		{"protobuf field", func(m *mark) files { return proto(protoField(m)) }, proto("message M { reserved 1; }"), "field-removed"},
		{
			"protobuf field on a topic", func(m *mark) files { return files{"a.yaml": protoTopic["a.yaml"], protoFile: proto3(protoField(m))} },
			proto("message M { reserved 1; }"), "field-removed",
		},
	}
}

func TestWhatIsDeprecatedRetiresAfterItsSunset(t *testing.T) {
	for _, r := range retirables() {
		withoutDate := ""
		if r.rule == "field-removed" {
			withoutDate = r.rule
		}
		lenient := "compatibility: {mode: backward, allow: [optional-field-removed]}\n"
		t.Run(r.name, func(t *testing.T) {
			checkChanges(t, []change{
				{name: "unmarked", base: r.with(nil), edits: r.without, want: r.rule},
				{name: "without a date", base: r.with(undated), edits: r.without, want: withoutDate},
				{name: "after the date", base: r.with(past), edits: r.without},
				{name: "before the date", base: r.with(future), edits: r.without, want: r.rule},
				{name: "before the date, where removals pass", config: lenient, base: r.with(future), edits: r.without, want: r.rule},
				{name: "with something else for a date", base: r.with(vague), edits: r.without, want: r.rule},
				{name: "date brought forward", config: lenient, base: r.with(future), edits: r.with(sooner), want: "sunset-advanced"},
				{name: "date dropped", base: r.with(future), edits: r.with(undated), want: "sunset-advanced"},
				{name: "date made vague", base: r.with(future), edits: r.with(vague), want: "compatibility-unproven"},
				{name: "date put off", base: r.with(sooner), edits: r.with(future)},
				{name: "deprecation taken back", base: r.with(future), edits: r.with(nil)},
			})
			for name, c := range map[string]change{
				string(contract.Deprecated):     {base: r.with(nil), edits: r.with(future)},
				string(contract.SunsetAdvanced): {base: r.with(future), edits: r.with(sooner)},
				r.rule:                          {base: r.with(nil), edits: r.without},
			} {
				base, head := c.sides()
				report := check(t, base, head)
				all := slices.Concat(report.Findings, report.Compatible)
				if len(all) != 1 || all[0].Rule != name {
					t.Errorf("want one %s, have %+v", name, all)
				}
			}
		})
	}
}

func TestASunsetLastsToTheEndOfItsDay(t *testing.T) {
	base, head := change{base: apiary(service("scale", past.on(sends(weighing)))), edits: apiary(service("scale"))}.sides()
	end := time.Date(2001, 2, 4, 0, 0, 0, 0, time.UTC)
	for now, want := range map[time.Time]bool{end.Add(-time.Second): true, end: false} {
		report, err := gate.Check(t.Context(), gate.Side{Revision: base}, gate.Side{Revision: head}, gate.Options{Now: now})
		if err != nil || report.Failed() != want {
			t.Errorf("at %s: failed = %t, want %t (%v)", now, report.Failed(), want, err)
		}
	}
}

func TestWhatIsInUseDoesNotRetire(t *testing.T) {
	a, b := message(fields("type=a", "id:string")), message(fields("type=b", "id:string"))
	marked := "{" + past.members() + b[1:]
	field := holding("{" + past.members() + "type: string}")
	bare := "{type: object, properties: {}}"
	heard := func(name string, was, now channel, consumer channel, want string) change {
		return change{
			name: name, want: want, config: "rules: {consumer-contract: off}\n",
			base: apiary(service("scale", was), service("ledger", consumer)), edits: apiary(service("scale", now)),
		}
	}
	oldType := files{protoFile: proto3(undated.option() + "message Old {}"), "b.proto": proto3("message B {}")}
	oldFile := files{jsonFile: "{" + undated.members() + light[1:], "b.schema.yaml": swarmed}
	checkChanges(t, []change{
		heard("a message that is read", sends(a, marked), sends(a), receives(a, b), "message-removed"),
		heard("a message that is skipped", sends(a, marked), sends(a), receives(a), ""),
		heard("a message that is read like any other", sends(a, marked), sends(a), receives(message(light)), ""),
		heard("a field that is read", sends(message(field)), sends(message(bare)), receives(message(holding("{}"))), "field-removed"),
		heard("a field that is skipped", sends(message(field)), sends(message(bare)), receives(message(bare)), ""),
		heard("a consumer's mark on a message", sends(a, b), sends(a), receives(a, marked), "message-removed"),
		{
			name: "a required field", want: "field-removed",
			base: files{jsonFile: "{required: [f], " + field[1:]}, edits: files{jsonFile: bare},
		},
		{
			name: "a schema that extends a deprecated one", want: "schema-removed",
			base:  files{"b.schema.yaml": "{allOf: [$ref: " + jsonFile + ", " + swarmed + "]}", jsonFile: oldFile[jsonFile]},
			edits: files{"b.schema.yaml": deleted},
		},
		{
			name: "a type that a new file names", base: oldType, want: "type-removed",
			edits: files{protoFile: deleted, "new.proto": proto3("import \"" + protoFile + "\";\nmessage New { Old old = 1; }")},
		},
		{
			name: "a file that a new one refers to", base: oldFile, config: "rules: {valid-document: off, valid-schema: off}\n", want: "schema-removed",
			edits: files{jsonFile: deleted, "new.schema.yaml": holding("{$ref: " + jsonFile + "}")},
		},
		{
			name: "a consumer that cannot be read", want: "compatibility-unproven", config: "rules: {valid-document: off}\n",
			base: apiary(service("scale", sends(a, marked)), "asyncapi: 3.0.0\ninfo: {{\n"), edits: apiary(service("scale", sends(a))),
		},
	})
}

func TestConsumersHearOfADeprecation(t *testing.T) {
	field := holding("{" + future.members() + "type: string}")
	for name, now := range map[string]channel{
		"topic":   future.on(sends(message(holding("{type: string}")))),
		"message": sends(message(holding("{type: string}"), future.members()+"title: t")),
		"field":   sends(message(field)),
	} {
		plain := message(holding("{type: string}"))
		own := receives(plain)
		base, head := change{
			base:  apiary(service("scale", sends(plain), own), service("ledger", receives(plain))),
			edits: apiary(service("scale", now, own)),
		}.sides()
		report := check(t, base, head)
		if len(report.Findings) != 1 || report.Findings[0].Rule != "deprecated-use" || report.Findings[0].File() != "b.yaml" {
			t.Errorf("%s: want a warning for ledger alone, have %+v", name, report.Findings)
		}
		if len(report.Compatible) != 1 || !strings.HasSuffix(report.Compatible[0].Message, "it is read by ledger") {
			t.Errorf("%s: want the deprecation with its consumer, have %+v", name, report.Compatible)
		}
	}
}

func TestWaiversForAllThatADeletedFileHeldCoverIt(t *testing.T) {
	deletion := change{base: files{protoFile: proto3("message A {}\nmessage B {}"), jsonFile: light}, edits: files{protoFile: deleted}}
	base, head := deletion.sides()
	parts := check(t, base, head).Findings[0].Parts
	waiver := func(f finding.Finding) string {
		return "  - {fingerprint: '" + f.Fingerprint() + "', reason: unused, expires: 2999-01-01}\n"
	}
	one, both := deletion, deletion
	one.name, one.config, one.want = "one of two", "waivers:\n"+waiver(parts[0]), "type-removed"
	both.name, both.config = "both", one.config+waiver(parts[1])
	checkChanges(t, []change{one, both})
}

func TestNoOtherEditCutsASunsetShort(t *testing.T) {
	dated := func(m *mark) string { return holding("{" + m.members() + "type: string}") }
	schema := func(text string) files { return files{jsonFile: text} }
	const other = "{type: object, properties: {g: {type: string}}}"
	a, b := message(fields("type=a", "id:string")), message(fields("type=b", "id:string"), undated.members()+"title: b")
	const versions = "versions: ['{name}-{version}.schema.yaml']\n"
	first := files{"hive-1.0.schema.yaml": dated(nil)}
	checkChanges(t, []change{
		{name: "a field gives way to another", base: schema(dated(past)), edits: schema(other)},
		{name: "it does so too early", config: backward, base: schema(dated(future)), edits: schema(other), want: "field-removed"},
		{
			name: "what holds it is removed", config: allowing(contract.OptionalFieldRemoved), want: "field-removed",
			base: schema(holding(dated(future))), edits: schema("{type: object, properties: {}}"),
		},
		{
			name: "a message leaves a topic that is promised", want: "message-removed",
			base: apiary(service("scale", future.on(sends(a, b)))), edits: apiary(service("scale", future.on(sends(a)))),
		},
		{
			name: "the sunset is a list", want: "schema-removed",
			base: schema("{deprecated: true, x-sunset: [2991-02-03], type: object}"), edits: schema(deleted),
		},
		{
			name: "the sunset follows a brace", want: "type-removed",
			base:  files{protoFile: proto3("message M { // x-sunset: 2991-02-03\n option deprecated = true; }")},
			edits: files{protoFile: proto3("")},
		},
		{
			name: "one change has the version that marks it and the one without it", config: versions, base: first, want: "field-removed",
			edits: files{"hive-1.1.schema.yaml": dated(past), "hive-1.2.schema.yaml": "{type: object, properties: {}}"},
		},
		{
			name: "the version that marks it was merged", config: versions, base: files{"hive-1.1.schema.yaml": dated(past)},
			edits: files{"hive-1.2.schema.yaml": "{type: object, properties: {}}"},
		},
	})
}
