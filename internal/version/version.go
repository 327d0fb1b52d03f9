// Package version reads and orders the versions that stand in paths and IDs.
package version

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const (
	// The p is as in the package name v1p1.
	numbersForm = `\d+(?:[._p-]\d+)*`
	stageForm   = `[._-]?(?i:alpha|beta|rc|draft|dev|preview|pre|snapshot)(?:[._-]?\d+)*`
	// Only a full semantic version may have any word after it: in 2-shipped, that is part of a name.
	semanticForm = `(\d+\.\d+\.\d+)(-[A-Za-z][0-9A-Za-z.-]*)?(?:\+[0-9A-Za-z.-]+)?`
)

var (
	whole   = regexp.MustCompile(`^[vV]?(?:(` + numbersForm + `)(` + stageForm + `)?|` + semanticForm + `)$`)
	mention = regexp.MustCompile(numbersForm + `(?:` + stageForm + `\b)?`)
	digits  = regexp.MustCompile(`\d+`)
	words   = regexp.MustCompile(`\d+|[a-z]+`)
)

// Version is a version such as 1.10.0, v2, 1-0-3 or 2.0.0-rc.1.
type Version struct {
	text string
	// numbers have no leading zeros, and may be of any length. Zeros at the end are left out.
	numbers []string
	// stage holds the words and numbers that mark a pre-release.
	stage []string
}

// Parse reads a version, and reports whether the text is one.
func Parse(text string) (Version, bool) {
	parts := whole.FindStringSubmatch(text)
	if parts == nil {
		return Version{}, false
	}
	v := Version{text: text, stage: words.FindAllString(strings.ToLower(parts[2]+parts[4]), -1)}
	for _, number := range digits.FindAllString(parts[1]+parts[3], -1) {
		v.numbers = append(v.numbers, strings.TrimLeft(number, "0"))
	}
	for len(v.numbers) > 1 && v.numbers[len(v.numbers)-1] == "" {
		v.numbers = v.numbers[:len(v.numbers)-1]
	}
	return v, true
}

// String returns the version as it was written.
func (v Version) String() string { return v.text }

// IsPreRelease reports whether the version is one such as 2.0.0-rc.1 or v1beta2.
func (v Version) IsPreRelease() bool { return len(v.stage) > 0 }

// Compare orders versions by their numbers, with a pre-release before its release.
func Compare(a, b Version) int {
	byNumbers := CompareNumbers(a, b)
	switch {
	case byNumbers != 0:
		return byNumbers
	case !a.IsPreRelease() || !b.IsPreRelease():
		return cmp.Compare(len(b.stage), len(a.stage))
	}
	return slices.CompareFunc(a.stage, b.stage, compareWords)
}

// CompareNumbers is Compare, where a pre-release counts as its release.
func CompareNumbers(a, b Version) int { return slices.CompareFunc(a.numbers, b.numbers, compareNumber) }

// CompareMajors orders versions by their first numbers alone.
func CompareMajors(a, b Version) int { return compareNumber(a.numbers[0], b.numbers[0]) }

func compareNumber(a, b string) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}

func compareWords(a, b string) int {
	if digits.MatchString(a) && digits.MatchString(b) {
		return compareNumber(strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0"))
	}
	return strings.Compare(a, b)
}

// Step is a version that one text has where another has a different one.
type Step struct{ From, To Version }

// Steps returns the versions in which two texts differ. It returns none if they differ in anything
// else as well.
func Steps(before, after string) (steps []Step) {
	if !slices.Equal(mention.Split(before, -1), mention.Split(after, -1)) {
		return nil
	}
	later := mention.FindAllString(after, -1)
	for i, text := range mention.FindAllString(before, -1) {
		if text != later[i] {
			from, _ := Parse(text)
			to, _ := Parse(later[i])
			steps = append(steps, Step{from, to})
		}
	}
	return steps
}

// Explains reports whether two texts differ, and only by this step.
func (s Step) Explains(before, after string) bool {
	steps := Steps(before, after)
	return len(steps) > 0 && !slices.ContainsFunc(steps, func(step Step) bool {
		return Compare(step.From, s.From) != 0 || Compare(step.To, s.To) != 0
	})
}

// Masked returns a text with a star for each version in it, so that it is equal for all its versions.
func Masked(text string) string { return mention.ReplaceAllString(text, "*") }
