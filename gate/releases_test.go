package gate_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/internal/gittest"
	"github.com/contract-gate/contract-gate/internal/seeded"
	"github.com/contract-gate/contract-gate/source"
)

func TestMain(m *testing.M) {
	gittest.Isolate()
	os.Exit(m.Run())
}

// history is a repository whose releases are v1, v2 and so on.
type history struct {
	*gittest.Repo
	t    *testing.T
	tags int
}

func newHistory(t *testing.T, config string) *history {
	h := &history{Repo: gittest.New(t), t: t}
	h.Write(tree{".contract-gate.yaml": "preset: minimal\nreleases: v*\n" + config})
	return h
}

func (h *history) edit(edits tree) {
	h.Write(edits)
	for name, text := range edits {
		if text == "" {
			_ = os.Remove(filepath.Join(h.Dir, name)) // it was just written
		}
	}
}

func (h *history) release(edits tree) {
	h.edit(edits)
	h.tags++
	h.Git("tag", fmt.Sprint("v", h.tags), h.Commit(nil))
}

func (h *history) open() *source.Repository {
	repository, err := source.Open(h.t.Context(), h.Dir)
	if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(repository.Close)
	return repository
}

func (h *history) at(repository *source.Repository, name string) gate.Side {
	revision, err := repository.Base(name)
	if err != nil {
		h.t.Fatal(err)
	}
	return gate.Side{Revision: revision}
}

// check compares the work tree with main.
func (h *history) check() *finding.Report {
	h.t.Helper()
	repository := h.open()
	head := gate.Side{Revision: repository.WorkTree()}
	report, err := gate.Check(h.t.Context(), h.at(repository, "main"), head, gate.Options{})
	if err != nil {
		h.t.Fatal(err)
	}
	return report
}

const backward = "compatibility: {mode: backward}\n"

func parcel(fields ...string) tree { return tree{"p.avsc": record("P", fields...)} }

