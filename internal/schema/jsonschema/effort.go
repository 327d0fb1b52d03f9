package jsonschema

// maxEffort bounds the subschemas that a validator library may visit for one value. The libraries
// remember nothing, so unions that share a branch take them exponential time.
const maxEffort = 300_000

// affordable reports whether a library can validate a value within maxEffort.
func (e explainer) affordable(value any) bool {
	return newSite(value).effort(e.root, e.folded) <= maxEffort
}

// site is a part of a value, with the effort that each schema met there takes.
type site struct {
	members map[string]*site
	items   []*site
	efforts map[*node]int
}

func newSite(value any) *site {
	s := &site{efforts: map[*node]int{}}
	switch value := value.(type) {
	case map[string]any:
		s.members = make(map[string]*site, len(value))
		for name, member := range value {
			s.members[name] = newSite(member)
		}
	case []any:
		for _, item := range value {
			s.items = append(s.items, newSite(item))
		}
	}
	return s
}

// effort counts the visits that a schema leads to here, as if none were cut short.
func (s *site) effort(n *node, folded map[*keyword][]*node) int {
	if known, met := s.efforts[n]; met {
		return known
	}
	sum := 1
	s.efforts[n] = sum
	add := func(at *site, subs ...*node) {
		for _, sub := range subs {
			if at != nil && sub != nil && sum <= maxEffort {
				sum += at.effort(sub, folded)
			}
		}
	}
	for i := range n.keywords {
		k := &n.keywords[i]
		others, isFolded := folded[k]
		if isFolded {
			add(s, others...)
		} else if k.inPlace() {
			add(s, k.subs...)
		}
	}
	alone := view{nodes: []*node{n}}
	for i, item := range s.items {
		add(item, append(alone.item(i), n.get(kwContains).sub())...)
	}
	declared := map[string]bool{}
	for _, property := range n.get(kwProperties).all() {
		if member := s.members[property.name()]; member != nil {
			add(member, property)
			declared[property.name()] = true
		}
	}
	for name, member := range s.members {
		add(member, n.get(kwPatternProperties).all()...)
		if !declared[name] {
			add(member, n.get(kwAdditionalProperties).sub(), n.get(kwUnevaluatedProperties).sub())
		}
	}
	s.efforts[n] = sum
	return sum
}
