package syntax

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

type jsonParser struct {
	builder
	decoder *jsontext.Decoder
	// end is where the last token ends.
	end int
	// text shares one allocation between the strings that need no unescaping.
	text  string
	stack []*Node
}

func parseJSON(f *File) (*Node, error) { return parseJSONText(f, f.Source.Text) }

// parseJSONText reads a text that has the offsets of the file's own.
func parseJSONText(f *File, text []byte) (*Node, error) {
	p := jsonParser{
		builder: builder{file: f}, text: string(text),
		decoder: jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)),
	}
	root, err := p.value(nil, 1)
	if err != nil {
		return nil, p.explain(err)
	}
	if rest := bytes.TrimLeft(text[p.decoder.InputOffset():], " \t\r\n"); len(rest) > 0 {
		at := len(text) - len(rest)
		return nil, &Error{f.Source.Span(at, at), "not valid JSON: more text follows the first value; keep one document in a file"}
	}
	return root, nil
}

func (p *jsonParser) explain(err error) error {
	source := p.file.Source
	if errors.Is(err, io.EOF) {
		return &Error{source.Start(), "the file is empty"}
	}
	syntactic, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err
	}
	at := min(int(syntactic.ByteOffset), len(p.text))
	cause := syntactic.Err.Error()
	switch rest := p.text[at:]; {
	case strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"):
		cause = "JSON has no comments"
	case strings.HasPrefix(rest, ",") && strings.IndexAny(strings.TrimSpace(rest[1:]), "]}") == 0:
		cause = "JSON allows no trailing comma"
	}
	return &Error{source.Span(at, at), "not valid JSON: " + cause}
}

// token reads the next token and returns its text and span.
func (p *jsonParser) token() (jsontext.Kind, string, span, error) {
	token, err := p.decoder.ReadToken()
	if err != nil {
		return 0, "", span{}, err
	}
	start, end := p.end, int(p.decoder.InputOffset())
	for p.text[start] <= ' ' || p.text[start] == ',' || p.text[start] == ':' {
		start++
	}
	p.end = end
	text := p.text[start:end]
	if token.Kind() == '"' {
		if text = text[1 : len(text)-1]; strings.IndexByte(text, '\\') >= 0 {
			text = token.String()
		}
	}
	return token.Kind(), text, spanOf(start, end), nil
}

func (p *jsonParser) value(parent *Node, depth int) (*Node, error) {
	kind, text, at, err := p.token()
	if err != nil {
		return nil, err
	}
	n := p.node(parent)
	n.span = at
	switch kind {
	case '"':
		n.Kind, n.Text = String, text
	case '0':
		n.Kind, n.Text = Number, text
	case 't', 'f':
		n.Kind, n.Text = Bool, text
	case '[':
		n.Kind = List
		return n, p.collection(n, ']', depth)
	case '{':
		n.Kind = Map
		return n, p.collection(n, '}', depth)
	}
	return n, nil
}

func (p *jsonParser) collection(n *Node, closer jsontext.Kind, depth int) (err error) {
	if depth > MaxDepth {
		return p.file.TooDeep()
	}
	first := len(p.stack)
	for p.decoder.PeekKind() != closer {
		var name string
		var key span
		if n.Kind == Map {
			if _, name, key, err = p.token(); err != nil {
				return err
			}
		}
		item, err := p.value(n, depth+1)
		if err != nil {
			return err
		}
		if n.Kind == Map {
			item.setKey(name, key, item.span)
		}
		p.stack = append(p.stack, item)
	}
	_, _, last, err := p.token()
	n.span.end = last.end
	n.Items = append(p.list(len(p.stack)-first), p.stack[first:]...)
	p.stack = p.stack[:first]
	if n.Kind == Map {
		p.finishMap(n)
	}
	return err
}
