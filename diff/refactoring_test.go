package diff_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/internal/seeded"
	"github.com/contract-gate/contract-gate/source"
)

var minimal = gate.Options{Config: &gate.ConfigFile{Name: "config.yaml", Data: []byte("preset: minimal")}}

// trial is a change that refactors a service, may add to it, and may break it.
type trial struct {
	base, head source.Memory
	// hidden is set where an archived copy could as well be the service's moved document.
	hidden bool
}

func drawTrial(t *rapid.T, broken *edit) trial {
	language := rapid.SampledFrom([]string{"json", "avro", "protobuf"}).Draw(t, "language")
	was, now := newWorld(language), newWorld(language)
	before := drawLayout(t, "base", "1.0.0")
	after := drawLayout(t, "head", rapid.SampledFrom([]string{"1.0.0", "1.1.0", "2.0.0"}).Draw(t, "version"))
	topic, kind := now.drawPlace(t)
	for _, addition := range additions {
		if rapid.Bool().Draw(t, "add "+addition.name) {
			at, of := now.drawPlace(t)
			addition.apply(now, at, of)
		}
	}
	if broken != nil {
		broken.apply(now, topic, kind)
		after.Union = after.Union && !broken.ofKind
	}
	result := trial{base: before.write(was), head: after.write(now)}
	archive := before
	archive.Folder = "archive"
	switch rapid.SampledFrom([]string{"none", "in head", "on both sides"}).Draw(t, "archive") {
	case "on both sides":
		maps.Copy(result.base, archive.write(was))
		maps.Copy(result.head, archive.write(was))
		result.hidden = !keepsItsDocuments(result, before)
	case "in head":
		maps.Copy(result.head, archive.write(was))
		result.hidden = !keepsItsDocuments(result, before) || before.Title != after.Title
	}
	if rapid.Bool().Draw(t, "consumer") {
		maps.Copy(result.base, drawConsumer(t, "base", language))
		maps.Copy(result.head, drawConsumer(t, "head", language))
	}
	return result
}

func keepsItsDocuments(r trial, before layout) bool {
	for name := range r.base {
		if path.Dir(name) == before.Folder && r.head[name] == "" {
			return false
		}
	}
	return true
}

// drawConsumer writes a service that reads one field of some kinds of message.
func drawConsumer(t *rapid.T, side, language string) source.Memory {
	reader := newWorld(language)
	reader.topics = reader.topics[:rapid.IntRange(1, 3).Draw(t, side+" topics read")]
	for _, topic := range reader.topics {
		topic.action, topic.kinds = "receive", topic.kinds[:rapid.IntRange(1, len(topic.kinds)).Draw(t, side+" kinds read")]
		for _, kind := range topic.kinds {
			kind.fields = kind.fields[:1]
		}
	}
	style := drawLayout(t, side+" consumer", "3.0.0")
	style.Folder, style.Title, style.Schemas = "vet", "vet", "inline"
	return style.write(reader)
}

func (r trial) check(t *rapid.T) *finding.Report {
	report, err := gate.Check(t.Context(), gate.Side{Revision: r.base}, gate.Side{Revision: r.head}, minimal)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func (r trial) describe(report *finding.Report) string {
	var text strings.Builder
	for _, f := range report.Findings {
		fmt.Fprintln(&text, f.Position(), f.Rule, f.Message)
	}
	for side, files := range map[string]source.Memory{"base": r.base, "head": r.head} {
		fmt.Fprintln(&text, side, slices.Sorted(maps.Keys(files)))
	}
	return text.String()
}

func TestNoRefactoringIsStopped(t *testing.T) {
	seeded.Cases(t, 300)
	rapid.Check(t, func(t *rapid.T) {
		change := drawTrial(t, nil)
		if report := change.check(t); report.Failed() {
			t.Fatal("a false alarm:\n", change.describe(report))
		}
	})
}

func TestNoRefactoringHidesABreak(t *testing.T) {
	for _, broken := range breaks {
		t.Run(broken.name, func(t *testing.T) {
			seeded.Cases(t, 40)
			rapid.Check(t, func(t *rapid.T) {
				change := drawTrial(t, &broken)
				report := change.check(t)
				if report.Breaks() == 0 && (!broken.givesUp || !change.hidden) {
					t.Fatal("a break passed:\n", change.describe(report))
				}
			})
		})
	}
}

// The account closes by calling unproven whatever no step has claimed. Nothing may need that.
func TestEveryPromiseIsClaimed(t *testing.T) {
	seeded.Cases(t, 200)
	rapid.Check(t, func(t *rapid.T) {
		change := drawTrial(t, &breaks[rapid.IntRange(0, len(breaks)-1).Draw(t, "break")])
		if rapid.Bool().Draw(t, "backwards") {
			change.base, change.head = change.head, change.base
		}
		for _, files := range []source.Memory{change.base, change.head} {
			name := rapid.SampledFrom(slices.Sorted(maps.Keys(files))).Draw(t, "file")
			switch rapid.SampledFrom([]string{"none", "cut", "deleted", "copied", "lowered", "raised"}).Draw(t, "accident") {
			case "cut":
				files[name] = files[name][:rapid.IntRange(0, len(files[name])).Draw(t, "length")]
			case "lowered":
				files[name] = strings.Replace(files[name], "1.0.0", "0.0.0", 1)
			case "raised":
				files[name] = strings.Replace(files[name], "1.0.0", "9.0.0", 1)
			case "deleted":
				delete(files, name)
			case "copied":
				files[path.Join(path.Dir(name), "copy-"+path.Base(name))] = files[name]
			}
		}
		base, policies, baseErr := gate.Load(t.Context(), gate.Side{Revision: change.base}, minimal)
		head, _, headErr := gate.Load(t.Context(), gate.Side{Revision: change.head}, minimal)
		if baseErr != nil || headErr != nil {
			t.Fatal(baseErr, headErr)
		}
		result := diff.Catalogs(base, head, policies.ForDiff())
		for _, entry := range result.Unclaimed {
			t.Errorf("%s: no step claimed the %s %s", entry.Position(), entry.Kind, entry.Name)
		}
		for _, entry := range result.Ledger() {
			if entry.Fate == 0 {
				t.Errorf("%s: the %s %s has no fate", entry.Position(), entry.Kind, entry.Name)
			}
		}
	})
}
