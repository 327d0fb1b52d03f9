package asyncapi

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

type merged struct {
	node *syntax.Node
	gaps []contract.Gap
}

// withTraits returns a message or operation with its traits merged in. In 2.x a trait wins over
// the object; in 3.x the object wins. In both, a later trait wins over an earlier one.
func (d *document) withTraits(n *syntax.Node) (*syntax.Node, []contract.Gap) {
	if n.Get("traits") == nil {
		return n, nil
	}
	if known, ok := d.merged[n]; ok {
		return known.node, known.gaps
	}
	var layers []*syntax.Node
	var gaps []contract.Gap
	for _, entry := range d.follow(n.Get("traits"), &gaps).Elements() {
		if trait := d.follow(entry, &gaps); trait.Is(syntax.Map) {
			layers = append(layers, trait)
		}
	}
	if d.version >= v30 {
		layers = append(layers, n)
	} else {
		layers = slices.Insert(layers, 0, n)
	}
	result := layers[0]
	for _, layer := range layers[1:] {
		result = d.mergePatch(result, layer, map[[2]*syntax.Node]*syntax.Node{})
	}
	d.merged[n] = merged{n.With(slices.Clone(result.Items)), gaps}
	return d.merged[n].node, gaps
}

// mergePatch applies a JSON Merge Patch to a copy, in which every value keeps its place.
func (d *document) mergePatch(target, patch *syntax.Node, done map[[2]*syntax.Node]*syntax.Node) *syntax.Node {
	into, _ := d.quiet.Deref(target)
	from, _ := d.quiet.Deref(patch)
	if !into.Is(syntax.Map) || !from.Is(syntax.Map) || into == from {
		return patch
	}
	d.get(target) // for the files that they touch
	d.get(patch)
	key := [2]*syntax.Node{into, from}
	if known := done[key]; known != nil {
		return known.As(patch)
	}
	done[key] = patch // what a recursive schema finds when it meets itself
	var members []*syntax.Node
	for _, member := range into.Items {
		switch update := from.Get(member.Name); {
		case update == nil:
			members = append(members, member)
		case !update.Is(syntax.Null):
			members = append(members, d.mergePatch(member, update, done))
		}
	}
	for _, update := range from.Items {
		if into.Get(update.Name) == nil {
			members = append(members, update)
		}
	}
	done[key] = from.With(members)
	return done[key].As(patch)
}
