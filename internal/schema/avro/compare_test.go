package avro_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/avro"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/source"
)

func compile(text string) (contract.Schema, []contract.Problem) {
	tree := syntax.NewTree(source.Texts("head", map[string]string{"a.avsc": text}), &syntax.Cache{}, nil)
	reader := syntax.NewReader(tree)
	file, _ := reader.Open("a.avsc")
	root, gap := reader.Parse(file, contract.InvalidSchema)
	if gap != nil {
		return &contract.UnreadSchema{Gap: *gap}, reader.Problems
	}
	return avro.NewLibrary(tree).Compile(reader, root), reader.Problems
}

func valid(tb testing.TB, text string) contract.Schema {
	tb.Helper()
	schema, problems := compile(text)
	if len(problems) > 0 {
		tb.Fatalf("%s: %s in\n%s", problems[0].Position(), problems[0].Message, text)
	}
	return schema
}

func compare(older, newer contract.Schema) []contract.Change {
	return contract.Compare(older, newer, contract.CompareOptions{})
}

// record puts each field on a line of its own, from the second on.
func record(name string, fields ...string) string {
	return fmt.Sprintf("{\"type\": \"record\", \"name\": %q, \"fields\": [\n%s]}", name, strings.Join(fields, ",\n"))
}

func field(name, of string, more ...string) string {
	return with(fmt.Sprintf(`{"name": %q, "type": %s}`, name, of), more...)
}

func with(object string, members ...string) string {
	return strings.Join(append([]string{strings.TrimSuffix(object, "}")}, members...), ", ") + "}"
}

func holding(of string, more ...string) string { return record("A", field("v", of, more...)) }

func logical(kind, name string, more ...string) string {
	return with(fmt.Sprintf(`{"type": %q, "logicalType": %q}`, kind, name), more...)
}

func decimal(precision, scale string) string {
	return logical("bytes", "decimal", `"precision": `+precision, `"scale": `+scale)
}

func enum(symbols string, more ...string) string {
	return with(`{"type": "enum", "name": "E", "symbols": [`+symbols+`]}`, more...)
}

func fixed(size int) string { return fmt.Sprintf(`{"type": "fixed", "name": "F", "size": %d}`, size) }

func union(branches ...string) string { return "[" + strings.Join(branches, ", ") + "]" }

const (
	safe    = contract.Safe
	unknown = contract.Unknown
	breaks  = contract.Breaks
)

var (
	x, y       = record("X", field("i", `"int"`)), record("Y", field("i", `"int"`))
	xThatWasY  = with(x, `"aliases": ["Y"]`)
	id, amount = field("id", `"long"`), field("amount", `"int"`)
)

// Each pair differs by one change, which is on a line of the newer schema.
var comparisons = []struct {
	name, older, newer string
	kind               contract.ChangeKind
	backward, forward  contract.Verdict
	line               int
}{
	{"int to long", holding(`"int"`), holding(`"long"`), contract.FieldRetyped, safe, breaks, 2},
	{"int to float, which rounds", holding(`"int"`), holding(`"float"`), contract.FieldRetyped, breaks, breaks, 2},
	{"string to bytes", holding(`"string"`), holding(`"bytes"`), contract.FieldRetyped, safe, safe, 2},
	{"made nullable", holding(`"int"`), holding(`["null", "int"]`), contract.FieldRetyped, safe, breaks, 2},
	{"union reordered", holding(`["int", "null"]`), holding(`["null", "int"]`), contract.OrderChanged, safe, safe, 2},
	{"items", holding(`{"type": "array", "items": "long"}`), holding(`{"type": "array", "items": "int"}`), contract.FieldRetyped, breaks, safe, 2},
	{"fixed size", holding(fixed(4)), holding(fixed(8)), contract.FieldRetyped, breaks, breaks, 2},
	{"required field", record("A", id), record("A", id, amount), contract.RequiredFieldAdded, breaks, safe, 3},
	{"field with a default", record("A", id), record("A", id, with(amount, `"default": 0`)), contract.FieldAdded, safe, safe, 3},
	{"field removed", record("A", id, amount), record("A", id), contract.FieldRemoved, safe, breaks, 1},
	{"fields reordered", record("A", id, amount), record("A", amount, id), contract.OrderChanged, safe, safe, 1},
	{"rename with an alias", record("A", id), record("A", field("key", `"long"`, `"aliases": ["id"]`)), contract.FieldRenamed, safe, breaks, 2},
	{
		"no value passes through a guessed rename", holding(union(`"null"`, x), `"default": null`),
		record("A", field("w", union(`"null"`, record("X", field("i", `"string"`))), `"default": null`)), contract.FieldRenamed, safe, safe, 2,
	},
	{"default", holding(`"int"`, `"default": 1`), holding(`"int"`, `"default": 2`), contract.DefaultChanged, safe, safe, 2},
	{"default lost", holding(`"int"`, `"default": 1`), holding(`"int"`), contract.FieldRequiredness, safe, safe, 2},
	{"enum default lost", enum(`"A"`, `"default": "A"`), enum(`"A"`), contract.DefaultChanged, safe, safe, 1},
	{"empty union filled", holding(`[]`), holding(`["int"]`), contract.FieldRetyped, safe, breaks, 2},
	{"symbol added", holding(enum(`"A"`)), holding(enum("\"A\",\n\"B\"")), contract.ValuesWidened, safe, breaks, 3},
	{"open symbol added", enum(`"A"`, `"default": "A"`), enum(`"A", "B"`, `"default": "A"`), contract.OpenValueAdded, safe, safe, 1},
	{"symbol removed", holding(enum(`"A", "B"`)), holding(enum(`"A"`)), contract.ValuesNarrowed, breaks, safe, 2},
	{"record renamed", x, y, contract.TypeRenamed, breaks, breaks, 1},
	{"record renamed with an alias", y, xThatWasY, contract.TypeRenamed, safe, breaks, 1},
	{"namespace moved", record("a.A", field("x", x), field("y", y)), record("b.A", field("x", x), field("y", y)), contract.TypeRenamed, safe, safe, 1},
	{"branches merged", holding(union(x, y)), holding(union(xThatWasY)), contract.FieldRetyped, safe, safe, 2},
	{"unlike branches merged", holding(union(x, record("Y", id))), holding(union(xThatWasY)), contract.FieldRetyped, breaks, safe, 2},
	{"branch dropped", holding(union(x, y)), holding(union(x)), contract.FieldRetyped, breaks, safe, 2},
	{"time unit", holding(logical("long", "timestamp-millis")), holding(logical("long", "timestamp-micros")), contract.FieldRetyped, breaks, breaks, 2},
	{"more digits", holding(decimal("4", "2")), holding(decimal("9", "2")), contract.FieldRetyped, breaks, breaks, 2},
	{"scale written as a fraction", holding(decimal("9", "2.0")), holding(decimal("9", "4.0")), contract.FieldRetyped, breaks, breaks, 2},
	{"unknown meanings", holding(logical("int", "cents")), holding(logical("int", "dollars")), contract.FieldRetyped, unknown, unknown, 2},
	{"unknown meanings promoted", holding(logical("int", "cents")), holding(logical("long", "dollars")), contract.FieldRetyped, unknown, breaks, 2},
	{"one unknown meaning promoted", holding(logical("int", "cents")), holding(logical("long", "cents")), contract.FieldRetyped, safe, breaks, 2},
}