func TestHeadMustSuitEachRelease(t *testing.T) {
	proto := func(fields string) tree { return tree{"p.proto": protoFile("p", "message P { "+fields+" }")} }
	sends := func(fields ...string) tree {
		return tree{"a.yaml": service("a", "1.0.0", "send", jsonSchema("", fields...))}
	}
	titled := func(fields ...string) string { return `{"title": "P", ` + jsonSchema("", fields...)[1:] }
	const text = `kg="type": "string", "default": ""`
	const deprecated = `x-deprecated: true, address`
	const sunset = `"deprecated": true, "x-sunset": "2001-01-01", `
	other := tree{"q.avsc": record("Q")}
	for name, c := range map[string]struct {
		config string
		// Each step is a release, but for the last, which is the change.
		steps []tree
		want  []string
	}{
		"a name comes back with another type": {
			backward, []tree{parcel("kg:string"), parcel(), parcel("kg:int")},
			[]string{"p.avsc field-retyped: since v1, "},
		},
		"it comes back as it was": {backward, []tree{parcel("kg:string"), parcel(), parcel("kg:string")}, nil},
		"a number is used again": {
			"", []tree{proto("int32 kg = 1;"), proto(""), proto("int32 zone = 1;")},
			[]string{"p.proto field-renamed: since v1, "},
		},
		"on a topic": {
			"", []tree{sends("id", text), sends("id"), sends("id", "kg")},
			[]string{"a.yaml field-retyped: since v1, "},
		},
		"a topic comes back": {
			"", []tree{sends(text), edited(other, nil), {"a.yaml": ""}, sends("kg")},
			[]string{"a.yaml field-retyped: since v1, "},
		},
		"many releases show one break": {

			backward,
			[]tree{parcel("kg:string"), parcel("a:int", "kg:string"), parcel("kg:long"), parcel(), parcel("kg:int")},
			[]string{"p.avsc field-retyped: since v1, "},
		},
		"the base shows it too": {
			"", []tree{parcel("kg:string"), parcel("kg:long"), parcel("kg:int")},
			[]string{"p.avsc field-retyped: \"kg\" changed type from long"},
		},
		"the base has the difference": {
			"", []tree{parcel("kg:string"), parcel("kg:int"), parcel("kg:int", "a:int")}, nil,
		},
		"and head goes on from there": {
			backward, []tree{parcel("kg:string"), parcel("kg:int"), parcel("kg:long")}, nil,
		},
		"a new field is like a lost one": {"", []tree{parcel("kg:int"), parcel(), parcel("zone:int")}, nil},
		"a new schema is like a lost one": {"", []tree{
			{"old.json": titled("id", "a", "kg")}, {"old.json": "", "q.avsc": record("Q")},
			{"new.json": titled("id", "a", text)},
		}, nil},
		"a topic is retired": {"", []tree{
			edited(other, sends("kg")),
			{"a.yaml": strings.Replace(sends("kg")["a.yaml"], "address", deprecated, 1)},
			{"a.yaml": "", "q.avsc": record("Q", "a:int")},
		}, nil},
		"a field is retired": {"", []tree{
			{"p.json": jsonSchema("", "id", "kg")},
			{"p.json": jsonSchema("", "id", `kg=`+sunset+`"type": "integer", "default": 0`)},
			{"p.json": jsonSchema("", "id")},
		}, nil},
		"a schema is retired": {"", []tree{
			edited(other, tree{"p.json": jsonSchema("", "id")}),
			{"p.json": "{" + sunset + jsonSchema("", "id")[1:]},
			{"p.json": "", "q.avsc": record("Q", "a:int")},
		}, nil},
		"only a shared file tells two releases apart": {backward, []tree{
			{"p.json": jsonSchema("", "id", `kg="$ref": "kg.json"`), "kg.json": `{"type": "integer"}`},
			{"notes.txt": "x"},
			{"kg.json": `{"type": "string"}`},
			{"p.json": jsonSchema("", "id")},
			{"p.json": jsonSchema("", "id", "kg")},
		}, []string{"p.json field-retyped: since v3, "}},
		"a release needs what the base has a default for": {"compatibility: {mode: forward}", []tree{
			{"p.avsc": strings.Replace(record("P", "kg:int"), `, "default": 0`, "", 1)}, parcel("kg:int"), parcel(),
		}, []string{"p.avsc field-removed: since v1, "}},
		"a file has moved since": {backward, []tree{
			parcel("kg:string"), {"p.avsc": "", "s/p.avsc": record("P")}, {"s/p.avsc": record("P", "kg:int")},
		}, []string{"s/p.avsc field-retyped: since v1, "}},
		"into an exemption": {"overrides: [{files: [s], compatibility: {mode: none}}]", []tree{
			parcel("kg:string"), {"p.avsc": "", "s/p.avsc": record("P")}, {"s/p.avsc": record("P", "kg:int")},
		}, nil},
		"a file moves on to a higher major": {"", []tree{
			{"now.json": jsonSchema("/p/1", "kg")},
			{"now.json": jsonSchema("/p/1", "kg", "a"), "1.json": jsonSchema("/p/1", "kg", "a")},
			{"now.json": jsonSchema("/p/2", text)},
		}, nil},
		"only the last of a major version is kept": {"", []tree{
			{"now.json": jsonSchema("/p/1.0", "kg")},
			{"now.json": jsonSchema("/p/2.0", "id"), "1.json": jsonSchema("/p/1.1", "kg", "a")},
			{"now.json": jsonSchema("/p/2.1", "id", text)},
		}, nil},
		"no file keeps the lower major": {backward, []tree{
			{"p.json": jsonSchema("/p/1", "id", text)}, {"p.json": jsonSchema("/p/1", "id")},
			{"p.json": jsonSchema("/p/2", "id", "kg")},
		}, []string{"p.json field-retyped: since v1, "}},
		"a file was renamed twice, and then edited": {backward, []tree{
			{"a.json": jsonSchema("", "id", text)},
			{"a.json": "", "b.json": jsonSchema("", "id", text)},
			{"b.json": "", "c.json": jsonSchema("", "id", text)},
			{"c.json": jsonSchema("", "id")},
			{"c.json": jsonSchema("", "id", "kg")},
		}, []string{"c.json field-retyped: since v1, "}},
		"the change renames it": {backward, []tree{
			{"box.json": jsonSchema("", "id", "a", text)}, {"box.json": jsonSchema("", "id")},
			{"box.json": "", "box-sent.json": jsonSchema("", "id", "kg")},
		}, []string{"box-sent.json field-retyped: since v1, "}},
		"releases with nothing to read": {
			"", []tree{{"notes.txt": "x"}, {"p.avsc": "{"}, parcel(), parcel("kg:int")}, nil,
		},
		"the base's config names them": {backward, []tree{
			parcel("kg:string"), parcel(), edited(parcel("kg:int"), tree{".contract-gate.yaml": "preset: minimal"}),
		}, []string{"p.avsc field-retyped: since v1, "}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHistory(t, c.config)
			last := len(c.steps) - 1
			for _, step := range c.steps[:last] {
				h.release(step)
			}
			h.edit(c.steps[last])
			expectErrors(t, h.check(), c.want...)
		})
	}
}

