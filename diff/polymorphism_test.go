package diff_test

import (
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/contract"
)

// withSchemas returns a document that sends a payload, and defines some schemas. In both, @Name
// stands for a reference.
func withSchemas(payload string, schemas ...string) files {
	text := service("scale", sends(payload)) + "components:\n  schemas:\n    " + strings.Join(schemas, "\n    ") + "\n"
	for _, name := range []string{"Bee", "Queen", "Drone", "Worker", "Nurse"} {
		text = strings.ReplaceAll(text, "@"+name, "{$ref: '#/components/schemas/"+name+"'}")
	}
	return apiary(text)
}

func extending(name, parent, own string) string {
	return name + ": {allOf: [@" + parent + ", " + own + "]}"
}

const (
	bee       = "Bee: {type: object, discriminator: caste, properties: {caste: {type: string}, mother: @Bee}"
	inherited = bee + "}"
	listing   = bee + ", oneOf: [@Queen, @Drone]}"
)

var (
	queen      = extending("Queen", "Bee", fields("eggs:integer"))
	otherQueen = extending("Queen", "Bee", fields("eggs:string"))
	drone      = extending("Drone", "Bee", fields("flights:integer"))
	worker     = extending("Worker", "Bee", fields("loads:integer"))
)

func TestSubtypesAreKindsOfThePayload(t *testing.T) {
	anyBee, held := message("@Bee"), message("{properties: {bees: {items: @Bee}}}")
	edit := func(name, payload string, was, now []string, want string) change {
		return change{name: name, base: withSchemas(payload, was...), edits: withSchemas(payload, now...), want: want}
	}
	all := func(schemas ...string) []string { return schemas }
	flat := "Bee: {type: object, discriminator: caste, properties: {caste: {type: string}}}"
	listed := "Bee: {type: object, discriminator: caste, properties: {caste: {enum: [QUEEN, DRONE, LARVA]}}}"
	stating := func(name string) string { return extending(name, "Bee", fields("caste=regent", "eggs:integer")) }
	checkChanges(t, []change{
		edit("one that only extends its parent", anyBee, all(inherited, queen, drone), all(inherited, otherQueen, drone), "field-retyped"),
		edit("one that its parent lists", anyBee, all(listing, queen, drone), all(listing, otherQueen, drone), "field-retyped"),
		edit("one inside the payload", held, all(inherited, queen, drone), all(inherited, otherQueen, drone), "field-retyped"),
		edit("one that is the payload", message("@Queen"), all(listing, queen, drone), all(listing, otherQueen, drone), "field-retyped"),
		edit("the sibling of the payload", message("@Drone"), all(strings.Replace(listing, ", mother: @Bee", "", 1), queen, drone),
			all(strings.Replace(listing, ", mother: @Bee", "", 1), otherQueen, drone), ""),
		edit("a grandchild", anyBee,
			all(flat, worker, extending("Nurse", "Worker", fields("cells:integer"))),
			all(flat, worker, extending("Nurse", "Worker", fields("cells:string"))), "field-retyped"),
		edit("a parent that is wrapped", message("{allOf: [@Bee], description: any}"), all(flat, queen, drone), all(flat, otherQueen, drone), "field-retyped"),
		edit("a new one", anyBee, all(flat, queen, drone), all(flat, queen, drone, worker), ""),
		edit("a new one inside the payload", held, all(flat, queen, drone), all(flat, queen, drone, worker), "values-widened"),
		edit("a lost one", anyBee, all(flat, queen, drone, worker), all(flat, queen, drone), "message-removed"),
		edit("its name is on the wire", held, all(flat, queen, drone), all(flat, strings.Replace(queen, "Queen", "Regent", 1), drone), "values-changed"),
		edit("unless it states its value", anyBee, all(flat, stating("Queen"), drone), all(flat, stating("Regent"), drone), ""),
		edit("the parent comes to list them", anyBee, all(inherited, queen, drone), all(listing, queen, drone), ""),
		edit("the parent's list spells the names", anyBee, all(listed, queen, drone), all(listed, otherQueen, drone), "field-retyped"),
		edit("a value of that list without a subtype", anyBee, all(listed, queen, drone), all(strings.Replace(listed, ", LARVA", "", 1), queen, drone), "message-removed"),
		edit("another field selects", anyBee, all(flat, queen, drone), all(strings.Replace(flat, "discriminator: caste", "discriminator: role", 1), queen, drone), "message-removed"),
	})
}

