package diff

import (
	"path"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/match"
)

// pairWithOtherNotations follows a named type that has left its file to a guarded file of another
// notation. A source and what a build makes of it are one contract, so either may go.
func (f *fileAccount) pairWithOtherNotations() {
	var candidates map[string][]definition
	f.lone[contract.Old] = slices.DeleteFunc(f.lone[contract.Old], func(was definition) bool {
		if was.ID == "" || was.file.Language == nil || !was.file.Language.NamedTypes {
			return false
		}
		if candidates == nil {
			candidates = f.guardedNamedTypes()
		}
		others := slices.DeleteFunc(slices.Clone(candidates[was.ID]), func(now definition) bool {
			return now.file.Language != was.file.Language || path.Ext(now.file.Key) == path.Ext(was.file.Key)
		})
		isSame := match.By(func(e definition) any { return e.Schema.Digest() })
		steps := slices.Concat(match.Nearest(isSame, definition.label, 0), match.Nearest(match.By(byID), definition.label, 0))
		pairs, _ := match.Pairs(contract.Pair[[]definition]{{was}, others}, steps...)
		f.take(pairs)
		return len(pairs) > 0
	})
}

// guardedNamedTypes returns the named types that head promises, by their full names.
func (f *fileAccount) guardedNamedTypes() map[string][]definition {
	types := map[string][]definition{}
	for _, file := range f.head.Files {
		isGuarded := !file.Piece && !f.isExempt(f.pathInBase(file.Key, file.Path))
		if file.InSet || file.Language == nil || !file.Language.NamedTypes || !isGuarded {
			continue
		}
		for _, each := range promisedIn(file) {
			types[each.ID] = append(types[each.ID], each)
		}
	}
	return types
}
