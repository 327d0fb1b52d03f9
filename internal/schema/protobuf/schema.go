package protobuf

import (
	"slices"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/contract-gate/contract-gate/contract"
)

// Schema is a message type with all that it uses.
type Schema struct {
	root    named
	closure []*unit
	// registered marks a registry's copy.
	registered bool
	// implied is set when nothing names the root.
	implied    bool
	extensions func() map[string][]member
	digest     func() uint64
	shape      func() *contract.Shape
	codec      func() *codec
}

func newSchema(root named, closure []*unit) *Schema {
	s := &Schema{root: root, closure: closure}
	s.extensions = sync.OnceValue(func() map[string][]member { return extensionsOf(closure) })
	s.shape = sync.OnceValue(func() *contract.Shape { return shapes{}.ofMessage(root) })
	s.codec = sync.OnceValue(func() *codec { return newCodec(root, s.extensions()) })
	s.digest = sync.OnceValue(func() uint64 {
		sum := contract.Hash(root.name)
		for _, u := range closure {
			sum = contract.Mix(sum, u.textHash)
		}
		return sum
	})
	return s
}

// Language implements contract.Schema.
func (*Schema) Language() *contract.Language { return Language }

// Alternatives implements contract.Schema. A message is one kind, whatever oneofs it has.
func (*Schema) Alternatives() []contract.Alternative { return nil }

// HasDeprecations implements contract.Schema.
func (s *Schema) HasDeprecations() bool {
	return slices.ContainsFunc(s.closure, func(u *unit) bool { return u.hasDeprecations })
}

// References implements contract.Schema. A Set knows itself which types are in use.
func (s *Schema) References() []contract.Reference { return []contract.Reference{{Target: s.Place()}} }

// Place returns the name of the root message.
func (s *Schema) Place() contract.Origin { return s.root.place() }

// Digest implements contract.Schema.
func (s *Schema) Digest() uint64 { return s.digest() }

// Shape implements contract.Schema.
func (s *Schema) Shape() *contract.Shape { return s.shape() }

// Decode implements contract.Schema.
func (s *Schema) Decode(data []byte) (any, error) { return s.codec().decode(data, true) }

// Validate checks a message in protobuf's JSON form against its types, and then against their rules.
func (s *Schema) Validate(value any) []contract.Violation {
	if _, encoded := value.(string); encoded { // an example may give the bytes
		return nil
	}
	violations := validateMessage(s.root, value, nil)
	if violations != nil || !slices.ContainsFunc(s.closure, func(u *unit) bool { return u.hasRules }) {
		return violations
	}
	return checkRules(s.root, value).violations
}

// Compare implements contract.Schema.
func (s *Schema) Compare(newer contract.Schema, options contract.CompareOptions) []contract.Change {
	other, ok := newer.(*Schema)
	if !ok || s.Digest() == other.Digest() {
		return nil
	}
	c := newComparison(contract.Pair[map[string][]member]{s.extensions(), other.extensions()})
	c.options = options
	c.trustNames = s.registered || other.registered
	c.compareGaps(contract.Pair[[]*unit]{s.closure, other.closure})
	roots := contract.Pair[named]{s.root, other.root}
	if s.root.name != other.root.name {
		c.packages = contract.Both(roots, func(n named) string { return n.file.pkg })
		change := contract.Change{
			Kind: contract.TypeRenamed, Element: s.root.name, Before: s.root.name, After: other.root.name,
			Summary: "message " + s.root.name + " was replaced by " + other.root.name, Old: s.Place(), New: other.Place(),
			Forward: contract.Effect{Reason: nameLoss},
		}
		if other.implied && other.root.unit.symbols[s.root.name] != nil {
			change.Summary = "the new message " + other.root.name + " has become the payload instead of " + s.root.name
			change.SetBothWays(contract.Breaks, "nothing says which message is the payload, so it is the one that no other uses; "+
				"name it after # in the $ref, or mark it with // @RootNode")
		}
		c.add(change)
	}
	c.enqueue(roots, &trail{roots: roots})
	return c.run()
}

const nameLoss = "generated code, Any values and registry subjects go by the full name"

type shapes map[*definition]*contract.Shape

func (built shapes) ofMessage(n named) *contract.Shape {
	if built[n.definition] != nil {
		return built[n.definition]
	}
	s := contract.NewShape(contract.Object)
	s.Name, s.Deprecation, built[n.definition] = n.name, n.mark(), s
	switch {
	case n.isEnum:
		s.Types = contract.String
		for _, value := range n.values {
			s.Values = append(s.Values, value.name)
		}
	case n.name == wellKnownPackage+"Timestamp":
		s.Types, s.Format = contract.String, contract.DateTime
	case n.isWrapper():
		*s = *scalarShape(n.fields[0].kind)
	case n.file.pkg+"." == wellKnownPackage: // its fields are not the user's to mend
	default:
		for _, m := range n.members() {
			if m.oneof != "" && !slices.ContainsFunc(s.Fields, func(f *contract.Field) bool { return f.Name == m.oneof }) {
				s.Fields = append(s.Fields, &contract.Field{Origin: m.place(), Name: m.oneof, Required: true, Shape: contract.NewShape(contract.Object)})
			}
			// A field that is there counts as required: proto3 has no other way to say so.
			s.Fields = append(s.Fields, &contract.Field{
				Origin: m.place(), Name: m.name, Number: int(m.number), Required: true,
				Deprecation: m.mark(), Shape: built.ofField(m),
			})
		}
	}
	return s
}

func (d *definition) isWrapper() bool {
	return d.file.pkg+"." == wellKnownPackage && len(d.fields) == 1 && d.fields[0].name == "value" && d.fields[0].typeName == ""
}

func (built shapes) ofField(m member) *contract.Shape {
	var s *contract.Shape
	switch {
	case m.isMap():
		s = contract.NewShape(contract.Object)
		s.Elements = []*contract.Shape{bounded(built.ofField(m.element()), m.rules, "values")}
		return s
	case m.unresolved():
		s = (&contract.UnreadSchema{}).Shape()
	case m.typeName != "":
		s = built.ofMessage(m.target)
	default:
		s = scalarShape(m.kind)
	}
	if m.cardinality != repeated {
		return bounded(s, m.rules, "")
	}
	list := contract.NewShape(contract.Array)
	list.Elements = []*contract.Shape{bounded(s, m.rules, "items")}
	return list
}

// bounded returns the shape of a scalar within the rules for a field, or for one of its elements.
func bounded(s *contract.Shape, sets []*ruleSet, element string) *contract.Shape {
	if sets == nil || s.Types&contract.Object != 0 {
		return s
	}
	own := *s // fields of one type share its shape
	for _, set := range sets {
		if element != "" && set.exempt != exemptAlways {
			set = set.elements[element]
		}
		set.bound(&own)
	}
	return &own
}

func scalarShape(kind protoreflect.Kind) *contract.Shape {
	switch kind {
	case protoreflect.BoolKind:
		return contract.NewShape(contract.Boolean)
	case protoreflect.StringKind:
		return contract.NewShape(contract.String)
	case protoreflect.BytesKind:
		s := contract.NewShape(contract.Bytes)
		s.Binary = true
		return s
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		return contract.NewShape(contract.Number)
	default:
		return contract.NewShape(contract.Integer)
	}
}
