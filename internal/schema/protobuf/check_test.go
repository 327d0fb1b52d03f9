package protobuf_test

import (
	"strings"
	"testing"
)

func TestProblems(t *testing.T) {
	const imports = `import "b.proto"; `
	for name, test := range map[string]struct{ text, imported, want string }{
		"cycle":                       {proto3 + imports, proto3 + `import "a.proto";`, "leads back to this file"},
		"self import":                 {proto3 + `import "a.proto";`, "", "imports itself"},
		"missing import":              {proto3 + `import "c.proto"; message A { C c = 1; }`, "", "is not in the repository"},
		"defined in import":           {proto3 + imports + "message A {}", proto3 + "message A {}", "defined in the import b.proto"},
		"JSON name":                   {proto3 + "message A { int32 a_b = 1; int32 aB = 2; }", "", "same JSON name"},
		"JSON name, proto2":           {proto2 + "message A { optional int32 a_b = 1; optional int32 aB = 2; }", "", ""},
		"closed enum":                 {proto3 + imports + "message A { E e = 1; }", proto2 + "enum E { X = 1; }", "closed enum p.E"},
		"extension number":            {proto2 + "message A { extensions 1; } extend A { optional int32 a = 1; optional int32 b = 1; }", "", "is p.a already"},
		"no room":                     {proto2 + "message A { extensions 1; } extend A { optional int32 a = 2; }", "", "no room"},
		"open enum's zero":            {edition + "enum E { X = 1; }", "", "is not 0"},
		"implicit default":            {edition + "message A { int32 a = 1 [features.field_presence = IMPLICIT, default = 3]; }", "", "cannot have a default"},
		"default in a oneof":          {edition + "option features.field_presence = IMPLICIT; message A { oneof o { int32 a = 1 [default = 3]; } }", "", ""},
		"presence in a oneof":         {edition + "message A { oneof o { int32 a = 1 [features.field_presence = IMPLICIT]; } }", "", "cannot set its presence"},
		"implicit message":            {edition + "message A { A a = 1 [features.field_presence = IMPLICIT]; }", "", "is a message"},
		"message in an implicit file": {edition + "option features.field_presence = IMPLICIT; message A { A a = 1; }", "", ""},
		"implicit closed enum": {
			edition + "option features.field_presence = IMPLICIT; enum E { option features.enum_type = CLOSED; X = 0; } message A { E e = 1; }",
			"", "closed enum",
		},
		"map of a closed enum": {proto2 + "enum E { X = 0; } message A { map<string, E> m = 1; }", "", ""},
		"hidden name":          {proto3 + "message B { message C {} } message A { message B {} B.C c = 1; }", "", `no type "B.C"`},
		"later edition":        {`edition = "2026";`, "", "cannot be read"},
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
