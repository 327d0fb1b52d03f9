package gate

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/rules"
)

// candidate is a file that may be a contract.
type candidate struct {
	path string
	// key pairs it with the other side's: its path from the folder that is being compared.
	key  string
	file *syntax.File
	kind kind
	// named is set when the command line names the file, and listed when `contracts` does.
	named, listed bool
	// unlinted is set when only the base's config makes it a contract.
	unlinted bool
	// elsewhere is set for a file of the base outside the project, from which a document may have come.
	elsewhere bool
}

var (
	contractExtensions = []string{".yaml", ".yml", ".json", ".proto", ".avsc"}
	skippedFolders     = []string{"vendor", "node_modules", "third_party", "testdata"}
)

func (r *run) discover() {
	// Head goes first, because reading it tells which of the base's files need no reading.
	promising := &parallel.Memo[string, bool]{}
	var all []*candidate
	for _, s := range r.sides() {
		candidates := r.candidates(s)
		if s == r.base {
			candidates = append(candidates, r.leftElsewhere(candidates)...)
		}
		s.found = s.shortlist(candidates, promising)
		all = append(all, s.found...)
	}
	parallel.Map(all, func(c *candidate) bool {
		if c.kind = classify(c); c.elsewhere && c.kind != asyncAPIDocument {
			c.kind = notAContract
		}
		return true
	})
	if r.base != nil {
		r.keepBaseContracts()
	}
	for _, s := range r.sides() {
		s.found = slices.DeleteFunc(s.found, func(c *candidate) bool { return c.kind == notAContract })
	}
}

// admits reports whether a config takes a file, and whether it lists it. Rest is its path from
// the folder that is being searched.
func (s *side) admits(c *config.Config, name, rest string) (admitted, listed bool) {
	inProject, inside := under(s.Folder, name)
	switch {
	case inside && rules.MatchesFile(c.Exclude, inProject):
		return false, false
	case c.Contracts != nil && inside && rules.MatchesFile(c.Contracts, inProject):
		return true, true
	case c.Contracts != nil && rest == inProject:
		return false, false
	}
	for folder := range strings.SplitSeq(path.Dir(rest), "/") {
		if slices.Contains(skippedFolders, folder) {
			return false, false
		}
	}
	return true, false
}

// candidates lists the files that a side's config and paths take, by their names alone.
func (r *run) candidates(s *side) []*candidate {
	byPath := map[string]*candidate{}
	search := func(folder, within string) {
		names, err := s.Revision.FilesUnder(within)
		if err != nil {
			s.tree.Fail(fmt.Errorf("cannot search %s: %w", within, err))
		}
		for _, name := range names {
			if !slices.Contains(contractExtensions, syntax.Extension(name)) || byPath[name] != nil || underAny(s.Skip, name) {
				continue
			}
			rest, _ := under(folder, name)
			admitted, listed := s.admits(s.config, name, rest)
			c := &candidate{path: name, key: r.keyOf(s, name), listed: listed}
			if !admitted && s == r.head && r.base != nil {
				admitted, c.listed = s.admits(r.base.config, name, rest)
				c.unlinted = true
			}
			if admitted {
				byPath[name] = c
			}
		}
	}
	if r.job == checking || len(s.Paths) == 0 {
		search(s.Folder, s.Folder)
		for _, folder := range r.listedApart(s) {
			search(s.Folder, folder)
		}
	}
	for _, name := range s.Paths {
		if s.tree.Identity(name) == "" {
			search(name, name)
		} else {
			byPath[name] = &candidate{path: name, key: r.keyOf(s, name), named: true}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *candidate) int { return strings.Compare(a.path, b.path) })
}

// listedApart returns the folders that `contracts` names and that a search of the project does
// not enter: submodules and links.
func (r *run) listedApart(s *side) (folders []string) {
	globs := s.config.Contracts
	if s == r.head && r.base != nil {
		globs = slices.Concat(globs, r.base.config.Contracts)
	}
	for _, glob := range globs {
		fixed, _ := doublestar.SplitPattern(path.Join(glob, "*"))
		folder := path.Join(s.Folder, fixed)
		if target, err := s.Revision.Resolve(folder); s.tree.Identity(folder) != "" {
			folder = path.Dir(folder)
		} else if err == nil && target == folder && len(s.Revision.Submodules()) == 0 {
			continue
		}
		if folder != s.Folder && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (r *run) keyOf(s *side, name string) string {
	if r.job != diffing {
		key, _ := under(s.Folder, name)
		return key
	}
	if key, _ := under(s.Paths[0], name); key != "" {
		return key
	}
	return path.Base(r.head.Paths[0]) // two files are each other's counterpart, whatever their names
}

// shortlist reads the candidates, and keeps those that are worth parsing. One that several links
// lead to is kept once.
func (s *side) shortlist(candidates []*candidate, promising *parallel.Memo[string, bool]) []*candidate {
	parallel.Map(candidates, func(c *candidate) bool {
		name, err := s.Revision.Resolve(c.path)
		if err != nil {
			if c.named || namedLikeContract(c.path) {
				s.tree.Fail(fmt.Errorf("cannot read %s: %w; put the file itself there, or leave it out with `exclude`", c.path, err))
			}
			return false
		}
		var data []byte
		read := func() bool {
			data, err = s.tree.Read(name)
			return err == nil
		}
		if s.Revision.KnownID(name) == "" && !read() {
			return false
		}
		if c.named || c.listed || namedLikeContract(c.path) || promising.Get(s.Revision.KnownID(name), func() bool {
			return (data != nil || read()) && mentionsContract(syntax.Decode(data))
		}) {
			if data != nil {
				c.file = s.tree.Keep(name, data)
			} else {
				c.file, _ = s.tree.Open(name)
			}
		}
		return true
	})
	owners := map[*syntax.File]*candidate{}
	for _, c := range candidates {
		if c.file != nil && (owners[c.file] == nil || c.path == c.file.Path) {
			owners[c.file] = c
		}
	}
	return slices.DeleteFunc(candidates, func(c *candidate) bool { return c.file == nil || owners[c.file] != c })
}

// keepBaseContracts makes sure that a file which was a contract is still read as one, however it
// was damaged. Otherwise its contracts would seem deleted.
func (r *run) keepBaseContracts() {
	current := map[string]*candidate{}
	for _, c := range r.head.found {
		current[c.key] = c
	}
	for _, was := range r.base.found {
		now := current[was.key]
		if was.elsewhere || was.kind == notAContract || was.kind == restDocument || now != nil && now.kind != notAContract {
			continue
		}
		if now == nil {
			folder := r.head.Folder
			if r.job == diffing {
				folder = r.head.Paths[0]
			}
			name := path.Join(folder, was.key)
			file, err := r.head.tree.Open(name)
			// A commit's file that git now ignores is deleted. A plain folder lists what git would ignore.
			if _, tracked := slices.BinarySearch(r.head.tree.Paths(), name); err != nil || file.Path != name || !tracked && r.base.Revision.Commit != "" {
				continue
			}
			now = &candidate{path: name, key: was.key, file: file}
			r.head.found = append(r.head.found, now)
		}
		now.kind = was.kind
	}
	slices.SortFunc(r.head.found, func(a, b *candidate) int { return strings.Compare(a.path, b.path) })
}
