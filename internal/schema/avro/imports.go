package avro

import (
	"path"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/avro/idl"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// imports is all that a file of IDL imports, directly or not.
type imports struct {
	// roots are the values of the files that parse, nearest first.
	roots []*syntax.Node
	// missing is set when a file is not in the repository, so that a name may be defined there.
	missing bool
	reader  *syntax.Reader
}

func (l *Library) importsOf(file *syntax.File) *imports {
	return l.imports.Get(file, func() *imports {
		found := &imports{reader: syntax.NewReader(l.tree)}
		root, _ := file.Parse()
		seen := map[*syntax.File]bool{file: true}
		queue := slices.Clone(root.Get(idl.ImportsKey).Elements())
		for i := 0; i < len(queue); i++ { // an import may have its own
			imported := l.openImport(found.reader, queue[i])
			found.missing = found.missing || imported == nil
			if imported == nil || seen[imported] {
				continue
			}
			seen[imported] = true
			value, gap := found.reader.Parse(imported, contract.InvalidSchema)
			if gap == nil {
				found.roots = append(found.roots, value)
				queue = append(queue, value.Get(idl.ImportsKey).Elements()...)
			}
		}
		return found
	})
}

// openImport looks beside the importer. Avro then tries Java's class path, for which the nearest
// file whose path ends in the same way stands in.
func (l *Library) openImport(reader *syntax.Reader, location *syntax.Node) *syntax.File {
	wanted := strings.ReplaceAll(location.Text, `\`, "/")
	file, err := reader.Open(path.Join(path.Dir(location.File.Path), wanted))
	if err == nil {
		return file
	}
	noteSearch(reader)
	ending := "/" + strings.TrimPrefix(path.Clean(strings.TrimPrefix(wanted, "classpath:")), "/")
	candidates := slices.DeleteFunc(slices.Clone(l.byBaseName()[path.Base(wanted)]), func(name string) bool {
		return name == location.File.Path || !strings.HasSuffix("/"+name, ending)
	})
	for _, name := range syntax.NearestFirst(location.File.Path, candidates) {
		file, err = reader.Open(name)
		if err == nil {
			return file
		}
	}
	const format = "the import %q is not in the repository, so what it defines is not checked"
	problem := location.Problem(contract.Unchecked, "import", format, location.Text)
	problem.Subject = "import " + location.Text
	reader.ReportWithHelp(problem, "correct the path, which is relative to this file, or keep a copy in the repository")
	return nil
}

func (l *Library) indexPaths() map[string][]string {
	index := map[string][]string{}
	for _, name := range l.paths() {
		index[path.Base(name)] = append(index[path.Base(name)], name)
	}
	return index
}

// importsIn is Library.importsOf for a schema that depends on the answer.
func (c *compiler) importsIn(file *syntax.File) *imports {
	found := c.library.importsOf(file)
	if !c.included[found] {
		c.included[found] = true
		c.Include(found.reader)
	}
	return found
}
