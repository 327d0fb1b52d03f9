package diff

import (
	"maps"
	"path"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// compareStandalones pairs schema files by path, and those that moved by name, content or file name.
func (d *differ) compareStandalones() {
	pairs, lone := match(contract.Pair[[]*contract.Standalone]{d.base.Schemas, d.head.Schemas},
		func(s *contract.Standalone) any { return s.Path },
		func(s *contract.Standalone) any { return [2]any{s.Name, s.Schema.Digest()} },
		func(s *contract.Standalone) any { return s.Name },
		func(s *contract.Standalone) any { return s.Schema.Digest() },
		func(s *contract.Standalone) any { return path.Base(s.Path) })
	contextOf := func(s *contract.Standalone) Context {
		file := path.Join(s.Folder, s.Path)
		return Context{File: file, Policy: d.PolicyFor("", file)}
	}
	for _, pair := range pairs {
		d.compareSchemas(contract.Both(pair, func(s *contract.Standalone) contract.Schema { return s.Schema }), nil, contextOf(pair[contract.Old]))
	}
	for _, was := range lone[contract.Old] {
		if unread, ok := was.Schema.(*contract.UnreadSchema); was.Included || ok && unread.Broken {
			continue
		}
		d.add(contextOf(was), contract.Change{
			Kind: contract.SchemaRemoved, Summary: "the schema " + was.Path + " was removed", Old: was.Schema.Place(),
			Forward: contract.Effect{Reason: "whatever still uses it has no definition"},
		})
	}
	for _, now := range lone[contract.New] {
		d.add(contextOf(now), contract.Change{Kind: contract.TypeAdded, Summary: "the schema " + now.Path + " was added", New: now.Schema.Place()})
	}
	for _, name := range slices.Sorted(maps.Keys(d.base.Compared)) {
		if context := (Context{File: name, Policy: d.PolicyFor("", name)}); context.Policy.Mode != None {
			for _, change := range d.base.Compared[name] {
				d.add(context, change)
			}
		}
	}
}
