package solver

import (
	"errors"
	"regexp"
	resyntax "regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

type expressionKind uint8

const (
	leafExpression expressionKind = iota // one character, or an assertion such as ^
	sequence
	alternation
	repetition
	capture
	atomicGroup
	lookahead
	lookbehind
	backReference
)

// expression is a part of a pattern that Go's engine cannot run.
type expression struct {
	kind expressionKind
	subs []*expression
	leaf *resyntax.Regexp
	// least and most are the counts of a repetition, where -1 is no limit.
	least, most   int
	lazy, negated bool
	// group is the number of a capture, or of the one that a back-reference repeats.
	group int
	// name is the group as a back-reference writes it, and caseless how that compares.
	name     string
	caseless bool
}

// patternParser reads the structure of a pattern, and leaves characters and classes to Go's parser.
// Beyond ECMA-262 it reads the inline flags, comments and atomic groups that generators pass through.
type patternParser struct {
	rest  string
	flags string
	depth int
	// groups has the name of each capture, or "".
	groups     []string
	references []*expression
	// err is the first fault, after which nothing is left to read.
	err error
}

const maxPatternDepth = 1000

var (
	countedRepeat  = regexp.MustCompile(`^\{(\d+)(,(\d*))?\}`)
	groupReference = regexp.MustCompile(`^\\(?:([1-9]\d*)|k<([^>]+)>)`)
	groupName      = regexp.MustCompile(`^\?P?[<']([\pL\pN_$]+)[>']`)
	inlineFlags    = regexp.MustCompile(`^\?([imsx]*)(?:-([imsx]+))?([:)])`)
	characterClass = regexp.MustCompile(`(?s)^\[(?:\\.|[^\\\]])*\]`)
	comment        = regexp.MustCompile(`^(?:\(\?#[^)]*\))+`)
	freeSpace      = regexp.MustCompile(`^(?:\s|#.*|\(\?#[^)]*\))+`)
)

func parsePattern(source string) (*expression, error) {
	p := &patternParser{rest: source}
	tree := p.alternation()
	if p.rest != "" {
		p.fail(resyntax.ErrUnexpectedParen)
	}
	for _, reference := range p.references {
		p.resolve(reference)
	}
	return tree, p.err
}

func (p *patternParser) fail(code resyntax.ErrorCode) { p.stop(errors.New(string(code))) }

func (p *patternParser) stop(err error) {
	if p.err == nil {
		p.err = err
	}
	p.rest = ""
}

func (p *patternParser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// takeMatch returns the groups of a token, or nil if the rest does not start with one.
func (p *patternParser) takeMatch(token *regexp.Regexp) []string {
	groups := token.FindStringSubmatch(p.rest)
	if groups != nil {
		p.rest = p.rest[len(groups[0]):]
	}
	return groups
}

func (p *patternParser) has(flag string) bool { return strings.Contains(p.flags, flag) }

func (p *patternParser) skipComments() {
	if p.has("x") {
		p.takeMatch(freeSpace)
	} else {
		p.takeMatch(comment)
	}
}

func (p *patternParser) alternation() *expression {
	options := []*expression{p.sequence()}
	for p.take("|") {
		options = append(options, p.sequence())
	}
	if len(options) == 1 {
		return options[0]
	}
	return &expression{kind: alternation, subs: options}
}

func (p *patternParser) sequence() *expression {
	all := &expression{kind: sequence}
	for p.skipComments(); p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')'; p.skipComments() {
		all.subs = append(all.subs, p.repeated(p.atom()))
	}
	return all
}

// repeated applies the quantifier that follows, if one does.
func (p *patternParser) repeated(atom *expression) *expression {
	p.skipComments()
	e := &expression{kind: repetition, subs: []*expression{atom}, most: -1}
	switch {
	case p.take("*"):
	case p.take("+"):
		e.least = 1
	case p.take("?"):
		e.most = 1
	default:
		counts := p.takeMatch(countedRepeat)
		if counts == nil {
			return atom
		}
		e.least = p.count(counts[1])
		if counts[2] == "" {
			e.most = e.least
		} else if counts[3] != "" {
			e.most = p.count(counts[3])
		}
	}
	if e.most >= 0 && e.most < e.least {
		p.fail(resyntax.ErrInvalidRepeatSize)
	}
	e.lazy = p.take("?")
	return e
}

func (p *patternParser) count(digits string) int {
	count, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		p.fail(resyntax.ErrInvalidRepeatSize)
	}
	return int(count)
}

func (p *patternParser) atom() *expression {
	if p.take("(") {
		return p.group()
	}
	reference := p.takeMatch(groupReference)
	if reference != nil {
		e := &expression{kind: backReference, name: reference[1] + reference[2], caseless: p.has("i")}
		p.references = append(p.references, e)
		return e
	}
	_, size := utf8.DecodeRuneInString(p.rest)
	switch {
	case countedRepeat.MatchString(p.rest):
		size = strings.IndexByte(p.rest, '}') + 1 // Go's parser says what is wrong with it
	case p.rest[0] == '[':
		size = max(size, len(characterClass.FindString(p.rest)))
	case p.rest[0] == '\\' && len(p.rest) > 1:
		_, size = translateEscape(p.rest, false)
	}
	text := p.rest[:size]
	p.rest = p.rest[size:]
	return p.leaf(text)
}

func (p *patternParser) leaf(text string) *expression {
	flags := resyntax.Perl
	if p.has("i") {
		flags |= resyntax.FoldCase
	}
	if p.has("m") {
		flags &^= resyntax.OneLine
	}
	if text == "." && p.has("s") {
		text = "[^]"
	}
	parsed, err := resyntax.Parse(translate(text), flags)
	if err != nil {
		p.stop(err)
	} else if parsed.Op == resyntax.OpEmptyMatch { // the \Q or \E of other engines
		p.fail(resyntax.ErrInvalidEscape)
	}
	return &expression{leaf: parsed}
}

// group reads what follows an opening parenthesis.
func (p *patternParser) group() *expression {
	outerFlags := p.flags
	e := &expression{kind: sequence}
	flags := p.takeMatch(inlineFlags)
	if flags == nil {
		e = p.groupKind()
	} else {
		p.setFlags(flags[1], flags[2])
		if flags[3] == ")" { // they hold to the end of the group around
			return e
		}
	}
	p.depth++
	if p.depth > maxPatternDepth {
		p.fail(resyntax.ErrNestingDepth)
	}
	e.subs = []*expression{p.alternation()}
	if !p.take(")") {
		p.fail(resyntax.ErrMissingParen)
	}
	p.depth--
	p.flags = outerFlags
	return e
}

func (p *patternParser) setFlags(on, off string) {
	before := p.flags + on
	p.flags = ""
	for _, flag := range "imsx" {
		if strings.ContainsRune(before, flag) && !strings.ContainsRune(off, flag) {
			p.flags += string(flag)
		}
	}
}

func (p *patternParser) groupKind() *expression {
	switch {
	case p.take("?="):
		return &expression{kind: lookahead}
	case p.take("?!"):
		return &expression{kind: lookahead, negated: true}
	case p.take("?<="):
		return &expression{kind: lookbehind}
	case p.take("?<!"):
		return &expression{kind: lookbehind, negated: true}
	case p.take("?>"):
		return &expression{kind: atomicGroup}
	}
	name := ""
	named := p.takeMatch(groupName)
	if named != nil {
		name = named[1]
	} else if p.take("?") {
		p.fail(resyntax.ErrInvalidPerlOp)
	}
	p.groups = append(p.groups, name)
	return &expression{kind: capture, group: len(p.groups)}
}

// resolve finds the group of a back-reference, which may stand after it.
func (p *patternParser) resolve(reference *expression) {
	number, err := strconv.Atoi(reference.name)
	switch {
	case err != nil:
		reference.group = slices.Index(p.groups, reference.name) + 1
		if reference.group == 0 {
			p.stop(errors.New("a back-reference names no group"))
		}
	case number >= 1 && number <= len(p.groups):
		reference.group = number
	default:
		escape := `\` + reference.name
		text, size := legacyEscape(escape)
		*reference = expression{kind: sequence, subs: []*expression{p.leaf(text)}}
		for _, digit := range escape[size:] {
			reference.subs = append(reference.subs, p.leaf(string(digit)))
		}
	}
}
