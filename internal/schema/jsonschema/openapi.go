package jsonschema

import (
	"context"
	"encoding/json"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// checkOpenAPI reports what JSON Schema allows and OpenAPI 3.0 does not, such as an array without
// items. Each subschema gets its own turn, so that a fault is reported where it stands.
func (c *Compiler) checkOpenAPI(n *node) {
	if len(n.flaws) > 0 || !n.at.Is(syntax.Map) || n.at.Ref() != nil {
		return
	}
	own := map[string]any{}
	for _, name := range []string{"type", "readOnly", "writeOnly"} {
		if member := n.at.Get(name); member != nil {
			own[name] = member.Value()
		}
	}
	if n.get(kwItems) != nil {
		own["items"] = map[string]any{}
	}
	var schema openapi3.Schema
	text, err := json.Marshal(own)
	if err == nil {
		err = schema.UnmarshalJSON(text)
	}
	if err == nil {
		err = schema.Validate(context.Background())
	}
	if err != nil {
		c.reader.ReportWithHelp(n.at.Problem(contract.InvalidSchema, "openapi", "not an OpenAPI 3.0 schema: %v", err),
			"correct the schema, or name another schemaFormat")
	}
}
