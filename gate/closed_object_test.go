package gate_test

import "testing"

func TestARepairThatKeepsAnObjectClosedDoesNotCloseIt(t *testing.T) {
	const path = "order.schema.yaml"
	requiring := func(names string) tree {
		return tree{path: "{type: object, additionalProperties: false, properties: {id: {}}, required: [" + names + "]}"}
	}
	expectErrors(t, change{base: requiring("id, stale"), edits: requiring("id")}.check(t), path+" field-removed")
}
