package protobuf

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// Set is .proto files as one contract. Types pair by full name across all of them, so that moving
// one between files is no change. A set is compared, and describes no message.
type Set struct {
	contract.UnreadSchema
	units []*unit
	// keys pair the files of two sets.
	keys map[*unit]string
	// carried are the types that topics carry, which are judged with those topics.
	carried map[*definition]bool
}

// Set parses files, which are given by the keys that pair them with another set's. Payloads are
// the schemas of the revision's topics.
func (l *Library) Set(sources map[string]*syntax.File, payloads []contract.Schema) (*Set, []contract.Problem) {
	keys := slices.Sorted(maps.Keys(sources))
	s := &Set{keys: map[*unit]string{}, carried: map[*definition]bool{}}
	s.In = contract.Protobuf
	s.units = parallel.Map(keys, func(key string) *unit { return l.unit(sources[key]) })
	for i, u := range s.units {
		s.keys[u] = keys[i]
	}
	for _, payload := range payloads {
		if schema, ok := payload.(*Schema); ok {
			s.carry(schema.root)
		}
	}
	return s, slices.Concat(parallel.Map(s.units, func(u *unit) []contract.Problem { return u.problems() })...)
}

func (s *Set) carry(n named) {
	if n.definition != nil && !s.carried[n.definition] {
		s.carried[n.definition] = true
		for _, m := range n.members() {
			s.carry(m.target)
		}
	}
}

// Digest implements contract.Schema. Imports outside the set may differ, so it is never equal.
func (s *Set) Digest() uint64 { return contract.Hash(fmt.Sprintf("%p", s)) }

// setComparison pairs the files and types of two sets.
type setComparison struct {
	*comparison
	sets  contract.Pair[*Set]
	files contract.Pair[map[string]*unit]
	// types holds each side's types by name. A repository may have several of one name.
	types contract.Pair[map[string][]named]
}

// Compare implements contract.Schema.
func (s *Set) Compare(newer contract.Schema, _ contract.CompareOptions) []contract.Change {
	other, ok := newer.(*Set)
	if !ok {
		return nil
	}
	c := setComparison{sets: contract.Pair[*Set]{s, other}}
	for _, side := range contract.Sides {
		c.files[side], c.types[side] = map[string]*unit{}, map[string][]named{}
		for _, u := range c.sets[side].units {
			c.files[side][c.sets[side].keys[u]] = u
			for _, d := range u.types {
				c.types[side][d.name] = append(c.types[side][d.name], named{d, u})
			}
		}
	}
	c.comparison = newComparison(contract.Pair[map[string][]member]{})
	c.skipShared = true
	readable := c.compareFiles()
	for _, u := range readable {
		c.compareTypes(u)
	}
	c.noteAdditions()
	c.compareServices(readable)
	c.compareExtensions(readable)
	return c.run()
}

// counterpart returns the other side's file of the same key, or nil.
func (c setComparison) counterpart(side contract.Side, u *unit) *unit {
	return c.files[side.Other()][c.sets[side].keys[u]]
}

// compareFiles reports the files that could not be read, and returns the old ones that can be
// compared: an unreadable file must not look like deleted types.
func (c setComparison) compareFiles() (readable []*unit) {
	for _, now := range c.sets[contract.New].units {
		was := cmp.Or(c.counterpart(contract.New, now), &unit{file: &file{}})
		if now.gap != nil && (was.gap == nil || was.gap.What != now.gap.What) {
			c.addGap(was.gap, now.gap, now)
		}
	}
	for _, was := range c.sets[contract.Old].units {
		now := c.counterpart(contract.Old, was)
		switch {
		case now != nil && now.gap != nil:
		case was.gap != nil:
			c.addGap(was.gap, nil, was)
		default:
			readable = append(readable, was)
		}
	}
	return readable
}

// find returns what an old type is now: in the same file if it is there, and else wherever it went.
func (c setComparison) find(was named) named {
	candidates := c.types[contract.New][was.name]
	same := c.counterpart(contract.Old, was.unit)
	if i := slices.IndexFunc(candidates, func(n named) bool { return n.unit == same }); i >= 0 {
		return candidates[i]
	}
	for _, candidate := range candidates {
		if origin := c.counterpart(contract.New, candidate.unit); origin == nil || origin.symbols[was.name] == nil {
			return candidate
		}
	}
	if same != nil {
		return same.resolve("", was.name)
	}
	return named{}
}

