package solver_test

import (
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

func TestPatternsAreReadAsECMAScript(t *testing.T) {
	for _, c := range []struct {
		source, hit, miss string
		regular           bool
	}{
		{`^\s$`, "\u00a0", "a", true},
		{`^.$`, "é", "\r", true},
		{`^[^]$`, "\n", "", true},
		{`^\u00e9\u{1F600}\ud83d\ude00$`, "é😀😀", "é😀", true},
		{`^\cJ[\b]$`, "\n\b", "\nb", true},
		{`^(?=.*\d)\w+$`, "a1", "ab", false},
		{`^(a+)-\1$`, "aa-aa", "aa-a", false},
		{`^(?<x>[ab])\k<x>$`, "bb", "ab", false},
		{`^(?:(a)|b)*\1$`, "ab", "aba", false},
		{`(?<=\1(a))b`, "aab", "cab", false},
		{`^[a-]+(?<!-)$`, "a-a", "a-", false},
		{`(?i)^(?!null$)\w+$`, "nulls", "NULL", false},
		{`^(?>a+)a?b(?#comment)$`, "aab", "b", false},
		{`^a{1001}$`, strings.Repeat("a", 1001), strings.Repeat("a", 1000), false},
		{`^[a-\d]\é\p{Script=Greek}\p{Dash}$`, "-éα-", "béα-", true},
	} {
		p := solver.CompilePattern(c.source)
		if p.Err() != nil {
			t.Fatalf("%s: %v", c.source, p.Err())
		}
		if !p.MatchString(c.hit) || p.MatchString(c.miss) {
			t.Errorf("%s must match %q and not %q", c.source, c.hit, c.miss)
		}
		if regular := p.Regular() != nil; regular != c.regular {
			t.Errorf("%s: regular=%t", c.source, regular)
		}
	}
	faulty := []string{"(", "(?=a", "(?=a))", "(?=a)[b", "(?=a)b**", "(?=a)b{2,1}", `\k<x>`, `(?=a)\`, "(?a)"}
	for _, source := range faulty {
		if solver.CompilePattern(source).Err() == nil {
			t.Errorf("%s compiles", source)
		}
	}
}
