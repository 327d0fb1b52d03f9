package gate_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

// crate writes a major version of one schema, with a sunset if it is deprecated, and with a weight
// of a type if it has one.
type crate func(major int, sunset, weight string) (path, text string)

const gone, due = "2001-02-03", "2991-02-03"

func withSunset(sunset, schema string) string {
	if sunset == "" {
		return schema
	}
	return `{"deprecated": true, "x-sunset": "` + sunset + `", ` + schema[1:]
}

func jsonCrate(id string) crate {
	return func(major int, sunset, weight string) (string, string) {
		fields := []string{"id", "zone", "bay"}
		if weight != "" {
			fields = append(fields, `kg="type": "`+map[string]string{"text": "string", "number": "integer"}[weight]+`"`)
		}
		schema := jsonSchema(strings.ReplaceAll(id, "N", fmt.Sprint(major)), fields...)
		return fmt.Sprintf("v%d/crate.json", major), withSunset(sunset, schema)
	}
}

// listed makes a crate one of the definitions of a file.
func listed(id string) crate {
	return func(major int, sunset, weight string) (string, string) {
		path, part := jsonCrate("")(major, "", weight)
		file := strings.TrimSuffix(jsonSchema(strings.ReplaceAll(id, "N", fmt.Sprint(major))), "}")
		return path, withSunset(sunset, file+`, "definitions": {"Crate": `+part+`}}`)
	}
}

// unnumbered leaves the folder out of the first version's path.
func unnumbered(c crate) crate {
	return func(major int, sunset, weight string) (string, string) {
		path, text := c(major, sunset, weight)
		return strings.TrimPrefix(path, "v1/"), text
	}
}

func avroCrate(major int, sunset, weight string) (string, string) {
	fields := []string{"id:int", "zone:int", "bay:int"}
	if weight != "" {
		fields = append(fields, map[string]string{"text": "kg:string", "number": "kg:int"}[weight])
	}
	schema := record(fmt.Sprintf("yard.v%d.Crate", major), fields...)
	return fmt.Sprintf("v%d/crate.avsc", major), withSunset(sunset, schema)
}

func protoCrate(major int, sunset, weight string) (string, string) {
	body := "int32 id = 1; " + map[string]string{"text": "string kg = 2;", "number": "int32 kg = 2;"}[weight]
	if sunset != "" {
		body += "\n// x-sunset: " + sunset + "\noption deprecated = true;\n"
	}
	return fmt.Sprintf("v%d/crate.proto", major), protoFile(fmt.Sprint("yard.v", major), "message Crate {"+body+"}")
}

func (c crate) file(major int, sunset, weight string) tree {
	path, text := c(major, sunset, weight)
	return tree{path: text}
}

// replacingFirst deletes version 1 too.
func (c crate) replacingFirst(edits tree) tree {
	path, _ := c(1, "", "")
	all := tree{path: ""}
	maps.Copy(all, edits)
	return all
}

var crates = map[string]crate{
	"JSON Schema": jsonCrate("/crate/vN"), "JSON Schema without IDs": jsonCrate(""),
	"Avro": avroCrate, "protobuf": protoCrate,
	"definitions": listed("/crate/vN"), "definitions without IDs": listed(""),
	"unnumbered JSON Schema": unnumbered(jsonCrate("")), "unnumbered Avro": unnumbered(avroCrate),
}

func TestOnlyARetiredVersionGivesWayToTheNext(t *testing.T) {
	for name, c := range crates {
		want := "field-retyped"
		if strings.HasSuffix(name, "Avro") { // another full name in another file is another type
			want = "schema-removed"
		}
		for sunset, passes := range map[string]bool{gone: true, due: false, "soon": false, "": false} {
			t.Run(name+" "+sunset, func(t *testing.T) {
				swap := change{base: c.file(1, sunset, "text"), edits: c.replacingFirst(c.file(2, "", "number"))}
				var rules []string
				for _, f := range swap.check(t).Findings {
					rules = append(rules, f.Rule)
				}
				if passes && len(rules) > 0 || !passes && !strings.Contains(fmt.Sprint(rules), want) {
					t.Errorf("have %v", rules)
				}
			})
		}
	}
}

