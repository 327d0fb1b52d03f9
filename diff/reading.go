package diff

import (
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/match"
)

// Reading is a consumer's own copy of a kind of message that a producer sends.
type Reading struct {
	Producer, Consumer *contract.Channel
	sent, copied       *kind
	// contested is set when another branch of the consumer's union may match the same messages.
	contested bool
}

func (cache kindCache) reading(sent, copied *kind) Reading {
	return Reading{sent.channel, copied.channel, sent, copied, sent.branch == nil && cache.isContested(copied)}
}

// Readings is how one consumer reads what is sent on its topic.
type Readings struct {
	// All must each be able to read what is sent.
	All []Reading
	// Guesses is set instead when the consumer seems to read none of it. It may skip some kinds of
	// message, but not all, so one of these must be able to.
	Guesses []Reading
}

// Whole returns the reading of one union by another, if all the readings are of their branches. Where
// that has no mismatch, a large union needs no comparison branch by branch.
func (rs Readings) Whole() (Reading, bool) {
	if len(rs.All) <= fewKinds {
		return Reading{}, false
	}
	first := rs.All[0]
	ofOthers := func(r Reading) bool {
		return r.sent.entry() != first.sent.entry() || r.copied.entry() != first.copied.entry()
	}
	whole := func(k *kind) *kind { return &kind{channel: k.channel, message: k.message} }
	return Reading{first.Producer, first.Consumer, whole(first.sent), whole(first.copied), false}, !slices.ContainsFunc(rs.All, ofOthers)
}

// ReadingsIn returns the readings of each consumer of a catalog.
func ReadingsIn(catalog *contract.Catalog, mayReplace Replacing) (all []Readings) {
	kinds := kindCache{}
	senders, current := map[string][]*contract.Channel{}, map[string]map[*contract.Channel]bool{}
	for _, service := range catalog.Services {
		for _, consumer := range service.Channels {
			if !consumer.Does(contract.Receive) {
				continue
			}
			key := keyOf(consumer.Destinations...)
			if current[key] == nil {
				channels := Current(catalog.Meeting(consumer), mayReplace)
				senders[key], current[key] = sendersOf(channels), map[*contract.Channel]bool{}
				for _, c := range channels {
					current[key][c] = true
				}
			}
			if !current[key][consumer] {
				continue
			}
			readings := kinds.readings(senders[key], consumer)
			readings.All = slices.DeleteFunc(readings.All, func(r Reading) bool { return r.copied.received == nil })
			all = append(all, readings)
		}
	}
	return all
}

// producersFor returns the channels, among those of a topic, whose messages a consumer gets from
// somebody else. What a service exchanges with its clients in both directions is its own.
func producersFor(channels []*contract.Channel, consumer *contract.Channel) (producers []*contract.Channel) {
	sends := consumer.Does(contract.Send)
	for _, c := range channels {
		itself := c.ServiceName() == consumer.ServiceName() && (sends || c.Service == consumer.Service)
		if !itself && c.Does(contract.Send) {
			producers = append(producers, c)
		}
	}
	return producers
}

// readings finds a consumer's copies among the channels of its topic. The kinds that it sends itself
// take part too, since a kind that is one of those is none of the others.
func (cache kindCache) readings(channels []*contract.Channel, consumer *contract.Channel) (found Readings) {
	own := cache.of(consumer)
	var sent []*kind
	unread := len(consumer.Gaps) > 0
	for _, producer := range producersFor(channels, consumer) {
		theirs := kindsWhere(cache.of(producer), isSent)
		for _, pair := range pairCopies(kindLists{theirs, own}) {
			found.All = append(found.All, cache.reading(pair[contract.Old], pair[contract.New]))
		}
		sent = append(sent, theirs...)
		unread = unread || len(producer.Gaps) > 0
	}
	readsSome := slices.ContainsFunc(found.All, func(r Reading) bool { return r.copied.received != nil })
	if readsSome || unread || consumer.Does(contract.Send) {
		return found
	}
	// It has none of their names, so it has names of its own.
	pairs, _ := match.Pairs(kindLists{sent, kindsWhere(own, isReceived)}, match.Step[*kind]{Likeness: alikeButForNames})
	for _, pair := range pairs {
		found.All = append(found.All, cache.reading(pair[contract.Old], pair[contract.New]))
	}
	if len(pairs) > 0 {
		return found
	}
	const mostGuesses = 100
	for _, copied := range kindsWhere(own, isReceived) {
		for _, k := range sent[:min(len(sent), mostGuesses-len(found.Guesses))] {
			found.Guesses = append(found.Guesses, cache.reading(k, copied))
		}
	}
	return found
}

func alikeButForNames(a, b *kind) float64 {
	if _, conflicts := compareConstants(a, b, nil); conflicts > 0 {
		return 0
	}
	return resemblance(a, b)
}

