package avro

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/suggest"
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
)

var primitives = []string{nullKind, booleanKind, intKind, longKind, floatKind, doubleKind, bytesKind, stringKind}

// avroType is a compiled type. Named types are shared, so types may form cycles.
type avroType struct {
	at   *syntax.Node
	kind string
	// name and aliases are full names.
	name    string
	aliases []string
	logical logical

	fields   []*field
	symbols  []*syntax.Node
	fallback *syntax.Node
	size     int
	// element is an array's items or a map's values.
	element  *avroType
	branches []*avroType
}

type field struct {
	at       *syntax.Node
	name     string
	aliases  []string
	of       *avroType
	fallback *syntax.Node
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
	// active holds the unnamed types being compiled, through which a $ref must not loop.
	active map[*syntax.Node]bool
	fields []*field
	types  int
	// gap is the first fault that leaves the schema's meaning unknown.
	gap *contract.Gap
}

func (c *compiler) report(at *syntax.Node, help, format string, args ...any) {
	c.ReportWithHelp(at.Problem(contract.InvalidSchema, "avro", format, args...), help)
}

// fail reports a fault, and returns a type to go on with.
func (c *compiler) fail(at *syntax.Node, help, format string, args ...any) *avroType {
	c.report(at, help, format, args...)
	return c.unread(at, &contract.Gap{Origin: at.Place(), Broken: true})
}

func (c *compiler) unread(at *syntax.Node, gap *contract.Gap) *avroType {
	c.gap = cmp.Or(c.gap, gap)
	return &avroType{at: at, kind: nullKind}
}

// maxTypes stops references that expand without end.
const maxTypes = 1_000_000

