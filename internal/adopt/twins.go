package adopt

import (
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// saysTheSame compares the fields at every depth, with their types and whether they are required. A
// generator may add limits, such as a constant for the version.
func saysTheSame(input, output *entry) bool {
	seen := sameness{}
	if input.service != nil && output.service != nil {
		was, now := input.service, output.service
		return was.Name == now.Name && pairedBy(was.Channels, now.Channels, (*contract.Channel).Name, seen.channels)
	}
	if input.file == nil || output.file == nil || input.file.Language != output.file.Language || output.fault != nil {
		return false
	}
	was, now := input.file.Content().Definitions, output.file.Content().Definitions
	if len(was) == 0 || len(now) == 0 || was[0].Schema == nil || now[0].Schema == nil {
		return slices.Equal(input.source.Text, output.source.Text)
	}
	// A bundle may define more than its input.
	return !slices.ContainsFunc(was, func(own *contract.Definition) bool {
		i := slices.IndexFunc(now, func(other *contract.Definition) bool { return other.Name == own.Name })
		return i < 0 || !seen.definitions(own, now[i])
	})
}

// sameness holds the pairs of shapes that were reached, since shapes may form cycles.
type sameness map[contract.Pair[*contract.Shape]]bool

func (s sameness) definitions(a, b *contract.Definition) bool {
	if a.Schema != nil && b.Schema != nil {
		return s.shapes(a.Schema.Shape(), b.Schema.Shape())
	}
	return a.Message != nil && b.Message != nil && s.messages(a.Message, b.Message)
}

func (s sameness) channels(a, b *contract.Channel) bool {
	return slices.EqualFunc(a.Messages, b.Messages, s.messages)
}

func (s sameness) messages(a, b *contract.Message) bool {
	return s.shapes(a.Shape(contract.Payload), b.Shape(contract.Payload))
}

func (s sameness) shapes(a, b *contract.Shape) bool {
	pair := contract.Pair[*contract.Shape]{a, b}
	if a == nil || b == nil || s[pair] {
		return (a == nil) == (b == nil)
	}
	s[pair] = true
	nameOf := func(f *contract.Field) string { return f.Name }
	sameField := func(x, y *contract.Field) bool { return x.Required == y.Required && s.shapes(x.Shape, y.Shape) }
	return a.Types == b.Types && !b.Unread &&
		pairedBy(a.Fields, b.Fields, nameOf, sameField) &&
		slices.EqualFunc(a.Elements, b.Elements, s.shapes) &&
		slices.EqualFunc(slices.Concat(a.Choices...), slices.Concat(b.Choices...), s.shapes)
}

// pairedBy reports whether two lists have the same names, in any order, for things that are the same.
func pairedBy[T any](a, b []T, nameOf func(T) string, same func(T, T) bool) bool {
	byName := func(x, y T) int { return strings.Compare(nameOf(x), nameOf(y)) }
	a, b = slices.SortedStableFunc(slices.Values(a), byName), slices.SortedStableFunc(slices.Values(b), byName)
	return slices.EqualFunc(a, b, func(x, y T) bool { return byName(x, y) == 0 && same(x, y) })
}
