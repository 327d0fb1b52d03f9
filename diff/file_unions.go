package diff

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// A file that lists named types is a library, and a reader's schema too: the union of them. That
// matters where old readers must read new messages.

// isReadAsUnion reports whether the two versions of a file must also be judged as a reader's union.
func (f *fileAccount) isReadAsUnion(files contract.Pair[*contract.File]) bool {
	if slices.Contains(files[:], nil) {
		return false
	}
	mode := f.modeOf(files[contract.Old])
	if mode != Forward && mode != Full {
		return false
	}
	was, now := wholeOf(files[contract.Old]), wholeOf(files[contract.New])
	if was.Definition == nil || now.Definition == nil {
		return false
	}
	becomesUnion := was.Promised && now.Union
	if !was.Union && !becomesUnion {
		return false
	}
	isCarried := func(side contract.Side) bool {
		return slices.ContainsFunc(definitionsIn(files[side]), f.usage(side).carries)
	}
	return !isCarried(contract.Old) || !isCarried(contract.New) // or else the topics answer for it
}

// wholeOf returns the definition of a whole file, or the zero one.
func wholeOf(file *contract.File) definition {
	all := file.Content().Definitions
	if len(all) == 0 || all[0].Name != "" || all[0].Schema == nil || isUnread(all[0].Schema) {
		return definition{}
	}
	return definition{all[0], file}
}

// compareAsUnions reports the members that old readers lack. All else shows in the members' own
// comparisons.
func (f *fileAccount) compareAsUnions(files contract.Pair[*contract.File]) {
	was, now := wholeOf(files[contract.Old]), wholeOf(files[contract.New])
	if f.successors[was.Definition].Definition == now.Definition { // they are compared in full
		return
	}
	followed := map[string]bool{}
	for _, member := range definitionsIn(was.file) {
		followed[member.ID] = f.successors[member.Definition].file == now.file
	}
	context := f.fileContext(was.file)
	context.Paths[contract.New] = now.file.Path
	schemas := contract.Pair[contract.Schema]{was.Schema, now.Schema}
	for _, change := range compareSchemas(schemas, contract.CompareOptions{}) {
		replaced := change.Kind == contract.TypeRenamed && !followed[change.Before]
		if len(change.Path) == 0 && (change.Branches[contract.New] || replaced) {
			change.Backward = contract.Effect{}
			f.record(inContext(change, context))
		}
	}
}

// mayLeaveUnion reports whether a member may go because only old readers count, who lose nothing
// by it. One that is deprecated is held to its sunset.
func (f *fileAccount) mayLeaveUnion(was definition) bool {
	return f.unions[was.file] && f.modeOf(was.file) == Forward && !was.deprecation().Marked()
}
