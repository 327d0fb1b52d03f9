package avro

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/avro/idl"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// Definitions compiles a file, and returns its schemas: first the whole, then those that it lists.
func (l *Library) Definitions(reader *syntax.Reader, root *syntax.Node) []*contract.Definition {
	if isProtocol(root) {
		return l.protocolDefinitions(reader, root)
	}
	// A list of named types is a library, whose types may move between files.
	named := slices.DeleteFunc(slices.Clone(root.Elements()), func(n *syntax.Node) bool { return !IsNamedType(n) })
	library := len(named) > 0 && len(named) == len(root.Elements())
	whole := l.Compile(reader, root)
	all := []*contract.Definition{newDefinition("", NameOf(root), whole)}
	all[0].Promised, all[0].Union = !library, library
	compiled := soundBranches(whole)
	quiet := syntax.NewReader(l.tree) // the whole has reported every problem
	for _, member := range named {
		schema := compiled[member]
		if schema == nil {
			schema = l.Compile(quiet, member)
		}
		definition := newDefinition(NameOf(member), NameOf(member), schema)
		definition.Promised = library
		all = append(all, definition)
	}
	return all
}

func newDefinition(name, id string, schema contract.Schema) *contract.Definition {
	definition := &contract.Definition{Name: name, ID: id, Schema: schema}
	compiled, isRead := schema.(*Schema)
	if isRead {
		definition.Aliases = compiled.root.aliases
	}
	return definition
}

// soundBranches returns the branches of a union that has no fault, by their nodes, so that none
// compiles again all that it refers to.
func soundBranches(whole contract.Schema) map[*syntax.Node]contract.Schema {
	union, isRead := whole.(*Schema)
	if !isRead || len(union.root.branches) == 0 || union.root.hasFault(map[*avroType]bool{}) {
		return nil
	}
	branches := map[*syntax.Node]contract.Schema{}
	for _, branch := range union.root.branches {
		branches[branch.at] = newSchema(branch, branch.at)
	}
	return branches
}

// protocolDefinitions promises each type and each message of a protocol, and the main schema of IDL.
// The types of its imports are listed too, since the JSON that Avro makes of it holds them.
func (l *Library) protocolDefinitions(reader *syntax.Reader, root *syntax.Node) []*contract.Definition {
	c := l.compiler(reader, root)
	gap := c.checkProtocol(root)
	if gap != nil {
		return []*contract.Definition{{Schema: c.schemaOf(c.unread(root, gap), root), Promised: true}}
	}
	whole, parts := c.compileProtocol(root)
	c.finish()
	all := []*contract.Definition{{Schema: c.schemaOf(whole, root)}}
	if c.types > maxTypes {
		all[0].Promised = true
		return all
	}
	listed := map[string]bool{}
	for _, each := range parts {
		definition := newDefinition(each.name, each.id, c.schemaOf(each.of, each.of.at))
		definition.Promised, definition.Main = true, each.main
		all = append(all, definition)
		listed[each.id] = true
	}
	quiet := syntax.NewReader(l.tree) // each file reports its own problems
	for _, imported := range c.importsIn(root.File).roots {
		for _, each := range namedTypesIn(imported) {
			if !listed[each.name] {
				listed[each.name] = true
				all = append(all, newDefinition(each.name, each.name, l.Compile(quiet, each.at)))
			}
		}
	}
	return append(all, c.importDefinitions(root)...)
}

// checkProtocol returns the gap that a protocol in JSON leaves if it is none.
func (c *compiler) checkProtocol(root *syntax.Node) (gap *contract.Gap) {
	if root.File.Extension() == idlExtension {
		return nil
	}
	_, gap = c.need(root, "a protocol", "protocol", syntax.String)
	if gap == nil && root.Get("types") != nil {
		_, gap = c.need(root, "a protocol", "types", syntax.List)
	}
	if gap == nil && root.Get("messages") != nil {
		_, gap = c.need(root, "a protocol", "messages", syntax.Map)
	}
	return gap
}

// part is a promise of a protocol.
type part struct {
	name, id string
	of       *avroType
	// main is set for the schema statement.
	main bool
}

// compileProtocol also returns what stands for the whole file: its main schema, or else the union
// of its types.
func (c *compiler) compileProtocol(root *syntax.Node) (whole *avroType, parts []part) {
	protocol := protocolName(root)
	whole = &avroType{at: root, kind: unionKind}
	for _, entry := range root.Get("types").Elements() {
		t := c.compile(entry, namespaceOf(protocol))
		whole.branches = append(whole.branches, t)
		if t.isUnread() && !IsNamedType(entry) { // it may be a type whose name is missing
			parts = append(parts, part{name: "types/" + t.gap.What, of: t})
		}
	}
	types := namedTypesIn(root)
	for _, imported := range c.importsIn(root.File).roots {
		if answersFor(root, imported.File) {
			types = append(types, namedTypesIn(imported)...)
		}
	}
	for _, each := range types {
		t := c.compile(each.at, namespaceAround(each.at, ""))
		if t.at == each.at {
			parts = append(parts, part{name: each.name, id: each.name, of: t})
		}
	}
	for _, message := range c.messagesOf(root) {
		t := c.compileMessage(message, root)
		parts = append(parts, part{name: message.Name + "()", id: messageName(message, root), of: t})
	}
	stated := root.Get(idl.MainKey)
	if stated != nil {
		main := c.compile(stated, namespaceOf(protocol))
		whole.branches, parts = main.alternatives(), append(parts, part{name: "schema", of: main, main: true})
	}
	return whole, parts
}

// messagesOf returns a protocol's own messages, and those that it imports under other names.
func (c *compiler) messagesOf(root *syntax.Node) (messages []*syntax.Node) {
	if root.Get("protocol") == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, each := range append([]*syntax.Node{root}, c.importsIn(root.File).roots...) {
		for _, message := range each.Get("messages").Members() {
			if !seen[message.Name] && each.Get("protocol") != nil {
				seen[message.Name], messages = true, append(messages, message)
			}
		}
	}
	return messages
}

// mainOf returns the type that a $ref to a whole protocol means: its main schema, or else the only
// record that no other type uses.
func (c *compiler) mainOf(root, ref *syntax.Node) (*syntax.Node, *contract.Gap) {
	main := root.Get(idl.MainKey)
	if main != nil {
		return main, nil
	}
	used := map[string]bool{}
	for _, entry := range root.Get("types").Elements() {
		own := fullNameOf(entry, namespaceAround(entry, ""))
		walkTypes(entry, namespaceAround(entry, ""), func(n *syntax.Node, namespace string) {
			name := qualify(namespace, n.Scalar())
			used[name] = used[name] || name != own
		})
	}
	records := slices.DeleteFunc(slices.Clone(root.Get("types").Elements()), func(n *syntax.Node) bool {
		return n.Get("type").Scalar() != recordKind || used[fullNameOf(n, namespaceAround(n, ""))]
	})
	if len(records) == 1 {
		return records[0], nil
	}
	const help = "name the type after the path, as in #/Order"
	return nil, c.Broken(ref, help, "$ref %q does not say which type it means", ref.Text)
}
