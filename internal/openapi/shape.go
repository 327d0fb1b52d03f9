package openapi

import (
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/contract-gate/contract-gate/contract"
)

// shapes turns the schemas that kin-openapi has resolved into what rules see. Only their fields,
// elements and choices are filled in.
type shapes struct {
	*excerpt
	built map[*openapi3.Schema]*contract.Shape
}

func newShapes(e *excerpt) *shapes { return &shapes{e, map[*openapi3.Schema]*contract.Shape{}} }

func unreadShape() *contract.Shape {
	shape := contract.NewShape(contract.AnyJSON)
	shape.Unread = true
	return shape
}

// ofBody returns a choice of the body's schemas, one for each media type.
func (s *shapes) ofBody(body *openapi3.RequestBodyRef) *contract.Shape {
	if body == nil || body.Value == nil {
		return unreadShape()
	}
	var schemas openapi3.SchemaRefs
	for _, mediaType := range sortedKeys(body.Value.Content) {
		schemas = append(schemas, body.Value.Content[mediaType].Schema)
	}
	return s.of(&openapi3.SchemaRef{Value: &openapi3.Schema{AnyOf: schemas}})
}

func (s *shapes) of(ref *openapi3.SchemaRef) *contract.Shape {
	if ref == nil || ref.Value == nil { // its references lead round in a loop
		return unreadShape()
	}
	if s.built[ref.Value] != nil {
		return s.built[ref.Value]
	}
	shape := contract.NewShape(contract.AnyJSON)
	s.built[ref.Value] = shape
	var required, readOnly []string
	fields := map[string]*contract.Field{}
	for _, part := range partsOf(ref, map[*openapi3.Schema]bool{}) {
		if part == nil {
			shape.Unread = true
			continue
		}
		required = append(required, part.Required...)
		readOnly = append(readOnly, readOnlyFields(part)...)
		s.addFields(part, fields)
		s.addRest(part, shape)
	}
	for _, name := range readOnly { // only a response has them
		delete(fields, name)
	}
	for _, name := range sortedKeys(fields) {
		fields[name].Required = fields[name].Required || slices.Contains(required, name)
		shape.Fields = append(shape.Fields, fields[name])
	}
	return shape
}

// partsOf returns a schema and all that it takes in through allOf, with nil for one that is unresolved.
func partsOf(ref *openapi3.SchemaRef, seen map[*openapi3.Schema]bool) []*openapi3.Schema {
	if seen[ref.Value] {
		return nil
	}
	seen[ref.Value] = true
	parts := []*openapi3.Schema{ref.Value}
	if ref.Value != nil {
		for _, included := range ref.Value.AllOf {
			parts = append(parts, partsOf(included, seen)...)
		}
	}
	return parts
}

func readOnlyFields(part *openapi3.Schema) (names []string) {
	isReadOnly := func(each *openapi3.Schema) bool { return each != nil && each.ReadOnly }
	for name, field := range part.Properties {
		if field != nil && slices.ContainsFunc(partsOf(field, map[*openapi3.Schema]bool{}), isReadOnly) {
			names = append(names, name)
		}
	}
	return names
}

func partName(part *openapi3.Schema) string {
	name, _ := part.Extensions[partKey].(string)
	return name
}

// addFields adds the fields that a part declares. Of two declarations, as of an envelope's data,
// the one that says what is inside counts.
func (s *shapes) addFields(part *openapi3.Schema, fields map[string]*contract.Field) {
	declared := s.parts[partName(part)].Get("properties")
	for _, name := range sortedKeys(part.Properties) {
		field := &contract.Field{Name: name, Shape: s.of(part.Properties[name])}
		if declared.Get(name) != nil {
			field.Origin = declared.Get(name).KeyPlace()
		}
		if fields[name] == nil || field.Shape.HasParts() {
			fields[name] = field
		}
	}
	if ready := s.ready[partName(part)]; ready != nil {
		for _, field := range ready.Fields {
			fields[field.Name] = new(*field)
		}
	}
}

func (s *shapes) addRest(part *openapi3.Schema, shape *contract.Shape) {
	if ready := s.ready[partName(part)]; ready != nil {
		shape.Unread = shape.Unread || ready.Unread
		shape.Choices = append(shape.Choices, ready.Choices...)
	}
	if part.Items != nil {
		shape.Elements = append(shape.Elements, s.of(part.Items))
	}
	for _, union := range []openapi3.SchemaRefs{part.AnyOf, part.OneOf} {
		var branches []*contract.Shape
		for _, branch := range union {
			branches = append(branches, s.of(branch))
		}
		if branches != nil {
			shape.Choices = append(shape.Choices, branches)
		}
	}
}
