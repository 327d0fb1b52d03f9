package protobuf

import (
	"fmt"
	"regexp/syntax"
	"strings"
	"unicode"

	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// translatePattern writes a validator's pattern, which is in RE2's notation, in the solver's, which
// is ECMA-262. They differ in flags, classes and escapes. It fails on the anchors of multi-line mode.
func translatePattern(pattern string) (string, bool) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return "", false
	}
	var out strings.Builder
	if !writePattern(&out, parsed) {
		return "", false
	}
	return out.String(), solver.CompilePattern(out.String()).Regular() != nil
}

var patternTokens = map[syntax.Op]string{
	syntax.OpNoMatch: "[]", syntax.OpEmptyMatch: "(?:)", syntax.OpAnyChar: "[^]", syntax.OpAnyCharNotNL: `[^\n]`,
	syntax.OpBeginText: "^", syntax.OpEndText: "$", syntax.OpWordBoundary: `\b`, syntax.OpNoWordBoundary: `\B`,
	syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?",
}

func writePattern(out *strings.Builder, e *syntax.Regexp) bool {
	for i, part := range e.Sub {
		if i > 0 && e.Op == syntax.OpAlternate {
			out.WriteByte('|')
		}
		out.WriteString("(?:")
		if !writePattern(out, part) {
			return false
		}
		out.WriteByte(')')
	}
	switch e.Op {
	case syntax.OpBeginLine, syntax.OpEndLine:
		return false
	case syntax.OpLiteral:
		for _, r := range e.Rune {
			letters := []rune{r}
			for other := unicode.SimpleFold(r); other != r && e.Flags&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
				letters = append(letters, other)
			}
			out.WriteString("[" + escapeText(string(letters)) + "]")
		}
	case syntax.OpCharClass:
		out.WriteByte('[')
		for i := 0; i < len(e.Rune); i += 2 {
			fmt.Fprintf(out, `\u{%x}-\u{%x}`, e.Rune[i], e.Rune[i+1])
		}
		out.WriteByte(']')
	case syntax.OpRepeat:
		if e.Max < 0 {
			fmt.Fprintf(out, "{%d,}", e.Min)
		} else {
			fmt.Fprintf(out, "{%d,%d}", e.Min, e.Max)
		}
	default:
		out.WriteString(patternTokens[e.Op])
	}
	return true
}

// escapeText returns a pattern that matches a text.
func escapeText(literal string) string {
	var out strings.Builder
	for _, r := range literal {
		fmt.Fprintf(&out, `\u{%x}`, r)
	}
	return out.String()
}
