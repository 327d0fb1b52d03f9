package contract

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// topicIndex finds the declarations that meet at a destination.
type topicIndex struct {
	byTemplate map[string][]Declaration
	byName     map[string][]Declaration
	topics     func() []*Topic
	// byWord holds the templates whose names may have a segment.
	byWord func() map[string][]string
	// patterns holds each template with parameters or wildcards under the rarest segment that its
	// names always have, or under "" if there is none.
	patterns map[string][]string
	// open holds the addresses that stand for unlisted names, and subscriptions those with a wildcard.
	open, subscriptions []*Address
}

func (c *Catalog) indexed() *topicIndex {
	c.indexing.Do(func() { c.index = newTopicIndex(c.Services) })
	return c.index
}

func newTopicIndex(services []*Service) *topicIndex {
	x := &topicIndex{byTemplate: map[string][]Declaration{}, byName: map[string][]Declaration{}, patterns: map[string][]string{}}
	x.topics = sync.OnceValue(x.group)
	x.byWord = sync.OnceValue(x.indexWords)
	patterns := map[string]*Address{}
	for _, service := range services {
		for _, channel := range service.Channels {
			for _, to := range channel.Destinations {
				declaration := Declaration{channel, to}
				x.byTemplate[to.Address.Template] = append(x.byTemplate[to.Address.Template], declaration)
				if to.Name != "" {
					x.byName[to.Name] = append(x.byName[to.Name], declaration)
				}
				if to.Address.IsPattern() {
					patterns[to.Address.Template] = to.Address
				}
			}
		}
	}
	for template, address := range patterns {
		word := x.rarestWord(address)
		x.patterns[word] = append(x.patterns[word], template)
		if address.HasWildcard() {
			x.subscriptions = append(x.subscriptions, address)
		} else if address.IsOpen() {
			x.open = append(x.open, address)
		}
	}
	return x
}

func (x *topicIndex) group() (topics []*Topic) {
	for _, template := range slices.Sorted(maps.Keys(x.byTemplate)) {
		topics = append(topics, groupTopics(x.byTemplate[template])...)
	}
	return topics
}

func (x *topicIndex) indexWords() map[string][]string {
	index := map[string][]string{}
	for template, declarations := range x.byTemplate {
		words := []string{""}
		for _, each := range declarations {
			sure, possible := each.Destination.Address.words()
			words = append(append(words, sure...), possible...)
		}
		slices.Sort(words)
		for _, word := range slices.Compact(words) {
			index[word] = append(index[word], template)
		}
	}
	return index
}

func (x *topicIndex) rarestWord(address *Address) (rarest string) {
	sure, _ := address.words()
	for _, word := range sure {
		if len(x.byWord()[word]) <= len(x.byWord()[rarest]) {
			rarest = word
		}
	}
	return rarest
}

// otherTemplates returns the other spellings that may have a name in common with an address.
func (x *topicIndex) otherTemplates(address *Address) (templates []string) {
	if address.Private {
		return nil
	}
	if address.IsPattern() {
		templates = slices.Clone(x.byWord()[x.rarestWord(address)])
	}
	if len(x.patterns) > 0 {
		sure, possible := address.words()
		for _, word := range slices.Concat([]string{""}, sure, possible) {
			templates = append(templates, x.patterns[word]...)
		}
	}
	crossing := x.subscriptions
	if address.HasWildcard() {
		crossing = x.open
	}
	for _, other := range crossing {
		own, theirs := address.texts[0], other.texts[0]
		if address.IsOpen() && (strings.HasPrefix(own, theirs) || strings.HasPrefix(theirs, own)) {
			templates = append(templates, other.Template)
		}
	}
	slices.Sort(templates)
	return slices.DeleteFunc(slices.Compact(templates), func(template string) bool { return template == address.Template })
}

// Topics returns the topics in a fixed order.
func (c *Catalog) Topics() []*Topic { return c.indexed().topics() }

// Spelling returns the declarations whose addresses have a template, on whichever broker.
func (c *Catalog) Spelling(template string) []Declaration { return c.indexed().byTemplate[template] }

// At returns the declarations that meet at a destination, which may be another catalog's. As in a
// router, a parameter without a list of values gives way to a channel that spells the address out.
func (c *Catalog) At(to *Destination) []Declaration {
	x := c.indexed()
	candidates := slices.Clip(x.byTemplate[to.Address.Template])
	for _, template := range x.otherTemplates(to.Address) {
		candidates = append(candidates, x.byTemplate[template]...)
	}
	for _, named := range x.byName[to.Name] {
		if !slices.Contains(candidates, named) {
			candidates = append(candidates, named)
		}
	}
	var shared, possible []Declaration
	for _, each := range candidates {
		switch to.Overlap(each.Destination) {
		case Shared:
			shared = append(shared, each)
		case Possible:
			possible = append(possible, each)
		case Apart:
		}
	}
	if len(possible) == 0 {
		return shared
	}
	sent := slices.ContainsFunc(shared, func(d Declaration) bool { return d.Channel.Does(Send) })
	type declarer struct {
		document *Service
		operator string
	}
	declaring := map[declarer]bool{}
	for _, each := range shared {
		declaring[declarer{each.Channel.Service, each.Channel.Operator}] = true
	}
	return append(shared, slices.DeleteFunc(possible, func(d Declaration) bool {
		return declaring[declarer{d.Channel.Service, d.Channel.Operator}] || sent && d.Channel.Does(Send)
	})...)
}

// Meeting returns the channels that meet one at any of its destinations, each once.
func (c *Catalog) Meeting(channel *Channel) (channels []*Channel) {
	seen := map[*Channel]bool{}
	for _, to := range channel.Destinations {
		for _, each := range c.At(to) {
			if !seen[each.Channel] {
				seen[each.Channel] = true
				channels = append(channels, each.Channel)
			}
		}
	}
	return channels
}
