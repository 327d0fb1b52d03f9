package records

import (
	"regexp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/rules"
)

// topic is what a record on an address must be.
type topic struct {
	name      string
	compacted bool
	messages  []*message
	// pattern is set when the address has parameters.
	pattern *regexp.Regexp
}

// message is a kind of message, with where its special fields are.
type message struct {
	*contract.Message
	needsKey  bool
	keyFields [][]contract.Location
	// correlation is nil when none is needed.
	correlation []contract.Location
	eventID     []contract.Location
	idScope     []contract.Location
	valueRules  []valueRule
	// unread is the fault of every record, where a part of the message's contract is not known.
	unread      []fault
	headerTypes map[string]contract.Types
}

type valueRule struct {
	at   []contract.Location
	rule rules.ValueRule
	code string
}

var builtin = rules.Builtin()

type contracts struct {
	byName    map[string]*topic
	templates []*topic
}

func newContracts(catalog *contract.Catalog, options *rules.Options) *contracts {
	all := &contracts{byName: map[string]*topic{}}
	for _, each := range catalog.Topics() {
		address := each.Destination.Address
		if address.Private || each.Destination.Reply || each.Channels[0].Component && len(each.Channels) == 1 {
			continue
		}
		t := &topic{name: each.Name}
		for _, c := range each.Channels {
			t.compacted = t.compacted || strings.Contains(c.Settings["kafka.topicConfiguration.cleanup.policy"].Value, "compact")
		}
		seen := map[*contract.Message]bool{} // two senders may share a message
		for _, c := range diff.Current(each.Owners(), options.MayReplace) {
			for _, m := range c.Messages {
				if !seen[m] {
					seen[m] = true
					t.messages = append(t.messages, newMessage(each, c, m, options))
				}
			}
		}
		// A record does not say which broker it is from, so it may be of any topic of its name.
		if namesake := all.byName[t.name]; namesake != nil {
			namesake.messages = append(namesake.messages, t.messages...)
			namesake.compacted = namesake.compacted || t.compacted
			continue
		}
		all.byName[t.name] = t
		if strings.Contains(address.Template, "{}") {
			t.pattern = regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(address.Template), `\{\}`, "[^./]+") + "$")
			all.templates = append(all.templates, t)
		}
	}
	return all
}

func newMessage(t *contract.Topic, c *contract.Channel, m *contract.Message, options *rules.Options) *message {
	policy, deadLetter := options.Of(c), options.IsDeadLetter(c)
	enforced := func(id string) bool { return policy.Severity(builtin.Find(id)) != finding.Off }
	own := &message{
		Message: m, needsKey: m.Key != nil || c.Kafka && enforced("partition-key"), keyFields: options.KeyFields(c, m),
		headerTypes: map[string]contract.Types{}, unread: unreadParts(m),
	}
	m.Shape(contract.Headers).Walk(func(path []string, f *contract.Field) {
		if len(path) == 1 {
			own.headerTypes[f.Name] |= f.Shape.Types
		}
	})
	if deadLetter {
		return own
	}
	if m.Correlation.Part != "" || enforced("correlation-id") {
		own.correlation = rules.CorrelationOf(m)
	}
	// Where the envelope travels in headers, a payload's field of the same name is business data.
	inHeaders := policy.Envelope.InHeaders(m)
	ordered := func(locations []contract.Location) []contract.Location {
		if inHeaders && len(locations) > 1 {
			locations[0], locations[1] = locations[1], locations[0]
		}
		return locations
	}
	own.eventID, own.idScope = ordered(policy.EventIDs()), ordered(policy.Envelope.LocationsOf(rules.IDScope))
	for _, op := range t.Consumers() {
		if op.IdempotencyKey.Part != "" {
			own.eventID = append(own.eventID, op.IdempotencyKey)
		}
	}
	for _, field := range policy.Envelope.Fields {
		if field.Value == "" && m.Payload != nil && m.Payload.Language().OptionalFields {
			field.Value = rules.Present
		}
		if field.Value == "" || !enforced("envelope-fields") {
			continue
		}
		rule := valueRule{ordered(field.Locations()), field.Value, codeInvalid}
		if field.Role == rules.Correlation {
			rule.code = codeCorrelation
		}
		if field.Role == rules.Data && inHeaders {
			rule.at = append(rule.at, contract.Location{Part: contract.Payload})
		}
		own.valueRules = append(own.valueRules, rule)
	}
	return own
}

func unreadParts(m *contract.Message) []fault {
	unread := func(s *contract.Shape) bool { return s.Unread }
	switch {
	case m.Payload != nil && m.Payload.Shape().Unread && len(m.Payload.Shape().Fields) == 0:
		return []fault{unreadSchema}
	case len(m.Gaps) > 0 || m.Shape(contract.Payload).Any(unread) || m.Shape(contract.Headers).Any(unread):
		return []fault{{codeUnchecked, "", "a part of the topic's schema could not be read", finding.Warning, ""}}
	}
	return nil
}

// find returns nil for a topic that no contract describes.
func (c *contracts) find(name string) *topic {
	if t := c.byName[name]; t != nil {
		return t
	}
	if i := slices.IndexFunc(c.templates, func(t *topic) bool { return t.pattern.MatchString(name) }); i >= 0 {
		return c.templates[i]
	}
	return nil
}
