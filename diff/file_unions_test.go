package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/gate"
)

func insect(name string, more ...string) string {
	const format = `{"type": "record", "name": %q, "fields": [{"name": "of%s", "type": "int"}]%s}`
	return fmt.Sprintf(format, name, name, strings.Join(append([]string{""}, more...), ", "))
}

func avroList(members ...string) string { return "[" + strings.Join(members, ", ") + "]" }

func inMode(mode string) string { return "compatibility: {mode: " + mode + "}\n" }

var ant, wasp, moth = insect("Ant"), insect("Wasp"), insect("Moth")

func TestAFileIsComparedAsAWholeInAnyForm(t *testing.T) {
	const null, retyped, idl = `"null"`, "field-retyped", "record Ant { int ofAnt; }"
	schema := func(text string) files { return files{"l.avsc": text} }
	asIDL := func(text string) files { return files{"l.avsc": deleted, "l.avdl": text} }
	mothMoves := func(rest string) files { return files{"l.avsc": rest, "moth.avsc": moth} }
	two, three := avroList(ant, wasp), avroList(ant, wasp, moth)
	backward, forward, full := inMode("backward"), inMode("forward"), inMode("full")
	checkChanges(t, []change{
		{"a record may be null", "", schema(ant), schema(avroList(null, ant)), retyped},
		{"which old readers reject", forward, schema(ant), schema(avroList(null, ant)), retyped},
		{"and new ones take", backward, schema(ant), schema(avroList(null, ant)), ""},
		{"a record may be text", "", schema(ant), schema(avroList(ant, `"string"`)), retyped},
		{"a list gains null", "", schema(two), schema(avroList(null, ant, wasp)), retyped},
		{"which new readers take", backward, schema(two), schema(avroList(null, ant, wasp)), ""},
		{"a record becomes an optional main schema", "", schema(ant), asIDL("schema Ant?; " + idl), retyped},
		{"a record becomes a main schema", full, schema(ant), asIDL("schema Ant; " + idl), ""},
		{
			"a union grows as it becomes IDL", backward,
			schema(avroList(null, ant)), asIDL("schema union { null, Ant, string }; " + idl), "",
		},
		{"a member moves out of a library", backward, schema(three), mothMoves(two), ""},
		{"a member moves out of a union", full, schema(three), mothMoves(two), retyped},
		{"which old readers do not mind", forward, schema(three), mothMoves(two), ""},
		{"and null comes", backward, schema(three), mothMoves(avroList(null, ant, wasp)), retyped},
		{"and one record is left", full, schema(avroList(ant, moth)), mothMoves(ant), retyped},
		{"and another is removed", full, schema(three), mothMoves(avroList(ant)), retyped + " schema-removed"},
	})
}

func TestARenamedTypeIsFollowed(t *testing.T) {
	const renamed, removed, body = "type-renamed", "schema-removed", " { int ofAnt; }"
	idl := func(text string) files { return files{"l.avdl": text} }
	base, aliased := idl("record Ant"+body), idl(`@aliases(["Ant"]) record Drone`+body)
	drone := strings.Replace(insect("Ant", `"aliases": ["Ant"]`), "Ant", "Drone", 1)
	backward := inMode("backward")
	checkChanges(t, []change{
		{"by its alias", backward, base, aliased, ""},
		{"which old readers lack", inMode("forward"), base, aliased, renamed},
		{"and which adds nothing", "", base, aliased, renamed},
		{
			"with a break inside", backward,
			base, idl(`@aliases(["Ant"]) record Drone { string ofAnt; }`), "field-retyped",
		},
		{"not without an alias", backward, base, idl("record Drone" + body), removed},
		{"to another namespace", backward, base, idl("namespace hive; record Ant" + body), ""},
		{"in a list", backward, files{"l.avsc": avroList(ant, wasp)}, files{"l.avsc": avroList(drone, wasp)}, ""},
		{
			"not if it retires", "",
			idl("@deprecated(true) record v1.Ant" + body), idl("record v2.Ant { string name; }"), "",
		},
	})
}

func TestALookalikeInAnotherFileIsNoSuccessor(t *testing.T) {
	const removed = "schema-removed"
	antOf := func(nest string, more ...string) string {
		return insect("Ant", append(more, `"namespace": "`+nest+`"`)...)
	}
	north, south := antOf("north"), antOf("south")
	for _, mode := range []string{"backward", "forward", "full"} {
		swap := func(name, extension, before, after, want string) change {
			from, to := "north/ant"+extension, "south/ant"+extension
			return change{name + " under " + mode, inMode(mode), files{from: before}, files{from: deleted, to: after}, want}
		}
		checkChanges(t, []change{
			swap("a record", ".avsc", north, south, removed),
			swap("a member of a list", ".avsc", avroList(north), avroList(south), removed),
			swap("an optional record", ".avsc", avroList(`"null"`, north), avroList(`"null"`, south), removed),
			swap("IDL", ".avdl", "record north.Ant { int legs; }", "record south.Ant { int legs; }", removed),
			swap("a message", ".avdl", "protocol north.P { int count(); }", "protocol south.P { int count(); }", removed),
			swap("the same full name", ".avsc", north, north, ""),
			swap("an alias", ".avsc", north, antOf("south", `"aliases": ["north.Ant"]`), ""),
			{"the same file under " + mode, inMode(mode), files{"ant.avsc": north}, files{"ant.avsc": south}, ""},
		})
	}
}

