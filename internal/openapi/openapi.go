// Package openapi finds the routes of an OpenAPI 3 or Swagger 2 document, and has kin-openapi load
// their request bodies.
package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// document is what is known of a document before kin-openapi loads any of it.
type document struct {
	tree    *syntax.Tree
	schemas *schema.Library
	swagger bool
	// items holds the path items of each route. A callback has one for each of its URLs.
	items map[contract.Text][]*syntax.Node
}

// Read returns the paths, webhooks and callbacks of a document. Their bodies are loaded only when
// they are asked for. What is wrong with it as OpenAPI is not this program's business.
func Read(tree *syntax.Tree, schemas *schema.Library, root *syntax.Node) *contract.RESTDocument {
	d := &document{
		tree:    tree,
		schemas: schemas,
		swagger: root.Get("openapi") == nil,
		items:   map[contract.Text][]*syntax.Node{},
	}
	s := &routeSearch{document: d, reader: syntax.NewReader(tree), rest: &contract.RESTDocument{
		Origin:    cmp.Or(root.Get("openapi"), root.Get("swagger"), root).Place(),
		Title:     root.At("info", "title").Scalar(),
		FullPaths: map[contract.Text][]string{},
		Bodies:    d.bodies,
	}}
	for _, item := range s.entriesOf(root.Get("paths")) {
		s.add(item, []*syntax.Node{item})
		s.rest.FullPaths[routeOf(item)] = s.fullPaths(root, item)
	}
	for _, item := range slices.Concat(s.entriesOf(root.Get("webhooks")), s.entriesOf(root.Get("x-webhooks"))) {
		s.add(item, []*syntax.Node{item})
	}
	return s.rest
}

// routeSearch collects the routes of a document.
type routeSearch struct {
	*document
	reader *syntax.Reader
	rest   *contract.RESTDocument
}

func routeOf(named *syntax.Node) contract.Text {
	return contract.Text{Origin: named.KeyPlace(), Value: named.Name}
}

func (s *routeSearch) add(named *syntax.Node, items []*syntax.Node) {
	route := routeOf(named)
	if _, known := s.items[route]; known { // a callback may lead back to itself
		return
	}
	s.items[route] = items
	s.rest.Routes = append(s.rest.Routes, route)
	for _, item := range items {
		for _, operation := range operationsOf(s.follow(item)) {
			for _, callback := range s.entriesOf(s.follow(operation).Get("callbacks")) {
				s.add(callback, itemsOf(s.follow(callback)))
			}
		}
	}
}

// follow returns a reference itself if it leads nowhere. Loading the route's bodies reports that.
func (s *routeSearch) follow(n *syntax.Node) *syntax.Node {
	target, _ := s.reader.Deref(n)
	return cmp.Or(target, n)
}

// entriesOf returns the routes of a section: its own, and those that it refers to.
func (s *routeSearch) entriesOf(section *syntax.Node) []*syntax.Node {
	if section.Ref() == nil {
		return section.Members()
	}
	target, gap := s.reader.Deref(section)
	if gap != nil {
		cause := "the $ref of " + section.Name + " cannot be followed"
		s.rest.Gaps = append(s.rest.Gaps, contract.Gap{Origin: section.Ref().Place(), What: section.Name, Cause: cause})
	}
	isReference := func(n *syntax.Node) bool { return n == section.Ref() }
	return slices.DeleteFunc(slices.Concat(section.Members(), target.Members()), isReference)
}

// itemsOf returns the path items of a callback. One that cannot be followed stands for them.
func itemsOf(callback *syntax.Node) []*syntax.Node {
	if callback.Ref() != nil {
		return []*syntax.Node{callback}
	}
	return slices.DeleteFunc(slices.Clone(callback.Members()), func(n *syntax.Node) bool {
		return strings.HasPrefix(n.Name, "x-")
	})
}

var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

func operationsOf(item *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(slices.Clone(item.Members()), func(n *syntax.Node) bool {
		return !slices.Contains(methods, n.Name)
	})
}
