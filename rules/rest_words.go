package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/contract-gate/contract-gate/contract"
)

// emptyWords say how something travels and not what it is about, so sharing one means nothing.
var emptyWords = wordSet(`api rest http event message msg topic channel queue stream webhook hook callback
	publish subscribe send receive batch bulk data payload request response service public private internal external
	dev test staging prod latest alpha beta json on to by of for and the com org net io`)

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// isVersion reports whether a word is a number, or a version such as v2 or v1beta1.
func isVersion(word string) bool {
	word = strings.TrimPrefix(word, "v")
	return word == "" || unicode.IsDigit(rune(word[0]))
}

// split returns the words of a name in lower case. A capital after a small letter starts one.
func split(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && (unicode.IsLower(previous) || unicode.IsDigit(previous)) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// stem is equal for a word and its plural, such as delivery and deliveries, or status and statuses.
func stem(word string) string {
	if root, plural := strings.CutSuffix(word, "ies"); plural {
		return root + "y"
	}
	if root, singular := strings.CutSuffix(word, "ie"); singular {
		return root + "y"
	}
	return strings.TrimRight(word, "es")
}

// wordsOf returns the stems of what routes or topics are named after, without their parameters.
func wordsOf(names ...string) (words []string) {
	var all []string
	for _, name := range names {
		all = append(all, split(contract.TemplateOf(name))...)
	}
	for _, word := range all {
		isEmptyWithout := func(ending string) bool { return emptyWords[strings.TrimSuffix(word, ending)] }
		isEmpty := slices.ContainsFunc([]string{"", "s", "es"}, isEmptyWithout)
		if !isEmpty && !isVersion(word) && len(stem(word)) > 1 {
			words = append(words, stem(word))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
