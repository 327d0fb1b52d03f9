package jsonschema

import (
	"maps"
	"slices"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

type keywordID uint8

// The keywords that bear on a comparison. The last few assert nothing.
const (
	kwRef keywordID = iota
	kwType
	kwEnum
	kwConst
	kwMinimum
	kwExclusiveMinimum
	kwMaximum
	kwExclusiveMaximum
	kwMultipleOf
	kwMinLength
	kwMaxLength
	kwPattern
	kwFormat
	kwItems
	kwPrefixItems
	kwAdditionalItems
	kwUnevaluatedItems
	kwContains
	kwMinContains
	kwMaxContains
	kwMinItems
	kwMaxItems
	kwUniqueItems
	kwProperties
	kwPatternProperties
	kwAdditionalProperties
	kwUnevaluatedProperties
	kwPropertyNames
	kwRequired
	kwMinProperties
	kwMaxProperties
	kwDependencies
	kwAllOf
	kwAnyOf
	kwOneOf
	kwNot
	kwIf
	kwThen
	kwElse
	kwNullable
	kwDefault
	kwContentEncoding
	kwContentMediaType
	kwContentSchema
	kwExtensibleEnum
	// kwDefinitions and kwAnnotation are checked and then left out of the compiled node.
	kwDefinitions
	kwAnnotation
)

// form is what a keyword's value must be.
type form uint8

const (
	anyValue form = iota
	aString
	aBoolean
	aNumber
	aPositiveNumber
	aCount
	aList
	aNameList
	aPattern
	aTypeList
	anExclusiveBound
	aReference
	aSchema
	aSchemaList
	aSchemaMap
	aPatternMap
	aSchemaOrTuple
	aDependencyMap
)

type keywordSpec struct {
	id           keywordID
	form         form
	since, until Dialect
}

func always(id keywordID, f form) keywordSpec           { return keywordSpec{id, f, Draft4, Draft2020} }
func since(d Dialect, id keywordID, f form) keywordSpec { return keywordSpec{id, f, d, Draft2020} }

var keywordSpecs = map[string]keywordSpec{
	"$ref":                  always(kwRef, aReference),
	"$recursiveRef":         {kwRef, aReference, Draft2019, Draft2019},
	"$dynamicRef":           since(Draft2020, kwRef, aReference),
	"type":                  always(kwType, aTypeList),
	"enum":                  always(kwEnum, aList),
	"const":                 since(Draft6, kwConst, anyValue),
	"minimum":               always(kwMinimum, aNumber),
	"exclusiveMinimum":      always(kwExclusiveMinimum, anExclusiveBound),
	"maximum":               always(kwMaximum, aNumber),
	"exclusiveMaximum":      always(kwExclusiveMaximum, anExclusiveBound),
	"multipleOf":            always(kwMultipleOf, aPositiveNumber),
	"minLength":             always(kwMinLength, aCount),
	"maxLength":             always(kwMaxLength, aCount),
	"pattern":               always(kwPattern, aPattern),
	"format":                always(kwFormat, aString),
	"items":                 always(kwItems, aSchemaOrTuple),
	"prefixItems":           since(Draft2020, kwPrefixItems, aSchemaList),
	"additionalItems":       {kwAdditionalItems, aSchema, Draft4, Draft2019},
	"unevaluatedItems":      since(Draft2019, kwUnevaluatedItems, aSchema),
	"contains":              since(Draft6, kwContains, aSchema),
	"minContains":           since(Draft2019, kwMinContains, aCount),
	"maxContains":           since(Draft2019, kwMaxContains, aCount),
	"minItems":              always(kwMinItems, aCount),
	"maxItems":              always(kwMaxItems, aCount),
	"uniqueItems":           always(kwUniqueItems, aBoolean),
	"properties":            always(kwProperties, aSchemaMap),
	"patternProperties":     always(kwPatternProperties, aPatternMap),
	"additionalProperties":  always(kwAdditionalProperties, aSchema),
	"unevaluatedProperties": since(Draft2019, kwUnevaluatedProperties, aSchema),
	"propertyNames":         since(Draft6, kwPropertyNames, aSchema),
	"required":              always(kwRequired, aNameList),
	"minProperties":         always(kwMinProperties, aCount),
	"maxProperties":         always(kwMaxProperties, aCount),
	"dependencies":          always(kwDependencies, aDependencyMap), // validators keep it in later drafts
	"dependentRequired":     since(Draft2019, kwDependencies, aDependencyMap),
	"dependentSchemas":      since(Draft2019, kwDependencies, aSchemaMap),
	"allOf":                 always(kwAllOf, aSchemaList),
	"anyOf":                 always(kwAnyOf, aSchemaList),
	"oneOf":                 always(kwOneOf, aSchemaList),
	"not":                   always(kwNot, aSchema),
	"if":                    since(Draft7, kwIf, aSchema),
	"then":                  since(Draft7, kwThen, aSchema),
	"else":                  since(Draft7, kwElse, aSchema),
	"nullable":              always(kwNullable, anyValue),
	"default":               always(kwDefault, anyValue),
	"contentEncoding":       always(kwContentEncoding, aString),
	"contentMediaType":      always(kwContentMediaType, aString),
	"contentSchema":         always(kwContentSchema, aSchema),
	"x-extensible-enum":     always(kwExtensibleEnum, anyValue),
	"definitions":           always(kwDefinitions, aSchemaMap),
	"$defs":                 always(kwDefinitions, aSchemaMap),
	"title":                 always(kwAnnotation, anyValue),
	"description":           always(kwAnnotation, anyValue),
	"examples":              since(Draft6, kwAnnotation, anyValue),
	"example":               always(kwAnnotation, anyValue),
	"readOnly":              always(kwAnnotation, anyValue),
	"writeOnly":             always(kwAnnotation, anyValue),
	"deprecated":            always(kwAnnotation, anyValue),
	"discriminator":         always(kwAnnotation, anyValue),
	"externalDocs":          always(kwAnnotation, anyValue),
	"$schema":               always(kwAnnotation, anyValue),
	"$id":                   always(kwAnnotation, anyValue),
	"id":                    always(kwAnnotation, anyValue),
	"$anchor":               always(kwAnnotation, anyValue),
	"$dynamicAnchor":        always(kwAnnotation, anyValue),
	"$recursiveAnchor":      always(kwAnnotation, anyValue),
	"$vocabulary":           always(kwAnnotation, anyValue),
	"$comment":              always(kwAnnotation, anyValue),
}

// knows reports whether a dialect has a keyword.
func (d Dialect) knows(spec keywordSpec) bool { return spec.since <= d && d <= spec.until }

var keywordNames = slices.Sorted(maps.Keys(keywordSpecs))

// keyword is a well-formed keyword of a node. In a mapping of schemas, each sub's name is its key.
type keyword struct {
	id   keywordID
	at   *syntax.Node
	subs []*node
	// selection is set for the union of a discriminator's subtypes.
	selection *selection
	// implied is set where a discriminator says it, and guessed where that is all that is said of a
	// subtype's name being its value.
	implied, guessed bool
}

// sub returns the keyword's only subschema, or nil for an absent keyword.
func (k *keyword) sub() *node {
	if k == nil {
		return nil
	}
	return k.subs[0]
}

// all returns the keyword's subschemas, or none for an absent keyword.
func (k *keyword) all() []*node {
	if k == nil {
		return nil
	}
	return k.subs
}

// value returns the keyword's value, or nil for an absent keyword.
func (k *keyword) value() *syntax.Node {
	if k == nil {
		return nil
	}
	return k.at
}

// inPlace reports whether the keyword's subschemas apply to the value itself.
func (k *keyword) inPlace() bool {
	return k.id == kwRef || k.id >= kwDependencies && k.id <= kwElse
}

// IsKeyword reports whether some draft has a keyword of a name.
func IsKeyword(name string) bool {
	_, known := keywordSpecs[name]
	return known
}
