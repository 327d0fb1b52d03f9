package diff

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// compare holds a kind of head against the one of the base that it is linked to.
func (c *census) compare(l link) {
	was, now := l.was, l.now
	context := c.about(was, c.parties[now.channel])
	context.joins, context.peer = l.joins, l.peer
	context.several = context.several || isReplaced(was, now)
	payloads := contract.Pair[contract.Schema]{was.payload(), now.payload()}
	if l.whole {
		payloads = contract.Pair[contract.Schema]{was.message.Payload, now.message.Payload}
		c.takeWhole(l, &context)
	}
	c.keep(context)
	if was.message == now.message {
		return
	}
	switch {
	case was.sent != nil:
		context.readers = func() []Reading { return c.readersOf(l) }
	case was.received == nil:
	case l.joins && context.Policy.Mode != None:
		// The contract passes to the first sender, whose messages the receiver of the base must read.
		context.Policy.Mode, context.peer = Forward, true
	case now.sent == nil && c.isCopyInHead(now) && c.joined[was]:
		return // it has become a consumer's own copy
	case now.received == nil && now.sent != nil && now == c.own[was]:
		c.add(context, Altered, flipped(was.received, now.sent))
	}
	c.compareMessage(contract.Pair[*contract.Message]{was.message, now.message}, payloads, context)
	c.compareKindMarks(l, context)
	if was.branch == nil && was.payload() != nil && !l.whole && !l.joins && c.kinds.isContested(now) {
		context.Part = contract.Payload
		for _, change := range overlap(was.payload(), now, contract.CompareOptions{ContentModel: context.Policy.ContentModel}) {
			c.add(context, Altered, change)
		}
	}
}

// isReplaced reports whether a message has another type, which is more than its old one renamed.
func isReplaced(was, now *kind) bool {
	return was.typeName() != now.typeName() && sharedFields(was, now) < len(was.fields)
}

// takeWhole makes a context that of all the kinds of a union.
func (c *census) takeWhole(l link, context *Context) {
	context.unions = l.was.branch != nil && l.now.branch != nil
	context.whole = true
	for _, k := range c.siblings(l.was) {
		c.account.settle(k.promise(), Kept)
		if c.own[k] == nil || c.own[k].digest() != k.digest() {
			context.branches = append(context.branches, k)
		}
	}
}

// readersOf returns head's consumers' own copies of the kind that a link leads to. Those of only
// some of its addresses count too.
func (c *census) readersOf(l link) []Reading {
	if c.readings == nil {
		c.readings = map[entry][]Reading{}
		for _, consumer := range c.listeners() {
			for _, r := range c.kinds.readings(c.senders, consumer).All {
				c.readings[r.sent.entry()] = append(c.readings[r.sent.entry()], r)
			}
		}
	}
	return slices.DeleteFunc(slices.Concat(c.readings[l.now.entry()], c.absorbedReaders(l)), func(r Reading) bool {
		return r.copied.received == nil || r.sent != l.now && !l.whole
	})
}

// compareCopy accounts for a consumer's own copy of a kind. It may change freely, except in what it
// says of the key and the correlation, which are the topic's in whichever document they stand.
func (c *census) compareCopy(was *kind) {
	c.account.settle(was.promise(), Exempt)
	now := c.own[was]
	original := &contract.Message{}
	if k, _ := c.sent().closest(was); k != nil {
		original = k.message
		c.compareFirstStated(was, k)
	}
	if now == nil || now.message == was.message {
		return
	}
	context := c.about(was, c.parties[now.channel])
	messages := contract.Pair[*contract.Message]{was.message, now.message}
	for _, change := range locationChanges(messages) {
		agrees := change.After == original.Correlation.Expression() || change.After == original.PartitionKey.Expression()
		if change.After != "" && !agrees {
			c.add(context, Altered, change)
		}
	}
	if original.Key == nil && now.message.Key != nil {
		c.comparePart(messages, contract.Key, schemasOf(messages, contract.Key), context)
	}
}

// compareFirstStated holds what a sender newly says of the key and the correlation against what
// only a consumer's copy said before.
func (c *census) compareFirstStated(copied, sent *kind) {
	now := c.own[sent]
	if now == nil || now.message == sent.message {
		return
	}
	said := contract.Message{Origin: copied.message.Origin}
	if sent.message.Correlation.Part == "" {
		said.Correlation = copied.message.Correlation
	}
	if sent.message.PartitionKey.Part == "" {
		said.PartitionKey = copied.message.PartitionKey
	}
	if sent.message.Key == nil && now.message.Key != nil {
		said.Key, said.StringKey = copied.message.Key, copied.message.StringKey
	}
	context := c.about(sent, c.parties[now.channel])
	messages := contract.Pair[*contract.Message]{&said, now.message}
	for _, change := range locationChanges(messages) {
		if change.After != "" {
			c.add(context, Altered, change)
		}
	}
	c.comparePart(messages, contract.Key, schemasOf(messages, contract.Key), context)
}

func (c *census) noteLost(was *kind) {
	owner := c.parties[was.channel]
	change := contract.Change{
		Kind: contract.MessageRemoved, Before: was.label(), Summary: was.describe() + " was removed",
		Old: was.place(), Forward: loss(losses[contract.MessageRemoved]),
	}
	context := c.about(was, owner.counterpart)
	context.Retirement = c.retirementOfKind(was)
	if context.Retirement.Obstacle == NoObstacle {
		change = retired(change, contract.Retired, c.unreadListener(c.channels[contract.New]))
		c.record(Change{Change: change, Context: context, Edit: Removed, Cause: contract.MessageRemoved})
		return
	}
	edit := Removed
	if now := c.own[was]; now != nil {
		edit, change.Summary = Altered, was.describe()+" is no longer sent"
		if was.sent == nil {
			change.Summary, change.Forward = was.describe()+" is no longer received", loss("whoever sends it is not heard")
		}
		c.compare(link{was: was, now: now})
	}
	c.add(context, edit, change)
}
