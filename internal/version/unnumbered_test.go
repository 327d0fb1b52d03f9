package version_test

import (
	"testing"

	"github.com/contract-gate/contract-gate/internal/version"
)

func TestAMissingVersionCountsAsTheFirst(t *testing.T) {
	for texts, want := range map[[2]string]bool{
		{"crate.json", "crate-v2.json"}:       true,
		{"crate.json", "v2/crate.json"}:       true,
		{"s/crate.json", "s/v3.1/crate.json"}: true,
		{"/crate", "/v2/crate"}:               true,
		{"yard.Crate", "yard.CrateV2"}:        true,
		{"crate.json", "v1/crate.json"}:       false,
		{"crate.json", "crate-v1.2.json"}:     false,
		{"crate.json", "crate2.json"}:         false,
		{"crate.json", "box-v2.json"}:         false,
		{"crate-v2.json", "crate.json"}:       false,
	} {
		if version.FollowsUnnumbered(texts[0], texts[1]) != want {
			t.Errorf("%q: want %v", texts, want)
		}
	}
}
