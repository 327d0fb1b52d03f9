package schema

import (
	"slices"
	"strings"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// The media types of JSON Schema and its variants.
const (
	asyncAPIType   = "application/vnd.aai.asyncapi"
	jsonSchemaType = "application/schema"
	openAPIType    = "application/vnd.oai.openapi"
)

var drafts = map[string]jsonschema.Dialect{
	"draft-04": jsonschema.Draft4,
	"draft-06": jsonschema.Draft6,
	"2019-09":  jsonschema.Draft2019,
	"2020-12":  jsonschema.Draft2020,
}

func dialectOf(format string) jsonschema.Dialect {
	_, parameters, _ := strings.Cut(strings.ToLower(format), ";")
	switch mediaType, _, _ := strings.Cut(mediaTypeOf(format), "+"); mediaType {
	case jsonSchemaType:
		for version, dialect := range drafts {
			if strings.HasSuffix(parameters, version) {
				return dialect
			}
		}
		return jsonschema.Draft7
	case openAPIType:
		if strings.Contains(parameters, "=3.1") {
			return jsonschema.Draft2020
		}
		return jsonschema.OpenAPI
	}
	return jsonschema.AsyncAPI
}

// sharedFile compiles the schemas of a file once for all the documents that use it.
type sharedFile struct {
	mu       sync.Mutex
	reader   *syntax.Reader
	compiler *jsonschema.Compiler
}

func (c *Compiler) jsonSchema(at *syntax.Node, t trail, format string) contract.Schema {
	dialect := dialectOf(format)
	if t.foreign == nil || c.extendsOthers || dialect >= jsonschema.Draft2019 { // there, what stands beside a $ref counts
		return c.json.Compile(at, dialect)
	}
	shared := c.library.shared.Get(t.foreign.File, func() *sharedFile {
		reader := syntax.NewReader(c.library.tree)
		return &sharedFile{reader: reader, compiler: jsonschema.NewCompiler(reader)}
	})
	if !slices.Contains(c.sharing, shared) {
		c.sharing = append(c.sharing, shared)
	}
	shared.mu.Lock()
	defer shared.mu.Unlock()
	return shared.compiler.Compile(t.foreign, dialect)
}

func (*Library) jsonSchemaDefinitions(reader *syntax.Reader, root *syntax.Node) []*contract.Definition {
	compiler := jsonschema.NewCompiler(reader)
	all := []*contract.Definition{{
		ID:       jsonschema.ID(root),
		Schema:   compiler.Compile(root, jsonschema.Draft7),
		Promised: true,
	}}
	library := HoldsOnlyDefinitions(root)
	for _, member := range definitionsIn(root) {
		schema := compiler.Compile(member, jsonschema.Draft7)
		all = append(all, &contract.Definition{Name: member.Name, ID: member.Name, Schema: schema, Promised: library})
	}
	return all
}

func definitionsIn(root *syntax.Node) []*syntax.Node {
	return slices.Concat(root.Get("definitions").Members(), root.Get("$defs").Members())
}

// describingKeywords are those by which the top of a file describes a message.
var describingKeywords = []string{
	"$ref", "properties", "patternProperties", "additionalProperties", "required", "items", "prefixItems",
	"allOf", "anyOf", "oneOf", "not", "if", "enum", "const",
}

// HoldsOnlyDefinitions reports whether a file lists definitions and describes no message itself.
func HoldsOnlyDefinitions(root *syntax.Node) bool {
	describes := slices.ContainsFunc(describingKeywords, func(keyword string) bool {
		value := root.Get(keyword)
		saysNothing := keyword == "additionalProperties" && value.Is(syntax.Bool) ||
			(keyword == "properties" || keyword == "required") && value != nil && len(value.Items) == 0
		return value != nil && !saysNothing
	})
	stated := root.Get("type")
	return !describes && (stated == nil || stated.Scalar() == "object") && len(definitionsIn(root)) > 0
}

// HasFormat reports whether a text has a format such as uri.
func HasFormat(format, text string) bool { return jsonschema.HasFormat(format, text) }