func TestATagWithADefaultIsStillOnTheWire(t *testing.T) {
	tagged := func(name, weight string) string {
		return name + ": {type: object, properties: {caste: {const: " + name + ", default: " + name + "}, weight: {type: " + weight + "}}}"
	}
	union := func(listed string, schemas ...string) files {
		return withSchemas(message("{discriminator: caste, oneOf: ["+listed+"]}"), schemas...)
	}
	first, second := tagged("Queen", "integer"), tagged("Drone", "string")
	base := union("@Queen, @Drone", first, second)
	grown := union("@Queen, @Drone, @Worker", first, second, tagged("Worker", "integer"))
	checkChanges(t, []change{
		{name: "a subtype with the fields of another", base: base, edits: grown},
		{name: "the same under backward", config: backward, base: base, edits: grown},
		{name: "a second subtype", base: withSchemas(message("@Queen"), first), edits: base},
		{name: "a break in one", base: base, edits: union("@Queen, @Drone", first, tagged("Drone", "boolean")), want: "field-retyped"},
	})
}

func TestAMappingGivesTheValuesOnTheWire(t *testing.T) {
	mapped := func(union, mapping string, schemas ...string) files {
		parent := "Bee: {type: object, " + union + "discriminator: {propertyName: caste, mapping: {" + mapping + "}}}"
		text := "{components: {schemas: {" + strings.Join(append(schemas, parent), ", ") + "}}}"
		return files{
			"a.yaml":      service("scale", sends(message("{schemaFormat: 'application/vnd.oai.openapi;version=3.0.0', schema: {$ref: 'models.yaml#/components/schemas/Bee'}}"))),
			"models.yaml": strings.NewReplacer("@Bee", "{$ref: '#/components/schemas/Bee'}", "@Queen", "{$ref: '#/components/schemas/Queen'}", "@Drone", "{$ref: '#/components/schemas/Drone'}").Replace(text),
		}
	}
	for _, union := range []string{"", "oneOf: [@Queen, @Drone], "} {
		base := mapped(union, "q: Queen, d: '#/components/schemas/Drone'", queen, drone)
		checkChanges(t, []change{
			{name: "a key is renamed", base: base, edits: mapped(union, "r: Queen, d: Drone", queen, drone), want: "values-changed"},
			{name: "the keys are swapped", base: base, edits: mapped(union, "d: Queen, q: Drone", queen, drone), want: "field-renamed"},
			{name: "a reference becomes a name", base: base, edits: mapped(union, "q: Queen, d: Drone", queen, drone)},
			{name: "a key leads nowhere", base: base, edits: mapped(union, "q: Queen, d: Drone, w: '#/nowhere'", queen, drone), want: "valid-document"},
		})
	}
}

func TestABreakOfASubtypeHasAWitnessThatNamesIt(t *testing.T) {
	base, head := change{
		base: withSchemas(message("@Bee"), listing, queen, drone), edits: withSchemas(message("@Bee"), listing, otherQueen, drone),
	}.sides()
	findings := check(t, base, head).Findings
	if len(findings) != 1 || findings[0].Witness == nil || findings[0].Witness.Message.(map[string]any)["caste"] != "Queen" {
		t.Errorf("have %+v", findings)
	}
}

func TestAnExampleNeedNotKnowTheNamesOfTheSchemas(t *testing.T) {
	example := func(name, payload, want string) change {
		return change{
			name: name, want: want, base: apiary(service("scale")),
			edits: withSchemas(message("@Bee", "examples: [{payload: "+payload+"}]"), listing, queen, drone),
		}
	}
	checkChanges(t, []change{
		example("it names its subtype", "{caste: Queen, eggs: 9}", ""),
		example("it has the code's own name", "{caste: regent, eggs: 9}", ""),
		example("it names another subtype", "{caste: Drone, eggs: 9}", "valid-schema"),
		example("it fits none", "{caste: regent}", "valid-schema"),
	})
}

