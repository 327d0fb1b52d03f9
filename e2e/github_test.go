package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const token = "ghs_notarealtoken"

type comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User struct {
		Login string `json:"login"`
	} `json:"user"`
}

// fakeGitHub is the comments of pull request 7 of acme/fleet, under Enterprise Server's path.
type fakeGitHub struct {
	*httptest.Server
	mu       sync.Mutex
	comments []comment
	// login is the token's user, or "" for a workflow's token.
	login string
	// intercept answers a write in the server's place, if it returns true.
	intercept func(http.ResponseWriter) bool
	writes    int
}

func newGitHub(t *testing.T) *fakeGitHub {
	g, mux := &fakeGitHub{}, http.NewServeMux()
	handle := func(pattern string, answer func(http.ResponseWriter, *http.Request) any) {
		method, path, _ := strings.Cut(pattern, " ")
		mux.HandleFunc(method+" /api/v3"+path, func(w http.ResponseWriter, r *http.Request) {
			g.mu.Lock()
			defer g.mu.Unlock()
			equal(t, r.Header.Get("Authorization"), "Bearer "+token)
			if method != http.MethodGet {
				if g.writes++; g.intercept != nil && g.intercept(w) {
					return
				}
			}
			_ = json.NewEncoder(w).Encode(answer(w, r))
		})
	}
	store := func(w http.ResponseWriter, r *http.Request, c *comment) any {
		if json.NewDecoder(r.Body).Decode(c) != nil || len(c.Body) > 65536 {
			t.Errorf("a comment of %d bytes", len(c.Body))
			w.WriteHeader(http.StatusUnprocessableEntity)
		}
		return c
	}
	handle("GET /user", func(w http.ResponseWriter, _ *http.Request) any {
		if g.login == "" {
			w.WriteHeader(http.StatusForbidden)
		}
		return map[string]string{"login": g.login}
	})
	handle("GET /repos/acme/fleet/issues/7/comments", func(w http.ResponseWriter, r *http.Request) any {
		page, _ := strconv.Atoi(r.FormValue("page"))
		start := 100 * max(page-1, 0)
		if start+100 < len(g.comments) {
			w.Header().Set("Link", fmt.Sprintf(`<%s%s?page=%d>; rel="next"`, g.URL, r.URL.Path, max(page, 1)+1))
		}
		return g.comments[start:min(start+100, len(g.comments))]
	})
	handle("POST /repos/acme/fleet/issues/7/comments", func(w http.ResponseWriter, r *http.Request) any {
		return store(w, r, g.add(map[bool]string{true: "github-actions[bot]", false: g.login}[g.login == ""], ""))
	})
	handle("PATCH /repos/acme/fleet/issues/comments/{id}", func(w http.ResponseWriter, r *http.Request) any {
		id, _ := strconv.Atoi(r.PathValue("id"))
		return store(w, r, &g.comments[id-1])
	})
	g.Server = httptest.NewServer(mux)
	t.Cleanup(g.Close)
	return g
}

func (g *fakeGitHub) add(login, body string) *comment {
	c := comment{ID: len(g.comments) + 1, Body: body}
	c.User.Login = login
	g.comments = append(g.comments, c)
	return &g.comments[c.ID-1]
}

// all returns the comments so far.
func (g *fakeGitHub) all() []comment {
	g.mu.Lock()
	defer g.mu.Unlock()
	return append([]comment{}, g.comments...)
}

func (g *fakeGitHub) set(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
}

// job returns the project as a job sees it, and the folder of the job's own files.
func (g *fakeGitHub) job(p *project, name, event string) (job, runner *project) {
	runner = newFolder(p.t, files{"event.json": event, "summary.md": "", "output": ""})
	return p.with(
		"GITHUB_ACTIONS=true", "GITHUB_EVENT_NAME="+name, "GITHUB_EVENT_PATH="+runner.path("event.json"),
		"GITHUB_STEP_SUMMARY="+runner.path("summary.md"), "GITHUB_OUTPUT="+runner.path("output"), "RUNNER_TEMP="+runner.dir,
		"GITHUB_API_URL="+g.URL+"/api/v3", "GITHUB_SERVER_URL="+g.URL, "GITHUB_REPOSITORY=acme/fleet",
		"GITHUB_WORKFLOW=ci", "GITHUB_JOB=contracts", "GITHUB_SHA="+p.git("rev-parse", "HEAD"), "GITHUB_BASE_REF=main",
	), runner
}

func pullRequest(base, head string) string {
	return fmt.Sprintf(`{"pull_request": {"number": 7, "base": {"sha": %q}, "head": {"sha": %q, "repo": null}}}`, base, head)
}

// commenting commits the work tree and returns a job on its pull request.
func (g *fakeGitHub) commenting(p *project) (job, runner *project) {
	job, runner = g.job(p, "pull_request", pullRequest(p.git("rev-parse", "main"), p.commit()))
	return job.with("GITHUB_TOKEN=" + token), runner
}

