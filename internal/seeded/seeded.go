// Package seeded makes property tests try the same cases in every run.
package seeded

import (
	"flag"
	"strconv"
	"testing"
)

// Cases sets how many cases rapid tries, and which. With -rapid.seed, the command line decides.
func Cases(tb testing.TB, count int) {
	tb.Helper()
	if flag.Lookup("rapid.seed").Value.String() != "0" {
		return
	}
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(count), "rapid.nofailfile": "true"} {
		setting := flag.Lookup(name).Value
		before := setting.String()
		if err := setting.Set(value); err != nil {
			tb.Fatal(err)
		}
		tb.Cleanup(func() { _ = setting.Set(before) })
	}
}
