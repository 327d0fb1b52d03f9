package reporters

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

// fenceFor returns a run of backticks that is longer than any in a text.
func fenceFor(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

// code returns text as a code span, in which nothing is a mention, a link or markup.
func code(text string) string {
	text = abridge(Clean(text), 2*longestValue)
	if fence := fenceFor(text, 1); len(fence) > 1 {
		return fence + " " + text + " " + fence
	}
	return "`" + cmp.Or(text, " ") + "`"
}

func fenced(language string, lines []string) string {
	body := strings.Join(lines, "\n")
	fence := fenceFor(body, 3)
	return fence + language + "\n" + body + "\n" + fence + "\n"
}

var (
	token     = regexp.MustCompile("`[^`]+`[,:;.]?|" + `"(?:[^"\\]|\\.)*"[,:;.]?|\w+\([^()]*\)[,:;.]?|\S+`)
	plainWord = regexp.MustCompile(`^\(?(\pL+(['-]\pL+)*|\d+)\)?[,:;.]?$`)
)

// prose returns a sentence in which all but plain words are code spans. Any part of a message may
// come from a contract, and plain words are all that Markdown is sure to leave alone.
func prose(text string) string {
	words := token.FindAllString(abridge(Clean(text), 2*longestValue), -1)
	for i, word := range words {
		if plainWord.MatchString(word) {
			continue
		}
		body := strings.TrimRight(word, ",:;.")
		punctuation := word[len(body):]
		if len(body) > 2 && body[0] == '(' && body[len(body)-1] == ')' && len(punctuation) < 2 {
			words[i] = "(" + code(body[1:len(body)-1]) + ")" + punctuation
			continue
		}
		if len(body) > 2 && (body[0] == '"' || body[0] == '`') && body[len(body)-1] == body[0] {
			body = body[1 : len(body)-1]
		}
		if words[i] = code(body) + punctuation; body == "" || len(punctuation) > 1 {
			words[i] = code(word)
		}
	}
	return strings.Join(words, " ")
}

// capitalised leaves a first word alone unless it is a plain one, since it may be a name.
func capitalised(text string) string {
	if first, _, _ := strings.Cut(text, " "); first == "" || strings.Trim(first, "abcdefghijklmnopqrstuvwxyz") != "" {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func sentence(text string) string {
	if text = prose(capitalised(text)); text == "" || strings.HasSuffix(text, ".") {
		return text
	}
	return text + "."
}

// window is the lines of a source around a place.
type window struct {
	text        string
	first, line int
}

func windowAround(at contract.Origin) window {
	const reach, widest = 25, 160
	w := window{first: max(1, at.Line-reach), line: at.Line}
	var text strings.Builder
	for n := w.first; n <= min(at.Line+reach, at.Source.LineCount()); n++ {
		line := at.Source.Line(n)
		if n == at.Source.LineCount() && len(line) == 0 { // what follows the last line break is no line
			break
		}
		if n == at.Line && at.Column > widest { // minified
			line = append([]byte("…"), line[skipRunes(line, at.Column-1):]...)
		}
		text.WriteString(abridge(string(line[:min(len(line), 4*widest)]), widest) + "\n")
	}
	w.text = text.String()
	return w
}

// beforeAndAfter returns the lines around a change as a diff. Each starts with its number, so that
// no line of a contract can pass for a command in a CI log.
func beforeAndAfter(f *finding.Finding) []string {
	if !f.Drift.Before.Known() {
		return nil
	}
	was, now := windowAround(f.Drift.Before.Origin), windowAround(f.Origin)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // with one, the output depends on the machine's speed
	a, b, texts := differ.DiffLinesToRunes(was.text, now.text)
	const context = 2
	var lines []string
	oldLine, newLine, skipped := was.first, now.first, false
	near := func(line, anchor int) bool { return line >= anchor-context && line <= anchor+context }
	for _, part := range differ.DiffCharsToLines(differ.DiffMainRunes(a, b, false), texts) {
		for text := range strings.Lines(part.Text) {
			inOld, inNew := part.Type != diffmatchpatch.DiffInsert, part.Type != diffmatchpatch.DiffDelete
			sign, number := "+", newLine
			if inOld && inNew {
				sign = " "
			} else if inOld {
				sign, number = "-", oldLine
			}
			// A changed block that has begun is shown to its end.
			begun := sign != " " && len(lines) > 0 && !skipped && lines[len(lines)-1][0] != ' ' && len(lines) < 16
			if begun || near(oldLine, was.line) || near(newLine, now.line) {
				if skipped && len(lines) > 0 {
					lines = append(lines, "     ⋮")
				}
				lines, skipped = append(lines, strings.TrimRight(fmt.Sprintf("%s%4d  %s", sign, number, Clean(strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\t", "    "))), " ")), false
			} else {
				skipped = true
			}
			if inOld {
				oldLine++
			}
			if inNew {
				newLine++
			}
		}
	}
	return lines[:min(len(lines), 30)]
}
