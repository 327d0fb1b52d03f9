package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// route is one way in which a message travels, with the settings that hold for it. It has no
// message or no action where the document names none.
type route struct {
	routeKey
	// ofChannel holds the settings without the operation's own.
	settings, ofChannel contract.Settings
}

type routeKey struct {
	action  contract.Action
	message *contract.Message
}

// topicSettings returns what any of some channels says of the Kafka topic that they share.
func topicSettings(channels []*contract.Channel) contract.Settings {
	all := contract.Settings{}
	for _, c := range slices.Backward(channels) {
		maps.Copy(all, c.Settings)
	}
	maps.DeleteFunc(all, func(name string, _ contract.Text) bool { return !strings.HasPrefix(name, "kafka.") })
	return all
}

func overlay(under, over contract.Settings) contract.Settings {
	if len(over) == 0 {
		return under
	}
	all := maps.Clone(under)
	maps.Copy(all, over)
	return all
}

func routesOf(channels []*contract.Channel) (routes []route) {
	ofTopic := topicSettings(channels)
	for _, c := range channels {
		ofChannel := overlay(ofTopic, c.Settings)
		add := func(action contract.Action, messages []*contract.Message, settings contract.Settings) {
			if len(messages) == 0 {
				messages = []*contract.Message{nil}
			}
			for _, m := range messages {
				routes = append(routes, route{routeKey{action, m}, settings, ofChannel})
			}
		}
		if len(c.Operations) == 0 {
			add("", c.Messages, ofChannel)
		}
		for _, op := range c.Operations {
			add(op.Action, op.Messages, overlay(ofChannel, op.Settings))
		}
	}
	return routes
}

// compareRoutes holds the settings of each route of the base against those of the routes that its
// message takes in head. Heirs maps the messages of the base to head's.
func (d *differ) compareRoutes(channels contract.Pair[[]*contract.Channel], heirs map[*contract.Message]*contract.Message, topic *contract.Topic, context Context) {
	current := map[routeKey][]contract.Settings{}
	for _, r := range routesOf(channels[contract.New]) {
		for _, key := range []routeKey{r.routeKey, {action: r.action}, {message: r.message}, {}} {
			current[key] = append(current[key], r.settings)
		}
	}
	reported := map[[3]string]bool{}
	for _, r := range routesOf(channels[contract.Old]) {
		was, candidates := r.settings, current[routeKey{r.action, heirs[r.message]}]
		if candidates == nil {
			candidates = current[routeKey{action: r.action}]
		}
		if candidates == nil { // the operation is gone, and its own settings with it
			was, candidates = r.ofChannel, current[routeKey{}]
		}
		for _, change := range settingChanges(was, withMoved(candidates, was, topic)) {
			if key := [3]string{change.Element, change.Before, change.After}; !reported[key] {
				reported[key] = true
				d.add(context, change)
			}
		}
	}
}

// withMoved completes the candidates with the settings that head moved into the documents of other
// services. An AMQP setting with a default does not move: to leave it out is to state the default.
func withMoved(candidates []contract.Settings, was contract.Settings, topic *contract.Topic) []contract.Settings {
	if len(topic.Channels) == 1 {
		return candidates
	}
	moved := contract.Settings{}
	for _, s := range settings {
		if was[s.name].Value == "" || s.fallback != "" && strings.HasPrefix(s.name, "amqp.") {
			continue
		}
		if i := slices.IndexFunc(topic.Channels, func(c *contract.Channel) bool { return c.Settings[s.name].Value != "" }); i >= 0 {
			moved[s.name] = topic.Channels[i].Settings[s.name]
		}
	}
	completed := make([]contract.Settings, len(candidates))
	for i, own := range candidates {
		completed[i] = overlay(moved, own)
	}
	return completed
}
