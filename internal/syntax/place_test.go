package syntax_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// textAt returns what stands at a place, with \n for each line break.
func textAt(at contract.Origin) string {
	var lines []string
	for number := at.Line; number <= at.EndLine; number++ {
		line := []rune(string(at.Source.Line(number)))
		if number == at.EndLine {
			line = line[:min(at.EndColumn-1, len(line))]
		}
		if number == at.Line {
			line = line[at.Column-1:]
		}
		lines = append(lines, string(line))
	}
	return strings.Join(lines, "\n")
}

// In each text, «» is around the Place of the node at the path, and ‹› around its ValuePlace.
var spans = []struct{ name, path, text string }{
	{"a.json", "", "\t«‹{\"a\":\n1}›»\n"},
	{"a.json", "é", `{«"é":‹{"b":["}"]}›»,"c":1}`},
	{"a.json", "a", "{«\"a\":\t‹[\n\t1\n]›»\n}"},
	{"a.json", "a", "{«\"a\"»:\n‹\"\\\"😀\"›}"},
	{"a.json", "a/1", `{"a": [1, «‹-2.5e3›» ]}`},
	{"a.json", "b", `{"a": "` + strings.Repeat("é😀", 200) + `", «"b": ‹"` + strings.Repeat("ü", 300) + `"›»}`},
	{"a.yaml", "", "# top\n---\n«‹a: 1\nb: 2›» # end\n...\n"},
	{"a.yaml", "a", "«a: ‹" + strings.Repeat("long ", 30) + "é›»\t# why\n"},
	{"a.yaml", "a", "«a: ‹one\n  two#2\n\n  three›»  # why\nb: 1\n"},
	{"a.yaml", "a", "«a: ‹'it''s\n  # here'›» # why\n"},
	{"a.yaml", "a", "«a: ‹\"x\\\"\\\n  \\\\\"›» # why\n"},
	{"a.yaml", "a", "«a: ‹| # why\n  x\n\n  # y  ›»\n\n# next\nb: 1\n"},
	{"a.yaml", "a", "«a: ‹>-\n  x\n  y›»\n\nb: 1\n"},
	{"a.yaml", "a", "«a: ‹|+\n  x\n\n›»\nb: 1\n"},
	{"a.yaml", "a", "«a: ‹|2\n    x\n     ›»\nb: 1\n"},
	{"a.yaml", "a", "«a: ‹|-›» # none\n\nb: 1\n"},
	{"a.yaml", "a", "«a: ‹[1, # ]\n  \"]\", ]›» # why\n"},
	{"a.yaml", "a", "«a: ‹{ # }\n }›» # why\n"},
	{"a.yaml", "a", "«a: ‹{b, c: , ? d}›» # why\n"},
	{"a.yaml", "1", "[0, «‹b: [1]›», 2]"},
	{"a.yaml", "0", "[«‹b:›» # why\n]"},
	{"a.yaml", "a", "«a»: # why\n  ‹b: 1\n  c:› # why\n\n# next\nd: 1\n"},
	{"a.yaml", "a", "«a»:\n‹- 1\n-› # why\nd: 1\n"},
	{"a.yaml", "0", "- «‹? a›»\n# why\n- b\n"},
	{"a.yaml", "a", "? «a»\n: ‹1›\n"},
	{"a.yaml", "a", "«a: ‹&x !!str 1›» # why\n"},
	{"a.yaml", "a", "«a: ‹!<tag:yaml.org,2002:str> # why\n  &x 'y'›»\n"},
	{"a.yaml", "a", "«a: ‹&x\n  b: 1›»\nc: 1\n"},
	{"a.yaml", "a", "«a: ‹!!null &x›» # why\n"},
	{"a.yaml", "a", "«a: ‹! &x›» # why\n"},
	{"a.yaml", "a", "«a: ‹&x›»\n!!str b: 1\n"},
	{"a.yaml", "a", "«&k 'a': ‹1›» # why\n"},
	{"a.yaml", "b", "a: ‹&x [1]›\n«b: *x» # why\n"},
	{"a.yaml", "k", "a: &x k\n«*x : ‹1›»\n"},
	{"a.yaml", "b", "a: &x [1]\n«b»:\n  ‹- *x› # why\n"},
	{"a.yaml", "b", "a: &x {k: 1}\n«b»:\n  ‹c: 1\n  <<: *x› # why\n"},
	{"a.yaml", "b", "{a: x\u2028y, «b: ‹\"\\ud83d\\ude00\"›», c: 1}"},
	{"a.yaml", "a", "«a: ‹x\u0085y\n  z›» # why\n"},
}

var unmarked = strings.NewReplacer("«", "", "»", "", "‹", "", "›", "")

// marked returns the place between two marks.
func marked(text, opener, closer string) string {
	position := func(mark string) string {
		before, _, _ := strings.Cut(text, mark)
		lines := strings.Split(unmarked.Replace(before), "\n")
		return fmt.Sprintf("%d:%d", len(lines), len([]rune(lines[len(lines)-1]))+1)
	}
	return position(opener) + "-" + position(closer)
}

func describe(at contract.Origin) string {
	return fmt.Sprintf("%d:%d-%d:%d", at.Line, at.Column, at.EndLine, at.EndColumn)
}

func TestSpansAreExact(t *testing.T) {
	for _, test := range spans {
		for _, lineBreak := range []string{"\n", "\r\n", "\r"} {
			text := strings.ReplaceAll(unmarked.Replace(test.text), "\n", lineBreak)
			n := parsed(t, test.name, text).At(strings.FieldsFunc(test.path, func(r rune) bool { return r == '/' })...)
			have := [2]string{describe(n.Place()), describe(n.ValuePlace())}
			want := [2]string{marked(test.text, "«", "»"), marked(test.text, "‹", "›")}
			if have != want {
				t.Errorf("%q: the place and the value are at %s, want %s", text, have, want)
			}
		}
	}
}

// needsContext finds what may mean something else outside its document: an alias, a directive or
// a document marker, an indentation that counts from the parent's, and a block scalar that ends
// the file without a line break.
var needsContext = regexp.MustCompile(`(?s)[*%\x{FEFF}]|---|\.\.\.|[|>][-+]?\d|[|>].*[^\r\n]$`)

// standsAlone reports whether a node's text is sure to be a document.
func standsAlone(n *syntax.Node) bool {
	if n.File.Path == "a.json" {
		return true
	}
	empty := n.Scalar() == "" && len(n.Items) == 0
	return !empty && !needsContext.Match(n.File.Source.Text)
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// checkParsesBack requires the text at a node's ValuePlace to have the node's value, as a document
// or inside brackets, where YAML has other rules.
func checkParsesBack(t failer, n *syntax.Node) {
	t.Helper()
	at := n.ValuePlace()
	text := strings.Repeat(" ", at.Column-1) + strings.ReplaceAll(textAt(at), sharedAlias, sharedValue)
	want := string(n.JSON())
	for document, value := range map[string]string{text + "\n": want, "[" + text + "]": "[" + want + "]"} {
		again, err := parse(n.File.Path, document)
		if err == nil && string(again.JSON()) == value {
			return
		}
	}
	t.Fatalf("%q is at %q, which is not %s", n.Path(), text, want)
}
