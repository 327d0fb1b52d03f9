package e2e

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

type actionFile struct {
	Inputs map[string]struct{ Default, Description string }
	Runs   struct {
		Steps []struct {
			ID, Run string
			Env     map[string]string
		}
	}
	Outputs map[string]struct{ Value, Description string }
}

var expression = regexp.MustCompile(`\$\{\{ (\S+).*?\}\}`)

func readAction(t *testing.T) (action actionFile) {
	check(t, yaml.Unmarshal([]byte(readFile(t, filepath.Join(source, "action.yml"))), &action))
	return action
}

// runAction runs the shell steps of action.yml as a runner would with an empty cache, and returns
// the last one's result and the Action's outputs.
func runAction(job, runner *project, inputs map[string]string) (result, map[string]string) {
	action := readAction(job.t)
	values := map[string]string{"github.token": token, "github.action_repository": "acme/contract-gate"}
	expand := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(match string) string { return values[expression.FindStringSubmatch(match)[1]] })
	}
	for name, input := range action.Inputs {
		values["inputs."+name] = cmp.Or(inputs[name], expand(input.Default))
	}
	var last result
	for _, step := range action.Runs.Steps {
		if step.Run == "" || last.status != 0 || step.ID == "install" && values["steps.plan.outputs.installed"] == "true" {
			continue
		}
		shell := job.with("GITHUB_ACTION_PATH="+source, "RUNNER_OS=Linux", "RUNNER_ARCH=X64")
		for name, value := range step.Env {
			shell = shell.with(name + "=" + expand(value))
		}
		runner.write(files{"output": ""})
		last = shell.try("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		for line := range strings.Lines(runner.read("output")) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			values["steps."+step.ID+".outputs."+name] = value
		}
	}
	outputs := map[string]string{}
	for name, output := range action.Outputs {
		outputs[name] = expand(output.Value)
	}
	return last, outputs
}

// upstream is a repository whose branch has a break and then another commit, while main moved on.
type upstream struct {
	*project
	forkPoint, main, head, merge string
}

func newUpstream(t *testing.T) upstream {
	u := upstream{project: brokenBranch(t)}
	u.forkPoint = u.git("rev-parse", "main")
	u.commit()
	u.write(files{"notes.txt": "later"})
	u.head = u.commit()
	u.git("checkout", "main")
	u.replace("envelope.yaml", "  source:", "  region: {type: string, default: eu}\n  source:")
	u.main = u.commit()
	u.git("checkout", "--detach")
	u.git("merge", "--no-ff", "-m", "merge", "change")
	u.merge = u.git("rev-parse", "HEAD")
	u.git("update-ref", "refs/pull/7/merge", u.merge)
	u.git("config", "uploadpack.allowAnySHA1InWant", "true")
	return u
}

// checkout does what a plain checkout step does: one commit, and no branch.
func (u upstream) checkout(t *testing.T, commit string) *project {
	p := newFolder(t, nil)
	p.git("init", "-b", "unborn")
	p.git("remote", "add", "origin", "file://"+u.dir)
	p.git("fetch", "--no-tags", "--depth=1", "origin", commit)
	p.git("checkout", "--detach", commit)
	return p
}

// releases serves the built binary as release v1.2.3.
func releases(t *testing.T, tampered bool) string {
	const asset = "contract-gate_1.2.3_linux_amd64"
	launcher := "#!/bin/sh\nexec '" + binary + "' \"$@\"\n"
	sums := fmt.Sprintf("%x  another\n%x  %s\n", sha256.Sum256(nil), sha256.Sum256([]byte(launcher)), asset)
	if tampered {
		launcher += "\n"
	}
	mux := http.NewServeMux()
	for name, text := range map[string]string{asset: launcher, "checksums.txt": sums} {
		mux.HandleFunc("/acme/contract-gate/releases/download/v1.2.3/"+name, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) })
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return "GITHUB_SERVER_URL=" + server.URL
}

// withGo lets a project build Go, with this machine's caches.
func withGo(p *project) *project {
	names := []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GOFLAGS", "HOME"}
	out, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	check(p.t, err)
	for i, value := range strings.Split(string(out), "\n")[:len(names)] {
		p = p.with(names[i] + "=" + cmp.Or(value, os.Getenv(names[i])))
	}
	return p
}

func TestActionBuildsItselfAndStopsAPullRequest(t *testing.T) {
	t.Parallel()
	u, g := newUpstream(t), newGitHub(t)
	job, runner := g.job(withGo(u.checkout(t, u.merge)), "pull_request", pullRequest(u.forkPoint, u.head))
	contains(t, job.gate(2, "check").stderr, "git fetch --depth=1 origin "+u.main)

	r, outputs := runAction(job, runner, nil)
	equal(t, r.status, 1)
	contains(t, r.stdout, "::error title=ERR_BREAKING_SCHEMA_DRIFT (field-removed),file=telemetry.yaml,line=2,endLine=2,col=1,endColumn=34::required field")
	equal(t, fmt.Sprint(outputs["errors"], outputs["warnings"], outputs["breaking"], outputs["base"]), "101"+u.main)
	contains(t, readFile(t, outputs["sarif-file"]), `"ruleId": "field-removed"`)
	contains(t, runner.read("summary.md"), "1 breaking change")
	contains(t, g.all()[0].Body, "fuel_percentage")
	equal(t, job.git("status", "--porcelain"), "")
}

