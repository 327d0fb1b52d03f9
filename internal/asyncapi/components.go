package asyncapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// readComponents returns the schemas and messages that other documents may refer to.
func (d *document) readComponents() (all []*contract.Definition) {
	for _, kind := range []string{"schemas", "messages", "messageTraits"} {
		for _, member := range d.get(d.root, "components", kind).Members() {
			definition := &contract.Definition{Name: kind + "/" + member.Name, ID: member.Name, Promised: true}
			switch target, gap := d.Deref(member); {
			case kind == "schemas":
				definition.Schema = d.schema(member, "")
			case gap != nil:
				definition.Message = &contract.Message{Origin: member.KeyPlace(), Name: member.Name, Gaps: []contract.Gap{*gap}}
			default:
				definition.Message = d.message(target)
			}
			all = append(all, definition)
		}
	}
	return all
}

func (d *document) readComponentChannels() {
	if d.version < v30 { // there, the document that uses a channel gives it its address
		return
	}
	for _, member := range d.get(d.root, "components", "channels").Members() {
		if item := d.mapping(member, &d.service.Gaps); item != nil {
			d.readChannel(member, item).Component = true
		}
	}
}

// components returns the schemas and messages under the components of any file.
func (l *Loader) components(reader *syntax.Reader, root *syntax.Node) []*contract.Definition {
	d := l.newDocument(reader, root)
	if root.Get("asyncapi") != nil {
		d.readVersion()
	}
	defer d.compiler.Finish()
	return d.readComponents()
}

// partsUnder finds the messages and schemas in a value of which it is not known what it is.
func partsUnder(n *syntax.Node, depth int) (messages, schemas []*syntax.Node) {
	const deepest = 6
	switch {
	case depth > deepest:
		return nil, nil
	case schema.LooksLikeSchema(n) || schema.Claimed(n):
		return nil, []*syntax.Node{n}
	case n.Get("payload").Is(syntax.Map) || n.Get("headers").Is(syntax.Map):
		return []*syntax.Node{n}, nil
	}
	for _, item := range n.Items {
		if item.Name != "examples" && item.Name != "bindings" {
			m, s := partsUnder(item, depth+1)
			messages, schemas = append(messages, m...), append(schemas, s...)
		}
	}
	return messages, schemas
}

// Fragment returns the messages and schemas in a piece of a document. A file that is itself a
// schema has none.
func (l *Loader) Fragment(reader *syntax.Reader, root *syntax.Node) (all []*contract.Definition) {
	if root.Get("components") != nil {
		all = l.components(reader, root)
	}
	if MayBeMessage(root) {
		return append(l.bareMessage(reader, root), all...)
	}
	if root.Get("components") != nil {
		return all
	}
	messages, schemas := partsUnder(root, 0)
	if slices.Contains(schemas, root) {
		return nil
	}
	d := l.newDocument(reader, root)
	defer d.compiler.Finish()
	for _, n := range messages {
		all = append(all, messageDefinition(n, d.message(n)))
	}
	for _, n := range schemas {
		all = append(all, d.schemaDefinition(n))
	}
	return all
}

func messageDefinition(n *syntax.Node, m *contract.Message) *contract.Definition {
	return &contract.Definition{Name: partName(n), ID: cmp.Or(n.Name, m.Name), Message: m, Promised: true}
}

func (d *document) schemaDefinition(n *syntax.Node) *contract.Definition {
	return &contract.Definition{Name: partName(n), ID: n.Name, Schema: d.schema(n, ""), Promised: true}
}

func partName(n *syntax.Node) string { return cmp.Or(strings.Join(n.Path(), "/"), "message") }
