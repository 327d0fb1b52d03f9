// Package load turns one revision into one catalog. It knows nothing of any other revision.
package load

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/asyncapi"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/source"
)

// Config says which files of a revision are contracts, and how their references are followed. Its
// paths start at the revision's root. The zero Config searches the whole revision.
type Config struct {
	// Folder is the project's.
	Folder string
	// Selections each take files of the project. A file that only a later one takes is guarded, and
	// is not linted.
	Selections []Selection
	// Paths are files that are always taken, and folders that are searched. With OnlyPaths, the
	// rest of the project is not.
	Paths     []string
	OnlyPaths bool
	// Others are files outside the project, which are taken if they are contracts.
	Others []string
	// Exempt, if set, tells the files that no policy guards.
	Exempt func(path string) bool
	// MayBeOpaque, if set, tells the files that need not be read if a git filter stands in the way.
	MayBeOpaque func(path string) bool
	// Skip, if set, tells the files that are no part of the project.
	Skip func(path string) bool
	// StillGuarded, if set, tells by their keys the files that are guarded, and not linted, although the
	// revision's build excludes them.
	StillGuarded func(key string) bool
	// Root is the folder from which keys start, if that is not the project's. Where it is a file,
	// RootKey is its key.
	Root, RootKey string

	// Mirrors maps URL prefixes to folders, and ImportRoots are where imports start from.
	Mirrors     map[string]string
	ImportRoots []string
	// Published, if set, finds the schema at a URL that no file of the revision has for its ID.
	Published func(id, from string) *syntax.Node
	// Problems asks also for the faults that only lint reports, which take time to find.
	Problems bool
}

// Selection is a config's choice of files, as globs from its folder.
type Selection struct {
	// Folder is that of the config, if it is above the project's.
	Folder string
	// Contracts replaces the search when it is not nil.
	Contracts, Exclude []string
}

// Project is a catalog, with what else was found out about the revision's files.
type Project struct {
	*contract.Catalog
	Revision *source.Revision
	// Contracts are the files that were taken, in the order of their paths.
	Contracts []Contract
	// Skipped returns the files that look like contracts and were not taken.
	Skipped func() []Skipped
	// Doubt says why a file that was not taken, and that no document uses, may have been meant as a
	// contract. It returns "" for any other.
	Doubt func(path string) string
	// Identifiers finds the revision's schemas by their IDs.
	Identifiers syntax.Identifiers
	// Opaque are the files that MayBeOpaque excused.
	Opaque []string
	// PathOf returns the path that a key stands for in this revision, and KeyOf the reverse.
	PathOf, KeyOf func(string) string
	// Err returns what went wrong in reading, after which no result can be trusted. Schemas are
	// compiled as they are needed, so ask it last.
	Err func() error
}

// Contract is a file that was taken.
type Contract struct {
	Path, Key string
	Linted    bool
	// Counts is unset for a file that is only a part of other contracts, or context for them.
	Counts bool
	// Excluded says why the build leaves out a file that is only StillGuarded.
	Excluded string
}

// loader is the state of loading one revision.
type loader struct {
	Config
	revision *source.Revision
	cache    *Cache
	tree     *syntax.Tree
	schemas  *schema.Library
	asyncapi *asyncapi.Loader
	comparer comparer

	mu     sync.Mutex
	opaque []string
}

// Load returns the catalog of a revision. Revisions that share a cache share the work on files that
// are equal. The cache may be nil.
func Load(ctx context.Context, revision *source.Revision, config Config, cache *Cache) (*Project, error) {
	l := &loader{Config: config, revision: revision, cache: cmp.Or(cache, &Cache{})}
	l.Folder = cmp.Or(l.Folder, ".")
	l.Root = cmp.Or(l.Root, l.Folder)
	if len(l.Selections) == 0 {
		l.Selections = []Selection{{}}
	}
	l.tree = syntax.NewTree(revision, &l.cache.files, config.Mirrors)
	l.tree.Identifiers = l.cache.identifiers(l.tree, l.isListed)
	l.tree.Published = config.Published
	l.schemas = schema.NewLibrary(l.tree, &l.cache.schemas, config.ImportRoots)
	l.asyncapi = &asyncapi.Loader{Tree: l.tree, Schemas: l.schemas, Check: config.Problems}
	p := &Project{Catalog: &contract.Catalog{Open: l.open}, Revision: revision, PathOf: l.pathOf, KeyOf: l.keyOf}
	p.Identifiers = l.tree.Identifiers
	p.Skipped = sync.OnceValue(func() []Skipped { return l.skipped(p.Contracts) })
	p.Err = func() error { return cmp.Or(ctx.Err(), l.tree.Err()) }

	found := l.discover()
	p.Opaque = slices.Sorted(slices.Values(l.opaque))
	if err := p.Err(); err != nil {
		return nil, err
	}
	documents := l.loadDocuments(found, p.Catalog)
	found = l.loadFiles(l.withoutVariables(found, documents), documents, p.Catalog)
	p.Doubt = func(name string) string { return l.doubt(name, documents) }
	if config.Problems {
		p.REST = l.loadREST(found)
	}
	p.Contracts = make([]Contract, 0, len(found))
	for _, c := range found {
		p.Contracts = append(p.Contracts, Contract{
			Path: c.path, Key: l.keyOf(c.path), Linted: !c.unlinted, Counts: c.counts(), Excluded: c.excluded,
		})
	}
	return p, p.Err()
}

// keyOf returns what pairs a file with the other side's.
func (l *loader) keyOf(name string) string {
	key, inside := Under(l.Root, name)
	switch {
	case !inside:
		return "/" + name
	case key == "":
		return cmp.Or(l.RootKey, path.Base(name))
	}
	return key
}

func (l *loader) pathOf(key string) string {
	switch {
	case strings.HasPrefix(key, "/"):
		return key[1:]
	case l.RootKey != "":
		return l.Root
	}
	return path.Join(l.Root, key)
}

// Under returns a path relative to a folder, and whether it is that folder or in it.
func Under(folder, name string) (string, bool) {
	if folder == "." {
		return name, true
	}
	rest, inside := strings.CutPrefix(name, folder)
	return strings.TrimPrefix(rest, "/"), inside && (rest == "" || rest[0] == '/')
}

// UnderAny reports whether a path is one of some others, or in one of them.
func UnderAny(folders []string, name string) bool {
	for _, folder := range folders {
		if _, inside := Under(folder, name); inside {
			return true
		}
	}
	return false
}
