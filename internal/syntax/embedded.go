package syntax

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/contract-gate/contract-gate/contract"
)

// Embedded maps the places in a string's text to the file that holds the string. Indentation and
// folding change only white space, so the other characters are found in the file in their order.
type Embedded struct {
	node *Node
	// pieces is empty if the file does not spell the string, as after a salvage.
	pieces func() []piece
}

// piece is a stretch of the string without white space, and where the file has it. It is either
// one escaped character, or the same bytes in both.
type piece struct{ inner, outer span }

// Embedded returns the map of a string that holds a text in another language.
func (n *Node) Embedded() *Embedded {
	return &Embedded{node: n, pieces: sync.OnceValue(n.findPieces)}
}

// Span returns the place of a range of bytes of the string, which count from after a byte order mark.
func (e *Embedded) Span(start, end int) contract.Origin {
	pieces := e.pieces()
	if len(pieces) == 0 {
		return e.node.Place()
	}
	// White space has no piece, so a range shrinks to the pieces that it touches.
	first, _ := slices.BinarySearchFunc(pieces, start+1, func(p piece, at int) int { return int(p.inner.end) - at })
	last, _ := slices.BinarySearchFunc(pieces, end, func(p piece, at int) int { return int(p.inner.start) - at })
	from := pieces[min(first, len(pieces)-1)].outerOffset(start)
	to := from
	if end > start && last > first {
		to = pieces[last-1].outerOffset(end)
	}
	return e.node.File.Source.Span(from, to)
}

func (p piece) outerOffset(inner int) int {
	if inner >= int(p.inner.end) {
		return int(p.outer.end)
	}
	return int(p.outer.start) + max(inner-int(p.inner.start), 0)
}

func (n *Node) findPieces() (pieces []piece) {
	s := openString(n)
	value, marked := strings.CutPrefix(n.Text, byteOrderMark)
	if marked {
		s.next()
	}
	plain := false
	for at, want := range value {
		if isBlank(want) {
			continue
		}
		have, outer := s.next()
		if have != want {
			return nil
		}
		size := utf8.RuneLen(want)
		continues := plain && pieces[len(pieces)-1].inner.end == int32(at) && pieces[len(pieces)-1].outer.end == outer.start
		plain = int(outer.end-outer.start) == size
		if continues && plain {
			last := &pieces[len(pieces)-1]
			last.inner.end, last.outer.end = int32(at+size), outer.end
		} else {
			pieces = append(pieces, piece{spanOf(at, at+size), outer})
		}
	}
	return pieces
}

func isBlank(r rune) bool { return r < utf8.RuneSelf && isSpace(byte(r)) }

// stringReader reads the characters of a string from the text of its file.
type stringReader struct {
	text []byte
	at   int
	// quote is 0 for a plain string or a block.
	quote byte
}

func openString(n *Node) *stringReader {
	text := n.File.Source.Text[:n.span.end]
	s := &stringReader{text: text, at: skipProperties(text, int(n.span.start))}
	switch first := byteAt(text, s.at); first {
	case '|', '>':
		s.at = nextLine(text, s.at)
	case '"', '\'':
		s.quote = first
		s.at++
	}
	return s
}

// next returns the next character that is not white space, and its place. At the end it returns -1.
func (s *stringReader) next() (rune, span) {
	for s.at < len(s.text) {
		rest := s.text[s.at:]
		r, size := utf8.DecodeRune(rest)
		switch {
		case r == '\\' && s.quote == '"':
			r, size = readEscape(rest)
		case s.quote == '\'' && bytes.HasPrefix(rest, []byte("''")):
			size = len("''")
		}
		s.at += size
		if !isBlank(r) {
			return r, spanOf(s.at-size, s.at)
		}
	}
	return -1, span{}
}

var (
	// escapes holds the letters that stand for another character in YAML or JSON.
	escapes = map[byte]rune{
		'a': '\a', 'b': '\b', 'e': '\x1b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t', 'v': '\v',
		'N': '\u0085', '_': '\u00a0', 'L': '\u2028', 'P': '\u2029',
	}
	escapeDigits = map[byte]int{'x': 2, 'u': 4, 'U': 8}
)

// readEscape returns the character that a text starts with in escaped form, and the size of that form.
func readEscape(text []byte) (r rune, size int) {
	letter := byteAt(text, 1)
	size = min(len(`\x`)+escapeDigits[letter], len(text))
	switch {
	case letter == '0':
		return 0, size
	case escapeDigits[letter] == 0:
		return cmp.Or(escapes[letter], rune(letter)), size
	}
	code, _ := strconv.ParseUint(string(text[len(`\x`):size]), 16, 32) // the parser has read it
	r = rune(code)
	isHighSurrogate := 0xD800 <= r && r < 0xDC00
	if isHighSurrogate && bytes.HasPrefix(text[size:], []byte(`\u`)) {
		low, lowSize := readEscape(text[size:])
		return utf16.DecodeRune(r, low), size + lowSize
	}
	return r, size
}
