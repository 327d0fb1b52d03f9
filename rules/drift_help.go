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
	case e.isAllowed(change):
		return fmt.Sprintf("the config allows %s; check that consumers in other repositories can take it", e.allowance())
	case e.outcome == diff.Warn:
		return remedy
	case change.Hurt != nil && change.Retirement.Obstacle != diff.Early:
		return "change the consumers' schemas so that they can take it, in this change or before it; or " + remedy
	case change.Kind == contract.SunsetAdvanced:
		return "keep the sunset at " + change.Before + " or later"
	case diff.AdditiveOutcome(change.Kind) != diff.Break:
		remedy = "undo the change"
	}
	if change.Previous != nil && len(topics) == 0 {
		return remedy + ", or raise the first number of the new version"
	}
	help := cmp.Or(howToRetire(change), withNewVersion(remedy, topics))
	if onlyReceives(change) {
		help += ". If another project owns the topic, merge an override that marks it external: true"
	}
	return help
}

func withNewVersion(remedy string, topics []string) string {
	switch len(topics) {
	case 0:
		return remedy + ", or publish the changed schema as a new version beside this one"
	case 1:
		return fmt.Sprintf("%s, or add %s and publish to both until its consumers move", remedy, nextTopic(topics[0]))
	}
	return remedy + ", or add a new version of each topic and publish to both until its consumers move"
}

// howToRetire returns the next step towards a removal that passes, or "" if there is none.
func howToRetire(change *diff.Change) string {
	r := change.Retirement
	users := slices.DeleteFunc(slices.Clone(r.Users), func(name string) bool { return isAuthor(name, change) })
	switch {
	case change.Kind == contract.MessageRemoved && change.Branches[contract.Old] && r.Obstacle == diff.NoObstacle:
	case change.Edit == diff.Altered || r.Obstacle == diff.NoObstacle || r.Obstacle == diff.Required:
		return ""
	case r.Obstacle == diff.Early && change.Kind == contract.FieldRemoved && change.Routines == nil && change.Hurt == nil:
		return ""
	case r.Obstacle == diff.InUse && len(users) == 0:
		return "stop receiving it in the same change"
	case r.Obstacle == diff.InUse:
		return "keep it until nothing needs it; it is still used by " + finding.List(users, 10)
	case r.Obstacle == diff.Early:
		return "keep it until its sunset of " + r.Sunset + " has passed"
	case r.Obstacle == diff.Undated:
		return "keep it and give it an x-sunset date, as YYYY-MM-DD; remove it once that has passed"
	case change.Kind == contract.FieldRemoved:
		return "keep the field and mark it as deprecated, with an x-sunset date; remove it once that has passed"
	case change.Kind == contract.TopicRemoved || change.Kind == contract.ProducerRemoved:
		return "keep the topic and mark its channel x-deprecated: true; remove it in a later change, once nobody receives from it"
	}
	return "keep it and mark it as deprecated; remove it in a later change, once nothing uses it"
}

// onlyReceives reports whether a receiver's document is the contract because no sender is known.
func onlyReceives(change *diff.Change) bool {
	return change.Channel != nil && change.Channel.Does(contract.Receive) &&
		!slices.ContainsFunc(change.Audience[contract.Old], sends)
}
