package load

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/filename"
	"github.com/contract-gate/contract-gate/internal/glob"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/source"
)

// candidate is a file that may be a contract.
type candidate struct {
	path string
	file *syntax.File
	kind kind
	// language is set for a schema file.
	language *contract.Language
	// named is set when Paths names the file, and listed when a selection's Contracts does.
	named, listed bool
	// guessed is set when only its content can tell whether it is meant as YAML or JSON.
	guessed bool
	// excluded says why the build leaves it out.
	excluded string
	// unlinted is set when the first selection does not take it.
	unlinted bool
	// outside is set for one of Others.
	outside bool
	// piece is set for a file that a document may refer to, whatever its name and content.
	piece bool
	// carried is set when documents answer for its problems.
	carried bool
}

func (c *candidate) counts() bool {
	return !c.carried && !c.outside && !c.piece && (c.kind != restDocument || c.named || c.listed)
}

// discover returns the contracts of the revision, in the order of their paths.
func (l *loader) discover() []*candidate {
	return l.classify(l.candidates())
}

func (l *loader) classify(candidates []*candidate) []*candidate {
	candidates = l.shortlist(candidates)
	var ahead sync.WaitGroup
	ahead.Go(func() {
		for _, c := range candidates {
			l.parseAhead(c)
		}
	})
	parallel.Map(candidates, func(c *candidate) bool {
		c.kind, c.language = classify(l.tree, c)
		return true
	})
	ahead.Wait()
	return slices.DeleteFunc(candidates, func(c *candidate) bool {
		return c.kind == notAContract || c.outside && c.kind == restDocument
	})
}

// Refuses says why a selection does not take a file of the project in a folder, or returns "". Rest
// is the file's path from the folder that is being searched.
func (s Selection) Refuses(folder, name, rest string) (reason string, listed bool) {
	inProject, _ := Under(folder, name)
	fromConfig, inside := Under(cmp.Or(s.Folder, folder), name)
	switch {
	case inside && glob.MatchesFile(s.Exclude, fromConfig):
		return "`exclude` in the config matches it", false
	case inside && glob.MatchesFile(s.Contracts, fromConfig):
		return "", true
	case s.Contracts != nil && rest == inProject:
		return "`contracts` in the config does not match it", false
	}
	parent := filename.UnsearchedFolder(rest)
	if parent != "" {
		return "a folder named " + parent + " is searched only if `contracts` in the config names it", false
	}
	return "", false
}

// spells reports whether one of a selection's globs spells out a file's name or its extension.
func (s Selection) spells(name string) bool {
	ending := path.Ext(name)
	return slices.ContainsFunc(s.Contracts, func(pattern string) bool {
		if ending == "" || filename.IsBare(name) {
			return path.Base(pattern) == path.Base(name)
		}
		return strings.HasSuffix(pattern, ending)
	})
}

// mayList reports whether a file of a name that the search passes over is taken if a glob matches it.
func (s Selection) mayList(name string) bool {
	return s.Contracts != nil && (!filename.IsOtherKind(name) || filename.MayBeTopic(name) || s.spells(name))
}

// isListed reports whether the `contracts` of some selection takes a file.
func (l *loader) isListed(name string) bool {
	return slices.ContainsFunc(l.Selections, func(s Selection) bool {
		if !s.mayList(name) {
			return false
		}
		_, listed := s.Refuses(l.Folder, name, name)
		return listed
	})
}

// walk visits each file that a search of the project and of Paths comes across, with its path
// from the folder that is being searched.
func (l *loader) walk(visit func(name, rest string)) {
	search := func(folder, within string) {
		names, err := l.revision.FilesUnder(within)
		if err != nil {
			l.tree.Fail(fmt.Errorf("cannot search %s: %w", within, err))
		}
		for _, name := range names {
			rest, _ := Under(folder, name)
			visit(name, rest)
		}
	}
	if !l.OnlyPaths {
		search(l.Folder, l.Folder)
		for _, folder := range l.listedApart() {
			search(l.Folder, folder)
		}
	}
	for _, name := range l.Paths {
		if l.tree.Identity(name) == "" {
			search(name, name)
		}
	}
}

// candidates lists the files that the selections and paths take, by their names alone.
func (l *loader) candidates() []*candidate {
	byPath := map[string]*candidate{}
	l.walk(func(name, rest string) {
		known := byPath[name]
		if known != nil && !known.unlinted {
			return
		}
		c := l.selected(name, rest)
		if c != nil && (known == nil || !c.unlinted) {
			byPath[name] = c
		}
	})
	for _, name := range l.Others {
		byPath[name] = &candidate{path: name, outside: true, guessed: !HasContractExtension(name)}
	}
	for _, name := range l.Paths {
		if l.tree.Identity(name) != "" {
			byPath[name] = &candidate{path: name, named: true}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), byItsPath)
}

