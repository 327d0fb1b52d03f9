package diff

import (
	"path"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/match"
)

// isNamedType leaves out a protocol's messages, and whatever has no name.
func (e definition) isNamedType() bool {
	return e.hasNamedTypes() && e.ID != "" && (e.Name == "" || e.Name == e.ID)
}

// pairRenamed follows the named types that readers still know under a new full name: by an alias,
// or because only the namespace has changed.
func (f *fileAccount) pairRenamed() {
	byName, byAlias := map[string]definition{}, map[string]definition{}
	for _, now := range f.lone[contract.New] {
		if !now.isNamedType() {
			continue
		}
		byName[now.ID] = now
		for _, alias := range now.Aliases {
			byAlias[alias] = now
		}
	}
	taken := map[*contract.Definition]bool{}
	f.lone[contract.Old] = slices.DeleteFunc(f.lone[contract.Old], func(was definition) bool {
		now, found := byAlias[was.ID]
		for _, alias := range was.Aliases {
			if !found {
				now, found = byName[alias]
			}
		}
		if !found || !was.isNamedType() || was.deprecation().Marked() { // that one may retire instead
			return false
		}
		taken[now.Definition] = true
		f.take([]contract.Pair[definition]{{was, now}})
		return true
	})
	f.lone[contract.New] = slices.DeleteFunc(f.lone[contract.New], func(now definition) bool {
		return taken[now.Definition]
	})
	steps := append(match.Nearest(match.By(byShortName), pathOfFile, 0), match.By(byFileInAnyNotation))
	pairs, left := match.Pairs(f.lone, steps...)
	f.take(pairs)
	f.lone = left
}

func pathOfFile(e definition) string { return e.file.Key }

// byFileInAnyNotation knows the schema of a file whose extension has changed.
func byFileInAnyNotation(e definition) any {
	if !e.isSchemaOfFile() || e.deprecation().Marked() {
		return nil
	}
	return [2]string{path.Dir(e.file.Key), bareName(e.file)}
}

// byShortName knows a type without its namespace, in a file of the same name.
func byShortName(e definition) any {
	if !e.isNamedType() || e.deprecation().Marked() {
		return nil
	}
	return [2]string{bareName(e.file), e.ID[strings.LastIndexByte(e.ID, '.')+1:]}
}
