package diff

import (
	"maps"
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
// or because only the namespace has changed within their file.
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
	pairs, left := match.Pairs(f.lone, match.By(byShortName), match.By(byFileInAnyNotation))
	f.take(pairs)
	f.lone = left
}

// barePath returns a file's path without its extension, which is the same in any notation.
func barePath(file *contract.File) string { return strings.TrimSuffix(file.Key, path.Ext(file.Key)) }

// byFileInAnyNotation knows the schema of a file whose extension has changed.
func byFileInAnyNotation(e definition) any {
	if !e.isSchemaOfFile() || e.deprecation().Marked() {
		return nil
	}
	return barePath(e.file)
}

// byShortName knows a type without its namespace, within its file.
func byShortName(e definition) any {
	if !e.isNamedType() || e.deprecation().Marked() {
		return nil
	}
	return [2]string{barePath(e.file), e.ID[strings.LastIndexByte(e.ID, '.')+1:]}
}

// isAnotherType reports whether two named types share neither a file, a full name nor an alias.
// Their likeness then proves nothing: generators give every table the same short names and fields.
func isAnotherType(was, now definition) bool {
	if !was.hasNamedTypes() || !now.hasNamedTypes() || barePath(was.file) == barePath(now.file) {
		return false
	}
	before, after := was.fullNames(), now.fullNames()
	isKept := func(name string) bool { return after[name] }
	return len(before) > 0 && len(after) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(before)), isKept)
}

// fullNames returns a definition's name and aliases. One that has no name, such as a union, is
// known by the types of its file.
func (e definition) fullNames() map[string]bool {
	types := []definition{e}
	if e.ID == "" {
		types = definitionsIn(e.file)
	}
	names := map[string]bool{}
	for _, each := range types {
		names[each.ID] = true
		for _, alias := range each.Aliases {
			names[alias] = true
		}
	}
	delete(names, "")
	return names
}