func TestCommentIsEditedInPlaceAndTurnsGreen(t *testing.T) {
	t.Parallel()
	g, p := newGitHub(t), brokenBranch(t)
	job, _ := g.commenting(p)
	job.gate(1, "check", "--comment")
	body := g.all()[0].Body
	contains(t, body, "## ❌ 1 breaking change", "-   2  required: [vehicle_id, speed_kmh, fuel_percentage]", "+   2  required: [vehicle_id, speed_kmh]",
		`{"speed_kmh":0,"vehicle_id":"VEH-000000"}`, "**Consumers that use the field:** `refuelling`", "`acme.fleet.vehicle.reported.v2`",
		"/acme/fleet/blob/"+p.git("rev-parse", "HEAD")+"/telemetry.yaml#L2)", "```mermaid\nflowchart LR")

	// Its own comment is found on a later page, behind one in which somebody pasted the marker.
	g.set(func() {
		g.comments = nil
		g.add("mallory", body)
		for range 230 {
			g.add("reviewer", "Looks good.")
		}
		g.add("github-actions[bot]", "Another job quotes "+body)
		g.add("github-actions[bot]", body)
	})
	p.write(example(t, "first-break/main"))
	job, _ = g.commenting(p)
	job.gate(0, "check", "--comment")
	equal(t, len(g.all()), 233)
	equal(t, g.all()[0].Body, body)
	contains(t, g.all()[232].Body, "## ✅")
}

func TestEachJobHasOneCommentAndAnUntouchedPullRequestNone(t *testing.T) {
	t.Parallel()
	g, p := newGitHub(t), newRepository(t, example(t, "first-break/main"))
	g.set(func() { g.login = "release-bot" })
	p.write(files{"main.go": "package main"})
	job, _ := g.commenting(p)
	job.gate(0, "check", "--comment")
	equal(t, len(g.all()), 0)

	p.write(example(t, "first-break/branch"))
	job, _ = g.commenting(p)
	for range 2 {
		job.gate(1, "check", "--comment")
		job.with("GITHUB_JOB=other").gate(1, "check", "--comment")
		job.gate(1, "check", "--comment", "--comment-key", "linux")
	}
	g.set(func() { equal(t, g.writes, 3) })
}

func TestCommentLeadsWithWhatTheConfigAllows(t *testing.T) {
	t.Parallel()
	g, p := newGitHub(t), brokenBranch(t)
	p.write(files{".contract-gate.yaml": "preset: minimal\n"})
	p.gate(0, "waive", p.only("check").Fingerprint, "--reason", "ask @everyone", "--expires", "2999-01-01")
	job, _ := g.commenting(p)
	job.gate(0, "check", "--comment")
	contains(t, g.all()[0].Body, "pass, with waivers", "> - **New waiver**", "ask `@everyone`. It lets through: required field", "`preset: standard → minimal`")
}

func TestCommentStaysUnderTheSizeLimit(t *testing.T) {
	t.Parallel()
	schema := func(kind string) files {
		var fields strings.Builder
		for i := range 400 {
			fmt.Fprintf(&fields, "  größe%d: {type: %s}\n", i, kind)
		}
		return files{"order.schema.yaml": "type: object\nproperties:\n" + fields.String()}
	}
	g, p := newGitHub(t), newRepository(t, schema("string"))
	p.write(schema("integer"))
	job, _ := g.commenting(p)
	job.gate(1, "check", "--comment")
	contains(t, g.all()[0].Body, "400 breaking changes", "more, which the job's log")
	equal(t, strings.Count(g.all()[0].Body, "```")%2, 0)
}

func TestAFailedPostNeverChangesTheVerdict(t *testing.T) {
	t.Parallel()
	later := strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10)
	for name, c := range map[string]struct {
		status  int
		headers map[string]string
		times   int
		writes  int
		said    string
	}{
		"a fork's token":         {403, nil, 99, 1, "read-only on a pull request from a fork"},
		"a passing rate limit":   {429, map[string]string{"Retry-After": "0"}, 2, 3, ""},
		"a secondary limit":      {403, map[string]string{"Retry-After": "0"}, 1, 2, ""},
		"a limit that stays":     {429, map[string]string{"Retry-After": "0"}, 99, 3, "429"},
		"a limit for an hour":    {403, map[string]string{"X-Ratelimit-Remaining": "0", "X-Ratelimit-Reset": later}, 99, 1, "no comment was posted"},
		"a fault, not sent anew": {500, nil, 99, 1, "500 refused ***"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGitHub(t)
			g.set(func() {
				g.intercept = func(w http.ResponseWriter) bool {
					if g.writes <= c.times {
						for key, value := range c.headers {
							w.Header().Set(key, value)
						}
						w.WriteHeader(c.status)
						fmt.Fprintf(w, `{"message": "refused %s"}`, token)
					}
					return g.writes <= c.times
				}
			})
			job, runner := g.commenting(brokenBranch(t))
			r := job.gate(1, "check", "--comment")
			g.set(func() { equal(t, g.writes, c.writes) })
			lacks(t, r.stdout+r.stderr+runner.read("summary.md"), token)
			if c.said == "" {
				equal(t, r.stderr, "")
				contains(t, g.all()[0].Body, "fuel_percentage")
				return
			}
			contains(t, r.stderr, c.said, "job summary")
			contains(t, runner.read("summary.md"), "1 breaking change")
		})
	}
}
