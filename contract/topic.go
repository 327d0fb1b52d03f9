package contract

import (
	"cmp"
	"slices"
)

// Topic is a place on a broker, with every service's view of it. A channel that leaves a part of
// its destination open belongs to each topic that it may mean.
type Topic struct {
	// Name is the address, or the key of a channel that has none.
	Name string
	// Destination is that of the channel which says most about the place.
	Destination *Destination
	Channels    []*Channel
}

// Producers returns one sending operation for each service, in path order.
func (t *Topic) Producers() []*Operation { return Operations(t.Channels, Send) }

// Consumers returns one receiving operation for each service, in path order.
func (t *Topic) Consumers() []*Operation { return Operations(t.Channels, Receive) }

// Operations returns, for each service, its first operation with an action on some channels.
func Operations(channels []*Channel, action Action) []*Operation {
	var found []*Operation
	seen := map[string]bool{}
	for _, channel := range channels {
		for _, op := range channel.Operations {
			if op.Action == action && !seen[op.Service()] {
				seen[op.Service()] = true
				found = append(found, op)
			}
		}
	}
	return found
}

// Owners returns the channels of the producing services, or all of them when there is no producer.
func (t *Topic) Owners() []*Channel {
	if len(t.Channels) == 1 {
		return t.Channels
	}
	producing := map[string]bool{}
	for _, op := range t.Producers() {
		producing[op.Service()] = true
	}
	if len(producing) == 0 {
		return t.Channels
	}
	return slices.DeleteFunc(slices.Clone(t.Channels), func(c *Channel) bool { return !producing[c.ServiceName()] })
}

// Messages returns the messages of channels, each once.
func Messages(channels []*Channel) []*Message {
	if len(channels) == 1 {
		return channels[0].Messages
	}
	var messages []*Message
	seen := map[*Message]bool{}
	for _, channel := range channels {
		for _, message := range channel.Messages {
			if !seen[message] {
				seen[message] = true
				messages = append(messages, message)
			}
		}
	}
	return messages
}

// groupTopics divides the declarations of one address into topics.
func groupTopics(declarations []Declaration) []*Topic {
	if len(declarations) == 1 {
		return []*Topic{newTopic(declarations[0])}
	}
	// Those that say most found the topics, and the others join each that they may mean.
	founders := slices.Clone(declarations)
	slices.SortStableFunc(founders, func(a, b Declaration) int { return b.precision() - a.precision() })
	var topics []*Topic
	for _, founder := range founders {
		meets := func(t *Topic) bool { return t.Destination.Overlap(founder.Destination) != Apart }
		if !slices.ContainsFunc(topics, meets) {
			topics = append(topics, newTopic(founder))
		}
	}
	for _, topic := range topics {
		topic.Channels = nil
		for _, each := range declarations {
			if topic.Destination.Overlap(each.Destination) != Apart {
				topic.Channels = append(topic.Channels, each.Channel)
			}
		}
		topic.Channels = slices.Compact(topic.Channels)
	}
	return topics
}

func newTopic(first Declaration) *Topic {
	return &Topic{Name: first.Name(), Destination: first.Destination, Channels: []*Channel{first.Channel}}
}

// Declaration is a channel at one of its destinations.
type Declaration struct {
	Channel     *Channel
	Destination *Destination
}

// Name returns the address that the channel has there, or its key if it has none.
func (d Declaration) Name() string {
	if d.Channel.OtherAddress != "" && d.Destination.Address.Template == TemplateOf(d.Channel.OtherAddress) {
		return d.Channel.OtherAddress
	}
	return cmp.Or(d.Channel.Address, d.Channel.Key)
}

// precision is higher the less a declaration leaves open.
func (d Declaration) precision() int {
	count := len(d.Destination.Parts)
	if len(d.Destination.Protocols) == 1 {
		count++
	}
	if d.Destination.Address.ListsValues() {
		count++
	}
	return count
}
