package rules

import (
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
)

var prepositions = map[diff.Edit]string{diff.Altered: " in ", diff.Added: " to ", diff.Removed: " from "}

// sentence says what changed, and where.
func sentence(change *diff.Change, topics []string) string {
	text := change.Summary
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
	hurtsItself := false
	for _, use := range uses {
		hurt = append(hurt, slices.DeleteFunc(slices.Clone(use.Hurt), func(name string) bool { return isAuthor(name, use) })...)
		hurtsItself = hurtsItself || len(use.Hurt) > 0
	}
	slices.Sort(hurt)
	first := uses[0]
	switch {
	case hurt != nil:
		return "the config allows such a change, but this one breaks what " + finding.List(slices.Compact(hurt), 3) + " reads"
	case hurtsItself:
		return "the config allows such a change, but the service's own copy of the message was not changed with it"
	case first.Retirement.Obstacle == diff.Early:
		return "consumers were promised it until " + first.Retirement.Sunset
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