func TestARenamedFileIsComparedAsAWhole(t *testing.T) {
	const retyped, types = "field-retyped", " record Ant { int ofAnt; } record Wasp { int ofWasp; }"
	forward, full := inMode("forward"), inMode("full")
	list, idl := files{"l.avsc": avroList(ant, wasp)}, files{"l.avdl": "schema Ant;" + types}
	three := avroList(ant, wasp, moth)
	checkChanges(t, []change{
		{"a list", full, list, files{"l.avsc": deleted, "m.avsc": avroList(ant, wasp)}, ""},
		{"that grows", forward, list, files{"l.avsc": deleted, "m.avsc": three}, retyped},
		{"as a library may", "", list, files{"l.avsc": deleted, "m.avsc": three}, ""},
		{
			"that takes in another file", forward, files{"l.avsc": avroList(ant, wasp), "moth.avsc": moth},
			files{"l.avsc": deleted, "moth.avsc": deleted, "m.avsc": three}, retyped,
		},
		{"a list is split", full, list, files{"l.avsc": deleted, "ant.avsc": ant, "wasp.avsc": wasp}, ""},
		{
			"records are gathered", full, files{"ant.avsc": ant, "wasp.avsc": wasp},
			files{"ant.avsc": deleted, "wasp.avsc": deleted, "l.avsc": avroList(ant, wasp)}, "",
		},
		{
			"a member gives way as it is taken out", forward, list,
			files{"l.avsc": deleted, "ant.avsc": ant, "m.avsc": avroList(wasp, moth)}, "type-renamed",
		},
		{
			"another main schema as a type is taken out", "", files{"l.avdl": "schema Ant;" + types + " enum Leg { FORE }"},
			files{"l.avdl": deleted, "leg.avdl": "enum Leg { FORE }", "m.avdl": "schema Wasp;" + types}, "type-renamed",
		},
		{"IDL", full, idl, files{"l.avdl": deleted, "m.avdl": "schema Ant;" + types}, ""},
		{"with another main schema", "", idl, files{"l.avdl": deleted, "m.avdl": "schema Wasp;" + types}, "type-renamed"},
	})
}

func TestAListThatNamesATypeIsAUnion(t *testing.T) {
	const retyped = "field-retyped"
	defining := files{"l.avsc": avroList(ant, wasp), "moth.avsc": moth}
	naming := files{"l.avsc": avroList(ant, wasp, `"Moth"`), "moth.avsc": moth}
	checkChanges(t, []change{
		{"it gains a name", "", defining, naming, retyped},
		{"which new readers take", inMode("backward"), defining, naming, ""},
		{"it loses a name", inMode("backward"), naming, defining, retyped},
	})
}

func TestImportsAreGuarded(t *testing.T) {
	const unproven = "compatibility-unproven"
	importing := func(path string) string { return `protocol A { import idl "` + path + `"; void buzz(); }` }
	missing := files{"a.avdl": importing("v1/b.avdl")}
	plain := files{"a.avdl": importing("b.idl"), "b.idl": "protocol B { record Ant { int legs; } int count(); }"}
	edited := func(from, to string) files { return files{"b.idl": strings.Replace(plain["b.idl"], from, to, 1)} }
	checkChanges(t, []change{
		{"a type under another extension", "", plain, edited("int legs", "string legs"), "field-retyped"},
		{"a message there", "", plain, edited("int count();", ""), "schema-removed"},
		{"routine work there", "", plain, edited("int legs;", "int legs; int wings = 4;"), ""},
		{"a missing one is repointed", "", missing, files{"a.avdl": importing("v2/b.avdl")}, unproven},
		{"or dropped", "", missing, files{"a.avdl": "protocol A { void buzz(); }"}, unproven},
		{"or respelled", "", missing, files{"a.avdl": importing("./v1/b.avdl")}, ""},
		{"or supplied", "", missing, files{"v1/b.avdl": "protocol B {}"}, ""},
		{
			"or retired with its importer", "",
			files{"a.avdl": "@deprecated(true) " + importing("v1/b.avdl")}, files{"a.avdl": deleted}, "",
		},
	})
}

// chainOf returns records of which each holds the one before.
func chainOf(count int) string {
	var text strings.Builder
	text.WriteString("record R0 { int first; }\n")
	for i := 1; i < count; i++ {
		fmt.Fprintf(&text, "record R%d { R%d? before = null; }\n", i, i-1)
	}
	return text.String()
}

func BenchmarkChainOfRecords(b *testing.B) {
	for _, count := range []int{100, 400, 1600} {
		chain := chainOf(count)
		for name, edited := range map[string]string{
			"Start": strings.Replace(chain, "int", "long", 1), "End": chain + "record Last {}",
		} {
			base, head := change{base: files{"a.avdl": chain}, edits: files{"a.avdl": edited}}.sides()
			was, now := gate.Side{Revision: base}, gate.Side{Revision: head}
			b.Run(fmt.Sprint(name, count), func(b *testing.B) {
				for b.Loop() {
					_, err := gate.Check(b.Context(), was, now, gate.Options{})
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
