package source

import (
	"maps"
	"path"
	"slices"
)

// Overlay is another source with some files replaced, added or deleted, as by unsaved edits.
type Overlay struct {
	// Under may be nil, which is empty.
	Under Source
	Files map[string]string
	// Deleted names files of Under. One that is in Files too is there again.
	Deleted []string
}

// Snapshot implements Source. The revision has the name and the history of the one under it.
func (o Overlay) Snapshot() (*Revision, error) {
	if o.Under == nil {
		o.Under = Memory(nil)
	}
	under, err := o.Under.Snapshot()
	if err != nil {
		return nil, err
	}
	s := &overlayStore{store: under.contents(), files: newTextStore(o.Files), deleted: map[string]bool{}}
	for _, name := range o.Deleted {
		s.deleted[path.Clean(name)] = true
	}
	r := newRevision(under.Name, s, under.format)
	r.Commit, r.Prefix, r.Foreign = under.Commit, under.Prefix, under.Foreign
	r.tree, r.repository = under.tree, under.repository
	return r, nil
}

type overlayStore struct {
	store
	files   textStore
	deleted map[string]bool
}

func (s *overlayStore) covers(name string) bool {
	_, replaced := s.files[name]
	return replaced || s.deleted[name]
}

func (s *overlayStore) merge(names []string) []string {
	names = slices.DeleteFunc(slices.Clone(names), s.covers)
	return slices.AppendSeq(names, maps.Keys(s.files))
}

func (s *overlayStore) list() ([]string, error) {
	names, err := s.store.list()
	return s.merge(names), err
}

func (s *overlayStore) listApart(folder string) ([]string, bool, error) {
	names, apart, err := s.store.listApart(folder)
	return s.merge(names), apart, err
}

func (s *overlayStore) link(name string) (string, bool, error) {
	if s.covers(name) {
		return "", false, nil
	}
	return s.store.link(name)
}

func (s *overlayStore) knownID(name string) string {
	if s.covers(name) {
		return ""
	}
	return s.store.knownID(name)
}

func (s *overlayStore) read(name string) ([]byte, error) {
	if s.covers(name) {
		return s.files.read(name)
	}
	return s.store.read(name)
}
