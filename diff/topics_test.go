package diff_test

import "testing"

func TestATopicIsWhereMessagesGo(t *testing.T) {
	exchange := func(c channel, name string) channel {
		return c.with("bindings: {amqp: {exchange: {name: " + name + "}}}")
	}
	yard := func(c channel, values string) channel {
		return c.at("hive.{yard}").with("parameters: {yard: {" + values + "}}")
	}
	const compact, three = "bindings: {kafka: {topicConfiguration: {cleanup.policy: [compact]}}}", "bindings: {kafka: {partitions: 3}}"
	described := service("broker", channel{address: "hive"}.with(compact))
	sent, less := sends(weighing), sends(message(light))
	checkChanges(t, []change{
		{name: "another broker has the address", base: apiary(service("scale 1.0.0 kafka", sent)), edits: files{"b.yaml": service("bee 1.0.0 mqtt", less)}},
		{
			name: "its twin on another broker hides nothing", want: "topic-removed",
			base: apiary(service("scale 1.0.0 kafka", sent), service("bee 1.0.0 mqtt", sent)), edits: files{"b.yaml": deleted},
		},
		{
			name: "a channel on two brokers is split", base: apiary(service("scale 1.0.0 kafka mqtt", sent.with(three))),
			edits: apiary(service("scale 1.0.0 kafka", sent.with(three)), service("scale 1.0.0 mqtt", sent)),
		},
		{name: "a sender first states its exchange", base: apiary(service("scale", sent)), edits: apiary(service("scale", exchange(sent, "bees")))},
		{
			name: "which is not its consumer's", want: "routing-changed",
			base:  apiary(service("scale", sent), service("keeper", exchange(receives(weighing), "wasps"))),
			edits: apiary(service("scale", exchange(sent, "bees"))),
		},
		{name: "a new document compacts the topic", base: apiary(service("scale", sent)), edits: files{"b.yaml": described}, want: "cleanup-policy-changed"},
		{name: "the sender repeats what it says", base: apiary(service("scale", sent), described), edits: apiary(service("scale", sent.with(compact)))},
		{
			name: "addresses become a parameter",
			base: apiary(service("scale", sent.at("hive.east"), sent.at("hive.west"))), edits: apiary(service("scale", yard(sent, "enum: [east, west]"))),
		},
		{
			name: "a second sender has some of the values", want: "field-removed",
			base: apiary(service("scale", yard(sent, ""))), edits: files{"b.yaml": service("bee", yard(less, "enum: [east]"))},
		},
		{
			name: "a consumer of one value is hurt", config: backward, want: "field-removed",
			base:  apiary(service("scale", yard(sent, "")), service("keeper", receives(message("{properties: {grams: {}}}")).at("hive.east"))),
			edits: apiary(service("scale", yard(less, ""))),
		},
		{
			name: "a subscription crosses a parameter", want: "consumer-contract",
			base:  apiary(service("scale", less.at("hive/{yard}/weight").with("parameters: {yard: {}}"))),
			edits: files{"b.yaml": service("keeper", receives(weighing).at("hive/east/+"))},
		},
		{
			name: "an override holds for one value", want: "field-removed",
			config: "compatibility: {mode: none}\noverrides: [{topics: [hive.east], compatibility: {mode: additive}}]\n",
			base:   apiary(service("scale", yard(sent, "enum: [east, west]"))), edits: apiary(service("scale", yard(less, "enum: [east, west]"))),
		},
	})
}

func TestRetiringATopic(t *testing.T) {
	const deprecated = "x-deprecated: true"
	sent, received, empty := sends(weighing), receives(weighing), service("scale")
	checkChanges(t, []change{
		{name: "its sender marked it", base: apiary(service("scale", sent.with(deprecated))), edits: apiary(empty)},
		{
			name: "only a consumer did", want: "topic-removed",
			base: apiary(service("scale", sent), service("keeper", received.with(deprecated))), edits: apiary(empty, service("keeper")),
		},
		{
			name: "one of its addresses is still received", want: "topic-removed", edits: apiary(empty),
			base: apiary(service("scale", sent.at("hive.{yard}").with("parameters: {yard: {}}").with(deprecated)), service("keeper", received.at("hive.east"))),
		},
	})
}

