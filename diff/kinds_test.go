package diff_test

import (
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/source"
)

func TestKindsOfMessageAreSets(t *testing.T) {
	tagged, swarm := fields("is=weighed", "grams:integer"), fields("is=swarmed", "queen:string")
	scale := func(messages ...string) string { return service("scale", sends(messages...)) }
	other := func(messages ...string) string { return service("other", sends(messages...)) }
	named := func(name, payload string) string { return message(payload, "name: "+name) }
	proto := func(root string) string {
		return message(`{schemaFormat: "application/vnd.google.protobuf;version=3", schema: {$ref: "hive.proto#/` + root + `"}}`)
	}
	const either = "{type: object, required: [is], properties: {is: {enum: [a, b]}}}"
	branched := union("oneOf", fields("is=a"), fields("is=b"))
	const hive = `syntax = "proto3"; message Weighed { int32 grams = 1; } message Swarmed { string queen = 7; }`
	checkChanges(t, []change{
		{name: "a union is listed", base: apiary(scale(message(union("oneOf", tagged, swarm)))), edits: apiary(scale(message(swarm), message(tagged)))},
		{name: "a message gains a tagged branch", base: apiary(scale(message(tagged))), edits: apiary(scale(message(union("oneOf", tagged, swarm))))},
		{name: "a kind is put in front", base: apiary(scale(weighing)), edits: apiary(scale(message(fields("lid:string")), weighing))},
		{
			name: "an old schema cannot read a new branch", config: full, want: "message-added",
			base: apiary(scale(message(tagged))), edits: apiary(scale(message(union("oneOf", tagged, swarm)))),
		},
		{
			name: "a branch with nothing of its own is the same kind", want: "field-removed",
			base: apiary(scale(weighing)), edits: apiary(scale(message(union("anyOf", weighed, light)))),
		},
		{
			name: "branches that overlap reject the old messages", config: backward, want: "values-narrowed",
			base: apiary(scale(weighing, message(light))), edits: apiary(scale(message(union("oneOf", weighed, light)))),
		},
		{
			name: "named unions swap their payloads", want: "field-removed required-field-added",
			base:  apiary(scale(named("A", union("oneOf", tagged, swarm)), named("B", union("oneOf", weighed, swarmed)))),
			edits: apiary(scale(named("B", union("oneOf", tagged, swarm)), named("A", union("oneOf", weighed, swarmed)))),
		},
		{
			name: "another type becomes the payload", config: backward, want: "type-renamed",
			base: files{"a.yaml": scale(proto("Weighed")), "hive.proto": hive}, edits: apiary(scale(proto("Swarmed"))),
		},
		{
			name:  "two senders turn a list of tags into branches",
			base:  apiary(scale(message(either)), other(message(either))),
			edits: apiary(scale(message(branched)), other(message(branched))),
		},
		{name: "a sender stops while another goes on", base: apiary(scale(weighing), other(weighing)), edits: files{"a.yaml": deleted}},
		{
			name: "another sender has only the kind beside it", want: "message-removed",
			base: apiary(scale(weighing, message(swarmed)), other(weighing)), edits: apiary(scale(weighing)),
		},
		{
			name: "another sender has less of it", want: "field-removed",
			base: apiary(scale(weighing), other(message(light))), edits: files{"a.yaml": deleted},
		},
		{
			name: "another sender shares only the envelope's constant", want: "field-removed", edits: files{"a.yaml": deleted},
			base: apiary(scale(message(fields("spec=one", "id:string", "grams:integer"))), other(message(fields("spec=one", "id:string")))),
		},
		{
			name: "a change names the old kind and a second sender's", base: apiary(scale(weighing)),
			edits: apiary(scale(named("Weighed", weighed)), other(named("Swarmed", swarmed))),
		},
		{name: "a second sender has less", base: apiary(scale(weighing)), edits: files{"b.yaml": other(message(light))}, want: "field-removed"},
		{name: "a second sender has another kind", base: apiary(scale(message(tagged))), edits: files{"b.yaml": other(message(swarm))}},
		{
			name: "a second sender states no content type",
			base: apiary(scale(message(weighed, "contentType: application/json"))), edits: files{"b.yaml": other(weighing)},
		},
		{
			name: "what is sent and what is received become one entry",
			base: apiary(service("scale", sends(weighing), receives(weighing))), edits: apiary(service("scale", receives(weighing), sends(weighing))),
		},
	})
}

