package protobuf

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

// words yields the dotted names and quoted strings of a text, each with the text after it. It is
// the quick look that spares most files from being parsed.
func words(text []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(word, rest []byte) bool) {
		for rest := text; len(rest) > 0; {
			size := 1
			switch c := rest[0]; {
			case isNamePart(c):
				for size < len(rest) && isNamePart(rest[size]) {
					size++
				}
			case c == '"' || c == '\'':
				for ; size < len(rest) && rest[size] != c; size++ {
					if rest[size] == '\\' {
						size++
					}
				}
				size = min(size+1, len(rest))
			case c == '/' && bytes.HasPrefix(rest, []byte("//")):
				_, rest, _ = bytes.Cut(rest, []byte("\n"))
				continue
			case c == '/' && bytes.HasPrefix(rest, []byte("/*")):
				_, rest, _ = bytes.Cut(rest[2:], []byte("*/"))
				continue
			default:
				rest = rest[1:]
				continue
			}
			if !yield(rest[:size], rest[size:]) {
				return
			}
			rest = rest[size:]
		}
	}
}

func isNamePart(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '.'
}

const importWord = "import"

func isImportModifier(word string) bool {
	return word == "public" || word == "weak" || word == "option"
}

// scanImports returns the imports of a text, without their places.
func scanImports(text []byte) (imports []fileImport) {
	var open *fileImport
	for word, rest := range words(text) {
		switch {
		case open != nil && (word[0] == '"' || word[0] == '\''):
			open.path += string(bytes.Trim(word, `"'`))
		case open != nil && open.path == "" && isImportModifier(string(word)):
			open.public, open.optionsOnly = string(word) == "public", string(word) == "option"
		case string(word) == importWord:
			imports = append(imports, fileImport{})
			open = &imports[len(imports)-1]
		case open != nil && !bytes.Contains(rest, []byte(importWord)):
			return imports
		default:
			open = nil
		}
	}
	return imports
}

// spellings yields the ways in which a full name can be written: a.b.C, b.C and C.
func spellings(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := true; more && yield(name); {
			_, name, more = strings.Cut(name, ".")
		}
	}
}

// nameSet holds the spellings of some types, each with the scopes in which it means one of them.
type nameSet map[string][]string

func (s nameSet) add(name string) {
	for spelling := range spellings(name) {
		s.addIn(spelling, strings.TrimSuffix(name, spelling))
	}
}

func (s nameSet) addIn(spelling string, scopes ...string) {
	for _, scope := range scopes {
		if !slices.Contains(s[spelling], scope) {
			s[spelling] = append(s[spelling], scope)
		}
	}
}

// mentions reports whether a text may name a type of another file that is in one of the sets.
func mentions(text []byte, sets []nameSet) bool {
	var previous, pkg []byte
	for word := range words(text) {
		if string(previous) == "package" && pkg == nil {
			pkg = word
		}
		// A long name may be split at a dot, which hides how it begins.
		anywhere := pkg == nil || word[0] == '.' || previous[len(previous)-1] == '.'
		for _, names := range sets {
			for _, scope := range names[string(undotted(word))] {
				if anywhere || strings.HasPrefix(string(pkg)+".", scope) {
					return true
				}
			}
		}
		previous = word
	}
	return false
}

func undotted(word []byte) []byte { return bytes.Trim(word, ".") }

// scanPackage returns the package of a text, or "".
func scanPackage(text []byte) string {
	var previous []byte
	for word := range words(text) {
		if string(previous) == "package" {
			return string(word)
		}
		previous = word
	}
	return ""
}

// declares reports whether a text may define a message or an enum of a name.
func declares(text []byte, name string) bool {
	for {
		before, rest, found := bytes.Cut(text, []byte(name))
		if !found {
			return false
		}
		before = bytes.TrimSpace(before)
		if bytes.HasSuffix(before, []byte("message")) || bytes.HasSuffix(before, []byte("enum")) {
			return true
		}
		text = rest
	}
}