func TestARenameBetweenReleasesIsFollowedOrNoted(t *testing.T) {
	before := jsonSchema("", "id", `kg="type": "string"`)
	h := newHistory(t, backward)
	h.release(tree{"box.json": before})
	for _, step := range []tree{{"box.json": "", "crate.json": before}, {"crate.json": jsonSchema("", "id")}} {
		h.edit(step)
		h.Commit(nil)
	}
	again := tree{"crate.json": jsonSchema("", "id", "kg")}
	h.edit(again)
	expectErrors(t, h.check(), "crate.json field-retyped: since v1, ")

	shallow := &history{Repo: gittest.New(t), t: t}
	shallow.Git("fetch", "--depth=1", "--update-head-ok", "--tags", "file://"+filepath.ToSlash(h.Dir), "main:main")
	shallow.Git("reset", "--hard")
	shallow.edit(again)
	notes := strings.Join(shallow.check().Notices, "\n")
	if !strings.Contains(notes, "crate.json under another name") {
		t.Errorf("no note names the file in %q", notes)
	}
}

func TestANewReleaseKeepsAFingerprint(t *testing.T) {
	h := newHistory(t, backward)
	h.release(parcel("kg:string"))
	h.release(parcel())
	h.edit(parcel("kg:int"))
	before := h.check().Findings[0].Fingerprint()

	h.Shell("git checkout -q -f -b fix v1")
	h.edit(parcel("kg:long"))
	h.Shell("GIT_COMMITTER_DATE=2090-01-01T00:00:00 git commit -qam fix; git tag v0.9; git checkout -q main")
	h.edit(parcel("kg:int"))
	report := h.check()
	expectErrors(t, report, "p.avsc field-retyped: since v1, ")
	if report.Findings[0].Fingerprint() != before {
		t.Error("the new tag changed the fingerprint")
	}
}

func TestAPastCommitOwesNothingToLaterReleases(t *testing.T) {
	h := newHistory(t, backward)
	h.release(parcel())
	h.release(parcel("kg:int"))
	h.release(parcel("kg:long"))
	repository := h.open()
	report, err := gate.Check(t.Context(), h.at(repository, "v1"), h.at(repository, "v2"), gate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	expectErrors(t, report)
}

// A field fails if it cannot read the base's, or a release's that the base could read or lacks.
func TestRandomReleasesAgreeWithAvrosRules(t *testing.T) {
	reads := func(reader, writer string) bool {
		return reader == "" || writer == "" || reader == writer || reader == "long" && writer == "int"
	}
	names := []string{"a", "b", "c"}
	seeded.Cases(t, 20)
	rapid.Check(t, func(random *rapid.T) {
		h := newHistory(t, backward)
		var states [][]string
		for step := range 5 {
			var state, fields []string
			for i, name := range names {
				kind := rapid.SampledFrom([]string{"", "int", "string", "long"}).Draw(random, name)
				if step == 4 && kind == "" { // a lost field could be taken for renamed
					kind = states[3][i]
				}
				state = append(state, kind)
				if kind != "" {
					fields = append(fields, name+":"+kind)
				}
			}
			states = append(states, state)
			if step < 4 {
				h.release(parcel(fields...))
			} else {
				h.edit(parcel(fields...))
			}
		}
		var want, got []string
		for i, name := range names {
			base, head := states[3][i], states[4][i]
			breaks := func(release []string) bool { return !reads(head, release[i]) && reads(base, release[i]) }
			if slices.ContainsFunc(states[:4], breaks) {
				want = append(want, "/"+name)
			}
		}
		for _, f := range h.check().Findings {
			got = append(got, cmp.Or(f.Field, f.Rule))
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			random.Fatalf("%q: have %v, want %v", states, got, want)
		}
	})
}
