package solver

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/seeded"
)

// difference looks for a string that one pattern matches and another does not.
func difference(matched, unmatched string) Result {
	f := NewTable()
	goal := f.And(f.Types(contract.String), f.Matches(matched), f.Matches(unmatched).Not())
	answer, _ := New(f).Solve(goal, 1_500_000)
	return answer
}

func TestLookaheadsAreDecided(t *testing.T) {
	const decimal = `^(?!^[-+.]*$)[+-]?0*`
	const classes = `(?=.*[a-z])(?=.*[A-Z])(?=.*\d)`
	for name, c := range map[string]struct{ narrow, wide string }{
		"a decimal gains an exponent": {decimal + `\d*\.?\d*$`, decimal + `\d*\.?\d*(?:[eE][+-]?\d+)?$`},
		"a decimal gains digits": {
			decimal + `(?:\d{0,8}$|(?=[\d.]{1,11}0*$)\d{0,8}\.\d{0,2}0*$)`,
			decimal + `(?:\d{0,10}$|(?=[\d.]{1,13}0*$)\d{0,10}\.\d{0,2}0*$)`,
		},
		"a password loses a rule":   {`^` + classes + `(?=.*[!@#]).{8,64}$`, `^` + classes + `.{8,64}$`},
		"a password may be shorter": {`^` + classes + `(?!.*\s).{12,128}$`, `^` + classes + `(?!.*\s).{8,128}$`},
		"with no anchor":            {classes + `.{8,}`, classes + `.{6,}`},
		"in each alternative":       {`^(?:(?=.*\d)\w{4}|(?!x)[a-z]{2})$`, `^(?=.*\d)\w{4}$|^(?!xx)[a-z]{2}$`},
		"in each round":             {`^(?:(?!--)[a-z-])+$`, `^(?!.*---)[a-z-]+$`},
		"inside another":            {`^(?!(?!a).b)..$`, `^(?!bb)..$`},
		"against a plain pattern":   {`^[1-9]\d*$`, `^(?!0\d)\d+$`},
		"a count beyond Go's limit": {`^\w{1,2000}$`, `^\w{1,4000}$`},
	} {
		t.Run(name, func(t *testing.T) {
			none := difference(c.narrow, c.wide)
			if none.Status != Empty {
				t.Errorf("the narrow one is not proved to be inside the wide one: %+v", none)
			}
			some := difference(c.wide, c.narrow)
			text, _ := some.Value.(string)
			if some.Status != Found || !CompilePattern(c.wide).MatchString(text) ||
				CompilePattern(c.narrow).MatchString(text) {
				t.Errorf("got %+v", some)
			}
		})
	}
}

func TestPatternsThatExplodeAreBoundedBySteps(t *testing.T) {
	text := strings.Repeat("a", 5000) + "!"
	for source, want := range map[string]Truth{
		`^(?=a)(a+)+$`:             No, // an automaton takes over
		`^(?=(a|aa)+$|a*!)a`:       Yes,
		`^(a+)+\1$`:                Maybe,
		`^(?:(?:){99999}){99999}b`: Maybe,
	} {
		matched, spent := CompilePattern(source).match(text)
		if matched != want || spent > matchSteps {
			t.Errorf("%s: got %d in %d steps, want %d", source, matched, spent, want)
		}
	}
}

func drawPattern(t *rapid.T, depth int, groups []string) string {
	one := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "part") }
	var pattern strings.Builder
	for range rapid.IntRange(1, 3).Draw(t, "length") {
		if depth == 0 || rapid.Bool().Draw(t, "plain") {
			pattern.WriteString(one("a", "b", "-", ".", "[ab]", "a*", ".*", "b+?", "a?", "^", "$", `\b`, "|"))
			continue
		}
		group := one(groups...) + drawPattern(t, depth-1, groups) + ")"
		pattern.WriteString("(?:" + group + ")" + one("", "", "*", "+", "?", "{2}", "{1,2}?"))
	}
	return pattern.String()
}

func shortStrings() []string {
	all := []string{""}
	for i := 0; len(all[i]) < 4; i++ {
		all = append(all, all[i]+"a", all[i]+"b", all[i]+"-")
	}
	return all
}

// The automaton and the backtracker share only the parser, and Go's engine shares nothing.
func TestEnginesAgree(t *testing.T) {
	seeded.Cases(t, 500)
	texts := shortStrings()
	rapid.Check(t, func(t *rapid.T) {
		source := drawPattern(t, 2, []string{"(", "(?=", "(?!", "(?=", "(?!", "(?<=", "(?<!", `(a)?(?:\1`})
		p, regular := compileIrregular(source), CompilePattern(source).Regular()
		budget := NewEvaluator(unbounded)
		outer, inner := newAutomaton(p.outer(), budget), newAutomaton(p.inner(), budget)
		for _, text := range texts {
			want, _ := p.backtracker().match(text, unbounded)
			if outer.match(text) < want || inner.match(text) > want {
				t.Fatalf("%s on %q: the backtracker says %d", source, text, want)
			}
			if regular != nil && TruthOf(regular.MatchString(text)) != want {
				t.Fatalf("%s on %q: Go's engine denies %d", source, text, want)
			}
		}
	})
}

func TestDifferencesOfLookaheadsAreTrue(t *testing.T) {
	seeded.Cases(t, 300)
	texts, groups := shortStrings(), []string{"(", "(?=", "(?!"}
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawPattern(t, 2, groups), drawPattern(t, 2, groups)
		differs := func(text string) bool {
			return CompilePattern(a).MatchString(text) && !CompilePattern(b).MatchString(text)
		}
		answer := difference(a, b)
		found, _ := answer.Value.(string)
		if answer.Status == Undecided || answer.Status == Found && !differs(found) {
			t.Fatalf("%s without %s: %+v", a, b, answer)
		}
		for _, text := range texts {
			if answer.Status == Empty && differs(text) {
				t.Fatalf("%s without %s: the search missed %q", a, b, text)
			}
		}
	})
}

func FuzzPattern(f *testing.F) {
	f.Add(`^(?!^[-+.]*$)(?<n>\d{1,2000})\k<n>(?<!\18)[\w-\s]`, "11-")
	f.Add(`(?ix) (?>a|\p{Dash}) # comment`, "A")
	f.Fuzz(func(t *testing.T, source, text string) {
		p := compileIrregular(source)
		if p.err != nil {
			return
		}
		want, _ := p.backtracker().match(text, quickMatchSteps)
		most := newAutomaton(p.outer(), NewEvaluator(quickMatchSteps)).match(text)
		least := newAutomaton(p.inner(), NewEvaluator(quickMatchSteps)).match(text)
		if want == Yes && most == No || want == No && least == Yes {
			t.Errorf("the backtracker says %d, and the automata %d to %d", want, least, most)
		}
	})
}
