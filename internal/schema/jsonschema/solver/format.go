package solver

import "cmp"

// Format is a set of strings that has a test, and that lies between two regular languages. The
// outer one lets the search prove that no string fits, and the inner one gives it strings that do.
type Format struct {
	Name string
	// Accepts is the test.
	Accepts func(text string) bool
	// Sample is a typical string of the format.
	Sample string
	// Outer is a pattern that every string of the format matches.
	Outer string
	// Inner is a pattern that only strings of the format match. Without it, Outer is exact.
	Inner string
	// Longest is the greatest length of a string of the format, or 0 if there is none.
	Longest int
	// Implies names the formats that every string of this one has too.
	Implies []string
}

func (f *Format) longest() int { return cmp.Or(f.Longest, unbounded) }

// approximation returns a program that matches at least the format's strings, or at most.
func (f *Format) approximation(more bool) *program {
	if more || f.Inner == "" {
		return CompilePattern(f.Outer).approximation(more)
	}
	return CompilePattern(f.Inner).approximation(more)
}
