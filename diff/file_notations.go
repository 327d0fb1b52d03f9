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
			otherNotation := now.file.Language == was.file.Language && path.Ext(now.file.Key) != path.Ext(was.file.Key)
			return !otherNotation || !f.isOrWasSame(was, now)
		})
		nearest := match.Nearest(match.By(byID), definition.label, 0)
		pairs, _ := match.Pairs(contract.Pair[[]definition]{{was}, others}, nearest...)
		f.take(pairs)
		return len(pairs) > 0
	})
}

// isOrWasSame tells a type's other notation from another version of it, which excuses nothing.
func (f *fileAccount) isOrWasSame(was, now definition) bool {
	versions := []definition{now}
	if f.base.Open != nil {
		versions = append(versions, definitionsIn(f.base.Open(now.file.Key))...)
	}
	return slices.ContainsFunc(versions, func(other definition) bool {
		schemas := contract.Pair[contract.Schema]{was.Schema, other.Schema}
		return other.ID == was.ID && len(compareSchemas(schemas, contract.CompareOptions{})) == 0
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
