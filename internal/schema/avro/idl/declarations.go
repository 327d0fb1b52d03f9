package idl

import (
	"slices"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

// body is the declarations of a file.
type body struct{ imports, types, messages []*syntax.Node }

func (p *parser) root() *syntax.Node {
	start := p.next.at
	var members []*syntax.Node
	if p.accept("namespace") {
		members = append(members, p.name("a namespace").Called("namespace"))
		p.expect(";")
	}
	if p.accept("schema") {
		members = append(members, p.fullType().Called(MainKey))
		p.expect(";")
	}
	var b body
	for p.before("") {
		isFirst := p.next.at == start
		head := p.preamble()
		if isFirst && p.at("protocol") {
			return p.protocol(head)
		}
		if !p.declaration(head, &b) {
			p.expected("a record, an enum, a fixed or an import")
		}
	}
	return p.file.NewMap(start, append(members, p.listsOf(b, start)...)...)
}

func (p *parser) listsOf(b body, at syntax.Range) []*syntax.Node {
	return []*syntax.Node{
		p.file.NewList(at, b.imports...).Called(ImportsKey),
		p.file.NewList(at, b.types...).Called("types"),
	}
}

func (p *parser) protocol(head preamble) *syntax.Node {
	start := p.advance().at
	name := p.name("the protocol's name")
	p.expect("{")
	var b body
	for p.before("}") {
		inner := p.preamble()
		if !p.declaration(inner, &b) {
			b.messages = append(b.messages, p.message(inner))
		}
	}
	p.expect("}")
	at := start.To(name.Range())
	members := append(p.listsOf(b, at), name.Called("protocol"), p.file.NewMap(at, b.messages...).Called("messages"))
	return p.annotated(at, head, members, "errors")
}

// declaration reads an import or a named type, if one comes next.
func (p *parser) declaration(head preamble, b *body) bool {
	switch {
	case p.at("import") && len(head.annotations) == 0:
		b.imports = append(b.imports, p.importStatement())
	case p.at("record", "error", "enum", "fixed"):
		b.types = append(b.types, p.namedType(head))
	default:
		return false
	}
	return true
}

func (p *parser) importStatement() *syntax.Node {
	start := p.advance().at
	if !p.at("idl", "protocol", "schema") {
		p.expected(`"idl", "protocol" or "schema"`)
	}
	kind := p.name("a kind of import").Called("kind")
	path := p.stringLiteral("a path in quotes").Called("path")
	p.expect(";")
	return p.file.NewMap(p.since(start), kind, path)
}

func (p *parser) namedType(head preamble) *syntax.Node {
	keyword := p.advance()
	members := []*syntax.Node{
		p.stringAt(keyword.at, keyword.text).Called("type"),
		p.name("the " + keyword.text + "'s name").Called("name"),
	}
	switch keyword.text {
	case "fixed":
		p.expect("(")
		members = append(members, p.integer("a size").Called("size"))
		p.expect(")")
		p.expect(";")
	case "enum":
		members = append(members, p.enumBody()...)
	default:
		members = append(members, p.recordBody())
	}
	return p.annotated(p.since(keyword.at), head, members, "fields", "symbols", "size", "items", "values")
}

func (p *parser) enumBody() []*syntax.Node {
	start := p.next.at
	p.expect("{")
	symbols := p.commaList("}", func() *syntax.Node {
		p.preamble() // Avro's JSON has no place for it
		return p.name("a symbol")
	})
	members := []*syntax.Node{p.file.NewList(p.since(start), symbols...).Called("symbols")}
	if p.accept("=") {
		members = append(members, p.name("the default symbol").Called("default"))
		p.expect(";")
	}
	return members
}

func (p *parser) recordBody() *syntax.Node {
	start := p.next.at
	p.expect("{")
	var fields []*syntax.Node
	for p.before("}") {
		fields = append(fields, p.fields()...)
		p.expect(";")
	}
	p.expect("}")
	return p.file.NewList(p.since(start), fields...).Called("fields")
}

// fields reads a type with the names that share it, as in `int x, y = 0`.
func (p *parser) fields() []*syntax.Node {
	start := p.next
	of := p.fieldType()
	size := p.since(start.at).End - start.at.Start
	fields := []*syntax.Node{p.variable(start, of)}
	for p.accept(",") {
		fields = append(fields, p.variable(start, p.fieldTypeAgain(start, size)))
	}
	return fields
}

// fieldTypeAgain reads a type once more, because a node has one parent.
func (p *parser) fieldTypeAgain(start token, size int) fieldType {
	const anySize = 1 << 16
	p.repeated += size
	if p.repeated > anySize+4*len(p.text) && p.err == nil {
		p.err = &syntax.LimitError{File: p.file.Source.Path, Limit: "too many of its fields share one large type"}
	}
	offset, next, last := p.offset, p.next, p.last
	defer func() { p.offset, p.next, p.last = offset, next, last }()
	p.offset, p.next = start.at.End, start
	return p.fieldType()
}

// variable reads the name and the default of a field whose type began with a token.
func (p *parser) variable(start token, of fieldType) *syntax.Node {
	head := p.preamble()
	if head.doc == (syntax.Range{}) {
		head.doc = start.doc
	}
	head.annotations = slices.Concat(of.marks, head.annotations)
	members := []*syntax.Node{p.name("the field's name").Called("name"), of.node.Called("type")}
	if p.accept("=") {
		value := p.value()
		if of.optional && !value.Is(syntax.Null) { // a default is of its union's first type
			slices.Reverse(of.node.Items)
		}
		members = append(members, value.Called("default"))
	}
	return p.annotated(p.since(start.at), head, members, "default")
}

func (p *parser) message(head preamble) *syntax.Node {
	start := p.next.at
	var response *syntax.Node
	switch {
	case p.accept("void"):
		response = p.stringAt(start, "null")
	case p.next.kind == wordToken:
		response = p.plainType(nil).node
	default:
		p.expected("a record, an enum, a fixed, an import or a message")
		return p.stringAt(start, "")
	}
	name := p.name("the message's name")
	open := p.next.at
	p.expect("(")
	parameters := p.commaList(")", func() *syntax.Node {
		first := p.next
		return p.variable(first, p.fieldType())
	})
	request := p.file.NewList(p.since(open), parameters...)
	members := []*syntax.Node{request.Called("request"), response.Called("response")}
	switch {
	case p.accept("oneway"):
		members = append(members, p.file.NewScalar(p.last, syntax.Bool, "true").Called("one-way"))
	case p.accept("throws"):
		members = append(members, p.thrown())
	}
	p.expect(";")
	return p.annotated(name.Range(), head, members, "errors", "one-way").Called(name.Text)
}

func (p *parser) thrown() *syntax.Node {
	start := p.last
	var names []*syntax.Node
	for more := true; more; more = p.accept(",") {
		names = append(names, p.name("the name of an error"))
	}
	return p.file.NewList(p.since(start), names...).Called("errors")
}
