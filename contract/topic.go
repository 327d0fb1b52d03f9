package contract

import "slices"

// Topic is an address on the wire, with every service's view of it.
type Topic struct {
	ID string
	// Name is the address, or the key of a channel that has none.
	Name     string
	Channels []*Channel
}

// Producers returns one sending operation for each service, in path order.
func (t *Topic) Producers() []*Operation { return t.operations(Send) }

// Consumers returns one receiving operation for each service, in path order.
func (t *Topic) Consumers() []*Operation { return t.operations(Receive) }

func (t *Topic) operations(action Action) []*Operation {
	var found []*Operation
	seen := map[string]bool{}
	for _, channel := range t.Channels {
		for _, op := range channel.Operations {
			if op.Action == action && !seen[op.Service()] {
				seen[op.Service()] = true
				found = append(found, op)
			}
		}
	}
	return found
}

// Owners returns the channels whose schemas are the contract: those of the producing services, or
// all of them when the catalog has no producer.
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
	return slices.DeleteFunc(slices.Clone(t.Channels), func(c *Channel) bool { return !producing[c.Service.Name] })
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
