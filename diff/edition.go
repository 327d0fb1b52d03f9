package diff

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/contract-gate/contract-gate/contract"
)

// compareVersions orders two documents by the numbers in their versions. A version without a
// number is neither earlier nor later than any other.
func compareVersions(a, b *contract.Service) int {
	if a.Version.Value == b.Version.Value {
		return 0
	}
	first, second := numbersOf(a.Version.Value), numbersOf(b.Version.Value)
	if len(first) == 0 || len(second) == 0 {
		return 0
	}
	for len(first) < len(second) {
		first = append(first, "")
	}
	for len(second) < len(first) {
		second = append(second, "")
	}
	byNumbers := slices.CompareFunc(first, second, func(x, y string) int { return cmp.Or(len(x)-len(y), strings.Compare(x, y)) })
	return cmp.Or(byNumbers, maturity(a)-maturity(b))
}

var preRelease = regexp.MustCompile(`\d-[A-Za-z]`)

// maturity is lower for a version such as 1.0.0-rc.1 than for its release.
func maturity(s *contract.Service) int {
	if preRelease.MatchString(s.Version.Value) {
		return 0
	}
	return 1
}

// numbersOf returns the numbers of a version without their leading zeros, up to a suffix like -rc.1.
func numbersOf(version string) []string {
	version = strings.TrimLeftFunc(version, func(r rune) bool { return !unicode.IsDigit(r) })
	if end := strings.IndexFunc(version, func(r rune) bool { return unicode.IsLetter(r) || r == '+' }); end >= 0 {
		version = version[:end]
	}
	numbers := strings.FieldsFunc(version, func(r rune) bool { return !unicode.IsDigit(r) })
	for i, number := range numbers {
		numbers[i] = strings.TrimLeft(number, "0")
	}
	return numbers
}

// isEarlierEdition reports whether a document has another's title and a lower version.
func isEarlierEdition(earlier, later *contract.Service) bool {
	return earlier.Name == later.Name && earlier.Foreign() == later.Foreign() && compareVersions(earlier, later) < 0
}

// editions holds the document that has replaced each earlier one.
type editions map[*contract.Service]*contract.Service

// Replacing reports whether a later edition may replace an earlier one. With nil, each may.
type Replacing func(later, earlier *contract.Service) bool

// laterEditions returns, for each document on a topic that a later edition has replaced there, the
// latest. A service may be split over documents of one title, so the later must do what the earlier
// does with some of the same messages, unless isNew says that it was written as its next edition.
func laterEditions(channels []*contract.Channel, isNew func(*contract.Service) bool, mayReplace Replacing) editions {
	if len(channels) < 2 {
		return nil
	}
	parties, _ := partiesOf(channels)
	byTitle := map[string][]*party{}
	for _, p := range parties {
		if strings.ContainsFunc(p.service.Version.Value, unicode.IsDigit) {
			byTitle[p.service.Name] = append(byTitle[p.service.Name], p)
		}
	}
	replaced, kinds := editions{}, kindCache{}
	for _, series := range byTitle {
		slices.SortStableFunc(series, func(a, b *party) int { return compareVersions(b.service, a.service) })
		for _, earlier := range series {
			for _, later := range series { // the latest first
				if compareVersions(earlier.service, later.service) >= 0 {
					break
				}
				if mayReplace != nil && !mayReplace(later.service, earlier.service) {
					continue
				}
				isNext := isNew != nil && isNew(later.service)
				if isEarlierEdition(earlier.service, later.service) && (isNext || kinds.continues(later, earlier)) {
					replaced[earlier.service] = later.service
					break
				}
			}
		}
	}
	return replaced
}

// continues reports whether a document does on a topic what another does, with some of its messages.
func (cache kindCache) continues(later, earlier *party) bool {
	if earlier.does != 0 && later.does&earlier.does == 0 || earlier.does&sending != 0 && later.does&sending == 0 {
		return false
	}
	own, theirs := cache.of(earlier.channels...), cache.of(later.channels...)
	index := newKindIndex(theirs)
	return len(own) == 0 || len(theirs) == 0 || slices.ContainsFunc(own, func(k *kind) bool {
		_, sure := index.closest(k)
		return sure
	})
}

// Current returns the channels of a topic without those of earlier editions.
func Current(channels []*contract.Channel, mayReplace Replacing) []*contract.Channel {
	replaced := laterEditions(channels, nil, mayReplace)
	if len(replaced) == 0 {
		return channels
	}
	return slices.DeleteFunc(slices.Clone(channels), func(c *contract.Channel) bool { return replaced[c.Service] != nil })
}
