package diff

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// settingChanges lists the settings of the base that none of the candidates of head keeps.
func settingChanges(was contract.Settings, candidates []contract.Settings) (changes []contract.Change) {
	if len(was)+len(candidates[0]) == 0 {
		return nil
	}
	for _, name := range namesIn(was, candidates[0]) {
		setting := contract.SettingOf(name)
		before := was[name]
		if before.Value == "" && defaultHeld(name, was) {
			before.Value = setting.Default
		}
		keeps := func(now contract.Settings) bool {
			return !hurts(setting, before.Value, cmp.Or(now[name].Value, setting.Default))
		}
		if before.Value != "" && !slices.ContainsFunc(candidates, keeps) {
			changes = append(changes, settingChange(name, before, candidates[0][name]))
		}
	}
	return changes
}

func namesIn(all ...contract.Settings) (names []string) {
	for _, settings := range all {
		names = slices.AppendSeq(names, maps.Keys(settings))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func settingChange(name string, before, after contract.Text) contract.Change {
	setting := contract.SettingOf(name)
	after.Value = cmp.Or(after.Value, setting.Default)
	shown := strings.TrimPrefix(strings.TrimPrefix(name, contract.KafkaConfiguration), "kafka.")
	return contract.Change{
		Kind: setting.Change, Element: name, Summary: describe(shown, before.Value, after.Value),
		Before: before.Value, After: after.Value, Old: before.Origin, New: after.Origin,
		Forward: loss(losses[setting.Change]),
	}
}

// editOf returns the grammar of a summary that describe made.
func editOf(change contract.Change) Edit {
	if change.After == "" {
		return Removed
	}
	return Altered
}

func describe(what, before, after string) string {
	if after == "" {
		return fmt.Sprintf("%s (%s) was removed", what, before)
	}
	return fmt.Sprintf("%s changed from %s to %s", what, before, after)
}

// defaultHeld reports whether leaving a setting out said that it has its default. Kafka's and
// MQTT's defaults are the broker's. Any other binding says nothing unless it is there.
func defaultHeld(name string, stated contract.Settings) bool {
	protocol, _, _ := strings.Cut(name, ".")
	if protocol == "kafka" || protocol == "mqtt" {
		return true
	}
	for other := range stated {
		if strings.HasPrefix(other, protocol+".") {
			return true
		}
	}
	return false
}

// hurts reports whether somebody who counts on one value of a setting can be let down by another.
func hurts(setting contract.Setting, before, after string) bool {
	switch {
	case setting.Change == "" || before == after:
		return false
	case setting.Ranks != nil:
		return after != "" && slices.Index(setting.Ranks, after) < slices.Index(setting.Ranks, before)
	case setting.Change == contract.GuaranteeLowered:
		return after != "" && amount(after) < amount(before)
	case setting.Grows:
		kept := strings.Split(after, ",")
		return slices.ContainsFunc(strings.Split(before, ","), func(each string) bool { return !slices.Contains(kept, each) })
	case setting.Change == contract.PartitionsChanged:
		return amount(before) != amount(after)
	}
	return true
}

// amount reads a number or a count of seconds, of which -1 means no limit. Anything else is NaN.
func amount(text string) float64 {
	switch number, err := strconv.ParseFloat(strings.TrimSuffix(text, "s"), 64); {
	case err != nil:
		return math.NaN()
	case number == -1:
		return math.Inf(1)
	default:
		return number
	}
}

// statement is a value that a party gives a setting of the topic.
type statement struct {
	contract.Text
	party   *party
	channel *contract.Channel
}

func statementsOf(parties []*party) map[string][]statement {
	all := map[string][]statement{}
	for _, p := range parties {
		for _, c := range p.channels {
			for name, value := range c.Settings {
				if contract.SettingOf(name).OfTopic {
					all[name] = append(all[name], statement{value, p, c})
				}
			}
		}
	}
	return all
}

// compareTopicSettings holds what any document of head says of the topic itself against what the
// base says, in whichever document.
func (m *meeting) compareTopicSettings() {
	earlier, current := m.parties[contract.Old], m.parties[contract.New]
	if len(earlier) == 1 && len(current) == 1 && saySame(earlier[0], current[0]) {
		return
	}
	was, now := statementsOf(earlier), statementsOf(slices.DeleteFunc(slices.Clone(current), m.isDraft))
	names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(now))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !contract.SettingOf(name).Places { // a place that differs is another meeting
			m.compareStatements(name, was[name], now[name])
		}
	}
}

func (m *meeting) compareStatements(name string, was, now []statement) {
	setting := contract.SettingOf(name)
	stated := len(was) > 0
	if !stated {
		was = m.impliedDefault(name)
	}
	held := slices.DeleteFunc(slices.Clone(was), func(s statement) bool {
		return m.held[s.channel] == nil || m.lineage.hidden[s.party.service]
	})
	if len(held) == 0 {
		return
	}
	keeps := func(value string) bool {
		return slices.ContainsFunc(was, func(before statement) bool { return !hurts(setting, before.Value, value) })
	}
	report := func(before statement, after statement) {
		context := m.context(before.channel, after.party)
		if stated {
			context.promise = promise{before.channel, name}
		}
		change := settingChange(name, before.Text, after.Text)
		m.add(context, editOf(change), change)
	}
	stillStated := slices.ContainsFunc(now, func(after statement) bool { return keeps(after.Value) })
	for _, after := range now {
		// A new consumer's word does not change what the topic's owners still say.
		newConsumer := after.party.counterpart == nil && after.party.does&sending == 0
		onlyRepeats := newConsumer && (stillStated || !stated && after.party.does != 0)
		if !keeps(after.Value) && !onlyRepeats {
			own := slices.IndexFunc(held, func(before statement) bool { return before.party.counterpart == after.party })
			report(held[max(own, 0)], after)
		}
	}
	// A document that only describes the topic must not drop a setting silently. Its producers' own
	// are compared with their routes, and a consumer may say less.
	describes := slices.IndexFunc(held, func(s statement) bool { return s.party.does == 0 && !m.mayHide(s.party) })
	if stated && len(now) == 0 && describes >= 0 && len(m.parties[contract.New]) > 0 && !keeps(setting.Default) {
		report(held[describes], statement{party: held[describes].party.counterpart})
	}
}

// impliedDefault returns what the base says of a setting by leaving it out.
func (m *meeting) impliedDefault(name string) []statement {
	fallback := contract.SettingOf(name).Default
	for _, p := range m.parties[contract.Old] {
		for _, c := range m.heldBy(p) {
			if fallback != "" && len(c.Gaps) == 0 && defaultHeld(name, c.Settings) {
				return []statement{{contract.Text{Value: fallback}, p, c}}
			}
		}
	}
	return nil
}
