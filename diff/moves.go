package diff

import (
	"fmt"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/match"
)

// findMoves pairs the channels that left their documents with those that are new to the catalog.
// For a channel with an address, that only chooses the wording of its removal.
func (d *differ) findMoves() {
	var lists contract.Pair[[]*contract.Channel]
	for _, now := range d.head.Services {
		if d.lineage.predecessors[now] == now || now.Foreign() {
			continue
		}
		for _, c := range now.Channels {
			if !d.meets(d.base, c, nil) {
				d.fresh[c] = true
				lists[contract.New] = append(lists[contract.New], c)
			}
		}
	}
	if len(lists[contract.New]) == 0 {
		return
	}
	for _, was := range d.base.Services {
		now := d.lineage.successors[was]
		for _, c := range was.Channels {
			if now != was && !d.meets(d.head, c, now) {
				lists[contract.Old] = append(lists[contract.Old], c)
			}
		}
	}
	pairs, _ := match.Pairs(lists, d.moveSteps()...)
	for _, pair := range pairs {
		d.moves[pair[contract.Old]] = pair[contract.New]
	}
}

// meets reports whether a catalog, or one of its documents, has a channel that meets another.
func (d *differ) meets(catalog *contract.Catalog, c *contract.Channel, document *contract.Service) bool {
	return slices.ContainsFunc(c.Destinations, func(to *contract.Destination) bool {
		key := place{catalog, to.Key()}
		documents, known := d.declarers[key]
		if !known {
			documents = map[*contract.Service]bool{}
			for _, met := range catalog.At(to) {
				documents[met.Channel.Service] = true
			}
			d.declarers[key] = documents
		}
		return documents[document] || document == nil && len(documents) > 0
	})
}

// place is a destination, by its key, in one catalog.
type place struct {
	catalog *contract.Catalog
	key     string
}

func (d *differ) moveSteps() []match.Step[*contract.Channel] {
	type channel = *contract.Channel
	within := func(key func(channel) any) func(channel) any {
		return func(c channel) any {
			document := c.Service
			if now := d.lineage.successors[document]; now != nil {
				document = now
			}
			if key(c) == nil {
				return nil
			}
			return [2]any{document, key(c)}
		}
	}
	content := func(c channel) any {
		if len(c.Messages) == 0 {
			return nil
		}
		return contentOf(c)
	}
	withRoles := func(key func(channel) any) func(channel) any {
		return func(c channel) any {
			if key(c) == nil {
				return nil
			}
			return [2]any{rolesOf(c), key(c)}
		}
	}
	key := func(c channel) any { return c.Key }
	// Only a channel that had no address can live on in another document under another name.
	unaddressed := func(likeness func(was, now channel) float64) func(was, now channel) float64 {
		return func(was, now channel) float64 {
			if !isUnaddressed(was) || !d.lineage.mayInherit(was.Service, now.Service) {
				return 0
			}
			return likeness(was, now)
		}
	}
	always := func(_, _ channel) float64 { return 1 }
	resembling := func(was, now channel) float64 {
		pairs, _ := match.Pairs(kindLists{d.kinds.of(was), d.kinds.of(now)}, match.Step[*kind]{Likeness: alike})
		return float64(len(pairs))
	}
	anyChannel := withRoles(func(channel) any { return true })
	return []match.Step[channel]{
		match.By(within(withRoles(key))),
		match.By(within(withRoles(content))),
		match.By(within(key)),
		match.By(within(content)),
		{Key: within(anyChannel), Likeness: unaddressed(resembling)},
		{Key: withRoles(key), Likeness: unaddressed(resembling)},
		{Key: withRoles(content), Likeness: unaddressed(always)},
	}
}

// isUnaddressed reports whether nothing names the place where a channel's messages go.
func isUnaddressed(c *contract.Channel) bool {
	return c.Destinations[0].Address.Private || c.Destinations[0].Reply
}

// followPrivateChannels finds the counterpart of a party whose channels have no address, so that
// a new key, title or request is no change of place.
func (m *meeting) followPrivateChannels(was *party) {
	var channels []*contract.Channel
	for _, c := range m.heldBy(was) {
		switch moved := m.moves[c]; {
		case !isUnaddressed(c):
		case moved != nil:
			channels = append(channels, viewsOf(moved)...)
		default: // it may still answer other requests
			successor := m.lineage.successors[was.service]
			ofAnother := func(now *contract.Channel) bool { return now.Service != successor }
			channels = append(channels, slices.DeleteFunc(m.head.Meeting(c), ofAnother)...)
		}
	}
	m.adopt(was, channels)
}

// adopt seats channels from elsewhere as the counterpart of a party.
func (m *meeting) adopt(was *party, channels []*contract.Channel) {
	if len(channels) == 0 {
		return
	}
	for _, c := range channels {
		delete(m.fresh, c)
	}
	was.counterpart = &party{service: channels[0].Service, channels: channels, does: rolesOf(channels...), counterpart: was}
	m.parties[contract.New] = append(m.parties[contract.New], was.counterpart)
	m.audience[contract.New] = append(m.audience[contract.New], channels...)
}

// nameReplacement words the removal of a topic as the change of address that it seems to be.
func (m *meeting) nameReplacement(was *contract.Channel, change contract.Change) contract.Change {
	name := m.context(was, nil).Topic
	switch now := m.moves[was]; {
	case m.meets(m.head, was, m.lineage.successors[was.Service]) && was.Destinations[0].Address.IsPattern():
		change.Before = m.held[was][0].Address.String()
		change.Summary = "topic " + change.Before + " was removed"
	case now == nil:
	case now.Destinations[0].Address.Private:
		change.Summary, change.New = "topic "+name+" lost its address", now.Origin
	case m.fresh[now]:
		delete(m.fresh, now)
		change.After, change.New = now.Address, now.Origin
		change.Summary = fmt.Sprintf("topic %s was replaced by %s", name, now.Name())
	}
	return change
}

// noteNewTopics lists the topics that the base does not have in any form.
func (d *differ) noteNewTopics() {
	if len(d.fresh) == 0 {
		return
	}
	for _, topic := range d.head.Topics() {
		owner := topic.Owners()[0]
		if !d.fresh[owner] {
			continue
		}
		context := Context{
			Channel: owner, Topic: topic.Name, Service: owner.ServiceName(), File: owner.Service.Path,
			Paths:  contract.Pair[string]{contract.New: owner.Service.Path},
			Policy: d.policyFor(topic.Name, owner.Service.Path),
		}
		d.add(context, OfTopic, contract.Change{
			Kind: contract.TopicAdded, Summary: "topic " + topic.Name + " was added", New: owner.Origin,
		})
	}
}
