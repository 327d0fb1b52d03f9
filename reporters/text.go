package reporters

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/contract-gate/contract-gate/finding"
)

const (
	bold   = "1"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	blue   = "1;34"
)

type terminal struct {
	bytes.Buffer
	color bool
}

func (t *terminal) paint(style, text string) string {
	if !t.color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (t *terminal) line(parts ...string) {
	for _, part := range parts {
		t.WriteString(part)
	}
	t.WriteByte('\n')
}

// Text writes the report for a terminal, as a compiler would.
func Text(r *finding.Report, options Options) []byte {
	t := &terminal{color: options.Color}
	for _, waiver := range r.NewWaivers {
		t.line(t.paint(yellow, "new waiver"), ": ", waiver.Fingerprint, " until ", waiver.Expires.Format(time.DateOnly), ": ", Clean(waiver.Reason))
	}
	for _, change := range r.Loosened {
		t.line(t.paint(yellow, "config changed"), ": ", Clean(change))
	}
	if t.Len() > 0 {
		t.line()
	}
	for i := range r.Findings {
		t.finding(&r.Findings[i])
		t.line()
	}
	for i := range r.Waived {
		f := &r.Waived[i]
		t.line(t.paint(blue, "waived"), " until ", f.Waiver.Expires.Format(time.DateOnly), ": ", Clean(fileLine(f.Place)+": "+f.Message))
	}
	for _, notice := range r.Notices {
		t.line(t.paint(blue, "note"), ": ", Clean(notice))
	}
	if r.Failed() {
		line := Clean(summary(r))
		advice := adoptionAdvice(r, func(text string) string { return "`" + text + "`" })
		if advice != "" {
			line += ". " + advice
		}
		t.line(t.paint(red, "failed"), ": ", line)
	} else {
		t.line(t.paint(green, "passed"), ": ", Clean(summary(r)))
	}
	return t.Bytes()
}

// Diagnostic returns one finding as Text writes it, without colours.
func Diagnostic(f *finding.Finding) string {
	var t terminal
	t.finding(f)
	return t.String()
}

func (t *terminal) finding(f *finding.Finding) {
	style := red
	if f.Severity == finding.Warning {
		style = yellow
	}
	t.line(t.paint(style, f.Severity.String()+"["+f.Code+"]"), t.paint(bold, ": "+Clean(f.Message)))
	others, gutter := related(f), max(2, len(strconv.Itoa(f.Line)))
	for _, other := range others {
		gutter = max(gutter, len(strconv.Itoa(other.Line)))
	}
	margin := strings.Repeat(" ", gutter)
	t.line(margin, t.paint(blue, "--> "), Clean(f.Position()+inRevision(f.Place)))
	t.line(margin, t.paint(blue, " |"))
	t.excerpt(f.Place, gutter, style, "^", "")
	for _, other := range others {
		t.line(margin, t.paint(blue, "::: "), Clean(other.Position()+inRevision(other.Place)))
		t.excerpt(other.Place, gutter, blue, "-", " "+Clean(other.Message))
	}
	more := detail{"more", "contract-gate explain " + f.Rule + "; to waive it: contract-gate waive " + f.Fingerprint()}
	if f.Rule == "stale-waiver" {
		more.text = "contract-gate explain " + f.Rule
	}
	for _, d := range append(details(f), more) {
		if d.label != "" {
			d.label += ":"
		}
		t.line(t.paint(bold, fmt.Sprintf("%12s", d.label)), " ", Clean(d.text))
	}
}

// excerpt prints the source of a span, underlined. Of a span of many lines it prints the first, and
// says where the span ends.
func (t *terminal) excerpt(at finding.Place, gutter int, style, mark, label string) {
	const mostLines = 4
	if !at.Known() {
		return
	}
	last := at.EndLine
	if at.EndColumn == 1 { // the span has nothing of that line
		last--
	}
	last = max(last, at.Line)
	if last-at.Line >= mostLines || len(strconv.Itoa(last)) > gutter {
		t.excerptLine(at, at.Line, gutter, style, mark, fmt.Sprintf("%s (to line %d)", label, last))
		return
	}
	for number := at.Line; number < last; number++ {
		t.excerptLine(at, number, gutter, style, mark, "")
	}
	t.excerptLine(at, last, gutter, style, mark, label)
}

// excerptLine prints a line with its part of a span underlined. Of a long line, such as minified
// JSON, it prints what is around that part.
func (t *terminal) excerptLine(at finding.Place, number, gutter int, style, mark, label string) {
	const widest, lead = 140, 40
	line := at.Source.Line(number)
	start, end := len(line)-len(bytes.TrimLeft(line, " \t")), len(line)
	if number == at.Line {
		start = skipRunes(line, at.Column-1)
	}
	if number == at.EndLine {
		end = max(start, skipRunes(line, at.EndColumn-1))
	}
	before, marked, after := string(line[:start]), abridge(string(line[start:min(end, start+4*widest)]), widest), ""
	if end-start <= widest {
		after = abridge(string(line[end:min(len(line), end+4*widest)]), widest-min(len(before), lead))
	}
	if len(before) > widest {
		tail := []rune(before[len(before)-widest:])
		before = "…" + string(tail[max(3, len(tail)-lead):])
	}
	visible := func(text string) string { return Clean(strings.ReplaceAll(text, "\t", "    ")) }
	t.line(t.paint(blue, fmt.Sprintf("%*d |", gutter, number)), strings.TrimRight(" "+visible(before+marked+after), " "))
	if marked == "" && number != at.Line && label == "" { // a blank line inside the span
		return
	}
	t.line(strings.Repeat(" ", gutter), t.paint(blue, " | "), strings.Repeat(" ", cells(visible(before))),
		t.paint(style, strings.Repeat(mark, max(1, cells(visible(marked))))+label))
}

func skipRunes(text []byte, count int) (offset int) {
	for ; count > 0 && offset < len(text); count-- {
		_, size := utf8.DecodeRune(text[offset:])
		offset += size
	}
	return offset
}

// cells returns how many columns of a terminal a text takes.
func cells(text string) (count int) {
	for _, r := range text {
		if count++; r >= utf8.RuneSelf {
			if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
				count++
			}
		}
	}
	return count
}
