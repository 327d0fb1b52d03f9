// Package protobuf reads .proto files and decides what a change to them does on the wire.
//
// protocompile parses and validates each file. Names are resolved here, on demand, because real
// repositories lack their third-party imports and a full link would stop at the first of them.
package protobuf

import (
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// span is a range of bytes in a file.
type span struct{ start, end int32 }

// file is a parsed .proto file. It holds nothing that depends on other files, so that both sides
// of a comparison can share it.
type file struct {
	source   *contract.Source
	textHash uint64
	// holder is the string of an AsyncAPI document that the text stands in, if it is inline.
	holder *syntax.Embedded
	// gap is set when the file did not parse. It then has no definitions.
	gap      *contract.Gap
	problems []contract.Problem

	proto3     bool
	pkg        string
	pkgAt      span
	imports    []fileImport
	types      []*definition
	symbols    map[string]*definition
	extensions []*field
	services   []*service

	deprecation *deprecation
	// hasDeprecations is set when the file or anything in it has one.
	hasDeprecations bool
	// hasRules is set when anything in the file has a validator's rules.
	hasRules bool
}

type fileImport struct {
	path   string
	public bool
	// optionsOnly is set for `import option`, which brings no types.
	optionsOnly bool
	at          span
}

func (f *file) place(at span) contract.Origin {
	if f.holder != nil {
		return f.holder.Span(int(at.start), int(at.end))
	}
	return f.source.Span(int(at.start), int(at.end))
}

// definition is a message or an enum.
type definition struct {
	file        *file
	name        string
	at          span
	isEnum      bool
	topLevel    bool
	deprecation *deprecation
	// mapEntry marks the message that a map field implies.
	mapEntry, messageSet, markedRoot bool
	closed                           bool
	// local is set when no other file may name it.
	local bool

	fields         []*field
	values         []enumValue
	reservedNames  []string
	reservedRanges []numberRange
	extensible     []numberRange
	rules          messageRules
}

func (d *definition) place() contract.Origin { return d.file.place(d.at) }

func (d *definition) word() string {
	if d.isEnum {
		return "enum"
	}
	return "message"
}

// numberRange includes both ends.
type numberRange struct{ first, last int64 }

type enumValue struct {
	name   string
	number int32
	at     span
}

type cardinality uint8

const (
	implicit cardinality = iota // absent reads as zero
	explicit
	required
	repeated
)

// utf8Check says whether a string must be UTF-8.
type utf8Check uint8

const (
	assumed utf8Check = iota // as in proto2
	verified
	waived
)

type field struct {
	file *file
	// scope is the full name of the message or package in which the field is written.
	scope, name, jsonName string
	// typeName is the message or enum as written. For a scalar it is "" and kind is set.
	typeName string
	extendee string
	oneof    string
	// fallback is the stated default: a number in plain notation, a name, or a string's bytes.
	fallback          *string
	deprecation       *deprecation
	at                span
	number            int32
	kind              protoreflect.Kind
	cardinality       cardinality
	utf8              utf8Check
	delimited, packed bool
	// statesImplicit is set when the field asks for implicit presence itself, rather than inheriting it.
	statesImplicit bool
	// inMapEntry marks a map's key and value, which count as implicit whatever the file says.
	inMapEntry bool
	// rules has a set for each validator that the field has rules of.
	rules []*ruleSet
}

func (f *field) place() contract.Origin { return f.file.place(f.at) }

func (f *field) fullName() string { return qualify(f.scope, f.name) }

func qualify(scope, name string) string {
	if scope == "" {
		return name
	}
	return scope + "." + name
}

type service struct {
	name        string
	at          span
	methods     []method
	deprecation *deprecation
}

type method struct {
	name, idempotency string
	at, idempotencyAt span
	deprecation       *deprecation
	// types and streams are those of the request and of the response.
	types   [2]string
	streams [2]bool
}
