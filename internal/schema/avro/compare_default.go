package avro

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// compareFieldDefaults is given the changes to the field's type. A new type explains a new default.
func (c *comparison) compareFieldDefaults(f contract.Pair[*field], s spot, ofType []contract.Change) {
	was, now := f[contract.Old], f[contract.New]
	retyped := func(change contract.Change) bool { return change.Kind == contract.FieldRetyped }
	// An allowed change passes, so it must not hide a break.
	stopped := func(change contract.Change) bool { return retyped(change) && !change.AllowedBy(c.options.Allow) }
	switch {
	case was.fallback != nil && now.fallback == nil && !slices.ContainsFunc(ofType, stopped):
		s.at = contract.Pair[*syntax.Node]{was.fallback, now.at.Get("name")}
		change := s.change(contract.FieldRequiredness, "optional", "required", "field %s lost its default", s.subject())
		change.Backward.Reason = "the new schema cannot read messages from before the field was added"
		change.Forward.Reason = change.Backward.Reason
		c.add(change)
	case defaultChanged(was.fallback, now.fallback) && !slices.ContainsFunc(ofType, retyped):
		c.compareDefaults(contract.Pair[*syntax.Node]{was.fallback, now.fallback}, s, s.subject())
	}
}

func defaultChanged(was, now *syntax.Node) bool { return was != nil && !sameValue(was, now) }

func (c *comparison) compareDefaults(defaults contract.Pair[*syntax.Node], s spot, subject string) {
	if !defaultChanged(defaults[contract.Old], defaults[contract.New]) {
		return
	}
	texts := contract.Both(defaults, func(n *syntax.Node) string {
		if n == nil {
			return "none"
		}
		return strings.TrimSuffix(string(n.JSON()), ".0")
	})
	was, now := texts[contract.Old], texts[contract.New]
	s.at = contract.Pair[*syntax.Node]{defaults[contract.Old], cmp.Or(defaults[contract.New], s.at[contract.New])}
	change := s.change(contract.DefaultChanged, was, now, "the default of %s changed from %s to %s", subject, was, now)
	change.Forward.Reason = "readers on the two versions fill in different values"
	c.add(change)
}

// sameValue takes a number for the same in any notation, since Avro's tools write 1e3 as 1000.0.
func sameValue(a, b *syntax.Node) bool {
	if b == nil || a.Kind != b.Kind || len(a.Items) != len(b.Items) {
		return false
	}
	switch a.Kind {
	case syntax.List:
		return slices.EqualFunc(a.Items, b.Items, sameValue)
	case syntax.Map:
		differs := func(member *syntax.Node) bool { return !sameValue(member, b.Get(member.Name)) }
		return !slices.ContainsFunc(a.Items, differs)
	case syntax.Number:
		if strings.ContainsAny(a.Text+b.Text, ".eE") {
			x, _ := strconv.ParseFloat(a.Text, 64) // one that is too large is infinite
			y, _ := strconv.ParseFloat(b.Text, 64)
			return x == y
		}
	}
	return a.Scalar() == b.Scalar()
}
