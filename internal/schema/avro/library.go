package avro

import (
	"maps"
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// Library is the Avro files of one revision, in which schemas find each other's named types. It is
// safe for concurrent use.
type Library struct {
	tree *syntax.Tree
	// definitions holds, for each full name, the nodes that define it by their files' paths.
	definitions func() map[string]map[string]*syntax.Node
	// byBaseName holds the paths of the files that an import may mean.
	byBaseName func() map[string][]string
	names      parallel.Memo[*syntax.File, map[string]*syntax.Node]
	imports    parallel.Memo[*syntax.File, *imports]
	compiled   parallel.Memo[*syntax.Node, compiled]
}

type compiled struct {
	schema contract.Schema
	reader *syntax.Reader
}

// NewLibrary returns the library of a tree.
func NewLibrary(tree *syntax.Tree) *Library {
	l := &Library{tree: tree}
	l.definitions = sync.OnceValue(l.index)
	l.byBaseName = sync.OnceValue(l.indexPaths)
	return l
}

func (l *Library) paths() []string {
	return slices.DeleteFunc(slices.Clone(l.tree.Paths()), func(name string) bool { return !isAvroFile(name) })
}

func (l *Library) index() map[string]map[string]*syntax.Node {
	index := map[string]map[string]*syntax.Node{}
	for _, names := range parallel.Map(l.paths(), func(name string) map[string]*syntax.Node {
		file, err := l.tree.Open(name)
		if err != nil {
			return nil
		}
		return l.namesIn(file)
	}) {
		for name, n := range names {
			if index[name] == nil {
				index[name] = map[string]*syntax.Node{}
			}
			index[name][n.File.Path] = n
		}
	}
	return index
}

// namesIn returns the types that a file defines, by their full names.
func (l *Library) namesIn(file *syntax.File) map[string]*syntax.Node {
	return l.names.Get(file, func() map[string]*syntax.Node {
		root, _ := l.tree.Parse(file) // one that does not parse is reported where it is a contract
		names := map[string]*syntax.Node{}
		for _, each := range slices.Backward(namedTypesIn(root)) { // of two with one name, the first counts
			names[each.name] = each.at
		}
		return names
	})
}

// nearest returns the definition of a name that is nearest to a file, or nil.
func (l *Library) nearest(name string, from *syntax.File) *syntax.Node {
	found := l.definitions()[name]
	if len(found) == 0 {
		return nil
	}
	return found[syntax.NearestFirst(from.Path+"/", slices.Sorted(maps.Keys(found)))[0]]
}

// noteSearch records that an answer depends on all the Avro files of the revision.
func noteSearch(reader *syntax.Reader) {
	for _, extension := range Extensions {
		reader.Searched[extension] = true
	}
}
