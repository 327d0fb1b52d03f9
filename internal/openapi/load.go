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
)

// request is a route's operation that has a body.
type request struct {
	route contract.Text
	body  contract.RequestBody
}

// bodies loads the request bodies of some routes.
func (d *document) bodies(routes []contract.Text) map[contract.Text][]contract.RequestBody {
	e := d.newExcerpt()
	found := map[contract.Text][]contract.RequestBody{}
	requests, paths := e.requests(routes, found)
	if len(requests) == 0 {
		return found
	}
	loaded, err := e.load(paths)
	if err != nil && len(routes) > 1 { // a fault in one route must not hide the others
		found = d.bodies(routes[:len(routes)/2])
		maps.Copy(found, d.bodies(routes[len(routes)/2:]))
		return found
	}
	shapes := newShapes(e)
	for i, r := range requests {
		if err != nil {
			r.body.Shape, r.body.Refusal = unreadShape(), err.Error()
		} else {
			r.body.Shape = shapes.ofBody(loaded.Paths.Value(pathOf(i)).Post.RequestBody)
		}
		found[r.route] = append(found[r.route], r.body)
	}
	return found
}

// requests returns the operations of some routes that have a body, each under a path of its own,
// since Swagger 2 has no place for webhooks and callbacks. It adds what cannot be followed to unread.
func (e *excerpt) requests(routes []contract.Text, unread map[contract.Text][]contract.RequestBody) ([]request, object) {
	var requests []request
	paths := object{}
	for _, route := range routes {
		for _, entry := range e.items[route] {
			item, gap := e.reader.Deref(entry)
			if gap != nil {
				unread[route] = append(unread[route], contract.RequestBody{Origin: gap.Origin, Shape: unreadShape()})
			}
			for _, operation := range operationsOf(item) {
				outline, at := e.operation(item, operation)
				if outline != nil {
					paths[pathOf(len(requests))] = object{"post": outline}
					body := contract.RequestBody{Origin: at, Method: strings.ToUpper(operation.Name)}
					requests = append(requests, request{route, body})
				}
			}
		}
	}
	return requests, paths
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
	return json.Marshal(object{"components": components})
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
