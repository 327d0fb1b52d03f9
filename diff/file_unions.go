package diff

import (
	"cmp"
	"path"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
)

// A file that lists named types is a library, and a reader's schema too: the union of them. That
// matters where old readers must read new messages, and where the file becomes a single schema.

func (e definition) hasNamedTypes() bool { return e.Schema != nil && e.Schema.Language().NamedTypes }

// isSchemaOfFile reports whether a definition is the one schema that its file stands for.
func (e definition) isSchemaOfFile() bool {
	return e.Definition != nil && e.hasNamedTypes() && (e.Main || e.Name == "" && e.Promised)
}

// asSchemaOfFile pairs the schemas of two files, even if one has become a branch of the other.
func asSchemaOfFile(e definition) any {
	if !e.isSchemaOfFile() {
		return nil
	}
	return true
}

// wholeOf returns what readers take a whole file for, or the zero definition.
func wholeOf(file *contract.File) definition {
	all := file.Content().Definitions
	if len(all) == 0 || all[0].Name != "" {
		return definition{}
	}
	main := slices.IndexFunc(all, func(each *contract.Definition) bool { return each.Main })
	whole := definition{all[max(main, 0)], file}
	if !whole.hasNamedTypes() || isUnread(whole.Schema) {
		return definition{}
	}
	return whole
}

// compareWholes judges what the comparisons of their definitions leave out of two files.
func (f *fileAccount) compareWholes(changed []contract.Pair[*contract.File]) {
	for _, files := range f.withReplacements(changed) {
		was, now := wholeOf(files[contract.Old]), wholeOf(files[contract.New])
		if was.Definition != nil && now.Definition != nil && f.isReadAsWhole(was, now) {
			f.unions[was.file] = true
			f.compareAsUnions(was, now)
		}
	}
}

// withReplacements returns the files that both sides have, and each deleted one with the new file
// that replaces it: one of its name, in any folder or notation, to which a definition of it has
// moved, or else the one that it was renamed to.
func (f *fileAccount) withReplacements(changed []contract.Pair[*contract.File]) (all []contract.Pair[*contract.File]) {
	alone := map[*contract.File]bool{}
	for _, files := range changed {
		if slices.Contains(files[:], nil) {
			alone[cmp.Or(files[:]...)] = true
		} else {
			all = append(all, files)
		}
	}
	isRenamed := f.renamedFiles()
	for _, pair := range f.pairs {
		was, now := pair[contract.Old].file, pair[contract.New].file
		if alone[was] && alone[now] && (bareName(was) == bareName(now) || isRenamed(was, now)) {
			alone[was] = false
			all = append(all, contract.Pair[*contract.File]{was, now})
		}
	}
	return all
}

// renamedFiles returns a test of whether all that lives on of one file is in another, apart from
// types that were taken out. A file of one type that is gathered there with others has only moved.
func (f *fileAccount) renamedFiles() func(was, now *contract.File) bool {
	partners := map[*contract.File][]*contract.File{}
	linked := map[contract.Pair[*contract.File]]bool{}
	for _, pair := range f.pairs {
		was, now := pair[contract.Old].file, pair[contract.New].file
		files := contract.Pair[*contract.File]{was, now}
		if !linked[files] {
			linked[files] = true
			partners[was] = append(partners[was], now)
			partners[now] = append(partners[now], was)
		}
	}
	var heirs parallel.Memo[*contract.File, []*contract.File]
	return func(was, now *contract.File) bool {
		candidates := heirs.Get(was, func() []*contract.File { return heirsAmong(partners[was], was) })
		isOnlyHeir := len(candidates) == 1 && candidates[0] == now
		return isOnlyHeir && (len(partners[now]) == 1 || isLibrary(was))
	}
}

// heirsAmong returns the one file that has a file's types, or of several those that have its form.
func heirsAmong(files []*contract.File, was *contract.File) []*contract.File {
	if len(files) == 1 {
		return files
	}
	return slices.DeleteFunc(slices.Clone(files), func(now *contract.File) bool { return !hasSameForm(was, now) })
}

// hasSameForm reports whether two files are both lists, or both name their main schema.
func hasSameForm(was, now *contract.File) bool {
	before, after := wholeOf(was), wholeOf(now)
	return before.Definition != nil && after.Definition != nil && (before.Union && after.Union || before.Main && after.Main)
}

// bareName returns a file's name without its folder and its extension.
func bareName(file *contract.File) string { return path.Base(barePath(file)) }

// isReadAsWhole reports whether the two versions of a file must also be judged as a reader's schemas.
func (f *fileAccount) isReadAsWhole(was, now definition) bool {
	mode := f.modeOf(was.file)
	hasList := was.Union || was.isSchemaOfFile() && now.Union
	// A list of one type may be written as that type, but any other schema is no library.
	isOneSchema := now.isSchemaOfFile() && (was.isSchemaOfFile() || was.Union && now.Schema.Shape().Name == "")
	isJudged := isOneSchema && mode != None || hasList && (mode == Forward || mode == Full)
	isCarried := func(side contract.Side, file *contract.File) bool {
		return slices.ContainsFunc(definitionsIn(file), f.usage(side).carries)
	}
	// Where topics carry both, they answer for it.
	return isJudged && (!isCarried(contract.Old, was.file) || !isCarried(contract.New, now.file))
}

// compareAsUnions reports the branches that only one side has. All else shows in the members' own
// comparisons.
func (f *fileAccount) compareAsUnions(was, now definition) {
	if f.successors[was.Definition].Definition == now.Definition { // they are compared in full
		return
	}
	renamed := map[string]bool{}
	for _, member := range definitionsIn(was.file) {
		successor := f.successors[member.Definition]
		renamed[member.ID] = successor.Definition != nil && successor.ID != member.ID
	}
	context := f.fileContext(was.file)
	context.Paths[contract.New] = now.file.Path
	removalsTell := f.losesOnlyByRemoval(was, now)
	schemas := contract.Pair[contract.Schema]{was.Schema, now.Schema}
	for _, change := range compareSchemas(schemas, contract.CompareOptions{Allow: context.Policy.Allow}) {
		replaced := change.Kind == contract.TypeRenamed && !renamed[change.Before]
		lost := change.Branches[contract.Old] && !removalsTell
		if len(change.Path) > 0 || !change.Branches[contract.New] && !replaced && !lost {
			continue
		}
		if removalsTell {
			change.Backward = contract.Effect{}
		}
		f.record(inContext(change, context))
	}
}

// losesOnlyByRemoval reports whether members have left a list, and each is reported as removed. One
// that lives on in another file, or inside another member, is not.
func (f *fileAccount) losesOnlyByRemoval(was, now definition) bool {
	removed := false
	for _, member := range promisedIn(was.file) {
		successor := f.successors[member.Definition]
		switch {
		case successor.file == now.file:
		case successor.Definition != nil || f.wasInlined(member):
			return false
		default:
			removed = true
		}
	}
	return removed
}

// mayLeaveUnion reports whether a member may go because only old readers count, who lose nothing
// by it. One that is deprecated is held to its sunset.
func (f *fileAccount) mayLeaveUnion(was definition) bool {
	return f.unions[was.file] && was.file.Content().Definitions[0].Union &&
		f.modeOf(was.file) == Forward && !was.deprecation().Marked()
}
