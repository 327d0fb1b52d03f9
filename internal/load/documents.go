package load

import (
	"regexp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/asyncapi"
	"github.com/contract-gate/contract-gate/internal/openapi"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// document is an AsyncAPI file. It has a service unless it could not be read.
type document struct {
	asyncapi.Document
	file *syntax.File
	// path is the one that it is guarded under, which may be a link to the file.
	path string
	// content holds a library's components.
	content *contract.Content
}

func ofKind(found []*candidate, k kind) []*candidate {
	return slices.DeleteFunc(slices.Clone(found), func(c *candidate) bool { return c.kind != k })
}

// loadDocuments adds the services and the unreadable documents to a catalog.
func (l *loader) loadDocuments(found []*candidate, catalog *contract.Catalog) []*document {
	var documents, fresh []*document
	var keys []shelfKey
	var roots []*syntax.Node
	for _, c := range ofKind(found, asyncAPIDocument) {
		key := shelfKey{c.file, [2]string{c.path, l.keyOf(c.path)}}
		d, cached := l.cache.documents.find(l, key)
		if !cached {
			d = &document{file: c.file, path: c.path}
			root, failure := l.tree.Parse(c.file)
			if failure == nil && root.Get("asyncapi") == nil {
				failure = &syntax.Error{Origin: c.file.Source.Start(), Message: contract.NoVersion}
			}
			if failure != nil && (c.unlinted || c.outside) {
				continue // the project's config does not take it, and nothing can have moved into it
			}
			if failure != nil {
				catalog.Unreadable = append(catalog.Unreadable, l.unreadable(c, failure))
			} else {
				fresh, keys, roots = append(fresh, d), append(keys, key), append(roots, root)
			}
		}
		documents = append(documents, d)
	}
	for i, loaded := range l.asyncapi.Load(roots) {
		d := fresh[i]
		d.Document, d.content = loaded, &contract.Content{Definitions: loaded.Service.Components}
		d.Service.Path, d.Service.Key = d.path, l.keyOf(d.path)
		l.cache.documents.keep(l, keys[i], d, d.Reader)
	}
	for _, d := range documents {
		if d.Service != nil {
			catalog.Services = append(catalog.Services, d.Service)
		}
	}
	return documents
}

func (l *loader) unreadable(c *candidate, failure *syntax.Error) *contract.Unreadable {
	return &contract.Unreadable{
		Gap: contract.Gap{
			Origin: failure.Origin,
			What:   syntax.Stamp(c.file.Source.Text),
			Broken: !c.file.IsLFSPointer(),
			Cause:  failure.Message,
		},
		Path:    c.path,
		Key:     l.keyOf(c.path),
		Problem: failure.Problem(contract.InvalidDocument),
	}
}

var referenceInText = regexp.MustCompile(`\$ref["']?\s*:\s*(?:"([^"#\n]+)|'([^'#\n]+)|([^"'#\s,}]+))`)

// mayReferTo returns the files that the text of an unreadable document, or of a piece of one, names.
func (l *loader) mayReferTo(from *syntax.File) (files []*syntax.File) {
	reader := syntax.NewReader(l.tree)
	for _, groups := range referenceInText.FindAllSubmatch(from.Source.Text, -1) {
		for _, name := range reader.Candidates(from, string(slices.Concat(groups[1:]...))) {
			if file, err := l.tree.Open(name); err == nil {
				files = append(files, file)
				break
			}
		}
	}
	return files
}

func (l *loader) loadREST(found []*candidate) []*contract.RESTDocument {
	return parallel.Map(ofKind(found, restDocument), func(c *candidate) *contract.RESTDocument {
		root, failure := l.tree.Parse(c.file)
		if failure != nil {
			gap := contract.Gap{Origin: failure.Origin, Cause: failure.Message}
			return &contract.RESTDocument{Origin: gap.Origin, Path: c.path, Gaps: []contract.Gap{gap}}
		}
		rest := openapi.Read(l.tree, l.schemas, root)
		rest.Path, rest.NamedAsContract = c.path, c.named || c.listed
		return rest
	})
}
