package syntax

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/source"
)

// Cache lets the trees of one run share the files that are equal. The zero Cache is ready to use.
type Cache struct {
	files parallel.Memo[fileKey, opened]
}

type fileKey struct{ path, label, id string }

type opened struct {
	file *File
	err  error
}

// Tree is the files of a revision. It is safe for concurrent use.
//
// A fault of the machine or an input over a limit must stop the run wherever it is met, so the
// tree keeps it: ask Err before trusting anything that was read.
type Tree struct {
	Revision *source.Revision
	// Mirrors maps URL prefixes to the folders that hold copies of those documents.
	Mirrors map[string]string
	// Identifiers, if set, lets a reference that leads to no file find its target by ID.
	Identifiers Identifiers
	// Published, if set, is a Holder for the URLs that no file of the revision has for its ID.
	Published func(id, from string) *Node

	cache *Cache
	files parallel.Memo[string, opened]
	mu    sync.Mutex
	err   error
}

// NewTree returns the tree of a revision.
func NewTree(r *source.Revision, cache *Cache, mirrors map[string]string) *Tree {
	return &Tree{Revision: r, Mirrors: mirrors, cache: cache}
}

// Err returns what makes the run unable to go on, or nil.
func (t *Tree) Err() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.err
}

// Fail records an error that must stop the run. Of several, the same one is kept on every run.
func (t *Tree) Fail(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil && (t.err == nil || err.Error() < t.err.Error()) {
		t.err = err
	}
}

// Paths returns every path of the revision, in order.
func (t *Tree) Paths() []string {
	paths, err := t.Revision.Files()
	t.Fail(err)
	return paths
}

// Identity returns revision.Identity of a path.
func (t *Tree) Identity(name string) string {
	identity, err := t.Revision.Identity(name)
	t.FailToRead(name, err)
	return identity
}

// FailToRead is Fail for an error in reading a file, of which its absence is none.
func (t *Tree) FailToRead(name string, err error) {
	if err == nil || source.Absent(err) {
		return
	}
	if _, filtered := errors.AsType[*source.FilterError](err); filtered {
		err = fmt.Errorf("%w. If it is no contract, first merge a config that lists it under `exclude`", err)
	}
	t.Fail(fmt.Errorf("cannot read %s in %s: %w", name, t.Revision.Name, err))
}

// Open returns the file that a path leads to.
func (t *Tree) Open(name string) (*File, error) {
	result := t.files.Get(name, func() opened { return t.open(name) })
	return result.file, result.err
}

func (t *Tree) open(name string) opened {
	resolved, err := t.Revision.Resolve(name)
	if err != nil {
		t.FailToRead(name, err)
		return opened{err: err}
	}
	if id := t.Revision.KnownID(resolved); id != "" {
		return t.cache.files.Get(fileKey{resolved, t.Revision.Label(resolved), id}, func() opened {
			data, err := t.Read(resolved)
			return opened{t.newFile(resolved, data), err}
		})
	}
	data, err := t.Read(resolved)
	if err != nil {
		return opened{err: err}
	}
	return opened{file: t.Keep(resolved, data)}
}

// OpenIf returns the file at a path if its text passes a test, and keeps no other in memory. Known
// holds the test's answers by content ID, so that no revision reads what another has ruled out. An
// error is the caller's to record.
func (t *Tree) OpenIf(name string, known *parallel.Memo[string, bool], test func(text []byte) bool) (*File, error) {
	name, err := t.Revision.Resolve(name)
	if err != nil {
		return nil, err
	}
	var data []byte
	read := sync.OnceValue(func() bool {
		data, err = t.Revision.Read(name)
		return err == nil
	})
	if t.Revision.KnownID(name) == "" && !read() {
		return nil, err
	}
	passes := known.Get(t.Revision.KnownID(name), func() bool { return read() && test(Decode(data)) })
	switch {
	case !passes:
		return nil, err
	case data != nil:
		return t.Keep(name, data), nil
	}
	return t.Open(name)
}

// Read returns the bytes of a resolved path without keeping them.
func (t *Tree) Read(name string) ([]byte, error) {
	data, err := t.Revision.Read(name)
	t.FailToRead(name, err)
	return data, err
}

// Keep turns what Read returned into the path's File, which saves Open from reading it again.
func (t *Tree) Keep(name string, data []byte) *File {
	return t.cache.files.Get(fileKey{name, t.Revision.Label(name), t.Revision.KnownID(name)}, func() opened {
		return opened{file: t.newFile(name, data)}
	}).file
}

func (t *Tree) newFile(name string, data []byte) *File {
	f := NewFile(name, t.Revision.Label(name), data)
	f.Source.Foreign = t.Revision.Foreign
	return f
}

// Parse returns the value of a file, or why it has none.
func (t *Tree) Parse(f *File) (*Node, *Error) {
	root, err := f.Parse()
	return root, t.Placed(f, err)
}

// Placed returns an error in reading a file as an *Error. One that is not the file's own fault
// also stops the run.
func (t *Tree) Placed(f *File, err error) *Error {
	if err == nil {
		return nil
	}
	if placed, ok := errors.AsType[*Error](err); ok {
		return placed
	}
	t.Fail(err)
	return &Error{f.Source.Start(), err.Error()}
}

// NearestFirst sorts paths by how many leading folders they share with another, most first.
func NearestFirst(from string, paths []string) []string {
	slices.SortStableFunc(paths, func(a, b string) int { return SharedFolders(from, b) - SharedFolders(from, a) })
	return paths
}

// SharedFolders counts the leading folders that a path, which may be a folder's, has in common with
// a file's.
func SharedFolders(from, name string) (folders int) {
	name += "/"
	for i := 0; i < min(len(name), len(from)) && name[i] == from[i]; i++ {
		if name[i] == '/' {
			folders++
		}
	}
	return folders
}
