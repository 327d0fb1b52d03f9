package jsonschema

import (
	"regexp"
	"testing"

	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/seeded"
)

// specimen is a generated schema, as this package and as the validator library compile its text.
type specimen struct {
	*Schema
	text   string
	oracle *validator.Schema
}

// plainPattern is a pattern with lookaheads, said again without them for Go's engine.
type plainPattern struct {
	source    string
	must, not *regexp.Regexp
}

func (p plainPattern) String() string { return p.source }

func (p plainPattern) MatchString(text string) bool {
	return p.must.MatchString(text) && !p.not.MatchString(text)
}

func oracleEngine(source string) (validator.Regexp, error) {
	switch source {
	case "^(?!a$)":
		return plainPattern{source, regexp.MustCompile(""), regexp.MustCompile("^a$")}, nil
	case `^(?=.*b)(?!.*c)\w+$`:
		return plainPattern{source, regexp.MustCompile(`^\w*b\w*$`), regexp.MustCompile("c")}, nil
	}
	return regexp.Compile(source)
}

func (g schemaGenerator) specimen(schema object) specimen {
	text := encoded(g.T, schema)
	compiler := validator.NewCompiler()
	compiler.DefaultDraft(map[Dialect]*validator.Draft{Draft7: validator.Draft7, Draft2020: validator.Draft2020}[g.dialect])
	compiler.AssertFormat()
	compiler.UseRegexpEngine(oracleEngine)
	if err := compiler.AddResource("urn:test:schema", decoded(g.T, text)); err != nil {
		g.Fatalf("%s: %v", text, err)
	}
	oracle, err := compiler.Compile("urn:test:schema")
	if err != nil {
		g.Fatalf("%s: %v", text, err)
	}
	s, _ := load("schema.json", text, g.dialect) // a schema that no value fits is reported, and still compiled
	return specimen{s, text, oracle}
}

func (s specimen) accepts(value any) bool { return s.oracle.Validate(value) == nil }

func (g schemaGenerator) pair() contract.Pair[specimen] {
	was := g.schema(schemaDepth)
	return contract.Pair[specimen]{g.specimen(was), g.specimen(g.edited(was))}
}

func (g schemaGenerator) values() (values []any) {
	for range 30 {
		values = append(values, decoded(g.T, encoded(g.T, drawValue(g.T, 2))))
	}
	return values
}

func changesOf(p contract.Pair[specimen], model contract.ContentModel) []contract.Change {
	return p[contract.Old].Compare(p[contract.New].Schema, contract.CompareOptions{ContentModel: model})
}

func (g schemaGenerator) model() contract.ContentModel {
	return pick(g.T, contract.Declared, contract.Open)
}

func TestEvaluatorAgreesWithValidator(t *testing.T) {
	seeded.Cases(t, 400)
	rapid.Check(t, func(t *rapid.T) {
		g := newSchemaGenerator(t)
		s := g.specimen(g.schema(schemaDepth))
		for _, value := range g.values() {
			if want := s.accepts(value); s.Rejects(value) == want {
				t.Fatalf("%s: %s on %s: the validator says valid=%t", g.dialect, s.text, solver.Canonical(value), want)
			}
		}
	})
}

func TestCompatiblePairHasNoCounterexample(t *testing.T) {
	seeded.Cases(t, 400)
	rapid.Check(t, func(t *rapid.T) {
		g := newSchemaGenerator(t)
		p := g.pair()
		changes, values := changesOf(p, contract.Open), g.values()
		for _, writer := range contract.Sides {
			for _, value := range values {
				if worst(changes, writer) == contract.Safe && p[writer].accepts(value) && !p[writer.Other()].accepts(value) {
					t.Fatalf("%s: %s fits %s and not %s", g.dialect, solver.Canonical(value), p[writer].text, p[writer.Other()].text)
				}
			}
		}
	})
}

func TestEveryBreakHasATrueWitness(t *testing.T) {
	seeded.Cases(t, 400)
	rapid.Check(t, func(t *rapid.T) {
		g := newSchemaGenerator(t)
		p := g.pair()
		for _, change := range changesOf(p, g.model()) {
			for _, writer := range contract.Sides {
				effect := change.EffectOf(writer)
				if effect.Verdict != contract.Breaks {
					continue
				}
				w := effect.Prove()
				if w == nil || w.WrittenWith != writer || !p[writer].accepts(w.Message) || p[writer.Other()].accepts(w.Message) {
					t.Fatalf("%s: %s: witness %+v, written with %s for %s", g.dialect, change.Summary, w, p[writer].text, p[writer.Other()].text)
				}
			}
		}
	})
}

func TestRewritingIsNoChange(t *testing.T) {
	seeded.Cases(t, 400)
	rapid.Check(t, func(t *rapid.T) {
		g := newSchemaGenerator(t)
		was, definitions := g.schema(schemaDepth), object{}
		now := object{"allOf": []any{g.rewritten(was, definitions)}, "definitions": definitions}
		for _, other := range []object{was, now} {
			p := contract.Pair[specimen]{g.specimen(was), g.specimen(other)}
			if changes := changesOf(p, g.model()); len(changes) > 0 {
				t.Fatalf("%s: %s to %s: %s", g.dialect, p[contract.Old].text, p[contract.New].text, outline(changes))
			}
		}
	})
}

func TestSwappingSidesMirrorsVerdicts(t *testing.T) {
	seeded.Cases(t, 400)
	rapid.Check(t, func(t *rapid.T) {
		g := newSchemaGenerator(t)
		p := g.pair()
		there, back := changesOf(p, contract.Open), changesOf(contract.Pair[specimen]{p[contract.New], p[contract.Old]}, contract.Open)
		for _, writer := range contract.Sides {
			if worst(there, writer) != worst(back, writer.Other()) {
				t.Fatalf("%s: %s to %s gives %q, and back %q", g.dialect, p[contract.Old].text, p[contract.New].text, outline(there), outline(back))
			}
		}
	})
}

// The declared writer sends some of what its schema accepts, so it can only break less.
func TestDeclaredModelBreaksNoMoreThanOpen(t *testing.T) {
	seeded.Cases(t, 400)
	rapid.Check(t, func(t *rapid.T) {
		g := newSchemaGenerator(t)
		p := g.pair()
		declared, open := changesOf(p, contract.Declared), changesOf(p, contract.Open)
		for _, writer := range contract.Sides {
			if worst(declared, writer) == contract.Breaks && worst(open, writer) == contract.Safe {
				t.Fatalf("%s: %s to %s gives %q, but %q if open", g.dialect, p[contract.Old].text, p[contract.New].text, outline(declared), outline(open))
			}
		}
	})
}