func (c *compiler) compile(at *syntax.Node, namespace string) *avroType {
	n, gap := c.deref(at)
	if gap != nil {
		return c.unread(at, gap)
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

// deref follows references, and counts a file that does not parse as a fault of the schema.
func (c *compiler) deref(at *syntax.Node) (*syntax.Node, *contract.Gap) {
	if ref := at.Ref(); ref != nil {
		file, gap := c.Locate(ref)
		if gap == nil {
			_, gap = c.Parse(file, contract.InvalidSchema)
		}
		if gap != nil {
			return nil, gap
		}
	}
	return c.Deref(at)
}

func (c *compiler) byName(n *syntax.Node, namespace string) *avroType {
	if slices.Contains(primitives, n.Text) {
		return &avroType{at: n, kind: n.Text}
	}
	names := []string{qualify(namespace, n.Text), n.Text}
	for _, name := range names {
		if known := c.named[name]; known != nil {
			return known
		}
	}
	c.Searched[".avsc"] = true
	for _, name := range names {
		if found := c.library.definitionOf(name, n.File); found != nil {
			c.Touched[found.File.Path] = true
			return c.compileNamed(found, namespaceOf(name))
		}
	}
	candidates := slices.Concat(primitives, slices.Sorted(maps.Keys(c.named)))
	help := cmp.Or(suggest.DidYouMean(n.Text, candidates), suggest.DidYouMean(names[0], candidates), "define it here or in another .avsc file")
	return c.fail(n, help, "there is no Avro type %q", n.Text)
}

func (c *compiler) compileUnion(n *syntax.Node, namespace string) *avroType {
	t := &avroType{at: n, kind: unionKind}
	seen := map[string]bool{}
	for _, item := range n.Items {
		branch, failed := c.compile(item, namespace), c.gap != nil
		switch key := branch.tag(); {
		case branch.kind == unionKind:
			c.fail(item, "merge the two lists", "a union cannot hold a union")
		case seen[key] && !failed:
			c.fail(item, "remove one", "the union has %s twice", key)
		default:
			seen[key], t.branches = true, append(t.branches, branch)
		}
	}
	if len(n.Items) == 0 {
		return c.fail(n, "list its types", "the union is empty")
	}
	return t
}

// tag tells the branches of a union apart.
func (t *avroType) tag() string { return cmp.Or(t.name, t.kind) }

func (c *compiler) need(n *syntax.Node, what, key string, kinds ...syntax.Kind) *syntax.Node {
	value := n.Get(key)
	switch {
	case value == nil:
		c.fail(n, "add it", "%s needs %q", what, key)
	case len(kinds) > 0 && !slices.Contains(kinds, value.Kind):
		c.fail(value, "correct it", "%q must be %s, not %s", key, kinds[0], value.Kind)
	default:
		return value
	}
	return nil
}

func (c *compiler) compileObject(n *syntax.Node, namespace string) *avroType {
	stated := c.need(n, "an Avro type", "type")
	switch kind := stated.Scalar(); {
	case stated == nil:
	case kind == arrayKind || kind == mapKind:
		if element := c.need(n, "an "+kind, map[string]string{arrayKind: "items", mapKind: "values"}[kind]); element != nil {
			return &avroType{at: n, kind: kind, element: c.compile(element, namespace)}
		}
	case kind == recordKind || kind == enumKind || kind == fixedKind:
		c.need(n, "this "+kind, "name", syntax.String)
	case slices.Contains(primitives, kind):
		t := &avroType{at: n, kind: kind}
		t.logical = c.logicalOf(t)
		return t
	default:
		return c.compile(stated, namespace)
	}
	return &avroType{at: n, kind: nullKind}
}

var namePattern = regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$`)

func (c *compiler) checkName(at *syntax.Node, name string, seen map[string]bool) {
	switch {
	case seen[name]:
		c.fail(at, "rename or remove one", "%q is there twice", name)
	case !namePattern.MatchString(name):
		c.report(at, "use letters, digits and _, and no digit first", "%q is not a legal Avro name", name)
	}
	seen[name] = true
}

func (c *compiler) compileNamed(n *syntax.Node, namespace string) *avroType {
	name := fullNameOf(n, namespace)
	if known := c.named[name]; known != nil {
		// Files that share a type often each hold a copy of it.
		if known.at != n && !bytes.Equal(known.at.JSON(), n.JSON()) {
			return c.fail(n.Get("name"), "define it once, and use its name after that", "%s is defined twice, in different ways", name)
		}
		return known
	}
	t := &avroType{at: n, kind: n.Get("type").Text, name: name}
	c.named[name] = t
	c.checkName(n.Get("name"), name, map[string]bool{})
	for _, alias := range n.Get("aliases").Scalars() {
		t.aliases = append(t.aliases, qualify(namespaceOf(name), alias))
	}
	seen := map[string]bool{}
	switch t.kind {
	case enumKind:
		t.symbols, t.fallback = c.need(n, "an enum", "symbols", syntax.List).Elements(), n.Get("default")
		for _, symbol := range t.symbols {
			c.checkName(symbol, symbol.Scalar(), seen)
		}
		if t.fallback != nil && !seen[t.fallback.Scalar()] {
			c.report(t.fallback, "name one of them", "the default is not one of the enum's symbols")
			t.fallback = nil
		}
	case fixedKind:
		const largest = 1 << 24
		if size := c.need(n, "a fixed", "size", syntax.Number); size != nil {
			var err error
			if t.size, err = strconv.Atoi(size.Text); err != nil || t.size < 0 || t.size > largest {
				t.size = 0
				c.fail(size, "correct it", "the size must be a whole number from 0 to %d", largest)
			}
		}
		t.logical = c.logicalOf(t)
	default:
		t.kind = recordKind
		c.compileFields(t, seen)
	}
	return t
}

func (c *compiler) compileFields(record *avroType, seen map[string]bool) {
	outer := c.active
	c.active = map[*syntax.Node]bool{}
	for _, entry := range c.need(record.at, "a record", "fields", syntax.List).Elements() {
		n, gap := c.deref(entry)
		if gap != nil {
			c.unread(entry, gap)
			continue
		}
		name := c.need(n, "a field", "name", syntax.String)
		if name == nil || c.need(n, fmt.Sprintf("the field %q", name.Text), "type") == nil {
			continue
		}
		c.checkName(name, name.Text, seen)
		f := &field{at: n, name: name.Text, aliases: n.Get("aliases").Scalars(), fallback: n.Get("default")}
		record.fields, c.fields = append(record.fields, f), append(c.fields, f)
		f.of = c.compile(n.Get("type"), namespaceOf(record.name))
	}
	c.active = outer
}

// checkDefaults must wait until every type is complete.
func (c *compiler) checkDefaults() {
	for _, f := range c.fields {
		if f.fallback == nil {
			continue
		}
		if violations := validate(f.of, f.fallback.Value(), nil); len(violations) > 0 {
			c.report(f.fallback, "correct the default or the type", "the default of %q does not fit its type: %s", f.name, violations[0].Describe())
		}
	}
}
