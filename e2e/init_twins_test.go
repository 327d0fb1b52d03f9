package e2e

import (
	"cmp"
	"maps"
	"os"
	"strings"
	"testing"
)

func TestInitExcludesInputOnlyBehindAGuardedTwin(t *testing.T) {
	t.Parallel()
	nested := func(fields string) string {
		return `{"$schema": "http://json-schema.org/draft-07/schema#",
			"properties": {"id": {"type": "string"}, "to": {"properties": {` + fields + `}}}}`
	}
	zip := nested(`"zip": {"type": "integer"}`)
	// Each twin has the input's text, unless another is given. They are edited together, and then it alone.
	layouts := map[string]struct {
		input, twin, twinText string
		together, alone       int
		others                files
		excluded              bool
	}{
		"YAML and its JSON": {input: "source/a.yml", twin: "schemas/a.json", together: 2, excluded: true},
		"a build":           {input: "src/a.json", twin: "build/a.json", together: 2, excluded: true},
		"one commit":        {input: "source/a.yml", twin: "schemas/a.json"},
		"a twin that lags":  {input: "src/a.json", twin: "dist/a.json", together: 3, alone: 1},
		"an excluded twin":  {input: "source/a.yml", twin: "examples/a.json", together: 2},
		"an exempt twin":    {input: "source/a.yml", twin: "alpha/a.json", together: 2},
		"a subject":         {input: "events/ship/a.json", twin: "events/build/a.json", together: 2},
		"another type":      {input: "src/a.json", twin: "dist/a.json", together: 2, twinText: nested(`"zip": {}`)},
		"another field": {
			input: "src/a.json", twin: "dist/a.json", together: 2, twinText: nested(`"zip": {"type": "integer"}, "x": {}`),
		},
		"input with a file of its own": {
			input: "source/a.yml", twin: "schemas/a.json", together: 2, others: files{"source/b.yml": stringSchema},
		},
	}
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			both := func(edits int) files {
				ending := strings.Repeat("\n", edits)
				return files{layout.input: zip + ending, layout.twin: cmp.Or(layout.twinText, zip) + ending}
			}
			first := both(0)
			first["parcel.schema.json"] = stringSchema
			maps.Copy(first, layout.others)
			p := newRepository(t, first)
			for i := range layout.together {
				p.merge(both(i + 1))
			}
			for range layout.alone {
				p.merge(files{layout.input: p.read(layout.input) + "\n"})
			}
			said := p.gate(0, "init").stdout
			p.merge(nil)
			if !layout.excluded {
				p.retyping(layout.input, 1)
				return
			}
			contains(t, said, "generator input")
			p.retyping(layout.input, 0)
			p.retyping(layout.twin, 1)
		})
	}
}

func TestAStableLinkGuardsItsExemptTarget(t *testing.T) {
	t.Parallel()
	linked := files{"a.json": stringSchema, "a.avsc": recordIn("a"), "a.proto": protoIn("a"), "a.yaml": senderOf("a", "a")}
	for name, text := range linked {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newRepository(t, files{"alpha/" + name: text, "alpha/b.json": stringSchema, "stable/c.json": stringSchema})
			check(t, os.Symlink("../alpha/"+name, p.path("stable/"+name)))
			p.merge(nil)
			p.gate(0, "init")
			p.merge(nil)
			p.gate(0, "check")
			p.retyping("alpha/"+name, 1)
			p.retyping("alpha/b.json", 0)
		})
	}
}
