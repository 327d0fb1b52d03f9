package avro

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// The kinds of type, by their names in a schema.
const (
	nullKind    = "null"
	booleanKind = "boolean"
	intKind     = "int"
	longKind    = "long"
	floatKind   = "float"
	doubleKind  = "double"
	bytesKind   = "bytes"
	stringKind  = "string"
	recordKind  = "record"
	enumKind    = "enum"
	fixedKind   = "fixed"
	arrayKind   = "array"
	mapKind     = "map"
	unionKind   = "union"
	// unreadKind is that of a type whose meaning is unknown.
	unreadKind = "?"
)

var primitives = []string{nullKind, booleanKind, intKind, longKind, floatKind, doubleKind, bytesKind, stringKind}

// avroType is a compiled type. Named types are shared, so types may form cycles.
type avroType struct {
	at   *syntax.Node
	kind string
	// name and aliases are full names.
	name    string
	aliases []string
	// source is the compiler's source where a named type is defined.
	source  *syntax.Node
	logical logical
	// summary is nil for a type that has no name, or that leads to a cycle.
	summary *summary

	fields   []*field
	symbols  []*syntax.Node
	fallback *syntax.Node
	size     int
	// element is an array's items or a map's values.
	element  *avroType
	branches []*avroType
	// protocol is set for a message, to the name of the protocol that has it.
	protocol *syntax.Node
	// oneWay is set for a message that gets no response, and anonymous for a message's request.
	oneWay, anonymous bool

	// gap is why a type is unread, and label the name that it goes by, if it has one.
	gap   *contract.Gap
	label string
	// unreadFields are a record's entries that have no name of their own.
	unreadFields []*field
	// flaws are the faults of a named type that hide nothing of it, such as a repeated symbol.
	flaws []*contract.Gap
}

type field struct {
	at       *syntax.Node
	name     string
	aliases  []string
	of       *avroType
	fallback *syntax.Node
	// index counts all the entries of its record.
	index int
}

func shortName(full string) string { return full[strings.LastIndexByte(full, '.')+1:] }

func namespaceOf(full string) string { return full[:max(strings.LastIndexByte(full, '.'), 0)] }

func qualify(namespace, name string) string {
	if namespace == "" || strings.Contains(name, ".") {
		return strings.TrimPrefix(name, ".")
	}
	return namespace + "." + name
}

// IsNamedType reports whether a node defines a record, enum or fixed, which no JSON Schema does.
func IsNamedType(n *syntax.Node) bool {
	kind := n.Get("type").Scalar()
	return (kind == recordKind || kind == "error" || kind == enumKind || kind == fixedKind) && n.Get("name").Is(syntax.String)
}

// NameOf returns the full name that a top-level node defines, or "".
func NameOf(n *syntax.Node) string {
	if !IsNamedType(n) {
		return ""
	}
	return fullNameOf(n, "")
}

func fullNameOf(n *syntax.Node, namespace string) string {
	if own := n.Get("namespace"); own.Is(syntax.String) {
		namespace = own.Text
	}
	return qualify(namespace, n.Get("name").Scalar())
}

type compiler struct {
	*syntax.Reader
	library *Library
	named   map[string]*avroType
	// home is the file of the schema that is being compiled.
	home *syntax.File
	// included holds the imports whose files and problems the reader has noted.
	included map[*imports]bool
	// comparesCopies is set on the compilers that isCopy starts, so that they start no more.
	comparesCopies bool
	// source is the value that the last reference led to, in which a name has one definition.
	source *syntax.Node
	// active holds the unnamed types being compiled, through which a $ref must not loop.
	active map[*syntax.Node]bool
	fields []*field
	covers []cover
	types  int
	// gap is the first fault that leaves the meaning of a part unknown.
	gap *contract.Gap
}

// maxTypes stops references that expand without end.
const maxTypes = 1_000_000

func (c *compiler) compile(at *syntax.Node, namespace string) *avroType {
	n, gap := c.deref(at)
	if gap != nil {
		return c.unread(at, gap)
	}
	if n != at {
		return c.compileTarget(n, namespaceAround(n, namespace))
	}
	if IsNamedType(n) {
		return c.compileNamed(n, namespace)
	}
	if c.types++; c.active[n] || c.types > maxTypes {
		return c.fail(at, "only a record may contain itself", "the type expands without end")
	}
	switch n.Kind {
	case syntax.String:
		return c.byName(n, namespace)
	case syntax.Null: // YAML reads an unquoted null so
		return &avroType{at: n, kind: nullKind}
	case syntax.List, syntax.Map:
		c.active[n] = true
		defer delete(c.active, n)
		if n.Is(syntax.List) {
			return c.compileUnion(n, namespace)
		}
		return c.compileObject(n, namespace)
	default:
		return c.fail(n, "write a name, a list or an object", "an Avro type cannot be %s", n.Kind)
	}
}

// compileTarget compiles what a $ref or a name leads to.
func (c *compiler) compileTarget(n *syntax.Node, namespace string) *avroType {
	outer := c.source
	defer func() { c.source = outer }()
	c.source = n
	return c.compile(n, namespace)
}

func (c *compiler) compileUnion(n *syntax.Node, namespace string) *avroType {
	t := &avroType{at: n, kind: unionKind}
	seen := map[string]bool{}
	for _, item := range n.Items {
		branch := c.compile(item, namespace)
		switch key := branch.tag(); {
		case branch.kind == unreadKind:
		case branch.kind == unionKind:
			branch = c.hide(branch, item, c.fault(item, "merge the two lists", "a union cannot hold a union"))
		case seen[key]:
			branch = c.hide(branch, item, c.fault(item, "remove one", "the union has %s twice", key))
		default:
			seen[key] = true
		}
		t.branches = append(t.branches, branch)
	}
	return t
}

// tag tells the branches of a union apart.
func (t *avroType) tag() string { return cmp.Or(t.name, t.label, t.kind) }

// need returns a member that must be there, or the gap that it leaves.
func (c *compiler) need(n *syntax.Node, what, key string, kinds ...syntax.Kind) (*syntax.Node, *contract.Gap) {
	value := n.Get(key)
	switch {
	case value == nil:
		return nil, c.fault(n, "add it", "%s needs %q", what, key)
	case len(kinds) > 0 && !slices.Contains(kinds, value.Kind):
		return nil, c.fault(value, "correct it", "%q must be %s, not %s", key, kinds[0], value.Kind)
	}
	return value, nil
}

var elementKeys = map[string]string{arrayKind: "items", mapKind: "values"}

func (c *compiler) compileObject(n *syntax.Node, namespace string) *avroType {
	stated, gap := c.need(n, "an Avro type", "type")
	switch kind := stated.Scalar(); {
	case gap != nil:
		return c.unread(n, gap)
	case kind == arrayKind || kind == mapKind:
		element, gap := c.need(n, "an "+kind, elementKeys[kind])
		if gap != nil {
			return c.unread(n, gap)
		}
		return &avroType{at: n, kind: kind, element: c.compile(element, namespace)}
	case kind == recordKind || kind == enumKind || kind == fixedKind: // with a name, it would not be here
		_, gap := c.need(n, "this "+kind, "name", syntax.String)
		return c.unread(n, gap)
	case slices.Contains(primitives, kind):
		t := &avroType{at: n, kind: kind}
		t.logical = c.logicalOf(t)
		return t
	}
	return c.compile(stated, namespace)
}
