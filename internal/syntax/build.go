package syntax

// The functions here let a Notation's parser make nodes. A node must not change once Parse returns.

// Range is the bytes of a file from Start up to End.
type Range struct{ Start, End int }

// To returns the range from the start of this one to the end of a later one.
func (r Range) To(last Range) Range { return Range{r.Start, last.End} }

// ErrorAt returns the error for a text that does not parse.
func (f *File) ErrorAt(at Range, message string) *Error {
	return &Error{f.Source.Span(at.Start, at.End), message}
}

// NewScalar returns a null, a boolean, a number or a string.
func (f *File) NewScalar(at Range, kind Kind, text string) *Node {
	return &Node{File: f, Kind: kind, Text: text, span: spanOf(at.Start, at.End)}
}

// NewList returns a list of nodes that have no parent yet.
func (f *File) NewList(at Range, items ...*Node) *Node {
	n := &Node{File: f, Kind: List, Items: items, span: spanOf(at.Start, at.End)}
	for _, item := range items {
		item.Parent = n
	}
	return n
}

// NewMap returns a mapping of nodes that were given their keys by Under or Called.
func (f *File) NewMap(at Range, members ...*Node) *Node {
	n := f.NewList(at, members...)
	n.Kind = Map
	f.repeated = append(f.repeated, n.index()...)
	return n
}

// Under gives a node a key that the text spells out before it.
func (n *Node) Under(name string, key Range) *Node {
	n.setKey(name, spanOf(key.Start, key.End), n.span)
	return n
}

// Called gives a node a key that the text only implies.
func (n *Node) Called(name string) *Node {
	n.Name, n.keyed, n.key, n.placeEnd = name, true, n.span, n.span.end
	return n
}

// Range returns where the node's value is written.
func (n *Node) Range() Range { return Range{int(n.span.start), int(n.span.end)} }
