package protobuf

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/match"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// Set is the .proto files that are contracts in a revision. Types pair by full name across all of
// them, so that moving one between files is no change.
type Set struct {
	library *Library
	files   map[string]*syntax.File
	// keys holds the key of each file by its path.
	keys  map[string]string
	cargo func() *cargo
	// importers holds the files that import each path, and packages those of each package.
	importers func() map[string][]*syntax.File
	packages  func() map[string][]*syntax.File
	users     parallel.Memo[*definition, []string]
}

// Set returns a set of files, which are given by the keys that pair them with another set's.
// Payloads are the schemas of the revision's topics.
func (l *Library) Set(files map[string]*syntax.File, payloads func() []contract.Schema) *Set {
	s := &Set{library: l, files: files, keys: make(map[string]string, len(files))}
	for key, source := range files {
		s.keys[source.Path] = key
	}
	s.cargo = sync.OnceValue(func() *cargo { return newCargo(s, payloads()) })
	s.importers = sync.OnceValue(s.indexImporters)
	s.packages = sync.OnceValue(s.indexPackages)
	return s
}

// Problems returns what is wrong with a file.
func (l *Library) Problems(source *syntax.File) []contract.Problem { return l.unit(source).problems() }

// Imports returns the paths of a file and of all that it imports.
func (l *Library) Imports(source *syntax.File) (paths []string) {
	for _, u := range l.unit(source).closure() {
		paths = append(paths, u.path)
	}
	return paths
}

// Compare implements contract.TypeSet.
func (s *Set) Compare(other contract.TypeSet, ends func(string, []contract.Deprecation) bool) []contract.FileChanges {
	newer := other.(*Set)
	sets := contract.Pair[*Set]{s, newer}
	imports, enums := newImportCheck(sets), newImportCheck(sets)
	enums.byValues = true
	var pairs []sources
	var lone contract.Pair[[]*syntax.File]
	for _, key := range slices.Sorted(maps.Keys(s.files)) {
		switch files := (sources{s.files[key], newer.files[key]}); {
		case files[contract.New] == nil:
			lone[contract.Old] = append(lone[contract.Old], files[contract.Old])
		case !sameText(files) || imports.affects(files):
			pairs = append(pairs, files)
		case bytes.Contains(files[contract.Old].Source.Text, []byte("defined_only")) && enums.affects(files):
			pairs = append(pairs, files)
		}
	}
	for key, source := range newer.files {
		if s.files[key] == nil {
			lone[contract.New] = append(lone[contract.New], source)
		}
	}
	slices.SortFunc(lone[contract.New], func(a, b *syntax.File) int { return strings.Compare(a.Path, b.Path) })
	pairs = append(pairs, pairMoved(lone, mayBecome(sets, ends))...)
	c := newSetComparison(sets, parallel.Map(pairs, imports.units))
	return parallel.Map(pairs, func(files sources) contract.FileChanges {
		units := imports.units(files)
		result := contract.FileChanges{Changes: c.compareFile(units)}
		was := orEmpty(units[contract.Old])
		result.Users = func(element string) []string { return s.usersOf(was.typeAround(element)) }
		result.HasTwin = func(element string) bool {
			return element == was.pkg && len(s.packages()[element]) > 1 || s.hasTwin(was.typeAround(element))
		}
		for side, u := range units {
			if u != nil {
				result.Keys[side] = sets[side].keys[u.path]
			}
		}
		return result
	})
}

// mayBecome returns the likeness of two files of one name: 0 if the old one ends, and the new one
// is of another package.
func mayBecome(
	sets contract.Pair[*Set], ends func(string, []contract.Deprecation) bool,
) func(was, now *syntax.File) float64 {
	if ends == nil {
		return nil
	}
	return func(was, now *syntax.File) float64 {
		older, newer := sets[contract.Old].library.unit(was), sets[contract.New].library.unit(now)
		if older.gap == nil && newer.gap == nil && older.pkg != newer.pkg && ends(was.Path, older.marks()) {
			return 0
		}
		return 1
	}
}

// pairMoved pairs the files that only one side has at their place, by their text or else by their
// names. The rest are returned alone.
func pairMoved(lone contract.Pair[[]*syntax.File], likeness func(was, now *syntax.File) float64) []sources {
	hashes := map[*syntax.File]uint64{}
	for _, f := range slices.Concat(lone[:]...) {
		hashes[f] = contract.Hash(string(f.Source.Text))
	}
	pathOf := func(f *syntax.File) string { return f.Path }
	byText := match.Nearest(match.By(func(f *syntax.File) any { return hashes[f] }), pathOf, 0)
	byName := match.Nearest(match.Step[*syntax.File]{Likeness: likeness}, pathOf, 1)
	pairs, left := match.Pairs(lone, slices.Concat(byText, byName)...)
	for side, files := range left {
		for _, f := range files {
			var alone sources
			alone[side] = f
			pairs = append(pairs, alone)
		}
	}
	return pairs
}
