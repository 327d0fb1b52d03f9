package jsonschema

import (
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

func breaksForward(change contract.Change) bool { return change.Forward.Verdict == contract.Breaks }

// repairOr returns the changes of a repair, if the old schema accepted nothing only because it closed
// an object too early, and otherwise those given. No validator was in use there, so the new schema
// is held to what the old one said apart from that mistake.
func repairOr(changes []contract.Change, roots contract.Pair[*node], options contract.CompareOptions) []contract.Change {
	why, _ := causeOfEmptiness(roots[contract.Old])
	if why.closure == nil {
		return changes
	}
	mistakes := earlyClosuresIn(roots[contract.Old])
	mistakes[keyOfClosure(why.closure)] = true
	remaining := earlyClosuresIn(roots[contract.New]) // a repair may leave those of optional fields
	maps.DeleteFunc(remaining, func(key closureKey, _ bool) bool { return !mistakes[key] })
	remaining[keyOfClosure(why.closure)] = true
	meant := contract.Pair[*node]{without(roots[contract.Old], mistakes), without(roots[contract.New], remaining)}
	repair := changes[slices.IndexFunc(changes, breaksForward)]
	repair = contract.Change{
		Kind: contract.ClosedObjectExtended, Summary: "a closed object no longer forbids a required field",
		Old: why.closure.at.Place(), New: repair.New, Before: keywordText(why.closure), Forward: repair.Forward,
	}
	repair.Forward.Reason = "the old schema rejects every message"
	rest := newComparison(meant, options).changes()
	for i := range rest {
		if rest[i].Backward.Verdict == contract.Breaks {
			rest[i].Backward = contract.Effect{} // no message fitted the old schema, so none is a witness
		}
	}
	return append(rest, repair)
}

// earlyClosuresIn returns the early closures of all the objects in a schema.
func earlyClosuresIn(root *node) map[closureKey]bool {
	closures := map[closureKey]bool{}
	root.reach(map[*node]bool{}, func(n *node) {
		for _, k := range viewOf(n).earlyClosures() {
			closures[keyOfClosure(k)] = true
		}
	})
	return closures
}

// closureKey is the same for a keyword that stayed where it was.
type closureKey struct{ file, pointer string }

func keyOfClosure(k *keyword) closureKey {
	return closureKey{k.at.File.Path, strings.Join(k.at.Path(), "/")}
}

// without returns a copy of a schema that lacks some closures, at any depth.
func without(root *node, dropped map[closureKey]bool) *node {
	isDropped := func(k *keyword) bool {
		closes := k.id == kwAdditionalProperties || k.id == kwUnevaluatedProperties
		return closes && dropped[keyOfClosure(k)]
	}
	return copyWithout(root, isDropped, func(*keyword) bool { return true })
}
