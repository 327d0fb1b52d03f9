package solver

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	anyRune = `\x00-\x{10FFFF}`
	noMatch = `[^` + anyRune + `]`
	spaces  = `\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`
	// nonSpaces is spelt out because a class cannot hold a negated one.
	nonSpaces = `\x00-\x08\x0e-\x1f!-\x{9f}\x{a1}-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
		`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10FFFF}`
)

// translate rewrites what ECMA-262 and Go read differently. What Go lacks is left to fail there.
func translate(source string) string {
	var out strings.Builder
	inClass := false
	for i := 0; i < len(source); {
		text, size := source[i:i+1], 1
		switch rest := source[i:]; {
		case rest[0] == '\\' && len(rest) > 1:
			text, size = translateEscape(rest, inClass)
		case inClass && rest[0] == '[':
			text = `\[`
		case inClass && rest[0] == '-' && startsWithClassEscape(rest[1:]):
			text = `\-`
		case inClass:
			inClass = rest[0] != ']'
		case strings.HasPrefix(rest, "[]"):
			text, size = noMatch, 2
		case strings.HasPrefix(rest, "[^]"):
			text, size = "["+anyRune+"]", 3
		case rest[0] == '[':
			inClass = true
		case rest[0] == '.':
			text = `[^\n\r\x{2028}\x{2029}]`
		}
		out.WriteString(text)
		i += size
	}
	return out.String()
}

func startsWithClassEscape(text string) bool {
	return len(text) > 1 && text[0] == '\\' && strings.IndexByte("dDsSwW", text[1]) >= 0
}

var (
	// codePointEscape matches \u{1F600}, a surrogate pair or \u00e9.
	codePointEscape = regexp.MustCompile(`^\\u(?:\{([[:xdigit:]]+)\}` +
		`|([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2})` +
		`|([[:xdigit:]]{4}))`)
	// longEscape matches the escapes of more than one letter that Go reads too.
	longEscape = regexp.MustCompile(`^\\(?:x[[:xdigit:]]{2}|x\{[[:xdigit:]]+\}|0[0-7]{0,2}|[pP]\{[^}]*\}|[pP][A-Z])`)
)

// translateEscape returns the escape at the start of a text in Go's notation, and its length.
func translateEscape(rest string, inClass bool) (text string, size int) {
	switch letter := rest[1]; {
	case letter == 's' || letter == 'S':
		text = spaces
		if letter == 'S' {
			text = nonSpaces
		}
		if !inClass {
			text = "[" + text + "]"
		} else if strings.HasPrefix(rest[2:], "-") {
			return text + `\-`, 3
		}
		return text, 2
	case letter == 'b' && inClass:
		return `\x08`, 2
	case letter == 'c' && len(rest) > 2:
		return literal(rune(rest[2] % 32)), 3
	case letter >= '1' && letter <= '9' && inClass:
		return legacyEscape(rest)
	case letter >= '1' && letter <= '9', letter == 'k' && strings.HasPrefix(rest[2:], "<"):
		return `\8`, 2 // a back-reference, which Go must refuse and might take for octal
	case letter == 'Z' && !inClass:
		return `\z`, 2
	case letter == 'e':
		return literal('\x1b'), 2
	case strings.IndexByte("dDwWfnrtva", letter) >= 0, !inClass && strings.IndexByte("bBAzQE", letter) >= 0:
		return rest[:2], 2
	case letter == 'u':
		return translateCodePoint(rest)
	}
	long := longEscape.FindString(rest)
	if long != "" {
		return translateProperty(long, inClass), len(long)
	}
	if rest[1] == 'p' || rest[1] == 'P' { // a property without its name, which Go refuses
		return rest[:2], 2
	}
	itself, size := utf8.DecodeRuneInString(rest[1:])
	return literal(itself), 1 + size
}

func literal(r rune) string { return fmt.Sprintf(`\x{%x}`, r) }

// legacyEscape reads the digits after a backslash where they refer to no group.
func legacyEscape(rest string) (text string, size int) {
	for size = min(len(rest), len(`\377`)); size > 1; size-- {
		code, err := strconv.ParseUint(rest[1:size], 8, 8)
		if err == nil {
			return literal(rune(code)), size
		}
	}
	return rest[1:2], 2
}

func translateCodePoint(rest string) (text string, size int) {
	m := codePointEscape.FindStringSubmatch(rest)
	switch {
	case m == nil:
		return "u", 2
	case m[2] == "":
		return `\x{` + m[1] + m[4] + `}`, len(m[0])
	}
	high, _ := strconv.ParseInt(m[2], 16, 32)
	low, _ := strconv.ParseInt(m[3], 16, 32)
	return literal(utf16.DecodeRune(rune(high), rune(low))), len(m[0])
}

// translateProperty rewrites \p{Script=Greek}, and spells out a binary property such as
// \p{White_Space}. It leaves any other escape as it is.
func translateProperty(escape string, inClass bool) string {
	name := strings.Trim(escape[2:], "{}")
	key, value, qualified := strings.Cut(name, "=")
	if qualified && (key == "Script" || key == "sc" || key == "General_Category" || key == "gc") {
		return escape[:2] + "{" + value + "}"
	}
	table, negated := unicode.Properties[name], escape[1] == 'P'
	if table == nil || negated && inClass {
		return escape
	}
	var members strings.Builder
	add := func(low, high, stride rune) {
		if stride == 1 {
			members.WriteString(literal(low) + "-" + literal(high))
			return
		}
		for r := low; r <= high; r += stride {
			members.WriteString(literal(r))
		}
	}
	for _, each := range table.R16 {
		add(rune(each.Lo), rune(each.Hi), rune(each.Stride))
	}
	for _, each := range table.R32 {
		add(rune(each.Lo), rune(each.Hi), rune(each.Stride))
	}
	switch {
	case inClass:
		return members.String()
	case negated:
		return "[^" + members.String() + "]"
	}
	return "[" + members.String() + "]"
}
