package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

func allowing(routines ...contract.Routine) string {
	return fmt.Sprintf("compatibility: {allow: %s}\n", strings.ReplaceAll(fmt.Sprint(routines), " ", ", "))
}

// holding returns an object with one optional field.
func holding(schema string) string { return "{type: object, properties: {f: " + schema + "}}" }

func avroRecord(members ...string) string {
	return `{"type": "record", "name": "Hive", "fields": [` + strings.Join(members, ", ") + `]}`
}

func proto2(body string) string { return "syntax = \"proto2\";\npackage bees;\n" + body + "\n" }
func proto3(body string) string { return "syntax = \"proto3\";\npackage bees;\n" + body + "\n" }

const (
	jsonFile  = "hive.schema.yaml"
	avroFile  = "hive.avsc"
	protoFile = "hive.proto"
)

// Each edit passes under its own allowance, and under no set of the others.
func TestAnAllowanceFreesJustItsOwnChange(t *testing.T) {
	const never = contract.Routine("")
	avroEnum := func(symbols string) string {
		return avroRecord(`{"name": "f", "type": {"type": "enum", "name": "E", "symbols": [` + symbols + `]}}`)
	}
	for _, c := range []struct {
		routine        contract.Routine
		file, was, now string
	}{
		{contract.EnumValueAdded, jsonFile, holding("{enum: [a]}"), holding("{enum: [a, b]}")},
		{contract.EnumValueAdded, jsonFile, holding("{const: a}"), holding("{oneOf: [{const: a}, {const: b}]}")},
		{contract.EnumValueAdded, jsonFile, holding("{type: string, enum: [a]}"), holding("{type: string, x-extensible-enum: [a, b]}")},
		{contract.EnumValueAdded, jsonFile, holding("{enum: [a]}"), holding("{x-extensible-enum: [a]}")},
		{contract.EnumValueAdded, avroFile, avroEnum(`"A"`), avroEnum(`"A", "B"`)},
		{contract.EnumValueAdded, protoFile, proto2("enum E { A = 1; }"), proto2("enum E { A = 1; B = 2; }")},
		{never, jsonFile, holding("{enum: [a]}"), holding("{enum: [b]}")},
		{never, jsonFile, holding("{enum: [a]}"), holding("{enum: [a, 1]}")},
		{never, jsonFile, holding("{type: string, enum: [a]}"), holding("{type: string}")},
		{never, jsonFile, holding("{type: string, enum: [a, b]}"), holding("{type: string, x-extensible-enum: [a]}")},
		{never, avroFile, avroEnum(`"A"`), avroEnum(`"B"`)},

		{contract.BoundWidened, jsonFile, holding("{type: integer, maximum: 9}"), holding("{type: integer, maximum: 99}")},
		{contract.BoundWidened, jsonFile, holding("{type: number, exclusiveMinimum: 0}"), holding("{type: number, minimum: 0}")},
		{contract.BoundWidened, jsonFile, holding("{type: string, maxLength: 9}"), holding("{type: string}")},
		{contract.BoundWidened, jsonFile, holding("{type: array, minItems: 2}"), holding("{type: array, minItems: 1}")},
		{never, jsonFile, holding("{type: integer, maximum: 9}"), holding("{type: integer, maximum: 8}")},
		{never, jsonFile, holding("{type: string, pattern: '^a'}"), holding("{type: string}")},
		{never, jsonFile, holding("{type: integer}"), holding("{type: number}")},

		{contract.MadeOptional, jsonFile, fields("f:string"), holding("{type: string}")},
		{contract.MadeOptional, protoFile, proto2("message M { required int32 f = 1; }"), proto2("message M { optional int32 f = 1; }")},
		{contract.MadeOptional, protoFile, proto3("message M { int32 f = 1; }"), proto3("message M { optional int32 f = 1; }")},
		{never, jsonFile, holding("{type: string}"), fields("f:string")},
		{never, protoFile, proto2("message M { required int32 f = 1; }"), proto2("message M { repeated int32 f = 1; }")},

		{contract.MadeNullable, jsonFile, holding("{type: string}"), holding("{type: [string, 'null']}")},
		{contract.MadeNullable, jsonFile, holding(light), holding(union("anyOf", light, "{type: 'null'}"))},
		{contract.MadeNullable, jsonFile, holding("{enum: [a]}"), holding("{enum: [a, null]}")},
		{contract.MadeNullable, avroFile, avroRecord(`{"name": "f", "type": "int"}`), avroRecord(`{"name": "f", "type": ["int", "null"]}`)},
		{never, jsonFile, holding("{type: string}"), holding("{type: [string, integer, 'null']}")},
		{never, avroFile, avroRecord(`{"name": "f", "type": "int"}`), avroRecord(`{"name": "f", "type": ["long", "null"]}`)},

		{contract.OptionalFieldRemoved, jsonFile, holding("{type: string}"), "{type: object, properties: {}}"},
		{
			contract.OptionalFieldRemoved, jsonFile,
			"{type: object, additionalProperties: false, properties: {f: {}, g: {}}}", "{type: object, additionalProperties: false, properties: {g: {}}}",
		},
		{contract.OptionalFieldRemoved, avroFile, avroRecord(`{"name": "f", "type": "int", "default": 0}`), avroRecord()},
		{contract.OptionalFieldRemoved, protoFile, proto3("message M { int32 f = 1; }"), proto3("message M { reserved 1; }")},
		{never, jsonFile, weighed, light},
		{never, jsonFile, holding("{type: string}"), "{type: object, properties: {g: {type: string}}}"},
		{never, avroFile, avroRecord(`{"name": "f", "type": ["null", "int"]}`), avroRecord()},
		{never, protoFile, proto2("message M { required int32 f = 1; }"), proto2("message M {}")},
	} {
		t.Run(c.was+" to "+c.now, func(t *testing.T) {
			under := func(allowed ...contract.Routine) *finding.Report {
				base, head := change{config: allowing(allowed...), base: files{c.file: c.was}, edits: files{c.file: c.now}}.sides()
				return check(t, base, head)
			}
			others := slices.DeleteFunc(slices.Clone(contract.Routines), func(r contract.Routine) bool { return r == c.routine })
			stopped := under(others...)
			if stopped.Breaks() != 1 || stopped.Findings[0].Drift.Allowance != c.routine {
				t.Fatalf("under %s: %+v", others, stopped.Findings)
			}
			if c.routine == never {
				return
			}
			freed := under(c.routine)
			if freed.Failed() || len(freed.Findings) != 1 || freed.Findings[0].Rule != stopped.Findings[0].Rule {
				t.Fatalf("under its allowance: %+v", freed.Findings)
			}
			if freed.Findings[0].Fingerprint() == stopped.Findings[0].Fingerprint() {
				t.Error("a waiver for the warning would cover the break")
			}
		})
	}
}

