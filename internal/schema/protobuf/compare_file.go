package protobuf

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// setComparison knows where the files, types, services and extensions of a set went.
type setComparison struct {
	sets contract.Pair[*Set]
	// successors has an entry for each old file that is compared, which is nil for a deleted one.
	successors map[*unit]*unit
	// current holds the files of head that are compared.
	current []*unit
	// stillNaming holds, for each name that those use in vain, the paths of the ones that do.
	stillNaming func() map[string][]string
	// existed holds the names of those files' types.
	existed map[string]bool
	// arrivals holds the files that have a type or service of a name and did not before. A
	// repository may have several of one name.
	arrivals map[string][]*unit
	// newExtensions holds the extensions that their files did not have, by what they extend.
	newExtensions map[string][]member
	// sideBySide is set for two versions of a file, each of which may have a package of its own.
	sideBySide bool
}

func newSetComparison(sets contract.Pair[*Set], files []contract.Pair[*unit]) *setComparison {
	c := &setComparison{
		sets: sets, successors: map[*unit]*unit{}, existed: map[string]bool{}, arrivals: map[string][]*unit{}, newExtensions: map[string][]member{},
	}
	c.stillNaming = sync.OnceValue(c.findDangling)
	for _, pair := range files {
		was, now := orEmpty(pair[contract.Old]), orEmpty(pair[contract.New])
		c.successors[was], c.current = pair[contract.New], append(c.current, now)
		for _, d := range was.types {
			c.existed[d.name] = true
		}
		for _, d := range now.types {
			if was.symbols[d.name] == nil {
				c.arrivals[d.name] = append(c.arrivals[d.name], now)
			}
		}
		for _, s := range now.services {
			if was.service(s.name) == nil {
				c.arrivals[s.name] = append(c.arrivals[s.name], now)
			}
		}
		for extendee, members := range extensionsOf([]*unit{now}) {
			c.newExtensions[extendee] = append(c.newExtensions[extendee], slices.DeleteFunc(members, func(m member) bool {
				return slices.ContainsFunc(was.extensions, func(x *field) bool { return x.fullName() == m.fullName() })
			})...)
		}
	}
	return c
}

func orEmpty(u *unit) *unit {
	if u == nil {
		return link(&file{}, "", nil)
	}
	return u
}

func (f *file) service(name string) *service {
	if i := slices.IndexFunc(f.services, func(s *service) bool { return s.name == name }); i >= 0 {
		return f.services[i]
	}
	return nil
}

// destination returns the nearest file to which something of an old file may have moved.
func (c *setComparison) destination(from *unit, name string) *unit {
	byPath := map[string]*unit{}
	for _, u := range c.arrivals[name] {
		byPath[u.path] = u
	}
	if len(byPath) == 0 {
		return orEmpty(nil)
	}
	return byPath[syntax.NearestFirst(from.path, slices.Sorted(maps.Keys(byPath)))[0]]
}

// find returns what an old type is now: what its file calls by that name, or else wherever it went.
func (c *setComparison) find(was named) named {
	home := orEmpty(c.successors[was.unit])
	if now := home.resolve("", was.name); now.definition != nil {
		return now
	}
	if moved := c.destination(was.unit, was.name); moved.symbols[was.name] != nil {
		return named{moved.symbols[was.name], moved}
	}
	name := repackage(was.name, was.unit.pkg, home.pkg)
	if c.sideBySide && home.symbols[name] == nil {
		home = c.destination(was.unit, name)
	}
	return named{home.symbols[name], home}
}

// judgedInOwnFile reports whether a pair of types that a field leads to can be passed over.
func (c *setComparison) judgedInOwnFile(types contract.Pair[named]) bool {
	was, now := types[contract.Old], types[contract.New]
	if _, compared := c.successors[was.unit]; compared {
		return !was.mapEntry && c.find(was).definition == now.definition
	}
	key := c.sets[contract.Old].keys[was.unit.path]
	return was.unit == now.unit || key != "" && key == c.sets[contract.New].keys[now.unit.path]
}

