package ci

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/contract-gate/contract-gate/source"
)

// Finder finds the base of a checkout, which in CI is often shallow.
type Finder struct {
	Repository *source.Repository
	// Fetch allows it to fetch what the checkout lacks. Token is tried if a plain fetch fails.
	Fetch bool
	Token string
}

// Find returns the base. In order, it is the one that is named, the CI event's, the configured
// branch, and the default branch. With Fetch, the repository goes on to fetch any history and tags
// that a later read needs.
func (f Finder) Find(named, configured string) (*source.Revision, error) {
	if f.Repository == nil {
		return nil, fmt.Errorf("no base to compare with: %w", source.ErrNoRepository)
	}
	if f.Fetch && f.Repository.Deepen == nil {
		f.Repository.Deepen, f.Repository.FetchTags = f.historyFetcher(), f.fetchTags
	}
	event, err := ReadEvent()
	if err != nil {
		return nil, err
	}
	var base *source.Revision
	if named != "" {
		base, err = f.named(named, f.Repository.Base)
	} else {
		base, err = f.ofEvent(event, configured)
	}
	fromEvent := base != nil && named == ""
	switch {
	case base != nil || err != nil:
	case configured != "":
		base, err = f.named(configured, f.Repository.BranchBase)
	case f.Fetch && event.Repository.DefaultBranch != "":
		base, err = f.named(event.Repository.DefaultBranch, f.Repository.BranchBase)
	default:
		base, err = f.Repository.DefaultBase()
	}
	if err != nil || !fromEvent && !f.Fetch {
		return base, err
	}
	if head, _ := f.Repository.Commit("HEAD"); head == base.Commit {
		return nil, fmt.Errorf("the checkout is the base itself (%s), "+
			"so there is no change to check and a pass would mean nothing. "+
			"Check out the change, as a plain checkout does on pull_request, merge_group and push", base.Name)
	}
	return base, nil
}

func (f Finder) named(name string, find func(string) (*source.Revision, error)) (*source.Revision, error) {
	if strings.Contains(name, "..") && !strings.Contains(name, "../") {
		const advice = "name one branch or commit, and the merge base with it is taken"
		return nil, fmt.Errorf("the base %s is a range; %s", name, advice)
	}
	base, err := find(name)
	if err != nil && f.Fetch && !strings.HasPrefix(name, "-") && !strings.ContainsAny(name, ":*") {
		if isCommit(name) {
			return f.exact(name, name)
		}
		branch := strings.TrimPrefix(strings.TrimPrefix(name, "refs/heads/"), "origin/")
		return f.deepen(refspec(branch), func() (*source.Revision, error) { return find("origin/" + branch) })
	}
	if errors.Is(err, source.ErrUnknownRevision) {
		const advice = "Fetch it (git fetch origin BRANCH), or name another with --base"
		return nil, fmt.Errorf("no base to compare with: %w. %s", err, advice)
	}
	return base, err
}

// ofEvent returns nil if no CI system names a base.
func (f Finder) ofEvent(event Event, configured string) (*source.Revision, error) {
	base, err := f.ofGitHub(event, configured)
	if base != nil || err != nil {
		return base, err
	}
	if os.Getenv("GITLAB_CI") != "" {
		return f.ofGitLab(configured)
	}
	return f.ofTarget(readTarget())
}

func (f Finder) ofGitLab(configured string) (*source.Revision, error) {
	// The first is set only where the pipeline runs on the merged result.
	commit := cmp.Or(os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), os.Getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA"))
	if isCommit(commit) {
		return f.exact(commit, cmp.Or(os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"), "the target branch"))
	}
	before := os.Getenv("CI_COMMIT_BEFORE_SHA")
	onTrunk := os.Getenv("CI_COMMIT_BRANCH") == cmp.Or(configured, os.Getenv("CI_DEFAULT_BRANCH"))
	if isCommit(before) && onTrunk {
		return f.exact(before, "the commit before this push")
	}
	return nil, nil
}

// head returns the commit that is checked out, and its parents.
func (f Finder) head() (string, []string, error) {
	head, err := f.Repository.Commit("HEAD")
	if err != nil {
		return "", nil, err
	}
	parents, err := f.Repository.Parents(head)
	return head, parents, err
}
