package diff

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// The sides are paired by document, so the names that x-service gives cannot change what is compared
// with what. They only decide who answers for it.

// separateServices gives a party of their own to the services of a document that do not answer for
// the topic, so that they are as free as in documents of their own.
func (m *meeting) separateServices() {
	for _, was := range m.parties[contract.Old] {
		if len(servicesOf(was.channels)) > 1 {
			m.separateConsumers(was)
			m.separateLeavers(was)
		}
	}
}

// separateConsumers parts the services that send nothing here from those that do.
func (m *meeting) separateConsumers(was *party) {
	senders := servicesOf(sendersOf(was.channels))
	consumers := m.separate(contract.Old, was, func(service string) bool { return !senders[service] })
	now := was.counterpart
	if consumers == nil || now == nil {
		return
	}
	sendersNow := servicesOf(sendersOf(now.channels))
	consumes := func(service string) bool { return !senders[service] && !sendersNow[service] }
	consumers.counterpart = m.separate(contract.New, now, consumes)
	if consumers.counterpart != nil {
		consumers.counterpart.counterpart = consumers
	} else if consumes(now.channels[0].ServiceName()) && len(sendersNow) == 0 { // only they are left
		was.counterpart, consumers.counterpart, now.counterpart = nil, now, consumers
	}
}

// separateLeavers parts the services that have left the topic from those that stay. Where head has
// a new name, they may only have been renamed.
func (m *meeting) separateLeavers(was *party) {
	if was.counterpart == nil {
		return
	}
	before, after := servicesOf(was.channels), servicesOf(was.counterpart.channels)
	for service := range after {
		if !before[service] {
			return
		}
	}
	m.separate(contract.Old, was, func(service string) bool { return !after[service] })
}

// separate moves the channels of some services to a new party. It returns nil if that would be none
// of them, or all.
func (m *meeting) separate(side contract.Side, from *party, moves func(service string) bool) *party {
	var moved, kept []*contract.Channel
	for _, c := range from.channels {
		if moves(c.ServiceName()) {
			moved = append(moved, c)
		} else {
			kept = append(kept, c)
		}
	}
	if moved == nil || kept == nil {
		return nil
	}
	from.channels, from.does = kept, rolesOf(kept...)
	p := &party{service: from.service, channels: moved, does: rolesOf(moved...), outdated: from.outdated}
	if slices.Contains(m.parties[side], from) {
		m.parties[side] = append(m.parties[side], p)
	}
	return p
}

// servicesOf returns the names of the services that have some channels.
func servicesOf(channels []*contract.Channel) map[string]bool {
	names := map[string]bool{}
	for _, c := range channels {
		names[c.ServiceName()] = true
	}
	return names
}

// serviceFor returns the name of the party's service that goes on with a channel of the base.
func (p *party) serviceFor(was *contract.Channel) string {
	isNamesake := func(now *contract.Channel) bool { return now.ServiceName() == was.ServiceName() }
	i := slices.IndexFunc(p.channels, isNamesake)
	if i < 0 {
		i = slices.IndexFunc(p.channels, func(now *contract.Channel) bool { return rolesOf(now)&rolesOf(was) != 0 })
	}
	return p.channels[max(i, 0)].ServiceName()
}

// viewsOf returns each service's view of the channel of which one is given.
func viewsOf(c *contract.Channel) []*contract.Channel {
	return slices.DeleteFunc(slices.Clone(c.Service.Channels), func(other *contract.Channel) bool {
		return other.Destinations[0] != c.Destinations[0]
	})
}

// absorbedReaders returns the copies of a link's kind that another service had in the base, and that
// stand under the sender's own name now. That consumer still runs, whatever it is called.
func (c *census) absorbedReaders(l link) (readings []Reading) {
	sender := l.now.channel
	var own []*kind
	for _, now := range c.parties[sender].channels {
		if now.ServiceName() == sender.ServiceName() {
			own = append(own, kindsWhere(c.kinds.of(now), isOnlyReceived)...)
		}
	}
	for _, now := range own {
		isOwnAlready := slices.ContainsFunc(c.origins[now], func(was *kind) bool { return !c.copies[was] })
		if isOwnAlready || !c.wasCopy(now) {
			continue
		}
		original, _ := c.sent().closest(now)
		if original == l.was {
			readings = append(readings, c.kinds.reading(l.now, now))
		}
	}
	return readings
}

func isOnlyReceived(k *kind) bool { return isReceived(k) && !isSent(k) }

// wasCopy reports whether a kind of head is just what some consumer's copy was in the base.
func (c *census) wasCopy(now *kind) bool {
	if c.copyDigests == nil {
		c.copyDigests = map[uint64]bool{}
		for was, isCopy := range c.copies {
			c.copyDigests[was.digest()] = c.copyDigests[was.digest()] || isCopy
		}
	}
	return c.copyDigests[now.digest()]
}

// documentDid reports whether a party of the base, or another of its document, has an action here.
func (m *meeting) documentDid(was *party, action contract.Action) bool {
	return slices.ContainsFunc(m.audience[contract.Old], func(c *contract.Channel) bool {
		return c.Service == was.service && c.Does(action)
	})
}
