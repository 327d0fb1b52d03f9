package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
)

var prepositions = map[diff.Edit]string{diff.Altered: " in ", diff.Added: " to ", diff.Removed: " from "}

// sentence says what changed, and where.
func sentence(change *diff.Change, topics []string) string {
	text := since(change) + change.Summary
	if len(topics) == 0 || change.Edit == diff.OfTopic {
		return text
	}
	where := finding.List(topics, 3)
	if change.Part != "" && change.Part != contract.Payload {
		where = "the " + string(change.Part) + " of " + where
	}
	return text + prepositions[change.Edit] + where
}

// impact says what readers lose, where no witness shows it, or why the mode does not excuse it.
func (e *edit) impact(uses []*diff.Change, witnessed bool) string {
	var hurt []string
	for _, use := range uses {
		hurt = append(hurt, use.Hurt...)
	}
	slices.Sort(hurt)
	first := uses[0]
	switch {
	case hurt != nil:
		return fmt.Sprintf("the mode %s allows it, but it breaks what %s reads", first.Policy.Mode, finding.List(slices.Compact(hurt), 3))
	case first.Indirect:
		return first.File + " uses it, and is guarded"
	case witnessed && first.Kind != contract.KeyChanged:
		return ""
	}
	var reason string
	for _, effect := range e.effects {
		reason = cmp.Or(reason, effect.Reason)
	}
	return reason
}

var majorSuffix = regexp.MustCompile(`^(.*[._/-]v)([0-9]{1,9})$`)

// nextTopic returns the name under which a topic's next major version would go.
func nextTopic(name string) string {
	match := majorSuffix.FindStringSubmatch(name)
	if match == nil {
		return name + ".v2"
	}
	major, _ := strconv.Atoi(match[2])
	return match[1] + strconv.Itoa(major+1)
}

var remedies = map[contract.ChangeKind]string{
	contract.FieldRemoved:         "keep the field",
	contract.FieldRenamed:         "keep the old name, and add the new one beside it",
	contract.RequiredFieldAdded:   "make the field optional, with a default",
	contract.FieldWithoutDefault:  "give the field a default",
	contract.ClosedObjectExtended: "update the consumers that validate before the producer sends it",
	contract.DefaultChanged:       "check that no consumer depends on the old default",
	contract.MessageAdded:         "check that consumers skip what they do not know, or give the message its own topic",
	contract.GuaranteeLowered:     "check that no consumer depends on the old value",
	contract.BindingChanged:       "check that no consumer depends on the old value",
	contract.ReservationDropped:   "keep the reservation, and use a fresh number and name",
}

func (e *edit) help(change *diff.Change, topics []string) string {
	remedy := cmp.Or(remedies[change.Kind], "undo the change")
	switch {
	case e.outcome == diff.Unproven:
		return "make the change in a form that can be checked, or check it by hand and waive it"
	case e.outcome == diff.Warn:
		return remedy
	case change.Kind == contract.TopicRemoved || change.Kind == contract.ProducerRemoved:
		return "keep the topic and mark its channel x-deprecated: true; remove it in a later change, once nobody receives from it"
	case diff.AdditiveOutcome(change.Kind) != diff.Break:
		remedy = "undo the change"
	}
	if change.Previous != nil && len(topics) == 0 {
		return remedy + ", or raise the first number of the new version"
	}
	switch len(topics) {
	case 0:
		return remedy + ", or publish the changed schema as a new version beside this one"
	case 1:
		return fmt.Sprintf("%s, or add %s and publish to both until its consumers move", remedy, nextTopic(topics[0]))
	}
	return remedy + ", or add a new version of each topic and publish to both until its consumers move"
}
