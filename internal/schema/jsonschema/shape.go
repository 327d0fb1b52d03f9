package jsonschema

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// nodeSets gives each set of nodes a key, seeing through references.
type nodeSets map[*node]int

func (s nodeSets) key(nodes []*node) string {
	serials := make([]int, len(nodes))
	for i, n := range nodes {
		n = n.target()
		if s[n] == 0 {
			s[n] = len(s) + 1
		}
		serials[i] = s[n]
	}
	slices.Sort(serials)
	var key []byte
	for _, serial := range slices.Compact(serials) {
		key = binary.AppendUvarint(key, uint64(serial))
	}
	return string(key)
}

type shapeBuilder struct {
	sets  nodeSets
	built map[string]*contract.Shape
}

func shapeOf(root *node) *contract.Shape {
	s := shapeBuilder{nodeSets{}, map[string]*contract.Shape{}}.shape(root)
	s.Deprecation = deprecationOf(root)
	return s
}

func (b shapeBuilder) shape(roots ...*node) *contract.Shape {
	v := viewOf(roots...)
	if v.first(kwProperties, kwRequired, kwItems, kwPrefixItems, kwAdditionalProperties, kwPatternProperties, kwAnyOf, kwOneOf) == nil {
		return ownShape(v)
	}
	key := b.sets.key(roots)
	if known := b.built[key]; known != nil {
		return known
	}
	s := ownShape(v)
	b.built[key] = s
	for _, f := range v.fields().all {
		s.Fields = append(s.Fields, &contract.Field{
			Origin: f.at().KeyPlace(), Name: f.name, Required: f.required != nil,
			Deprecation: deprecationOf(f.nodes...), Shape: b.shape(f.nodes...),
		})
	}
	for _, sub := range v.subs(kwItems, kwPrefixItems, kwAdditionalProperties, kwPatternProperties) {
		if sub.at.Is(syntax.Map) {
			s.Elements = append(s.Elements, b.shape(sub))
		}
	}
	for _, union := range v.keywords(kwAnyOf, kwOneOf) {
		branches := make([]*contract.Shape, len(union.subs))
		for i, branch := range union.subs {
			branches[i] = b.shape(branch)
		}
		s.AddChoice(branches)
	}
	return s
}

func ownShape(v view) *contract.Shape {
	s := contract.NewShape(v.types())
	s.Unread = v.gap() != nil
	for _, n := range slices.Backward(v.nodes) {
		if title := n.at.Get("title").Scalar(); title != "" {
			s.Name = title
		}
		for _, k := range n.keywords {
			switch number := k.at.Is(syntax.Number); {
			case number && (k.id == kwMinimum || k.id == kwExclusiveMinimum):
				s.Minimum = max(s.Minimum, solver.ParseDecimal(k.at.Text).Float())
			case number && (k.id == kwMaximum || k.id == kwExclusiveMaximum):
				s.Maximum = min(s.Maximum, solver.ParseDecimal(k.at.Text).Float())
			case k.id == kwMaxLength && (s.MaxSize < 0 || k.count() < s.MaxSize):
				s.MaxSize = k.count()
			case k.id == kwMinItems:
				s.MinItems = max(s.MinItems, k.count())
			case k.id == kwAdditionalProperties:
				s.Closed = s.Closed || k.sub().isFalse()
			case k.id == kwFormat:
				s.Format, s.Binary = k.at.Text, s.Binary || k.at.Text == "byte" || k.at.Text == "binary"
			case k.id == kwContentEncoding:
				s.Binary = s.Binary || strings.HasPrefix(k.at.Text, "base") || k.at.Text == "binary"
			case k.id == kwEnum || k.id == kwConst:
				s.Values = nil
				for _, value := range k.listed() {
					s.Values = append(s.Values, value.Scalar())
				}
			}
		}
	}
	return s
}
