package rules

import (
	"cmp"
	"fmt"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
)

// deletion is equal for the findings that the deletion of one file makes.
type deletion struct {
	file     string
	baseline string
	severity finding.Severity
}

// foldDeletions makes one finding of all that went with a deleted file. The findings are those of
// the edits, in their order.
func foldDeletions(edits []*edit, findings []finding.Finding) (folded []finding.Finding) {
	groups := map[deletion][]int{}
	keys := make([]deletion, len(edits))
	for i, e := range edits {
		first := nearest(e.uses)[0]
		livesOn := first.New.File() != "" // an edit to a type that has moved to another file
		if first.Deleted && !livesOn && !first.Indirect && e.outcome == diff.Break {
			keys[i] = deletion{first.Paths[contract.Old], first.Baseline, e.severity}
			groups[keys[i]] = append(groups[keys[i]], i)
		}
	}
	for i, f := range findings {
		switch group := groups[keys[i]]; {
		case len(group) < 2:
			folded = append(folded, f)
		case group[0] == i:
			folded = append(folded, describeDeletion(edits, findings, group))
		}
	}
	return folded
}

func describeDeletion(edits []*edit, findings []finding.Finding, group []int) finding.Finding {
	whole := findings[group[0]]
	whole.Identity = finding.Identity{Class: whole.Class}
	var names []string
	for _, i := range group {
		change := nearest(edits[i].uses)[0]
		names = append(names, cmp.Or(change.Element, change.Definition, change.File))
		whole.Absorb(&findings[i])
		whole.Parts = append(whole.Parts, findings[i])
	}
	first := *nearest(edits[group[0]].uses)[0]
	first.Summary = fmt.Sprintf("the file %s was removed, with %s", first.Paths[contract.Old], finding.List(names, 3))
	whole.Message = since(&first, nil) + sentence(&first, nil)
	if first.Retirement.Obstacle == diff.Unmarked {
		whole.Help = "keep the file and mark it as deprecated; remove it in a later change"
	}
	return whole
}
