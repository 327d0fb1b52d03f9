package contract

import (
	"cmp"
	"slices"
)

// Schema is a compiled schema in any language. Its methods are safe for concurrent use.
type Schema interface {
	Placed
	Language() *Language
	// Digest is equal, within one process, only for schemas that Compare finds no change between.
	Digest() uint64
	// Shape returns the fields that the schema declares.
	Shape() *Shape
	// Alternatives returns the kinds of message that a union of objects at the root stands for,
	// and nil for any other schema.
	Alternatives() []Alternative
	// HasDeprecations is false if nothing in the Shape or the Alternatives is deprecated. It costs
	// less than those.
	HasDeprecations() bool
	// References returns the definitions that the schema uses as a whole, itself included.
	References() []Reference
	// Compare lists the changes from this schema to a newer one of the same language.
	Compare(newer Schema, options CompareOptions) []Change
	// Decode reads the bytes of a message into maps, slices, strings, booleans and json.Numbers.
	Decode(data []byte) (any, error)
	// Validate returns the ways in which a decoded message does not fit.
	Validate(value any) []Violation
}

// Refutable is a Schema of a language in which one can accept no message at all.
type Refutable interface {
	// Contradiction returns the one fault by which the schema is proved to accept nothing, or none.
	Contradiction() []Problem
}

// ContradictionIn is Contradiction for a schema of any language, or for nil.
func ContradictionIn(schema Schema) []Problem {
	refutable, ok := schema.(Refutable)
	if !ok {
		return nil
	}
	return refutable.Contradiction()
}

// Alternative is one branch of a union, as a schema of its own.
type Alternative struct {
	Origin
	// Name is what the branch is called, if anything.
	Name   string
	Schema Schema
	// Deprecation is the mark of the branch, where that is not its Shape's.
	Deprecation Deprecation
}

// Reference is a schema's use of a definition.
type Reference struct {
	// Target is the Place of the definition.
	Target Origin
	// Path leads to the value that the definition describes.
	Path []string
}

// ContentModel says which fields a writer may send in an open JSON object.
type ContentModel string

// The content models.
const (
	// Declared writers send only the fields that they declare.
	Declared ContentModel = "declared"
	// Open writers send anything that their schema accepts.
	Open ContentModel = "open"
)

// CompareOptions configures Schema.Compare.
type CompareOptions struct {
	ContentModel ContentModel
	// Examples are sample messages, which witnesses borrow values from.
	Examples []any
	// Allow holds the routine changes that will pass, and so must hide no other.
	Allow []Routine
	// Headers says that the schemas describe headers, which are always an object.
	Headers bool
	// Form is how the messages are sent.
	Form Form
	// Names are what witnesses call each side's schema, such as "producer's".
	Names Pair[string]
}

// Name returns what a witness calls a side's schema.
func (o CompareOptions) Name(side Side) string { return cmp.Or(o.Names[side], side.String()) }

// Violation is one way in which a message does not fit its schema.
type Violation struct {
	Path []string
	// Rule says what the schema asks for, and holds nothing of the message.
	Rule string
	// Detail may quote the message.
	Detail string
}

// Violated returns the one violation of a rule that quotes nothing of the message.
func Violated(path []string, rule string) []Violation {
	return []Violation{{Path: slices.Clone(path), Rule: rule, Detail: rule}}
}

// Describe returns the violation in full, for a message that is no secret.
func (v Violation) Describe() string {
	switch {
	case len(v.Path) == 0:
		return v.Detail
	case v.Detail == v.Rule:
		return `"` + FieldName(v.Path) + `" ` + v.Rule
	}
	return `at "` + FieldName(v.Path) + `", ` + v.Detail
}