// fileComparison compares what one old file defines, and what that uses of files which are no contracts.
type fileComparison struct {
	*comparison
	set      *setComparison
	was, now *unit
	// home is the place of a removal, if the file is still there.
	home contract.Origin
	// repackaged is set when something lives on only under the file's new package.
	repackaged bool
}

func (c *setComparison) compareFile(units contract.Pair[*unit]) []contract.Change {
	f := &fileComparison{set: c, was: orEmpty(units[contract.Old]), now: orEmpty(units[contract.New])}
	f.comparison = f.newWalk()
	// An unreadable file must not look like deleted types.
	switch was, now := f.was.gap, f.now.gap; {
	case now != nil && (was == nil || was.What != now.What):
		f.addGap(was, now, f.now)
		return f.changes
	case was != nil && now == nil:
		f.addGap(was, nil, f.was)
	}
	if !slices.Contains(units[:], nil) && f.was.gap == nil {
		f.home = f.now.place(f.now.pkgAt)
		f.compareFileMarks()
		f.repackaged = f.was.pkg != "" && f.was.pkg != f.now.pkg && len(f.was.types)+len(f.was.services) == 0 && f.now.path == f.was.path
		f.compareGaps(contract.Pair[[]*unit]{c.sets[contract.Old].dependencies(f.was), c.sets[contract.New].dependencies(f.now)})
	}
	for _, d := range f.was.types {
		if !d.mapEntry {
			f.compareType(named{d, f.was})
		}
	}
	f.compareServices()
	f.compareExtensions()
	f.noteAdditions()
	if f.repackaged {
		f.add(breaksBothWays(contract.Change{
			Kind: contract.TypeRenamed, Element: f.was.pkg, Before: f.was.pkg, After: f.now.pkg, Old: f.was.place(f.was.pkgAt), New: f.home,
			Summary: fmt.Sprintf("the package changed from %q to %q", f.was.pkg, f.now.pkg),
		}, nameLoss))
	}
	return f.changes
}

// dependencies returns the imports of a file that are no contracts, and theirs.
func (s *Set) dependencies(u *unit) []*unit {
	outside := func(u *unit) bool { return u != nil && u.path != "" && s.keys[u.path] == "" }
	reached := u.reach(func(from *unit, _ fileImport) bool { return from == u || outside(from) })
	return slices.DeleteFunc(reached, func(u *unit) bool { return !outside(u) })
}

func (f *fileComparison) newWalk() *comparison {
	walk := newComparison(contract.Pair[map[string][]member]{contract.New: {}})
	walk.passOver, walk.packages = f.set.judgedInOwnFile, contract.Pair[string]{f.was.pkg, f.now.pkg}
	return walk
}

func (f *fileComparison) compareType(was named) {
	now, cargo := f.set.find(was), f.set.sets[contract.Old].cargo()
	found := now.definition != nil && now.isEnum == was.isEnum
	leftToTopics := cargo.carries(was.definition) && (now.definition == nil || f.set.sets[contract.New].cargo().carries(now.definition))
	if !found {
		// Of a nested type only its fields' users can notice, and they are reported.
		if was.topLevel && (!leftToTopics || cargo.usedElsewhere(was.definition)) {
			f.noteRemoval(was.word(), was.name, was.place(), was.mark())
		}
		return
	}
	if !leftToTopics || was.file.hasDeprecations && cargo.usedElsewhere(was.definition) {
		f.compareTypeMarks(was, now)
	}
	walk := f.comparison
	if leftToTopics {
		walk = f.newWalk()
	}
	if heirs := takingNumbersOf(was.members(), f.set.newExtensions[now.name]); len(heirs) > 0 {
		walk.extensions[contract.New][now.name] = heirs
	}
	types := contract.Pair[named]{was, now}
	walk.queue = append(walk.queue, visit{types, &trail{roots: types}})
	walk.run()
	if leftToTopics {
		harmless := was.name == now.name && !slices.ContainsFunc(walk.changes, func(c contract.Change) bool { return c.Kind != contract.FieldAdded })
		if harmless || !cargo.usedElsewhere(was.definition) {
			return
		}
		f.changes = append(f.changes, walk.changes...)
	}
	f.repackaged = f.repackaged || was.name != now.name
}

