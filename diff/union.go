package diff

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// entry is a message on a channel.
type entry struct {
	channel *contract.Channel
	message *contract.Message
}

func (k *kind) entry() entry { return entry{k.channel, k.message} }

// siblings returns the kinds that the same message stands for.
func (c *census) siblings(k *kind) []*kind {
	return kindsWhere(c.kinds.of(k.channel), func(other *kind) bool { return other.message == k.message })
}

// fold turns the links between two unions into one comparison of the whole schemas, where no branch
// has come from or gone to another message. That also finds branches that overlap or were regrouped.
func (c *census) fold() {
	groups := map[contract.Pair[entry]][]link{}
	var order []contract.Pair[entry]
	var links []link
	for _, l := range c.links {
		if l.was.branch == nil || l.now.branch == nil {
			links = append(links, l)
			continue
		}
		key := contract.Pair[entry]{l.was.entry(), l.now.entry()}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], l)
	}
	c.links = links
	for _, key := range order {
		if group := groups[key]; c.isClosed(group) {
			c.linkWhole(group[0])
		} else {
			c.links = append(c.links, group...)
		}
	}
	for _, was := range c.meeting.parties[contract.Old] {
		c.foldLeftovers(was)
	}
}

// isClosed reports whether each branch of two unions is linked to the other, or else lost or new.
func (c *census) isClosed(group []link) bool {
	inside := map[*kind]bool{}
	for _, l := range group {
		inside[l.was], inside[l.now] = true, true
	}
	first := group[0]
	elsewhere := func(k *kind) bool { return !inside[k] && (c.placed[k] || c.copies[k] || c.continuing[k]) }
	retires := func(k *kind) bool { return !inside[k] && k.deprecation().Marked() }
	if slices.ContainsFunc(c.siblings(first.was), retires) { // only a kind can be judged by its mark
		return false
	}
	joins := slices.ContainsFunc(group, func(l link) bool { return l.joins })
	return !joins && !slices.ContainsFunc(slices.Concat(c.siblings(first.was), c.siblings(first.now)), elsewhere)
}

func (c *census) linkWhole(l link) {
	l.whole = true
	c.link(l)
	for _, k := range slices.Concat(c.siblings(l.was), c.siblings(l.now)) {
		c.placed[k] = true
	}
}

// foldRegrouped is foldLeftovers for a list of tags that becomes a union, or the reverse. That must
// be settled before another document's kinds look for heirs among the branches.
func (c *census) foldRegrouped(was *party) bool {
	if was.counterpart == nil {
		return false
	}
	earlier, current := c.kinds.of(was.channels...), c.kinds.of(was.counterpart.channels...)
	return len(earlier) > 0 && len(current) > 0 && regroups(earlier[0], current[0]) && c.foldLeftovers(was)
}

// foldLeftovers compares a document's only message as a whole, when it is a union on some side and
// none of its kinds was recognised.
func (c *census) foldLeftovers(was *party) (folded bool) {
	if was.counterpart == nil || !c.holds(was) || len(was.channels) != 1 || len(was.counterpart.channels) != 1 {
		return false
	}
	lists := kindLists{c.kinds.of(was.channels[0]), c.kinds.of(was.counterpart.channels[0])}
	for _, kinds := range lists {
		known := func(k *kind) bool { return c.placed[k] || c.copies[k] || c.own[k] != nil }
		if len(kinds) == 0 || len(kinds[0].channel.Messages) != 1 || slices.ContainsFunc(kinds, known) {
			return false
		}
	}
	l := link{was: lists[contract.Old][0], now: lists[contract.New][0]}
	isUnion := l.was.branch != nil || l.now.branch != nil
	topicStays := c.account[promise{holder: l.was.channel}] == Kept
	if isUnion && topicStays && !namedApart(l.was, l.now) && carriesOn(l.now, l.was) {
		c.linkWhole(l)
		return true
	}
	return false
}

// isContested reports whether no tag tells a branch from another of its union.
func (cache kindCache) isContested(k *kind) bool {
	const mostBranches = 100
	kinds := cache.of(k.channel)
	rival := func(other *kind) bool { return other != k && other.message == k.message && !wiredApart(other, k) }
	return k.branch != nil && len(kinds) <= mostBranches && slices.ContainsFunc(kinds, rival)
}

// overlap returns the change by which a union rejects what one of its own branches was to read, if
// it does. A oneOf rejects a message that two branches match.
func overlap(written contract.Schema, k *kind, options contract.CompareOptions) []contract.Change {
	rejects := func(change contract.Change) bool { return change.Backward.Verdict == contract.Breaks }
	if slices.ContainsFunc(compareSchemas(contract.Pair[contract.Schema]{written, k.payload()}, options), rejects) {
		return nil // the branch itself does, which is reported
	}
	whole := compareSchemas(contract.Pair[contract.Schema]{written, k.message.Payload}, options)
	i := slices.IndexFunc(whole, rejects)
	if i < 0 {
		return nil
	}
	return []contract.Change{{
		Kind: contract.ValuesNarrowed, Element: "overlap", Summary: "a message that matches two branches is now rejected",
		Old: written.Place(), New: k.place(), Backward: whole[i].Backward,
	}}
}

// branchesAt returns what the kinds that a change to a whole union may be in are called.
func branchesAt(changed []*kind, path []string) (names []string) {
	within := kindsWhere(changed, func(k *kind) bool { return len(path) > 0 && k.shape(contract.Payload).Find(path[0]) != nil })
	if len(within) == 0 {
		within = changed
	}
	for _, k := range within {
		names = append(names, k.identity())
	}
	return names
}
