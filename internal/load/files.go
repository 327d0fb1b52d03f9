package load

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// content is a compiled file, with the reader that knows what it depends on.
type content struct {
	contract.Content
	reader *syntax.Reader
}

// loadFiles adds the schema files and libraries to a catalog. It returns the contracts that were
// found, with the pieces of the unreadable documents.
func (l *loader) loadFiles(found []*candidate, documents []*document, catalog *contract.Catalog) []*candidate {
	referenced, used := map[string]bool{}, map[*syntax.Node]bool{}
	for _, d := range documents {
		if d.Service != nil {
			maps.Copy(referenced, d.Reader.Touched)
			maps.Copy(used, d.Reader.Used)
		}
	}
	found = append(found, l.piecesOf(documents, found)...)
	found = append(found, l.listsAmong(referenced, found)...)
	slices.SortFunc(found, byItsPath)
	answered := sync.OnceValue(func() map[*contract.Source]bool { return l.answeredFor(documents) })
	set := make(map[string]*syntax.File, len(found))
	for _, c := range found {
		if c.kind == asyncAPIDocument || c.kind == restDocument {
			continue
		}
		if c.kind == messageFile && referenced[c.file.Path] && answered()[c.file.Source] {
			c.carried = true
			continue
		}
		c.carried = c.kind == schemaFile && referenced[c.file.Path] && isCarried(c, used)
		file := l.newFile(c)
		if file.InSet {
			set[file.Key] = c.file
		}
		catalog.Files = append(catalog.Files, file)
	}
	for _, d := range documents {
		if d.Service != nil && d.Service.Components != nil {
			catalog.Files = append(catalog.Files, l.library(d))
		}
	}
	slices.SortStableFunc(catalog.Files, func(a, b *contract.File) int { return strings.Compare(a.Path, b.Path) })
	catalog.Types = l.schemas.Set(set, func() []contract.Schema { return l.payloadsOf(catalog.Services) })
	catalog.Referenced = sync.OnceValue(func() []*contract.File { return l.referencedFiles(referenced, catalog.Files) })
	return found
}

// isCarried reports whether the documents that refer to a file take in all that it describes.
func isCarried(c *candidate, used map[*syntax.Node]bool) bool {
	if schema.InSet(c.language) {
		return true
	}
	root, err := c.file.Parse()
	return err != nil || used[root] || schema.HoldsOnlyDefinitions(root)
}

// payloadsOf returns the schemas for whose files some services' topics answer.
func (l *loader) payloadsOf(services []*contract.Service) (schemas []contract.Schema) {
	for _, service := range services {
		for _, m := range contract.Messages(service.Channels) {
			for _, each := range []contract.Schema{m.Payload, m.Headers, m.Key} {
				if each != nil && (l.Exempt == nil || contract.AnswersFor(service.Path, each.Place().File(), l.Exempt)) {
					schemas = append(schemas, each)
				}
			}
		}
	}
	return schemas
}

// listsAmong returns the files of definitions that only documents' use of them shows to be schemas.
func (l *loader) listsAmong(referenced map[string]bool, found []*candidate) (lists []*candidate) {
	others := maps.Clone(referenced)
	for _, c := range found {
		delete(others, c.file.Path)
	}
	for name := range others {
		rest, inside := Under(l.Folder, name)
		refusal, _ := l.Selections[0].Refuses(l.Folder, name, rest)
		if !inside || refusal != "" || schema.ByExtension(name) != nil {
			continue
		}
		file, err := l.tree.Open(name)
		if err != nil || file.Path != name {
			continue
		}
		root, _ := file.Parse()
		if schema.HoldsOnlyDefinitions(root) {
			list := l.piece(file)
			list.kind = schemaFile
			lists = append(lists, list)
		}
	}
	return lists
}

// piecesOf returns the files that unreadable documents may refer to, so that they are compared on
// their own.
func (l *loader) piecesOf(documents []*document, found []*candidate) (pieces []*candidate) {
	var queue []*syntax.File
	for _, d := range documents {
		if d.Service == nil {
			queue = append(queue, d.file)
		}
	}
	if queue == nil {
		return nil
	}
	seen := map[*syntax.File]bool{}
	for _, c := range found {
		seen[c.file] = true
	}
	for i := 0; i < len(queue); i++ { // a piece may refer to more
		for _, file := range l.mayReferTo(queue[i]) {
			if !seen[file] {
				seen[file] = true
				queue = append(queue, file)
				pieces = append(pieces, l.piece(file))
			}
		}
	}
	return pieces
}

