package load

import (
	"maps"
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/source"
)

// Cache shares the work on equal files between revisions. The zero Cache is ready to use, and it
// is safe for concurrent use.
type Cache struct {
	// Next, if set, is a revision that will be loaded after others. Its versions of their large files
	// are parsed beside them, because one file cannot keep two cores busy.
	Next *source.Revision

	files   syntax.Cache
	schemas schema.Cache
	// promising says, by content ID, whether a file mentions a contract's keys.
	promising parallel.Memo[string, bool]
	// textual says likewise whether it may be YAML or JSON at all.
	textual   parallel.Memo[string, bool]
	documents shelf[*document]
	contents  shelf[*content]
}

// IdentifiersOf returns what finds the schemas of a revision by their IDs, without loading it. A
// fault in reading shows when it is loaded.
func (c *Cache) IdentifiersOf(revision *source.Revision) syntax.Identifiers {
	return c.identifiers(syntax.NewTree(revision, &c.files, nil), func(string) bool { return false })
}

// identifiers does not read again what the search for contracts has ruled out. Listed tells the files
// that may be schemas whatever their names.
func (c *Cache) identifiers(tree *syntax.Tree, listed func(path string) bool) syntax.Identifiers {
	return schema.NewIdentifiers(tree, &c.schemas, func(name string) (*syntax.File, error) {
		if schema.ByExtension(name) != nil || !MayBeContract(name) && !listed(name) {
			return nil, nil
		}
		return tree.OpenIf(name, &c.promising, mentionsContract)
	})
}

// parseAhead parses the next revision's version of a file, if that is worth it.
func (l *loader) parseAhead(c *candidate) {
	const large = 64 << 10
	next := l.cache.Next
	if next == nil || next == l.revision || len(c.file.Source.Text) < large || schema.ByExtension(c.path) != nil {
		return
	}
	name, err := next.Resolve(c.path)
	if err != nil || next.KnownID(name) == l.revision.KnownID(c.file.Path) {
		return
	}
	data, err := next.Read(name)
	if err == nil { // a fault shows when that revision is loaded
		_, _ = syntax.NewTree(next, &l.cache.files, nil).Keep(name, data).Parse()
	}
}

// shelf holds what was made of files. A thing is taken again only where all that went into it is equal.
type shelf[T any] struct {
	mu    sync.Mutex
	items map[shelfKey][]shelved[T]
}

type shelfKey struct {
	file *syntax.File
	// as is what the file was read as.
	as any
}

type shelved[T any] struct {
	item   T
	loader *loader
	reader *syntax.Reader
}

func (s *shelf[T]) find(l *loader, key shelfKey) (item T, found bool) {
	s.mu.Lock()
	candidates := s.items[key]
	s.mu.Unlock()
	for _, each := range candidates {
		if (each.loader.Problems || !l.Problems) && l.wouldRead(each.loader, each.reader) {
			return each.item, true
		}
	}
	return item, false
}

func (s *shelf[T]) keep(l *loader, key shelfKey, item T, reader *syntax.Reader) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.items == nil {
		s.items = map[shelfKey][]shelved[T]{}
	}
	s.items[key] = append(s.items[key], shelved[T]{item, l, reader})
}

type searchKey struct {
	other     *loader
	extension string
}

// comparer remembers whether a search finds the same files in this revision as in another.
type comparer = parallel.Memo[searchKey, bool]

// wouldRead reports whether this revision has the same of all that a reader of another looked at.
func (l *loader) wouldRead(other *loader, reader *syntax.Reader) bool {
	sameLookup := maps.Equal(l.Mirrors, other.Mirrors) && slices.Equal(l.ImportRoots, other.ImportRoots)
	if !sameLookup || l.revision.Prefix != other.revision.Prefix || l.revision.Foreign != other.revision.Foreign {
		return false
	}
	differs := func(name string) bool { return l.tree.Identity(name) != other.tree.Identity(name) }
	for name := range reader.Touched {
		if differs(name) {
			return false
		}
	}
	for lookup, holder := range reader.Sought {
		if l.tree.Holder(lookup) != holder { // equal files share their nodes
			return false
		}
	}
	for extension := range reader.Searched {
		same := l.comparer.Get(searchKey{other, extension}, func() bool {
			paths := slices.Concat(schema.Searched(l.tree.Paths(), extension), schema.Searched(other.tree.Paths(), extension))
			return !slices.ContainsFunc(paths, differs)
		})
		if !same {
			return false
		}
	}
	return true
}
