package idl

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

// value reads a default or the value of an annotation, which is JSON with Java's literals.
func (p *parser) value() *syntax.Node { return p.nested(p.valueHere) }

func (p *parser) valueHere() *syntax.Node {
	start := p.next
	switch {
	case p.accept("["):
		items := p.commaList("]", p.value)
		return p.file.NewList(p.since(start.at), items...)
	case p.accept("{"):
		members := p.commaList("}", p.member)
		return p.file.NewMap(p.since(start.at), members...)
	case p.accept("null"):
		return p.file.NewScalar(start.at, syntax.Null, "")
	case p.accept("true"), p.accept("false"):
		return p.file.NewScalar(start.at, syntax.Bool, start.text)
	case p.at("NaN", "Infinity") || start.kind == numberToken:
		return p.number()
	case start.kind == wordToken:
		p.failAt(start.at, "expected a JSON value, but found %s; a symbol of an enum is written in quotes", start)
	}
	return p.stringLiteral("a JSON value")
}

func (p *parser) member() *syntax.Node {
	key := p.stringLiteral("a key in quotes")
	p.expect(":")
	value := p.value()
	if p.err != nil {
		return value
	}
	return value.Under(key.Text, key.Range())
}

var (
	integerPattern = regexp.MustCompile(`^(-?(?:0[xX][0-9a-fA-F]+|\d+))[lL]?$`)
	floatPattern   = regexp.MustCompile(`^([^_]*[\d.]|[+-]?Infinity)[fFdD]?$`)
)

func (p *parser) integer(what string) *syntax.Node {
	if !integerPattern.MatchString(p.next.text) {
		p.expected(what)
	}
	return p.number()
}

// number returns a number in JSON's notation. What JSON has no number for, Avro writes as a string.
func (p *parser) number() *syntax.Node {
	literal := p.advance()
	if strings.TrimLeft(literal.text, "+-") == "NaN" {
		return p.stringAt(literal.at, "NaN")
	}
	digits := integerPattern.FindStringSubmatch(literal.text)
	if digits != nil {
		whole, err := strconv.ParseInt(digits[1], 0, 64)
		if err != nil {
			p.failAt(literal.at, "%s is no whole number of 64 bits", literal)
		}
		return p.file.NewScalar(literal.at, syntax.Number, strconv.FormatInt(whole, 10))
	}
	value, err := strconv.ParseFloat(floatPattern.ReplaceAllString(literal.text, "$1"), 64)
	switch {
	case math.IsInf(value, 1):
		return p.stringAt(literal.at, "Infinity")
	case math.IsInf(value, -1):
		return p.stringAt(literal.at, "-Infinity")
	case err != nil || strings.Contains(literal.text, "_"):
		p.failAt(literal.at, "%s is no number", literal)
	}
	text := strconv.FormatFloat(value, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return p.file.NewScalar(literal.at, syntax.Number, text)
}

// escapePattern takes a run of \u escapes as one, since two may make one character.
var escapePattern = regexp.MustCompile(`(?:\\u[0-9a-fA-F]{4})+|\\(?:[0-3][0-7]{2}|[0-7]{1,2}|.)`)

var escapes = map[string]string{
	`\n`: "\n", `\r`: "\r", `\t`: "\t", `\b`: "\b", `\f`: "\f", `\\`: `\`, `\'`: `'`, `\"`: `"`,
}

func (p *parser) stringLiteral(what string) *syntax.Node {
	if p.next.kind != stringToken {
		p.expected(what)
		return p.stringAt(p.next.at, "")
	}
	literal := p.advance()
	text := escapePattern.ReplaceAllStringFunc(literal.text[1:len(literal.text)-1], func(escape string) string {
		meant := unescape(escape)
		if meant == "" {
			p.failAt(literal.at, "this string has the unknown escape %s", escape)
		}
		return meant
	})
	return p.stringAt(literal.at, text)
}

// unescape returns "" for what is no escape in Java.
func unescape(escape string) string {
	octal, err := strconv.ParseUint(escape[1:], 8, 8)
	if err == nil {
		return string(rune(octal))
	}
	if !strings.HasPrefix(escape, `\u`) || escape == `\u` {
		return escapes[escape]
	}
	var units []uint16
	for digits := range strings.SplitSeq(escape[len(`\u`):], `\u`) {
		unit, _ := strconv.ParseUint(digits, 16, 16) // the pattern has checked them
		units = append(units, uint16(unit))
	}
	return string(utf16.Decode(units))
}
