package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

func (d *differ) compareTopics() {
	var fresh []*contract.Topic
	for _, now := range d.head.Topics() {
		if d.base.Topic(now.ID) == nil {
			fresh = append(fresh, now)
		}
	}
	heirs := indexHeirs(fresh)
	for _, was := range d.base.Topics() {
		owners := slices.DeleteFunc(slices.Clone(was.Owners()), func(c *contract.Channel) bool { return !d.Judges(c.Service) })
		now := d.head.Topic(was.ID)
		if len(owners) == 0 || now != nil && slices.Equal(was.Channels, now.Channels) {
			continue
		}
		if now == nil {
			now = d.compareVanished(was, owners[0], heirs)
		}
		if now != nil {
			d.compareTopic(contract.Pair[*contract.Topic]{was, now}, owners)
		}
	}
	for _, now := range fresh {
		if owner := now.Owners()[0]; !d.claimed[now] && d.Judges(owner.Service) {
			d.add(d.serviceContext(owner.Service, now), contract.Change{Kind: contract.TopicAdded, Summary: "topic " + now.Name + " was added", New: owner.Origin})
		}
	}
}

// heirKey finds the new topic that a vanished one may have become.
type heirKey struct {
	service *contract.Service
	trait   any
}

func contentOf(c *contract.Channel) (sum uint64) {
	for _, message := range c.Messages {
		sum += contract.Mix(digestOf(message), 1)
	}
	return sum
}

func indexHeirs(fresh []*contract.Topic) map[heirKey][]*contract.Channel {
	heirs := map[heirKey][]*contract.Channel{}
	for _, topic := range fresh {
		for _, c := range topic.Channels {
			byKey, byContent := heirKey{c.Service, c.Key}, heirKey{c.Service, contentOf(c)}
			if heirs[byKey] = append(heirs[byKey], c); len(c.Messages) > 0 {
				heirs[byContent] = append(heirs[byContent], c)
			}
		}
	}
	return heirs
}

// heirOf returns the new channel with the key of a vanished one, or else an unclaimed one with its messages.
func (d *differ) heirOf(owner *contract.Channel, heirs map[heirKey][]*contract.Channel) *contract.Channel {
	service := d.successor(owner.Service)
	if namesakes := heirs[heirKey{service, owner.Key}]; namesakes != nil {
		return namesakes[0]
	}
	for _, c := range heirs[heirKey{service, contentOf(owner)}] {
		if !d.claimed[d.head.Topic(c.TopicID())] {
			return c
		}
	}
	return nil
}

func retirable(was, now *contract.Topic) bool {
	return slices.ContainsFunc(was.Owners(), func(c *contract.Channel) bool { return c.Deprecated }) && (now == nil || len(now.Consumers()) == 0)
}

// retirement is the change to a retirable topic. That nobody receives from it is proved only if
// every document that might say so was read.
func (d *differ) retirement(was *contract.Topic, at contract.Origin) contract.Change {
	change := contract.Change{Kind: contract.TopicRetired, Summary: "the deprecated topic " + was.Name + " was retired", Old: at}
	unread := slices.Clone(d.head.Omitted)
	for _, service := range d.head.Services {
		if len(service.Gaps) > 0 || slices.ContainsFunc(service.Channels, func(c *contract.Channel) bool { return len(c.Gaps) > 0 && c.TopicID() == was.ID }) {
			unread = append(unread, service.File())
		}
	}
	if len(unread) > 0 {
		change.Kind, change.Element = contract.Undecided, "retirement"
		change.SetBothWays(contract.Unknown, unread[0]+" could not be read in full, and may still receive from it")
	}
	return change
}