// takingNumbersOf returns the candidates that have the number of some member.
func takingNumbersOf(members, candidates []member) []member {
	return slices.DeleteFunc(slices.Clone(candidates), func(candidate member) bool {
		return !slices.ContainsFunc(members, func(m member) bool { return m.number == candidate.number })
	})
}

func (f *fileComparison) noteRemoval(word, name string, at contract.Origin, mark contract.Deprecation) {
	change := contract.Change{
		Kind: contract.TypeRemoved, Element: name, Before: word, Summary: word + " " + name + " was removed",
		Old: at, New: f.home, Deprecation: mark,
	}
	if mark.Marked() {
		change.UsedBy = f.set.stillNaming()[name]
	}
	f.add(breaksBothWays(change, "whatever still uses it has no definition"))
}

func (f *fileComparison) noteAdditions() {
	for _, d := range f.now.types {
		if d.topLevel && !f.set.existed[d.name] && !f.set.sets[contract.New].cargo().carries(d) {
			f.add(contract.Change{Kind: contract.TypeAdded, Element: d.name, Summary: d.word() + " " + d.name + " was added", New: d.place()})
		}
	}
}

func (f *fileComparison) compareServices() {
	for _, was := range f.was.services {
		home, now := f.now, f.now.service(was.name)
		if moved := f.set.destination(f.was, was.name); now == nil && moved.service(was.name) != nil {
			home, now = moved, moved.service(was.name)
		}
		if now = cmp.Or(now, home.service(repackage(was.name, f.was.pkg, home.pkg))); now == nil {
			f.noteRemoval("service", was.name, f.was.place(was.at), f.was.markOfTopLevel(was.deprecation))
			continue
		}
		f.repackaged = f.repackaged || was.name != now.name
		f.compareMarks("service "+was.name, was.name, contract.Pair[contract.Deprecation]{
			f.was.markOfTopLevel(was.deprecation), home.markOfTopLevel(now.deprecation),
		})
		f.compareMethods(contract.Pair[*service]{was, now}, contract.Pair[*unit]{f.was, home})
	}
	f.run()
}

func (f *fileComparison) compareExtensions() {
	groups := contract.Pair[map[string][]member]{extensionsOf([]*unit{f.was}), extensionsOf([]*unit{f.now})}
	for _, name := range slices.Sorted(maps.Keys(groups[contract.Old])) {
		members := contract.Both(groups, func(g map[string][]member) []member { return g[name] })
		members[contract.New] = append(members[contract.New], f.heirsOf(members, name)...)
		holder := named{&definition{name: name, file: f.was.file}, f.was}
		holders := contract.Pair[named]{holder, holder}
		own := f.newWalk()
		own.extensions = contract.Both(members, func(members []member) map[string][]member { return map[string][]member{name: members} })
		own.compareFields(members, holders, f.home, &trail{roots: holders})
		f.changes = append(f.changes, own.run()...)
	}
}

// heirsOf returns what has taken the name or number of the extensions that a file lost: those of
// other files, and the fields of the message itself.
func (f *fileComparison) heirsOf(own contract.Pair[[]member], extendee string) (heirs []member) {
	for _, lost := range own[contract.Old] {
		sameName := func(m member) bool { return m.fullName() == lost.fullName() }
		sameNumber := func(m member) bool { return m.number == lost.number }
		if slices.ContainsFunc(own[contract.New], sameName) {
			continue
		}
		candidates := slices.Clone(f.set.newExtensions[extendee])
		message := f.now.resolve("", extendee)
		if was := f.was.resolve("", extendee); message.definition == nil && was.definition != nil {
			message = f.set.find(was)
		}
		if message.definition != nil {
			candidates = append(candidates, message.members()...)
		}
		i := slices.IndexFunc(candidates, sameName)
		if i < 0 && !slices.ContainsFunc(own[contract.New], sameNumber) {
			i = slices.IndexFunc(candidates, sameNumber)
		}
		if i >= 0 && !slices.Contains(heirs, candidates[i]) {
			heirs = append(heirs, candidates[i])
		}
	}
	return heirs
}