func TestAnAllowedChangeHidesNoOther(t *testing.T) {
	all := allowing(contract.Routines...)
	edit := func(name, was, now, want string) change {
		return change{name: name, config: all, base: files{jsonFile: was}, edits: files{jsonFile: now}, want: want}
	}
	// Where a oneOf stops overlapping, it takes more although no keyword of it does.
	sized := func(states, inner string) string {
		return "{type: object, properties: {state: {enum: [" + states + "]}, " +
			"size: {type: integer, " + inner + "}}}"
	}
	shared := func(required, most string) string {
		return "{definitions: {base: {required: [" + required + "], properties: {n: {type: integer, maximum: " + most + "}, " +
			"next: {$ref: '#/definitions/base'}}}}, properties: {a: {allOf: [$ref: '#/definitions/base', {properties: {x: {}}}]}, " +
			"b: {allOf: [$ref: '#/definitions/base', {properties: {y: {}}}]}, c: {$ref: '#/definitions/base'}}}"
	}
	overlapping := "oneOf: [{minimum: 0}, {maximum: 9}]"
	checkChanges(t, []change{
		edit("a value gained beside a wider type", holding("{enum: [a]}"), "{type: [object, array], properties: {f: {enum: [a, b]}}}", "field-retyped"),
		edit("a value gained beside branches that stop overlapping", sized("a", overlapping), sized("a, b", "oneOf: [{minimum: 10}, {maximum: 9}]"), "values-changed"),
		edit("a shared and recursive definition", shared("n", "9"), shared("", "99"), ""),
		edit("two routines in one list", holding("{enum: [a]}"), holding("{enum: [a, b, null]}"), ""),
		{
			name: "one of two routines in one list", config: allowing(contract.EnumValueAdded), want: "values-widened",
			base: files{jsonFile: holding("{enum: [a]}")}, edits: files{jsonFile: holding("{enum: [a, b, null]}")},
		},
		{
			name: "a default of null makes an Avro field optional", config: allowing(contract.MadeOptional),
			base:  files{avroFile: avroRecord(`{"name": "f", "type": "int"}`)},
			edits: files{avroFile: avroRecord(`{"name": "f", "type": ["null", "int"], "default": null}`)},
		},
		{
			name: "a key", config: all, want: "key-changed",
			base:  apiary(service("scale", sends(message(light, "bindings: {kafka: {key: {enum: [a]}}}")))),
			edits: apiary(service("scale", sends(message(light, "bindings: {kafka: {key: {enum: [a, b]}}}")))),
		},
	})
}

