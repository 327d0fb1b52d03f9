package contract

// ChangeKind classifies a change. It is also the ID of the rule that reports it.
type ChangeKind string

// Changes to a schema, in any language.
const (
	FieldRemoved         ChangeKind = "field-removed"
	FieldRenamed         ChangeKind = "field-renamed"
	FieldRetyped         ChangeKind = "field-retyped"
	FieldRequiredness    ChangeKind = "field-requiredness"
	RequiredFieldAdded   ChangeKind = "required-field-added"
	FieldAdded           ChangeKind = "field-added"
	FieldWithoutDefault  ChangeKind = "field-without-default"
	ClosedObjectExtended ChangeKind = "closed-object-extended"
	ValuesNarrowed       ChangeKind = "values-narrowed"
	ValuesWidened        ChangeKind = "values-widened"
	ValuesChanged        ChangeKind = "values-changed"
	OpenValueAdded       ChangeKind = "open-value-added"
	DefaultChanged       ChangeKind = "default-changed"
	EncodingChanged      ChangeKind = "encoding-changed"
	ReservationDropped   ChangeKind = "reservation-dropped"
	TypeAdded            ChangeKind = "type-added"
	TypeRemoved          ChangeKind = "type-removed"
	TypeRenamed          ChangeKind = "type-renamed"
	RPCChanged           ChangeKind = "rpc-changed"
	// OrderChanged alters the bytes of an Avro message and not what is read from them.
	OrderChanged ChangeKind = "order-changed"
	// Deprecated is a new mark or a later sunset, and SunsetAdvanced one that is earlier or gone.
	Deprecated     ChangeKind = "deprecated"
	SunsetAdvanced ChangeKind = "sunset-advanced"
	// Retired is the removal of something deprecated whose time has come. A topic has TopicRetired.
	Retired ChangeKind = "retired"
	// Undecided is a change of which it is not known whether it alters what is accepted.
	Undecided ChangeKind = "compatibility-unproven"
	// Repaired is a part that was unreadable before, so that there is nothing to compare it with.
	Repaired ChangeKind = "base-repaired"
)

// Changes to topics, bindings and messages.
const (
	TopicAdded            ChangeKind = "topic-added"
	TopicRemoved          ChangeKind = "topic-removed"
	TopicRetired          ChangeKind = "topic-retired"
	OperationAdded        ChangeKind = "operation-added"
	ProducerRemoved       ChangeKind = "producer-removed"
	ActionFlipped         ChangeKind = "action-flipped"
	ProtocolChanged       ChangeKind = "protocol-changed"
	MessageAdded          ChangeKind = "message-added"
	MessageRemoved        ChangeKind = "message-removed"
	ContentTypeChanged    ChangeKind = "content-type-changed"
	SchemaLanguageChanged ChangeKind = "schema-language-changed"
	SchemaRemoved         ChangeKind = "schema-removed"
	KeyChanged            ChangeKind = "key-changed"
	PartitionsChanged     ChangeKind = "partitions-changed"
	CleanupPolicyChanged  ChangeKind = "cleanup-policy-changed"
	CorrelationChanged    ChangeKind = "correlation-changed"
	RoutingChanged        ChangeKind = "routing-changed"
	GuaranteeLowered      ChangeKind = "guarantee-lowered"
	// BindingChanged is a change to a field of a binding whose meaning is not known.
	BindingChanged ChangeKind = "binding-changed"
)

// Change is one edit, in the user's terms.
type Change struct {
	Kind ChangeKind
	// Path leads to the field that changed, and is empty for the whole.
	Path []string
	// Element names what changed in a way that does not depend on how it is reached, such as a
	// protobuf full name. Where it is empty, Path is the name.
	Element string
	// Summary is a clause such as `required field "id" was removed`.
	Summary string
	// Before and After are the values that changed. Waiver fingerprints hold them, so they carry
	// no wording and their form must not change.
	Before, After string
	// Branches is set for each side that has a branch of a union which the other lacks.
	Branches Pair[bool]
	// Routines are the routine changes that it is made of, if it is nothing else.
	Routines []Routine
	// Deprecation is the base's mark on what was removed, and UsedBy holds the paths of the files
	// that are known to need it still.
	Deprecation Deprecation
	UsedBy      []string
	// Old is the place in the base, and New that in head: for a removal, the surviving parent.
	Old, New Origin
	// Backward is the effect on a new reader of old data; Forward, on an old reader of new data.
	Backward, Forward Effect
}

// Verdict is the answer for one direction.
type Verdict uint8

// The verdicts, from best to worst.
const (
	Safe Verdict = iota
	Unknown
	Breaks
)

// Effect is what a change does to the readers of one direction.
type Effect struct {
	Verdict Verdict
	// Reason says why the verdict is unknown, or what a reader loses.
	Reason string
	// Prove builds a witness and runs it, which is worth doing only for a break that is shown.
	// It is nil, or returns nil, when there is no confirmed one.
	Prove func() *Witness
}

// Witness is a message that shows a break, confirmed by running it against both schemas.
type Witness struct {
	// Message is the writer's view.
	Message     any
	WrittenWith Side
	// Outcome says what the reader makes of it.
	Outcome string
	// Bytes is the message on the wire and Read the reader's view, for the binary languages.
	Bytes []byte
	Read  any
}

// EffectOf returns the effect on the readers of what a side writes.
func (c *Change) EffectOf(writer Side) *Effect {
	if writer == Old {
		return &c.Backward
	}
	return &c.Forward
}

// SetBothWays gives both directions one verdict.
func (c *Change) SetBothWays(verdict Verdict, reason string) {
	c.Backward = Effect{Verdict: verdict, Reason: reason}
	c.Forward = c.Backward
}
