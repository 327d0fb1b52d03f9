package syntax

import (
	"bytes"
	"encoding/json"
	"math/big"
	"regexp"
	"strings"
)

// The YAML library reads 1.1, and contracts are 1.2. This file bridges the two.

// Unicode's noncharacters stand in for what the library would misread, a column for a column.
const maskedBackslash = "\uFDD3"

var (
	versionDirective = regexp.MustCompile(`(?m)^%YAML[ \t]+1\.2`)
	surrogateEscapes = regexp.MustCompile(`\\\\|\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}`)
	maskedSurrogates = regexp.MustCompile(`(?:` + maskedBackslash + `u[[:xdigit:]]{4}){2}`)
	oldLineBreaks    = [][2]string{{"\u0085", "\uFDD0"}, {"\u2028", "\uFDD1"}, {"\u2029", "\uFDD2"}}
)

// maskYAML hides the 1.2 directive, the line breaks that only 1.1 has, and surrogate escapes.
func maskYAML(text []byte) (_ []byte, masked bool) {
	if bytes.Contains(text, []byte("%YAML")) {
		if at := versionDirective.FindIndex(text); at != nil {
			text = bytes.Clone(text)
			text[at[1]-1] = '1'
		}
	}
	for _, pair := range oldLineBreaks {
		if bytes.Contains(text, []byte(pair[0])) {
			text, masked = bytes.ReplaceAll(text, []byte(pair[0]), []byte(pair[1])), true
		}
	}
	if bytes.Contains(text, []byte(`\ud`)) || bytes.Contains(text, []byte(`\uD`)) {
		text, masked = surrogateEscapes.ReplaceAllFunc(text, func(match []byte) []byte {
			if string(match) == `\\` {
				return match
			}
			return bytes.ReplaceAll(match, []byte(`\`), []byte(maskedBackslash))
		}), true
	}
	return text, masked
}

func unmaskYAML(value string, escapes bool) string {
	for _, pair := range oldLineBreaks {
		value = strings.ReplaceAll(value, pair[1], pair[0])
	}
	return maskedSurrogates.ReplaceAllStringFunc(value, func(match string) string {
		match = strings.ReplaceAll(match, maskedBackslash, `\`)
		if escapes {
			_ = json.Unmarshal([]byte(`"`+match+`"`), &match) // two escapes are always a JSON string
		}
		return match
	})
}

var decimal = regexp.MustCompile(`^(?:\+|(-))?0*([0-9]*)(?:\.([0-9]*))?([eE][-+]?[0-9]+)?$`)

// readPlain reads an unquoted scalar by the core schema of YAML 1.2: dates, on and 1_000 are
// strings, and 017 is seventeen. JSON has no infinity, so .inf is a string too.
func readPlain(text string) (Kind, string) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null, ""
	case "true", "True", "TRUE":
		return Bool, "true"
	case "false", "False", "FALSE":
		return Bool, "false"
	}
	digits := strings.TrimLeft(text, "+-.")
	if digits == "" || digits[0] < '0' || digits[0] > '9' {
		return String, text
	}
	if json.Valid([]byte(text)) {
		return Number, text
	}
	const longestRadixNumber = 1000
	if (strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0o")) && len(text) < longestRadixNumber {
		if value, ok := new(big.Int).SetString(text, 0); ok && !strings.Contains(text, "_") {
			return Number, value.String()
		}
	}
	parts := decimal.FindStringSubmatch(text)
	if parts == nil {
		return String, text
	}
	sign, whole, fraction, exponent := parts[1], parts[2], parts[3], parts[4]
	if whole == "" {
		whole = "0"
	}
	if fraction != "" {
		fraction = "." + fraction
	}
	return Number, sign + whole + fraction + exponent
}
