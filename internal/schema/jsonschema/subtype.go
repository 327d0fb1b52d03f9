package jsonschema

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// subtype is a schema that a discriminator selects.
type subtype struct {
	at *syntax.Node
	// listed is its entry in the parent's union, if any.
	listed *syntax.Node
	// name is the member or the file that gives it its name. One that is written inline has none.
	name *syntax.Node
	// keys are the entries of the mapping that select it.
	keys []*syntax.Node
}

// place returns where a subtype's branch stands: at the subtype, unless the list has a mark for it.
func (s *subtype) place() *syntax.Node {
	if s.listed.Deprecation().Marked() {
		return s.listed
	}
	return s.at
}

// role is asValue for a subtype that has subtypes which its parent does not know.
func (s *subtype) role(f *family) role {
	own := selector(s.at)
	if own != nil && (own.Text != f.property.Text || unionIn(s.at) != nil) && own != f.property {
		return asValue
	}
	return asBase
}

// selectedBy returns the values that select a subtype, unless it states them itself or they are not
// known. Without a mapping, that is its name. Allowed is the parent's list of values, if it has one.
func (s *subtype) selectedBy(f *family, body *node, allowed []string) (values []*syntax.Node, guessed bool) {
	v, property := viewOf(body), f.property.Text
	own := v.narrowestTag(property)
	statesIts := len(own) == 1 || own != nil && len(own) != len(allowed) && (s.keys == nil || len(s.keys) >= len(own))
	hasSubtypes := selector(s.at).Scalar() == property && s.role(f) == asValue
	if statesIts || hasSubtypes || v.gap() != nil {
		return nil, false
	}
	keys := s.keys
	if keys == nil && s.name != nil {
		keys, guessed = []*syntax.Node{s.name}, true
	}
	if own == nil {
		own = allowed
	}
	for _, key := range keys {
		value := keyAsValue(key, v.typesOfField(property))
		if value != nil && respell(value, own, guessed) {
			values = append(values, value)
		}
	}
	return values, guessed
}

// keyAsValue returns a key as a value of one of some types, or nil if it is none.
func keyAsValue(key *syntax.Node, types contract.Types) *syntax.Node {
	value := madeAt(key, "", syntax.String)
	value.Text = nameOf(key)
	var number json.Number
	switch {
	case types&contract.String != 0:
	case types&contract.Boolean != 0 && (value.Text == "true" || value.Text == "false"):
		value.Kind = syntax.Bool
	case types&contract.Number != 0 && json.Unmarshal([]byte(value.Text), &number) == nil && number.String() == value.Text:
		value.Kind = syntax.Number
	default:
		return nil
	}
	return value
}

// nameOf returns a member's key, or for a whole file its name without the extensions.
func nameOf(at *syntax.Node) string {
	if at.Parent != nil {
		return at.Name
	}
	name, _, _ := strings.Cut(path.Base(at.File.Path), ".")
	return name
}

// respell reports whether a closed list of canonical values has a value. A schema's name, such as
// BigCat, takes the list's spelling, such as BIG_CAT.
func respell(value *syntax.Node, list []string, isName bool) bool {
	if list == nil || slices.Contains(list, solver.Canonical(value.Value())) {
		return true
	}
	for _, canonical := range list {
		text := strings.Trim(canonical, `"`)
		if isName && contract.SameName(text, value.Text) && solver.Canonical(text) == canonical {
			value.Text = text
			return true
		}
	}
	return false
}

// narrowestTag returns the shortest closed list that the view gives a field, or nil.
func (v view) narrowestTag(name string) (values []string) {
	for _, n := range v.nodes {
		own := view{nodes: []*node{n}}.tags()[name]
		if own != nil && (values == nil || len(own) < len(values)) {
			values = own
		}
	}
	return values
}

// typesOfField returns the types that an object of the view can have in a field.
func (v view) typesOfField(name string) contract.Types {
	declared := v.fields().byName[name]
	switch {
	case v.types()&contract.Object == 0:
		return 0
	case declared != nil && len(declared.nodes) > 0:
		return viewOf(declared.nodes...).types()
	case slices.ContainsFunc(v.subs(kwAdditionalProperties, kwUnevaluatedProperties), (*node).isFalse):
		return 0
	}
	return contract.AnyJSON
}

// opened returns a subtype without the additionalProperties: false by which its own parts would
// forbid each other's fields. NJsonSchema closes each class of a hierarchy, and means their sum.
func opened(body *node) *node {
	closures := viewOf(body).earlyClosures()
	if len(closures) == 0 {
		return body
	}
	isEarly := func(k *keyword) bool { return slices.Contains(closures, k) }
	return copyWithout(body, isEarly, isConjunction)
}
