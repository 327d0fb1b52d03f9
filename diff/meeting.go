package diff

import (
	"maps"
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
)

// meeting is a place on a broker, with the channels that each side has there.
type meeting struct {
	*differ
	channels contract.Pair[[]*contract.Channel]
	// held holds the channels of the base that declare this very place, with the destinations by
	// which they do. The others only happen to match it, and are accounted for in their own meetings.
	held map[*contract.Channel][]*contract.Destination

	// places are all those destinations.
	places []*contract.Destination

	// parties are the documents that count on each side: earlier editions are left out.
	parties contract.Pair[[]*party]
	// audience holds their channels.
	audience contract.Pair[[]*contract.Channel]
	// senders are those of the base that send.
	senders []*contract.Channel
	// copies holds the kinds of the base that are no contract, because another service sends them.
	copies map[*kind]bool
}

// party is one document's channels in a meeting, or those of some of the services that it describes.
type party struct {
	service  *contract.Service
	channels []*contract.Channel
	does     roles
	// counterpart is the same document on the other side, if it is in the meeting there.
	counterpart *party
	// outdated is set for an earlier edition in head, which answers only for itself.
	outdated bool
	// grew caches declaresMore.
	grew *bool
}

// hold accounts for all that the base promises at the place.
func (m *meeting) hold() {
	m.seat()
	var answering []*party
	for _, was := range m.parties[contract.Old] {
		if m.holds(was) && m.isStillThere(was) {
			answering = append(answering, was)
		}
	}
	m.compareKinds(answering)
	m.compareTopicSettings()
	m.noteCutOff()
}

// holds reports whether a party of the base promises anything at this place.
func (m *meeting) holds(p *party) bool { return len(m.heldBy(p)) > 0 }

func (m *meeting) heldBy(p *party) []*contract.Channel {
	return slices.DeleteFunc(slices.Clone(p.channels), func(c *contract.Channel) bool { return m.held[c] == nil })
}

func partiesOf(channels []*contract.Channel) (parties []*party, byService map[*contract.Service]*party) {
	byService = map[*contract.Service]*party{}
	for _, c := range channels {
		if byService[c.Service] == nil {
			byService[c.Service] = &party{service: c.Service}
			parties = append(parties, byService[c.Service])
		}
		p := byService[c.Service]
		p.channels, p.does = append(p.channels, c), p.does|rolesOf(c)
	}
	return parties, byService
}

// seat groups the channels by document, leaves earlier editions out, and pairs the two sides.
func (m *meeting) seat() {
	current, inHead := partiesOf(m.channels[contract.New])
	stood := m.seatBase(inHead)
	isNew := func(s *contract.Service) bool { return m.lineage.predecessors[s] == nil }
	// Two documents that stood side by side do not become editions because one's version changes.
	replaced := laterEditions(m.channels[contract.New], isNew, func(later, earlier *contract.Service) bool {
		return !inHead[later].outdated && (!stood[earlier] || !stood[later]) && !m.isOnlyExempt(later, earlier)
	})
	isOut := func(s *contract.Service) bool { return replaced[s] != nil || inHead[s].outdated && !stood[s] }
	m.parties[contract.New] = slices.DeleteFunc(current, func(now *party) bool { return isOut(now.service) })
	m.audience = contract.Both(m.parties, channelsOf)
	kindsInHead := sync.OnceValue(func() *kindIndex { return newKindIndex(m.kinds.of(m.audience[contract.New]...)) })
	for _, was := range m.parties[contract.Old] {
		successor := m.lineage.successors[was.service]
		for replaced[successor] != nil {
			successor = m.partOf(replaced[successor], was, kindsInHead())
		}
		was.counterpart = inHead[successor]
		if was.counterpart == nil && m.holds(was) {
			m.followPrivateChannels(was)
		}
		// Several editions may lead to one document, of which its own predecessor counts.
		now := was.counterpart
		if now != nil && (now.counterpart == nil || m.lineage.predecessors[now.service] == was.service) {
			now.counterpart = was
		}
	}
	m.separateServices()
	m.findCopies()
}

