package rules

import (
	"errors"
	"regexp"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
)

// Pattern is a form of topic name. In it {major} is a number, {topic} any name, and any other
// placeholder one segment of lower-case letters, digits, - and _.
type Pattern struct {
	text         string
	expression   *regexp.Regexp
	placeholders []string
	matches      parallel.Memo[string, []string]
}

var placeholder = regexp.MustCompile(`\{[\w-]+\}`)

// ParsePattern compiles a pattern.
func ParsePattern(text string) (*Pattern, error) {
	literals := placeholder.Split(text, -1)
	if text == "" || strings.ContainsAny(strings.Join(literals, ""), "{}") {
		return nil, errors.New("write text with placeholders, such as {context}.{event}.v{major}")
	}
	p := &Pattern{text: text}
	var expression strings.Builder
	for i, name := range placeholder.FindAllString(text, -1) {
		expression.WriteString(regexp.QuoteMeta(literals[i]))
		switch p.placeholders = append(p.placeholders, name); name {
		case "{major}":
			expression.WriteString(`([0-9]+)`)
		case "{topic}":
			expression.WriteString(`(.+)`)
		default:
			expression.WriteString(`([a-z0-9_-]+)`)
		}
	}
	var err error
	p.expression, err = regexp.Compile("^" + expression.String() + regexp.QuoteMeta(literals[len(literals)-1]) + "$")
	return p, err
}

func (p *Pattern) String() string { return p.text }

// withParameters puts in, for each parameter of an address, a value that any placeholder takes.
func withParameters(address string) string {
	return contract.ExpandAddress(address, func(string) string { return "1" })
}

func (p *Pattern) match(address string) []string {
	return p.matches.Get(address, func() []string { return p.expression.FindStringSubmatch(withParameters(address)) })
}

// Fits reports whether an address has the pattern's form.
func (p *Pattern) Fits(address string) bool { return p.match(address) != nil }

// Value returns what a placeholder such as {org} stands for in an address, or "" if that is not
// known: the address does not fit, the pattern lacks it, or a parameter decides.
func (p *Pattern) Value(address, name string) string {
	match := p.match(address)
	for i, each := range p.placeholders {
		if match != nil && each == name && (match[i+1] != "1" || !strings.Contains(address, "{")) {
			return match[i+1]
		}
	}
	return ""
}

// patternOf returns the pattern that an address goes by.
func (p *Policy) patternOf(address string) *Pattern {
	if p.DeadLetterPattern.Fits(address) {
		return p.DeadLetterPattern
	}
	return p.TopicPattern
}
