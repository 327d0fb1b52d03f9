package diff

import (
	"fmt"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// answersFor reports whether the schemas of a party of the base are the contract here, at least
// for some kind of message.
func (m *meeting) answersFor(was *party) bool {
	if was.does&sending != 0 {
		return true
	}
	held := m.heldBy(was)
	if kinds := m.kinds.of(held...); len(kinds) > 0 && slices.ContainsFunc(kinds, func(k *kind) bool { return m.copies[k] }) {
		return slices.ContainsFunc(kinds, func(k *kind) bool { return !m.copies[k] })
	}
	return len(producersFor(m.sendersTo(held[0]), held[0])) == 0
}

// isConsumer reports whether a party of the base sends nothing here, and another service does.
func (m *meeting) isConsumer(was *party) bool {
	first := m.heldBy(was)[0]
	ofAnother := func(c *contract.Channel) bool { return c.ServiceName() != first.ServiceName() }
	return was.does&sending == 0 && slices.ContainsFunc(m.sendersTo(first), ofAnother)
}

// mayKeep reports whether a party of head may carry on what one of the base declared: its own
// document, one that newly does the same, and another service may.
func (m *meeting) mayKeep(was, now *party) bool {
	if now == was.counterpart {
		return true
	}
	onlyListens := now.does&sending == 0 && now.channels[0].Destinations[0].Address.HasWildcard()
	saysNothingNew := m.isTwin(was, now) && !m.declaresMore(now)
	exempt := m.Varies && (m.isOnlyExempt(now.service, was.service) || m.isOnlyExempt(was.service, now.service))
	return !now.outdated && !onlyListens && !saysNothingNew && !exempt && m.lineage.mayInherit(was.service, now.service)
}

// isTwin reports whether a party of head is another document of a service that is still there, and
// did the same here before. What it had already keeps nothing alive.
func (m *meeting) isTwin(was, now *party) bool {
	wasHere := now.counterpart != nil && now.counterpart.service == m.lineage.predecessors[now.service]
	successor := m.lineage.successors[was.service]
	stays := successor != nil && !isEarlierEdition(successor, now.service)
	isAnother := now.service != successor && now.service.Name == was.service.Name
	return wasHere && stays && isAnother && now.counterpart.does == now.does
}

// declaresMore reports whether a party of head has a kind of message that it did not have before.
func (m *meeting) declaresMore(now *party) bool {
	if now.grew == nil {
		_, left := pairVersions(kindLists{m.kinds.of(now.counterpart.channels...), m.kinds.of(now.channels...)})
		now.grew = new(len(left[contract.New]) > 0)
	}
	return *now.grew
}

func (m *meeting) keepers(was *party) []*party {
	return slices.DeleteFunc(slices.Clone(m.parties[contract.New]), func(now *party) bool { return !m.mayKeep(was, now) })
}

// hasKeeper reports whether some party that may carry on for another passes a test.
func (m *meeting) hasKeeper(was *party, test func(*party) bool) bool {
	return slices.ContainsFunc(m.parties[contract.New], func(now *party) bool { return test(now) && m.mayKeep(was, now) })
}

func anyParty(*party) bool { return true }

// isStillThere accounts for a party's presence at the place. It reports whether its messages and
// settings are left to compare.
func (m *meeting) isStillThere(was *party) bool {
	first := m.heldBy(was)[0]
	switch {
	case m.lineage.hidden[was.service]:
		m.settle(was, Undecided)
		return false
	case was.counterpart != nil && slices.Equal(was.channels, was.counterpart.channels):
		m.keepTopics(was)
		return true
	case !m.answersFor(was):
		m.settle(was, Exempt)
		return true
	}
	context := m.context(first, was.counterpart)
	change, edit, gone := m.absence(was, &context)
	if !gone {
		m.keepTopics(was)
		m.noteOperations(was, context)
		return true
	}
	if m.mayHide(was) {
		m.compareChannelGaps(was, true)
		m.settle(was, Undecided)
		return false
	}
	if change.Kind == contract.TopicRemoved {
		if explained, movedTo := m.explainVanished(was, context); explained {
			m.settle(was, fateOf(&Change{Change: change, Context: context}))
			return movedTo
		}
		change = m.nameReplacement(first, change)
	}
	m.add(context, edit, change)
	m.settle(was, fateOf(&Change{Change: change, Context: context}))
	return false
}

func (m *meeting) keepTopics(was *party) {
	for _, c := range m.heldBy(was) {
		m.keep(m.documentContext(was.service, c))
	}
}

// mayHide reports whether head has a new unread part, in which what seems gone may be.
func (m *meeting) mayHide(was *party) bool {
	if len(m.newGaps(was.service)) > 0 {
		return true
	}
	return was.counterpart != nil && len(without(gapsOf(was.counterpart.channels), gapsOf(was.channels))) > 0
}

func gapsOf(channels []*contract.Channel) (gaps []contract.Gap) {
	for _, c := range channels {
		gaps = append(gaps, c.Gaps...)
	}
	return gaps
}

// absence returns the change by which nobody in head does what a party did, if that is so.
func (m *meeting) absence(was *party, context *Context) (change contract.Change, edit Edit, gone bool) {
	now := was.counterpart
	first := m.heldBy(was)[0]
	removed := contract.Change{
		Kind: contract.TopicRemoved, Summary: "topic " + context.Topic + " was removed",
		Old: first.Origin, Forward: loss(losses[contract.TopicRemoved]),
	}
	takesOver := func(keeper *party) bool {
		if was.does&sending != 0 {
			return keeper.does&sending != 0
		}
		if keeper == now || keeper.counterpart == nil {
			return true
		}
		if was.does == 0 {
			return keeper.does != receiving
		}
		return keeper.does != 0
	}
	switch {
	case was.does == receiving && now != nil && now.does == sending:
		return flipped(operationOf(was, contract.Receive), operationOf(now, contract.Send)), Altered, true
	case m.hasKeeper(was, takesOver):
		return change, edit, false
	}
	context.Retirement = m.retirementOfTopic(was)
	switch {
	case context.Retirement.Obstacle == NoObstacle:
		retirement := retired(removed, contract.TopicRetired, m.unreadListener(m.channels[contract.New]))
		retirement.Summary = "the deprecated topic " + context.Topic + " was retired"
		return retirement, OfTopic, true
	case was.does == sending && now != nil && now.does == receiving:
		return flipped(operationOf(was, contract.Send), operationOf(now, contract.Receive)), Altered, true
	case was.does&sending != 0 && m.hasKeeper(was, anyParty) && (now != nil || len(m.namesakes(was)) == 0):
		last := operationOf(was, contract.Send)
		return contract.Change{
			Kind: contract.ProducerRemoved, Summary: "the last producer, " + last.Service() + ", was removed",
			Old: last.Origin, Forward: loss(losses[contract.ProducerRemoved]),
		}, Removed, true
	}
	return removed, OfTopic, true
}

func operationOf(p *party, action contract.Action) *contract.Operation {
	return contract.Operations(p.channels, action)[0]
}

func flipped(was, now *contract.Operation) contract.Change {
	return contract.Change{
		Kind:    contract.ActionFlipped,
		Summary: fmt.Sprintf("the action of %s changed from %s to %s", now.Service(), was.Action, now.Action),
		Before:  string(was.Action), After: string(now.Action),
		Old: was.Origin, New: now.Origin,
		Forward: loss(losses[contract.ActionFlipped]),
	}
}

// noteOperations lists what a document newly does on a topic that it had.
func (m *meeting) noteOperations(was *party, context Context) {
	now := was.counterpart
	if now == nil {
		return
	}
	context.promise = promise{}
	for _, action := range []contract.Action{contract.Send, contract.Receive} {
		added := contract.Operations(now.channels, action)
		if len(added) > 0 && len(contract.Operations(was.channels, action)) == 0 && !m.documentDid(was, action) {
			m.add(context, Added, contract.Change{
				Kind: contract.OperationAdded, After: string(action), New: added[0].Origin,
				Summary: "an operation to " + string(action) + " was added",
			})
		}
	}
}

// compareChannelGaps reports the unread parts that differ between a party and its counterpart. A
// new message that is not read is only an addition, unless something that seems lost may be in it.
func (m *meeting) compareChannelGaps(was *party, lostSome bool) {
	now := was.counterpart
	if now == nil {
		if len(gapsOf(was.channels)) > 0 && m.hasKeeper(was, anyParty) {
			gone := without(gapsOf(was.channels), gapsOf(m.channels[contract.New]))
			m.compareGaps(contract.Pair[[]contract.Gap]{gone}, m.context(m.heldBy(was)[0], nil))
		}
		return
	}
	gaps := contract.Pair[[]contract.Gap]{gapsOf(was.channels), gapsOf(now.channels)}
	if len(gaps[contract.Old])+len(gaps[contract.New]) == 0 {
		return
	}
	context := m.context(m.heldBy(was)[0], now)
	fresh := without(gaps[contract.New], gaps[contract.Old])
	if lostSome || !onlyGrew(gaps) || slices.ContainsFunc(fresh, func(gap contract.Gap) bool { return !gap.Message }) {
		m.compareGaps(gaps, context)
		return
	}
	context.promise = promise{}
	for _, gap := range fresh {
		m.add(context, Added, contract.Change{
			Kind: contract.MessageAdded, After: gap.What, Summary: "a message that is not read was added",
			New: gap.Origin, Forward: loss(losses[contract.MessageAdded]),
		})
	}
}
