package diff

import (
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// newcomers returns the kinds of head that are contracts and that their documents did not have.
func (c *census) newcomers() (kinds []*kind) {
	for _, p := range c.meeting.parties[contract.New] {
		if p.outdated || c.isDraft(p) {
			continue
		}
		answers := p.counterpart != nil && c.holds(p.counterpart) && c.answersFor(p.counterpart)
		for _, k := range c.kinds.of(p.channels...) {
			if c.continuing[k] || c.placed[k] {
				continue
			}
			if k.sent != nil || answers && !c.isCopyInHead(k) && !c.wasCopy(k) {
				kinds = append(kinds, k)
			}
		}
	}
	return kinds
}

func (c *census) isCopyInHead(k *kind) bool {
	copies, known := c.copiesInHead[k.channel]
	if !known {
		copies = c.kinds.copiesIn(c.senders, k.channel)
		c.copiesInHead[k.channel] = copies
	}
	return copies[k]
}

// holdNewcomers links each new declaration to the kind of the base that nothing tells it from.
func (c *census) holdNewcomers(promised []*kind) {
	newcomers := c.newcomers()
	if len(newcomers) == 0 {
		return
	}
	// entries holds the kinds of the base that each channel of head has an entry for.
	entries := map[*contract.Channel]map[*kind]bool{}
	note := func(was, now *kind) {
		if entries[now.channel] == nil {
			entries[now.channel] = map[*kind]bool{}
		}
		entries[now.channel][was] = true
	}
	for _, l := range c.links {
		note(l.was, l.now)
	}
	index := newKindIndex(promised)
	for _, sure := range []bool{true, false} {
		for _, now := range newcomers {
			candidates := index.near(now, func(was *kind) bool {
				ownLeftover := !c.placed[was] && c.parties[was.channel].counterpart == c.parties[now.channel]
				sameEntry := (entries[now.channel][was] || c.hasTwinIn(entries[now.channel], was)) && !isVariant(now, was)
				onlyReads := now.sent == nil && was.sent != nil
				nowApart := c.own[was] != nil && namedApart(c.own[was], now) // the change has named both
				draft := c.Varies && c.isOnlyExempt(was.channel.Service, now.channel.Service)
				return !draft && !nowApart && !c.placed[now] && !sameEntry && !ownLeftover && !onlyReads && !c.isOwnDeadLetter(was, now)
			})
			if was, known := closest(now, candidates); was != nil && (known || !sure) {
				was = sentForm(was, now, candidates)
				c.link(link{was: was, now: now, joins: true})
				note(was, now)
			}
		}
	}
}

// sentForm returns the kind that a new sender must keep to. Where the closest is only a reader's
// copy of one that is sent, that is the one that is sent.
func sentForm(closest, now *kind, candidates []*kind) *kind {
	if now.sent == nil || closest.sent != nil {
		return closest
	}
	for _, sent := range kindsWhere(candidates, isSent) {
		if !toldApart(sent, closest) && !toldApart(sent, now) && isIdentified(sent, closest, nil) {
			return sent
		}
	}
	return closest
}

// hasTwinIn reports whether another document declares the same kind, and that is among some.
func (*census) hasTwinIn(kinds map[*kind]bool, was *kind) bool {
	for other := range kinds {
		if other.channel != was.channel && identification(other, was) > 1 {
			return true
		}
	}
	return false
}

// noteNewKinds reports the kinds that consumers of the topic have not seen before.
func (c *census) noteNewKinds(promised []*kind) {
	if len(promised) == 0 {
		return // stating a message for the first time only documents it
	}
	firstOwn := map[*party]*kind{}
	for _, k := range slices.Backward(promised) {
		firstOwn[c.parties[k.channel].counterpart] = k
	}
	for _, now := range c.newcomers() {
		// A kind that the base has at a neighbouring address is compared there.
		neighbours := c.sent().near(now, func(k *kind) bool { return c.held[k.channel] == nil })
		if _, sure := closest(now, neighbours); sure {
			continue
		}
		party := c.parties[now.channel]
		first := cmp.Or(firstOwn[party], promised[0])
		context := c.context(first.channel, party)
		context.promise = promise{}
		change := contract.Change{
			Kind: contract.MessageAdded, After: now.label(), Summary: now.describe() + " was added",
			New: now.place(), Forward: loss(losses[contract.MessageAdded]),
		}
		if (first.branch != nil || now.branch != nil) && len(first.channel.Messages) == 1 && now.sent != nil {
			change.Forward = contract.Effect{Verdict: contract.Breaks, Reason: "the topic had one schema, which has no branch for it"}
		}
		c.add(context, Added, change)
	}
}
