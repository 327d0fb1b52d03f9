package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/contract-gate/contract-gate/internal/parallel"
)

// MaxFileSize is the largest file that is parsed. Read returns one byte more of a larger file.
const MaxFileSize = 64 << 20

const maxLinks = 40

// ErrOutside is the error for a path or symbolic link that leaves the revision's root.
var ErrOutside = errors.New("it leads outside the repository")

// store is where a revision's bytes are. Its paths are clean, and read's has no link in it.
type store interface {
	list() ([]string, error)
	// listApart lists at least the files of a folder, where list would not or would cost more.
	listApart(folder string) (names []string, apart bool, err error)
	gitlinks() map[string]string
	// link returns the target of a symbolic link.
	link(name string) (target string, isLink bool, err error)
	// knownID returns the blob ID if that needs no reading, or "".
	knownID(name string) string
	read(name string) ([]byte, error)
}

// Revision is a read-only set of files at one moment. It remembers what it has listed and read,
// and is safe for concurrent use. The zero Revision is empty.
type Revision struct {
	// Name says what the revision is, for people.
	Name string
	// Commit is the commit ID, if the revision is a commit.
	Commit string
	// Prefix is put before paths in reports.
	Prefix string
	// Foreign is set on another repository than the one that is being checked.
	Foreign bool

	// tree is set for a commit, and leads to its history.
	tree *gitStore
	// repository is nil for a folder or memory.
	repository *Repository

	// store is nil in the zero Revision. Use contents.
	store  store
	format objectFormat
	files  func() ([]string, error)
	links  parallel.Memo[string, resolved]
	ids    sync.Map
}

type resolved struct {
	name string
	err  error
}

func newRevision(name string, s store, format objectFormat) *Revision {
	return &Revision{Name: name, store: s, format: format, files: sync.OnceValues(func() ([]string, error) {
		names, err := s.list()
		slices.Sort(names)
		return slices.Compact(names), err
	})}
}

func (r *Revision) contents() store {
	if r.store == nil {
		return textStore(nil)
	}
	return r.store
}

// Snapshot implements Source: a revision is its own. That of nil is empty.
func (r *Revision) Snapshot() (*Revision, error) {
	if r == nil {
		return &Revision{}, nil
	}
	return r, nil
}

// Files returns every path in order, leaving out what git ignores.
func (r *Revision) Files() ([]string, error) {
	if r.store == nil {
		return nil, nil
	}
	return r.files()
}

// FilesUnder is Files for one folder, which may be a link or lie in a submodule.
func (r *Revision) FilesUnder(folder string) ([]string, error) {
	if folder == "." {
		return r.Files()
	}
	target, err := r.Resolve(folder)
	if err != nil {
		return nil, err
	}
	names, err := r.namesUnder(target)
	if target != folder {
		names = slices.Clone(names)
		for i, name := range names {
			names[i] = path.Join(folder, strings.TrimPrefix(name, target+"/"))
		}
	}
	return names, err
}

func (r *Revision) namesUnder(folder string) ([]string, error) {
	names, apart, err := r.contents().listApart(folder)
	if apart {
		slices.Sort(names)
	} else {
		names, err = r.Files()
	}
	if folder == "." {
		return names, err
	}
	first, _ := slices.BinarySearch(names, folder+"/")
	last, _ := slices.BinarySearch(names, folder+"0") // the character after the slash
	return names[first:last], err
}

// Submodules returns the commit of each submodule, by its folder.
func (r *Revision) Submodules() map[string]string { return r.contents().gitlinks() }

// submoduleOf returns the submodule that is a path or holds it, or "".
func submoduleOf(name string, gitlinks map[string]string) string {
	for ; name != "." && len(gitlinks) > 0; name = path.Dir(name) {
		if gitlinks[name] != "" {
			return name
		}
	}
	return ""
}

// Label returns a path as reports show it.
func (r *Revision) Label(name string) string {
	if r.Prefix == "" {
		return name
	}
	return path.Join(r.Prefix, name)
}

// Resolve returns the path that name leads to once symbolic links are followed.
func (r *Revision) Resolve(name string) (string, error) { return r.resolve(path.Clean(name), 0) }

func (r *Revision) resolve(name string, links int) (string, error) {
	if name == ".." || strings.HasPrefix(name, "../") || path.IsAbs(name) {
		return "", ErrOutside
	}
	if name == "." {
		return name, nil
	}
	folder, base := path.Dir(name), path.Base(name)
	if strings.EqualFold(base, ".git") {
		return "", ErrOutside // its config may hold a token
	}
	walk := func() resolved {
		name, err := r.resolve(folder, links)
		return resolved{name, err}
	}
	var parent resolved
	if links == 0 {
		parent = r.links.Get(folder, walk)
	} else {
		parent = walk()
	}
	if parent.err != nil {
		return "", parent.err
	}
	if parent.name != folder {
		name = path.Join(parent.name, base)
	}
	target, isLink, err := r.contents().link(name)
	switch {
	case err != nil || !isLink:
		return name, err
	case links >= maxLinks:
		return "", fmt.Errorf("its symbolic links form a loop: %w", fs.ErrNotExist)
	case path.IsAbs(target):
		return "", ErrOutside
	}
	return r.resolve(path.Join(parent.name, target), links+1)
}

// Read returns the content of a resolved path. A folder counts as missing. A file that git stores
// behind a filter is read through it, or else the error is a *FilterError.
func (r *Revision) Read(name string) ([]byte, error) {
	data, err := r.contents().read(name)
	if err == nil && r.KnownID(name) == "" {
		r.ids.Store(name, r.format.blobID(data))
	}
	return data, err
}

// KnownID returns the git blob ID of what Read gives for a resolved path, or "" until the file is
// read.
func (r *Revision) KnownID(name string) string {
	if id := r.contents().knownID(name); id != "" {
		return id
	}
	id, _ := r.ids.Load(name)
	known, _ := id.(string)
	return known
}

// Identity is equal for paths that lead to the same content under the same name, and is "" for
// a path that leads to no file.
func (r *Revision) Identity(name string) (string, error) {
	name, err := r.Resolve(name)
	if err == nil && r.KnownID(name) == "" {
		_, err = r.Read(name)
	}
	switch {
	case Absent(err):
		return "", nil
	case err != nil:
		return "", err
	}
	return r.KnownID(name) + name, nil
}

// IsFile reports whether a path leads to a file. A fault shows when that file is read.
func (r *Revision) IsFile(name string) bool {
	identity, err := r.Identity(name)
	_, behindFilter := errors.AsType[*FilterError](err)
	return identity != "" || behindFilter
}

// Absent reports whether err means that the revision has no such file, as against a fault.
func Absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrOutside) }
