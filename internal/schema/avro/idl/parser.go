// Package idl reads Avro IDL into the nodes of the JSON that Avro makes of it, each at its place in
// the IDL. Names are not resolved and imports are not followed, so a file's nodes depend on it alone.
//
// A protocol becomes what an .avpr file holds. A file in the schema syntax becomes a mapping with
// its namespace, its types and its MainKey. Either lists its imports under ImportsKey.
package idl

import (
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

// The keys that Avro's JSON has no need of. No annotation can spell them.
const (
	// MainKey holds the type of the `schema` statement.
	MainKey = "main schema"
	// ImportsKey holds a list of the imports, each with its "kind" and its "path".
	ImportsKey = "imported files"
)

type parser struct {
	scanner
	// next is the token to be read, and last the place of the one before it.
	next  token
	last  syntax.Range
	depth int
	// repeated counts the bytes that were read again, for the fields that share a type.
	repeated int
}

// Parse returns the nodes of a file. The error is a *syntax.Error or a *syntax.LimitError.
func Parse(file *syntax.File) (*syntax.Node, error) {
	p := &parser{scanner: scanner{file: file, text: string(file.Source.Text)}}
	p.advance()
	root := p.root()
	if p.next.kind != endToken {
		p.expected("the end of the file")
	}
	if p.err != nil {
		return nil, p.err
	}
	return root, nil
}

func (p *parser) advance() token {
	taken := p.next
	p.last, p.next = taken.at, p.scan()
	return taken
}

// at reports whether the next token is one of some keywords or symbols.
func (p *parser) at(texts ...string) bool { return p.err == nil && slices.Contains(texts, p.next.text) }

func (p *parser) accept(text string) bool {
	if !p.at(text) {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(text string) {
	switch {
	case p.accept(text):
	case text == ";": // what follows is usually on another line
		p.failAt(p.last, `expected ";" after this, but found %s`, p.next)
	default:
		p.expected(`"` + text + `"`)
	}
}

func (p *parser) expected(what string) {
	p.failAt(p.next.at, "expected %s, but found %s", what, p.next)
}

// before reports whether something else comes before a closing symbol.
func (p *parser) before(closer string) bool {
	return p.err == nil && p.next.kind != endToken && !p.at(closer)
}

// commaList reads items up to and with a closing symbol.
func (p *parser) commaList(closer string, item func() *syntax.Node) (items []*syntax.Node) {
	if p.accept(closer) {
		return nil
	}
	for more := true; more; more = p.accept(",") {
		items = append(items, item())
	}
	if !p.accept(closer) {
		p.expected(`"," or "` + closer + `"`)
	}
	return items
}

// nested reads something that may hold its own kind. The limit on depth keeps the stack small.
func (p *parser) nested(read func() *syntax.Node) *syntax.Node {
	if p.depth >= syntax.MaxDepth && p.err == nil {
		p.err = p.file.TooDeep()
	}
	if p.err != nil {
		return p.file.NewScalar(p.last, syntax.Null, "")
	}
	p.depth++
	defer func() { p.depth-- }()
	return read()
}

// name reads an identifier, which may be a keyword.
func (p *parser) name(what string) *syntax.Node {
	if p.next.kind != wordToken {
		p.expected(what)
	}
	word := p.advance()
	return p.stringAt(word.at, strings.ReplaceAll(word.text, "`", ""))
}

func (p *parser) stringAt(at syntax.Range, text string) *syntax.Node {
	return p.file.NewScalar(at, syntax.String, text)
}

// since returns the range from a place to the last token that was read.
func (p *parser) since(start syntax.Range) syntax.Range {
	return syntax.Range{Start: start.Start, End: max(start.Start, p.last.End)}
}