func TestActionFindsTheBaseOfEachEvent(t *testing.T) {
	t.Parallel()
	u, zeros := newUpstream(t), strings.Repeat("0", 40)
	push := func(branch, before string) string {
		return fmt.Sprintf(`{"ref": "refs/heads/%s", "before": %q, "repository": {"default_branch": "main"}}`, branch, before)
	}
	for name, c := range map[string]struct {
		event, payload, commit, input string
		status                        int
		base                          string
	}{
		"the head of a pull request": {"pull_request", pullRequest(u.main, u.head), u.head, "", 1, u.forkPoint},
		"a merge queue":              {"merge_group", fmt.Sprintf(`{"merge_group": {"base_sha": %q}}`, u.main), u.merge, "", 1, u.main},
		"a push to main":             {"push", push("main", u.main), u.merge, "", 1, u.main},
		"a new branch":               {"push", push("change", zeros), u.head, "", 1, u.forkPoint},
		"a later push to a branch":   {"push", push("change", u.git("rev-parse", u.head+"^")), u.head, "", 1, u.forkPoint},
		"a branch without commits":   {"push", push("idle", zeros), u.main, "", 0, u.forkPoint},
		"the first push":             {"push", push("main", zeros), u.forkPoint, "", 0, ""},
		"a named branch":             {"workflow_dispatch", `{}`, u.head, "main", 1, u.forkPoint},
		"pull_request_target":        {"pull_request_target", pullRequest(u.main, u.head), u.main, "", 2, ""},
		"a schedule on main":         {"schedule", `{"repository": {"default_branch": "main"}}`, u.main, "", 2, ""},
		"head named as the base":     {"pull_request", pullRequest(u.main, u.head), u.merge, "HEAD", 2, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job, runner := newGitHub(t).job(u.checkout(t, c.commit), c.event, c.payload)
			r, outputs := runAction(job.with(releases(t, false)), runner, map[string]string{"version": "v1.2.3", "base": c.input})
			if r.status != c.status || outputs["base"] != c.base {
				t.Errorf("exit %d with base %q, want %d with %q\n%s%s", r.status, outputs["base"], c.status, c.base, r.stdout, r.stderr)
			}
			if c.status == 2 {
				contains(t, r.stderr, "the checkout is the base itself")
			}
		})
	}
}

func TestActionRefusesABadDownloadAndTakesInputsAsText(t *testing.T) {
	t.Parallel()
	u := newUpstream(t)
	job, runner := newGitHub(t).job(u.checkout(t, u.merge), "pull_request", pullRequest(u.main, u.head))
	r, _ := runAction(job.with(releases(t, true)), runner, map[string]string{"version": "1.2.3"})
	contains(t, r.stderr, "does not match the release's checksum")
	for _, name := range []string{"version", "paths", "base", "config"} {
		inputs := map[string]string{"version": "1.2.3"}
		inputs[name] = "$(touch owned); `touch owned`"
		r, _ = runAction(job.with(releases(t, false)), runner, inputs)
		equal(t, r.status, 2)
		equal(t, job.git("status", "--porcelain"), "")
	}
	for _, step := range readAction(t).Runs.Steps {
		lacks(t, step.Run, "${{")
	}
}

// TestPreCommit builds the hook as a user's pre-commit does, which downloads every module again.
// So it runs only when asked, as .ci/run does.
func TestPreCommit(t *testing.T) {
	if os.Getenv("CONTRACT_GATE_TEST_PRE_COMMIT") == "" {
		t.Skip("set CONTRACT_GATE_TEST_PRE_COMMIT=1 and put pre-commit on PATH")
	}
	t.Parallel()
	p := withGo(brokenBranch(t)).with("PRE_COMMIT_HOME=" + t.TempDir())
	p.git("add", "-A")
	contains(t, p.run(1, "pre-commit", "try-repo", source, "contract-gate").stdout, "fuel_percentage")
	p.git("reset", "--hard")
	p.git("rm", "tracker.yaml")
	contains(t, p.run(1, "pre-commit", "try-repo", source, "contract-gate-system").stdout, "the last producer")
	p.git("reset", "--hard")
	p.write(files{"main.go": "package main"})
	p.git("add", "-A")
	contains(t, p.run(0, "pre-commit", "try-repo", source, "contract-gate-system").stdout, "Passed")
}
