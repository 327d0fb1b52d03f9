package diff

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// setting is a binding's value that others depend on. Stating one for the first time only
// documents it, unless it has a default and another value.
type setting struct {
	name     string
	kind     contract.ChangeKind
	fallback string
}

const topicConfiguration = "kafka.topicConfiguration."

var settings = []setting{
	{"kafka.partitions", contract.PartitionsChanged, ""},
	{topicConfiguration + "cleanup.policy", contract.CleanupPolicyChanged, "delete"},
	{"kafka.replicas", contract.GuaranteeLowered, ""},
	{topicConfiguration + "retention.ms", contract.GuaranteeLowered, ""},
	{topicConfiguration + "retention.bytes", contract.GuaranteeLowered, ""},
	{topicConfiguration + "delete.retention.ms", contract.GuaranteeLowered, ""},
	{topicConfiguration + "max.message.bytes", contract.GuaranteeLowered, ""},
	{"kafka.schemaIdLocation", contract.ContentTypeChanged, ""},
	{"kafka.schemaIdPayloadEncoding", contract.ContentTypeChanged, ""},
	{"amqp.is", contract.RoutingChanged, "routingKey"},
	{"amqp.exchange.name", contract.RoutingChanged, ""},
	{"amqp.exchange.type", contract.RoutingChanged, ""},
	{"amqp.exchange.vhost", contract.RoutingChanged, "/"},
	{"amqp.exchange.durable", contract.RoutingChanged, ""},
	{"amqp.exchange.autoDelete", contract.RoutingChanged, ""},
	{"amqp.queue.name", contract.RoutingChanged, ""},
	{"amqp.queue.vhost", contract.RoutingChanged, "/"},
	{"amqp.queue.exclusive", contract.RoutingChanged, ""},
	{"amqp.queue.durable", contract.RoutingChanged, ""},
	{"amqp.queue.autoDelete", contract.RoutingChanged, ""},
	{"amqp.cc", contract.RoutingChanged, ""},
	{"amqp.bcc", contract.RoutingChanged, ""},
	{"amqp.replyTo", contract.RoutingChanged, ""},
	{"amqp.deliveryMode", contract.GuaranteeLowered, ""},
	{"amqp.contentEncoding", contract.ContentTypeChanged, ""},
	{"amqp.messageType", contract.RoutingChanged, ""},
	{"mqtt.lastWill.topic", contract.RoutingChanged, ""},
	{"mqtt.responseTopic", contract.RoutingChanged, ""},
	{"mqtt.maximumPacketSize", contract.GuaranteeLowered, ""},
	{"mqtt.qos", contract.GuaranteeLowered, "0"},
	{"mqtt.payloadFormatIndicator", contract.ContentTypeChanged, ""},
	{"mqtt.contentType", contract.ContentTypeChanged, ""},
	{"reply.address", contract.RoutingChanged, ""},
	{"reply.channel", contract.RoutingChanged, ""},
}

var settingLoss = map[contract.ChangeKind]string{
	contract.PartitionsChanged:    "keys map to other partitions, which breaks their order",
	contract.CleanupPolicyChanged: "the broker keeps other records than consumers count on",
	contract.GuaranteeLowered:     "consumers may miss messages that they could count on before",
	contract.ContentTypeChanged:   "consumers decode the bytes in the old way",
	contract.RoutingChanged:       "messages no longer reach whoever is bound the old way",
}

// settingChanges lists the settings that none of the candidates of head keeps.
func settingChanges(was contract.Settings, candidates []contract.Settings) (changes []contract.Change) {
	if len(was)+len(candidates[0]) == 0 {
		return nil
	}
	for _, s := range settings {
		before := cmp.Or(was[s.name].Value, s.fallback)
		if before == "" || was[s.name].Value == "" && !s.defaultHeld(was) ||
			slices.ContainsFunc(candidates, func(now contract.Settings) bool { return !s.hurts(before, cmp.Or(now[s.name].Value, s.fallback)) }) {
			continue
		}
		now := candidates[0][s.name]
		name, after := strings.TrimPrefix(strings.TrimPrefix(s.name, topicConfiguration), "kafka."), cmp.Or(now.Value, s.fallback)
		changes = append(changes, contract.Change{
			Kind: s.kind, Element: s.name, Before: before, After: after, Old: was[s.name].Origin, New: now.Origin,
			Summary: describe(name, before, after), Forward: contract.Effect{Reason: settingLoss[s.kind]},
		})
	}
	return changes
}

// defaultHeld reports whether leaving the setting out said that it has its default. With no AMQP
// binding at all, nothing was said.
func (s setting) defaultHeld(stated contract.Settings) bool {
	for name := range stated {
		if strings.HasPrefix(name, "amqp.") {
			return true
		}
	}
	return !strings.HasPrefix(s.name, "amqp.")
}

func (s setting) hurts(before, after string) bool {
	switch {
	case s.kind == contract.GuaranteeLowered:
		return after != "" && amount(after) < amount(before)
	case strings.HasSuffix(s.name, "cc"): // more routing keys harm nobody
		kept := strings.Split(after, ",")
		return slices.ContainsFunc(strings.Split(before, ","), func(key string) bool { return !slices.Contains(kept, key) })
	case s.kind == contract.PartitionsChanged && amount(before) == amount(after):
		return false
	}
	return before != after
}

// amount reads a number, of which -1 means no limit. Anything else is NaN.
func amount(text string) float64 {
	switch number, err := strconv.ParseFloat(text, 64); {
	case err != nil:
		return math.NaN()
	case number == -1:
		return math.Inf(1)
	default:
		return number
	}
}

func describe(what, before, after string) string {
	if after == "" {
		return fmt.Sprintf("%s (%s) was removed", what, before)
	}
	return fmt.Sprintf("%s changed from %s to %s", what, before, after)
}
