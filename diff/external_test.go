package diff_test

import "testing"

func TestAnExternalTopicFreesOnlyItsReceivers(t *testing.T) {
	const external = "overrides: [{topics: [hive], external: true}]\n"
	keyed := func(key string) string { return message(light, "bindings: {kafka: {key: {type: "+key+"}}}") }
	mailer := func(channels ...channel) files { return apiary(service("mailer", channels...)) }
	checkChanges(t, []change{
		{name: "it stops", config: external, base: mailer(receives(weighing)), edits: mailer()},
		{name: "it corrects its copy", config: external, base: mailer(receives(keyed("integer"))), edits: mailer(receives(keyed("boolean")))},
		{name: "another topic", config: external, base: mailer(receives(weighing).at("comb")), edits: mailer(), want: "topic-removed"},
		{name: "a sender", config: external, base: mailer(sends(weighing)), edits: mailer(sends(message(light))), want: "field-removed"},
		{name: "a sender that turns into a receiver", config: external, base: mailer(sends(weighing)), edits: mailer(receives(weighing)), want: "action-flipped"},
		{
			name: "the receiver of a topic that is sent to", config: external, want: "partitions-changed",
			base:  apiary(service("mailer", receives(weighing).with("bindings: {kafka: {partitions: 2}}")), service("scale", sends(weighing))),
			edits: mailer(receives(weighing).with("bindings: {kafka: {partitions: 3}}")),
		},
		{
			name: "the mark comes from the base", base: mailer(receives(weighing)), want: "topic-removed",
			edits: files{"a.yaml": service("mailer"), ".contract-gate.yaml": "preset: minimal\n" + external},
		},
		{
			name: "the house rules are for the owner", config: external + "rules: {topic-name: error, envelope-fields: error}\n",
			base: mailer(), edits: mailer(receives(weighing)),
		},
	})
}

func TestAServiceIsNotItsOwnVictim(t *testing.T) {
	base, head := change{
		base:  apiary(service("scale", sends(weighing), receives(message(light))), service("ledger", receives(message(light)))),
		edits: apiary(service("scale", sends(message(light)), receives(message(light)))),
	}.sides()
	consumers := check(t, base, head).Findings[0].Drift.Consumers
	if len(consumers) != 1 || consumers[0].Service != "ledger" {
		t.Errorf("have %+v, want ledger alone", consumers)
	}
}
