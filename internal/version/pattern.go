package version

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	nameHole    = "{name}"
	versionHole = "{version}"
)

var holes = regexp.MustCompile(`\{[^{}]*\}`)

// Pattern is a form of path, such as schemas/{name}/{version}.json. A name may span folders, and a
// placeholder that is repeated has one value.
type Pattern struct {
	// parts are the placeholders, and the texts between them.
	parts []string
}

// ParsePattern reads a pattern. Its error says what to write instead.
func ParsePattern(text string) (Pattern, error) {
	var p Pattern
	placeholders := holes.FindAllString(text, -1)
	for i, literal := range holes.Split(text, -1) {
		switch {
		case strings.ContainsAny(literal, "{}"):
			return p, errors.New("its braces must pair up, as in {name} and {version}")
		case strings.ContainsAny(literal, "*?"):
			return p, errors.New("it is no glob: write {name}, which may span folders")
		case literal != "":
			p.parts = append(p.parts, literal)
		}
		if i == len(placeholders) {
			break
		}
		if placeholders[i] != nameHole && placeholders[i] != versionHole {
			return p, fmt.Errorf("%s is no placeholder: there are {name} and {version}", placeholders[i])
		}
		p.parts = append(p.parts, placeholders[i])
	}
	if !slices.Contains(p.parts, versionHole) {
		return p, errors.New("say where the version stands, as in schemas/{name}/{version}.json")
	}
	return p, nil
}

// Match returns the version in a path, or "" if the path does not fit. The series is equal for the
// versions of one schema: it is the path without its version and its extension.
func (p Pattern) Match(file string) (series, version string) {
	found, fits := match(p.parts, file, values{})
	if !fits {
		return "", ""
	}
	series = strings.ReplaceAll(strings.Join(p.parts, ""), nameHole, found.name)
	extension := path.Ext(series)
	if !strings.Contains(extension, versionHole) {
		series = strings.TrimSuffix(series, extension)
	}
	return series, found.version
}

// Extension returns the extension that the pattern spells out, or "".
func (p Pattern) Extension() string { return path.Ext(p.parts[len(p.parts)-1]) }

// MatchAnyExtension is Match for a path as it would be with the pattern's extension.
func (p Pattern) MatchAnyExtension(file string) (series, version string) {
	return p.Match(strings.TrimSuffix(file, path.Ext(file)) + p.Extension())
}

// values are what the placeholders stand for, or "" while that is open.
type values struct{ name, version string }

// match prefers a short name and a long version, so that order-1-0-3 is version 1-0-3 of order.
func match(parts []string, rest string, known values) (values, bool) {
	if len(parts) == 0 {
		return known, rest == ""
	}
	literal := parts[0]
	switch {
	case literal == nameHole && known.name == "":
		return matchName(parts[1:], rest, known)
	case literal == versionHole && known.version == "":
		return matchVersion(parts[1:], rest, known)
	case literal == nameHole:
		literal = known.name
	case literal == versionHole:
		literal = known.version
	}
	rest, fits := strings.CutPrefix(rest, literal)
	if !fits {
		return known, false
	}
	return match(parts[1:], rest, known)
}

func matchName(following []string, rest string, known values) (values, bool) {
	for end := 1; end <= len(rest); end++ {
		known.name = rest[:end]
		found, fits := match(following, rest[end:], known)
		if fits {
			return found, true
		}
	}
	return known, false
}

func matchVersion(following []string, rest string, known values) (values, bool) {
	segment, _, _ := strings.Cut(rest, "/")
	for end := len(segment); end > 0; end-- {
		known.version = rest[:end]
		found, fits := match(following, rest[end:], known)
		if fits && whole.MatchString(known.version) {
			return found, true
		}
	}
	return known, false
}
