package syntax

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// Find returns the innermost node whose key or value starts at a place, or nil.
func (n *Node) Find(place contract.Origin) *Node {
	if n == nil {
		return nil
	}
	for _, item := range n.Items {
		if item.Parent != n || item.ValuePlace().EndLine < place.Line { // an alias leads back to its anchor
			continue
		}
		if found := item.Find(place); found != nil {
			return found
		}
	}
	if own := n.Place(); own.Line == place.Line && own.Column == place.Column {
		return n
	}
	return nil
}

// Holds reports whether a word is a key or a scalar of the node, at any depth.
func (n *Node) Holds(word string) bool {
	holds := func(item *Node) bool { return item.Parent == n && item.Holds(word) }
	return n != nil && (n.Name == word || n.Scalar() == word || slices.ContainsFunc(n.Items, holds))
}

// Graft returns the text of a file in which the values at some places are those that another version
// has there. Every line keeps its number. It returns nil if there is nothing to take.
func Graft(f *File, places []contract.Origin, donor *File) []byte {
	if hasOwnGrammar(f.Path) {
		return nil
	}
	root, _ := f.Parse()
	other, _ := donor.Parse()
	var faulty []*Node
	for _, place := range places {
		if n := root.Find(place); n != nil && n.keyed && n.placeEnd >= n.span.end {
			faulty = append(faulty, n)
		}
	}
	slices.SortFunc(faulty, func(a, b *Node) int { return cmp.Compare(a.span.start, b.span.start) })
	var text []byte
	done := int32(0)
	for _, own := range faulty {
		theirs := counterpart(own, other)
		if theirs == nil || own.span.start < done {
			continue
		}
		breaks := bytes.Repeat([]byte("\n"), bytes.Count(f.Source.Text[own.span.start:own.span.end], []byte("\n")))
		text = append(text, slices.Concat(f.Source.Text[done:own.span.start], []byte(" "), theirs.JSON(), breaks)...)
		done = own.span.end
	}
	if text == nil {
		return nil
	}
	return append(text, f.Source.Text[done:]...)
}

// counterpart returns what stands for a node in another version of its file, or nil. A list may
// have been reordered, so an element goes by what it has in common.
func counterpart(n, root *Node) (best *Node) {
	if n.Parent == nil {
		return root
	}
	parent := counterpart(n.Parent, root)
	if n.keyed {
		return parent.Get(n.Name)
	}
	unchanged := map[string]bool{}
	for _, sibling := range n.Parent.Items {
		unchanged[string(sibling.JSON())] = true
	}
	most := 0
	for _, element := range parent.Elements() {
		if shared := common(n, element); shared > most && !unchanged[string(element.JSON())] {
			best, most = element, shared
		}
	}
	return best
}

// common counts the keys and the scalars that two values have at the same places.
func common(a, b *Node) (count int) {
	if b == nil {
		return 0
	}
	if a.Scalar() != "" && a.Scalar() == b.Scalar() {
		return 2
	}
	for _, member := range a.Members() {
		if member.Parent == a && b.Get(member.Name) != nil {
			count += 1 + common(member, b.Get(member.Name))
		}
	}
	if a.Get("name").Scalar() != "" && a.Get("name").Scalar() != b.Get("name").Scalar() {
		return 0
	}
	return count
}
