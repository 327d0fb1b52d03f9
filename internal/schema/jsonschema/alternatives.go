package jsonschema

import (
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// maxAlternatives bounds the splitting of unions that share nested ones. Past it, the schema is
// compared as a whole.
const maxAlternatives = 10_000

// alternativesOf splits a union of objects at the root into one schema for each branch.
func alternativesOf(root *node) []contract.Alternative {
	room := maxAlternatives
	all := split(root, &room)
	if room < 0 {
		return nil
	}
	return all
}

func split(root *node, room *int) (all []contract.Alternative) {
	unions := viewOf(root).keywords(kwOneOf, kwAnyOf)
	if len(unions) != 1 || *room < 0 {
		return nil
	}
	objects, nulls := 0, 0
	for _, branch := range unions[0].subs {
		*room--
		narrowed := narrow(root, unions[0].keyword, branch, map[*node]*node{}).target()
		nested := split(narrowed, room)
		switch own := viewOf(branch); {
		case nested != nil:
			objects += len(nested)
			for i := range nested {
				nested[i].Deprecation = nested[i].Deprecation.Within(deprecationOf(branch))
			}
			all = append(all, nested...)
			continue
		case own.types() == contract.Null:
			nulls++
		case own.types()&contract.Object != 0 && len(own.subs(kwProperties)) > 0:
			objects++
		default:
			return nil
		}
		name := cmp.Or(branch.target().name(), branch.target().at.Get("title").Scalar())
		all = append(all, contract.Alternative{
			Origin: branch.at.Place(), Name: name, Schema: newSchema(narrowed), Deprecation: deprecationOf(branch),
		})
	}
	if objects <= nulls { // "this or null" is one kind of message that may be a tombstone
		return nil
	}
	return all
}

// narrow returns a copy of a node in which one branch stands in the place of a union.
func narrow(n *node, union *keyword, branch *node, done map[*node]*node) *node {
	if done[n] != nil {
		return done[n]
	}
	narrowed := *n
	narrowed.keywords = nil
	holdsUnion, changed := false, false
	for i, k := range n.keywords {
		if &n.keywords[i] == union {
			holdsUnion, changed = true, true
			continue
		}
		if isConjunction(&k) {
			k.subs = slices.Clone(k.subs)
			for j, sub := range k.subs {
				k.subs[j] = narrow(sub, union, branch, done)
				changed = changed || k.subs[j] != sub
			}
		}
		narrowed.keywords = append(narrowed.keywords, k)
	}
	switch all := narrowed.get(kwAllOf); {
	case !changed:
		done[n] = n
		return n
	case !holdsUnion:
	case narrowed.addsNothingTo(branch):
		done[n] = branch
		return branch
	case all != nil:
		all.subs = append(all.subs, branch)
	default:
		at := union.at.As(&syntax.Node{Name: "allOf"})
		narrowed.keywords = append(narrowed.keywords, keyword{id: kwAllOf, at: at, subs: []*node{branch}})
	}
	if !narrowed.cyclic {
		narrowed.hash = narrowed.hashWith((*node).digest)
	}
	done[n] = &narrowed
	return &narrowed
}

// addsNothingTo reports whether a node says no more than the type that a branch has anyway.
func (n *node) addsNothingTo(branch *node) bool {
	saysMore := slices.ContainsFunc(n.keywords, func(k keyword) bool { return k.id != kwType })
	return !saysMore && len(n.flaws) == 0 && n.gap == nil && viewOf(branch).types().Only(n.ownTypes())
}

// References implements contract.Schema.
func (s *Schema) References() []contract.Reference {
	type reached struct {
		*node
		path []string
	}
	found := []contract.Reference{{Target: s.Place()}}
	queue, seen := []reached{{node: s.root}}, map[*node]bool{s.root: true}
	for i := 0; i < len(queue); i++ {
		for _, k := range queue[i].keywords {
			for _, sub := range k.subs {
				path := queue[i].path
				switch {
				case k.id == kwRef:
					found = append(found, contract.Reference{Target: sub.target().at.Place(), Path: path})
				case k.id == kwProperties:
					path = append(slices.Clip(path), sub.name())
				case !k.inPlace():
					path = append(slices.Clip(path), contract.Element)
				}
				if !seen[sub] {
					seen[sub] = true
					queue = append(queue, reached{sub, path})
				}
			}
		}
	}
	return found
}
