package jsonschema

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// mostClosures bounds how many closed objects are opened to find what a schema meant.
const mostClosures = 8

func breaksForward(change contract.Change) bool { return change.Forward.Verdict == contract.Breaks }

// repairOr returns the changes of a repair, if the old schema accepted nothing only because it closed
// an object too early, and otherwise those given. No validator was in use there, so the new schema
// is held to what the old one said apart from that mistake.
func repairOr(changes []contract.Change, roots contract.Pair[*node], options contract.CompareOptions) []contract.Change {
	meant, closure := asMeant(roots[contract.Old])
	if meant == nil {
		return changes
	}
	repair := changes[slices.IndexFunc(changes, breaksForward)]
	repair = contract.Change{
		Kind: contract.ClosedObjectExtended, Summary: "a closed object no longer forbids a required field",
		Old: closure.at.Place(), New: repair.New, Before: keywordText(closure), Forward: repair.Forward,
	}
	repair.Forward.Reason = "the old schema rejects every message"
	rest := newComparison(contract.Pair[*node]{meant, roots[contract.New]}, options).changes()
	for i := range rest {
		if rest[i].Backward.Verdict == contract.Breaks {
			rest[i].Backward = contract.Effect{} // no message fitted the old schema, so none is a witness
		}
	}
	return append(rest, repair)
}

// asMeant returns a schema without the closures that make it accept nothing, and the first of them.
// It returns nil if the schema accepts something, or if there is another cause.
func asMeant(root *node) (meant *node, first *keyword) {
	for range mostClosures {
		why, isEmpty := causeOfEmptiness(root)
		switch {
		case !isEmpty:
			return meant, first
		case why.closure == nil:
			return nil, nil
		case first == nil:
			first = why.closure
		}
		root = without(root, why.closure)
		meant = root
	}
	return nil, nil
}

// without returns a copy of a schema that lacks one keyword.
func without(root *node, dropped *keyword) *node {
	copies := map[*node]*node{}
	var copyOf func(n *node) *node
	copyOf = func(n *node) *node {
		if copies[n] != nil {
			return copies[n]
		}
		copied := &node{at: n.at, dialect: n.dialect, role: n.role, flaws: n.flaws, gap: n.gap}
		copies[n] = copied
		for _, k := range n.keywords {
			k.subs = slices.Clone(k.subs)
			for i, sub := range k.subs {
				k.subs[i] = copyOf(sub)
			}
			if k.at != dropped.at {
				copied.add(k)
			}
		}
		return copied.finish()
	}
	return copyOf(root)
}
