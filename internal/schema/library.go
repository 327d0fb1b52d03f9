package schema

import (
	"cmp"
	"path"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/schema/avro"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema"
	"github.com/contract-gate/contract-gate/internal/schema/protobuf"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// Cache lets the libraries of several revisions share the work on files that are equal. The zero
// Cache is ready to use.
type Cache struct {
	protobuf protobuf.Cache
	json     jsonschema.Cache
}

// Library compiles the schemas of one revision as they are needed. It is safe for concurrent use.
type Library struct {
	tree     *syntax.Tree
	protobuf *protobuf.Library
	avro     *avro.Library
	shared   parallel.Memo[*syntax.File, *sharedFile]
}

// NewLibrary returns the library of a tree. Imports start from the roots.
func NewLibrary(tree *syntax.Tree, cache *Cache, importRoots []string) *Library {
	return &Library{
		tree:     tree,
		protobuf: protobuf.NewLibrary(tree, &cache.protobuf, importRoots),
		avro:     avro.NewLibrary(tree),
	}
}

// NewIdentifiers returns what finds a tree's schemas by their IDs. Open returns nil for a file that
// cannot be a schema.
func NewIdentifiers(tree *syntax.Tree, cache *Cache, open func(path string) (*syntax.File, error)) syntax.Identifiers {
	return jsonschema.NewDirectory(tree, &cache.json, open)
}

// Exclusion says why a build leaves a file out.
type Exclusion = protobuf.Exclusion

// Excluded returns why the build of a file's language leaves it out, or the zero Exclusion.
func (l *Library) Excluded(name string) Exclusion {
	if ByExtension(name) != protobuf.Language {
		return Exclusion{}
	}
	return l.protobuf.Excluded(name)
}

// Definitions compiles a schema file, and returns its schemas: first the whole, then those that
// it lists. A language that is compared as a set has none, and only reports the file's problems.
func (l *Library) Definitions(reader *syntax.Reader, file *syntax.File, language *contract.Language) []*contract.Definition {
	row := rowOf(language)
	if row.definitions == nil {
		reader.Report(l.protobuf.Problems(file)...)
		return nil
	}
	root, gap := reader.Parse(file, contract.InvalidSchema)
	if gap != nil {
		return []*contract.Definition{{Schema: &contract.UnreadSchema{Gap: *gap, In: language}, Promised: true}}
	}
	return cmp.Or(byValue(root), row).definitions(l, reader, root)
}

// InSet reports whether the files of a language are compared all together.
func InSet(language *contract.Language) bool { return rowOf(language).definitions == nil }

// Set returns the files that are compared all together, which are given by their keys. Payloads
// returns the schemas of the revision's messages.
func (l *Library) Set(files map[string]*syntax.File, payloads func() []contract.Schema) contract.TypeSet {
	return l.protobuf.Set(files, payloads)
}

// Imports returns the paths of all that a file of the set depends on.
func (l *Library) Imports(file *syntax.File) []string { return l.protobuf.Imports(file) }

// Registered returns a registry's copy of a schema. Where the file defines several types, the root
// is the one of a name.
func (l *Library) Registered(file *syntax.File, root string) contract.Schema {
	reader := syntax.NewReader(l.tree)
	language := cmp.Or(ByExtension(file.Path), Default)
	if InSet(language) {
		return l.protobuf.Registered(reader, file, root)
	}
	return l.Definitions(reader, file, language)[0].Schema
}

// MayRefer reports whether the meaning of a schema file can depend on other files.
func MayRefer(file *syntax.File) bool {
	return byExtension(file.Path) != nil || file.Mentions("$ref") || file.Mentions("$dynamicRef") || file.Mentions("fields")
}

// Searched returns the paths that a search among the files of an extension may look at.
func Searched(paths []string, extension string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return path.Ext(name) != extension && !protobuf.IsBufConfig(name)
	})
}
