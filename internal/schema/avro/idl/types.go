package idl

import (
	"slices"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

var primitives = []string{"null", "boolean", "int", "long", "float", "double", "bytes", "string"}

// logicalKeywords are the logical types that IDL has a word for, but for decimal.
var logicalKeywords = map[string]struct{ kind, logicalType string }{
	"date":               {"int", "date"},
	"time_ms":            {"int", "time-millis"},
	"timestamp_ms":       {"long", "timestamp-millis"},
	"local_timestamp_ms": {"long", "local-timestamp-millis"},
	"uuid":               {"string", "uuid"},
}

// retirementMarks are the annotations by which a field is deprecated.
var retirementMarks = []string{"deprecated", "x-deprecated", "x-sunset"}

// fieldType is a type with what its field must know of it.
type fieldType struct {
	node *syntax.Node
	// optional is set for a type with a ?, which is a union of null and it.
	optional bool
	// marks are those before a name or a union, which have no attributes to hold them.
	marks []*syntax.Node
}

func (p *parser) fieldType() fieldType { return p.plainType(p.preamble().annotations) }

func (p *parser) fullType() *syntax.Node {
	return p.nested(func() *syntax.Node { return p.fieldType().node })
}

func (p *parser) plainType(annotations []*syntax.Node) fieldType {
	word := p.next
	name := p.name("a type")
	var t fieldType
	switch {
	case word.text == "union" && p.accept("{"):
		branches := p.commaList("}", p.fullType)
		t = fieldType{node: p.file.NewList(p.since(word.at), branches...), marks: marksAmong(annotations)}
	case word.text == "array" && p.accept("<"):
		t.node = p.collection(name, "items", annotations)
	case word.text == "map" && p.accept("<"):
		t.node = p.collection(name, "values", annotations)
	default:
		return p.nullable(word.at, p.simpleType(word, name, annotations))
	}
	if p.at("?") {
		p.failAt(p.next.at, "only a primitive or a named type takes a ?; write union { null, ... }")
	}
	return t
}

func (p *parser) collection(kind *syntax.Node, key string, annotations []*syntax.Node) *syntax.Node {
	element := p.fullType()
	p.expect(">")
	return p.unnamedType(kind, annotations, element.Called(key))
}

// unnamedType returns a type of a kind, which began where that is written.
func (p *parser) unnamedType(kind *syntax.Node, annotations []*syntax.Node, members ...*syntax.Node) *syntax.Node {
	if len(annotations)+len(members) == 0 {
		return kind
	}
	for _, annotation := range annotations {
		if annotation.Name == "aliases" {
			p.failAt(annotation.Range(), "@aliases stands between a field's type and its name")
		}
	}
	members = append(members, kind.Called("type"))
	return p.annotated(p.since(kind.Range()), preamble{annotations: annotations}, members, "name", "items", "values")
}

// simpleType returns a primitive, a logical type or a reference by name.
func (p *parser) simpleType(word token, name *syntax.Node, annotations []*syntax.Node) fieldType {
	keyword, isLogical := logicalKeywords[word.text]
	switch {
	case slices.Contains(primitives, word.text):
		return fieldType{node: p.unnamedType(name, annotations)}
	case isLogical:
		meaning := p.stringAt(word.at, keyword.logicalType).Called("logicalType")
		return fieldType{node: p.unnamedType(p.stringAt(word.at, keyword.kind), annotations, meaning)}
	case word.text == "decimal" && p.accept("("):
		members := p.decimal(word.at)
		return fieldType{node: p.unnamedType(p.stringAt(word.at, "bytes"), annotations, members...)}
	}
	for _, annotation := range annotations {
		if annotation.Name == "logicalType" {
			p.failAt(annotation.Range(), "@logicalType belongs on the declaration of %s", name.Text)
		}
	}
	return fieldType{node: name, marks: marksAmong(annotations)}
}

func (p *parser) decimal(at syntax.Range) []*syntax.Node {
	precision := p.integer("a precision")
	scale := p.file.NewScalar(at, syntax.Number, "0")
	if p.accept(",") {
		scale = p.integer("a scale")
	}
	p.expect(")")
	meaning := p.stringAt(at, "decimal").Called("logicalType")
	return []*syntax.Node{meaning, precision.Called("precision"), scale.Called("scale")}
}

func (p *parser) nullable(start syntax.Range, t fieldType) fieldType {
	if p.accept("?") {
		t.node, t.optional = p.file.NewList(p.since(start), p.stringAt(p.last, "null"), t.node), true
	}
	return t
}

func marksAmong(annotations []*syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(annotations, func(n *syntax.Node) bool { return !slices.Contains(retirementMarks, n.Name) })
}
