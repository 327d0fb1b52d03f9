package rules

import (
	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
)

// driftRule documents a kind of change. Its code and severity follow from the policy table.
func driftRule(kind contract.ChangeKind, summary, why string) *Rule {
	r := &Rule{ID: string(kind), Code: finding.CodeBreaking, Severity: finding.Error, Minimal: true, Summary: summary, Why: why}
	switch diff.AdditiveOutcome(kind) {
	case diff.Warn:
		r.Code, r.Severity = finding.CodeRisky, finding.Warning
	case diff.Unproven:
		r.Code = finding.CodeUnproven
	case diff.Pass, diff.Break:
	}
	return r
}

var driftRules = Set{
	driftRule(contract.FieldRemoved, "No field or header is removed.",
		`Consumers read it. Even when it was optional, or its protobuf number is now reserved, they silently get
nothing or a zero value. An optional field may go once it is deprecated and its x-sunset has passed, or
under compatibility.allow: [optional-field-removed].`),
	driftRule(contract.FieldRenamed, "No field or enum value is renamed.",
		`To a consumer, a rename is a removal. An Avro alias helps only new readers, and protobuf's bytes survive
it while its JSON form and generated code do not.`),
	driftRule(contract.FieldRetyped, "No field changes its type or its nullability.",
		`Consumers fail on the new type or, worse, read another value: an int64 cut down to an int32, a decimal at
another scale, a timestamp in another unit.`),
	driftRule(contract.FieldRequiredness, "No field becomes required or optional.",
		`Made required, it rejects the messages that are already on the topic. Made optional, it fails the
consumers that count on it. compatibility.allow: [made-optional] turns the second into a warning. An Avro
field that loses its default becomes required.`),
	driftRule(contract.RequiredFieldAdded, "No required field is added.",
		`The messages that are already on the topic lack it, and so do those of producers that are not yet
updated. In Avro, a field without a default is required.`),
	driftRule(contract.ValuesNarrowed, "No bound, length, pattern, format or enum is narrowed.",
		`Messages that were valid, and may still be on the topic, are rejected.`),
	driftRule(contract.ValuesWidened, "No bound, length, pattern, format or closed enum is widened.",
		`Consumers get values that they were promised would never come. For a list that will grow, use
x-extensible-enum, an open protobuf enum, or an Avro enum with a default. compatibility.allow has
enum-value-added and bound-widened for teams that take these for routine.`),
	driftRule(contract.ValuesChanged, "No constraint is swapped for another.",
		`Each side accepts values that the other rejects, so both old messages and old consumers fail.`),
	driftRule(contract.EncodingChanged, "No protobuf number, JSON name, cardinality, oneof or default changes, and no content encoding.",
		`These decide which field the bytes belong to and what they mean. Swapped numbers decode without an error,
into the wrong fields.`),
	driftRule(contract.ReservationDropped, "No protobuf reservation is dropped or reused.",
		`A number or name is reserved because old messages may still carry it with another meaning.`),
	driftRule(contract.TypeRemoved, "No top-level protobuf type, service or rpc is removed.",
		`Other repositories may use it. Moving it to another file of the same package is no change. One that
is deprecated, or whose file is, may go once nothing uses it.`),
	driftRule(contract.TypeRenamed, "No Avro named type or protocol, protobuf package or payload message changes its full name.",
		`Avro resolves records, enums and fixed types by name, and registry subjects and Any values hold it.`),
	driftRule(contract.RPCChanged, "No rpc changes its request, response, streaming or idempotency, and no Avro message becomes one-way.",
		`Clients that were built against the old signature keep calling it that way.`),
	driftRule(contract.TopicRemoved, "No topic is removed or given another address.",
		`Its consumers are cut off. Add the new topic beside it and publish to both, mark the old channel
x-deprecated: true, and remove it in a later change, once no service of the catalog receives from it.`),
	driftRule(contract.ProducerRemoved, "No topic loses its last producer.",
		`Its consumers wait for messages that never come. A deprecated topic that nobody receives from may go.`),
	driftRule(contract.SunsetAdvanced, "No sunset is brought forward, or dropped while its deprecation stays.",
		`Consumers plan their move by the date. A later one passes, and so does taking the whole deprecation back.`),
	driftRule(contract.ActionFlipped, "No service turns from sending to receiving, or back.",
		`The services at the other end expect the old direction. In AsyncAPI 2, subscribe means that the service
sends and publish that it receives, which is easily flipped in a move to version 3.`),
	driftRule(contract.ProtocolChanged, "No topic leaves a protocol family.",
		`Clients of the old protocol are cut off. Changing hosts, or kafka to kafka-secure, passes.`),
	driftRule(contract.MessageRemoved, "No kind of message leaves a topic.",
		`Consumers that wait for it get nothing. A kind is a listed message or a branch of the payload's union. It
is told by its stated name or ID, its constants or its type, so renaming its key passes. A deprecated one
may go once no consumer has a copy of it.`),
	driftRule(contract.ContentTypeChanged, "No content type, content encoding or schema ID framing changes.",
		`Consumers decode the bytes in the old way.`),
	driftRule(contract.SchemaLanguageChanged, "No message changes its schema language.",
		`The same fields in JSON, protobuf and Avro are different bytes.`),
	driftRule(contract.SchemaRemoved, "No standalone schema, and no message's payload schema, is removed.",
		`Whatever uses it has nothing left to rely on. Moving the file passes, and a deprecated schema may go
once nothing uses it.`),
	driftRule(contract.KeyChanged, "No Kafka key changes its schema or its field.",
		`A record's partition comes from the key's bytes, so even a compatible change moves keys, breaks their
order and splits their history on a compacted topic.`),
	driftRule(contract.PartitionsChanged, "No topic changes its number of partitions.",
		`Kafka refuses fewer. With more, keys map to other partitions while their old records stay put.`),
	driftRule(contract.CleanupPolicyChanged, "No topic changes its cleanup.policy.",
		`Compaction drops all but a key's last record and rejects records without a key. Deletion drops the last
record too.`),
	driftRule(contract.CorrelationChanged, "No correlation location moves or goes.",
		`Consumers and tracing look for it in the old place.`),
	driftRule(contract.RoutingChanged, "No binding changes where messages go or their order, no reply address changes, and no address parameter moves, changes its type or loses a value.",
		`Messages no longer reach the queues and subscribers that are bound the old way.`),
	driftRule(contract.Undecided, "Every change is proved compatible.",
		`The gate passes only what it has proved. This is a change to a part that could not be read, to a pattern
with look-around or back-references, or one that used up the budget of steps. Check it by hand, then
waive it.`),
	driftRule(contract.FieldWithoutDefault, "A new optional JSON field has a default.",
		`Older messages lack the field, and without a default each consumer decides for itself what that means.`),
	driftRule(contract.ClosedObjectExtended, "No field is added to a closed object.",
		`Consumers that validate with the old schema reject the new field, so update them first.`),
	driftRule(contract.DefaultChanged, "No default changes in JSON Schema or Avro.",
		`Readers on the two versions fill in different values for the same message.`),
	driftRule(contract.MessageAdded, "No kind of message is added to an existing topic.",
		`Consumers must be ready to skip a message that they do not know.`),
	driftRule(contract.GuaranteeLowered, "Retention, replicas, size limits and quality of service are not lowered.",
		`Consumers may count on the replay window, the durability or the size that they had.`),
	driftRule(contract.BindingChanged, "No field of a binding changes whose meaning the gate does not know.",
		`The gate knows which fields of each broker's bindings decide where messages go, their order and their
encoding. Any other may matter too, and a person must look.`),
}
