package project

import (
	"context"
	"fmt"
	"maps"
	"path"
	"sync"

	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/load"
)

// alignWith gives a past version the paths and the config that only head was given.
func alignWith(head, past Place) Place {
	moved := func(name string) string {
		rest, _ := load.Under(head.Folder, name)
		return path.Join(past.Folder, rest)
	}
	if _, inside := load.Under(head.Folder, head.Config); past.Config == "" && head.Config != "" && inside {
		past.Config = moved(head.Config)
	}
	if past.Paths == nil {
		for _, name := range head.Paths {
			past.Paths = append(past.Paths, moved(name))
		}
	}
	return past
}

// loadingOf returns how a config, which is in a folder, has a project loaded.
func loadingOf(place Place, c *config.Config, folder string) load.Config {
	mirrors := map[string]string{}
	for prefix, mirror := range c.Refs {
		mirrors[prefix] = path.Join(folder, mirror)
	}
	selection := load.Selection{Contracts: c.Contracts, Exclude: c.Exclude}
	if folder != place.Folder {
		selection.Folder = folder
	}
	return load.Config{
		Folder:      place.Folder,
		Selections:  []load.Selection{selection},
		Paths:       place.Paths,
		Skip:        func(name string) bool { return load.UnderAny(place.Skip, name) },
		Mirrors:     mirrors,
		ImportRoots: inFolder(folder, c.ImportRoots),
	}
}

// fitToHead adds to the loading of a past version what only head can tell.
func (r *Run) fitToHead(place Place, loading *load.Config) {
	// A mirror that this change adds shows what the remote references meant before.
	mirrors := maps.Clone(r.Head.loading.Mirrors)
	maps.Copy(mirrors, loading.Mirrors)
	loading.Mirrors = mirrors
	loading.Published = r.Head.Own.Identifiers.Holder
	loading.MayBeOpaque = func(name string) bool {
		key, _ := load.Under(place.Folder, name)
		return !r.Head.has(key) && r.Head.Revision.IsFile(path.Join(r.Head.Folder, key))
	}
	if place.Revision.Commit != "" {
		return
	}
	// A plain folder lists the files that git ignores in head, and they have not been deleted.
	skipped := loading.Skip
	loading.Skip = func(name string) bool {
		key, _ := load.Under(place.Folder, name)
		return skipped(name) || isIgnored(r.Head.Revision, path.Join(r.Head.Folder, key))
	}
}

func (r *Run) load(ctx context.Context, place Place, loading load.Config) (*Side, error) {
	if len(r.Drift.Overrides) > 0 {
		loading.Exempt = func(name string) bool { return r.Drift.For("", name).Mode == diff.None }
	}
	own, err := load.Load(ctx, place.Revision, loading, r.cache)
	if err != nil {
		return nil, err
	}
	for _, name := range own.Opaque {
		if r.Head != nil && r.Head.has(own.KeyOf(name)) {
			return nil, fmt.Errorf("the contract %s cannot be read in %s through its git filter", name, place.Revision.Name)
		}
		r.Notice("%s cannot be read in %s through its git filter, and was taken for no contract", name, place.Revision.Name)
	}
	r.loaded = append(r.loaded, own)
	if place.Revision.Commit != "" {
		r.Commits[place.Revision.Name] = place.Revision.Commit
	}
	keys := sync.OnceValue(func() map[string]bool {
		keys := make(map[string]bool, len(own.Contracts))
		for _, each := range own.Contracts {
			keys[each.Key] = true
		}
		return keys
	})
	return &Side{Place: place, Catalog: r.foreign.addTo(own.Catalog), Own: own, loading: loading, keys: keys}, nil
}