// seatBase seats the base's parties, and returns the documents of head that they became. An earlier
// edition counts only if it is edited: it may be the live document, beside a published copy.
func (m *meeting) seatBase(inHead map[*contract.Service]*party) (stood map[*contract.Service]bool) {
	earlier, _ := partiesOf(m.channels[contract.Old])
	replaced := laterEditions(m.channels[contract.Old], nil, func(later, earlier *contract.Service) bool {
		return !m.isOnlyExempt(later, earlier)
	})
	stood = map[*contract.Service]bool{}
	for _, was := range earlier {
		successor, latest := m.lineage.successors[was.service], replaced[was.service]
		now := inHead[successor]
		if latest != nil && now != nil && compareVersions(successor, latest) < 0 {
			now.outdated = successor.Name == latest.Name || successor.Version.Value == was.service.Version.Value
		}
		if latest != nil && (successor == nil || now != nil && digestOfAll(was) == digestOfAll(now)) {
			m.settle(was, Exempt)
			continue
		}
		stood[successor] = true
		m.parties[contract.Old] = append(m.parties[contract.Old], was)
	}
	return stood
}

// digestOfAll is equal for parties that do the same, with the same messages and settings.
func digestOfAll(p *party) (sum uint64) {
	for _, r := range routesOf(p.channels, nil) {
		route := contract.Mix(contract.Hash(string(r.action())), digestOfSettings(r.settings))
		if r.message != nil {
			route = contract.Mix(route, contract.Mix(digestOf(r.message, r.message.Payload), settingsDigest(r.message)))
		}
		sum += route
	}
	return sum
}

// isOnlyExempt reports whether no mode guards a document here, while one guards another. It then
// neither replaces that one nor takes anything over, so that an exemption does not spread.
func (m *meeting) isOnlyExempt(document, other *contract.Service) bool {
	topic := m.channels[contract.Old][0].Name()
	return m.policyFor(topic, document.Path).Mode == None && m.policyFor(topic, other.Path).Mode != None
}

// isDraft reports whether a party of head is exempt, beside some of the base that is guarded.
func (m *meeting) isDraft(now *party) bool {
	guarded := func(was *party) bool { return m.isOnlyExempt(now.service, was.service) }
	if !m.Varies || now.counterpart != nil && guarded(now.counterpart) { // it answers for what it was
		return false
	}
	return slices.ContainsFunc(m.parties[contract.Old], guarded)
}

// partOf returns the document of an edition that goes on with a party's messages, since an edition
// may be split over several.
func (m *meeting) partOf(edition *contract.Service, was *party, current *kindIndex) *contract.Service {
	for _, k := range m.kinds.of(was.channels...) {
		now, _ := closest(k, current.near(k, func(now *kind) bool {
			part := now.channel.Service
			return part.Name == edition.Name && part.Version.Value == edition.Version.Value && !part.Foreign() && carriesOn(now, k)
		}))
		if now != nil {
			return now.channel.Service
		}
	}
	return edition
}

func (m *meeting) findCopies() {
	m.copies = map[*kind]bool{}
	channels := m.audience[contract.Old]
	m.senders = sendersOf(channels)
	for _, c := range channels {
		maps.Copy(m.copies, m.kinds.copiesIn(m.sendersTo(c), c))
	}
}

// sendersTo returns the channels of the base that send to a channel here. Those of an address with
// a wildcard or an open parameter may spell it out.
func (m *meeting) sendersTo(c *contract.Channel) []*contract.Channel {
	if m.held[c] != nil && m.held[c][0].Address.IsOpen() {
		return sendersOf(Current(m.base.Meeting(c), nil))
	}
	return m.senders
}

// listeners returns the channels of head that receive here, if only from some of the addresses.
func (m *meeting) listeners() (channels []*contract.Channel) {
	seen := map[*contract.Channel]bool{}
	for _, c := range m.channels[contract.New] {
		seen[c] = true
	}
	all := slices.Clone(m.audience[contract.New])
	for _, to := range m.places {
		for _, met := range m.head.At(to) {
			if !seen[met.Channel] {
				seen[met.Channel] = true
				all = append(all, met.Channel)
			}
		}
	}
	return slices.DeleteFunc(all, func(c *contract.Channel) bool { return !c.Does(contract.Receive) })
}

func sendersOf(channels []*contract.Channel) []*contract.Channel {
	return slices.DeleteFunc(slices.Clone(channels), func(c *contract.Channel) bool { return !c.Does(contract.Send) })
}

func channelsOf(parties []*party) (channels []*contract.Channel) {
	for _, p := range parties {
		channels = append(channels, p.channels...)
	}
	return channels
}

// settle gives one fate to all that a party of the base promises here.
func (m *meeting) settle(p *party, fate Fate) {
	for _, c := range m.heldBy(p) {
		m.settleChannel(c, fate)
	}
}
