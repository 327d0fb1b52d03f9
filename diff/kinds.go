package diff

import (
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
)

// link says that a kind of head is held against one of the base.
type link struct {
	was, now *kind
	// joins is set when the base's kind also lives on without it.
	joins bool
	// peer is set when another service sent it already, so that only what it lacks is a loss.
	peer bool
	// whole is set when it stands for all the kinds of the two messages, which are compared as schemas.
	whole bool
}

// census is what became of the kinds of message in one meeting.
type census struct {
	*meeting
	links []link
	// own holds the kind that each of the base's became in its own document.
	own map[*kind]*kind
	// origins is the reverse of own.
	origins map[*kind][]*kind
	// continuing holds the kinds of head that go on doing what they did in their own documents.
	continuing map[*kind]bool
	// placed holds the kinds of either side that are known not to be lost or new.
	placed  map[*kind]bool
	parties map[*contract.Channel]*party
	// joined holds the kinds of the base that a further declaration is held against.
	joined map[*kind]bool
	// taken holds the kinds of head that some entry of a channel of the base is linked to.
	taken map[claim]bool
	// senders are head's channels that send, and copiesInHead caches which kinds are copies of theirs.
	senders      []*contract.Channel
	copiesInHead map[*contract.Channel]map[*kind]bool
	// copyDigests caches the digests of the base's copies.
	copyDigests map[uint64]bool
	// readings caches how head's consumers read each message that is sent.
	readings map[entry][]Reading
	// current finds kinds of head, and sent those that the base sends.
	current, sent func() *kindIndex
	// tags returns the paths of the constants that tell those apart.
	tags func() map[string]bool
}

// claim is a kind of head, as taken by one of the entries that a channel sends, or of the others.
type claim struct {
	by   *contract.Channel
	sent bool
	now  *kind
}

func claimOf(was, now *kind) claim { return claim{was.channel, isSent(was), now} }

func newCensus(m *meeting) *census {
	c := &census{
		meeting:      m,
		own:          map[*kind]*kind{},
		origins:      map[*kind][]*kind{},
		continuing:   map[*kind]bool{},
		placed:       map[*kind]bool{},
		parties:      map[*contract.Channel]*party{},
		joined:       map[*kind]bool{},
		taken:        map[claim]bool{},
		senders:      sendersOf(m.audience[contract.New]),
		copiesInHead: map[*contract.Channel]map[*kind]bool{},
	}
	c.current = sync.OnceValue(func() *kindIndex { return newKindIndex(m.kinds.of(m.audience[contract.New]...)) })
	c.sent = sync.OnceValue(func() *kindIndex { return newKindIndex(kindsWhere(m.kinds.of(m.audience[contract.Old]...), isSent)) })
	c.tags = sync.OnceValue(func() map[string]bool { return tagsOf(c.sent().all) })
	for _, p := range slices.Concat(m.parties[:]...) {
		for _, channel := range p.channels {
			c.parties[channel] = p
		}
	}
	return c
}

// compareKinds treats the kinds of message of each side as a set. Each of the base's must live on,
// and each of head's is held against the one that a reader of the base would take it for.
func (m *meeting) compareKinds(present []*party) {
	c := newCensus(m)
	for _, was := range m.parties[contract.Old] {
		c.pairWithOwn(was)
	}
	folded := map[*party]bool{}
	for _, was := range present {
		folded[was] = c.foldRegrouped(was)
	}
	var promised []*kind
	for _, was := range present {
		for _, k := range m.kinds.of(m.heldBy(was)...) {
			if m.copies[k] {
				c.compareCopy(k)
				continue
			}
			promised = append(promised, k)
			if !folded[was] {
				c.follow(k)
			}
		}
	}
	c.holdNewcomers(promised)
	c.fold()
	links := map[*party][]link{}
	for _, l := range c.links {
		c.compare(l)
		links[c.parties[l.was.channel]] = append(links[c.parties[l.was.channel]], l)
	}
	for _, was := range present {
		c.finish(was, links[was])
	}
	c.noteNewKinds(promised)
}