func TestCompare(t *testing.T) {
	for _, test := range comparisons {
		t.Run(test.name, func(t *testing.T) {
			schemas := contract.Pair[contract.Schema]{valid(t, test.older), valid(t, test.newer)}
			changes := compare(schemas[contract.Old], schemas[contract.New])
			if len(changes) != 1 {
				t.Fatalf("have %+v, want one change", changes)
			}
			c := changes[0]
			if c.Kind != test.kind || c.Backward.Verdict != test.backward || c.Forward.Verdict != test.forward || c.New.Line != test.line {
				t.Errorf("have %s, backward %d, forward %d, line %d; want %s, %d, %d, %d",
					c.Kind, c.Backward.Verdict, c.Forward.Verdict, c.New.Line, test.kind, test.backward, test.forward, test.line)
			}
			for _, writer := range contract.Sides {
				if effect := c.EffectOf(writer); effect.Verdict == breaks && effect.Prove() == nil {
					t.Errorf("no witness is written with the %s schema", writer)
				}
			}
		})
	}
}

func TestDefaultChangesWithTheOrderOfItsUnion(t *testing.T) {
	changes := compare(valid(t, holding(`["null", "string"]`, `"default": null`)), valid(t, holding(`["string", "null"]`, `"default": "x"`)))
	if len(changes) != 2 || changes[1].Kind != contract.DefaultChanged {
		t.Errorf("have %+v, want a changed order and a changed default", changes)
	}
}

func TestSchemaWithAMissingTypeMayBeDocumented(t *testing.T) {
	older, _ := compile(holding(`"other.Money"`))
	documented, _ := compile(with(holding(`"other.Money"`, `"doc": "net"`), `"doc": "a price"`))
	if changes := compare(older, documented); len(changes) > 0 {
		t.Errorf("documentation gave %+v", changes)
	}
	edited, _ := compile(holding(`"other.Cash"`))
	if changes := compare(older, edited); len(changes) != 1 || changes[0].Kind != contract.Undecided {
		t.Errorf("another type gave %+v, want an undecided change", changes)
	}
}

func TestNoWitnessIsTooLargeToShow(t *testing.T) {
	blob := field("blob", fixed(16_000_000))
	effect := compare(valid(t, record("A", blob, id)), valid(t, record("A", blob, field("id", `"int"`))))[0].Backward
	if effect.Verdict != breaks || effect.Prove() != nil {
		t.Error("want a break without a witness")
	}
}

func BenchmarkCompileAndCompare(b *testing.B) {
	wide := func(last string) string {
		var parts []string
		for i := range 50 {
			name := fmt.Sprint("Part", i)
			parts = append(parts, field(name, union(`"null"`, record(name, id, amount, field("price", decimal("9", "2")))), `"default": null`))
		}
		return record("Order", append(parts, field("last", last))...)
	}
	older, newer := wide(`"long"`), wide(`"int"`)
	b.ReportAllocs()
	for b.Loop() {
		if len(compare(valid(b, older), valid(b, newer))) != 1 {
			b.Fatal("want one change")
		}
	}
}
