package adopt

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

// suggestExternal names the topics that are only received. Whether another project holds their
// contract, or this one does as for its commands, only the team knows.
func (a *adoption) suggestExternal(context.Context) error {
	var received []string
	for _, topic := range a.catalog.Topics() {
		c := topic.Owners()[0]
		meeting := a.catalog.Meeting(c)
		if len(contract.Operations(meeting, contract.Send)) == 0 && c.Does(contract.Receive) && !c.Component {
			received = append(received, c.Name())
		}
	}
	slices.Sort(received)
	received = slices.Compact(received)
	if len(received) > 0 {
		a.add(Setting{
			Key:       "overrides",
			Entry:     "- {topics: " + topicGlobs(received) + ", external: true}",
			Because:   "nobody here sends to these topics; list those whose contract another project holds",
			Suggested: true,
		})
	}
	return nil
}

// suggestAllowances names the routine changes that the team has made of late.
func (a *adoption) suggestAllowances(context.Context) error {
	if a.History == nil {
		return nil
	}
	// Each commit costs a look at every contract, so a large project gets fewer.
	const fewest, most, budget = 5, 50, 10_000
	history, err := a.History.Backtest(a.options(), min(max(budget/max(1, len(a.contracts)), fewest), most))
	if err != nil {
		a.note("no `allow` is suggested, since the history cannot be read: %v", err)
		return nil
	}
	var names, counts []string
	for _, each := range history.Allowances {
		needsIt := func(c finding.JudgedCommit) bool { return slices.Contains(c.FreedBy, each.Allowance) }
		if slices.ContainsFunc(history.Judged, needsIt) {
			names = append(names, string(each.Allowance))
			counts = append(counts, fmt.Sprintf("%s in %d", each.Allowance, each.Commits))
		}
	}
	if len(names) > 0 {
		a.add(Setting{
			Key:   "compatibility",
			Value: "{allow: [" + strings.Join(names, ", ") + "]}",
			Because: fmt.Sprintf("of the last %d commits, %d would have been stopped, and these would free %d (%s)",
				history.Commits, history.Count(finding.Stopped), history.FreedByAll, strings.Join(counts, ", ")),
			Suggested: true,
		})
	}
	return nil
}
