package protobuf

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bufbuild/protocompile"
	"github.com/bufbuild/protocompile/wellknownimports"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// Cache lets both sides of a comparison share the files that are equal. The zero Cache is ready.
type Cache struct {
	files parallel.Memo[*syntax.File, *file]
}

// Library is the .proto files of one revision, parsed as they are needed. It is safe for
// concurrent use.
type Library struct {
	tree  *syntax.Tree
	cache *Cache
	roots []string
	units parallel.Memo[*syntax.File, *unit]
	buf   parallel.Memo[string, []module]
	// moduleFolders holds the folders that have a buf.yaml.
	moduleFolders func() map[string]bool
	scans         parallel.Memo[*syntax.File, []fileImport]
	places        parallel.Memo[string, []string]
	located       parallel.Memo[[2]string, *syntax.File]
	byBase        func() map[string][]string
}

// NewLibrary returns the library of a tree. Roots are the import roots that the config names.
func NewLibrary(tree *syntax.Tree, cache *Cache, roots []string) *Library {
	l := &Library{tree: tree, cache: cache, roots: roots}
	l.byBase, l.moduleFolders = sync.OnceValue(l.indexByBase), sync.OnceValue(l.findModuleFolders)
	return l
}

func (l *Library) indexByBase() map[string][]string {
	index := map[string][]string{}
	for _, name := range l.tree.Paths() {
		if syntax.Extension(name) == ".proto" || IsBufConfig(name) {
			index[path.Base(name)] = append(index[path.Base(name)], name)
		}
	}
	return index
}

func (l *Library) unit(source *syntax.File) *unit {
	return l.units.Get(source, func() *unit {
		return l.newUnit(source.Path, l.cache.files.Get(source, func() *file { return l.read(source) }))
	})
}

func (l *Library) read(source *syntax.File) *file {
	err := l.tree.Placed(source, checkText(source))
	if err == nil {
		return parse(source.Source, nil)
	}
	f := &file{source: source.Source, textHash: contract.Hash(string(source.Source.Text))}
	f.fail(err.Problem(contract.InvalidSchema))
	f.gap.Broken = !source.IsLFSPointer()
	return f
}

// CheckSyntax returns why a file cannot be parsed, or nil.
func CheckSyntax(source *syntax.File) error {
	if err := checkText(source); err != nil {
		return err
	}
	_, err := runParser(source.Source)
	return err
}

func checkText(source *syntax.File) error {
	if err := source.CheckText(); err != nil {
		return err
	}
	depth := 0
	for _, c := range source.Source.Text {
		switch c {
		case '{':
			if depth++; depth > syntax.MaxDepth {
				return source.TooDeep()
			}
		case '}':
			depth = max(depth-1, 0)
		}
	}
	return nil
}

// imports returns the imports of a file, which may be nil, without parsing it.
func (l *Library) imports(source *syntax.File) []fileImport {
	if source == nil {
		return nil
	}
	return l.scans.Get(source, func() []fileImport { return scanImports(source.Source.Text) })
}

// find returns the file that an import means, or nil.
func (l *Library) find(importer, name string) *unit {
	if source := l.locate(importer, name); source != nil {
		return l.unit(source)
	}
	return wellKnown(name)
}

// rootsOf returns the folders in which a file's imports are looked for: the configured roots,
// those of buf, and its own folder and each above it.
func (l *Library) rootsOf(importer string) []string {
	var above []string
	for folder := path.Dir(importer); len(above) == 0 || above[len(above)-1] != "."; folder = path.Dir(folder) {
		above = append(above, folder)
	}
	roots := slices.Clone(l.roots)
	for _, folder := range above {
		roots = append(roots, l.bufRoots(folder)...)
	}
	return slices.Concat(syntax.NearestFirst(importer, roots), above)
}

// locate returns the repository's file for an import, or nil. After the roots it tries any file
// whose path ends that way, unless the import is of a well-known type.
func (l *Library) locate(importer, name string) *syntax.File {
	return l.located.Get([2]string{importer, name}, func() *syntax.File { return l.search(importer, name) })
}

func (l *Library) search(importer, name string) *syntax.File {
	open := func(candidates []string) *syntax.File {
		for _, candidate := range candidates {
			if source, err := l.tree.Open(candidate); err == nil && source.Path != importer {
				return source
			}
		}
		return nil
	}
	candidates := slices.Clone(l.places.Get(path.Dir(importer), func() []string { return l.rootsOf(importer) }))
	for i, root := range candidates {
		candidates[i] = path.Join(root, name)
	}
	if found := open(candidates); found != nil || wellKnown(name) != nil {
		return found
	}
	return open(syntax.NearestFirst(importer, slices.DeleteFunc(slices.Clone(l.byBase()[path.Base(name)]), func(candidate string) bool {
		return !strings.HasSuffix(candidate, "/"+name)
	})))
}

var wellKnownUnits parallel.Memo[string, *unit]