func TestWhoseSchemaIsTheContract(t *testing.T) {
	scale := func(messages ...string) string { return service("scale", sends(messages...)) }
	keeper := func(messages ...string) string { return service("keeper", receives(messages...)) }
	keyed := func(of string) string { return message(weighed, "bindings: {kafka: {key: {type: "+of+"}}}") }
	weight, swarm := message(fields("is=weighed")), message(fields("is=swarmed", "queen:string"))
	replying := func(action, header string) string {
		reply := "reply: {address: {location: '$message.header#/" + header + "'}}"
		return service(action+"er", channel{action: action, address: "hive", messages: []string{weighing}}.by(reply))
	}
	checkChanges(t, []change{
		{name: "a consumer trims its copy", base: apiary(scale(weighing), keeper(weighing)), edits: files{"b.yaml": keeper(message(light))}},
		{name: "a receiver with no sender does", base: apiary(keeper(weighing)), edits: apiary(keeper(message(light))), want: "field-removed"},
		{name: "a consumer drops a kind that nobody sends", base: apiary(scale(weight), keeper(weight, swarm)), edits: files{"b.yaml": keeper(weight)}},
		{
			name: "a consumer changes a kind that nobody sends", want: "field-removed",
			base: apiary(scale(weight), keeper(weight, swarm)), edits: files{"b.yaml": keeper(weight, message(fields("is=swarmed")))},
		},
		{
			name: "a consumer with names of its own is hurt", config: backward, want: "consumer-contract field-removed",
			base:  apiary(scale(message(weighed, "name: Weighed")), keeper(message(weighed, "name: Weight"))),
			edits: apiary(scale(message(light, "name: Weighed"))),
		},
		{
			name: "a consumer's branches overlap", want: "consumer-contract",
			base: apiary(scale(weighing)), edits: files{"b.yaml": keeper(message(union("oneOf", weighed, light)))},
		},
		{
			name: "the first sender brings another key", want: "key-changed",
			base: apiary(keeper(keyed("string"))), edits: apiary(keeper(keyed("integer")), scale(keyed("integer"))),
		},
		{
			name: "a sender states another key than its consumer did", want: "key-changed",
			base: apiary(scale(weighing), keeper(keyed("string"))), edits: apiary(scale(keyed("integer")), keeper(weighing)),
		},
		{
			name: "a consumer keeps nothing alive for a channel without operations", want: "topic-removed",
			base: apiary(service("scale", channel{address: "hive", messages: []string{weighing}}), keeper(weighing)), edits: apiary(service("scale")),
		},
		{
			name: "a server answers elsewhere", want: "routing-changed",
			base: apiary(replying("receive", "back"), replying("send", "back")), edits: apiary(replying("receive", "elsewhere")),
		},
	})
}

func TestASecondSenderMustFitAnotherRepositorys(t *testing.T) {
	base, head := change{base: apiary(service("scale")), edits: apiary(service("scale", sends(message(light))))}.sides()
	options := gate.Options{Catalogs: []source.Source{apiary(service("bee", sends(weighing)))}}
	report, err := gate.Check(t.Context(), gate.Side{Revision: base}, gate.Side{Revision: head}, options)
	if err != nil || report.Breaks() != 1 || report.Findings[0].Field != "/grams" {
		t.Fatal(err, report)
	}
}

// The waivers are as the first release wrote them.
func TestStoredWaiversCoverARequestAndItsReply(t *testing.T) {
	asking := func(payload string) files {
		request := receives(message(payload)).by("reply: {channel: {$ref: '#/channels/c1'}}")
		text := service("scale", request, channel{address: "none", messages: []string{message(strings.Replace(payload, "id", "ref", 2))}})
		return apiary(strings.Replace(text, `"none"`, "null", 1))
	}
	base, head := change{base: asking(weighed), edits: asking(light)}.sides()
	head[".contract-gate.yaml"] += "waivers:\n"
	for _, fingerprint := range []string{"1e6229f4574117c9", "8c4e2051ea12c112"} {
		head[".contract-gate.yaml"] += "- {fingerprint: '" + fingerprint + "', reason: stored, expires: 2999-01-01}\n"
	}
	if report := check(t, base, head); len(report.Waived) != 2 || len(report.Findings) > 0 {
		t.Errorf("%d are waived, and these are left: %v", len(report.Waived), report.Findings)
	}
}
