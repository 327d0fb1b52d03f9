package diff

import "github.com/contract-gate/contract-gate/contract"

// Mode is a compatibility mode.
type Mode string

// The modes.
const (
	// Additive lets nothing that exists change.
	Additive Mode = "additive"
	// Backward asks that the new schema reads everything written with the old.
	Backward Mode = "backward"
	// Forward asks that the old schema reads everything written with the new.
	Forward Mode = "forward"
	// Full asks for both.
	Full Mode = "full"
	// None asks for nothing.
	None Mode = "none"
)

// Modes lists the modes.
var Modes = []Mode{Additive, Backward, Forward, Full, None}

// Outcome is what a mode makes of a change.
type Outcome uint8

// The outcomes, from best to worst.
const (
	Pass Outcome = iota
	Warn
	Unproven
	Break
)

// row is the policy for a kind of change.
type row struct {
	additive Outcome
	// everyMode is set for topics and bindings, where no reader's schema can make up for a change.
	everyMode bool
}

var policy = map[contract.ChangeKind]row{
	contract.FieldAdded:           {Pass, false},
	contract.OpenValueAdded:       {Pass, false},
	contract.TypeAdded:            {Pass, false},
	contract.OrderChanged:         {Pass, false},
	contract.FieldWithoutDefault:  {Warn, false},
	contract.ClosedObjectExtended: {Warn, false},
	contract.DefaultChanged:       {Warn, false},
	contract.Undecided:            {Unproven, false},
	contract.FieldRemoved:         {Break, false},
	contract.FieldRenamed:         {Break, false},
	contract.FieldRetyped:         {Break, false},
	contract.FieldRequiredness:    {Break, false},
	contract.RequiredFieldAdded:   {Break, false},
	contract.ValuesNarrowed:       {Break, false},
	contract.ValuesWidened:        {Break, false},
	contract.ValuesChanged:        {Break, false},
	contract.EncodingChanged:      {Break, false},
	contract.ReservationDropped:   {Break, false},
	contract.TypeRemoved:          {Break, false},
	contract.TypeRenamed:          {Break, false},
	contract.RPCChanged:           {Break, false},

	contract.Repaired:              {Pass, true},
	contract.TopicAdded:            {Pass, true},
	contract.TopicRetired:          {Pass, true},
	contract.OperationAdded:        {Pass, true},
	contract.MessageAdded:          {Warn, true},
	contract.GuaranteeLowered:      {Warn, true},
	contract.TopicRemoved:          {Break, true},
	contract.ProducerRemoved:       {Break, true},
	contract.ActionFlipped:         {Break, true},
	contract.ProtocolChanged:       {Break, true},
	contract.MessageRemoved:        {Break, true},
	contract.ContentTypeChanged:    {Break, true},
	contract.SchemaLanguageChanged: {Break, true},
	contract.SchemaRemoved:         {Break, true},
	contract.KeyChanged:            {Break, true},
	contract.PartitionsChanged:     {Break, true},
	contract.CleanupPolicyChanged:  {Break, true},
	contract.CorrelationChanged:    {Break, true},
	contract.RoutingChanged:        {Break, true},
}

// AdditiveOutcome returns what the default mode makes of a kind of change.
func AdditiveOutcome(kind contract.ChangeKind) Outcome { return policy[kind].additive }

// Judge returns what a mode makes of a change, and the effects that bear on it, the most telling
// first: a deployed consumer meets the new producer before a new consumer replays old messages.
func Judge(change *contract.Change, mode Mode) (Outcome, []contract.Effect) {
	effects := []contract.Effect{change.Forward, change.Backward}
	if change.Backward.Verdict > change.Forward.Verdict {
		effects = []contract.Effect{change.Backward, change.Forward}
	}
	rule := policy[change.Kind]
	switch {
	case mode == None:
		return Pass, nil
	case mode == Additive && rule.additive < Unproven && change.Backward.Verdict != contract.Safe:
		effects = []contract.Effect{change.Backward} // an addition that old messages trip over
	case mode == Additive || rule.everyMode:
		return rule.additive, effects
	case mode == Backward:
		effects = []contract.Effect{change.Backward}
	case mode == Forward:
		effects = []contract.Effect{change.Forward}
	}
	return [...]Outcome{contract.Safe: Pass, contract.Unknown: Unproven, contract.Breaks: Break}[effects[0].Verdict], effects
}
