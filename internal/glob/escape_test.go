package glob

import (
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"pgregory.net/rapid"

	"github.com/contract-gate/contract-gate/internal/seeded"
)

func TestAnEscapedNameMatchesItselfAndNoPlainName(t *testing.T) {
	seeded.Cases(t, 500)
	rapid.Check(t, func(t *rapid.T) {
		name := "x" + rapid.StringOfN(rapid.RuneFrom([]rune("a*?[]{},!^-\\\né")), 0, 6, -1).Draw(t, "name")
		escaped := Escape(name)
		if !doublestar.ValidatePattern(escaped) || !Matches([]string{escaped}, name) {
			t.Fatalf("%q does not match %q", escaped, name)
		}
		if Matches([]string{escaped}, name+"a") {
			t.Fatalf("%q matches more than %q", escaped, name)
		}
	})
}
