package source

import (
	"slices"
	"strings"
)

// Renames is the files that were renamed on the way to a commit.
type Renames struct {
	// Cut is set when a shallow clone lacks a part of the way.
	Cut bool
	// steps holds the old and the new path of each, newest first.
	steps [][2]string
}

// RenamesBetween goes along the first parents of a commit, back to those that an earlier one has.
// Where a shallow clone ends before that, it calls Deepen if that is set.
func (r *Repository) RenamesBetween(earlier, commit string) (*Renames, error) {
	const deepenings = 2 // the second fetches everything
	pairs, end, err := r.firstParentPairs(earlier, commit)
	for i := 0; i < deepenings && err == nil && end != "" && r.Deepen != nil; i++ {
		err = r.Deepen(end)
		if err == nil {
			pairs, end, err = r.firstParentPairs(earlier, commit)
		}
	}
	if err != nil {
		return nil, err
	}
	cmd := r.command("diff-tree", "--stdin", "--no-commit-id", "-r", "-z", "--name-status", "--find-renames",
		"--diff-filter=R")
	cmd.Stdin = strings.NewReader(pairs)
	out, err := output(cmd, "diff-tree")
	return &Renames{Cut: end != "", steps: parseRenames(out)}, err
}

// firstParentPairs returns a line for each commit with its first parent, and the commit at which a
// shallow clone ends if it cuts the list short.
func (r *Repository) firstParentPairs(earlier, commit string) (pairs, end string, err error) {
	out, err := r.Git("rev-list", "--first-parent", "--parents", commit, "^"+earlier, "--")
	var lines strings.Builder
	for line := range strings.Lines(out) {
		ids := strings.Fields(line)
		switch {
		case len(ids) > 1:
			lines.WriteString(ids[0] + " " + ids[1] + "\n")
		case len(ids) == 1 && r.Shallow():
			end = ids[0]
		}
	}
	return lines.String(), end, err
}

func parseRenames(out string) (steps [][2]string) {
	for rename := range slices.Chunk(slices.Collect(records(out)), 3) { // status, old path, new path
		if len(rename) == 3 {
			steps = append(steps, [2]string{rename[1], rename[2]})
		}
	}
	return steps
}

// FormerPaths returns the paths that some files had before, each file's newest first.
func (r *Renames) FormerPaths(names []string) map[string][]string {
	former, followed := map[string][]string{}, map[string]string{}
	for _, name := range names {
		followed[name] = name
	}
	for _, step := range r.steps {
		was, now := step[0], step[1]
		name, isFollowed := followed[now]
		if isFollowed {
			delete(followed, now)
			followed[was], former[name] = name, append(former[name], was)
		}
	}
	return former
}
