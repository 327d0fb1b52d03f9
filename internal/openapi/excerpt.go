package openapi

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

type object = map[string]any

// partKey is the extension by which a loaded schema leads back to its node.
const partKey = "x-contract-gate-part"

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
	// references holds the $ref of each part that is listed.
	references map[listing]string
	// parts holds the nodes that partKey names, and ready the shapes of those that are no OpenAPI.
	parts map[string]*syntax.Node
	ready map[string]*contract.Shape
}

type listing struct {
	part    *syntax.Node
	section string
}

func (d *document) newExcerpt() *excerpt {
	return &excerpt{
		document:   d,
		reader:     syntax.NewReader(d.tree),
		files:      map[string]map[string]object{},
		references: map[listing]string{},
		parts:      map[string]*syntax.Node{},
		ready:      map[string]*contract.Shape{},
	}
}

// refer lists a part among its file's components, and returns a reference to it.
func (e *excerpt) refer(part *syntax.Node, section string, outline func(*syntax.Node) any) object {
	key := listing{part, section}
	if e.references[key] == "" {
		file, name := "/"+part.File.Path, strconv.Itoa(len(e.references))
		location := url.URL{Path: file, Fragment: "/components/" + section + "/" + name}
		e.references[key] = location.String()
		if e.files[file] == nil {
			e.files[file] = map[string]object{"schemas": {}, "requestBodies": {}}
		}
		e.files[file][section][name] = outline(part)
	}
	return object{"$ref": e.references[key]}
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
				parameters = append(parameters, bodyParameter(e.schema(parameter.Get("schema"))))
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
		return e.refer(target, "requestBodies", e.requestBody)
	}
	return object{"content": eachMember(n.Get("content"), func(media *syntax.Node) any {
		return object{"schema": e.schema(media.Get("schema"))}
	})}
}

// schema returns the keywords of a schema that say which fields it has.
func (e *excerpt) schema(n *syntax.Node) any {
	if !n.Is(syntax.Map) {
		return object{}
	}
	outline := object{}
	if n.Get("required").Is(syntax.List) {
		outline["required"] = n.Get("required").Scalars()
	}
	if n.Get("properties") != nil {
		outline["properties"], outline[partKey] = eachMember(n.Get("properties"), e.schema), e.number(n)
	}
	if n.Get("items").Is(syntax.Map) {
		outline["items"] = e.schema(n.Get("items"))
	}
	lists := map[string][]any{}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		for _, entry := range n.Get(keyword).Elements() {
			lists[keyword] = append(lists[keyword], e.schema(entry))
		}
	}
	if n.Ref() != nil {
		if len(outline)+len(lists) == 0 {
			return e.reference(n)
		}
		lists["allOf"] = append(lists["allOf"], e.reference(n)) // 3.0 would drop the keywords beside it
	}
	for keyword, list := range lists {
		outline[keyword] = list
	}
	return outline
}

func (e *excerpt) reference(n *syntax.Node) object {
	location, _, _ := strings.Cut(n.Ref().Text, "#")
	if schema.ByExtension(location) != nil {
		compiler := e.schemas.Compiler(e.reader, syntax.NewReader(e.tree), n.File)
		return e.standIn(compiler.Compile(n, "").Shape())
	}
	target, gap := e.reader.Resolve(n.Ref())
	if gap != nil {
		return e.unread()
	}
	return e.refer(target, "schemas", e.schema)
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
