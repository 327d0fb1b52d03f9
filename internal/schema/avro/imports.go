package avro

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/avro/idl"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// imports is all that a file of IDL imports, directly or not.
type imports struct {
	// roots are the values of the files that parse, nearest first.
	roots []*syntax.Node
	// paths are those in the import statements of all these files.
	paths []*syntax.Node
	// missing holds the paths that lead to no file of the repository. Any name may be defined there.
	missing map[*syntax.Node]bool
	reader  *syntax.Reader
}

func (l *Library) importsOf(file *syntax.File) *imports {
	return l.imports.Get(file, func() *imports {
		found := &imports{reader: syntax.NewReader(l.tree), missing: map[*syntax.Node]bool{}}
		root, _ := file.Parse()
		seen := map[*syntax.File]bool{file: true}
		queue := slices.Clone(root.Get(idl.ImportsKey).Elements())
		for i := 0; i < len(queue); i++ { // an import may have its own
			location := queue[i].Get("path")
			found.paths = append(found.paths, location)
			imported := l.openImport(found.reader, location)
			if imported == nil {
				found.missing[location] = true
				continue
			}
			imported = asImported(imported, queue[i].Get("kind").Text)
			if seen[imported] {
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

var importExtensions = map[string]string{"idl": idlExtension, "protocol": protocolExtension}

// asImported reads a file as the kind of its import says, unless it has one of Avro's extensions.
func asImported(file *syntax.File, kind string) *syntax.File {
	extension := importExtensions[kind]
	if extension == "" || isAvroFile(file.Path) {
		return file
	}
	return file.As(extension)
}

// answersFor reports whether a protocol promises what a file holds. An imported file that has none
// of Avro's extensions is no contract by itself.
func answersFor(protocol *syntax.Node, file *syntax.File) bool {
	return file == protocol.File || !isAvroFile(file.Path)
}

// importDefinitions promises what each missing import may define, which is known by its path alone.
// The other imports are listed too, so that a missing file may be added.
func (c *compiler) importDefinitions(protocol *syntax.Node) (all []*contract.Definition) {
	found, listed := c.importsIn(protocol.File), map[string]bool{}
	for _, location := range found.paths {
		name := "import " + strconv.Quote(path.Clean(location.Text))
		if listed[name] || !answersFor(protocol, location.File) {
			continue
		}
		listed[name] = true
		gap := contract.Gap{Origin: location.Place(), What: name, Cause: "it is known by its path alone"}
		schema := &contract.UnreadSchema{Gap: gap, In: Language}
		all = append(all, &contract.Definition{
			Name: name, Schema: schema, Promised: found.missing[location], Import: true,
		})
	}
	return all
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