func (c setComparison) compareTypes(u *unit) {
	now, repackaged := c.counterpart(contract.Old, u), false
	for _, d := range u.types {
		pair := contract.Pair[named]{{d, u}, c.find(named{d, u})}
		carried, found := c.sets[contract.Old].carried[d], pair[contract.New].definition != nil
		switch {
		case d.mapEntry || carried && (!found || c.sets[contract.New].carried[pair[contract.New].definition]):
			c.seen[contract.Pair[*definition]{d, pair[contract.New].definition}] = !d.mapEntry
		case found && pair[contract.New].isEnum == d.isEnum:
			c.enqueue(pair, &trail{roots: pair})
		case !d.topLevel: // only its fields' users can notice, and they are reported
		case now != nil && now.pkg != u.pkg:
			repackaged = true
		default:
			c.noteRemoval(d.word(), d.name, d.place(), now)
		}
	}
	if now != nil && now.pkg != u.pkg && (repackaged || len(u.types) == 0) {
		change := contract.Change{
			Kind: contract.TypeRenamed, Element: u.pkg, Before: u.pkg, After: now.pkg, Old: u.place(u.pkgAt), New: now.place(now.pkgAt),
			Summary: fmt.Sprintf("the package changed from %q to %q", u.pkg, now.pkg),
		}
		c.add(breaksBothWays(change, nameLoss))
	}
}

func breaksBothWays(change contract.Change, reason string) contract.Change {
	change.Backward = contract.Effect{Verdict: contract.Breaks, Reason: reason}
	change.Forward = change.Backward
	return change
}

func (c setComparison) noteRemoval(word, name string, at contract.Origin, home *unit) {
	change := contract.Change{Kind: contract.TypeRemoved, Element: name, Before: word, Summary: word + " " + name + " was removed", Old: at}
	if home != nil {
		change.New = home.place(home.pkgAt)
	}
	c.add(breaksBothWays(change, "whatever still uses it has no definition"))
}

func (c setComparison) noteAdditions() {
	for _, u := range c.sets[contract.New].units {
		for _, d := range u.types {
			if d.topLevel && c.types[contract.Old][d.name] == nil && !c.sets[contract.New].carried[d] {
				c.add(contract.Change{Kind: contract.TypeAdded, Element: d.name, Summary: d.word() + " " + d.name + " was added", New: d.place()})
			}
		}
	}
}

func (c setComparison) compareExtensions(readable []*unit) {
	groups := contract.Both(contract.Pair[[]*unit]{readable, c.sets[contract.New].units}, extensionsOf)
	for _, name := range slices.Sorted(maps.Keys(groups[contract.Old])) {
		members := contract.Both(groups, func(g map[string][]member) []member { return g[name] })
		first := members[contract.Old][0]
		holders := contract.Both(members, func(members []member) named {
			holder := &definition{name: name, file: first.file}
			if len(members) > 0 {
				return named{holder, members[0].unit}
			}
			return named{holder, first.unit}
		})
		var home contract.Origin
		if now := c.counterpart(contract.Old, first.unit); now != nil {
			home = now.place(now.pkgAt)
		}
		own := newComparison(groups)
		own.compareFields(members, holders, home, &trail{roots: holders})
		c.changes = append(c.changes, own.changes...)
	}
}

func (c setComparison) compareServices(readable []*unit) {
	type offered struct {
		*service
		unit *unit
	}
	current := map[string][]offered{}
	for _, u := range c.sets[contract.New].units {
		for _, s := range u.services {
			current[s.name] = append(current[s.name], offered{s, u})
		}
	}
	for _, u := range readable {
		home := c.counterpart(contract.Old, u)
		for _, was := range u.services {
			candidates := current[was.name]
			if len(candidates) == 0 {
				c.noteRemoval("service", was.name, u.place(was.at), home)
				continue
			}
			now := candidates[max(0, slices.IndexFunc(candidates, func(o offered) bool { return o.unit == home }))]
			c.compareMethods(contract.Pair[*service]{was, now.service}, contract.Pair[*unit]{u, now.unit})
		}
	}
}
