package diff

import (
	"bytes"
	"path"

	"github.com/contract-gate/contract-gate/contract"
)

func (f *fileAccount) noteRemoved(was definition, context Context) {
	change := contract.Change{
		Kind: contract.SchemaRemoved, Summary: "the " + was.noun() + " " + was.label() + " was removed",
		Old: was.Place(), Forward: loss("whatever still uses it has no definition"),
	}
	context.Deleted = f.open(was.file.Key) == nil
	context.Retirement = f.retirementOfDefinition(was)
	if context.Retirement.Obstacle != NoObstacle {
		f.add(context, Removed, change)
		return
	}
	change = retired(change, contract.Retired, f.mayReferTo(was))
	f.record(Change{Change: change, Context: context, Edit: Removed, Cause: contract.SchemaRemoved})
}

func (f *fileAccount) retirementOfDefinition(was definition) Retirement {
	return f.retirementOf(was.deprecation(), func() []string { return f.stillUsing(was, f.open(was.file.Key) == nil) })
}

// deprecation returns the mark of a definition, or else that of the file that lists it.
func (e definition) deprecation() contract.Deprecation {
	whole := e.file.Content().Definitions[0]
	if whole.Name != "" || whole == e.Definition {
		return e.asKind().deprecation()
	}
	return e.asKind().deprecation().Within(definition{whole, e.file}.asKind().deprecation())
}

// stillUsing returns the paths of head's contracts that refer to a deleted file. A reference to a
// definition that has left its file is a fault, and so a change, of whatever holds it.
func (f *fileAccount) stillUsing(was definition, deleted bool) (paths []string) {
	if !deleted {
		return nil
	}
	for _, service := range f.head.Services {
		if service.Uses[was.file.Path] && len(service.Problems) > 0 && !service.Foreign() {
			paths = append(paths, service.Path)
		}
	}
	for _, pair := range f.files {
		now := pair[contract.New]
		if now != nil && now.Uses()[was.file.Path] && len(now.Content().Problems) > 0 {
			paths = append(paths, now.Path)
		}
	}
	return paths
}

// mayReferTo returns a document of head that cannot be read and mentions a definition's file, or "".
func (f *fileAccount) mayReferTo(was definition) string {
	for _, document := range f.head.Unreadable {
		if bytes.Contains(document.Source.Text, []byte(path.Base(was.file.Path))) {
			return document.File()
		}
	}
	return ""
}

// compareDefinitionMarks reports what became of the deprecations in a definition.
func (f *fileAccount) compareDefinitionMarks(was, now definition, context Context) {
	if !now.deprecation().Marked() && !hasDeprecations(now.asKind().message) {
		return
	}
	if f.usage(contract.Old).carries(was) && f.usage(contract.New).carries(now) {
		return // the topics that carry it answer for it
	}
	marks := contract.Pair[contract.Deprecation]{was.deprecation(), now.deprecation()}
	f.compareMark("the "+was.noun()+" "+now.label(), marks, context)
	f.compareFieldMarks(contract.Pair[*kind]{was.asKind(), now.asKind()}, context)
}
