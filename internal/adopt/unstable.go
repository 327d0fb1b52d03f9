package adopt

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/glob"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

var (
	// stageName is a mark by itself. It leaves out dev and preview, which are more often something else.
	stageName     = regexp.MustCompile(`(?i)^(alpha|beta|drafts?|development|experimental|unstable)$`)
	wholeVersion  = regexp.MustCompile(`^[vV]?\d+(?:[._-]\d+)*$`)
	versionInID   = regexp.MustCompile(`v?\d+\.\d+\.\d+(?:-[A-Za-z]+(?:\.?\d+)*)?|v?\d+(?:[.-]\d+)+|\bv?\d+\b`)
	endsInVersion = regexp.MustCompile(`(?:^|[._-])(?:[vV]\d+|\d+(?:[._-]\d+)+)(?:\.[a-z]+)*$`)
)

// stagedPackages matches the folders of the usual unstable packages, those that are yet to come too.
const stagedPackages = "v[0-9]*{alpha,beta,development,experimental}{,[0-9]*}"

// exempt lets the contracts change freely that the team has declared unstable.
func (a *adoption) exempt(context.Context) error {
	a.guarded = a.contracts
	tree := syntax.NewTree(a.Revision, &syntax.Cache{}, nil)
	for _, ignored := range schema.IgnoredByTools(tree) {
		a.exemptIgnored(ignored)
	}
	a.exemptMarked("a version in the path marks", stagedFolder)
	a.exemptMarked("a version in the file name marks", stagedFile)
	a.exemptMarked("the package marks", stagedPackage)
	a.exemptBesideStable("a folder's name marks", stageFolder)
	a.exemptStatedVersions()
	if len(a.guarded) == 0 && len(a.contracts) > 0 {
		a.note("every contract is exempt as unstable, so no break fails yet; to guard them, remove their `overrides`")
	}
	return tree.Err()
}

func (a *adoption) addExemption(globs []string, because string) {
	a.add(Setting{Key: "overrides", Entry: exemptionOf(globs), Because: because})
	a.guarded = those(a.guarded, func(e *entry) bool { return !glob.MatchesFile(globs, e.path) })
}

func exemptionOf(globs []string) string {
	return "- {files: " + quotedList(globs, config.QuotePath) + ", compatibility: {mode: none}}"
}

// exemptIgnored takes over what another tool ignores, for the files of that tool's language alone.
func (a *adoption) exemptIgnored(ignored schema.Ignored) {
	if !filepath.IsLocal(ignored.Path) { // buf rejects it too
		return
	}
	if glob.MatchesFile(a.excluded, ignored.Path) || glob.MatchesFile(a.excluded, ignored.Config) {
		return
	}
	folder := glob.Escape(ignored.Path)
	because := fmt.Sprintf("`%s` in %s leaves these out", ignored.Key, ignored.Config)
	files := path.Join(folder, "**", "*"+ignored.Extension)
	switch {
	case path.Ext(ignored.Path) == ignored.Extension:
		a.addExemption([]string{folder}, because)
	case ignored.Packages == nil:
		a.addExemption([]string{files}, because)
	default:
		inPackage := func(e *entry) bool { return ignored.Packages.MatchString(lastOf(e.pkg)) }
		unstable := those(matching(a.guarded, files), inPackage)
		general := path.Join(folder, "**", ignored.Folders, "*"+ignored.Extension)
		globs := a.globsFor(unstable, func(*entry) []string { return []string{general} }, general)
		if len(globs) > 0 {
			a.addExemption(globs, because)
		}
	}
}

func lastOf(pkg string) string { return pkg[strings.LastIndexByte(pkg, '.')+1:] }

// globsFor returns globs that match some contracts and no other that is guarded. Each gets the first
// of its choices that does so, or else its own path. Those that are always wanted come first.
func (a *adoption) globsFor(marked []*entry, choices func(*entry) []string, always ...string) (globs []string) {
	isMarked := map[*entry]bool{}
	for _, e := range marked {
		isMarked[e] = true
	}
	others := those(a.guarded, func(e *entry) bool { return !isMarked[e] })
	safe := map[string]bool{}
	isSafe := func(pattern string) bool {
		_, known := safe[pattern]
		if !known {
			safe[pattern] = len(matching(others, pattern)) == 0
		}
		return safe[pattern]
	}
	globs = those(always, isSafe)
	for _, e := range marked {
		if glob.MatchesFile(globs, e.path) {
			continue
		}
		fits := func(pattern string) bool { return glob.MatchesFile([]string{pattern}, e.path) && isSafe(pattern) }
		all, chosen := choices(e), glob.Escape(e.path)
		i := slices.IndexFunc(all, fits)
		if i >= 0 {
			chosen = all[i]
		}
		globs = append(globs, chosen)
	}
	return globs
}

