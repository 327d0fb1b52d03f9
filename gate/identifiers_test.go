package gate_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/internal/seeded"
	"github.com/contract-gate/contract-gate/source"
)

const chainLength = 3

// drawChain lays out schemas of which each refers to the next by its ID, in files of any names.
// It returns the paths of the files that hold the last.
func drawChain(t *rapid.T) (files map[string]string, last []string) {
	files = map[string]string{}
	for i := range chainLength {
		next := fmt.Sprintf("s%d", i+1)
		spelling := rapid.SampledFrom([]string{"%s", "./%s#", "/ids/%s", "https://acme.example/ids/%s"}).Draw(t, "ref")
		body := fmt.Sprintf(`"properties": {"next": {"$ref": %q}}`, fmt.Sprintf(spelling, next))
		if i == chainLength-1 {
			body = `"type": "string"`
		}
		last = nil
		folders := rapid.SampledFrom([]string{"", "a/", "a/b/", "c/"})
		for _, folder := range rapid.SliceOfNDistinct(folders, 1, 2, rapid.ID).Draw(t, "folders") {
			extension := rapid.SampledFrom([]string{".json", ".yaml", ""}).Draw(t, "extension")
			name := fmt.Sprintf("%sfile%d%s", folder, i, extension)
			files[name] = fmt.Sprintf(`{"$id": "https://acme.example/ids/s%d", %s}`, i, body)
			last = append(last, name)
		}
	}
	return files, last
}

func TestABreakBehindAnIDIsFoundInAnyLayout(t *testing.T) {
	seeded.Cases(t, 150)
	rapid.Check(t, func(rt *rapid.T) {
		check := func(base, head map[string]string) int {
			older, newer := gate.Side{Revision: source.Texts("base", base)}, gate.Side{Revision: source.Texts("head", head)}
			report, err := gate.Check(t.Context(), older, newer, gate.Options{})
			if err != nil {
				rt.Fatal(err)
			}
			return len(report.Findings)
		}
		base, last := drawChain(rt)
		if check(base, base) != 0 {
			rt.Fatal("a reference was not resolved")
		}
		head := maps.Clone(base)
		edited := rapid.SampledFrom(last).Draw(rt, "edited")
		head[edited] = strings.Replace(head[edited], "string", "integer", 1)
		if check(base, head) == 0 {
			rt.Fatalf("the break in %s passed", edited)
		}
		if rapid.Bool().Draw(rt, "keeps a copy") {
			head["copy.json"] = base[edited]
			if check(base, head) == 0 {
				rt.Fatalf("a copy hid the break in %s", edited)
			}
		}
	})
}
