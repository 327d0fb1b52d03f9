package project

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/glob"
	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/internal/schema"
)

// ErrNoContracts is the error of a run that found nothing to check.
var ErrNoContracts = errors.New("no contract was found: no AsyncAPI document, " + schema.FileKinds + " file. " +
	"Run it in the repository that has them, or name them: as arguments, or under `contracts` in .contract-gate.yaml")

// ErrNoneListed takes the place of ErrNoContracts where the config lists the contracts.
var ErrNoneListed = errors.New("no contract was found under `contracts` of the config")

// Cover returns the number of head's contracts that a run is about. It fails a run that has
// nothing to check, and notes what a user may think was checked.
func (r *Run) Cover(about func(path string) bool) (int, error) {
	count := func(side *Side) (count int) {
		for _, each := range side.Own.Contracts {
			if each.Counts && about(each.Path) {
				count++
			}
		}
		return count
	}
	contracts, wholeProject := count(r.Head), len(r.Head.Paths) == 0
	if contracts == 0 && (r.Base == nil || count(r.Base) == 0) {
		if wholeProject && r.Config.Contracts != nil {
			return 0, fmt.Errorf("%w: %s", ErrNoneListed, strings.Join(r.Config.Contracts, ", "))
		}
		return 0, ErrNoContracts
	}
	if r.Base != nil {
		r.NoteIfEmpty(r.Base)
		r.noteNewlyExcluded(about)
		r.noteUnrecognized(about)
	}
	if wholeProject {
		r.noteIdleGlobs()
		r.noteSubmodules()
	}
	return contracts, nil
}

// NoteIfEmpty says so when a past version has nothing to compare with.
func (r *Run) NoteIfEmpty(past *Side) {
	if len(past.Own.Contracts) == 0 {
		r.Notice("%s has no contracts, so everything counts as new", past.Revision.Name)
	}
}

// noteNewlyExcluded names one file for each reason, since a folder may hold hundreds.
func (r *Run) noteNewlyExcluded(about func(path string) bool) {
	noted := map[string]bool{}
	for _, each := range r.Head.Own.Contracts {
		if each.Excluded != "" && !noted[each.Excluded] && about(each.Path) {
			noted[each.Excluded] = true
			r.Notice("%s is guarded for the last time, as is any file like it: %s", each.Path, each.Excluded)
		}
	}
}

// noteUnrecognized names the contracts that a change leaves in place, and makes look like data.
func (r *Run) noteUnrecognized(about func(path string) bool) {
	for _, each := range r.Base.Own.Contracts {
		if !each.Counts || r.Head.has(each.Key) {
			continue
		}
		name := r.Head.Own.PathOf(each.Key)
		doubt := r.Head.Own.Doubt(name)
		if doubt != "" && about(name) {
			r.Notice("%s is guarded for the last time: %s", name, doubt)
		}
	}
}

func (r *Run) noteIdleGlobs() {
	for _, pattern := range r.Config.Contracts {
		matches := func(c load.Contract) bool { return glob.MatchesFile([]string{pattern}, c.Key) }
		if !slices.ContainsFunc(r.Head.Own.Contracts, matches) {
			r.Notice("%s, under `contracts` of the config, matches no contract", pattern)
		}
	}
}

func (r *Run) noteSubmodules() {
	if r.Base == nil || r.Config.Contracts != nil {
		return
	}
	was, now := r.Base.Revision.Submodules(), r.Head.Revision.Submodules()
	for _, folder := range slices.Sorted(maps.Keys(now)) {
		rest, inside := load.Under(r.Head.Folder, folder)
		refusal, _ := r.Head.loading.Selections[0].Refuses(r.Head.Folder, folder, rest)
		if inside && refusal == "" && was[folder] != "" && was[folder] != now[folder] {
			r.Notice("the submodule %s changed, and only what a contract refers to was read in it. "+
				"List it under `contracts` or `exclude`", folder)
		}
	}
}
