package diff

import "github.com/contract-gate/contract-gate/contract"

// past is what happened between a release and the base. None of it is this change's doing.
type past struct {
	// differences holds the places in the release from which the base differs, each in some respect.
	differences map[locus]bool
	// closed holds the topics that neither the base nor head has.
	closed map[string]bool
	// successors holds the path in the base of each definition that differs, or "" if it is gone.
	successors map[[2]string]string
}

func newPast(toBase, toHead []Change) *past {
	p := &past{differences: map[locus]bool{}, closed: map[string]bool{}, successors: map[[2]string]string{}}
	closedInHead := map[string]bool{}
	for i := range toHead {
		closedInHead[toHead[i].Topic] = closedInHead[toHead[i].Topic] || closesTopic(&toHead[i])
	}
	for i := range toBase {
		change := &toBase[i]
		outcome, _ := Judge(change)
		if outcome >= Unproven {
			addLoci(p.differences, lociOf(change, contract.Old, respectOf(change.Kind)))
		}
		addLoci(p.differences, lociOf(change, contract.Old, exactly(change)))
		p.closed[change.Topic] = p.closed[change.Topic] || closesTopic(change) && closedInHead[change.Topic]
		if change.Channel == nil {
			p.successors[definitionOf(change)] = change.Paths[contract.New]
		}
	}
	return p
}

func closesTopic(change *Change) bool {
	return change.Kind == contract.TopicRemoved || change.Kind == contract.TopicRetired
}

func definitionOf(change *Change) [2]string {
	return [2]string{change.Paths[contract.Old], change.Definition}
}

// exactly is the respect that only the very same change has.
func exactly(change *Change) contract.ChangeKind {
	return change.Kind + contract.ChangeKind("\x00"+change.Before+"\x00"+change.After)
}

// explains reports whether the base has a change from the release to head already.
func (p *past) explains(change *Change) bool {
	differs := func(respect contract.ChangeKind) bool {
		return hasLocus(p.differences, lociOf(change, contract.Old, respect))
	}
	return differs(exactly(change)) || differs(respectOf(change.Kind)) || p.closed[change.Topic]
}

// isLookAlike reports whether a schema was taken to have moved to a file of head, although it was
// deleted before, or became another that is still there.
func (p *past) isLookAlike(change *Change, inHead map[string]string) bool {
	was, now := change.Paths[contract.Old], change.Paths[contract.New]
	successor, differs := p.successors[definitionOf(change)]
	if change.Channel != nil || !differs || now == was || now == successor {
		return false
	}
	_, remains := inHead[successor]
	return successor == "" || remains
}