// piece takes any file for what a document may refer to.
func (l *loader) piece(file *syntax.File) *candidate {
	c := &candidate{path: file.Path, file: file, kind: schemaFile, language: schema.ByExtension(file.Path), piece: true, unlinted: true}
	if c.language == nil {
		c.kind, c.language = fragment, schema.Default
	}
	return c
}

func (l *loader) newFile(c *candidate) *contract.File {
	key := l.keyOf(c.path)
	file := &contract.File{
		Path: c.path, Key: key, Name: key, Source: c.file.Source,
		Language: c.language, InSet: schema.InSet(c.language), Carried: c.carried, Piece: c.piece,
	}
	if l.Folder != "." || strings.HasPrefix(key, "/") {
		file.Name = path.Join(l.Folder, key)
	}
	if file.InSet { // the set has a cache of its own
		file.Content = func() *contract.Content { return &l.compile(c).Content }
		file.Uses = func() map[string]bool { return l.importsOf(c.file) }
		return file
	}
	compiled := sync.OnceValue(func() *content { return l.compileOnce(c) })
	file.Content = func() *contract.Content { return &compiled().Content }
	file.Uses = func() map[string]bool { return compiled().reader.Touched }
	file.SelfContained = !schema.MayRefer(c.file)
	if c.carried {
		root, _ := c.file.Parse()
		file.Lists = schema.HoldsOnlyDefinitions(root)
	}
	return file
}

func (l *loader) importsOf(file *syntax.File) map[string]bool {
	paths := map[string]bool{}
	for _, name := range l.schemas.Imports(file) {
		paths[name] = true
	}
	return paths
}

func (l *loader) compileOnce(c *candidate) *content {
	key := shelfKey{c.file, [2]any{c.kind, c.language}}
	made, cached := l.cache.contents.find(l, key)
	if !cached {
		made = l.compile(c)
		l.cache.contents.keep(l, key, made, made.reader)
	}
	return made
}

func (l *loader) compile(c *candidate) *content {
	made := &content{reader: syntax.NewReader(l.tree)}
	made.reader.Touched[c.file.Path] = true
	wholeReader := made.reader
	if c.kind != schemaFile {
		root, _ := made.reader.Parse(c.file, contract.InvalidSchema)
		if root != nil {
			made.Definitions = l.asyncapi.Fragment(made.reader, root)
		}
		if root != nil && c.kind == messageFile { // its keys are no keywords, and are not linted as such
			wholeReader = syntax.NewReader(l.tree)
		}
	}
	whole := l.schemas.Definitions(wholeReader, c.file, c.language)
	if made.Definitions != nil {
		whole = []*contract.Definition{{Schema: whole[0].Schema}} // it only holds the others
	}
	made.Definitions = append(whole, made.Definitions...)
	for _, problem := range made.reader.Problems {
		// With no service to belong to, it is told from others by its file's name, not by its folder.
		problem.Subject = path.Base(problem.File()) + " " + problem.Subject
		made.Problems = append(made.Problems, problem)
	}
	return made
}

func (l *loader) library(d *document) *contract.File {
	return &contract.File{
		Path: d.Service.Path, Key: d.Service.Key, Name: path.Join(l.Folder, d.Service.Key), Source: d.file.Source,
		Content: func() *contract.Content { return d.content },
		Uses:    func() map[string]bool { return d.Service.Uses },
	}
}

// open reads any file that the revision lists as a piece of a contract.
func (l *loader) open(key string) *contract.File {
	name := l.pathOf(key)
	file, err := l.tree.Open(name)
	if err != nil || file.Path != name || l.Skip != nil && l.Skip(name) {
		return nil
	}
	if _, listed := slices.BinarySearch(l.tree.Paths(), name); !listed { // git ignores it
		return nil
	}
	return l.newFile(l.piece(file))
}

func (l *loader) referencedFiles(referenced map[string]bool, known []*contract.File) (files []*contract.File) {
	others := maps.Clone(referenced)
	for _, file := range known {
		delete(others, file.Path)
	}
	for _, name := range slices.Sorted(maps.Keys(others)) {
		if file := l.open(l.keyOf(name)); file != nil && !file.InSet {
			files = append(files, file)
		}
	}
	return files
}
