package ci

import (
	"encoding/base64"
	"fmt"
	"os"

	"github.com/contract-gate/contract-gate/source"
)

// refspec fetches a branch to where a clone has it, even if the checkout was told to fetch another.
func refspec(branch string) string { return "+refs/heads/" + branch + ":refs/remotes/origin/" + branch }

// exact returns a commit, which it fetches alone if need be.
func (f Finder) exact(commit, name string) (*source.Revision, error) {
	if _, err := f.Repository.Commit(commit); err == nil {
		return f.Repository.At(commit, name)
	}
	if !f.Fetch {
		fetch := "git fetch origin "
		if f.Repository.Shallow() {
			fetch = "git fetch --depth=1 origin "
		}
		return nil, fmt.Errorf("the checkout lacks the base, %s; run: %s", name, fetch+commit)
	}
	if err := f.fetch("--depth=1", commit); err != nil {
		return nil, cannotFetchBase(err)
	}
	return f.Repository.At(commit, name)
}

// deepen fetches more of the history of HEAD and of a ref, until find succeeds.
func (f Finder) deepen(ref string, find func() (*source.Revision, error)) (base *source.Revision, err error) {
	head, err := f.Repository.Commit("HEAD")
	if err != nil {
		return nil, err
	}
	for _, depth := range []string{"--depth=100", "--unshallow"} {
		if err := f.fetch(depth, ref, head); err != nil {
			return nil, cannotFetchBase(err)
		}
		base, err = find()
		if err == nil {
			break
		}
	}
	return base, err
}

// historyFetcher returns a function for Repository.Deepen. What a search looks for is mostly near,
// so the first call fetches a little, and only a second fetches everything.
func (f Finder) historyFetcher() func(commit string) error {
	depth := "--deepen=100"
	return func(commit string) error {
		if err := f.fetch(depth, commit); err != nil {
			return fmt.Errorf("cannot fetch the history; check out with fetch-depth: 0: %w", err)
		}
		depth = "--unshallow"
		return nil
	}
}

func cannotFetchBase(err error) error {
	return fmt.Errorf("cannot fetch the base; check out with fetch-depth: 0, or name another base: %w", err)
}

// fetch applies depth only to a shallow clone, because it would make any other shallow.
func (f Finder) fetch(depth string, refs ...string) error {
	args := []string{"fetch", "--no-tags", "--no-recurse-submodules"}
	if depth != "" && f.Repository.Shallow() {
		args = append(args, depth)
	}
	args = append(append(args, "--end-of-options", "origin"), refs...)
	_, err := f.withOrigin(args...)
	return err
}

// withOrigin runs a git command that contacts origin, and if that fails runs it with the token.
func (f Finder) withOrigin(args ...string) (string, error) {
	out, err := f.Repository.Git(args...)
	server := os.Getenv("GITHUB_SERVER_URL")
	if err == nil || f.Token == "" || server == "" {
		return out, err
	}
	// Through the environment, so that it shows in no list of processes and is stored nowhere.
	header := "Authorization: basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+f.Token))
	return f.Repository.WithEnv(
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=http."+server+"/.extraheader",
		"GIT_CONFIG_VALUE_0="+header,
	).Git(args...)
}
