package source

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/internal/glob"
)

const tagPrefix = "refs/tags/"

// Tag is a tag of a commit, annotated or not.
type Tag struct {
	Name, Commit string
	// time is the committer's, in seconds since 1970.
	time int64
}

// Repository returns the repository that the revision is of, or nil for a folder or memory.
func (r *Revision) Repository() *Repository { return r.repository }

// Tags returns the tags whose names match some globs, the oldest commit first.
//
// A shallow clone gets only the tags of the commits that it has, unless they are asked for. There
// it calls FetchTags, or else fails if nothing shows that they were fetched.
func (r *Repository) Tags(globs []string) ([]Tag, error) {
	shallow := r.Shallow()
	if shallow && r.FetchTags != nil {
		err := r.FetchTags(globs)
		if err != nil {
			return nil, err
		}
	}
	tags, err := r.listTags(globs)
	if err != nil || !shallow || r.FetchTags != nil {
		return tags, err
	}
	fetched, err := r.hasTagsBeyondBranches(tags)
	if err == nil && !fetched {
		const advice = "this shallow clone may lack release tags (%s); run: git fetch --unshallow --tags origin"
		err = fmt.Errorf(advice, strings.Join(globs, ", "))
	}
	return tags, err
}

// listTags matches the names itself, so that no glob becomes an argument of git.
func (r *Repository) listTags(globs []string) (tags []Tag, err error) {
	const format = "--format=%(refname) " +
		"%(if)%(*objecttype)%(then)%(*objecttype) %(*objectname) %(*committerdate:unix)" +
		"%(else)%(objecttype) %(objectname) %(committerdate:unix)%(end)"
	// The order of the names decides between commits of the same second.
	out, err := r.Git("for-each-ref", "--sort=version:refname", format, tagPrefix)
	if err != nil {
		return nil, err
	}
	for line := range strings.SplitSeq(out, "\n") {
		fields := strings.Split(line, " ")
		if len(fields) != 4 {
			continue
		}
		kind, tag := fields[1], Tag{Name: strings.TrimPrefix(fields[0], tagPrefix), Commit: fields[2]}
		if kind != "commit" && kind != "tag" || !glob.Matches(globs, tag.Name) {
			continue
		}
		tag.time, _ = strconv.ParseInt(fields[3], 10, 64) // like git, it takes a bad date for 1970
		if kind == "tag" {
			tag, err = r.peel(tag)
			if errors.Is(err, ErrUnknownRevision) { // it leads to no commit
				continue
			}
			if err != nil {
				return nil, err
			}
		}
		tags = append(tags, tag)
	}
	slices.SortStableFunc(tags, func(a, b Tag) int { return cmp.Compare(a.time, b.time) })
	return tags, nil
}

// peel follows a tag of a tag to its commit.
func (r *Repository) peel(tag Tag) (Tag, error) {
	commit, err := r.Commit(tag.Commit)
	if err != nil {
		return tag, err
	}
	header, err := r.header(commit)
	return Tag{Name: tag.Name, Commit: commit, time: header.time}, err
}

// hasTagsBeyondBranches reports whether one of some tags can only have come by asking for it.
func (r *Repository) hasTagsBeyondBranches(tags []Tag) (bool, error) {
	if len(tags) == 0 {
		return false, nil
	}
	out, err := r.Git("rev-list", "--ignore-missing", "--branches", "--remotes", "HEAD", "--")
	reached := map[string]bool{}
	for commit := range strings.FieldsSeq(out) {
		reached[commit] = true
	}
	return slices.ContainsFunc(tags, func(tag Tag) bool { return !reached[tag.Commit] }), err
}

// TagsBefore leaves out the tags that contain a commit, given by its ID.
func (r *Repository) TagsBefore(commit string, tags []Tag) ([]Tag, error) {
	out, err := r.Git("for-each-ref", "--format=%(refname)", "--contains="+commit, tagPrefix)
	later := map[string]bool{}
	for name := range strings.SplitSeq(out, "\n") {
		later[name] = true
	}
	return slices.DeleteFunc(slices.Clone(tags), func(tag Tag) bool { return later[tagPrefix+tag.Name] }), err
}

// ChangesBetween returns, by commit, the files in which each tag differs from the one before it in a list.
func (r *Repository) ChangesBetween(tags []Tag) (map[string][]StagedFile, error) {
	var steps []Merged
	for i := 1; i < len(tags); i++ {
		steps = append(steps, Merged{ID: tags[i].Commit, Parent: tags[i-1].Commit})
	}
	if len(steps) == 0 {
		return nil, nil
	}
	err := r.listChanges(steps)
	changes := make(map[string][]StagedFile, len(steps))
	for _, step := range steps {
		changes[step.ID] = step.Files
	}
	return changes, err
}
