package diff

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// A schema that was renamed and then edited may have nothing left by which to know it in a release.
// So a release's files get the keys that they have today.

// Unplaced returns the keys of the base's schema files that the change touches and that a release
// lacks. It returns none unless the release has a file that one of them could have been.
func (r *Releases) Unplaced(release *contract.Catalog) (keys []string) {
	inRelease, inBase := keysOf(release), keysOf(r.base)
	isLost := func(file *contract.File) bool { return !file.InSet && !inBase[file.Key] }
	if !slices.ContainsFunc(release.Files, isLost) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.edited), func(key string) bool { return inRelease[key] })
}

// rewritten returns the base's keys for the files of a release that have another extension since.
// Git sees no rename from JSON to YAML, since hardly a line stays the same.
func (r *Releases) rewritten(release *contract.Catalog) map[string]string {
	unplaced := map[string]bool{}
	for _, key := range r.Unplaced(release) {
		unplaced[key] = true
	}
	if len(unplaced) == 0 {
		return nil
	}
	byBarePath := map[string]*contract.File{}
	for _, file := range r.base.Files {
		if unplaced[file.Key] && file.Language != nil && !file.Language.NamedTypes {
			byBarePath[barePath(file)] = file
		}
	}
	inBase, keys := keysOf(r.base), map[string]string{}
	for _, was := range release.Files {
		now := byBarePath[barePath(was)]
		if now == nil || inBase[was.Key] || was.Language != now.Language {
			continue
		}
		if idOf(was) == "" || idOf(now) == "" { // two IDs tell by themselves whether it is one schema
			keys[was.Key] = now.Key
		}
	}
	return keys
}

// noteEdits records which schema files of the base the change touches, and where it moves them.
func (r *Releases) noteEdits(result *Result) {
	inHead := keysOf(r.head)
	for _, files := range result.Moved {
		was, now := files[contract.Old].Key, files[contract.New].Key
		if !inHead[was] && r.moved[was] == "" {
			r.moved[was] = now
		}
	}
	for _, files := range result.Files {
		was := files[contract.Old]
		if was != nil && !was.InSet && (files[contract.New] != nil || r.moved[was.Key] != "") {
			r.edited = append(r.edited, was.Key)
		}
	}
}

func keysOf(catalog *contract.Catalog) map[string]bool {
	keys := make(map[string]bool, len(catalog.Files))
	for _, file := range catalog.Files {
		keys[file.Key] = true
	}
	return keys
}

// rekeyed returns a catalog in which some files have other keys, where those are free.
func rekeyed(catalog *contract.Catalog, keys map[string]string) *contract.Catalog {
	if len(keys) == 0 {
		return catalog
	}
	taken, files := keysOf(catalog), slices.Clone(catalog.Files)
	for i, file := range files {
		key := keys[file.Key]
		if key != "" && !taken[key] && !file.InSet {
			files[i] = new(*file)
			files[i].Key, taken[key] = key, true
		}
	}
	return &contract.Catalog{
		Services: catalog.Services, Files: files, Types: catalog.Types,
		Unreadable: catalog.Unreadable, Open: catalog.Open, Referenced: catalog.Referenced,
	}
}