// selected returns a file as the first selection that takes it sees it, or nil.
func (l *loader) selected(name, rest string) *candidate {
	searched := MayBeContract(name)
	for i, selection := range l.Selections {
		if !searched && !selection.mayList(name) {
			continue
		}
		reason, listed := selection.Refuses(l.Folder, name, rest)
		if reason != "" || !searched && !listed || l.Skip != nil && l.Skip(name) {
			continue
		}
		c := &candidate{path: name, listed: listed, unlinted: i > 0}
		spelled := listed && selection.spells(name)
		c.guessed = !HasContractExtension(name) && !spelled
		if !listed {
			c.excluded = l.excludedByBuild(name)
		}
		if c.excluded == "" {
			return c
		}
		if l.StillGuarded != nil && l.StillGuarded(l.keyOf(name)) {
			c.unlinted = true
			return c
		}
	}
	return nil
}

func byItsPath(a, b *candidate) int { return strings.Compare(a.path, b.path) }

// listedApart returns the folders that a selection names and that a search of the project does
// not enter: submodules and links.
func (l *loader) listedApart() (folders []string) {
	for _, selection := range l.Selections {
		for _, pattern := range selection.Contracts {
			fixed, _ := doublestar.SplitPattern(path.Join(pattern, "*"))
			folder := path.Join(cmp.Or(selection.Folder, l.Folder), fixed)
			if _, inside := Under(l.Folder, folder); !inside && selection.Folder != "" {
				continue
			}
			target, err := l.revision.Resolve(folder)
			if l.tree.Identity(folder) != "" {
				folder = path.Dir(folder)
			} else if err == nil && target == folder && len(l.revision.Submodules()) == 0 {
				continue
			}
			if folder != l.Folder && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// shortlist reads the candidates, and keeps those that are worth parsing. One that several links
// lead to is kept once.
func (l *loader) shortlist(candidates []*candidate) []*candidate {
	parallel.Map(candidates, func(c *candidate) bool {
		c.file = l.readIfPromising(c)
		return true
	})
	owners := map[*syntax.File]*candidate{}
	for _, c := range candidates {
		if c.file != nil && (owners[c.file] == nil || l.goesBefore(c, owners[c.file])) {
			owners[c.file] = c
		}
	}
	return slices.DeleteFunc(candidates, func(c *candidate) bool { return c.file == nil || owners[c.file] != c })
}

// goesBefore chooses between two paths of one file: a guarded one, since an exemption must not spread,
// and then the file's own.
func (l *loader) goesBefore(c, other *candidate) bool {
	if l.Exempt != nil && l.Exempt(c.path) != l.Exempt(other.path) {
		return l.Exempt(other.path)
	}
	return c.path == c.file.Path
}

// expected reports whether a file's name, or its being named, already speaks for a contract.
func (c *candidate) expected() bool { return c.named || c.listed || namedLikeContract(c.path) }

// readIfPromising does not read a file whose content another revision has shown to be no contract.
func (l *loader) readIfPromising(c *candidate) *syntax.File {
	if c.expected() && !c.guessed {
		return l.readExpected(c)
	}
	known, test := &l.cache.promising, mentionsContract
	if c.expected() && !filename.IsOtherKind(c.path) {
		known, test = &l.cache.textual, mayBeValue
	}
	file, err := l.tree.OpenIf(c.path, known, test)
	if !l.excuses(c, err) {
		l.tree.FailToRead(c.path, err)
	}
	return file
}

func (l *loader) readExpected(c *candidate) *syntax.File {
	_, err := l.revision.Resolve(c.path)
	if err != nil {
		if c.named || namedLikeContract(c.path) && !c.unlinted {
			l.tree.Fail(fmt.Errorf("cannot read %s: %w; put the file itself there, or leave it out with `exclude`", c.path, err))
		}
		return nil
	}
	file, _ := l.tree.Open(c.path) // the tree keeps a fault
	return file
}

// excuses reports whether a file that is behind a git filter may be left unread, and records it.
func (l *loader) excuses(c *candidate, err error) bool {
	_, filtered := errors.AsType[*source.FilterError](err)
	if !filtered {
		return false
	}
	opaque := l.MayBeOpaque != nil && l.MayBeOpaque(c.path)
	if c.guessed && (opaque || l.MayBeOpaque == nil) {
		return true // such a file is a program, a key or data, and a note on every run would be noise
	}
	if opaque || c.guessed {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.opaque = append(l.opaque, c.path)
		return true
	}
	return false
}
