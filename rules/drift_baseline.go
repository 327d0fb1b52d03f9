package rules

import (
	"cmp"

	"github.com/contract-gate/contract-gate/diff"
)

// since names the old side of a change, where that is not the base.
func since(change *diff.Change) string {
	switch {
	case change.Previous != nil:
		return "since version " + change.Previous.Version + ", "
	case change.Baseline != "":
		return "since " + change.Baseline + ", "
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