func (c *census) pairWithOwn(was *party) {
	if was.counterpart == nil {
		return
	}
	lists := kindLists{c.kinds.of(was.channels...), c.kinds.of(was.counterpart.channels...)}
	var pairs []contract.Pair[*kind]
	if slices.Equal(was.channels, was.counterpart.channels) {
		for _, k := range lists[contract.Old] {
			pairs = append(pairs, contract.Pair[*kind]{k, k})
		}
	} else {
		pairs = pairWithin(lists)
	}
	for _, pair := range pairs {
		before, after := pair[contract.Old], pair[contract.New]
		c.own[before], c.origins[after] = after, append(c.origins[after], before)
		c.continuing[after] = c.continuing[after] || after.sent == nil || before.sent != nil
		c.became[before.message] = append(c.became[before.message], after.message)
	}
}

// pairWithin pairs the kinds of one document. Where it has several channels at the place, what it
// sends is paired first, so that a copy for receiving cannot stand in for that.
func pairWithin(lists kindLists) []contract.Pair[*kind] {
	mixed := func(kinds []*kind) bool {
		return slices.ContainsFunc(kinds, isSent) && len(kindsWhere(kinds, isSent)) < len(kinds)
	}
	spread := func(kinds []*kind) bool { return len(kinds) > 0 && kinds[0].channel != kinds[len(kinds)-1].channel }
	if !slices.ContainsFunc(lists[:], mixed) || !slices.ContainsFunc(lists[:], spread) {
		pairs, _ := pairVersions(lists)
		return pairs
	}
	pairs, left := pairVersions(contract.Both(lists, func(kinds []*kind) []*kind { return kindsWhere(kinds, isSent) }))
	for side, kinds := range lists {
		left[side] = append(left[side], kindsWhere(kinds, func(k *kind) bool { return !isSent(k) })...)
	}
	more, _ := pairVersions(left)
	return append(pairs, more...)
}

// carriesOn reports whether a kind of head does what one of the base did.
func carriesOn(now, was *kind) bool {
	if was.sent != nil {
		return now.sent != nil
	}
	return was.received == nil || now.received != nil || now.sent != nil
}

// follow finds where a promised kind lives on: in its own document, in one that newly declares it,
// or with another service that had it too.
func (c *census) follow(was *kind) {
	if now := c.own[was]; now != nil && carriesOn(now, was) {
		c.link(link{was: was, now: now})
		return
	}
	heirs, peers := c.successorsOf(was)
	heir, sure := closest(was, heirs)
	peer, known := closest(was, peers)
	switch {
	case heir != nil && (sure || !known):
		c.link(link{was: was, now: heir})
	case peer == nil || c.isOwnDeadLetter(was, peer):
	case was.sent == nil && known || isIdentified(was, peer, c.tags()) && c.answersAlike(was, peer):
		c.placed[was], c.taken[claimOf(was, peer)] = true, true // the other service has that kind already
		c.account.settle(was.promise(), Kept)
	default:
		c.link(link{was: was, now: peer, peer: true})
	}
}

// successorsOf returns the kinds of head that could carry on one which has left its document: those
// that are newly declared, and those that another service had too.
func (c *census) successorsOf(was *kind) (heirs, peers []*kind) {
	owner := c.parties[was.channel]
	for _, now := range c.current().near(was, func(now *kind) bool { return carriesOn(now, was) }) {
		keeper := c.parties[now.channel]
		hadIt := func(origin *kind) bool { return c.parties[origin.channel] == keeper.counterpart }
		switch {
		case c.taken[claimOf(was, now)]: // two entries of one channel are two kinds
		case !c.mayKeep(owner, keeper) || keeper == owner.counterpart && c.isNeighbour(was, now):
		case !c.continuing[now] || keeper == owner.counterpart:
			heirs = append(heirs, now)
		case owner.does == 0 && now.sent == nil && now.received != nil: // to listen is not to declare
		case c.isTwin(owner, keeper) && slices.ContainsFunc(c.origins[now], hadIt):
		case !c.suitsANeighbour(was, now):
			peers = append(peers, now)
		}
	}
	return heirs, peers
}

