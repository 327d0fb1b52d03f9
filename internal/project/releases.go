package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/internal/glob"
	"github.com/contract-gate/contract-gate/source"
)

// SinceReleases returns the changes that only a release tag shows, beyond those that are known,
// and the names of the tags, newest first.
func (r *Run) SinceReleases(ctx context.Context, known []diff.Change) (fresh []diff.Change, names []string, err error) {
	if len(r.BaseConfig.Releases) == 0 {
		return nil, nil, nil
	}
	result, base, err := r.Compare(ctx, r.Base)
	if err != nil {
		return nil, nil, err
	}
	releases := diff.NewReleases(contract.Pair[*contract.Catalog]{base.Catalog, r.Head.Catalog}, result, known)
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
	compared := map[string]bool{r.Base.Revision.Commit: true}
	for _, tag := range tags {
		names = append(names, tag.Name)
		if compared[tag.Commit] {
			continue
		}
		compared[tag.Commit] = true
		changes, err := r.sinceRelease(ctx, releases, repository, tag)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot compare with the release %s: %w", tag.Name, err)
		}
		fresh = append(fresh, changes...)
	}
	slices.Reverse(names)
	return fresh, names, nil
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

func (r *Run) sinceRelease(
	ctx context.Context, releases *diff.Releases, repository *source.Repository, tag source.Tag,
) ([]diff.Change, error) {
	revision, err := repository.At(tag.Commit, tag.Name)
	if err != nil {
		return nil, err
	}
	place := Place{Revision: revision, Folder: r.Head.Folder}
	if r.Base.Revision.Repository() == repository {
		place.Folder = r.Base.Folder
	}
	loaded := len(r.loaded)
	release, err := r.Baseline(ctx, place)
	if err != nil {
		return nil, err
	}
	changes, unread := releases.Since(release.Catalog, tag.Name, r.diffOptions(release))
	for _, place := range unread {
		r.Notice("%s could not be read in %s, so it was not compared", place.Position(), tag.Name)
	}
	r.loaded = r.loaded[:loaded] // hundreds of tags must not stay in memory
	return changes, release.Own.Err()
}
