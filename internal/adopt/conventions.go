package adopt

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/rules"
)

// fewestForHabit is how many names or messages must agree before that is more than chance.
const fewestForHabit = 3

// mostlyHolds reports whether a convention has so few exceptions that it still is one.
func mostlyHolds(exceptions, all int) bool { return 10*exceptions <= all }

// inferConventions finds the forms of the names, and the envelope. Where there is none it sets
// nothing, and the rule is turned off for failing.
func (a *adoption) inferConventions(context.Context) error {
	var channels []*contract.Channel
	var addresses []string
	for _, topic := range a.catalog.Topics() {
		c := topic.Owners()[0]
		if c.Address != "" && !c.Component {
			addresses = append(addresses, c.Address)
		}
	}
	deadLetters, count := deadLetterPatternOf(addresses)
	for _, topic := range a.catalog.Topics() {
		c := topic.Owners()[0]
		if c.Component || deadLetters.Fits(c.Address) {
			continue
		}
		channels = append(channels, topic.Owners()...)
		if c.Kafka && c.Address != "" {
			a.kafkaTopics = append(a.kafkaTopics, c.Address)
		}
	}
	a.messages = contract.Messages(channels)
	a.inferTopicPattern()
	if count > 0 {
		because := fmt.Sprintf("dead-letter topics of this form: %d", count)
		a.add(Setting{Key: "dead-letter-pattern", Value: config.Quote(deadLetters.String()), Because: because})
	}
	a.inferEnvelope()
	return nil
}

// bestPattern returns the pattern that most names fit, the earliest of equals, and how many do.
func bestPattern(texts, names []string) (best *rules.Pattern, most int) {
	for _, text := range texts {
		pattern, err := rules.ParsePattern(text)
		if err != nil {
			continue
		}
		fitting := len(those(names, pattern.Fits))
		if best == nil || fitting > most {
			best, most = pattern, fitting
		}
	}
	return best, most
}

var deadLetterAffix = regexp.MustCompile(`(?i)([._/-](?:dlq|dlt|dead[._-]?letters?(?:[._-](?:queue|topic))?))$` +
	`|^((?:dlq|dlt|dead[._-]?letters?)[._/-])|^(dlq|dlt|dead[._-]?letters?)$`)

func deadLetterPatternOf(addresses []string) (*rules.Pattern, int) {
	forms := map[string]bool{}
	for _, address := range addresses {
		m := deadLetterAffix.FindStringSubmatch(address)
		if m != nil {
			forms[cmp.Or(m[3], m[2]+"{topic}"+m[1])] = true
		}
	}
	return bestPattern(append([]string{rules.DefaultDeadLetterPattern}, slices.Sorted(maps.Keys(forms))...), addresses)
}

var (
	versionSuffix = regexp.MustCompile(`[._-]v[0-9]+$`)
	segmentNames  = [][]string{
		{"name"},
		{"context", "event"},
		{"context", "aggregate", "event"},
		{"org", "context", "aggregate", "event"},
	}
)

// formOf returns the pattern that a topic's name is an instance of.
func formOf(address string) string {
	suffix := versionSuffix.FindString(address)
	count := strings.Count(strings.TrimSuffix(address, suffix), ".") + 1
	names := slices.Clone(segmentNames[min(count, len(segmentNames))-1])
	for len(names) < count {
		names = slices.Insert(names, len(names)-1, "part")
	}
	if suffix != "" {
		suffix = suffix[:2] + "{major}"
	}
	return "{" + strings.Join(names, "}.{") + "}" + suffix
}

func (a *adoption) inferTopicPattern() {
	forms, firstSegments := map[string]bool{}, map[string]bool{}
	for _, address := range a.kafkaTopics {
		first, _, _ := strings.Cut(address, ".")
		forms[formOf(address)], firstSegments[first] = true, true
	}
	all := len(a.kafkaTopics)
	texts := append([]string{rules.DefaultTopicPattern}, slices.Sorted(maps.Keys(forms))...)
	pattern, fitting := bestPattern(texts, a.kafkaTopics)
	text, because := pattern.String(), fmt.Sprintf("this fits %d of %d Kafka topics", fitting, all)
	switch {
	case all == 0 || !mostlyHolds(all-fitting, all):
		return
	case all < fewestForHabit && text != rules.DefaultTopicPattern:
		text, because = "{topic}", "the Kafka topics are too few to show a form, so topic-name takes any legal name"
	case len(firstSegments) > 2 || len(firstSegments) == 2 && all < 10: // more than a slip
		text = strings.Replace(text, "{org}", "{domain}", 1)
	}
	a.add(Setting{Key: "topic-pattern", Value: config.Quote(text), Because: because})
}

// metadataNames are what an envelope's fields are called, as against a domain's.
var metadataNames = []string{
	"id", "eventId", "messageId", "type", "eventType", "messageType", "version", "schemaVersion", "source",
	"timestamp", "time", "occurredAt", "createdAt", "correlationId", "causationId", "traceId", "traceparent",
	"tenantId", "data", "payload", "metadata",
}

func (a *adoption) inferEnvelope() {
	all := len(a.messages)
	best, most := "", 0
	for _, envelope := range rules.Envelopes {
		fitting := those(a.messages, func(m *contract.Message) bool {
			missing, faults := envelope.Check(m)
			return len(missing)+len(faults) == 0
		})
		if len(fitting) > most {
			best, most = envelope.Name, len(fitting)
		}
	}
	if most > 0 && mostlyHolds(all-most, all) {
		a.add(Setting{Key: "envelope", Value: best, Because: fmt.Sprintf("this fits %d of %d messages", most, all)})
		return
	}
	common := those(metadataNames, func(name string) bool {
		return !slices.ContainsFunc(a.messages, func(m *contract.Message) bool {
			return !m.Shape(contract.Payload).Requires(name) && !m.Shape(contract.Headers).Requires(name)
		})
	})
	if len(common) > 1 && all >= fewestForHabit { // one field alone, such as id, may be the domain's
		because := fmt.Sprintf("all %d messages require these fields", all)
		a.add(Setting{Key: "envelope", Value: "[" + strings.Join(common, ", ") + "]", Because: because})
	}
}