func TestARetiredSchemaThatLivesOnIsCompared(t *testing.T) {
	moved := func(c crate, major int, sunset, old, replacement string, want ...string) change {
		path, text := c(major, sunset, "number")
		edits := tree{"attic/" + path[len("v1/"):]: strings.Replace(text, old, replacement, 1)}
		return change{base: c.file(1, gone, "text"), edits: c.replacingFirst(edits), want: want}
	}
	user := func(major int) tree {
		body := fmt.Sprintf(`import "v%[1]d/crate.proto"; message Load { yard.v%[1]d.Crate crate = 1; }`, major)
		return tree{"load.proto": protoFile("dock", body)}
	}
	c := crate(protoCrate)
	checkAll(t, "", map[string]change{
		"by its ID":        moved(jsonCrate("/crate/vN"), 1, "", "", "", "attic/crate.json field-retyped"),
		"by a minor step":  moved(jsonCrate("/crate/N.0"), 1, "", "1.0", "1.1", "attic/crate.json field-retyped"),
		"by its file's ID": moved(listed("/crate/vN"), 1, "", "", "", "attic/crate.json field-retyped"),
		"by its mark":      moved(jsonCrate(""), 1, gone, "", "", "attic/crate.json field-retyped"),
		"by its full name": moved(avroCrate, 1, "", "", "", "attic/crate.avsc field-retyped"),
		"by its package":   moved(protoCrate, 1, "", "", "", "attic/crate.proto field-retyped"),
	})
	for name, edits := range map[string]tree{"a user stays behind": nil, "a user follows": user(2)} {
		base := edited(c.file(1, gone, "text"), user(1))
		swap := change{base: base, edits: c.replacingFirst(edited(c.file(2, "", "number"), edits))}
		findings := fmt.Sprint(swap.check(t).Findings)
		if !strings.Contains(findings, "type-removed") && !strings.Contains(findings, "field-retyped") {
			t.Errorf("%s: have %s", name, findings)
		}
	}
}

func TestAReleaseDoesNotHoldTheNextVersionToAnEndedOne(t *testing.T) {
	for name, c := range crates {
		first, marked := edited(c.file(1, "", "text"), parcel()), c.file(1, gone, "text")
		second, grown := c.file(2, "", ""), c.file(2, "", "number")
		for story, steps := range map[string][]tree{
			"side by side":         {first, edited(marked, second), c.replacingFirst(nil), grown},
			"added afterwards":     {first, marked, c.replacingFirst(nil), grown},
			"swapped earlier":      {first, marked, c.replacingFirst(second), grown},
			"swapped by this one":  {first, marked, c.replacingFirst(grown)},
			"deleted as this adds": {first, edited(marked, second), c.replacingFirst(grown)},
		} {
			t.Run(name+" "+story, func(t *testing.T) {
				t.Parallel()
				h, last := newHistory(t, ""), len(steps)-1
				for _, step := range steps[:last] {
					h.release(step)
				}
				h.edit(steps[last])
				expectErrors(t, h.check())
			})
		}
	}
}

func TestAReleaseFollowsAnIDIntoAHigherVersionsFolder(t *testing.T) {
	c, h := jsonCrate("/crate"), newHistory(t, "")
	h.release(c.file(1, "", "text"))
	h.release(c.replacingFirst(c.file(2, "", "")))
	h.edit(c.file(2, "", "number"))
	expectErrors(t, h.check(), "v2/crate.json field-retyped: since v1, ")
}

func TestAReleaseFollowsASchemaFromJSONToYAML(t *testing.T) {
	const yaml = `$schema: http://json-schema.org/draft-07/schema#
type: object
properties:
  id: {type: integer, default: 0}
  zone: {type: integer, default: 0}
  bay: {type: integer, default: 0}
`
	for weight, want := range map[string][]string{"string": nil, "integer": {"v1/crate.yaml field-retyped: since v1, "}} {
		c, h := jsonCrate(""), newHistory(t, "")
		h.release(c.file(1, "", "text"))
		h.release(c.file(1, "", ""))
		h.release(c.replacingFirst(tree{"v1/crate.yaml": yaml}))
		h.edit(tree{"v1/crate.yaml": yaml + "  kg: {type: " + weight + "}\n"})
		expectErrors(t, h.check(), want...)
	}
}

func TestARetiredFileThatKeepsItsIDKeepsItsDefinitions(t *testing.T) {
	c := listed("/crate")
	swap := change{base: c.file(1, gone, "text"), edits: c.replacingFirst(c.file(2, "", "number"))}
	expectErrors(t, swap.check(t), "v2/crate.json field-retyped")
}

func TestEditsToAMovedTypeAreNoPartOfItsFilesRemoval(t *testing.T) {
	base := tree{"a.proto": protoFile("p", "message A {} message B {} message P { string kg = 1; int32 id = 2; }")}
	edits := tree{"a.proto": "", "b.proto": protoFile("p", "message P { int32 zone = 1; }")}
	expectErrors(t, change{base: base, edits: edits}.check(t),
		"a.proto type-removed: the file a.proto was removed, with p.A and p.B",
		"b.proto field-removed", "b.proto field-renamed", "b.proto field-retyped")
}

func TestAUserDoesNotFollowARetiredSchemaUnseen(t *testing.T) {
	c := jsonCrate("")
	load := func(major int) tree {
		return tree{"load.json": jsonSchema("", fmt.Sprintf(`crate="$ref": "v%d/crate.json"`, major))}
	}
	base, next := edited(c.file(1, gone, "text"), load(1)), c.file(2, "", "number")
	follows := change{base: base, edits: c.replacingFirst(edited(next, load(2)))}
	expectErrors(t, follows.check(t), "v2/crate.json field-retyped")
}
