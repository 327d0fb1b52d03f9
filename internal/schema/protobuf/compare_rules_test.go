package protobuf_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/seeded"
)

var shorthand = strings.NewReplacer(
	"$new", "(buf.validate.field)", "$old", "(validate.rules)", "$message", "option (buf.validate.message)",
	"Duration", "google.protobuf.Duration", "Timestamp", "google.protobuf.Timestamp", "Int32Value", "google.protobuf.Int32Value",
)

func withRules(fields string) files {
	const imports = `import "buf/validate/validate.proto"; import "validate/validate.proto"; `
	return files{"a.proto": proto3 + imports + wellKnownImports + "message A { " + shorthand.Replace(fields) + " }"}
}

// outline gives each change as its kind, its verdicts and its routines. A ! marks a break with a witness.
func outline(changes []contract.Change) string {
	var lines []string
	for _, c := range changes {
		effects := contract.Both(contract.Pair[contract.Effect]{c.Backward, c.Forward}, func(e contract.Effect) string {
			word := [...]string{contract.Safe: "safe", contract.Unknown: "unknown", contract.Breaks: "breaks"}[e.Verdict]
			if e.Prove != nil && e.Prove() != nil {
				word += "!"
			}
			return word
		})
		line := fmt.Sprintf("%s %s/%s", c.Kind, effects[0], effects[1])
		for _, routine := range c.Routines {
			line += " " + string(routine)
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

const (
	narrowed     = "values-narrowed breaks!/safe"
	widened      = "values-widened safe/breaks!"
	boundWidened = widened + " bound-widened"
	swapped      = "values-changed breaks!/breaks!"
)

func TestRulesOfOneField(t *testing.T) {
	for name, test := range map[string]struct{ kind, was, now, want string }{
		"shorter":            {"string", "$new.string.max_len = 32", "$new.string.max_len = 8", narrowed},
		"longer":             {"string", "$old.string.max_len = 8", "$old.string = {max_len: 32}", boundWidened},
		"too long to build":  {"bytes", "$new.bytes.max_len = 900000000", "$new.bytes.max_len = 800000000", "values-narrowed breaks/safe"},
		"first rule":         {"string", "", "$new.string.min_len = 1", narrowed},
		"last rule":          {"int64", "$new.int64.gt = 0", "", boundWidened},
		"shifted":            {"int32", "$new.int32 = {gte: 1, lte: 5}", "$new.int32 = {gte: 2, lte: 6}", swapped},
		"split":              {"int32", "$new = {int32: {gt: 0, lt: 0x10}}", "$new.int32.lte = 15, (.buf.validate.field).int32.gte = 1", ""},
		"no effect":          {"uint32", "", "$new.uint32.gte = 0, $new.uint32.example = 3, $new.required = false", ""},
		"outside":            {"int32", "$new.int32 = {lt: 5, gt: 10}", "$new.int32 = {lt: 5, gt: 20}", narrowed},
		"beyond a float":     {"uint64", "$new.uint64.lt = 18446744073709551615", "$new.uint64.lt = 18446744073709551614", narrowed},
		"open end":           {"double", "$new.double.gte = -90", "$new.double.gt = -90.0", narrowed},
		"finite":             {"float", "", "$new.float.finite = true", narrowed},
		"other library":      {"string", "$old.string = {email: true, max_len: 9, ignore_empty: true}", "$new = {string: {email: true, max_len: 9}, ignore: IGNORE_IF_ZERO_VALUE}", ""},
		"both libraries":     {"string", "$old.string.max_len = 9", "$old.string.max_len = 9, $new.string.max_len = 5", narrowed},
		"moved and changed":  {"string", "$old.string.max_len = 5", "$new.string.max_len = 9", boundWidened},
		"more bytes":         {"string", "$new.string.max_bytes = 10", "$new.string.max_bytes = 12", boundWidened},
		"bytes to letters":   {"string", "$new.string.max_bytes = 10", "$new.string.max_len = 10", "values-widened safe/breaks! bound-widened"},
		"pattern respelt":    {"string", `$new.string.pattern = "^[a-cA-C]+$"`, `$new.string.pattern = "(?i)\\A[abc]{1,}\\z"`, ""},
		"pattern widened":    {"string", `$new.string.pattern = "^[a-z]+$"`, `$new.string.pattern = "^[[:alnum:]]+$"`, widened},
		"pattern by line":    {"string", `$new.string.pattern = "(?m)^a"`, `$new.string.pattern = "(?m)^b"`, "compatibility-unproven unknown/unknown"},
		"prefix":             {"string", `$new.string.prefix = "a."`, `$new.string.pattern = "^a\\."`, ""},
		"format added":       {"optional string", "", "$new.string.uuid = true", narrowed},
		"format swapped":     {"string", "$new.string.email = true", "$new.string.uuid = true", swapped},
		"format widened":     {"string", "$new.string.ipv4 = true", "$new.string.ip = true", widened},
		"beside a format":    {"string", "$new.string = {email: true, max_len: 254}", "$new.string = {email: true, max_len: 250}", "values-narrowed breaks/safe"},
		"listed value":       {"string", `$new.string = {in: ["a", "b"]}`, `$new.string.in = "c", $new.string.in = "b", $new.string.in = "a"`, widened + " enum-value-added"},
		"list dropped":       {"string", `$new.string = {in: ["a", "b"]}`, "", widened},
		"excluded value":     {"sint32", "", "$old.sint32 = {not_in: [-1]}", narrowed},
		"bytes":              {"bytes", `$new.bytes.prefix = "\xff"`, `$new.bytes = {prefix: "\xff", max_len: 2}`, narrowed},
		"bool":               {"bool", "$new.bool.const = true", "", widened},
		"required":           {"optional string", "", "$new.required = true", "field-requiredness breaks!/safe"},
		"no longer required": {"A", "$old.message.required = true", "", "field-requiredness safe/breaks! made-optional"},
		"required respelt":   {"string", "$new.required = true", "$old.string.min_len = 1", ""},
		"required, moved":    {"Timestamp", "$old.timestamp.required = true", "$new.required = true", ""},
		"optional, shorter":  {"optional string", "$new = {required: true, string: {max_len: 9}}", "$new.string.max_len = 5", "field-requiredness safe/breaks! made-optional; " + narrowed},
		"empty ignored":      {"string", "$new.string.uuid = true", "$new.string.uuid = true, $new.ignore = IGNORE_IF_UNPOPULATED", widened + " made-optional"},
		"always ignored":     {"string", "", "$new = {required: true, ignore: IGNORE_ALWAYS, string: {len: 3}}", ""},
		"wrapper":            {"Int32Value", "$new.int32.gte = 0", "$new.int32.gt = 0", narrowed},
		"duration":           {"Duration", "$old.duration.lte = {seconds: 5}", "$new.duration.lte.seconds = 5, $new.duration.lte.nanos = 1", boundWidened},
		"time":               {"Timestamp", "", "$new.timestamp.gt = {seconds: 1700000000}", narrowed},
		"clock":              {"Timestamp", "", "$new.timestamp.lt_now = true", "compatibility-unproven unknown/safe"},
		"clock off":          {"Timestamp", "", "$new.timestamp.lt_now = false", ""},
		"fewer items":        {"repeated string", "$new.repeated.max_items = 5", "$new.repeated.max_items = 3", narrowed},
		"unique":             {"repeated int32", "", "$old.repeated.unique = true", narrowed},
		"items":              {"repeated string", "$new.repeated.items.string.max_len = 3", "$old.repeated = {items {string {max_len: 4}}}", boundWidened},
		"zero among items":   {"repeated Int32Value", "$new.repeated.items.int32.gte = 0", "$new.repeated.items = {int32: {gt: 0}, ignore: IGNORE_IF_ZERO_VALUE}", ""},
		"keys":               {"map<string, int32>", "", "$new.map.keys.string.min_len = 2", narrowed},
		"values":             {"map<int32, int32>", "$new.map.values.int32.lt = 3", "$new.map.values.int32.lt = 4", boundWidened},
		"pairs":              {"map<string, A>", "$new.map.max_pairs = 3", "$new.map.max_pairs = 2", narrowed},
		"CEL added":          {"int32", "", `$new.cel = {id: "a", expression: "this > 1"}`, "compatibility-unproven unknown/safe"},
		"CEL changed":        {"int32", `$new.cel_expression = "this > 1"`, `$new.cel_expression = "this > 2"`, "compatibility-unproven unknown/unknown"},
		"CEL reworded":       {"int32", `$new.cel = {id: "a", message: "m", expression: "this>1"}`, `$new.cel_expression = " this > 1"`, ""},
		"CEL sign spaced":    {"int32", `$new.cel_expression = "this>=-1"`, `$new.cel_expression = "this >= -1"`, ""},
		"CEL string":         {"string", `$new.cel_expression = "this != 'a b'"`, `$new.cel_expression = "this != 'a  b'"`, "compatibility-unproven unknown/unknown"},
		"beside CEL":         {"int32", `$new = {cel_expression: "this != 1", int32: {lt: 9}}`, `$new = {cel_expression: "this != 1", int32: {lt: 5}}`, "values-narrowed breaks/safe"},
		"CEL awakened":       {"int32", `$new = {cel_expression: "this > 1", ignore: IGNORE_ALWAYS}`, `$new.cel_expression = "this > 1"`, "compatibility-unproven unknown/safe"},
		"predefined":         {"string", "$new.string.(p.slug) = 1", "$new.string = {[p.slug]: 2}", "compatibility-unproven unknown/unknown"},
		"predefined respelt": {"string", "$new.string.(p.slug) = true", "$new.string = {[p.slug]: true}", ""},
		"for another type":   {"int32", "$new.string.max_len = 1", "$new.string.max_len = 2", "compatibility-unproven unknown/unknown"},
		"another's option":   {"int32", "(my.validate.rules).int32.lt = 1", "(my.validate.rules).int32.lt = 2", ""},
	} {
		t.Run(name, func(t *testing.T) {
			declare := func(options string) files {
				return withRules(strings.Replace(test.kind+" f = 1 ["+options+"];", " []", "", 1))
			}
			if have := outline(comparePayloads(declare(test.was), declare(test.now))); have != test.want {
				t.Errorf("have %q, want %q", have, test.want)
			}
		})
	}
}

func TestRulesAmongFields(t *testing.T) {
	const (
		pair     = "int32 a = 1; int32 b = 2; "
		defined  = "E e = 1 [$new.enum.defined_only = true]; "
		choice   = "oneof o { option (buf.validate.oneof).required = true; %s }"
		nested   = "message B { string s = 1 [$new.string.min_len = 1]; } "
		required = "string id = 9 [$new.string.uuid = true]; "
	)
	for name, test := range map[string]struct{ was, now, want string }{
		"new and required":     {"", "A a = 1 [$new.required = true];", "required-field-added breaks!/safe"},
		"new and never empty":  {required, required + "string s = 1 [$old.string.min_len = 1];", "required-field-added breaks!/safe"},
		"new and may be empty": {"", "string s = 1 [$new.string.max_len = 9];", "field-added safe/safe"},
		"new and optional":     {"", "optional string s = 1 [$new.string.min_len = 1];", "field-added safe/safe"},
		"new with CEL":         {"", `int32 n = 1 [$new.cel_expression = "this > 0"];`, "field-added unknown/safe"},
		"needed and removed":   {required, "", "field-removed safe/breaks!"},
		"presence gained":      {required, "optional " + required, "encoding-changed safe/safe made-optional; " + widened},
		"wider type":           {"int32 n = 1 [$new.int32.gt = 0];", "int64 n = 1 [$new.int64.gt = 5];", "field-retyped safe/breaks!; " + narrowed},
		"other type":           {"string s = 1;", "bytes s = 1 [$new.bytes.max_len = 4];", "field-retyped unknown/breaks!"},
		"defined value added":  {defined + "enum E { X = 0; }", defined + "enum E { X = 0; Y = 1; }", "open-value-added safe/safe; " + widened + " enum-value-added"},
		"oneof required":       {"oneof o { " + pair + "}", fmt.Sprintf(choice, pair), "field-requiredness breaks!/safe"},
		"oneof, other library": {"oneof o { option (validate.required) = true; " + pair + "}", fmt.Sprintf(choice, pair), ""},
		"oneof freed":          {fmt.Sprintf(choice, pair), "oneof o { " + pair + "}", "field-requiredness safe/breaks! made-optional"},
		"oneof grows":          {fmt.Sprintf(choice, pair), fmt.Sprintf(choice, pair+"bool c = 3;"), "field-added safe/breaks!"},
		"fields kept apart":    {pair, pair + `$message.oneof = {fields: ["a", "b"]};`, narrowed},
		"group reordered":      {pair + `$message.oneof = {fields: ["a", "b"]};`, pair + `$message = {oneof: [{fields: ["b", "a"]}]};`, ""},
		"message CEL":          {pair, pair + `$message.cel = {expression: "this.a < this.b"};`, "compatibility-unproven unknown/safe"},
		"turned off":           {"int32 n = 1 [$old.int32.lt = 5];", "option (validate.disabled) = true; int32 n = 1 [$old.int32.lt = 5];", boundWidened},
		"message skipped":      {nested + "B b = 1;", nested + "B b = 1 [$old.message.skip = true];", "values-widened safe/breaks"},
		"skip, other library":  {nested + "B b = 1 [$old.message.skip = true];", nested + "B b = 1 [$new.ignore = IGNORE_ALWAYS];", ""},
		"deep inside":          {nested + required + "repeated B b = 1;", strings.Replace(nested, "= 1]", "= 2]", 1) + required + "repeated B b = 1;", narrowed},
	} {
		t.Run(name, func(t *testing.T) {
			if have := outline(comparePayloads(withRules(test.was), withRules(test.now))); have != test.want {
				t.Errorf("have %q, want %q", have, test.want)
			}
		})
	}
}

func TestAnUnchangedFileIsHeldToTheEnumThatItImports(t *testing.T) {
	user := proto3 + `import "e.proto"; message A { E e = 1 [(buf.validate.field).enum.defined_only = true]; }`
	was := files{"a.proto": user, "e.proto": proto3 + "enum E { X = 0; }"}
	now := files{"a.proto": user, "e.proto": proto3 + "enum E { X = 0; Y = 1; }"}
	want := "open-value-added safe/safe e.proto:1; values-widened safe/breaks a.proto:1"
	if have := describe(changesOf(compareFiles(was, now))); have != want {
		t.Errorf("have %q, want %q", have, want)
	}
}

func TestOnlyAUsersPredefinedRuleIsCompared(t *testing.T) {
	library := func(expression string) files {
		option := fmt.Sprintf("[(predefined).cel = {expression: %q}]", expression)
		return files{"a.proto": `syntax = "proto2"; package buf.validate; ` +
			"message StringRules { optional bool own = 1 " + option + "; extensions 1000; }\n" +
			"extend StringRules { optional bool slug = 1000 " + option + "; }"}
	}
	have := describe(changesOf(compareFiles(library("size(this) < 9"), library("size(this) < 5"))))
	if want := "compatibility-unproven unknown/unknown a.proto:2"; have != want {
		t.Errorf("have %q, want %q", have, want)
	}
}

func TestMessagesAreCheckedAgainstRules(t *testing.T) {
	schema := open(withRules(`string call_sign = 1 [$new.string.min_len = 2]; Duration wait = 2 [$old.duration.lt = {seconds: 2}];
		map<int32, A> parts = 3 [$new.map.keys.int32.gt = 0]; bytes tag = 4 [$new.bytes.max_len = 1];`))[0].payload("a.proto", "A")
	for message, want := range map[string]string{
		`{"callSign": "ab", "wait": "1.5s", "tag": "/w=="}`: "",
		`{}`:                                `"call_sign" must pass min_len = 2`,
		`{"call_sign": "ab", "wait": "2s"}`: `"wait" must pass lt = 2s`,
		`{"callSign": "ab", "tag": "YWI="}`: `"tag" must pass max_len = 1`,
		`{"callSign": "ab", "parts": {"0": {"callSign": "ab"}}}`: `"parts" must pass keys.gt = 0`,
		`{"callSign": "ab", "parts": {"1": {"callSign": "a"}}}`:  `"parts[].call_sign" must pass min_len = 2`,
	} {
		var value any
		if err := json.Unmarshal([]byte(message), &value); err != nil {
			t.Fatal(err)
		}
		var have string
		for _, violation := range schema.Validate(value) {
			have += violation.Describe()
		}
		if have != want {
			t.Errorf("%s: have %q, want %q", message, have, want)
		}
	}
}

// A range is small enough to try each value in and around it.
func TestVerdictsOnRangesAgreeWithTryingEachValue(t *testing.T) {
	draw := func(t *rapid.T) (files, func(int) bool) {
		least, most, banned := rapid.IntRange(-3, 3).Draw(t, "gt"), rapid.IntRange(-3, 3).Draw(t, "lte"), rapid.IntRange(-3, 3).Draw(t, "not")
		lenient := rapid.Bool().Draw(t, "ignore_empty")
		text := fmt.Sprintf("int32 n = 1 [$old.int32 = {gt: %d, lte: %d, not_in: [%d], ignore_empty: %t}];", least, most, banned, lenient)
		return withRules(text), func(n int) bool {
			within := n > least && n <= most || most < least && (n > least || n <= most)
			return lenient && n == 0 || within && n != banned
		}
	}
	seeded.Cases(t, 200)
	rapid.Check(t, func(t *rapid.T) {
		var schemas contract.Pair[files]
		var passes contract.Pair[func(int) bool]
		for _, side := range contract.Sides {
			schemas[side], passes[side] = draw(t)
		}
		changes := comparePayloads(schemas[contract.Old], schemas[contract.New])
		for _, writer := range contract.Sides {
			want := contract.Safe
			for n := -5; n <= 5; n++ {
				if passes[writer](n) && !passes[writer.Other()](n) {
					want = contract.Breaks
				}
			}
			if worst(changes, writer) != want {
				t.Fatalf("have %s", outline(changes))
			}
		}
	})
}
