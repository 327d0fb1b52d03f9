package jsonschema

import (
	"maps"
	"slices"

	"pgregory.net/rapid"
)

type object = map[string]any

// The generators draw from small pools, so that schemas and values often meet.
var (
	someKeys     = []string{"a", "b", "c", "x-1"}
	someNumbers  = []any{-1, 0, 1, 2, 3, 6, 0.5, 2.5}
	someScalars  = slices.Concat(someNumbers, []any{nil, true, false, "", "a", "b", "ab", "abc", "7", "x-1", "é", "2025-01-31", "192.0.2.1"})
	someTypes    = []string{"object", "string", "integer", "number", "array", "boolean", "null"}
	somePatterns = []string{"^a", "b$", "^x-", "^[a-c]+$", `\d`, "^.$", "^(?!a$)", `^(?=.*b)(?!.*c)\w+$`}
)

func pick[T any](t *rapid.T, options ...T) T { return rapid.SampledFrom(options).Draw(t, "option") }

func upTo(t *rapid.T, most int) int { return rapid.IntRange(0, most).Draw(t, "count") }

func several[T comparable](t *rapid.T, pool []T) []T {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(pool), 1, 3, rapid.ID).Draw(t, "several")
}

func drawValue(t *rapid.T, depth int) any {
	switch kind := upTo(t, 3); {
	case depth > 0 && kind < 2:
		value := object{}
		for range upTo(t, 3) {
			value[pick(t, someKeys...)] = drawValue(t, depth-1)
		}
		return value
	case depth > 0 && kind == 2:
		items := []any{}
		for range upTo(t, 3) {
			items = append(items, drawValue(t, depth-1))
		}
		return items
	}
	return pick(t, someScalars...)
}

// schemaGenerator draws schemas of draft 7 or 2020-12.
type schemaGenerator struct {
	*rapid.T
	dialect Dialect
}

func newSchemaGenerator(t *rapid.T) schemaGenerator {
	return schemaGenerator{t, pick(t, Draft7, Draft2020)}
}

const schemaDepth = 3

func (g schemaGenerator) schema(depth int) object {
	s := object{}
	for range 1 + upTo(g.T, 2) {
		g.addKeyword(s, depth)
	}
	return s
}

// member draws the schema of a field or an item, which may refer to the root without looping.
func (g schemaGenerator) member(depth int) any {
	switch upTo(g.T, 11) {
	case 5:
		return object{"$ref": "#"}
	case 6, 7:
		return pick(g.T, false, true)
	}
	return g.schema(depth - 1)
}

func (g schemaGenerator) addKeyword(s object, depth int) {
	if depth > 0 && upTo(g.T, 2) < 2 {
		g.addApplicator(s, depth)
		return
	}
	switch name := pick(g.T, "type", "required", "enum", "const", "bound", "size", "multipleOf", "pattern", "format", "uniqueItems", "constants"); name {
	case "constants":
		s[pick(g.T, "oneOf", "anyOf")] = g.constants()
	case "type":
		s[name] = several(g.T, someTypes)
	case "required":
		s[name] = several(g.T, someKeys)
	case "enum":
		s[name] = several(g.T, someScalars)
	case "const":
		s[name] = drawValue(g.T, upTo(g.T, 1))
	case "bound":
		s[pick(g.T, "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")] = pick(g.T, someNumbers...)
	case "size":
		s[pick(g.T, "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")] = upTo(g.T, 3)
	case "multipleOf":
		s[name] = pick(g.T, 2, 3, 0.5)
	case "pattern":
		s[name] = pick(g.T, somePatterns...)
	case "format":
		s[name] = pick(g.T, "date", "ipv4", "uuid")
	default:
		s[name] = true
	}
}

// constants draws the branches of a union that is mostly an enum. They may overlap, or fit nothing.
func (g schemaGenerator) constants() (branches []any) {
	for range 2 + upTo(g.T, 3) {
		branch := pick(g.T, object{"const": drawValue(g.T, upTo(g.T, 1))}, object{"enum": several(g.T, someScalars)})
		switch upTo(g.T, 7) {
		case 5:
			branch["type"] = several(g.T, someTypes)
		case 6:
			branch = object{"type": pick(g.T, "null", "string")}
		}
		branches = append(branches, branch)
	}
	return branches
}

