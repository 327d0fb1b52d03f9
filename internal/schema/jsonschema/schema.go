// Package jsonschema compiles JSON Schema and decides what a change to one does, by asking
// whether there is a value that one side accepts and the other rejects.
package jsonschema

import (
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// Schema is a compiled JSON Schema.
type Schema struct {
	root       *node
	digest     func() uint64
	shape      func() *contract.Shape
	assertion  func() solver.Formula
	explainer  func() explainer
	deprecates func() bool

	screening     sync.Once
	contradiction []contract.Problem

	splitting    sync.Once
	alternatives []contract.Alternative
}

func newSchema(root *node) *Schema {
	return &Schema{
		root:       root,
		digest:     sync.OnceValue(root.digest),
		shape:      sync.OnceValue(func() *contract.Shape { return shapeOf(root) }),
		deprecates: sync.OnceValue(func() bool { return hasDeprecations(root) }),
		explainer:  sync.OnceValue(func() explainer { return newExplainer(root, nil) }),
		assertion: sync.OnceValue(func() solver.Formula {
			t := newLowerer()
			t.lenient = true
			defer t.ExpandAll()
			return t.lower(root)
		}),
	}
}

// evaluationBudget lets a message of the largest size through, and stops an explosive schema.
const evaluationBudget = 20_000_000

// evaluate tells whether a value fits a formula.
func evaluate(formula solver.Formula, value any) solver.Truth {
	return solver.NewEvaluator(evaluationBudget).Eval(formula, value)
}

// noHeaders is an object that declares no field, so that none is sent. It stands in no file:
// its places have an empty path.
var noHeaders = func() *node {
	at, _ := syntax.NewFile("headers.json", "", []byte(`{"type": "object", "properties": {}}`)).Parse()
	n := &node{at: at, dialect: Draft7, keywords: []keyword{{id: kwType, at: at.Items[0]}, {id: kwProperties, at: at.Items[1]}}}
	n.hash = n.hashWith((*node).digest)
	return n
}()

// Language implements contract.Schema.
func (*Schema) Language() *contract.Language { return Language }

// Alternatives implements contract.Schema.
func (s *Schema) Alternatives() []contract.Alternative {
	s.splitting.Do(func() { s.alternatives = alternativesOf(s.root) })
	return s.alternatives
}

// HasDeprecations implements contract.Schema.
func (s *Schema) HasDeprecations() bool { return s.deprecates() }

// Contradiction implements contract.Refutable.
func (s *Schema) Contradiction() []contract.Problem {
	s.screening.Do(func() { s.contradiction = contradictionIn(s.root) })
	return s.contradiction
}

// Place returns where the schema is defined.
func (s *Schema) Place() contract.Origin { return s.root.at.Place() }

// Digest implements contract.Schema.
func (s *Schema) Digest() uint64 { return s.digest() }

// Shape implements contract.Schema.
func (s *Schema) Shape() *contract.Shape { return s.shape() }

// Decode reads a JSON message.
func (*Schema) Decode(data []byte) (any, error) { return syntax.DecodeJSON(data) }

// Rejects is Validate without the reasons, which cost far more than the verdict.
func (s *Schema) Rejects(value any) bool { return evaluate(s.assertion(), value) == solver.No }

// Validate implements contract.Schema. What hangs on an unread part is let through.
func (s *Schema) Validate(value any) []contract.Violation {
	e := solver.NewEvaluator(evaluationBudget)
	switch verdict := e.Eval(s.assertion(), value); {
	case verdict == solver.No:
		return s.explainer().explain(value)
	case verdict == solver.Maybe && (e.Exhausted() || solver.AnyPart(value, solver.IsUnworkable)):
		return contract.Violated(nil, "is too intricate to check against its schema")
	}
	return nil
}

// Compare implements contract.Schema.
func (s *Schema) Compare(newer contract.Schema, options contract.CompareOptions) []contract.Change {
	other, ok := newer.(*Schema)
	if !ok || s.Digest() == other.Digest() {
		return nil
	}
	roots := contract.Pair[*node]{s.root, other.root}
	changes := newComparison(roots, options).changes()
	if slices.ContainsFunc(changes, breaksForward) {
		return repairOr(changes, roots, options)
	}
	return changes
}
