package diff

import (
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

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

// reach says in which modes a kind of change has its row's outcome.
type reach uint8

const (
	// onlyAdditive leaves the other modes to judge by what readers make of the change.
	onlyAdditive reach = iota
	// everyMode is for topics and bindings, where no reader's schema can make up for a change.
	everyMode
	// atLeast is everyMode for a change that is worse where readers fail on it.
	atLeast
)

// row is the policy for a kind of change.
type row struct {
	additive Outcome
	reach    reach
}

var policy = map[contract.ChangeKind]row{
	contract.FieldAdded:           {Pass, onlyAdditive},
	contract.OpenValueAdded:       {Pass, onlyAdditive},
	contract.TypeAdded:            {Pass, onlyAdditive},
	contract.OrderChanged:         {Pass, onlyAdditive},
	contract.FieldWithoutDefault:  {Warn, onlyAdditive},
	contract.ClosedObjectExtended: {Warn, onlyAdditive},
	contract.DefaultChanged:       {Warn, onlyAdditive},
	contract.Undecided:            {Unproven, onlyAdditive},
	contract.FieldRemoved:         {Break, onlyAdditive},
	contract.FieldRenamed:         {Break, onlyAdditive},
	contract.FieldRetyped:         {Break, onlyAdditive},
	contract.FieldRequiredness:    {Break, onlyAdditive},
	contract.RequiredFieldAdded:   {Break, onlyAdditive},
	contract.ValuesNarrowed:       {Break, onlyAdditive},
	contract.ValuesWidened:        {Break, onlyAdditive},
	contract.ValuesChanged:        {Break, onlyAdditive},
	contract.EncodingChanged:      {Break, onlyAdditive},
	contract.ReservationDropped:   {Break, onlyAdditive},
	contract.TypeRemoved:          {Break, onlyAdditive},
	contract.TypeRenamed:          {Break, onlyAdditive},
	contract.RPCChanged:           {Break, onlyAdditive},

	contract.Repaired:              {Pass, everyMode},
	contract.TopicAdded:            {Pass, everyMode},
	contract.TopicRetired:          {Pass, everyMode},
	contract.Retired:               {Pass, everyMode},
	contract.Deprecated:            {Pass, everyMode},
	contract.OperationAdded:        {Pass, everyMode},
	contract.MessageAdded:          {Warn, atLeast},
	contract.GuaranteeLowered:      {Warn, everyMode},
	contract.BindingChanged:        {Warn, everyMode},
	contract.TopicRemoved:          {Break, everyMode},
	contract.SunsetAdvanced:        {Break, everyMode},
	contract.ProducerRemoved:       {Break, everyMode},
	contract.ActionFlipped:         {Break, everyMode},
	contract.ProtocolChanged:       {Break, everyMode},
	contract.MessageRemoved:        {Break, everyMode},
	contract.ContentTypeChanged:    {Break, everyMode},
	contract.SchemaLanguageChanged: {Break, everyMode},
	contract.SchemaRemoved:         {Break, everyMode},
	contract.KeyChanged:            {Break, everyMode},
	contract.PartitionsChanged:     {Break, everyMode},
	contract.CleanupPolicyChanged:  {Break, everyMode},
	contract.CorrelationChanged:    {Break, everyMode},
	contract.RoutingChanged:        {Break, everyMode},
}

// losses says what consumers lose by the changes that no message can show.
var losses = map[contract.ChangeKind]string{
	contract.TopicRemoved:         "whoever still uses the old address is cut off",
	contract.ProducerRemoved:      "consumers wait for messages that never come",
	contract.ActionFlipped:        "the services at the other end expect messages to flow the old way",
	contract.ProtocolChanged:      "clients of the old protocol are cut off",
	contract.MessageRemoved:       "consumers that wait for it get nothing",
	contract.MessageAdded:         "consumers must skip a kind of message that they do not know",
	contract.KeyChanged:           "records of one key land in other partitions, which breaks their order and compaction",
	contract.CorrelationChanged:   "consumers look for it in the old place",
	contract.PartitionsChanged:    "keys map to other partitions, which breaks their order",
	contract.CleanupPolicyChanged: "the broker keeps other records than consumers count on",
	contract.GuaranteeLowered:     "consumers may miss messages that they could count on before",
	contract.ContentTypeChanged:   "consumers decode the bytes in the old way",
	contract.RoutingChanged:       "messages no longer reach whoever is bound the old way",
	contract.BindingChanged:       "the gate does not know what this field of the binding means to consumers",
}

// AdditiveOutcome returns what the default mode makes of a kind of change. A kind that the table
// lacks is unproven.
func AdditiveOutcome(kind contract.ChangeKind) Outcome {
	if known, ok := policy[kind]; ok {
		return known.additive
	}
	return Unproven
}

var outcomes = [...]Outcome{contract.Safe: Pass, contract.Unknown: Unproven, contract.Breaks: Break}

// Judge returns what its policy makes of a change, and the effects that bear on it, the most telling
// first: a deployed consumer meets the new producer before a new consumer replays old messages.
func Judge(change *Change) (Outcome, []contract.Effect) {
	outcome, effects := judgeByMode(change)
	switch {
	case change.Policy.Mode == None:
	case change.Retirement.Obstacle == Early: // the sunset is a promise, whatever else may pass
		return Break, effects
	case outcome >= Unproven && change.AllowedBy(change.Policy.Allow):
		return Warn, effects
	}
	return outcome, effects
}

func judgeByMode(change *Change) (Outcome, []contract.Effect) {
	effects := []contract.Effect{change.Forward, change.Backward}
	if change.Backward.Verdict > change.Forward.Verdict {
		effects = []contract.Effect{change.Backward, change.Forward}
	}
	mode := cmp.Or(change.Policy.Mode, Additive)
	rule, known := policy[change.Kind]
	switch {
	case mode == None:
		return Pass, nil
	case !known || !slices.Contains(Modes, mode):
		return Unproven, effects
	case len(change.Hurt) > 0:
		return Break, []contract.Effect{change.Forward}
	case mode == Additive && rule.additive < Unproven && change.Backward.Verdict != contract.Safe:
		effects = []contract.Effect{change.Backward} // an addition that old messages trip over
	case mode == Additive || rule.reach == everyMode:
		return rule.additive, effects
	case mode == Backward:
		effects = []contract.Effect{change.Backward}
	case mode == Forward:
		effects = []contract.Effect{change.Forward}
	}
	outcome := outcomes[effects[0].Verdict]
	if rule.reach == atLeast && outcome < rule.additive {
		return rule.additive, []contract.Effect{change.Forward}
	}
	return outcome, effects
}
