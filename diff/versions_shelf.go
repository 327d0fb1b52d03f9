package diff

import (
	"path"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/version"
)

// versioned is a schema file or a document whose path holds a version.
type versioned struct {
	key, path, series string
	version           version.Version
	source            *contract.Source
	catalog           *contract.Catalog
	// One of file and service is set.
	file    *contract.File
	service *contract.Service
	exempt  bool
}

// shelf holds the versioned files of one side.
type shelf struct {
	all   []*versioned
	byKey map[string]*versioned
	// bySeries holds the versions of each name, in order.
	bySeries map[string][]*versioned
}

func newShelf(all []*versioned) *shelf {
	s := &shelf{all: all, byKey: make(map[string]*versioned, len(all)), bySeries: map[string][]*versioned{}}
	for _, v := range all {
		s.byKey[v.key] = v
		s.bySeries[v.series] = append(s.bySeries[v.series], v)
	}
	for _, series := range s.bySeries {
		slices.SortStableFunc(series, byVersion)
	}
	return s
}

func byVersion(a, b *versioned) int { return version.Compare(a.version, b.version) }

func (d *differ) shelfOf(catalog *contract.Catalog) *shelf {
	var all []*versioned
	taken := map[string]bool{}
	add := func(v versioned) {
		name := d.pathInBase(v.key, v.path)
		series, text := d.VersionOf(name)
		parsed, isVersion := version.Parse(text)
		if isVersion && !taken[v.key] {
			v.series, v.version, v.catalog, v.exempt = series, parsed, catalog, d.isExempt(name)
			all, taken[v.key] = append(all, &v), true
		}
	}
	addFiles := func(files []*contract.File) {
		for _, file := range files {
			add(versioned{key: file.Key, path: file.Path, source: file.Source, file: file})
		}
	}
	addFiles(catalog.Files) // a library of components is a service too, and counts as a file
	for _, service := range catalog.Services {
		if !service.Foreign() {
			add(versioned{key: service.Key, path: service.Path, source: service.Source, service: service})
		}
	}
	return newShelf(all)
}

// pathInBase returns the path by which the policies know a file of either side.
func (d *differ) pathInBase(key, name string) string {
	if d.PathInBase == nil {
		return name
	}
	return d.PathInBase(key)
}

func (s *shelf) with(more []*versioned) *shelf {
	if len(more) == 0 {
		return s
	}
	return newShelf(slices.Concat(s.all, more))
}

// before returns what a version is compared with: the previous one, and if that cannot be read the
// one before it too. A version whose first number rose has none.
func (s *shelf) before(now *versioned) (previous []*versioned) {
	for {
		was := s.nearestBefore(now)
		if was == nil {
			return previous
		}
		previous = append(previous, was)
		if !was.isUnreadable() {
			return previous
		}
		now = was
	}
}

// lastBefore returns the highest version below one, or nil.
func (s *shelf) lastBefore(now *versioned) *versioned {
	series := s.bySeries[now.series]
	end, _ := slices.BinarySearchFunc(series, now, byVersion)
	if end == 0 {
		return nil
	}
	return series[end-1]
}

// nearestBefore prefers a release to a pre-release, which promises nothing where there is a release,
// and a file in the same language to one in another.
func (s *shelf) nearestBefore(now *versioned) *versioned {
	series := s.bySeries[now.series]
	end, _ := slices.BinarySearchFunc(series, now, func(a, b *versioned) int {
		return version.CompareNumbers(a.version, b.version)
	})
	const best = 3
	var nearest *versioned
	nearestRank := -1
	for _, was := range slices.Backward(series[:end]) {
		passed := nearestRank == best && byVersion(was, nearest) != 0
		if passed || version.CompareMajors(was.version, now.version) != 0 {
			break
		}
		if was.exempt {
			continue
		}
		rank := 0
		if was.language() == now.language() {
			rank += 2
		}
		if !was.version.IsPreRelease() {
			rank++
		}
		isCloserTwin := rank == nearestRank && byVersion(was, nearest) == 0 && path.Ext(was.key) == path.Ext(now.key)
		if rank > nearestRank || isCloserTwin {
			nearest, nearestRank = was, rank
		}
	}
	return nearest
}

func (v *versioned) language() string {
	if v.file == nil || v.file.Language == nil {
		return "asyncapi"
	}
	return v.file.Language.Name
}

func (v *versioned) isUnreadable() bool {
	if v.file == nil {
		return false
	}
	content := v.file.Content()
	if v.file.InSet {
		isFault := func(p contract.Problem) bool { return p.Kind == contract.InvalidSchema }
		return slices.ContainsFunc(content.Problems, isFault)
	}
	return len(content.Definitions) > 0 && isUnread(content.Definitions[0].Schema)
}
