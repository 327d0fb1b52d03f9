package jsonschema

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/seeded"
)

// marked is a generated schema in which some parts have an annotation.
type marked struct {
	schemaGenerator
	keyword string
}

// mark returns one of a few values of the annotation, which all differ in meaning.
func (m marked) mark() any {
	number := strconv.Itoa(upTo(m.T, 2))
	if m.keyword == "contentSchema" {
		return object{"required": []string{"field" + number}}
	}
	return "value" + number
}

// shape draws a schema that is mostly unions and conditions, and that many values fit.
func (m marked) shape(depth int) object {
	s := object{}
	if upTo(m.T, 2) == 0 {
		s[m.keyword] = m.mark()
	}
	if depth == 0 {
		maps.Copy(s, pick(m.T, object{}, object{"type": "string"}, object{"maxLength": 1}, object{"const": "a"}))
		return s
	}
	sub := func() object { return m.shape(pick(m.T, depth-1, depth-1, 0)) }
	for range 1 + upTo(m.T, 1) {
		name := pick(m.T, "properties", "anyOf", "oneOf", "allOf", "if", "items", "additionalProperties",
			"patternProperties", "dependencies", "required")
		switch name {
		case "properties", "dependencies":
			s[name] = object{pick(m.T, "a", "b"): sub()}
		case "patternProperties":
			s[name] = object{pick(m.T, "^a", "^[ab]"): sub()}
		case "anyOf", "oneOf", "allOf":
			s[name] = []any{sub(), sub()}
		case "if":
			s[name], s[pick(m.T, "then", "else")] = sub(), sub()
		case "required":
			s[name] = []string{pick(m.T, "a", "b")}
		default:
			s[name] = sub()
		}
	}
	return s
}

// remarked changes a few annotations. It may also split a schema into copies that differ in those.
func (m marked) remarked(s object, maySplit bool) object {
	content, original := s["contentSchema"], s
	s = mapSubschemas(s, func(sub object) object { return m.remarked(sub, maySplit) })
	if content != nil {
		s["contentSchema"] = content
	}
	switch choice := upTo(m.T, 11); {
	case choice == 4:
		s[m.keyword] = m.mark()
	case choice == 5:
		delete(s, m.keyword)
	case choice == 6 && maySplit:
		return object{"anyOf": []any{s, m.remarked(original, false)}}
	case choice == 7 && maySplit:
		test := pick(m.T, object{"required": []string{"a"}}, object{"minLength": 2})
		return object{"if": test, "then": s, "else": m.remarked(original, false)}
	case choice == 8:
		branches, isUnion := s["anyOf"].([]any)
		if isUnion {
			s["anyOf"] = []any{branches[1], object{"anyOf": branches}}
		}
	}
	return s
}

// collect gathers the annotations of each string in a valid value, as the specification does.
func (m marked) collect(s object, value any, place string, overridden bool, found map[string]bool) {
	fits := func(sub any) bool {
		schema, _ := load("schema.json", encoded(m.T, sub), m.dialect)
		return !schema.Rejects(value)
	}
	inner := func(sub, value any, step string) {
		schema, isSchema := sub.(object)
		if isSchema {
			m.collect(schema, value, place+step, false, found)
		}
	}
	_, isString := value.(string)
	if isString && s[m.keyword] != nil && !overridden {
		found[fmt.Sprint(place, " ", s[m.keyword])] = true
	}
	for _, name := range []string{"allOf", "anyOf", "oneOf"} {
		branches, _ := s[name].([]any)
		overrides := name == "allOf" && m.keyword != "contentSchema" && (overridden || s[m.keyword] != nil)
		for _, branch := range branches {
			if fits(branch) {
				m.collect(branch.(object), value, place, overrides, found)
			}
		}
	}
	if s["if"] != nil && fits(s["if"]) {
		inner(s["if"], value, "")
		inner(s["then"], value, "")
	} else if s["if"] != nil {
		inner(s["else"], value, "")
	}
	items, _ := value.([]any)
	for i, item := range items {
		inner(s["items"], item, "/"+strconv.Itoa(i))
	}
	members, _ := value.(object)
	properties, _ := s["properties"].(object)
	patterns, _ := s["patternProperties"].(object)
	dependencies, _ := s["dependencies"].(object)
	for name, member := range members {
		inner(dependencies[name], value, "")
		inner(properties[name], member, "/"+name)
		declared := properties[name] != nil
		for pattern, sub := range patterns {
			if solver.CompilePattern(pattern).MatchString(name) {
				inner(sub, member, "/"+name)
				declared = true
			}
		}
		if !declared {
			inner(s["additionalProperties"], member, "/"+name)
		}
	}
}

func stringsAtSeveralDepths() []any {
	values := []any{"a", "b", "ab"}
	for _, inner := range []any{"a", "ab", object{"a": "a"}, object{"b": "ab"}, object{"c": "a"}, []any{"a"}} {
		values = append(values, []any{inner}, object{"a": inner}, object{"b": inner}, object{"c": inner},
			object{"a": inner, "b": inner})
	}
	return values
}

func TestNoChangedAnnotationIsLost(t *testing.T) {
	seeded.Cases(t, 300)
	values := stringsAtSeveralDepths()
	rapid.Check(t, func(t *rapid.T) {
		m := marked{schemaGenerator{t, Draft7}, pick(t, "contentEncoding", "contentSchema", "default")}
		was := m.shape(2)
		schemas := contract.Pair[object]{was, m.remarked(was, true)}
		p := contract.Both(schemas, m.specimen)
		if len(changesOf(p, contract.Open)) > 0 { // the same values fit both, so it is about an annotation
			return
		}
		for _, value := range values {
			if !p[contract.Old].accepts(value) {
				continue
			}
			found := contract.Both(schemas, func(s object) []string {
				found := map[string]bool{}
				m.collect(s, value, "", false, found)
				return slices.Sorted(maps.Keys(found))
			})
			if m.differ(found) {
				t.Fatalf("%s has %v under\n%s\nand %v under\n%s", solver.Canonical(value),
					found[contract.Old], p[contract.Old].text, found[contract.New], p[contract.New].text)
			}
		}
	})
}

// differ leaves out that a default is new, or is gone, since it may have moved to another branch.
func (m marked) differ(found contract.Pair[[]string]) bool {
	was, now := found[contract.Old], found[contract.New]
	return !slices.Equal(was, now) && (m.keyword != "default" || len(was) == len(now))
}

func TestRewordingInventsNoAnnotationChange(t *testing.T) {
	seeded.Cases(t, 300)
	rapid.Check(t, func(t *rapid.T) {
		m := marked{schemaGenerator{t, Draft7}, pick(t, "contentEncoding", "contentSchema", "default")}
		was, definitions := m.shape(2), object{}
		p := contract.Pair[specimen]{m.specimen(was)}
		p[contract.New] = m.specimen(object{"allOf": []any{m.rewritten(was, definitions)}, "definitions": definitions})
		changes := changesOf(p, m.model())
		stops := max(worst(changes, contract.Old), worst(changes, contract.New)) != contract.Safe
		if stops || len(annotationChanges(changes)) > 0 {
			t.Fatalf("%s\nto %s\ngives %s", p[contract.Old].text, p[contract.New].text, outline(changes))
		}
	})
}
