//go:build bench && unix

package main

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// repo is a git repository that inputs are built in.
type repo struct {
	dir     string
	env     []string
	closers []func()
}

func newRepo(dir string) *repo {
	r := &repo{dir: dir, env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir + "-home", "GOCACHE=" + dir + "-cache", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=bench", "GIT_AUTHOR_EMAIL=bench@example.com", "GIT_COMMITTER_NAME=bench", "GIT_COMMITTER_EMAIL=bench@example.com",
		// None of the peers may call home.
		"CI=true", "REDOCLY_TELEMETRY=off", "REDOCLY_SUPPRESS_UPDATE_NOTICE=true", "VACUUM_NO_UPDATE_CHECK=true", "SCARF_ANALYTICS=false",
	}}
	must(0, os.RemoveAll(dir))
	must(0, os.MkdirAll(dir, 0o755))
	r.git("init", "-b", "main")
	return r
}

func (r *repo) close() {
	for _, closer := range r.closers {
		closer()
	}
	if *keep == "" {
		must(0, os.RemoveAll(r.dir))
	}
}

func (r *repo) git(args ...string) {
	cmd := exec.Command("git", append([]string{"-c", "gc.auto=0"}, args...)...)
	cmd.Dir, cmd.Env = r.dir, r.env
	if out, err := cmd.CombinedOutput(); err != nil {
		log.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func (r *repo) write(name, text string) {
	name = filepath.Join(r.dir, name)
	must(0, os.MkdirAll(filepath.Dir(name), 0o755))
	must(0, os.WriteFile(name, []byte(text), 0o644))
}

func (r *repo) read(name string) string { return string(must(os.ReadFile(filepath.Join(r.dir, name)))) }

// branch commits what is there as main, packed as in a clone, and starts a branch.
func (r *repo) branch() {
	time.Sleep(time.Second) // git reads again any file that is as young as the index
	r.git("add", "-A")
	r.git("commit", "-qm", "main")
	r.git("repack", "-adq", "--window=0")
	r.git("checkout", "-qb", "change")
}
