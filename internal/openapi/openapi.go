// Package openapi finds the routes of an OpenAPI document.
package openapi

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// Read returns the paths, webhooks and callbacks of a document. What is wrong with it as OpenAPI
// is not this program's business.
func Read(reader *syntax.Reader, root *syntax.Node) *contract.RESTDocument {
	rest := &contract.RESTDocument{Origin: cmp.Or(root.Get("openapi"), root.Get("swagger"), root).Place(), Title: root.At("info", "title").Scalar()}
	get := func(n *syntax.Node, path ...string) *syntax.Node {
		for _, step := range path {
			n, _ = reader.Deref(n.Get(step))
		}
		return n
	}
	add := func(holder *syntax.Node, name string) {
		rest.Routes = append(rest.Routes, contract.Text{Origin: holder.Get(name).KeyPlace(), Value: name})
	}
	for _, section := range []string{"paths", "webhooks", "x-webhooks"} {
		routes := get(root, section)
		for _, name := range routes.Names() {
			add(routes, name)
			item := get(routes, name)
			operations := pathItem(item).Operations()
			for _, method := range slices.Sorted(maps.Keys(operations)) {
				for _, callback := range slices.Sorted(maps.Keys(operations[method].Callbacks)) {
					add(get(item, strings.ToLower(method), "callbacks"), callback)
				}
			}
		}
	}
	return rest
}

// pathItem has kin-openapi read a path item without its schemas, which are most of a document and
// may be in a dialect that it refuses. It follows no reference, so it reaches no disk or network.
func pathItem(item *syntax.Node) *openapi3.PathItem {
	outline := map[string]any{}
	for _, operation := range item.Members() {
		if callbacks := operation.Get("callbacks"); callbacks.Is(syntax.Map) {
			named := map[string]any{}
			for _, name := range callbacks.Names() {
				named[name] = map[string]any{}
			}
			outline[operation.Name] = map[string]any{"callbacks": named}
		}
	}
	var parsed openapi3.PathItem
	if text, err := json.Marshal(outline); err != nil || parsed.UnmarshalJSON(text) != nil {
		return &openapi3.PathItem{}
	}
	return &parsed
}
