package adopt

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/glob"
	"github.com/contract-gate/contract-gate/reporters"
	"github.com/contract-gate/contract-gate/rules"
)

// fitRules turns off the house rules that the contracts do not follow. The rules of the minimal preset
// find faults and not matters of style, so they stay on, for what is new.
func (a *adoption) fitRules(ctx context.Context) error {
	report, err := gate.Lint(ctx, a.head(), a.options())
	if err != nil {
		return err
	}
	byRule := map[string][]finding.Finding{}
	for _, f := range report.Findings {
		byRule[f.Rule] = append(byRule[f.Rule], f)
	}
	faults := 0
	for _, rule := range rules.Builtin() {
		if rule.Minimal {
			faults += len(byRule[rule.ID])
			a.tolerateHabit(rule.ID, byRule[rule.ID])
		} else {
			a.fitRule(rule.ID, byRule[rule.ID])
		}
	}
	if faults > 0 {
		count := reporters.Count(faults, "finding")
		because := fmt.Sprintf("`contract-gate lint` has %s today; those are counted, and only new ones fail", count)
		a.add(Setting{Key: "only-new", Value: "true", Because: because})
	}
	return nil
}

// tolerateHabit lowers a rule to a warning if the team writes its contracts in a way that the rule
// rejects, since the next one would be stopped for it. A change that cannot be read still fails, as
// unproven drift.
func (a *adoption) tolerateHabit(id string, findings []finding.Finding) {
	if !rules.IsAboutReading(id) {
		return
	}
	unparsed := map[*contract.Source]bool{}
	for _, e := range a.contracts {
		unparsed[e.source] = e.fault != nil
	}
	findings = those(findings, func(f finding.Finding) bool { return !unparsed[f.Source] })
	files := map[*contract.Source]bool{}
	for _, f := range findings {
		files[f.Source] = true
	}
	inManyFiles := len(files) >= fewestForHabit && !mostlyHolds(len(files), len(a.contracts))
	inEachMessage := len(a.messages) >= fewestForHabit && len(findings) >= len(a.messages)
	if inManyFiles || inEachMessage {
		const because = "the contracts have such faults as a habit (%d in %s), so a new one only warns: %s"
		a.add(Setting{
			Key:     "rules",
			Entry:   id + ": warning",
			Because: fmt.Sprintf(because, len(findings), reporters.Count(len(files), "file"), findings[0].Message),
		})
	}
}

func (a *adoption) fitRule(id string, findings []finding.Finding) {
	off := Setting{Key: "rules", Entry: id + ": off"}
	topics, mustBeShown := a.reachOf(id)
	exceptions := topicsOf(findings)
	switch {
	case len(findings) == 0 && mustBeShown && topics == 0:
		off.Because = "no topic here shows that the team follows this"
	case len(findings) == 0:
		return
	case len(exceptions) > 0 && mostlyHolds(len(exceptions), topics):
		a.add(Setting{
			Key:     "overrides",
			Entry:   fmt.Sprintf("- {topics: %s, rules: {%s}}", topicGlobs(exceptions), off.Entry),
			Because: fmt.Sprintf("all but %d of %d topics follow %s", len(exceptions), topics, id),
		})
		return
	default:
		count := reporters.Count(len(findings), "finding")
		off.Because = fmt.Sprintf("the contracts do not follow this (%s): %s", count, findings[0].Message)
	}
	a.add(off)
}

// reachOf returns how many topics a rule is about, and whether it asks something of every one. A team
// follows such a rule only if some topic shows it.
func (a *adoption) reachOf(id string) (topics int, mustBeShown bool) {
	switch id {
	case "topic-name", "partition-key":
		return len(a.kafkaTopics), true
	case "envelope-fields", "correlation-id":
		return min(len(a.messages), len(a.catalog.Topics())), true
	case "dead-letter", "dead-letter-context", "error-taxonomy": // too few topics to have exceptions
		return 0, false
	}
	return len(a.catalog.Topics()), false
}

// topicsOf returns the topics that some findings are about, or nil if one is about none.
func topicsOf(findings []finding.Finding) []string {
	topics := map[string]bool{}
	for _, f := range findings {
		if len(f.Topics) == 0 {
			return nil
		}
		for _, name := range f.Topics {
			topics[name] = true
		}
	}
	return slices.Sorted(maps.Keys(topics))
}

func topicGlobs(names []string) string {
	globs := make([]string, len(names))
	for i, name := range names {
		globs[i] = glob.Escape(name)
	}
	return quotedList(globs, config.Quote)
}
