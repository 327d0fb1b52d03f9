package diff

import (
	"maps"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// touched knows which of head's contracts differ from the base's.
type touched struct {
	head *contract.Catalog
	// paths holds those that do, and keys the key of every contract by its path.
	paths map[string]bool
	keys  map[string]string
	// files and services hold head's by their keys.
	files    map[string]*contract.File
	services map[string]*contract.Service
	// types is set when a file of the type set differs.
	types bool
	// numbers tells apart the compiled contracts. A cache gives equal ones the same address.
	numbers map[any]uint64
	// needed holds the paths on which the rest of the last release depends, once it is narrowed.
	needed map[string]bool
	// faulty is set when that has a fault, which a change to any file might mend.
	faulty bool
	// topics is set when a document differs.
	topics bool
	// stillPublished tells the IDs whose major version head holds.
	stillPublished func(ids []string) map[string]bool
}

func newTouched(catalogs contract.Pair[*contract.Catalog], result *Result) *touched {
	t := &touched{
		head: catalogs[contract.New], paths: map[string]bool{}, keys: map[string]string{},
		files: map[string]*contract.File{}, services: map[string]*contract.Service{}, numbers: map[any]uint64{},
	}
	for _, pair := range result.Files {
		if now := pair[contract.New]; now != nil {
			t.paths[now.Path], t.types = true, t.types || now.InSet
		}
	}
	for _, file := range t.head.Files {
		t.files[file.Key], t.keys[file.Path] = file, file.Key
	}
	for _, service := range t.head.Services {
		if service.Foreign() {
			continue
		}
		t.services[service.Key], t.keys[service.Path] = service, service.Key
		if result.Predecessors[service] != service {
			t.paths[service.Path], t.topics = true, true
		}
	}
	return t
}

// narrow returns a release with head's own contracts in the places that the change does not touch,
// so that the years between them cost nothing. The digest is equal for releases that agree in the rest.
func (t *touched) narrow(release *contract.Catalog) (narrowed *contract.Catalog, digest uint64) {
	narrowed = &contract.Catalog{
		Types: release.Types, Unreadable: release.Unreadable, Open: release.Open, Referenced: release.Referenced,
	}
	t.needed, t.faulty = map[string]bool{}, false
	count := func(compiled any) {
		if t.numbers[compiled] == 0 {
			t.numbers[compiled] = uint64(len(t.numbers) + 1)
		}
		digest = contract.Mix(digest, t.numbers[compiled])
	}
	superseded := t.superseded(release)
	for _, was := range release.Files {
		now := t.files[was.Key]
		switch {
		case was.InSet && !t.types:
			continue
		case was.InSet:
			count(was.Source)
		case now != nil && (!t.paths[now.Path] || superseded[was]):
			was = now
		default:
			count(was.Content())
			t.need(was.Uses(), was.Content().Problems)
		}
		narrowed.Files = append(narrowed.Files, was)
	}
	if !t.types {
		narrowed.Types = nil
	}
	for _, was := range release.Services {
		now := t.services[was.Key]
		switch {
		case was.Foreign():
		case now != nil && !t.paths[now.Path] && !t.sharesTopic(was) && !t.sharesTopic(now):
			was = now
		default:
			count(was)
			t.need(was.Uses, was.Problems)
		}
		narrowed.Services = append(narrowed.Services, was)
	}
	for _, document := range release.Unreadable {
		count([2]string{document.Key, document.What})
	}
	return narrowed, digest
}

// superseded returns the files of a release that have moved on to a higher major version, while
// another file keeps the old one. What has their place is another schema.
func (t *touched) superseded(release *contract.Catalog) map[*contract.File]bool {
	var leaving []*contract.File
	var ids []string
	for _, was := range release.Files {
		now := t.files[was.Key]
		if !was.InSet && now != nil && t.paths[now.Path] && givesUpID(contract.Pair[*contract.File]{was, now}) {
			leaving, ids = append(leaving, was), append(ids, idOf(was))
		}
	}
	published, superseded := t.stillPublished(ids), map[*contract.File]bool{}
	for i, was := range leaving {
		superseded[was] = published[ids[i]]
	}
	return superseded
}

func (t *touched) need(paths map[string]bool, problems []contract.Problem) {
	maps.Copy(t.needed, paths)
	isUnread := func(p contract.Problem) bool {
		return p.Kind == contract.InvalidSchema || p.Kind == contract.Unchecked
	}
	t.faulty = t.faulty || slices.ContainsFunc(problems, isUnread)
}

// ignores reports whether narrow would put head's contract in a file's place, whatever it held.
func (t *touched) ignores(key, path string) bool {
	file, service := t.files[key], t.services[key]
	switch {
	case t.faulty || t.needed[path]:
		return false
	case file != nil:
		return !t.paths[file.Path] && (!file.InSet || !t.types)
	}
	return service != nil && !t.topics
}

// sharesTopic reports whether a document meets one that the change touches.
func (t *touched) sharesTopic(service *contract.Service) bool {
	isTouched := func(other contract.Declaration) bool { return t.paths[other.Channel.Service.Path] }
	return slices.ContainsFunc(service.Channels, func(c *contract.Channel) bool {
		return slices.ContainsFunc(c.Destinations, func(to *contract.Destination) bool {
			return slices.ContainsFunc(t.head.At(to), isTouched)
		})
	})
}
