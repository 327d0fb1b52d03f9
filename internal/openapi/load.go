package openapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// request is a route's operation that may have a body.
type request struct {
	route           contract.Text
	method          string
	item, operation *syntax.Node
}

type bodiesByRoute = map[contract.Text][]contract.RequestBody

// bodies is contract.RESTDocument.Bodies.
func (d *document) bodies(routes []contract.Text, sought func(field string) bool) bodiesByRoute {
	found := bodiesByRoute{}
	s := newSieve(d.tree, sought)
	var requests []request
	for _, route := range routes {
		follow := func(n *syntax.Node) *syntax.Node {
			target, gap := s.reader.Deref(n)
			if gap != nil {
				found[route] = append(found[route], contract.RequestBody{Origin: gap.Origin, Shape: unreadShape()})
			}
			return target
		}
		for _, entry := range d.items[route] {
			item := follow(entry)
			for _, method := range operationsOf(item) {
				operation := follow(method)
				holders := []*syntax.Node{operation.Get("requestBody")}
				if d.swagger {
					holders = []*syntax.Node{operation.Get("parameters"), item.Get("parameters")}
				}
				if s.keeps(holders...) {
					requests = append(requests, request{route, method.Name, item, operation})
				}
			}
		}
	}
	d.loadBodies(requests, found)
	return found
}

// loadBodies adds the bodies of some requests to those that were found. Each request is loaded under
// a path of its own, since Swagger 2 has no place for webhooks and callbacks.
func (d *document) loadBodies(requests []request, found bodiesByRoute) {
	e := d.newExcerpt()
	paths, places := object{}, make([]contract.Origin, len(requests))
	for i, r := range requests {
		outline, at := e.operation(r.item, r.operation)
		if outline != nil {
			paths[pathOf(i)], places[i] = object{"post": outline}, at
		}
	}
	if len(paths) == 0 {
		return
	}
	loaded, err := e.load(paths)
	if err != nil && len(requests) > 1 { // a fault in one must not hide the others
		d.loadBodies(requests[:len(requests)/2], found)
		d.loadBodies(requests[len(requests)/2:], found)
		return
	}
	shapes := newShapes(e)
	for i, r := range requests {
		body := contract.RequestBody{Origin: places[i], Method: strings.ToUpper(r.method)}
		switch {
		case !body.Known():
			continue
		case err != nil:
			body.Shape, body.Refusal = unreadShape(), err.Error()
		default:
			body.Shape = shapes.ofBody(loaded.Paths.Value(pathOf(i)).Post.RequestBody)
		}
		found[r.route] = append(found[r.route], body)
	}
}

func pathOf(request int) string { return "/" + strconv.Itoa(request) }

// load has kin-openapi read some paths and resolve their references.
func (e *excerpt) load(paths object) (loaded *openapi3.T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			loaded, err = nil, fmt.Errorf("the OpenAPI loader failed: %v", cause)
		}
	}()
	loader := openapi3.NewLoader()
	loader.ReadFromURIFunc = e.read // the default reads the disk and the network
	root := &url.URL{Path: "/"}
	data, err := json.Marshal(object{"paths": paths})
	if err != nil {
		return nil, err
	}
	if !e.swagger {
		return loader.LoadFromDataWithPath(data, root)
	}
	var older openapi2.T
	err = json.Unmarshal(data, &older)
	if err != nil {
		return nil, err
	}
	return openapi2conv.ToV3WithLoader(&older, loader, root)
}

// read gives kin-openapi the excerpt of a file of the revision, and nothing else.
func (e *excerpt) read(_ *openapi3.Loader, location *url.URL) ([]byte, error) {
	components := e.files[location.Path]
	if components == nil {
		return nil, fmt.Errorf("%s is no file of the revision", location)
	}
	if e.texts[location.Path] != nil { // it asks again for each reference
		return e.texts[location.Path], nil
	}
	text, err := json.Marshal(object{"components": components})
	e.texts[location.Path] = text
	return text, err
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