func TestNullableAdmitsNullBesideWhatASchemaIncludes(t *testing.T) {
	having := func(schema, comb string) files { return withSchemas(message(holding(schema)), "Bee: "+comb) }
	spelt := "{oneOf: [{type: 'null'}, @Bee]}"
	for _, plain := range []string{"allOf: [@Bee]", "oneOf: [@Bee]", "$ref: '#/components/schemas/Bee'", "type: object, anyOf: [@Bee]"} {
		nullable := having("{nullable: true, "+plain+"}", weighed)
		checkChanges(t, []change{
			{name: "respelt " + plain, config: full, base: nullable, edits: having(spelt, weighed)},
			{name: "gained " + plain, base: having("{"+plain+"}", weighed), edits: nullable, want: "field-retyped"},
			{name: "allowed " + plain, config: allowing(contract.MadeNullable), base: having("{"+plain+"}", weighed), edits: nullable},
			{name: "lost " + plain, config: backward, base: nullable, edits: having("{"+plain+"}", weighed), want: "field-retyped"},
			{name: "edited inside " + plain, base: nullable, edits: having("{nullable: true, "+plain+"}", light), want: "field-removed"},
		})
	}
}

func TestADocumentMayExtendAParentOfAnotherFile(t *testing.T) {
	having := func(subtypes ...string) files {
		all := withSchemas(message("@Bee"), append(subtypes, "Bee: {$ref: bee.yaml}")...)
		all["bee.yaml"] = "{type: object, discriminator: caste, properties: {caste: {type: string}}}"
		return all
	}
	checkChanges(t, []change{{name: "retyped", base: having(queen, drone), edits: having(otherQueen, drone), want: "field-retyped"}})
}

func TestASubtypeKeepsItsValueWhereItIsUsedByItself(t *testing.T) {
	const flat = "Bee: {type: object, discriminator: caste, properties: {caste: {type: string}}}"
	reader := strings.NewReplacer("scale", "ledger", "action: send", "action: receive").Replace(withSchemas(message("@Bee"), flat, queen, drone)["a.yaml"])
	queens := withSchemas(message("@Queen"), flat, queen, drone)
	nurse := extending("Nurse", "Queen", fields("cells:integer"))
	checkChanges(t, []change{
		{name: "a consumer reads its parent", base: queens, edits: files{"b.yaml": reader}},
		{name: "it is renamed", base: queens, edits: files{"a.yaml": strings.ReplaceAll(queens["a.yaml"], "Queen", "Regent")}, want: "values-changed"},
		{
			name: "one that extends it changes", want: "field-retyped",
			base:  withSchemas(message("@Queen"), flat, queen, nurse),
			edits: withSchemas(message("@Queen"), flat, queen, strings.Replace(nurse, "integer", "string", 1)),
		},
	})
}

func TestEachClassOfAHierarchyMayBeClosed(t *testing.T) {
	closed := func(schema string) string { return "{additionalProperties: false, " + schema[1:] }
	hierarchy := func(eggs string) files {
		return withSchemas(message("@Bee"),
			"Bee: "+closed("{discriminator: caste, "+fields("caste:string")[1:]), extending("Queen", "Bee", closed(fields(eggs))))
	}
	checkChanges(t, []change{{name: "retyped", config: backward, base: hierarchy("eggs:integer"), edits: hierarchy("eggs:string"), want: "field-retyped"}})
}

func TestSubtypesMayHaveFilesOfTheirOwn(t *testing.T) {
	const parent = "{type: object, discriminator: caste, properties: {caste: {type: string}}}"
	split := func(eggs string) files {
		all := withSchemas(message("@Bee"), "Bee: {$ref: bee.yaml}", "Queen: {$ref: mother.yaml}")
		all["bee.yaml"], all["mother.yaml"] = parent, "{allOf: [$ref: bee.yaml, "+fields(eggs)+"]}"
		return all
	}
	checkChanges(t, []change{
		{name: "split off", base: withSchemas(message("@Bee"), "Bee: "+parent, queen), edits: split("eggs:integer")},
		{name: "retyped", base: split("eggs:integer"), edits: split("eggs:string"), want: "field-retyped"},
	})
}

func TestANumberMaySelect(t *testing.T) {
	numbered := func(mapping string) files {
		return files{jsonFile: "{oneOf: [$ref: '#/definitions/A', $ref: '#/definitions/B'], discriminator: {propertyName: n, mapping: {" + mapping + "}}, " +
			"definitions: {A: " + fields("n:integer", "a:string") + ", B: " + fields("n:integer", "b:boolean") + "}}"}
	}
	checkChanges(t, []change{{name: "renumbered", base: numbered("'1': A, '2': B"), edits: numbered("'1': A, '3': B"), want: "values-changed"}})
}