const wellKnownPackage = "google.protobuf."

func wellKnown(name string) *unit {
	if !strings.HasPrefix(name, "google/protobuf/") {
		return nil
	}
	return wellKnownUnits.Get(name, func() *unit {
		nothing := protocompile.ResolverFunc(func(string) (protocompile.SearchResult, error) {
			return protocompile.SearchResult{}, fs.ErrNotExist
		})
		found, err := wellknownimports.WithStandardImports(nothing).FindFileByPath(name)
		if err != nil {
			return nil
		}
		text, err := io.ReadAll(found.Source)
		if err != nil {
			return nil
		}
		return link(parse(&contract.Source{Path: name, Text: text}, nil), "", wellKnown)
	})
}

func (l *Library) newUnit(name string, f *file) *unit {
	u := link(f, name, func(imported string) *unit { return l.find(name, imported) })
	u.library = l
	return u
}

// Payload returns the schema of a .proto file that a message refers to. The root is the message
// of a name, or else the one that the file marks or implies.
func (l *Library) Payload(reader *syntax.Reader, source *syntax.File, root string, at *syntax.Node) contract.Schema {
	return payload(reader, l.unit(source), root, at)
}

// Inline returns the schema that a string of a document holds.
func (l *Library) Inline(reader *syntax.Reader, text *syntax.Node) contract.Schema {
	source := syntax.NewFile(text.File.Path, text.File.Source.Path, []byte(text.Text))
	if err, limit := errors.AsType[*syntax.LimitError](checkText(source)); limit {
		l.tree.Fail(err)
		return &contract.UnreadSchema{Gap: contract.Gap{Origin: text.Place()}, In: Language}
	}
	return payload(reader, l.newUnit(text.File.Path, parse(source.Source, text.Embedded())), "", text)
}

// Registered returns a registry's copy of a schema. Its root is the message of a name, if it has
// one, and otherwise the first, as on the wire.
func (l *Library) Registered(reader *syntax.Reader, source *syntax.File, root string) contract.Schema {
	u := l.unit(source)
	if messages := u.topMessages(); u.symbols[root] == nil && len(messages) > 0 {
		root = messages[0].name
	}
	schema := payload(reader, u, root, nil)
	if read, ok := schema.(*Schema); ok {
		read.registered = true
	}
	return schema
}

func payload(reader *syntax.Reader, u *unit, rootName string, at *syntax.Node) contract.Schema {
	closure := u.closure()
	reader.Searched[".proto"] = true
	for _, each := range closure {
		if each.path != "" {
			reader.Touched[each.path] = true
			reader.Report(each.problems()...)
		}
	}
	if u.gap != nil {
		return &contract.UnreadSchema{Gap: *u.gap, In: Language}
	}
	root, err := u.root(rootName)
	if err == nil {
		schema := newSchema(named{root, u}, closure)
		schema.implied = rootName == "" && !root.markedRoot
		return schema
	}
	problem := contract.Problem{Origin: u.source.Start(), Kind: contract.InvalidSchema, Subject: u.pkg + " root", Message: err.Error()}
	problem.Origin, problem.Help = at.Place().Or(problem.Origin), "put the comment // @RootNode above the one message that is the payload"
	reader.Report(problem)
	return &contract.UnreadSchema{Gap: contract.Gap{Origin: problem.Origin, What: syntax.Stamp(u.source.Text), Broken: true}, In: Language}
}

func (u *unit) topMessages() []*definition {
	return slices.DeleteFunc(slices.Clone(u.types), func(d *definition) bool { return !d.topLevel || d.isEnum })
}

// root picks the payload among a file's top-level messages: the marked one, or the one that no
// other uses.
func (u *unit) root(name string) (*definition, error) {
	if name != "" {
		if d := cmp.Or(u.symbols[name], u.symbols[qualify(u.pkg, name)]); d != nil && !d.isEnum {
			return d, nil
		}
		return nil, fmt.Errorf("the protobuf schema has no message %q", name)
	}
	all := u.topMessages()
	candidates := slices.DeleteFunc(slices.Clone(all), func(d *definition) bool { return !d.markedRoot })
	if len(candidates) == 0 {
		used := map[*definition]bool{}
		var user *definition
		for _, d := range u.types { // each top-level type comes before those inside it
			if d.topLevel {
				user = d
			}
			for _, f := range d.fields {
				if target := u.typeOf(f).definition; target != user {
					used[target] = true
				}
			}
		}
		candidates = slices.DeleteFunc(slices.Clone(all), func(d *definition) bool { return used[d] })
	}
	switch {
	case len(candidates) == 1:
		return candidates[0], nil
	case len(all) == 0:
		return nil, errors.New("the protobuf schema has no message")
	case len(candidates) == 0:
		candidates = all
	}
	return nil, fmt.Errorf("the payload is ambiguous: it could be %s or %s", candidates[0].name, candidates[1].name)
}
