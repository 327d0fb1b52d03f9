// Package syntax reads YAML and JSON into nodes that know their place, and follows references
// between the files of a revision.
package syntax

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/contract-gate/contract-gate/contract"
)

// Kind is the JSON type of a node.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "a list", "a mapping"}[k]
}

// Node is a value. Its methods take a nil node as an absent one. Nodes are never changed once read.
type Node struct {
	// Name is the node's key in its mapping.
	Name string
	// Text is a scalar's value. A number is in JSON's notation.
	Text string
	// Items are a list's elements or a mapping's values, in order.
	Items  []*Node
	Parent *Node
	File   *File
	Kind   Kind

	// keyed is set on the value of a mapping's member, whose Place is from key.start to placeEnd.
	keyed     bool
	placeEnd  int32
	key, span span
	byName    map[string]*Node
}

// indexedFrom is the size from which a mapping is worth an index.
const indexedFrom = 16

// Get returns a mapping's value for a key, or nil.
func (n *Node) Get(name string) *Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	if n.byName != nil {
		return n.byName[name]
	}
	for _, item := range n.Items {
		if item.Name == name {
			return item
		}
	}
	return nil
}

// Is reports whether the node is present and of a kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Members returns the values of a mapping, and nothing for any other node.
func (n *Node) Members() []*Node {
	if !n.Is(Map) {
		return nil
	}
	return n.Items
}

// Elements returns the elements of a list, and nothing for any other node.
func (n *Node) Elements() []*Node {
	if !n.Is(List) {
		return nil
	}
	return n.Items
}

// Names returns the keys of a mapping.
func (n *Node) Names() []string {
	var names []string
	for _, member := range n.Members() {
		names = append(names, member.Name)
	}
	return names
}

// Scalar returns the text of a string, number or boolean, and "" for anything else.
func (n *Node) Scalar() string {
	if n == nil || n.Kind == Null {
		return ""
	}
	return n.Text
}

// Scalars returns the text of each element of a list.
func (n *Node) Scalars() []string {
	var texts []string
	for _, element := range n.Elements() {
		texts = append(texts, element.Scalar())
	}
	return texts
}

// True reports whether the node is the boolean true.
func (n *Node) True() bool { return n.Is(Bool) && n.Text == "true" }

// Stated returns a scalar with its place, or the zero Text.
func (n *Node) Stated() contract.Text {
	if n.Scalar() == "" {
		return contract.Text{}
	}
	return contract.Text{Origin: n.Place(), Value: n.Text}
}

// Path returns the keys and indexes that lead to the node from the top of its file.
func (n *Node) Path() []string {
	var path []string
	for ; n != nil && n.Parent != nil; n = n.Parent {
		step := n.Name
		if n.Parent.Kind == List {
			step = strconv.Itoa(slices.Index(n.Parent.Items, n))
		}
		path = append(path, step)
	}
	slices.Reverse(path)
	return path
}

// Top returns the value of the whole file that the node is in.
func (n *Node) Top() *Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

// Step returns the value of a key or the element at an index, or nil.
func (n *Node) Step(step string) *Node {
	if !n.Is(List) {
		return n.Get(step)
	}
	index, err := strconv.Atoi(step)
	if err != nil || index < 0 || index >= len(n.Items) {
		return nil
	}
	return n.Items[index]
}

// At returns the node at a path, or nil.
func (n *Node) At(path ...string) *Node {
	for _, step := range path {
		if n.Is(List) {
			n = n.Step(step)
		} else {
			n = n.Get(step)
		}
	}
	return n
}

// Value returns the node as maps, slices, strings, booleans and json.Numbers.
func (n *Node) Value() any {
	switch n.Kind {
	case Bool:
		return n.Text == "true"
	case Number:
		return json.Number(n.Text)
	case String:
		return n.Text
	case List:
		list := make([]any, len(n.Items))
		for i, item := range n.Items {
			list[i] = item.Value()
		}
		return list
	case Map:
		object := make(map[string]any, len(n.Items))
		for _, item := range n.Items {
			object[item.Name] = item.Value()
		}
		return object
	default:
		return nil
	}
}

// With returns a mapping at the same place as n that has other members.
func (n *Node) With(members []*Node) *Node {
	changed := *n
	changed.Kind, changed.Items, changed.byName = Map, members, nil
	changed.index()
	return &changed
}

// As returns the node's value under the key of another node.
func (n *Node) As(holder *Node) *Node {
	if n.Name == holder.Name {
		return n
	}
	renamed := *n
	renamed.Name = holder.Name
	return &renamed
}

// index prepares a mapping for look-ups. Of two members with one key, it keeps the later and
// returns it.
func (n *Node) index() (repeated []*Node) {
	members := n.Items
	n.Items = n.Items[:0]
	if len(members) >= indexedFrom {
		n.byName = make(map[string]*Node, len(members))
	}
	for _, member := range members {
		if earlier := n.Get(member.Name); earlier != nil {
			repeated = append(repeated, member)
			*earlier = *member
			continue
		}
		n.Items = append(n.Items, member)
		if n.byName != nil {
			n.byName[member.Name] = member
		}
	}
	return repeated
}

// Problem returns a problem at the node. The code tells it from others at the same node, and is
// part of the waiver fingerprint.
func (n *Node) Problem(kind contract.ProblemKind, code, format string, args ...any) contract.Problem {
	return contract.Problem{
		Origin: n.Place(), Kind: kind, Subject: contract.Pointer(n.Path()) + " " + code,
		Message: fmt.Sprintf(format, args...),
	}
}

// Null returns a null at the same place as n.
func (n *Node) Null() *Node {
	null := *n
	null.Kind, null.Text, null.Items, null.byName = Null, "", nil, nil
	return &null
}