func (g schemaGenerator) addApplicator(s object, depth int) {
	names := []string{"properties", "oneOf", "anyOf", "allOf", "if", "not", "additionalProperties", "patternProperties", "items", "contains", "propertyNames"}
	if g.dialect == Draft2020 {
		names = append(names, "unevaluatedProperties", "unevaluatedItems", "prefixItems", "dependentSchemas", "dependentRequired")
	} else {
		names = append(names, "dependencies")
	}
	switch name := pick(g.T, names...); name {
	case "properties":
		fields := object{}
		for _, key := range several(g.T, someKeys) {
			fields[key] = g.member(depth)
		}
		s[name] = fields
	case "oneOf", "anyOf", "allOf", "prefixItems":
		var subs []any
		for range 1 + upTo(g.T, 2) {
			subs = append(subs, g.schema(depth-1))
		}
		s[name] = subs
	case "if":
		s[name], s[pick(g.T, "then", "else")] = g.schema(depth-1), g.schema(depth-1)
	case "not", "propertyNames":
		s[name] = g.schema(depth - 1)
	case "patternProperties":
		s[name] = object{pick(g.T, somePatterns...): g.member(depth)}
	case "dependencies", "dependentSchemas":
		s[name] = object{pick(g.T, someKeys...): g.schema(depth - 1)}
	case "dependentRequired":
		s[name] = object{pick(g.T, someKeys...): several(g.T, someKeys)}
	default:
		s[name] = g.member(depth)
	}
}

// mapSubschemas returns a copy of a schema in which each direct subschema has been replaced.
func mapSubschemas(s object, replace func(object) object) object {
	one := func(value any) any {
		if sub, ok := value.(object); ok && sub["$ref"] == nil {
			return replace(sub)
		}
		return value
	}
	out := maps.Clone(s)
	for _, name := range slices.Sorted(maps.Keys(s)) {
		switch keywordSpecs[name].form {
		case aSchema, aSchemaOrTuple:
			out[name] = one(s[name])
		case aSchemaList:
			subs, _ := s[name].([]any)
			subs = slices.Clone(subs)
			for i := range subs {
				subs[i] = one(subs[i])
			}
			out[name] = subs
		case aSchemaMap, aPatternMap, aDependencyMap:
			subs, _ := s[name].(object)
			subs = maps.Clone(subs)
			for _, key := range slices.Sorted(maps.Keys(subs)) {
				subs[key] = one(subs[key])
			}
			out[name] = subs
		default:
		}
	}
	return out
}

// edited returns a schema with a few keywords added or dropped, at any depth.
func (g schemaGenerator) edited(s object) object {
	s = mapSubschemas(s, func(sub object) object {
		if upTo(g.T, 1) == 0 {
			return g.edited(sub)
		}
		return sub
	})
	switch upTo(g.T, 3) {
	case 0:
		g.addKeyword(s, 1)
	case 1:
		if len(s) > 0 {
			delete(s, pick(g.T, slices.Sorted(maps.Keys(s))...))
		}
	}
	return s
}

// rewritten returns the same schema in other words. It adds the parts that it moves to definitions.
func (g schemaGenerator) rewritten(s, definitions object) object {
	s = mapSubschemas(s, func(sub object) object { return g.rewritten(sub, definitions) })
	switch upTo(g.T, 5) {
	case 0:
		name := "part" + encoded(g.T, len(definitions))
		definitions[name] = s
		return object{"$ref": "#/definitions/" + name}
	case 1:
		return object{"allOf": []any{s}, "description": "wrapped"}
	case 2:
		for _, name := range []string{"oneOf", "anyOf", "allOf"} {
			if subs, ok := s[name].([]any); ok {
				slices.Reverse(subs)
			}
		}
	case 3:
		if name := pick(g.T, "type", "required", "enum", "pattern", "not"); s[name] != nil && s["allOf"] == nil {
			s["allOf"] = []any{object{name: s[name]}}
			delete(s, name)
		}
	case 4:
		if value, ok := s["const"]; ok && s["enum"] == nil {
			s["enum"] = []any{value}
			delete(s, "const")
		} else if values, ok := s["enum"].([]any); ok && s["oneOf"] == nil {
			var branches []any
			for _, value := range values {
				branches = append(branches, object{"const": value, "title": "a value"})
			}
			s["oneOf"] = branches
			delete(s, "enum")
		}
	}
	return s
}