// pairCopies pairs what one producer sends with a consumer's kinds. One copy may stand for several.
func pairCopies(lists kindLists) []contract.Pair[*kind] {
	sent, copies := lists[contract.Old], lists[contract.New]
	if len(sent) == 1 && len(copies) == 1 && !toldApart(sent[0], copies[0]) {
		return []contract.Pair[*kind]{{sent[0], copies[0]}}
	}
	pairs, left := match.Pairs(lists, identitySteps(lists)...)
	// A consumer may call a kind by a name of its own, so its constants count before its name.
	tags := tagsOf(sent, copies)
	var unread []*kind
	for _, k := range left[contract.Old] {
		covers := func(copied *kind) bool {
			agreements, conflicts := compareConstants(k, copied, tags)
			return agreements > 0 && conflicts == 0 || k.typeName() != "" && k.typeName() == copied.typeName() && !wiredApart(k, copied)
		}
		readers := kindsWhere(copies, func(copied *kind) bool {
			return covers(copied) && (!namedApart(k, copied) || slices.Contains(left[contract.New], copied) || listsTag(copied, tags))
		})
		if len(readers) == 0 {
			unread = append(unread, k)
		} else {
			best := slices.MaxFunc(readers, func(a, b *kind) int { return cmp.Compare(resemblance(k, a), resemblance(k, b)) })
			pairs = append(pairs, contract.Pair[*kind]{k, best})
		}
	}
	paired := map[*kind]bool{}
	for _, pair := range pairs {
		paired[pair[contract.New]] = true
	}
	for _, copied := range left[contract.New] {
		if !paired[copied] {
			for _, k := range fullest(copied, unread) {
				pairs = append(pairs, contract.Pair[*kind]{k, copied})
			}
		}
	}
	return pairs
}

// listsTag reports whether a kind allows several values of a tag, and so stands for several kinds.
func listsTag(k *kind, tags map[string]bool) bool {
	for path := range tags {
		if len(k.closed[path]) > 1 {
			return true
		}
	}
	return false
}

// fullest returns the kinds that have most of the fields of a copy which nothing identifies. One
// that has only the fields that they all share reads them all.
func fullest(copied *kind, sent []*kind) (best []*kind) {
	most := 0
	for _, k := range sent {
		if toldApart(k, copied) || resemblance(k, copied) == 0 {
			continue
		}
		shared := 2 * sharedFields(k, copied)
		if k.label() != "" && k.label() == copied.label() {
			shared++
		}
		if shared > most {
			best, most = nil, shared
		}
		if shared == most {
			best = append(best, k)
		}
	}
	return best
}

// copiesIn returns the kinds of a channel that another service sends, so that the channel's own
// schema for them is no contract.
func (cache kindCache) copiesIn(channels []*contract.Channel, c *contract.Channel) map[*kind]bool {
	unsent := kindsWhere(cache.of(c), func(k *kind) bool { return k.sent == nil })
	if len(unsent) == 0 {
		return nil
	}
	sent := kindsWhere(cache.of(producersFor(channels, c)...), isSent)
	if len(sent) == 0 {
		return nil
	}
	readings := cache.readings(channels, c)
	copies := map[*kind]bool{}
	for _, r := range readings.All {
		copies[r.copied] = r.copied.sent == nil
	}
	if c.Does(contract.Send) {
		return copies
	}
	index := newKindIndex(sent)
	for _, k := range unsent {
		original, _ := index.closest(k)
		copies[k] = copies[k] || original != nil || len(readings.All) == 0
	}
	return copies
}

// Copies returns the messages that a sender only receives on a channel, and another service sends.
func Copies(catalog *contract.Catalog, c *contract.Channel) map[*contract.Message]bool {
	if rolesOf(c) != sending|receiving {
		return nil
	}
	copies := map[*contract.Message]bool{}
	for k, copied := range (kindCache{}).copiesIn(Current(catalog.Meeting(c), nil), c) {
		copies[k.message] = copied
	}
	return copies
}

// Mismatches returns the ways in which the consumer's schema fails on what the producer writes, or
// may fail. Each is a change from the producer's schema to the consumer's.
func (r Reading) Mismatches(model contract.ContentModel) (changes []Change) {
	for _, part := range contract.Parts {
		written, read := r.sent.schema(part), r.copied.schema(part)
		if read != nil && part == contract.Headers {
			written = cmp.Or(written, read.Language().NoHeaders)
		}
		if written == nil || read == nil || part == contract.Key && r.sent.message.StringKey && r.copied.message.StringKey {
			continue
		}
		options := contract.CompareOptions{
			ContentModel: model,
			Headers:      part == contract.Headers,
			Form:         contract.FormOf(part, r.sent.message, r.copied.message),
			Names:        contract.Pair[string]{"producer's", "consumer's"},
		}
		found := compareSchemas(contract.Pair[contract.Schema]{written, read}, options)
		if part == contract.Payload && r.contested {
			found = append(found, overlap(written, r.copied, options)...)
		}
		for _, each := range found {
			change := Change{Change: each, Context: Context{Part: part, Policy: Policy{Mode: Backward}}}
			if change.Old.File() == "" {
				change.Old = contract.Origin{}
			}
			if outcome, _ := Judge(&change); outcome >= Unproven {
				changes = append(changes, change)
			}
		}
	}
	return changes
}

// Kind returns what the producer calls the kind of message, if it has several.
func (r Reading) Kind() string {
	if r.sent.branch == nil && len(r.Producer.Messages) == 1 {
		return ""
	}
	return cmp.Or(r.sent.label(), r.sent.constants(nil))
}