// compareVanished reports a topic that head lacks, unless it only had no address and lives on.
// It then returns the topic that it is now.
func (d *differ) compareVanished(was *contract.Topic, owner *contract.Channel, heirs map[heirKey][]*contract.Channel) *contract.Topic {
	service, context := d.successor(owner.Service), d.serviceContext(owner.Service, was)
	heir := d.heirOf(owner, heirs)
	if heir != nil && owner.Address == "" {
		d.claimed[d.head.Topic(heir.TopicID())] = true
		return d.head.Topic(heir.TopicID())
	}
	if service != nil && len(without(service.Gaps, owner.Service.Gaps)) > 0 {
		return nil // it may be in the part that could not be read, which is reported
	}
	change := contract.Change{Kind: contract.TopicRemoved, Summary: "topic " + was.Name + " was removed", Old: owner.Origin}
	change.Forward.Reason = "whoever still uses the old address is cut off"
	switch {
	case retirable(was, nil):
		change = d.retirement(was, owner.Origin)
	case heir != nil && heir.Address == "":
		change.Summary, change.New = "topic "+was.Name+" lost its address", heir.Origin
	case heir != nil && !d.claimed[d.head.Topic(heir.TopicID())]:
		d.claimed[d.head.Topic(heir.TopicID())] = true
		change.Summary, change.After, change.New = fmt.Sprintf("topic %s was replaced by %s", was.Name, heir.Address), heir.Address, heir.Origin
	}
	d.add(context, change)
	return nil
}

func byService(channels []*contract.Channel) (groups [][]*contract.Channel) {
	index := map[string]int{}
	for _, c := range channels {
		if _, known := index[c.Service.Name]; !known {
			index[c.Service.Name], groups = len(groups), append(groups, nil)
		}
		groups[index[c.Service.Name]] = append(groups[index[c.Service.Name]], c)
	}
	return groups
}

func does(channels []*contract.Channel, action contract.Action) bool {
	return slices.ContainsFunc(channels, func(c *contract.Channel) bool { return c.Does(action) })
}

func gapsOf(channels []*contract.Channel) (gaps []contract.Gap) {
	for _, c := range channels {
		gaps = append(gaps, c.Gaps...)
	}
	return gaps
}

func (d *differ) compareTopic(topics contract.Pair[*contract.Topic], owners []*contract.Channel) {
	was, now := topics[contract.Old], topics[contract.New]
	produced := contract.Both(topics, func(t *contract.Topic) bool { return does(t.Channels, contract.Send) })
	current := map[string][]*contract.Channel{}
	for _, c := range now.Channels {
		current[c.Service.Name] = append(current[c.Service.Name], c)
	}
	stayed := slices.ContainsFunc(was.Channels, func(c *contract.Channel) bool { return current[c.Service.Name] != nil })
	for _, group := range byService(owners) {
		context := d.serviceContext(group[0].Service, was)
		own := current[context.Service]
		if len(own) > 0 {
			context.home = own[0].Origin
		}
		successor := d.successor(group[0].Service)
		unreadOperations := successor != nil && len(without(successor.Gaps, group[0].Service.Gaps)) > 0
		if slices.Equal(group, own) {
			continue
		}
		if len(own) > 0 && d.compareGaps(gapsOf(group), gapsOf(own), context)[contract.New] {
			if does(group, contract.Send) || !produced[contract.New] {
				d.compareNamesakes(contract.Pair[[]*contract.Channel]{group, own}, context)
			}
			continue
		}
		if !unreadOperations && !d.compareActions(topics, contract.Pair[[]*contract.Channel]{group, own}, context) {
			continue
		}
		switch {
		case len(own) > 0 && (does(own, contract.Send) || !produced[contract.New]):
		case produced[contract.Old] || !stayed && !produced[contract.New]:
			own = now.Owners() // another service took the topic over
			context.home = own[0].Origin
		default:
			continue // a receiver left, or no longer owns the contract
		}
		d.compareChannels(contract.Pair[[]*contract.Channel]{group, own}, now, context)
	}
}

