package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// stop is a meeting with the destination by which a channel comes to it.
type stop struct {
	*meeting
	at *contract.Destination
}

// plan is the meetings of one destination.
type plan struct {
	stops []stop
	// untouched is set when both sides have the very same channels there.
	untouched bool
}

// compareTopics accounts for each channel of the base, at each place where its messages go.
func (d *differ) compareTopics() {
	d.findMoves()
	var meetings []*meeting
	byChannels := map[string]*meeting{}
	numbers := map[*contract.Channel]int{}
	meetingOf := func(channels contract.Pair[[]*contract.Channel]) *meeting {
		var key []byte
		for _, c := range slices.Concat(channels[contract.Old], []*contract.Channel{nil}, channels[contract.New]) {
			if numbers[c] == 0 {
				numbers[c] = len(numbers) + 1
			}
			key = append(strconv.AppendInt(key, int64(numbers[c]), 36), ' ')
		}
		if byChannels[string(key)] == nil {
			m := &meeting{differ: d, channels: channels, held: map[*contract.Channel][]*contract.Destination{}}
			byChannels[string(key)] = m
			meetings = append(meetings, m)
		}
		return byChannels[string(key)]
	}
	plans := map[string]*plan{}
	for _, service := range d.base.Services {
		for _, c := range service.Channels {
			if service.Foreign() && !c.Does(contract.Send) { // a sender of this project must fit another's
				continue
			}
			if IsExternal(d.base, c, d.policyFor(c.Name(), service.Path)) {
				d.settleChannel(c, Exempt)
				continue
			}
			for _, to := range c.Destinations {
				key := keyOf(to)
				if plans[key] == nil {
					plans[key] = d.plan(to, meetingOf)
				}
				d.attend(c, plans[key])
			}
		}
	}
	for _, m := range meetings {
		m.hold()
	}
	d.compareDocumentGaps()
	d.noteNewTopics()
}

// keyOf is equal for destinations that meet the same others.
func keyOf(destinations ...*contract.Destination) string {
	keys := make([]string, len(destinations))
	for i, to := range destinations {
		keys[i] = to.Key()
	}
	return strings.Join(keys, "\n")
}

func (d *differ) plan(to *contract.Destination, meetingOf func(contract.Pair[[]*contract.Channel]) *meeting) *plan {
	met := contract.Pair[[]contract.Declaration]{d.base.At(to), d.head.At(to)}
	if slices.Equal(met[contract.Old], met[contract.New]) {
		return &plan{untouched: true}
	}
	var others []*contract.Destination
	for _, each := range slices.Concat(met[:]...) {
		others = append(others, each.Destination)
	}
	p := &plan{}
	for _, single := range append(to.Split(others), newlySent(to, met)...) {
		covering := contract.Both(met, func(declarations []contract.Declaration) (channels []*contract.Channel) {
			for _, each := range declarations {
				if each.Destination.Covers(single) {
					channels = append(channels, each.Channel)
				}
			}
			return slices.Compact(channels)
		})
		m := meetingOf(covering)
		m.places, p.stops = append(m.places, single), append(p.stops, stop{m, single})
	}
	return p
}

// newlySent returns the places within an open address at which head has a sender and the base has
// none. That sender joins whoever declares all of it.
func newlySent(to *contract.Destination, met contract.Pair[[]contract.Declaration]) (places []*contract.Destination) {
	coversAll := func(now contract.Declaration) bool { return now.Destination.Covers(to) }
	if !to.Address.IsOpen() || !slices.ContainsFunc(met[contract.New], coversAll) {
		return nil
	}
	for _, now := range met[contract.New] {
		narrower := now.Destination.Address.Template == to.Address.Template && !now.Destination.Covers(to) && to.Covers(now.Destination)
		known := func(was contract.Declaration) bool { return was.Destination.Key() == now.Destination.Key() }
		if narrower && now.Channel.Does(contract.Send) && !slices.ContainsFunc(met[contract.Old], known) {
			place := *to
			place.Address = now.Destination.Address
			places = append(places, &place)
		}
	}
	return places
}

func (d *differ) attend(c *contract.Channel, p *plan) {
	for _, s := range p.stops {
		s.held[c] = append(s.held[c], s.at)
	}
	switch {
	case p.untouched && d.policyFor(c.Name(), c.Service.Path).Mode == None:
		d.settleChannel(c, Exempt)
	case p.untouched:
		d.settleChannel(c, Kept)
	case len(p.stops) == 0:
		change := contract.Change{Kind: contract.Undecided, Element: "parameter", Summary: "the addresses changed", Old: c.Origin}
		change.SetBothWays(contract.Unknown, "its parameters have too many combinations of values to compare")
		d.add(d.documentContext(c.Service, c), Altered, change)
		d.settleChannel(c, Undecided)
	}
}
