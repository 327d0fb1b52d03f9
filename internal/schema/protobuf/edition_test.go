package protobuf_test

import (
	"fmt"
	"strings"
	"testing"
)

const edition2024 = `edition = "2024"; package p; `

func TestWhatEdition2024Refuses(t *testing.T) {
	const (
		user    = edition2024 + `import "b.proto"; `
		options = edition2024 + `import "google/protobuf/descriptor.proto"; message T {} ` +
			`extend google.protobuf.FieldOptions { string tag = 5000; }`
		optionUser = edition2024 + `import option "b.proto"; `
		usesNested = user + "message A { B.C c = 1; }"
	)
	visibility := func(value string) string {
		return edition2024 + "option features.default_symbol_visibility = " + value + "; "
	}
	for name, test := range map[string]struct{ text, imported, want string }{
		"own local type":       {edition2024 + "export message A { local enum E { X = 0; } E e = 1; }", "", ""},
		"keywords as names":    {edition2024 + "message A { int32 export = 1; int32 local = 2; }", "", ""},
		"another fault":        {edition2024 + "message A { int32 a = 1; int32 b = 1; }", "", "same tag"},
		"local type":           {user + "message A { B b = 1; }", edition2024 + "local message B {}", "p.B is local"},
		"local in an rpc":      {user + "message A {} service S { rpc G(A) returns (B); }", edition2024 + "local message B {}", "is local"},
		"nested type":          {usesNested, edition2024 + "message B { message C {} }", "p.B.C is local"},
		"nested and exported":  {usesNested, edition2024 + "message B { export message C {} }", ""},
		"nested, export all":   {usesNested, visibility("EXPORT_ALL") + "message B { message C {} }", ""},
		"nested in 2023":       {usesNested, edition + "message B { message C {} }", ""},
		"local all":            {user + "message A { B b = 1; }", visibility("LOCAL_ALL") + "message B {}", "is local"},
		"strict":               {visibility("STRICT") + "message B { export message C {} }", "", "cannot be exported"},
		"strict namespace":     {visibility("STRICT") + "message B { export enum E { X = 0; } reserved 1 to max; }", "", ""},
		"option import":        {optionUser + `message A { string s = 1 [(tag) = "x"]; }`, options, ""},
		"option it lacks":      {optionUser + `message A { string s = 1 [(tga) = "x"]; }`, options, "no option (tga)"},
		"type of option":       {optionUser + "message A { T t = 1; }", options, `no type "T"`},
		"import after option":  {optionUser + `import "google/protobuf/any.proto";`, options, "comes after"},
		"weak import":          {edition2024 + `import weak "b.proto";`, edition2024, "no weak imports"},
		"dropped option":       {edition2024 + "option java_multiple_files = true;", "", "has no option"},
		"option kept in 2023":  {edition + "option java_multiple_files = true;", "", ""},
		"name style":           {edition2024 + "message A { string line_1 = 1; }", "", "lower_snake_case"},
		"legacy names":         {edition2024 + "option features.enforce_naming_style = STYLE_LEGACY; enum e { x = 0; }", "", ""},
		"feature too early":    {edition + "option features.default_symbol_visibility = LOCAL_ALL;", "", "needs edition 2024"},
		"feature out of place": {edition2024 + "message A { option features.field_presence = IMPLICIT; }", "", "cannot be set here"},
		"keyword too early":    {edition + "export message A {}", "", "only allowed in edition 2024"},
	} {
		t.Run(name, func(t *testing.T) {
			p := open(files{"a.proto": test.text, "b.proto": test.imported})[0]
			problems := p.library.Problems(p.contracts["a.proto"])
			if len(problems) != min(len(test.want), 1) || test.want != "" && !strings.Contains(problems[0].Message, test.want) {
				t.Errorf("have %v, want %q", problems, test.want)
			}
		})
	}
}

func TestMigrationsToEdition2024(t *testing.T) {
	const body = "message A { %s string s = 1; repeated int32 n = 2; message B {} enum E { X = 0; } }"
	const asProto2 = "option features.enum_type = CLOSED; option features.repeated_field_encoding = EXPANDED; " +
		"option features.utf8_validation = NONE; "
	bare, optional := fmt.Sprintf(body, ""), fmt.Sprintf(body, "optional")
	for name, test := range map[string]struct{ was, now, want string }{
		"from proto2":   {proto2 + optional, edition2024 + asProto2 + bare, ""},
		"from proto3":   {proto3 + bare, edition2024 + "option features.field_presence = IMPLICIT; " + bare, ""},
		"from 2023":     {edition + bare, edition2024 + bare, ""},
		"made local":    {edition2024 + bare, edition2024 + "local " + bare, ""},
		"presence lost": {proto3 + bare, edition2024 + bare, "encoding-changed safe/safe a.proto:1"},
		"field retyped": {
			edition2024 + "message A { int64 n = 1; }", edition2024 + "export message A {\nint32 n = 1; }",
			"field-retyped breaks/safe a.proto:2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			changes := changesOf(compareFiles(files{"a.proto": test.was}, files{"a.proto": test.now}))
			if have := describe(changes); have != test.want {
				t.Errorf("have %q, want %q", have, test.want)
			}
		})
	}
}
