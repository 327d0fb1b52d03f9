package diff

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/version"
)

// The next major version of a schema looks much like the last. It must not be taken for that one,
// moved and edited, when that one has ended.

// keepsIdentity reports whether a definition answers to another's ID, or to a minor step from it.
func keepsIdentity(was, now definition) bool {
	if was.ID == "" || now.ID == "" || isPartOfNextVersion(was, now) {
		return false
	}
	if slices.Contains(now.Aliases, was.ID) || slices.Contains(was.Aliases, now.ID) {
		return true
	}
	return version.Masked(was.ID) == version.Masked(now.ID) && !raisesMajor(was.ID, now.ID)
}

// isPartOfNextVersion reports whether two parts with bare names stand in two major versions of a
// file. Such a name says nothing of the version, so the files' IDs tell, or else their paths.
func isPartOfNextVersion(was, now definition) bool {
	if !was.hasBareName() || !now.hasBareName() {
		return false
	}
	before, after := idOf(was.file), idOf(now.file)
	if before == "" || after == "" {
		before, after = was.file.Path, now.file.Path
	}
	return isLaterMajor(before, after)
}

func (e definition) hasBareName() bool { return e.Name != "" && !e.hasNamedTypes() }

// isLaterMajor is raisesMajor, where a path or an ID without a version is the first.
func isLaterMajor(was, now string) bool {
	return raisesMajor(was, now) || version.FollowsUnnumbered(was, now)
}

// byLastingID is byID, except for a definition to which all its namesakes in the base give way.
func (f *fileAccount) byLastingID(givesWay func(was, now definition) bool) func(definition) any {
	namesakes := map[any][]definition{}
	for _, was := range f.lone[contract.Old] {
		namesakes[byID(was)] = append(namesakes[byID(was)], was)
	}
	return func(e definition) any {
		id := byID(e)
		lasts := func(was definition) bool { return !givesWay(was, e) }
		if id == nil || !slices.ContainsFunc(namesakes[id], lasts) {
			return nil
		}
		return id
	}
}

// givingWay returns a test of whether a definition retires, and leaves a look-alike to be new. One
// that is deprecated too is no next version.
func (f *fileAccount) givingWay() func(was, now definition) bool {
	retires := map[*contract.Definition]bool{}
	for _, was := range f.lone[contract.Old] {
		retires[was.Definition] = !isUnread(was.Schema) && f.retirementOfDefinition(was).Obstacle == NoObstacle
	}
	return func(was, now definition) bool {
		return retires[was.Definition] && !keepsIdentity(was, now) && !now.deprecation().Marked()
	}
}

// typesEnd reports whether a deleted file of the type set ends with its namespace. A type that is
// still in use is then reported as removed.
func (d *differ) typesEnd(path string, marks []contract.Deprecation) bool {
	if d.endings != nil {
		return !d.endings.moved[path]
	}
	mustStay := func(mark contract.Deprecation) bool {
		return d.retirementOf(mark, func() []string { return nil }).Obstacle != NoObstacle
	}
	return len(marks) > 0 && !slices.ContainsFunc(marks, mustStay)
}

// endings tells which schemas of a release have ended. The release's own marks cannot, since a
// schema may have been deprecated and deleted after it.
type endings struct {
	// moved holds the paths of the base from which this change moves something.
	moved map[string]bool
	// retired holds the path and the name of each definition that it retires.
	retired map[[2]string]bool
}

func newEndings(sinceBase *Result) *endings {
	e := &endings{moved: map[string]bool{}, retired: map[[2]string]bool{}}
	for _, files := range slices.Concat(sinceBase.Moved, sinceBase.Files) {
		was, now := files[contract.Old], files[contract.New]
		if was != nil && now != nil && was.Key != now.Key {
			e.moved[was.Path] = true
		}
	}
	for i := range sinceBase.Changes {
		change := &sinceBase.Changes[i]
		if change.Cause == contract.SchemaRemoved {
			e.retired[definitionOf(change)] = true
		}
	}
	return e
}

// separates reports whether a release's definition and the one of head that it pairs with are two.
func (e *endings) separates(was, now definition) bool {
	switch {
	case was.file.Path == now.file.Path || keepsIdentity(was, now):
		return false
	case e.retired[[2]string{was.file.Path, was.Name}]:
		return true
	case e.moved[was.file.Path]:
		return false
	}
	// Equal keys mean that git saw a rename, as it does when one commit swaps two major versions.
	onlyLooksAlike := was.file.Key != now.file.Key && was.ID != "" && now.ID != ""
	return onlyLooksAlike || isPartOfNextVersion(was, now) || isLaterMajor(was.file.Path, now.file.Path)
}

// partEnded undoes the pairs whose old side has ended since its release.
func (f *fileAccount) partEnded() {
	if f.endings == nil {
		return
	}
	f.pairs = slices.DeleteFunc(f.pairs, func(pair contract.Pair[definition]) bool {
		was := pair[contract.Old]
		if !f.endings.separates(was, pair[contract.New]) {
			return false
		}
		delete(f.successors, was.Definition)
		f.keep(f.contextOf(was))
		return true
	})
}
