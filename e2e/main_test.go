// Package e2e tests the built binary, in real git repositories and against servers on loopback.
package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var (
	update = flag.Bool("update", false, "rewrite the generated parts of the docs")
	// binary is the built program, and source the root of this repository.
	binary, source string
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "contract-gate-e2e")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	source, _ = filepath.Abs("..")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", dir+string(filepath.Separator), "../cmd/contract-gate")
	if out, err := build.CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	binary = filepath.Join(dir, "contract-gate")
	m.Run()
}

// cleanEnv has nothing of the CI job, the git hook or the user that may be running the tests.
func cleanEnv() []string {
	return []string{
		"PATH=" + filepath.Dir(binary) + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=file",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_AUTHOR_DATE=2025-01-31T12:00:00Z",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com", "GIT_COMMITTER_DATE=2025-01-31T12:00:00Z",
	}
}

// project is a folder to run commands in.
type project struct {
	t     *testing.T
	dir   string
	env   []string
	stdin string
}

type files map[string]string

func newFolder(t *testing.T, content files) *project {
	p := &project{t: t, dir: t.TempDir(), env: cleanEnv()}
	p.write(content)
	return p
}

// newRepository commits files to main, and starts a branch.
func newRepository(t *testing.T, content files) *project {
	p := newFolder(t, content)
	p.git("init", "-b", "main")
	p.commit()
	p.git("checkout", "-b", "change")
	return p
}

// example returns the files of a folder under examples.
func example(t *testing.T, name string) files {
	content, root := files{}, filepath.Join(source, "examples", name)
	check(t, filepath.WalkDir(root, func(name string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			rest, _ := filepath.Rel(root, name)
			content[filepath.ToSlash(rest)] = readFile(t, name)
		}
		return err
	}))
	return content
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	check(t, err)
	return string(data)
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) read(name string) string { return readFile(p.t, p.path(name)) }

func (p *project) write(content files) {
	p.t.Helper()
	for name, text := range content {
		check(p.t, os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
		check(p.t, os.WriteFile(p.path(name), []byte(text), 0o644))
	}
}

func (p *project) replace(name, old, replacement string) {
	p.t.Helper()
	contains(p.t, p.read(name), old)
	p.write(files{name: strings.Replace(p.read(name), old, replacement, 1)})
}

func (p *project) with(variables ...string) *project {
	other := *p
	other.env = append(append([]string{}, p.env...), variables...)
	return &other
}

type result struct {
	status         int
	stdout, stderr string
}

func (p *project) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), name, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = p.dir, p.env, strings.NewReader(p.stdin)
	return cmd
}

func (p *project) try(name string, args ...string) result {
	p.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := p.command(name, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		p.t.Fatal(err)
	}
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func (p *project) run(status int, name string, args ...string) result {
	p.t.Helper()
	r := p.try(name, args...)
	if r.status != status || strings.Contains(r.stderr, "goroutine ") {
		p.t.Fatalf("%s %q: exit %d, want %d\n%.3000s%.3000s", filepath.Base(name), args, r.status, status, r.stdout, r.stderr)
	}
	return r
}

func (p *project) gate(status int, args ...string) result {
	p.t.Helper()
	return p.run(status, binary, args...)
}

func (p *project) git(args ...string) string {
	p.t.Helper()
	return strings.TrimSpace(p.run(0, "git", args...).stdout)
}

func (p *project) commit() string {
	p.t.Helper()
	p.git("add", "-A")
	p.git("commit", "--allow-empty", "-m", "change")
	return p.git("rev-parse", "HEAD")
}

type report struct {
	Findings, Waived, Compatible []reportFinding
	Summary                      struct {
		Errors, Warnings, Existing, Contracts int
		Base                                  string
	}
}

type reportFinding struct {
	Rule, Code, Severity, Message, File, Topic, Field, Fingerprint string
	Line, Column                                                   int
	Consumers                                                      []string
	Witness                                                        *struct {
		Message        any
		Outcome, Bytes string
	}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	check(t, json.Unmarshal([]byte(text), &value))
	return value
}

func (p *project) report(status int, args ...string) report {
	p.t.Helper()
	return decode[report](p.t, p.gate(status, append(args, "--format", "json")...).stdout)
}

// only returns the one finding of a run that fails.
func (p *project) only(args ...string) reportFinding {
	p.t.Helper()
	r := p.report(1, args...)
	if len(r.Findings) != 1 {
		p.t.Fatalf("want one finding, have %+v", r.Findings)
	}
	return r.Findings[0]
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.4000s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q in:\n%.4000s", part, text)
		}
	}
}

func equal[T comparable](t *testing.T, have, want T) {
	t.Helper()
	if have != want {
		t.Errorf("have %v, want %v", have, want)
	}
}

// brokenBranch is the first example, with its break in the work tree.
func brokenBranch(t *testing.T) *project {
	p := newRepository(t, example(t, "first-break/main"))
	p.write(example(t, "first-break/branch"))
	return p
}
