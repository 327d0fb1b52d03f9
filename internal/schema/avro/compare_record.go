package avro

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// reads reports whether a reader's field takes its value from a writer's.
func (f *field) reads(writer *field) bool {
	return f.name == writer.name || slices.Contains(f.aliases, writer.name)
}

// pairFields pairs by name, then by alias, and last the only two that are left if their types are
// equal, which is a rename. A field of one side alone is paired with nil.
func pairFields(fields contract.Pair[[]*field]) []contract.Pair[*field] {
	var pairs []contract.Pair[*field]
	var lone []*field
	current := map[string]*field{}
	for _, f := range fields[contract.New] {
		current[f.name] = f
	}
	for _, was := range fields[contract.Old] {
		if now := current[was.name]; now != nil {
			pairs = append(pairs, contract.Pair[*field]{was, now})
			delete(current, was.name)
		} else {
			lone = append(lone, was)
		}
	}
	added := slices.DeleteFunc(slices.Clone(fields[contract.New]), func(f *field) bool { return current[f.name] == nil })
	for _, was := range lone {
		pair := contract.Pair[*field]{was, nil}
		if j := slices.IndexFunc(added, func(now *field) bool {
			isSole := len(lone) == 1 && len(added) == 1 && !was.at.Deprecation().Dated()
			return now.reads(was) || was.reads(now) || isSole && was.of.String() == now.of.String()
		}); j >= 0 {
			pair[contract.New] = added[j]
			added = slices.Delete(added, j, j+1)
		}
		pairs = append(pairs, pair)
	}
	for _, now := range added {
		pairs = append(pairs, contract.Pair[*field]{nil, now})
	}
	return pairs
}

func (c *comparison) compareRecords(records contract.Pair[*avroType], s spot) {
	fields := c.compareUnreadFields(records, s)
	names := contract.Both(fields, func(all []*field) (names []string) {
		for _, f := range all {
			names = append(names, f.name)
		}
		return names
	})
	intact := true
	for _, f := range pairFields(fields) {
		was, now := f[contract.Old], f[contract.New]
		inner := s.through(step{field: f}, cmp.Or(was, now).name)
		inner.element = records[contract.Old].name + "." + cmp.Or(was, now).name
		if was == nil || now == nil || was.name != now.name {
			intact = false
			c.noteField(f, s, inner)
		}
		// No value passes between the two fields of a rename that has no alias.
		if was != nil && now != nil && (was.reads(now) || now.reads(was)) {
			inner.at = contract.Both(f, func(f *field) *syntax.Node { return f.at.Get("type") })
			before := len(c.changes)
			c.compareTypes(contract.Pair[*avroType]{was.of, now.of}, inner)
			c.compareFieldDefaults(f, inner, c.changes[before:])
		}
	}
	if intact && !slices.Equal(names[contract.Old], names[contract.New]) {
		c.add(s.change(contract.OrderChanged, strings.Join(names[contract.Old], ","), strings.Join(names[contract.New], ","),
			"the fields of %s were reordered", records[contract.Old].name))
	}
}

// noteField reports a field that was added, removed or renamed.
func (c *comparison) noteField(f contract.Pair[*field], record, inner spot) {
	was, now := f[contract.Old], f[contract.New]
	for side, each := range f {
		if each != nil {
			inner.at[side] = each.at.Get("name")
		}
	}
	var change contract.Change
	switch {
	case now == nil:
		change = inner.change(contract.FieldRemoved, was.of.String(), "", "field %s was removed", inner.subject())
		change.Forward.Reason = "consumers that read it get its default"
		change.Deprecation = was.deprecation()
		if was.fallback != nil {
			change.Routines = []contract.Routine{contract.OptionalFieldRemoved}
		}
	case was != nil:
		change = inner.change(contract.FieldRenamed, was.name, now.name, "field %s was renamed to %q", inner.subject(), now.name)
		change.Forward.Reason = "consumers that read the old name get its default"
	case now.fallback == nil:
		change = inner.change(contract.RequiredFieldAdded, "", now.of.String(), "field %s without a default was added", inner.subject())
	default:
		change = inner.change(contract.FieldAdded, "", now.of.String(), "field %s was added", inner.subject())
	}
	for _, writer := range contract.Sides {
		if reader := f[writer.Other()]; reader != nil && reader.fallback == nil && (f[writer] == nil || !reader.reads(f[writer])) {
			*change.EffectOf(writer) = c.breaks(writer, probe{spot: record})
			change.EffectOf(writer).Reason = "the reader's field has no default, and the writer does not send it"
		}
	}
	c.add(change)
}
