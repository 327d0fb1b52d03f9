package openapi

import (
	"math"
	"net/url"
	"strconv"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

type object = map[string]any

// partKey is the extension by which a loaded schema leads back to its node.
const partKey = "x-contract-gate-part"

// maxDepth is how many fields deep references are followed: a batch, its envelopes' data, and an
// object in that. In a large API, any further would reach most of the schemas.
const maxDepth = 3

// excerpt is what kin-openapi gets to read: of each file, the parts that some request bodies reach.
// So a large document costs little, and a fault in the rest of it does not matter.
//
// Each part that is referred to is listed under its file's components. Anywhere else kin-openapi
// decodes it anew for each reference, which takes exponential time where schemas share others.
type excerpt struct {
	*document
	reader *syntax.Reader
	// files holds the components of each file, by the path of its URL and their section.
	files map[string]map[string]object
	// texts holds the files that kin-openapi has read.
	texts map[string][]byte
	// listed holds the parts that are among the components.
	listed map[listing]*component
	// parts holds the nodes that partKey names, and ready the shapes of those that are no OpenAPI.
	parts map[string]*syntax.Node
	ready map[string]*contract.Shape
}

type listing struct {
	part    *syntax.Node
	section string
}

type component struct {
	name string
	// depth is the least at which it was reached.
	depth int
}

func (d *document) newExcerpt() *excerpt {
	return &excerpt{
		document: d,
		reader:   syntax.NewReader(d.tree),
		files:    map[string]map[string]object{},
		texts:    map[string][]byte{},
		listed:   map[listing]*component{},
		parts:    map[string]*syntax.Node{},
		ready:    map[string]*contract.Shape{},
	}
}

// refer lists a part among its file's components, and returns a reference to it. The depth is the
// number of fields that lead to it.
func (e *excerpt) refer(part *syntax.Node, section string, depth int, outline func() any) object {
	file := "/" + part.File.Path
	if e.files[file] == nil {
		e.files[file] = map[string]object{"schemas": {}, "requestBodies": {}}
	}
	c := e.listed[listing{part, section}]
	if c == nil {
		c = &component{name: strconv.Itoa(len(e.listed)), depth: math.MaxInt}
		e.listed[listing{part, section}] = c
	}
	if depth < c.depth { // from here, more of it is within reach
		c.depth = depth
		e.files[file][section][c.name] = outline()
	}
	location := url.URL{Path: file, Fragment: "/components/" + section + "/" + c.name}
	return object{"$ref": location.String()}
}

// operation returns an operation with only its request body, and the place of that. It returns nil
// for one that has none.
func (e *excerpt) operation(item, operation *syntax.Node) (object, contract.Origin) {
	if e.swagger {
		return e.swaggerOperation(item, operation)
	}
	body := operation.Get("requestBody")
	if body == nil || body.Is(syntax.Null) {
		return nil, contract.Origin{}
	}
	return object{"requestBody": e.requestBody(body)}, body.KeyPlace()
}

// swaggerOperation is operation for Swagger 2, where the body is a parameter that the path may state.
func (e *excerpt) swaggerOperation(item, operation *syntax.Node) (object, contract.Origin) {
	for _, list := range []*syntax.Node{operation.Get("parameters"), item.Get("parameters")} {
		var parameters []object
		unread := false
		for _, entry := range list.Elements() {
			parameter, gap := e.reader.Deref(entry)
			unread = unread || gap != nil
			switch parameter.Get("in").Scalar() {
			case "body":
				parameters = append(parameters, bodyParameter(e.schema(parameter.Get("schema"), 0)))
			case "formData":
				name, required := parameter.Get("name").Scalar(), parameter.Get("required").True()
				parameters = append(parameters, object{"in": "formData", "name": name, "required": required})
			}
		}
		if parameters == nil && unread {
			parameters = append(parameters, bodyParameter(e.unread()))
		}
		if parameters != nil {
			return object{"parameters": parameters}, list.KeyPlace()
		}
	}
	return nil, contract.Origin{}
}

func bodyParameter(schema any) object { return object{"in": "body", "name": "body", "schema": schema} }

func (e *excerpt) requestBody(n *syntax.Node) any {
	if !n.Is(syntax.Map) {
		return n.Value() // for kin-openapi to refuse
	}
	if n.Ref() != nil {
		target, gap := e.reader.Resolve(n.Ref())
		if gap != nil {
			return object{"content": object{"*/*": object{"schema": e.unread()}}}
		}
		return e.refer(target, "requestBodies", 0, func() any { return e.requestBody(target) })
	}
	return object{"content": eachMember(n.Get("content"), func(media *syntax.Node) any {
		return object{"schema": e.schema(media.Get("schema"), 0)}
	})}
}

// schema returns the keywords of a schema that say which fields it has.
func (e *excerpt) schema(n *syntax.Node, depth int) any {
	if !n.Is(syntax.Map) {
		return object{}
	}
	outline := object{}
	if n.Get("required").Is(syntax.List) {
		outline["required"] = n.Get("required").Scalars()
	}
	if n.Get("readOnly").True() {
		outline["readOnly"] = true
	}
	if n.Get("properties") != nil {
		field := func(member *syntax.Node) any { return e.schema(member, depth+1) }
		outline["properties"] = eachMember(n.Get("properties"), field)
		outline[partKey] = e.number(n)
	}
	if n.Get("items").Is(syntax.Map) {
		outline["items"] = e.schema(n.Get("items"), depth)
	}
	lists := map[string][]any{}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		for _, entry := range n.Get(keyword).Elements() {
			lists[keyword] = append(lists[keyword], e.schema(entry, depth))
		}
	}
	if n.Ref() != nil {
		if len(outline)+len(lists) == 0 {
			return e.reference(n, depth)
		}
		lists["allOf"] = append(lists["allOf"], e.reference(n, depth)) // 3.0 would drop the keywords beside it
	}
	for keyword, list := range lists {
		outline[keyword] = list
	}
	return outline
}

func (e *excerpt) reference(n *syntax.Node, depth int) object {
	if depth > maxDepth {
		return e.unread()
	}
	if isOfAnotherLanguage(n.Ref()) {
		compiler := e.schemas.Compiler(e.reader, syntax.NewReader(e.tree), n.File)
		return e.standIn(compiler.Compile(n, "").Shape())
	}
	target, gap := e.reader.Resolve(n.Ref())
	if gap != nil {
		return e.unread()
	}
	return e.refer(target, "schemas", depth, func() any { return e.schema(target, depth) })
}

// standIn returns a schema that stands for a shape which kin-openapi cannot work out.
func (e *excerpt) standIn(shape *contract.Shape) object {
	name := "shape " + strconv.Itoa(len(e.ready))
	e.ready[name] = shape
	return object{partKey: name}
}

func (e *excerpt) unread() object { return e.standIn(unreadShape()) }

func (e *excerpt) number(n *syntax.Node) string {
	name := strconv.Itoa(len(e.parts))
	e.parts[name] = n
	return name
}

// eachMember outlines the members of a mapping. Any other value is left for kin-openapi to refuse.
func eachMember(n *syntax.Node, outline func(*syntax.Node) any) any {
	if n != nil && !n.Is(syntax.Map) {
		return n.Value()
	}
	members := object{}
	for _, member := range n.Members() {
		members[member.Name] = outline(member)
	}
	return members
}
