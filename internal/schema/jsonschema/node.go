package jsonschema

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// node is a compiled schema object or boolean. References are edges, so nodes may form cycles.
type node struct {
	at       *syntax.Node
	keywords []keyword
	// flaws are the malformed keywords, or at itself when it is no schema. They assert nothing.
	flaws []*syntax.Node
	// gap is set when a reference could not be followed. The node then asserts something unknown.
	gap     *contract.Gap
	dialect Dialect
	role    role
	// cyclic is set when a cycle can be reached from here. Only other nodes have their hash.
	cyclic bool
	done   bool
	// annotated is set when a default or an encoding can be reached from here without closing a cycle.
	annotated bool
	// marked says the same of a deprecation.
	marked bool
	hash   uint64
}

func (n *node) name() string { return n.at.Name }

func (n *node) isFalse() bool { return n.at.Is(syntax.Bool) && !n.at.True() }

func (n *node) mayBeAnnotated() bool { return n.annotated || n.cyclic }

func (n *node) get(id keywordID) *keyword {
	for i := range n.keywords {
		if n.keywords[i].id == id {
			return &n.keywords[i]
		}
	}
	return nil
}

// target skips the nodes that are nothing but a reference.
func (n *node) target() *node {
	for len(n.keywords) == 1 && n.keywords[0].id == kwRef && len(n.flaws) == 0 && n.gap == nil {
		n = n.keywords[0].sub()
	}
	return n
}

// tuple returns the schemas of an array's first items, and that of the rest, in any draft.
func (n *node) tuple() (first []*node, rest *node) {
	items := n.get(kwItems)
	if items.value().Is(syntax.List) {
		return items.subs, n.get(kwAdditionalItems).sub()
	}
	return n.get(kwPrefixItems).all(), items.sub()
}

// examples returns what the node lists as such, if its draft has that keyword.
func (n *node) examples() []*syntax.Node {
	if !n.dialect.knows(keywordSpecs["examples"]) {
		return nil
	}
	return n.at.Get("examples").Elements()
}

// samples returns the node's examples and its default.
func (n *node) samples() (values []any) {
	for _, sample := range append(slices.Clip(n.examples()), n.at.Get("example"), n.at.Get("default")) {
		if sample != nil {
			values = append(values, sample.Value())
		}
	}
	return values
}

// reach visits each node that can be reached from n, once.
func (n *node) reach(seen map[*node]bool, visit func(*node)) {
	if seen[n] {
		return
	}
	seen[n] = true
	visit(n)
	for _, k := range n.keywords {
		for _, sub := range k.subs {
			sub.reach(seen, visit)
		}
	}
}

// digest is equal only for nodes that say the same, leaving documentation and order aside.
func (n *node) digest() uint64 {
	if !n.cyclic {
		return n.hash
	}
	numbers := map[*node]uint64{}
	var visit func(*node) uint64
	visit = func(n *node) uint64 {
		n = n.target()
		if !n.cyclic {
			return n.hash
		}
		if number, seen := numbers[n]; seen {
			return contract.Mix(number, 0)
		}
		number := uint64(len(numbers) + 1)
		numbers[n] = number
		return contract.Mix(number, n.hashWith(visit))
	}
	return visit(n)
}

func (n *node) hashWith(subHash func(*node) uint64) uint64 {
	if target := n.target(); target != n {
		return subHash(target)
	}
	var sum uint64
	if n.isFalse() {
		sum++
	}
	if n.gap != nil {
		sum += contract.Hash(n.gap.What)
	}
	for _, flaw := range n.flaws {
		sum += contract.Mix(contract.Hash(flaw.Name), hashValue(flaw, true))
	}
	for i := range n.keywords {
		sum += contract.Mix(contract.Hash(n.keywords[i].at.Name), n.hashKeyword(&n.keywords[i], subHash))
	}
	return contract.Mix(sum, 1)
}

func (n *node) hashKeyword(k *keyword, subHash func(*node) uint64) uint64 {
	if len(k.subs) == 0 {
		return hashValue(k.at, k.id != kwRequired && k.id != kwEnum && k.id != kwType)
	}
	var sum uint64
	switch k.id {
	case kwUnevaluatedItems:
		sum = uint64(n.dialect) // drafts differ on whether contains evaluates
	case kwItems:
		if k.at.Is(syntax.List) {
			sum = 1
		}
	case kwDependencies:
		for _, member := range k.at.Items {
			if member.Is(syntax.List) {
				sum += contract.Mix(contract.Hash(member.Name), hashValue(member, false))
			}
		}
	default:
	}
	for i, sub := range k.subs {
		var position uint64
		switch k.id {
		case kwProperties, kwPatternProperties, kwDependencies:
			position = contract.Hash(sub.name())
		case kwItems, kwPrefixItems:
			position = uint64(i)
		default:
		}
		sum += contract.Mix(position, subHash(sub))
	}
	return sum
}

func hashValue(value *syntax.Node, ordered bool) uint64 {
	sum := contract.Mix(uint64(value.Kind), contract.Hash(value.Text))
	for i, item := range value.Items {
		var position uint64
		if value.Kind == syntax.Map {
			position = contract.Hash(item.Name)
		} else if ordered {
			position = uint64(i)
		}
		sum += contract.Mix(position, hashValue(item, true))
	}
	return sum
}
