package diff

import (
	"path"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/match"
)

// lineage knows which document of head each of the base's became.
type lineage struct {
	successors   map[*contract.Service]*contract.Service
	predecessors map[*contract.Service]*contract.Service
	// hidden holds the documents of the base whose place in head has a file that cannot be read.
	hidden   map[*contract.Service]bool
	contents map[*contract.Service]map[uint64]bool
	copies   map[contract.Pair[*contract.Service]]bool
}

// newLineage takes a document that has left an exemption for a new one, since it promised nothing.
func newLineage(base, head *contract.Catalog, exempt func(path string) bool) *lineage {
	l := &lineage{
		successors:   map[*contract.Service]*contract.Service{},
		predecessors: map[*contract.Service]*contract.Service{},
		hidden:       map[*contract.Service]bool{},
		contents:     map[*contract.Service]map[uint64]bool{},
		copies:       map[contract.Pair[*contract.Service]]bool{},
	}
	type document = *contract.Service
	own := func(key func(document) any) func(document) any {
		return func(s document) any {
			if s.Foreign() {
				return nil
			}
			return key(s)
		}
	}
	place := own(func(s document) any { return s.Key })
	pairs, left := match.Pairs(contract.Pair[[]document]{base.Services, head.Services},
		match.By(func(s document) any { return s }),
		match.By(own(func(s document) any { return [2]string{s.Key, s.Name} })),
		match.Step[document]{Key: place, Likeness: sharedTopics},
		match.Step[document]{Key: place, Likeness: isNextVersion},
	)
	// A document whose place holds an unreadable file has not moved, whatever copies of it there are.
	for _, was := range left[contract.Old] {
		l.hidden[was] = slices.ContainsFunc(head.Unreadable, func(u *contract.Unreadable) bool {
			return u.Key == was.Key && !u.Source.Foreign
		})
	}
	left[contract.Old] = slices.DeleteFunc(slices.Clone(left[contract.Old]), func(was document) bool { return l.hidden[was] })
	edition := own(func(s document) any { return [2]string{s.Name, s.Version.Value} })
	moved, _ := match.Pairs(left,
		match.Step[document]{Key: edition, Likeness: sameOldEdition(base)},
		match.Step[document]{Key: own(func(s document) any { return s.Name }), Likeness: preferLatest(base, head)},
		match.By(place),
		match.Step[document]{Key: own(func(document) any { return true }), Likeness: sharedTopics},
	)
	for _, pair := range slices.Concat(pairs, moved) {
		was, now := pair[contract.Old], pair[contract.New]
		if was.Path == now.Path || !exempt(was.Path) || exempt(now.Path) {
			l.successors[was], l.predecessors[now] = now, was
		}
	}
	return l
}

// sharedTopics counts the channels that two documents use in the same way.
func sharedTopics(was, now *contract.Service) (count float64) {
	type use struct {
		name  string
		sends bool
	}
	uses := map[use]bool{}
	for _, c := range was.Channels {
		uses[use{contract.TemplateOf(c.Name()), c.Does(contract.Send)}] = true
	}
	for _, c := range now.Channels {
		if uses[use{contract.TemplateOf(c.Name()), c.Does(contract.Send)}] {
			count++
		}
	}
	return count
}

// isNextVersion is 1 for a document with a higher version and some channel of the same key.
func isNextVersion(was, now *contract.Service) float64 {
	keys := map[string]bool{}
	for _, c := range was.Channels {
		keys[c.Key] = true
	}
	if compareVersions(was, now) < 0 && slices.ContainsFunc(now.Channels, func(c *contract.Channel) bool { return keys[c.Key] }) {
		return 1
	}
	return 0
}

