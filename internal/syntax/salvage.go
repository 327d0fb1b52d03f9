package syntax

import (
	"bytes"
	"errors"
	"regexp"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// The limits on the work of salvaging one file.
const (
	largestSalvage = 4 << 20
	// salvageBudget is the number of bytes that all attempts together may parse.
	salvageBudget = 32 << 20
	// leastCost is what an attempt counts as, however short its text.
	leastCost = 4 << 10
)

// Salvage returns, for a JSON or YAML file that does not parse, a text that does and that means
// what the author plainly meant. It returns false where that would be a guess.
//
// It mends slips of punctuation, and may leave out one member of a mapping that it cannot read. It
// never adds a member, moves one to another parent, or shortens a list: a list with a bad element
// is left out whole. Every line keeps its number, and columns move only where something is inserted.
func Salvage(f *File) ([]byte, bool) {
	if f.size > largestSalvage || hasOwnGrammar(f.Path) {
		return nil, false
	}
	s := &salvager{path: f.Path, budget: salvageBudget}
	text := fromLatin1(f.Source.Text)
	if NewFile(f.Path, f.Path, text).CheckText() != nil {
		return nil, false
	}
	root := s.salvage(text)
	if root == nil || len(root.Items) == 0 { // any line of prose is a YAML string
		return nil, false
	}
	return root.File.Source.Text, true
}

// fromLatin1 reads each byte that is not UTF-8 as Windows does, which includes Latin-1.
func fromLatin1(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	var converted []byte
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(text[0])
		}
		converted, text = utf8.AppendRune(converted, r), text[size:]
	}
	return converted
}

type salvager struct {
	path   string
	budget int
}

// salvage returns the value of the mended text, or nil.
func (s *salvager) salvage(text []byte) *Node {
	root, fault := s.parse(text)
	if fault == nil {
		return root
	}
	bracketed := bytes.IndexAny(bytes.TrimSpace(text), "{[") == 0
	if isJSON(s.path) || bracketed {
		mended, ok := mendJSON(text)
		if ok {
			root, _ = s.parse(mended)
		}
	}
	if root != nil || isJSON(s.path) {
		return root
	}
	return s.mendYAML(splitLines(text), true)
}

// parse returns a text's value or its fault. It returns neither for a text that is over a limit,
// and once the budget is spent.
func (s *salvager) parse(text []byte) (*Node, *Error) {
	s.budget -= max(len(text), leastCost)
	if s.budget < 0 {
		return nil, nil
	}
	root, err := NewFile(s.path, s.path, text).Parse()
	if err != nil {
		fault, _ := errors.AsType[*Error](err)
		return nil, fault
	}
	return root, nil
}

// lazyRegexp compiles a pattern when it is first used, since few runs salvage anything.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
