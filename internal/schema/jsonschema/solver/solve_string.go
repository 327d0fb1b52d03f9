package solver

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxWitnessSize bounds the length of a string or array in a witness.
const maxWitnessSize = 1 << 20

// language is a regular expression that a string must, or must not, match.
type language struct {
	program *program
	negated bool
}

func (c *search) buildString() Result {
	least, most := c.sizeRange()
	var likely []any
	for _, l := range c.atoms {
		if l.op != opFormat || l.negated {
			continue
		}
		if c.impliesRefused(l.format) {
			return Result{}
		}
		most = min(most, l.format.longest())
		likely = append(likely, l.format.Sample)
	}
	if least > most {
		return Result{}
	}
	likely = append(likely, "example", "example"+strconv.Itoa(c.excludedCount()+1))
	if answer := c.firstOf(likely...); answer.Status == Found {
		return answer
	}
	// A format, or a pattern that is not regular, lies between two regular languages. The outer
	// one proves that nothing fits, and the inner one gives strings that do.
	outer := c.shortestString(c.languages(true), least, most)
	if outer.Status != Found {
		return outer
	}
	tries := []any{outer.Value}
	if c.firstOf(tries...).Status != Found {
		inner := c.shortestString(c.languages(false), least, most)
		tries = append(tries, inner.Value)
		for _, l := range c.atoms {
			tries = append(tries, l.samples...)
		}
		tries = append(tries, oddStrings...)
	}
	if answer := c.firstOf(tries...); answer.Status == Found {
		return answer
	}
	return Result{Undecided, outer.Value, samplesOnly}
}

const samplesOnly = "a pattern with look-behind or back-references, or a format, can only be tried on samples"

// oddStrings are tried last: most formats and many patterns reject one of them.
var oddStrings = []any{
	"", " ", "a", "A", "0", "a b", "Aa0!Aa0!", "%", "\\", "{", "(", "é", "\n", "2025-01-31T12:00:00Z",
}

func (c *search) impliesRefused(f *Format) bool {
	return slices.ContainsFunc(c.atoms, func(l Formula) bool {
		return l.op == opFormat && l.negated && slices.Contains(f.Implies, l.name)
	})
}

func (c *search) excludedCount() (count int) {
	for _, l := range c.atoms {
		count += len(l.values)
	}
	return count
}

// languages returns the atoms as regular languages that hold more strings than they should, or fewer.
func (c *search) languages(more bool) []language {
	var languages []language
	var excluded []string
	for _, l := range c.atoms {
		switch l.op {
		case opPattern:
			languages = append(languages, language{l.pattern.approximation(more != l.negated), l.negated})
		case opFormat:
			languages = append(languages, language{l.format.approximation(more != l.negated), l.negated})
		case opEnum:
			for _, value := range l.values {
				if text, ok := value.(string); ok && c.fitsPatterns(text) {
					excluded = append(excluded, regexp.QuoteMeta(text))
				}
			}
		default:
		}
	}
	if len(excluded) > 0 {
		slices.Sort(excluded)
		listed := compileRegular("^(?:" + strings.Join(excluded, "|") + ")$")
		languages = append(languages, language{listed.approximation(!more), true})
	}
	return languages
}

// fitsPatterns reports whether no pattern rules a string out, so that excluding it matters.
func (c *search) fitsPatterns(text string) bool {
	return !slices.ContainsFunc(c.atoms, func(l Formula) bool {
		return l.op == opPattern && l.pattern.exact && c.Eval(l, text) == No
	})
}

// shortestString searches the product of the languages' automata for a string of an allowed length.
func (c *search) shortestString(languages []language, least, most int) Result {
	p := newProduct(languages, &c.Evaluator)
	if p == nil {
		return gaveUp("a pattern is too large to compare")
	}
	text, outcome := p.search(least, most)
	if outcome.Status == Found {
		return foundValue(text)
	}
	if outcome.Status == Empty && c.Exhausted() { // an automaton may have left out some states
		return gaveUp(overBudget)
	}
	return outcome
}