func TestACopyExcusesNothing(t *testing.T) {
	sent, less, next := sends(weighing), sends(message(light)), sends(message(light)).at("hive.v2")
	honey := sends(message(swarmed)).at("honey")
	first, second := service("scale", sent), service("scale 2.0.0", sent)
	weight, swarm := sends(message(fields("is=weighed"))), sends(message(fields("is=swarmed")))
	checkChanges(t, []change{
		{name: "beside a lost field", base: apiary(first), edits: apiary(service("scale", less), first), want: "field-removed"},
		{name: "beside a new address", base: apiary(first), edits: apiary(service("scale", next), first), want: "topic-removed"},
		{name: "under another title", base: apiary(first), edits: apiary(service("scale", next), service("old", sent)), want: "topic-removed"},
		{name: "of a retitled document", base: apiary(first), edits: apiary(service("weigher 2.0.0", next), first), want: "topic-removed"},
		{name: "with more in it", base: apiary(first), edits: apiary(service("scale", next), service("scale", sent, honey)), want: "topic-removed"},
		{name: "in a later edition", base: apiary(first), edits: files{"b.yaml": service("scale 2.0.0", less)}, want: "field-removed"},
		{name: "when the later edition goes", base: apiary(second, first), edits: files{"a.yaml": deleted}, want: "topic-removed"},
		{name: "and the earlier moves", base: apiary(second, first), edits: apiary(deleted, deleted, first), want: "topic-removed"},
		{name: "or was a pre-release", base: apiary(first, service("scale 1.0.0-rc.1", sent)), edits: apiary(deleted), want: "topic-removed"},
		{
			name: "when the later edition is exempt", config: drafts, want: "field-removed",
			base: files{"a.yaml": first, "drafts/a.yaml": second}, edits: apiary(service("scale", less)),
		},
		{name: "when it is the copy that has the higher version", base: apiary(first, second), edits: apiary(service("scale", less)), want: "field-removed"},
		{
			name: "when the keeper is exempt", config: drafts, want: "topic-removed",
			base: files{"a.yaml": first, "drafts/a.yaml": service("bee", sent)}, edits: apiary(service("scale")),
		},
		{name: "a new draft is exempt", config: drafts, base: apiary(first), edits: files{"drafts/a.yaml": service("scale 2.0.0", less)}},
		{
			name: "and so is a new example that is excluded at once", base: apiary(first),
			edits: files{"examples/a.yaml": service("bee", less), ".contract-gate.yaml": "preset: minimal\nexclude: [examples]"},
		},
		{
			name: "a document that is no longer excluded is not new", config: "exclude: [b.yaml]",
			base: apiary(first, service("bee", less)), edits: files{".contract-gate.yaml": "preset: minimal"},
		},
		{
			name: "one of two documents with a kind in common may rise", edits: apiary(service("scale 1.1.0", sent)),
			base: apiary(first, service("scale", sends(weighing, message(fields("lid:string"))))),
		},
		{
			name: "nor when a draft is promoted", config: drafts, want: "field-removed",
			base: files{"a.yaml": first, "drafts/a.yaml": service("scale 2.0.0", less)}, edits: files{"drafts/a.yaml": deleted, "b.yaml": service("scale 2.0.0", less)},
		},
		{
			name: "nor when the guard switches to the next edition", config: "exclude: [b.yaml]", want: "field-removed",
			base: apiary(first, service("scale 2.0.0", less)), edits: files{"a.yaml": deleted, ".contract-gate.yaml": "preset: minimal"},
		},
		{
			name: "nor for the settings of the lower version", want: "partitions-changed",
			base:  apiary(service("scale", sent.with("bindings: {kafka: {partitions: 3}}")), second),
			edits: apiary(service("scale", sent.with("bindings: {kafka: {partitions: 4}}"))),
		},
		{
			name: "nor when the draft was another sender's", config: drafts, want: "field-removed",
			base: files{"a.yaml": first, "drafts/a.yaml": service("bee", less)}, edits: files{"drafts/a.yaml": deleted, "b.yaml": service("bee", less)},
		},
		{name: "a version may drop below its copy's", base: apiary(second, first), edits: apiary(service("scale 0.0.0", sent))},
		{
			name: "a draft may say otherwise of the topic", config: drafts, base: apiary(service("scale", sent.with("bindings: {kafka: {partitions: 3}}"))),
			edits: files{"drafts/a.yaml": service("bee", sent.with("bindings: {kafka: {partitions: 4}}"))},
		},
		{name: "an earlier edition may go", base: apiary(second, first), edits: files{"b.yaml": deleted}},
		{name: "another service may take over", base: apiary(service("scale", sent, honey)), edits: apiary(service("scale", honey), service("bee", sent))},
		{
			name: "one half of a service may rise", base: apiary(service("scale", weight), service("scale", swarm)),
			edits: apiary(service("scale 1.1.0", weight)),
		},
		{
			name: "and the other half stays guarded", base: apiary(service("scale 1.1.0", weight), service("scale", swarm)),
			edits: files{"b.yaml": deleted}, want: "message-removed",
		},
	})
}
