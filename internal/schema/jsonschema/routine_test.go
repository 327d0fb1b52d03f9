package jsonschema

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/seeded"
)

// withState adds a field that no drawn value has.
func withState(schema object, values ...any) object {
	properties := object{"state": object{"enum": values}}
	own, _ := schema["properties"].(object)
	maps.Copy(properties, own)
	schema = maps.Clone(schema)
	schema["properties"] = properties
	return schema
}

func TestAnAllowedEditExplainsNoOtherDifference(t *testing.T) {
	seeded.Cases(t, 300)
	options := contract.CompareOptions{ContentModel: contract.Open, Allow: []contract.Routine{contract.EnumValueAdded}}
	rapid.Check(t, func(t *rapid.T) {
		g := newSchemaGenerator(t)
		plain := g.schema(schemaDepth)
		was, now := g.specimen(withState(plain, "on")), g.specimen(withState(g.edited(plain), "on", "off"))
		reported := slices.ContainsFunc(was.Compare(now.Schema, options), func(change contract.Change) bool {
			isTheState := slices.Equal(change.Path, []string{"state"}) && change.AllowedBy(options.Allow)
			return !isTheState && change.Forward.Verdict != contract.Safe
		})
		for _, value := range g.values() {
			if now.accepts(value) && !was.accepts(value) && !reported {
				t.Fatalf("%s: %s to %s: only the new one takes %s", g.dialect, was.text, now.text, solver.Canonical(value))
			}
		}
	})
}
