package syntax

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// span is a range of bytes in a file. Lines and columns are worked out only when a place is needed.
type span struct{ start, end int32 }

func spanOf(start, end int) span { return span{int32(start), int32(end)} }

func (f *File) origin(s span) contract.Origin { return f.Source.Span(int(s.start), int(s.end)) }

// setKey makes the node the value of a key. Written is the value, or the alias that stands for it.
func (n *Node) setKey(name string, key, written span) {
	n.Name, n.keyed, n.key, n.placeEnd = name, true, key, written.end
	if slices.ContainsFunc(n.File.Source.Text[key.end:written.start], isBreak) {
		n.placeEnd = key.end
	}
}

// Place returns the key with a value that starts on the same line, however many lines that value
// takes, or else the key alone. A node that has no key is at its ValuePlace.
func (n *Node) Place() contract.Origin {
	switch {
	case n == nil:
		return contract.Origin{}
	case !n.keyed:
		return n.ValuePlace()
	}
	return n.File.origin(span{n.key.start, n.placeEnd})
}

// KeyPlace returns the place of the node's key, or of the node if it has none.
func (n *Node) KeyPlace() contract.Origin {
	if n == nil || !n.keyed {
		return n.Place()
	}
	return n.File.origin(n.key)
}

// ValuePlace returns the place of the whole value, with its anchor and tag and without its key.
// The value of an alias is where its anchor is.
func (n *Node) ValuePlace() contract.Origin { return n.File.origin(n.span) }