// preferLatest chooses among the documents of one title: one that goes on with the topics, of
// those a later edition before an archived one, and then one with the same file name. Where a
// service has several documents, its title alone says nothing.
func preferLatest(catalogs ...*contract.Catalog) func(was, now *contract.Service) float64 {
	several := map[string]bool{}
	for _, catalog := range catalogs {
		seen := map[string]bool{}
		for _, s := range catalog.Services {
			several[s.Name] = several[s.Name] || seen[s.Name]
			seen[s.Name] = true
		}
	}
	return func(was, now *contract.Service) (likeness float64) {
		if sharedTopics(was, now) > 0 {
			likeness += 8
		}
		if path.Base(was.Key) == path.Base(now.Key) {
			likeness += 2
		}
		if likeness == 0 && several[was.Name] {
			return 0
		}
		if compareVersions(now, was) > 0 {
			likeness += 4
		}
		return likeness + 1
	}
}

// mayInherit reports whether a document of the base may give a topic or a message up to one of
// head. It may not to a copy of what it was, nor to an earlier edition of what it is.
func (l *lineage) mayInherit(was, heir *contract.Service) bool {
	now := l.successors[was]
	switch {
	case now == nil || now == heir:
		return true
	case now.Key == was.Key:
		return !isEarlierEdition(heir, now) && !l.isCopy(heir, was)
	}
	// It has moved, so a copy could be the document itself, unless their versions tell.
	return !isEarlierEdition(heir, now) || !l.isCopy(heir, was)
}

// sameOldEdition pairs an earlier edition that has only moved, so that it is not taken for the later.
func sameOldEdition(base *contract.Catalog) func(was, now *contract.Service) float64 {
	latest := map[string]*contract.Service{}
	for _, s := range base.Services {
		if latest[s.Name] == nil || isEarlierEdition(latest[s.Name], s) {
			latest[s.Name] = s
		}
	}
	return func(was, now *contract.Service) float64 {
		if isEarlierEdition(was, latest[was.Name]) {
			return sharedTopics(was, now)
		}
		return 0
	}
}

// isCopy reports whether a document says all that another did. Under another title that is a
// service which takes over, unless the original goes on with some of it or with its next version.
func (l *lineage) isCopy(document, was *contract.Service) bool {
	pair := contract.Pair[*contract.Service]{was, document}
	if _, known := l.copies[pair]; !known {
		l.copies[pair] = l.repeats(document, was)
	}
	return l.copies[pair]
}

func (l *lineage) repeats(document, was *contract.Service) bool {
	has := l.contentOf(document)
	for each := range l.contentOf(was) {
		if !has[each] {
			return false
		}
	}
	if document.Name != was.Name && len(servicesOf(document.Channels)) != len(servicesOf(was.Channels)) {
		return false // a service has moved out of a document of several, or into one
	}
	now := l.successors[was]
	if document.Name == was.Name || sharedTopics(was, now) > 0 {
		return true
	}
	return slices.ContainsFunc(now.Channels, func(c *contract.Channel) bool {
		return slices.ContainsFunc(was.Channels, func(earlier *contract.Channel) bool {
			return earlier.Key == c.Key || contentOf(earlier) == contentOf(c)
		})
	})
}

// contentOf returns a digest of each of a document's channels.
func (l *lineage) contentOf(s *contract.Service) map[uint64]bool {
	if known := l.contents[s]; known != nil {
		return known
	}
	digests := map[uint64]bool{}
	for _, c := range s.Channels {
		digests[contract.Mix(contract.Hash(keyOf(c.Destinations...)), contract.Mix(contentOf(c), uint64(rolesOf(c))))] = true
	}
	l.contents[s] = digests
	return digests
}

// contentOf is equal for channels with the same schemas.
func contentOf(c *contract.Channel) (sum uint64) {
	for _, m := range c.Messages {
		sum += contract.Mix(digestOf(m, m.Payload), 1)
	}
	return sum
}

// roles is what a service does on a channel, as a set.
type roles uint8

const (
	sending roles = 1 << iota
	receiving
)

func rolesOf(channels ...*contract.Channel) (all roles) {
	for _, c := range channels {
		if c.Does(contract.Send) {
			all |= sending
		}
		if c.Does(contract.Receive) {
			all |= receiving
		}
	}
	return all
}