func TestNoAllowanceHoldsAgainstAKnownConsumer(t *testing.T) {
	all := allowing(contract.Routines...) + "rules: {consumer-contract: off}\n"
	edit := func(name, was, now, copied, want string) change {
		return change{
			name: name, config: all, want: want,
			base:  apiary(service("scale", sends(message(was))), service("ledger", receives(message(copied)))),
			edits: apiary(service("scale", sends(message(now)))),
		}
	}
	twice := func(schema string) string { return "{properties: {left: &side " + schema + ", right: *side}}" }
	referred := func(schema string) string {
		const ref = "{$ref: '#/channels/c0/messages/m0/payload/definitions/side'}"
		return "{definitions: {side: " + schema + "}, properties: {left: " + ref + ", right: " + ref + "}}"
	}
	right := func(schema string) string { return "{properties: {right: " + schema + "}}" }
	one, two, none := holding("{enum: [a]}"), holding("{enum: [a, b]}"), "{type: object, properties: {}}"
	checkChanges(t, []change{
		edit("it lists the values", one, two, one, "values-widened"),
		edit("it takes any string", one, two, holding("{type: string}"), ""),
		edit("it declares the field", one, none, one, "field-removed"),
		edit("it ignores the field", one, none, none, ""),
		edit("it requires the field", fields("f:string"), holding("{type: string}"), fields("f:string"), "field-requiredness"),
		edit("it declares the second use of a definition", referred(one), referred(none), right(one), "field-removed"),
		edit("it lists the values at the second use", referred(one), referred(two), right(one), "values-widened"),
		edit("it declares the second use of an anchor", twice(one), twice(none), right(one), "field-removed"),
	})
}

func TestABreakOfAKnownConsumerOffersNoAllowance(t *testing.T) {
	one := message(holding("{enum: [a]}"))
	base, head := change{
		base:  apiary(service("scale", sends(one)), service("ledger", receives(one))),
		edits: apiary(service("scale", sends(message(holding("{enum: [a, b]}"))))),
	}.sides()
	report := check(t, base, head)
	for _, f := range report.Findings {
		if f.Drift != nil && f.Drift.Allowance != "" {
			t.Errorf("%s: offers %s", f.Message, f.Drift.Allowance)
		}
	}
	if report.Breaks() != 1 {
		t.Errorf("have %d breaks, want 1", report.Breaks())
	}
}

func TestAConsumerIsHurtHoweverItReachesAField(t *testing.T) {
	all := allowing(contract.Routines...)
	inLanguage := func(format, schema string) string {
		return message("{schemaFormat: " + format + ", schema: " + schema + "}")
	}
	avro := func(members ...string) string {
		return inLanguage("application/vnd.apache.avro", avroRecord(members...))
	}
	proto := func(body string) string {
		return inLanguage("application/vnd.google.protobuf", `'syntax = "proto3"; message M { `+body+` }'`)
	}
	branch := func(tag, more string) string {
		return "{required: [t], properties: {" + more + "t: {const: " + tag + "}}}"
	}
	nested := func(first string) string {
		return message(holding(union("oneOf", branch("a", first), branch("b", "x: {}, "))))
	}
	edit := func(name, was, now, copied string) change {
		return change{
			name: name, config: all, want: "field-removed",
			base: apiary(service("scale", sends(was)), service("ledger", receives(copied))), edits: apiary(service("scale", sends(now))),
		}
	}
	keyed := func(payload string) files {
		return apiary(service("scale", sends(message(payload, "x-partition-key: '$message.payload#/f'"))))
	}
	checkChanges(t, []change{
		edit("by its number", proto("int32 f = 1;"), proto(""), proto("int32 other = 1;")),
		edit("by an alias", avro(`{"name": "f", "type": "int", "default": 0}`), avro(), avro(`{"name": "g", "aliases": ["f"], "type": "int", "default": 0}`)),
		edit("in one of two branches that have it", nested("x: {}, "), nested(""), nested("x: {}, ")),
		{name: "as the key", config: all, base: keyed(fields("f:string")), edits: keyed(holding("{type: string}")), want: "field-requiredness"},
	})
}
