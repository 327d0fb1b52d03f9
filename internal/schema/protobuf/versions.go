package protobuf

import (
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
)

// CompareFile implements contract.TypeSet.
func (s *Set) CompareFile(other contract.TypeSet, keys contract.Pair[string]) []contract.Change {
	newer := other.(*Set)
	was, now := s.library.unit(s.files[keys[contract.Old]]), newer.library.unit(newer.files[keys[contract.New]])
	units := []contract.Pair[*unit]{{was, now}}
	// Where each version has a folder, a type may have moved to another file in it.
	folder := path.Dir(now.path)
	if folder != path.Dir(was.path) {
		neighbours := map[string]*unit{}
		for _, source := range newer.packages()[now.pkg] {
			if path.Dir(source.Path) == folder && source.Path != now.path {
				neighbours[source.Path] = newer.library.unit(source)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(neighbours)) {
			units = append(units, contract.Pair[*unit]{contract.New: neighbours[name]})
		}
	}
	sets := contract.Pair[*Set]{s.withoutTopics(), newer.withoutTopics()}
	c := newSetComparison(sets, units)
	c.sideBySide = true
	return c.compareFile(units[0])
}

// withoutTopics returns the set with no type left to the topics that carry it.
func (s *Set) withoutTopics() *Set {
	bare := &Set{library: s.library, files: s.files, keys: s.keys, importers: s.importers, packages: s.packages}
	bare.cargo = sync.OnceValue(func() *cargo { return newCargo(bare, nil) })
	return bare
}
