package ci

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/glob"
)

// fetchTags is for Repository.FetchTags. It fetches each tag's commit without its history.
func (f Finder) fetchTags(globs []string) error {
	commits, err := f.remoteTags(globs)
	if err != nil {
		return cannotFetchTags(err)
	}
	// A depth would cut the checkout's history at a commit that it has already.
	var present, absent []string
	for _, ref := range slices.Sorted(maps.Keys(commits)) {
		_, err := f.Repository.Parents(commits[ref])
		if err == nil {
			present = append(present, "+"+ref+":"+ref)
		} else {
			absent = append(absent, "+"+ref+":"+ref)
		}
	}
	return cmp.Or(f.fetchMany("", present), f.fetchMany("--depth=1", absent))
}

func (f Finder) fetchMany(depth string, refspecs []string) error {
	const mostArguments = 300
	for some := range slices.Chunk(refspecs, mostArguments) {
		err := f.fetch(depth, some...)
		if err != nil {
			return cannotFetchTags(err)
		}
	}
	return nil
}

// remoteTags returns what origin's matching tags lead to, by their full names.
func (f Finder) remoteTags(globs []string) (map[string]string, error) {
	out, err := f.withOrigin("ls-remote", "--tags", "origin")
	commits := map[string]string{}
	for line := range strings.SplitSeq(out, "\n") {
		id, ref, _ := strings.Cut(line, "\t")
		ref = strings.TrimSuffix(ref, "^{}") // the commit of an annotated tag follows the tag itself
		if glob.Matches(globs, strings.TrimPrefix(ref, "refs/tags/")) {
			commits[ref] = id
		}
	}
	return commits, err
}

func cannotFetchTags(err error) error {
	return fmt.Errorf("cannot fetch the release tags; check out with fetch-depth: 0: %w", err)
}
