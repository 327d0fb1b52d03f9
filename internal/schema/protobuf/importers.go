package protobuf

import (
	"bytes"
	"maps"
	"path"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// sources is a file on each side. It is nil on a side that lacks it.
type sources = contract.Pair[*syntax.File]

func sameText(files sources) bool {
	was, now := files[contract.Old], files[contract.New]
	return was == now || was != nil && now != nil && bytes.Equal(was.Source.Text, now.Source.Text)
}

// importCheck finds the unchanged files that mean something else than they did, because of what
// they import. It parses only files that changed, and those on the way to them.
type importCheck struct {
	sets contract.Pair[*Set]
	// sameRoots is set when an import can lead elsewhere only if files of its name differ.
	sameRoots bool
	// byValues is set when an enum with other values counts as altered, as it does under `defined_only`.
	byValues bool
	settled  map[string]bool
	altered  map[sources]nameSet
}

func newImportCheck(sets contract.Pair[*Set]) *importCheck {
	c := &importCheck{sets: sets, settled: map[string]bool{}, altered: map[sources]nameSet{}}
	c.sameRoots = slices.Equal(sets[contract.Old].library.roots, sets[contract.New].library.roots)
	for _, name := range bufConfigs {
		c.sameRoots = c.sameRoots && c.allNamed(name, func(*syntax.File) bool { return true })
	}
	return c
}

// allNamed reports whether the files of a base name are the same on both sides, and pass a test.
func (c *importCheck) allNamed(base string, test func(*syntax.File) bool) bool {
	was, now := c.sets[contract.Old].library, c.sets[contract.New].library
	return slices.EqualFunc(was.byBase()[base], now.byBase()[base], func(a, b string) bool {
		before, _ := was.tree.Open(a) // the tree keeps a fault
		after, _ := now.tree.Open(b)
		return a == b && before == after && (before == nil || test(before))
	})
}

// isSettled reports whether an import needs no look, whichever file it means.
func (c *importCheck) isSettled(name string) bool {
	base := path.Base(name)
	settled, known := c.settled[base]
	if !known {
		settled = c.sameRoots && c.allNamed(base, func(f *syntax.File) bool {
			return c.isContract(sources{f, f}) && !slices.ContainsFunc(c.sets[contract.Old].library.imports(f), func(i fileImport) bool { return i.public })
		})
		c.settled[base] = settled
	}
	return settled
}

// isContract reports whether two files are compared with each other in their own right.
func (c *importCheck) isContract(files sources) bool {
	if slices.Contains(files[:], nil) {
		return false
	}
	key := c.sets[contract.Old].keys[files[contract.Old].Path]
	return key != "" && key == c.sets[contract.New].keys[files[contract.New].Path]
}

// affects reports whether an unchanged file names a type that its imports have altered.
func (c *importCheck) affects(files sources) bool {
	var altered []nameSet
	for _, imported := range c.sets[contract.Old].library.imports(files[contract.Old]) {
		if files[contract.Old] == files[contract.New] && c.isSettled(imported.path) {
			continue
		}
		var targets sources
		for side, set := range c.sets {
			targets[side] = set.library.locate(files[side].Path, imported.path)
		}
		if names := c.alteredBy(targets); len(names) > 0 {
			altered = append(altered, names)
		}
	}
	return len(altered) > 0 && mentions(files[contract.Old].Source.Text, altered)
}

// alteredBy returns the types whose users must be compared when an import leads to these files.
func (c *importCheck) alteredBy(files sources) nameSet {
	if names, known := c.altered[files]; known {
		return names
	}
	names := nameSet{}
	c.altered[files] = names // imports may form a cycle
	switch own := c.isContract(files); {
	case files == sources{}:
	case own && !sameText(files):
		names.addReshaped(c.units(files), c.byValues)
	case !own && (!sameText(files) || c.affects(files)):
		for _, u := range c.units(files) {
			names.addAll(u)
		}
	}
	passedOn := map[string]sources{}
	for side, set := range c.sets {
		for _, imported := range set.library.imports(files[side]) {
			if targets := passedOn[imported.path]; imported.public {
				targets[side] = set.library.locate(files[side].Path, imported.path)
				passedOn[imported.path] = targets
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(passedOn)) {
		for spelling, scopes := range c.alteredBy(passedOn[name]) {
			names.addIn(spelling, scopes...)
		}
	}
	return names
}

func (c *importCheck) units(files sources) (units contract.Pair[*unit]) {
	for side, source := range files {
		if source != nil {
			units[side] = c.sets[side].library.unit(source)
		}
	}
	return units
}

func (s nameSet) addAll(u *unit) {
	if u == nil {
		return
	}
	if u.gap != nil {
		s.add(importWord) // its types are not known, so every importer counts
	}
	for _, d := range u.types {
		s.add(d.name)
	}
}

// addReshaped adds the types whose change bears on other files in a way that their own does not show.
func (s nameSet) addReshaped(units contract.Pair[*unit], byValues bool) {
	if units[contract.Old].gap != nil || units[contract.New].gap != nil {
		return // that is reported
	}
	for _, side := range contract.Sides {
		for _, d := range units[side].types {
			other := units[side.Other()].symbols[d.name]
			if !d.mapEntry && (other == nil || d.isEnum != other.isEnum || d.closed != other.closed || !slices.Equal(d.extensible, other.extensible) ||
				d.isEnum && d.values[0].number != other.values[0].number ||
				byValues && !slices.Equal(d.numbers(), other.numbers())) {
				s.add(d.name)
			}
		}
	}
}
