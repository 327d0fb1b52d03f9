package jsonschema

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/contract-gate/contract-gate/internal/filename"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/source"
)

// Cache lets the directories of several revisions share the work on files that are equal. The zero
// Cache is ready to use.
type Cache struct {
	held parallel.Memo[*syntax.File, map[string]*syntax.Node]
}

// Directory finds the schemas of a revision by their IDs. It reads nothing until it is first asked,
// and is safe for concurrent use.
type Directory struct {
	tree    *syntax.Tree
	cache   *Cache
	open    Opener
	holders func() map[string][]*syntax.Node
	chosen  parallel.Memo[[2]string, *syntax.Node]
}

// Opener returns the file at a path, or nil if it cannot be a schema.
type Opener func(path string) (*syntax.File, error)

// NewDirectory returns the directory of a tree.
func NewDirectory(tree *syntax.Tree, cache *Cache, open Opener) *Directory {
	d := &Directory{tree: tree, cache: cache, open: open}
	d.holders = sync.OnceValue(func() map[string][]*syntax.Node {
		paths, err := tree.Revision.Files()
		if !isClosed(err) {
			tree.Fail(err)
		}
		holders := map[string][]*syntax.Node{}
		for _, held := range parallel.Map(paths, d.heldBy) {
			for id, holder := range held {
				holders[id] = append(holders[id], holder)
			}
		}
		return holders
	})
	return d
}

// Meant implements syntax.Identifiers.
func (*Directory) Meant(ref *syntax.Node) []string {
	return idsMeantBy(ref, dialectAround(ref.Parent, Draft7))
}

// Holder implements syntax.Identifiers.
func (d *Directory) Holder(id, from string) *syntax.Node {
	holders := d.holders()[id]
	if len(holders) == 0 {
		return nil
	}
	folder := path.Dir(from) + "/" // its files all get the same answer
	return d.chosen.Get([2]string{id, folder}, func() *syntax.Node {
		return slices.MinFunc(holders, func(a, b *syntax.Node) int {
			return cmp.Or(slices.Compare(rank(a, folder), rank(b, folder)), strings.Compare(a.File.Path, b.File.Path))
		})
	})
}

// rank is lowest for the likeliest of the schemas that have one ID: the nearest, then the project's
// own before a vendored one, then a whole file before a bundled copy, then the least deep.
func rank(holder *syntax.Node, from string) []int {
	name := holder.File.Path
	bundled, vendored := 0, 0
	if holder.Parent != nil {
		bundled = 1
	}
	if filename.UnsearchedFolder(name) != "" {
		vendored = 1
	}
	return []int{-syntax.SharedFolders(from, name), vendored, bundled, strings.Count(name, "/")}
}

// heldBy returns the schemas of a file by their IDs. One that cannot be read holds none, so that
// the references to it are reported.
func (d *Directory) heldBy(name string) map[string]*syntax.Node {
	file, err := d.open(name)
	if !isClosed(err) {
		d.tree.FailToRead(name, err)
	}
	if file == nil || !mentionsID(file.Source.Text) {
		return nil
	}
	return d.cache.held.Get(file, func() map[string]*syntax.Node {
		root, _ := file.Parse()
		if !root.Is(syntax.Map) {
			return nil
		}
		return heldIn(root)
	})
}

// isClosed reports whether an error is about files that this user may not read. A reference that
// nothing here answers must not fail over them.
func isClosed(err error) bool {
	_, filtered := errors.AsType[*source.FilterError](err)
	return filtered || errors.Is(err, fs.ErrPermission)
}

func mentionsID(text []byte) bool {
	return MentionsIdentity(text) || MentionsMetaSchema(text) && syntax.HasKey(text, "id")
}

// MentionsIdentity reports whether a text has the keys with which only a schema names itself.
func MentionsIdentity(text []byte) bool {
	return syntax.HasKey(text, "$id") || syntax.HasKey(text, "vendor") && syntax.HasKey(text, "self")
}

// MentionsMetaSchema reports whether a text has one of the MetaSchemaMarks.
func MentionsMetaSchema(text []byte) bool {
	return slices.ContainsFunc(MetaSchemaMarks, func(mark string) bool { return bytes.Contains(text, []byte(mark)) })
}

func heldIn(root *syntax.Node) map[string]*syntax.Node {
	held := map[string]*syntax.Node{}
	dialect := dialectAround(root, Draft7)
	embedded := newResourceIndex(root, dialect).byURL
	for _, key := range slices.Sorted(maps.Keys(embedded)) {
		for _, id := range idsOf(embedded[key], dialectAround(embedded[key], dialect)) {
			held[id] = embedded[key]
		}
	}
	if root.Get("asyncapi") != nil { // its id names a service
		return held
	}
	for _, id := range []string{statedID(root), SelfID(root)} {
		if id != "" {
			held[canonical(join(noFolder, id))] = root
		}
	}
	return held
}
