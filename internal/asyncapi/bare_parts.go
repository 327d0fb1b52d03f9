package asyncapi

import (
	"regexp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// definitionKeys hold what a message's schemas refer to, which is compared where it is used.
var definitionKeys = []string{"components", "definitions", "$defs"}

// bareMessage returns the message that a whole file is, and the schemas under the file's own keys.
func (l *Loader) bareMessage(reader *syntax.Reader, root *syntax.Node) []*contract.Definition {
	d := l.newDocument(reader, root)
	defer d.compiler.Finish()
	all := []*contract.Definition{messageDefinition(root, d.message(d.withHeaderSchema(root)))}
	var own []*syntax.Node
	known := slices.Concat(ownMessageKeys, commonMessageKeys, definitionKeys)
	for _, member := range root.Members() {
		if !slices.Contains(known, member.Name) && !strings.HasPrefix(member.Name, "x-") {
			own = append(own, d.unusedSchemasUnder(member)...)
		}
	}
	for _, n := range own {
		all = append(all, d.schemaDefinition(n))
	}
	return all
}

// unusedSchemasUnder finds the schemas in a value, except those that the message refers to.
func (d *document) unusedSchemasUnder(n *syntax.Node) (schemas []*syntax.Node) {
	switch {
	case d.Used[n]:
		return nil
	case n.Ref() != nil:
		if leadsToSample(d.loader.Tree, n) {
			d.get(n) // the file is read again if the sample becomes a schema
			return nil
		}
		return []*syntax.Node{n}
	case describesValue(n):
		return []*syntax.Node{n}
	}
	for _, item := range n.Items {
		schemas = append(schemas, d.unusedSchemasUnder(item)...)
	}
	return schemas
}

// withHeaderSchema returns a message whose headers, if it lists them one by one, are the schema that
// they stand for. Headers of any other form are left unread, so that a change to them is reported.
func (d *document) withHeaderSchema(message *syntax.Node) *syntax.Node {
	written := message.Get("headers")
	headers, _ := d.quiet.Deref(written)
	if !listsHeaders(headers) {
		return message
	}
	d.get(written) // for the files that it touches
	described := headerSchema(headers)
	if described == nil {
		gap := contract.Gap{Origin: headers.KeyPlace(), What: syntax.Stamp(headers.JSON())}
		d.schemas[schemaKey{at: written}] = &contract.UnreadSchema{Gap: gap, In: schema.Default}
		return message
	}
	members := slices.Clone(message.Members())
	members[slices.Index(members, written)] = described.As(written)
	return message.With(members)
}

// typeName matches the name of a type, even if misspelt, and not that of an event.
var typeName = regexp.MustCompile(`^[A-Za-z]?[a-z]*$`)

// listsHeaders reports whether a value names the headers themselves, and is no schema of them all.
func listsHeaders(n *syntax.Node) bool {
	switch {
	case !n.Is(syntax.Map):
		return n.Is(syntax.List)
	case describesValue(n) || isWrapper(n) || schema.MayBeSchema(n) || n.Get("properties").Is(syntax.Map):
		return false
	}
	kind := n.Get("type")
	return !schema.HasOnlyKeywords(n) || kind.Is(syntax.Map) || !typeName.MatchString(kind.Scalar())
}

// headerSchema returns the schema of a mapping from each header to its schema or its constant value,
// or nil for anything else. It requires none of them, since the mapping does not say so.
func headerSchema(headers *syntax.Node) *syntax.Node {
	if !headers.Is(syntax.Map) {
		return nil
	}
	var properties []*syntax.Node
	for _, header := range headers.Members() {
		isSchema := header.Is(syntax.Map) && (schema.IsSurelySchema(header) || schema.HasOnlyKeywords(header))
		switch {
		case isSchema && !header.Get("required").Is(syntax.Bool):
			properties = append(properties, header)
		case header.Is(syntax.Map) || header.Is(syntax.List) || header.Is(syntax.Null):
			return nil
		default:
			constant := madeAt(header, "const", header.Kind, header.Text)
			properties = append(properties, header.With([]*syntax.Node{constant}))
		}
	}
	return headers.With([]*syntax.Node{
		madeAt(headers, "type", syntax.String, "object"),
		madeAt(headers, "properties", syntax.Map, "").With(properties),
	})
}

// madeAt returns a value that no file holds, with the place of the one that implies it.
func madeAt(at *syntax.Node, name string, kind syntax.Kind, text string) *syntax.Node {
	made := at.Null()
	made.Name, made.Kind, made.Text = name, kind, text
	return made
}
