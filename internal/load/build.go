package load

import (
	"path"

	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/source"
)

// BuiltIn returns a Config.StillGuarded for the files that an earlier revision has under a folder,
// and that its build does not exclude.
func BuiltIn(revision *source.Revision, folder string) func(key string) bool {
	// A fault in reading shows when that revision is loaded.
	schemas := schema.NewLibrary(syntax.NewTree(revision, &syntax.Cache{}, nil), &schema.Cache{}, nil)
	return func(key string) bool {
		name := path.Join(folder, key)
		return schemas.Excluded(name).Reason == "" && revision.IsFile(name)
	}
}

// excludedByBuild says why the project's build leaves a file out, or returns "". What an argument
// names is searched all the same.
func (l *loader) excludedByBuild(name string) string {
	exclusion := l.schemas.Excluded(name)
	if exclusion.Reason == "" {
		return ""
	}
	for _, asked := range l.Paths {
		_, inExcluded := Under(exclusion.Folder, asked)
		_, holdsFile := Under(asked, name)
		if inExcluded && holdsFile {
			return ""
		}
	}
	return exclusion.Reason
}