// A marker returns what marks a contract as unstable, or "", and globs for it, the widest first.
type marker func(e *entry) (mark string, globs []string)

func (a *adoption) markedBy(find marker) (marked []*entry, marks, globs []string) {
	seen := map[string]bool{}
	for _, e := range a.guarded {
		mark, _ := find(e)
		if mark != "" {
			marked, seen[mark] = append(marked, e), true
		}
	}
	globs = a.globsFor(marked, func(e *entry) []string {
		_, choices := find(e)
		return choices
	})
	return marked, slices.Sorted(maps.Keys(seen)), globs
}

func (a *adoption) exemptMarked(evidence string, find marker) {
	marked, marks, globs := a.markedBy(find)
	if len(marked) > 0 {
		a.addExemption(globs, fmt.Sprintf("%s these as unstable (%s): %s", evidence, someOf(marks), examplesOf(marked)))
	}
}

// exemptBesideStable is exemptMarked for a word that means something only beside contracts without
// it. Around all of them, development is more likely an environment.
func (a *adoption) exemptBesideStable(evidence string, find marker) {
	marked, _, _ := a.markedBy(find)
	if len(marked) < len(a.guarded) {
		a.exemptMarked(evidence, find)
	}
}

func stagedPackage(e *entry) (string, []string) {
	last := lastOf(e.pkg)
	// Draft and development at the end of a package may be its subject, as in orders.draft.
	switch {
	case stagedVersion.MatchString(last) || last == "experimental":
		return last, []string{path.Join("**", last)}
	case last == "unstable" && path.Base(path.Dir(e.path)) == last:
		return last, []string{glob.Escape(path.Dir(e.path))}
	case last == "unstable":
		return last, nil
	}
	return "", nil
}

// stageFolder gives only the folder itself for a word that may be a subject in a folder yet to come.
func stageFolder(e *entry) (string, []string) {
	folders := e.folders()
	for depth, name := range folders {
		own := glob.Escape(path.Join(folders[:depth+1]...))
		switch {
		case name == "experimental":
			return name, []string{"**/" + name, own}
		case stageName.MatchString(name) && !isSubject(e, depth):
			return name, []string{own}
		}
	}
	return "", nil
}

// isSubject reports whether a folder that is named like a stage says what its events are about, as in
// orders/draft/v1 and mail/drafts/saved.
func isSubject(e *entry, depth int) bool {
	steps := strings.Split(stemOf(e.path), "/")
	name, below := strings.ToLower(steps[depth]), steps[depth+1:]
	switch {
	case wholeVersion.MatchString(below[0]):
		return true
	case depth == 0 || contractsRootName.MatchString(steps[depth-1]):
		return false
	}
	return name == "drafts" || name == "draft" && slices.ContainsFunc(below, endsInVersion.MatchString)
}

// ownVersion returns the last version in a schema's ID. One before it is that of something larger.
func ownVersion(id string) string {
	versions := versionInID.FindAllString(id, -1)
	if versions == nil {
		return ""
	}
	return versions[len(versions)-1]
}

// exemptStatedVersions is for a version that only the file's content states. Where most are drafts,
// the draft is the next release of stable contracts, and they stay guarded.
func (a *adoption) exemptStatedVersions() {
	marked, marks, globs := a.markedBy(func(e *entry) (string, []string) {
		return stagedVersion.FindString(e.version), nil
	})
	switch {
	case len(marked) == 0:
	case 2*len(marked) > len(a.guarded):
		a.note("%d of %d contracts state a version such as %s, and stay guarded: with so few others, it marks "+
			"their next release", len(marked), len(a.guarded), marks[0])
	default:
		const because = "these state an unstable version (%s); remove each when it is released"
		a.addExemption(globs, fmt.Sprintf(because, someOf(marks)))
	}
}
