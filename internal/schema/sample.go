package schema

import (
	"slices"

	"github.com/contract-gate/contract-gate/internal/schema/jsonschema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// IsSample reports whether a value is an event that only happens to have a `properties` map. Any
// other sign of a schema speaks against it, so that a malformed schema is still reported.
func IsSample(n *syntax.Node) bool {
	properties := n.Get("properties")
	if !properties.Is(syntax.Map) || n.Get("type") != nil || HasOnlyKeywords(n) || Claimed(n) {
		return false
	}
	isConstraint := func(key string) bool {
		return jsonschema.IsKeyword(key) && key != "properties" && key != "id" && !slices.Contains(everydayKeywords, key)
	}
	values := properties.Members()
	allNested := len(values) > 0 && countFunc(values, isMapping) == len(values)
	return !allNested && !slices.ContainsFunc(n.Names(), isConstraint) && !slices.ContainsFunc(values, describesField)
}

// describesField reports whether the value of a property is a schema, or a type's name in place of one.
func describesField(n *syntax.Node) bool {
	if isMapping(n) {
		return constrains(n) || len(n.Items) > 0 && HasOnlyKeywords(n)
	}
	return statesType.MatchString(":" + n.Scalar())
}
