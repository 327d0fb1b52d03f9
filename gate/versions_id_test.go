package gate_test

import (
	"fmt"
	"testing"
)

func TestASchemaLivesOnByItsID(t *testing.T) {
	one := jsonSchema("/p/1.0.0", "id", "kg")
	twins := tree{"p/current.json": one, "p/1.0.0.json": one}
	current := func(text string) tree { return tree{"p/current.json": text} }
	broken, removed := []string{"p/current.json field-removed"}, []string{"p/current.json schema-removed"}
	const exempt = "overrides: [{files: [p/1.0.0.json], compatibility: {mode: none}}]"
	library := func(id, kind string) string {
		return fmt.Sprintf(`{"$schema": "http://json-schema.org/draft-07/schema#", "$id": %q,
			"definitions": {"Kg": {"type": %q}}}`, id, kind)
	}
	checkAll(t, "", map[string]change{
		"a twin is deleted": {"", twins, current(""), nil},
		"both are deleted": {
			"", twins, tree{"p/current.json": "", "p/1.0.0.json": ""},
			[]string{"p/1.0.0.json schema-removed", "p/current.json schema-removed"},
		},
		"the other is extended": {
			"", twins, tree{"p/current.json": "", "p/1.0.0.json": jsonSchema("/p/1.0.0", "id", "kg", "zone")}, nil,
		},
		"the other differs": {
			"", edited(twins, tree{"p/1.0.0.json": jsonSchema("/p/1.0.0", "id")}), current(""), removed,
		},
		"a higher major": {"", twins, current(jsonSchema("/p/2.0.0", "id")), nil},
		"archived at once": {
			"", current(one), tree{"p/1.0.0.json": one, "p/current.json": jsonSchema("/p/2.0.0")}, nil,
		},
		"with no twin":   {"", current(one), current(jsonSchema("/p/2.0.0", "id")), broken},
		"a higher minor": {"", twins, current(jsonSchema("/p/1.1.0", "id")), broken},
		"a lower major":  {"", twins, current(jsonSchema("/p/0.9.0", "id")), broken},
		"another name":   {"", twins, current(jsonSchema("/q/2.0.0", "id")), broken},
		"the same ID":    {"", twins, current(jsonSchema("/p/1.0.0", "id")), broken},
		"the same ID elsewhere": {
			"", twins, tree{"p/current.json": "", "p/next.json": jsonSchema("/p/1.0.0", "id")},
			[]string{"p/next.json field-removed"},
		},
		"renamed with a higher minor": {
			"", twins, tree{"p/current.json": "", "p/next.yaml": jsonSchema("/p/1.1.0", "id")},
			[]string{"p/next.yaml field-removed"},
		},
		"renamed and extended": {
			"", twins, tree{"p/current.json": "", "p/next.yaml": jsonSchema("/p/1.1.0", "id", "kg", "zone")}, nil,
		},
		"renamed with a higher major": {
			"", twins, tree{"p/current.json": "", "p/next.yaml": jsonSchema("/p/2.0.0", "id")}, nil,
		},
		"moved with its twin": {
			"", twins,
			tree{
				"p/current.json": "", "q/current.json": jsonSchema("/p/1.1.0", "id"),
				"p/1.0.0.json": "", "q/1.0.0.json": one,
			},
			[]string{"q/current.json field-removed"},
		},
		"old versions move as they are": {
			"", tree{"p/a.json": one, "p/b.json": jsonSchema("/p/1.1.0")},
			tree{"p/a.json": "", "p/b.json": "", "q/c.json": one, "q/d.json": jsonSchema("/p/1.1.0")}, nil,
		},
		"another title": {
			"", tree{"p/current.json": `{"title": "Sent", ` + one[1:], "p/lost.json": `{"title": "Lost", ` + one[1:]},
			current(""), removed,
		},
		"an exempt twin":         {exempt, twins, current(""), removed},
		"an exempt twin, higher": {exempt, twins, current(jsonSchema("/p/2.0.0", "id")), broken},
		"an excluded twin":       {"exclude: [p/1.0.0.json]", twins, current(jsonSchema("/p/2.0.0", "id")), broken},
		"a topic carries it": {
			"", edited(twins, tree{"api.yaml": service("a", "1.0.0", "send", "{$ref: p/current.json}")}),
			current(jsonSchema("/p/2.0.0", "id")), broken,
		},
		"a library": {
			"", tree{"p/current.json": library("/l/1", "integer"), "p/1.json": library("/l/1", "integer")},
			current(library("/l/2", "string")), nil,
		},
	})
}

func TestAnUnguardedFileThatGetsAnotherIDIsJudgedWithItsUsers(t *testing.T) {
	const url, next = "https://acme.example/p/1.0", "https://acme.example/p/1.1"
	const exempt = "overrides: [{files: [theirs], compatibility: {mode: none}}]"
	step := func(config, file, text string, want ...string) change {
		api := service("a", "1.0.0", "send", "{$ref: '"+url+"'}")
		return change{config, tree{"api.yaml": api, file: jsonSchema(url, "id", "kg")}, tree{file: text}, want}
	}
	checkAll(t, "", map[string]change{
		"only the ID": step("", "vendor/p.json", jsonSchema(next, "id", "kg")),
		"vendored":    step("", "vendor/p.json", jsonSchema(next, "id"), "vendor/p.json field-removed"),
		"excluded":    step("exclude: [p.json]", "p.json", jsonSchema(next, "id"), "p.json field-removed"),
		"exempt":      step(exempt, "theirs/p.json", jsonSchema(next, "id"), "theirs/p.json field-removed"),
		"guarded":     step("", "p.json", jsonSchema(next, "id"), "p.json field-removed"),
	})
}
