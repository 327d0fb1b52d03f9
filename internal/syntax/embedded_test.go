package syntax_test

import (
	"encoding/json"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"

	"github.com/contract-gate/contract-gate/internal/seeded"
)

func TestAPlaceInsideAString(t *testing.T) {
	for name, test := range map[string]struct{ file, text, inner, want string }{
		"literal":       {"a.yaml", "a: |\n  one\n  two three\n", "two three", "two three"},
		"anchored":      {"a.yaml", "a: &x\n  | # one\n   one\n   two three\n", "three", "three"},
		"folded":        {"a.yaml", "a: >-\n  one\n  two\n\n    three\n  four five\n", "four", "four"},
		"over a fold":   {"a.yaml", "a: >\r\n  one two\r\n  three four\r\n", "two three", "two\n  three"},
		"plain":         {"a.yaml", "a: one\n  two three\n", "three", "three"},
		"single quotes": {"a.yaml", "a: 'it''s\n\n  é ''two'' three'\n", "'two'", "''two''"},
		"double quotes": {"a.yaml", "a: \"one\\n\\\n  \\ \\x74wo\\u0020\\\"three\\\" four\"\n", `"three"`, `\"three\"`},
		"JSON":          {"a.json", `{"a": "\ud83d\ude00\n\u003cone\/ two"}`, "<one/", `\u003cone\/`},
	} {
		t.Run(name, func(t *testing.T) {
			n := parsed(t, test.file, test.text).Get("a")
			start := strings.Index(n.Text, test.inner)
			if have := textAt(n.Embedded().Span(start, start+len(test.inner))); have != test.want {
				t.Errorf("have %q, want %q", have, test.want)
			}
		})
	}
}

func TestAWordIsFoundHoweverItsStringIsWritten(t *testing.T) {
	filler := rapid.StringOfN(rapid.SampledFrom([]rune("ab  \n\n\t'\"\\#<é😀\x01")), 0, 150, -1)
	styles := []yaml.Style{0, yaml.LiteralStyle, yaml.FoldedStyle, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle}
	seeded.Cases(t, 300)
	rapid.Check(t, func(r *rapid.T) {
		const word = "WORD"
		value := "x" + filler.Draw(r, "before") + word + filler.Draw(r, "after")
		node := &yaml.Node{Kind: yaml.ScalarNode, Value: value, Style: rapid.SampledFrom(styles).Draw(r, "style")}
		asYAML, _ := yaml.Marshal(map[string]any{"a": node})
		asJSON, _ := json.Marshal(map[string]any{"a": value})
		for name, text := range map[string][]byte{"a.yaml": asYAML, "a.json": asJSON} {
			n := parsed(t, name, string(text)).Get("a")
			start := strings.Index(n.Text, word)
			if have := textAt(n.Embedded().Span(start, start+len(word))); have != word {
				r.Fatalf("have %q in %s", have, text)
			}
		}
	})
}
