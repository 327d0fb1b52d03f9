package schema

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/schema/jsonschema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// MentionsSchema is the quick look for a file that SaysItIsSchema.
func MentionsSchema(text []byte) bool {
	return jsonschema.MentionsMetaSchema(text) || jsonschema.MentionsIdentity(text)
}

// SaysItIsSchema reports whether the top of a file names a meta-schema, or gives a schema an ID.
func SaysItIsSchema(root *syntax.Node) bool {
	metaSchema := root.Get("$schema").Scalar()
	if jsonschema.MentionsMetaSchema([]byte(metaSchema)) {
		return true
	}
	// Serializers number their objects with $id, but do not give them a URL or a path.
	isAddress := strings.ContainsAny(root.Get("$id").Scalar(), ":/") || jsonschema.SelfID(root) != ""
	return HasID(root) && (IsSurelySchema(root) || isAddress && LooksLikeSchema(root) && !holdsData(root))
}

// HasID reports whether the top of a file states an ID as a schema does.
func HasID(root *syntax.Node) bool {
	return root.Get("$id").Is(syntax.String) || jsonschema.SelfID(root) != ""
}

var metaSchemaInText = regexp.MustCompile(`\$schema["']?\s*:\s*["']?https?://[^\s"']*`)

// StatesMetaSchema is SaysItIsSchema for a text that does not parse.
func StatesMetaSchema(text []byte) bool {
	return slices.ContainsFunc(metaSchemaInText.FindAll(text, -1), jsonschema.MentionsMetaSchema)
}

// LooksLikeSchema tells a schema without $schema from the samples and settings that lie beside it.
func LooksLikeSchema(root *syntax.Node) bool {
	stated := root.Get("type")
	for _, name := range append(stated.Scalars(), stated.Scalar()) {
		if slices.Contains([]string{"object", "array", "string", "number", "integer", "boolean"}, name) {
			return true
		}
	}
	combines := slices.ContainsFunc([]string{"allOf", "anyOf", "oneOf", "enum"}, func(key string) bool {
		return root.Get(key).Is(syntax.List)
	})
	return combines || stated == nil && root.Get("properties").Is(syntax.Map) || HoldsOnlyDefinitions(root)
}

// IsSurelySchema is LooksLikeSchema for a value where data is as likely as a schema. Data may have a
// type or properties too, but beside keys that are no keywords, and with plain values in them.
func IsSurelySchema(n *syntax.Node) bool {
	properties := n.Get("properties").Members()
	switch {
	case Claimed(n) || HoldsOnlyDefinitions(n) || 2*countFunc(properties, constrains) > len(properties):
		return true
	case holdsData(n):
		return false
	}
	return constrains(n) && (HasOnlyKeywords(n) || nestsSchemas(n))
}

// MayBeSchema is LooksLikeSchema for a file that the user has listed, where any constraint will do.
func MayBeSchema(root *syntax.Node) bool {
	isConstraint := func(key string) bool { return jsonschema.IsKeyword(key) && !slices.Contains(everydayKeywords, key) }
	onlyConstrains := HasOnlyKeywords(root) && slices.ContainsFunc(root.Names(), isConstraint)
	return constrains(root) || root.Get("required").Is(syntax.List) || onlyConstrains
}

// everydayKeywords are as common in samples and in the pieces of a document as in schemas.
var everydayKeywords = []string{
	"$schema", "$id", "$comment", "title", "description", "default", "examples", "deprecated", "type", "format", "items",
}

// holdsData reports whether a value's properties are all plain values.
func holdsData(n *syntax.Node) bool {
	properties := n.Get("properties").Members()
	return len(properties) > 0 && countFunc(properties, isMapping) == 0
}

// nestsSchemas reports whether a value has a schema where only a schema has one.
func nestsSchemas(n *syntax.Node) bool {
	nested := []*syntax.Node{n.Get("items"), n.Get("additionalProperties")}
	for _, key := range []string{"allOf", "anyOf", "oneOf"} {
		if n.Get(key).Is(syntax.List) {
			nested = append(nested, n.Get(key).Items...)
		}
	}
	return slices.ContainsFunc(nested, func(each *syntax.Node) bool { return isMapping(each) && constrains(each) })
}

func isMapping(n *syntax.Node) bool { return n.Is(syntax.Map) }

// constrains reports whether a value has a key by which a schema limits what it accepts.
func constrains(n *syntax.Node) bool {
	return n.Ref() != nil || n.Get("const") != nil || LooksLikeSchema(n)
}

// HasOnlyKeywords reports whether a value has no key that a schema lacks. It takes "id" for data,
// where it is far more common than in a schema.
func HasOnlyKeywords(n *syntax.Node) bool {
	return !slices.ContainsFunc(n.Names(), func(key string) bool {
		known := jsonschema.IsKeyword(key) || key == "self" || strings.HasPrefix(key, "x-")
		return !known || key == "id"
	})
}

func countFunc(nodes []*syntax.Node, test func(*syntax.Node) bool) (count int) {
	for _, n := range nodes {
		if test(n) {
			count++
		}
	}
	return count
}

var statesType = regexp.MustCompile(`^["']?\s*:\s*["'\[\s]*(object|array|string|number|integer|boolean|record)\b`)

// MentionsKeywords is the quick look for a text in which some value IsSurelySchema.
func MentionsKeywords(text []byte) bool {
	const longestType = 64
	if syntax.HasKey(text, "$ref") || syntax.HasKey(text, "properties") {
		return true
	}
	for rest := range bytes.SplitSeq(text, []byte("type")) {
		if statesType.Match(rest[:min(len(rest), longestType)]) {
			return true
		}
	}
	return false
}
