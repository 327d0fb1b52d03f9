package rules

import (
	"cmp"

	"github.com/contract-gate/contract-gate/diff"
)

// since names the old side of an edit, where that is a previous version or is not the base.
func since(first *diff.Change, uses []*diff.Change) string {
	for _, use := range uses {
		if use.Previous != nil {
			return "since version " + use.Previous.Version + ", "
		}
	}
	if first.Baseline != "" {
		return "since " + first.Baseline + ", "
	}
	return ""
}

// revisionOf returns the revision that has the old side of a change, which is "" for head.
func revisionOf(change *diff.Change, base string) string {
	if change.Previous != nil && !change.Previous.Deleted {
		return ""
	}
	return cmp.Or(change.Baseline, base)
}
