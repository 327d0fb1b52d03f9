package jsonschema

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// Compiler compiles the schemas of one document, each once. It is not safe for concurrent use.
type Compiler struct {
	reader  *syntax.Reader
	nodes   map[nodeKey]*node
	schemas map[*node]*Schema
	indexes map[*syntax.Node]*resourceIndex
	scopes  map[scope]*scope
	// families holds the subtypes of each schema with a discriminator, and children the definitions
	// of each file by what they extend.
	families map[*syntax.Node]*family
	children map[*syntax.Node]map[*syntax.Node][]*syntax.Node
	// branches holds the part of its family that each subtype stands for, and bases what each extends.
	branches map[*syntax.Node]*family
	bases    map[*syntax.Node][]*syntax.Node
	// adopted holds the schemas of the document by what they extend, in whichever file.
	adopted map[*syntax.Node][]*syntax.Node
	// putOff is what the running Compile must do once all its nodes are made.
	putOff []func()
	// fresh are the nodes that the running Compile has made.
	fresh []*node
	// samples is where examples and defaults are checked.
	samples *lowerer
}

type nodeKey struct {
	at      *syntax.Node
	scope   *scope
	dialect Dialect
	role    role
}

// NewCompiler returns a compiler that follows references through a reader and reports to it.
func NewCompiler(reader *syntax.Reader) *Compiler {
	return &Compiler{
		reader: reader, nodes: map[nodeKey]*node{}, schemas: map[*node]*Schema{},
		indexes: map[*syntax.Node]*resourceIndex{}, scopes: map[scope]*scope{},
		families: map[*syntax.Node]*family{}, children: map[*syntax.Node]map[*syntax.Node][]*syntax.Node{},
		branches: map[*syntax.Node]*family{}, bases: map[*syntax.Node][]*syntax.Node{},
		adopted: map[*syntax.Node][]*syntax.Node{},
	}
}

// Compile returns the schema at a node. It always returns one: a faulty part is reported, and
// the rest can still be compared.
func (c *Compiler) Compile(at *syntax.Node, dialect Dialect) *Schema {
	root := c.compile(at, dialectAround(at, dialect), nil)
	for _, complete := range c.putOff {
		complete()
	}
	c.putOff = nil
	c.cutLoops()
	for _, n := range c.fresh {
		if n.role == asBase || c.families[n.at] == nil && c.branches[n.at] == nil { // a parent's samples need not name a subtype
			c.checkSamples(n)
		}
	}
	c.fresh = c.fresh[:0]
	root = root.target()
	if c.schemas[root] == nil {
		c.schemas[root] = newSchema(root)
	}
	return c.schemas[root]
}

func (c *Compiler) compile(at *syntax.Node, dialect Dialect, outer *scope) *node {
	return c.compileAs(asValue, at, dialect, outer)
}

func (c *Compiler) compileAs(as role, at *syntax.Node, dialect Dialect, outer *scope) *node {
	dialect = dialectAt(at, dialect)
	f := c.branchOf(at, dialect)
	if f == nil {
		f = c.familyOf(at, dialect)
	}
	if as == asBase && f == nil && at.Get("nullable") == nil && at.Ref() == nil {
		as = asValue // the two are the same
	}
	inner := c.enter(at, dialect, outer)
	key := nodeKey{at, inner, dialect, as}
	if known := c.nodes[key]; known != nil {
		return known
	}
	n := &node{at: at, dialect: dialect, role: as, keywords: make([]keyword, 0, len(at.Members()))}
	c.nodes[key] = n
	c.fresh = append(c.fresh, n)
	if f != nil && as == asValue {
		c.compileParent(n, f, inner)
		return n
	}
	if at.Kind != syntax.Map && at.Kind != syntax.Bool {
		c.flaw(n, at, "write a mapping such as {type: string}", "a schema must be a mapping or a boolean, not %s", at.Kind)
	}
	var definitions []*syntax.Node
	for _, member := range at.Members() {
		switch spec, ok := c.admit(n, member); {
		case !ok || f != nil && !f.partial && member == f.union:
		case spec.id == kwDefinitions:
			definitions = append(definitions, member.Items...)
		default:
			c.addKeyword(n, spec, member, inner)
		}
	}
	c.checkSlips(n)
	c.checkDiscriminator(n)
	n.admitNull()
	n.finish()
	for _, definition := range definitions {
		c.compile(definition, dialect, inner)
	}
	return n
}

func (c *Compiler) addKeyword(n *node, spec keywordSpec, at *syntax.Node, dynamic *scope) {
	k := keyword{id: spec.id, at: at}
	var subs []*syntax.Node
	switch spec.form {
	case aReference:
		target, gap := c.resolve(at, n.dialect, dynamic)
		if gap != nil {
			n.gap = gap
			return
		}
		dialect := dialectAround(target, n.dialect)
		inner := c.enter(resourceRoot(target, dialect), dialect, dynamic)
		k.subs = []*node{c.compileAs(c.roleOf(at, n, target, dialect), target, dialect, inner)}
	case aSchemaList, aSchemaMap, aPatternMap:
		subs = at.Items
	case aDependencyMap:
		subs = slices.DeleteFunc(slices.Clone(at.Items), func(m *syntax.Node) bool { return m.Is(syntax.List) })
	case aSchema, aSchemaOrTuple:
		subs = []*syntax.Node{at}
		if spec.form == aSchemaOrTuple && at.Is(syntax.List) {
			subs = at.Items
		}
	default:
	}
	k.subs = slices.Grow(k.subs, len(subs))
	for _, sub := range subs {
		k.subs = append(k.subs, c.compile(sub, n.dialect, dynamic))
	}
	n.add(k)
}

func (n *node) add(k keyword) {
	for _, sub := range k.subs {
		n.cyclic = n.cyclic || sub.cyclic || !sub.done
		n.annotated = n.annotated || sub.annotated
		n.marked = n.marked || sub.marked
	}
	n.annotated = n.annotated || slices.Contains(searchedAnnotations, k.id)
	n.keywords = append(n.keywords, k)
}

func (n *node) finish() *node {
	if !n.cyclic {
		n.hash = n.hashWith((*node).digest)
	}
	n.marked = n.marked || n.at.Deprecation().Marked()
	n.done = true
	return n
}

// cutLoops reports the references that come back to a schema without going into the value, which
// no validator could finish.
func (c *Compiler) cutLoops() {
	active := map[*node]bool{}
	var visit func(n *node)
	visit = func(n *node) {
		if _, seen := active[n]; seen || !n.cyclic {
			return
		}
		active[n] = true
		for _, k := range n.keywords {
			for _, sub := range k.subs {
				if !k.inPlace() || n.gap != nil {
					break
				}
				if active[sub] {
					n.keywords = nil
					n.gap = &contract.Gap{Origin: k.at.Place(), What: "loop " + k.at.Text, Broken: true}
					c.reader.ReportWithHelp(k.at.Problem(contract.InvalidSchema, "loop", "the schema refers to itself without describing anything in between"),
						"recursion must go through properties or items")
					break
				}
				visit(sub)
			}
		}
		active[n] = false
	}
	for _, n := range c.fresh {
		visit(n)
	}
}
