package reporters

import (
	"slices"
	"strings"
	"testing"
)

func TestLineHashesAreCodeScanningsOwn(t *testing.T) {
	if have := lineHashes(nil); !slices.Equal(have, []string{"c129715d7a2bc9a3:1"}) {
		t.Errorf("an empty file has the hashes %q", have)
	}
	if plain, spaced := lineHashes([]byte("a:1\nb:2\n")), lineHashes([]byte("  a: 1\r\n\tb: 2\r\n")); !slices.Equal(plain, spaced) {
		t.Errorf("spaces and line ends change the hashes: %q, %q", plain, spaced)
	}
	repeated := lineHashes([]byte(strings.Repeat("same\n", 100)))
	if want := strings.TrimSuffix(repeated[0], "1") + "2"; repeated[1] != want {
		t.Errorf("the second of equal lines has the hash %s, want %s", repeated[1], want)
	}
}
