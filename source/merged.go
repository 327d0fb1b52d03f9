package source

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Merged is a commit of a branch's own line. A merge stands for all that it brought in.
type Merged struct {
	ID, ShortID, Subject string
	// Parent is the first parent, and "" for the first commit of the repository.
	Parent string
	Time   time.Time
	// Files are those that differ from the parent's.
	Files []StagedFile
}

// MergedCommits returns the last commits on the way back from one along first parents, newest
// first. Cut is set when a shallow clone ends before there are as many as were asked for.
func (r *Repository) MergedCommits(from string, most int) (commits []Merged, cut bool, err error) {
	out, err := r.Git("rev-list", "--first-parent", "--max-count="+strconv.Itoa(most), "--encoding=UTF-8",
		"--format=%h%x00%P%x00%ct%x00%s", "--end-of-options", from, "--")
	if err != nil {
		return nil, false, err
	}
	for lines := range slices.Chunk(strings.Split(strings.TrimSuffix(out, "\n"), "\n"), 2) {
		commit, err := parseMerged(lines)
		if err != nil {
			return nil, false, err
		}
		commits = append(commits, commit)
	}
	oldest := commits[len(commits)-1]
	parents, err := r.Parents(oldest.ID)
	if err != nil {
		return nil, false, err
	}
	cut = oldest.Parent == "" && len(parents) > 0
	if cut {
		commits = commits[:len(commits)-1]
	}
	return commits, cut, r.listChanges(commits)
}

// parseMerged reads "commit ID", and the line of fields under it.
func parseMerged(lines []string) (Merged, error) {
	fields := strings.SplitN(lines[len(lines)-1], "\x00", 4)
	if len(fields) < 4 {
		return Merged{}, fmt.Errorf("git rev-list gave an unexpected answer: %q", lines)
	}
	parent, _, _ := strings.Cut(fields[1], " ")
	seconds, _ := strconv.ParseInt(fields[2], 10, 64) // like git, it takes a bad date for 1970
	return Merged{
		ID:      strings.TrimPrefix(lines[0], "commit "),
		ShortID: fields[0],
		Parent:  parent,
		Time:    time.Unix(seconds, 0).UTC(),
		Subject: fields[3],
	}, nil
}

// listChanges sets the files of some commits, with one git process for all of them.
func (r *Repository) listChanges(commits []Merged) error {
	var pairs strings.Builder
	byID := map[string]*Merged{}
	for i, commit := range commits {
		pairs.WriteString(strings.TrimSpace(commit.ID+" "+commit.Parent) + "\n")
		byID[commit.ID] = &commits[i]
	}
	cmd := r.command("diff-tree", "--stdin", "--root", "-r", "--raw", "-z", "--no-renames", "--no-abbrev",
		"--ignore-submodules=none")
	cmd.Stdin = strings.NewReader(pairs.String())
	out, err := output(cmd, "diff-tree")
	if err != nil {
		return err
	}
	var commit *Merged
	for rest := slices.Collect(records(out)); len(rest) > 0; {
		switch {
		case byID[rest[0]] != nil:
			commit, rest = byID[rest[0]], rest[1:]
		case commit == nil || len(rest) < 2:
			return errors.New("git diff-tree gave an unexpected answer")
		default:
			commit.Files = append(commit.Files, parseChange(rest[0], rest[1]))
			rest = rest[2:]
		}
	}
	return nil
}

// Trunk returns the name and the last commit of a branch, which may be only the remote's. With no
// name it is the default branch, or failing that what is checked out.
func (r *Repository) Trunk(name string) (label, commit string, err error) {
	if name == "" {
		name = "HEAD"
		base, err := r.DefaultBase()
		if err == nil && base.Commit != "" {
			name = base.Name
		}
	}
	commit, err = r.Commit(name)
	if !errors.Is(err, ErrUnknownRevision) {
		return name, commit, err
	}
	commit, remoteErr := r.Commit("origin/" + name)
	if remoteErr != nil {
		return "", "", err
	}
	return "origin/" + name, commit, nil
}