// isNeighbour reports whether a kind of head is what another entry of the same channel became, or
// else was left over by the pairing within its document.
func (c *census) isNeighbour(was, now *kind) bool {
	return !c.continuing[now] || slices.ContainsFunc(c.origins[now], func(other *kind) bool {
		return other != was && claimOf(other, now) == claimOf(was, now)
	})
}

// suitsANeighbour reports whether another service's kind is rather some other entry of a channel.
func (c *census) suitsANeighbour(was, peer *kind) bool {
	neighbour, _ := closest(peer, c.sent().near(peer, func(k *kind) bool { return k.channel == was.channel }))
	return neighbour != nil && identification(peer, neighbour) > identification(peer, was)
}

// answersAlike reports whether a kind of head is another service's, and is guarded as one of the base was.
func (c *census) answersAlike(was, peer *kind) bool {
	own, other := was.channel.Service, peer.channel.Service
	name := was.channel.Name()
	ofAnother := !other.Foreign() && peer.channel.ServiceName() != was.channel.ServiceName()
	return ofAnother && c.policyFor(name, other.Path).Mode == c.policyFor(name, own.Path).Mode
}

// isOwnDeadLetter reports whether two senders' messages are different kinds only because they are
// dead letters, which each sender shapes by itself.
func (c *census) isOwnDeadLetter(a, b *kind) bool {
	unnamed := a.statedName() == "" || b.statedName() == ""
	otherSender := a.channel.ServiceName() != b.channel.ServiceName() && a.sent != nil && b.sent != nil
	return unnamed && otherSender && c.IsDeadLetter != nil && c.IsDeadLetter(a.channel) && a.digest() != b.digest()
}

func (c *census) link(l link) {
	c.links = append(c.links, l)
	c.placed[l.now], c.taken[claimOf(l.was, l.now)] = true, true
	if l.joins {
		c.joined[l.was] = true
	} else {
		c.placed[l.was] = true
	}
	if c.own[l.was] != l.now {
		c.became[l.was.message] = append(c.became[l.was.message], l.now.message)
	}
}

// finish reports the kinds that a party has lost, and compares its settings.
func (c *census) finish(was *party, links []link) {
	unchanged := was.counterpart != nil && slices.Equal(was.channels, was.counterpart.channels)
	if !unchanged && !c.answersFor(was) {
		c.compareReplies(was)
		return
	}
	lost := kindsWhere(c.kinds.of(c.heldBy(was)...), func(k *kind) bool { return !c.copies[k] && !c.placed[k] })
	hidden := c.mayHide(was)
	for _, k := range lost {
		switch {
		case hidden:
			c.account.settle(k.promise(), Undecided)
			c.account.settle(promise{holder: k.channel}, Undecided)
		case c.isConsumer(was):
			c.account.settle(k.promise(), Exempt) // it may stop receiving, also what nobody sends
		default:
			c.noteLost(k)
		}
	}
	c.compareChannelGaps(was, len(lost) > 0)
	if hidden && slices.ContainsFunc(gapsOf(c.channels[contract.New]), func(gap contract.Gap) bool { return !gap.Message }) {
		c.settle(was, Undecided) // what seems gone of its settings may be in the unread part
		return
	}
	c.compareChannels(was, links)
}

// compareChannels holds the settings of a party against each party of head that carries on or joins
// what it declared.
func (c *census) compareChannels(was *party, links []link) {
	var others []*party
	joins := map[*party]bool{}
	if now := was.counterpart; now != nil && (was.does&sending == 0 || now.does&sending != 0) {
		others = append(others, now)
	}
	for _, l := range links {
		now := c.parties[l.now.channel]
		if !slices.Contains(others, now) {
			others, joins[now] = append(others, now), l.joins
		}
	}
	if len(others) == 0 { // another service had all of it already, or there is no message to follow
		for _, now := range c.keepers(was) {
			others, joins[now] = append(others, now), now.counterpart != nil || now.does != was.does
		}
	}
	for _, now := range others {
		c.compareRoutes(was, now, joins[now])
		if joins[now] || slices.Equal(was.channels, now.channels) {
			continue
		}
		for _, channel := range c.heldBy(was) {
			context := c.context(channel, now)
			c.compareTopicMarks(channel, now, context)
			c.compareParameters(channel, now, context)
			c.compareServers(channel, now, context)
		}
	}
}
