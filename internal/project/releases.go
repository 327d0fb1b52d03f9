package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/internal/glob"
	"github.com/contract-gate/contract-gate/source"
)

// SinceReleases returns the changes that only a release tag shows, beyond those that are known,
// and the names of the tags, newest first. The base and the result are those that Compare returned.
func (r *Run) SinceReleases(
	ctx context.Context, base *Side, result *diff.Result, known []diff.Change,
) (fresh []diff.Change, names []string, err error) {
	if len(r.BaseConfig.Releases) == 0 {
		return nil, nil, nil
	}
	catalogs := contract.Pair[*contract.Catalog]{base.Catalog, r.Head.Catalog}
	releases := diff.NewReleases(catalogs, r.diffOptions(base), result, known)
	if releases.Idle() {
		return nil, nil, nil
	}
	repository := cmp.Or(r.Base.Revision.Repository(), r.Head.Revision.Repository())
	if repository == nil {
		r.Notice("neither side is in a git repository, so the tags under `releases` were not compared")
		return nil, nil, nil
	}
	tags, err := r.releaseTags(repository)
	if err != nil {
		return nil, nil, err
	}
	for _, tag := range slices.Backward(tags) {
		names = append(names, tag.Name)
	}
	walk := &releaseWalk{Run: r, releases: releases, repository: repository}
	fresh, err = walk.through(ctx, tags)
	return fresh, names, err
}

func (r *Run) releaseTags(repository *source.Repository) ([]source.Tag, error) {
	tags, err := repository.Tags(r.BaseConfig.Releases)
	if err != nil {
		return nil, err
	}
	for _, pattern := range r.BaseConfig.Releases {
		if !slices.ContainsFunc(tags, func(tag source.Tag) bool { return glob.Matches([]string{pattern}, tag.Name) }) {
			r.Notice("%s, under `releases` of the config, matches no tag", pattern)
		}
	}
	if repository.FetchTags == nil && repository.Shallow() {
		r.Notice("this clone is shallow, so only the release tags that were fetched into it were compared")
	}
	head := r.Head.Revision
	if head.Commit == "" || head.Repository() != repository {
		return tags, nil
	}
	return repository.TagsBefore(head.Commit, tags) // a past commit owes nothing to the releases after it
}

// releaseWalk goes through the releases from the oldest on.
type releaseWalk struct {
	*Run
	releases   *diff.Releases
	repository *source.Repository
	// last is the release that was loaded last.
	last *Side
	// renames lists those since the oldest release, when it is first needed.
	renames func() (*source.Renames, error)
}

func (w *releaseWalk) through(ctx context.Context, tags []source.Tag) (fresh []diff.Change, err error) {
	seen := map[string]bool{w.Base.Revision.Commit: true}
	tags = slices.DeleteFunc(slices.Clone(tags), func(tag source.Tag) bool {
		known := seen[tag.Commit]
		seen[tag.Commit] = true
		return known
	})
	changed, err := w.repository.ChangesBetween(tags)
	if err != nil {
		return nil, err
	}
	w.renames = sync.OnceValues(func() (*source.Renames, error) {
		commit := "HEAD"
		if w.Base.Revision.Repository() == w.repository {
			commit = cmp.Or(w.Base.Revision.Commit, commit)
		}
		return w.repository.RenamesBetween(tags[0].Commit, commit)
	})
	for _, tag := range tags {
		changes, err := w.visit(ctx, tag, changed[tag.Commit])
		if err != nil {
			return nil, fmt.Errorf("cannot compare with the release %s: %w", tag.Name, err)
		}
		fresh = append(fresh, changes...)
	}
	return fresh, nil
}

// visit takes a release with the files in which it differs from the one before.
func (w *releaseWalk) visit(ctx context.Context, tag source.Tag, changed []source.StagedFile) ([]diff.Change, error) {
	same, err := w.changesNothing(changed)
	if same || err != nil {
		return nil, err
	}
	revision, err := w.repository.At(tag.Commit, tag.Name)
	if err != nil {
		return nil, err
	}
	place := Place{Revision: revision, Folder: w.Head.Folder}
	if w.Base.Revision.Repository() == w.repository {
		place.Folder = w.Base.Folder
	}
	loaded := len(w.loaded)
	w.last, err = w.Baseline(ctx, place)
	if err != nil {
		return nil, err
	}
	renamed, err := w.renamedSinceLast()
	if err != nil {
		return nil, err
	}
	changes, unread := w.releases.Since(w.last.Catalog, tag.Name, renamed, w.diffOptions(w.last))
	for _, place := range unread {
		w.Notice("%s could not be read in %s, so it was not compared", place.Position(), tag.Name)
	}
	w.loaded = slices.Delete(w.loaded, loaded, len(w.loaded)) // hundreds of tags must not stay in memory
	return changes, w.last.Own.Err()
}

// renamedSinceLast returns the base's keys for the files of the last release that were renamed since,
// if the change touches them.
func (w *releaseWalk) renamedSinceLast() (map[string]string, error) {
	var names []string
	for _, key := range w.releases.Unplaced(w.last.Catalog) {
		names = append(names, w.Base.Own.PathOf(key))
	}
	if len(names) == 0 {
		return nil, nil
	}
	renames, err := w.renames()
	if err != nil {
		return nil, err
	}
	former, renamed := renames.FormerPaths(names), map[string]string{}
	inRelease := func(name string) bool { return w.last.has(w.last.Own.KeyOf(name)) }
	for _, name := range names {
		at := slices.IndexFunc(former[name], inRelease)
		switch {
		case at >= 0:
			renamed[w.last.Own.KeyOf(former[name][at])] = w.Base.Own.KeyOf(name)
		case renames.Cut:
			w.Notice("this clone is shallow, so it cannot tell whether a release has %s under another name. "+
				"Run: git fetch --unshallow origin", name)
		}
	}
	return renamed, nil
}

// changesNothing reports whether some changed files leave the last release as it was for this run.
func (w *releaseWalk) changesNothing(changed []source.StagedFile) (bool, error) {
	const worthReading = 200 // looking into more files takes longer than loading the release
	if w.last == nil {
		return false, nil
	}
	changed = slices.DeleteFunc(changed, func(file source.StagedFile) bool {
		return !file.Link && w.releases.Ignores(w.last.Own.KeyOf(file.Path), file.Path)
	})
	if len(changed) > worthReading {
		return false, nil
	}
	return ChangesNoContract(w.repository, changed)
}
