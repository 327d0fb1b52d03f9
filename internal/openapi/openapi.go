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
	rest := &contract.RESTDocument{
		Origin: cmp.Or(root.Get("openapi"), root.Get("swagger"), root).Place(),
		Title:  root.At("info", "title").Scalar(),
		Bodies: d.bodies,
	}
	reader := syntax.NewReader(tree)
	follow := func(n *syntax.Node) *syntax.Node {
		target, _ := reader.Deref(n)
		return cmp.Or(target, n)
	}
	var add func(named *syntax.Node, items []*syntax.Node)
	add = func(named *syntax.Node, items []*syntax.Node) {
		route := contract.Text{Origin: named.KeyPlace(), Value: named.Name}
		if _, known := d.items[route]; known { // a callback may lead back to itself
			return
		}
		d.items[route] = items
		rest.Routes = append(rest.Routes, route)
		for _, item := range items {
			for _, operation := range operationsOf(follow(item)) {
				for _, callback := range follow(operation.Get("callbacks")).Members() {
					add(callback, itemsOf(follow(callback)))
				}
			}
		}
	}
	for _, section := range []string{"paths", "webhooks", "x-webhooks"} {
		for _, item := range follow(root.Get(section)).Members() {
			add(item, []*syntax.Node{item})
		}
	}
	return rest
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
