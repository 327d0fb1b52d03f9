package idl

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	numberToken
	stringToken
	symbolToken
)

type token struct {
	kind tokenKind
	// text is as it is written, so that a word in backticks is no keyword.
	text string
	at   syntax.Range
	// doc is the last /** comment */ before it, if any.
	doc syntax.Range
}

func (t token) String() string {
	const longest = 40
	if t.kind == endToken {
		return "the end of the file"
	}
	if t.kind == stringToken {
		return "a string"
	}
	return fmt.Sprintf("%.*q", longest, t.text)
}

const (
	wordPart = `[\pL\p{Nl}_][\pL\p{Nl}\p{Nd}\p{Mn}\p{Mc}\p{Pc}]*`
	namePart = "(?:" + wordPart + "|`" + wordPart + "`)"
	symbols  = "(){}[]<>:;,@=?"
	// endOfText ends a file on old systems, and Avro ignores what follows it.
	endOfText = '\x1a'
)

var (
	wordPattern = regexp.MustCompile(`^` + namePart + `(?:[.-]` + namePart + `)*`)
	// numberPattern finds where a number ends. Whether it is one shows when it is read.
	numberPattern = regexp.MustCompile(`^(?:[+-](?:NaN|Infinity)|[+-]?\.?\d(?:[eEpP][+-]|[\w.])*)`)
	stringPattern = regexp.MustCompile(`^"(?:[^"\\\r\n]|\\[^\r\n])*"`)
)

// scanner splits a text into tokens. After its first fault it finds only the end, so that every
// loop of the parser stops.
type scanner struct {
	file   *syntax.File
	text   string
	offset int
	err    error
}

func (s *scanner) failAt(at syntax.Range, format string, args ...any) {
	if s.err == nil {
		s.err = s.file.ErrorAt(at, "not valid Avro IDL: "+fmt.Sprintf(format, args...))
	}
}

func (s *scanner) ahead(size int) syntax.Range {
	return syntax.Range{Start: s.offset, End: s.offset + size}
}

func (s *scanner) scan() token {
	doc := s.skipSpace()
	rest := s.text[s.offset:]
	if s.err != nil || rest == "" || rest[0] == endOfText {
		return token{kind: endToken, at: s.ahead(0)}
	}
	kind, size := measure(rest)
	if size > 0 {
		t := token{kind: kind, text: rest[:size], at: s.ahead(size), doc: doc}
		s.offset += size
		return t
	}
	first, size := utf8.DecodeRuneInString(rest)
	if kind == stringToken {
		s.failAt(s.ahead(size), "this string is not closed on its line")
	} else {
		s.failAt(s.ahead(size), "the character %q has no meaning here", first)
	}
	return token{kind: endToken, at: s.ahead(0)}
}

// measure returns the kind and the size of the token that a text starts with. A faulty one has size 0.
func measure(text string) (tokenKind, int) {
	switch {
	case strings.IndexByte(symbols, text[0]) >= 0:
		return symbolToken, 1
	case text[0] == '"':
		return stringToken, len(stringPattern.FindString(text))
	case strings.IndexByte("+-.0123456789", text[0]) >= 0:
		return numberToken, len(numberPattern.FindString(text))
	}
	return wordToken, len(wordPattern.FindString(text))
}

// skipSpace passes white space and comments, and returns the last doc comment among them.
func (s *scanner) skipSpace() (doc syntax.Range) {
	for {
		rest := strings.TrimLeft(s.text[s.offset:], " \t\r\n\f")
		s.offset = len(s.text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "//"):
			size := strings.IndexAny(rest, "\r\n")
			if size < 0 {
				size = len(rest)
			}
			s.offset += size
		case strings.HasPrefix(rest, "/*"):
			body, _, closed := strings.Cut(rest[len("/*"):], "*/")
			if !closed {
				s.failAt(s.ahead(len("/*")), "this comment is never closed")
				return doc
			}
			comment := s.ahead(len("/**/") + len(body))
			if strings.HasPrefix(body, "*") {
				doc = comment
			}
			s.offset = comment.End
		default:
			return doc
		}
	}
}
