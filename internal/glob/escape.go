package glob

import (
	"strings"
	"unicode"
)

// Escape returns a glob that matches a name. It has no backslash, which a config takes for a slash,
// and nothing unprintable: ? stands for those.
func Escape(name string) string {
	var glob strings.Builder
	for _, r := range name {
		switch {
		case strings.ContainsRune("*?[", r):
			glob.WriteString("[" + string(r) + "]")
		case strings.ContainsRune(`\{}:`, r) || r == unicode.ReplacementChar || !unicode.IsPrint(r):
			glob.WriteByte('?')
		default:
			glob.WriteRune(r)
		}
	}
	return glob.String()
}
