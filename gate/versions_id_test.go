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