// compareActions reports whether the service's messages are still worth comparing.
func (d *differ) compareActions(topics contract.Pair[*contract.Topic], channels contract.Pair[[]*contract.Channel], context Context) bool {
	sends := contract.Both(channels, func(c []*contract.Channel) bool { return does(c, contract.Send) })
	receives := contract.Both(channels, func(c []*contract.Channel) bool { return does(c, contract.Receive) })
	orphaned := sends[contract.Old] && !does(topics[contract.New].Channels, contract.Send)
	operation := func(side contract.Side, action contract.Action) *contract.Operation {
		ops := operationsOf(channels[side])
		return ops[slices.IndexFunc(ops, func(op *contract.Operation) bool { return op.Action == action })]
	}
	flip := func(from, to contract.Action) contract.Change {
		return flipped(operation(contract.Old, from), operation(contract.New, to), context)
	}
	switch {
	case orphaned && retirable(topics[contract.Old], topics[contract.New]):
		d.add(context, d.retirement(topics[contract.Old], channels[contract.Old][0].Origin))
	case orphaned && receives[contract.New] && !receives[contract.Old]:
		d.add(context, flip(contract.Send, contract.Receive))
	case orphaned:
		d.add(context, contract.Change{
			Kind: contract.ProducerRemoved, Summary: "the last producer, " + channels[contract.Old][0].Service.Name + ", was removed", Old: operation(contract.Old, contract.Send).Origin,
			Forward: contract.Effect{Reason: "consumers wait for messages that never come"},
		})
	case receives[contract.Old] && !sends[contract.Old] && sends[contract.New] && !receives[contract.New]:
		d.add(context, flip(contract.Receive, contract.Send))
	default:
		for action, has := range map[contract.Action]contract.Pair[bool]{contract.Send: sends, contract.Receive: receives} {
			if has[contract.New] && !has[contract.Old] {
				d.add(context, contract.Change{
					Kind: contract.OperationAdded, After: string(action), Summary: "an operation to " + string(action) + " was added", New: operation(contract.New, action).Origin,
				})
			}
		}
		return true
	}
	return false
}

func flipped(was, now *contract.Operation, context Context) contract.Change {
	return contract.Change{
		Kind: contract.ActionFlipped, Before: string(was.Action), After: string(now.Action), Old: was.Origin, New: now.Origin,
		Summary: fmt.Sprintf("the action of %s changed from %s to %s", context.Service, was.Action, now.Action),
		Forward: contract.Effect{Reason: "the services at the other end expect messages to flow the old way"},
	}
}

func operationsOf(channels []*contract.Channel) (ops []*contract.Operation) {
	for _, c := range channels {
		ops = append(ops, c.Operations...)
	}
	return ops
}

func (d *differ) compareChannels(channels contract.Pair[[]*contract.Channel], now *contract.Topic, context Context) {
	d.compareProtocols(channels, context)
	d.compareParameters(channels, context)
	d.compareRoutes(channels, d.compareMessages(channels, context), now, context)
}

func serverProtocols(c *contract.Channel) (protocols []contract.Text) {
	for _, server := range c.Servers {
		protocols = append(protocols, server.Protocol)
	}
	return protocols
}

func familiesOf(channels contract.Pair[[]*contract.Channel], protocols func(*contract.Channel) []contract.Text) contract.Pair[map[string]contract.Origin] {
	return contract.Both(channels, func(channels []*contract.Channel) map[string]contract.Origin {
		found := map[string]contract.Origin{}
		for _, c := range channels {
			for _, protocol := range slices.Backward(protocols(c)) {
				if protocol.Value != "" {
					found[contract.Family(protocol.Value)] = protocol.Origin
				}
			}
		}
		return found
	})
}

func (d *differ) compareProtocols(channels contract.Pair[[]*contract.Channel], context Context) {
	families := familiesOf(channels, serverProtocols)
	if len(families[contract.Old]) == 0 || len(families[contract.New]) == 0 {
		// Bindings are optional, so they show another protocol only if none of them stays.
		families = familiesOf(channels, func(c *contract.Channel) []contract.Text { return c.Protocols })
		for family := range families[contract.Old] {
			if _, stays := families[contract.New][family]; stays {
				return
			}
		}
	}
	names := contract.Both(families, func(f map[string]contract.Origin) []string { return slices.Sorted(maps.Keys(f)) })
	for _, was := range names[contract.Old] {
		if len(names[contract.New]) == 0 || slices.Contains(names[contract.New], was) {
			continue
		}
		fresh := max(0, slices.IndexFunc(names[contract.New], func(name string) bool { return !slices.Contains(names[contract.Old], name) }))
		after := strings.Join(names[contract.New], " and ")
		d.add(context, contract.Change{
			Kind: contract.ProtocolChanged, Before: was, After: after, Old: families[contract.Old][was], New: families[contract.New][names[contract.New][fresh]],
			Summary: fmt.Sprintf("the protocol changed from %s to %s", was, after), Forward: contract.Effect{Reason: "clients of the old protocol are cut off"},
		})
	}
}
