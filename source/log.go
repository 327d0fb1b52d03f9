package source

import (
	"bufio"
	"bytes"
	"iter"
)

// literalPaths makes git take paths as they are, whatever the user's variables say.
var literalPaths = []string{
	"GIT_LITERAL_PATHSPECS=1", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0",
}

// commitsThatChange yields the commits that change a path, from one back along its first parents.
// Git stops walking when the caller stops.
func (r *Repository) commitsThatChange(from, name string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		cmd := r.WithEnv(literalPaths...).WithEnv("GIT_FLUSH=1").command("rev-list", "--first-parent", from, "--", name)
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		stdout, err := cmd.StdoutPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			yield("", gitError("rev-list", err, ""))
			return
		}
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			if !yield(lines.Text(), nil) {
				_ = stdout.Close()
				_ = cmd.Process.Kill()
				_ = cmd.Wait() // it says only that it was killed
				return
			}
		}
		if err := cmd.Wait(); err != nil {
			yield("", gitError("rev-list", err, stderr.String()))
		}
	}
}

// renamedFrom returns the path that a commit moved a file from, or "" if it added the file.
func (r *Repository) renamedFrom(parent, commit, name string) (string, error) {
	out, err := r.Git("diff-tree", "-r", "-z", "--name-status", "--find-renames", "--diff-filter=R", parent, commit)
	for _, step := range parseRenames(out) {
		if step[1] == name {
			return step[0], nil
		}
	}
	return "", err
}
