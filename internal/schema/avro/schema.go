// Package avro reads Avro schemas and decides what a change to one does, by the specification's
// rules of resolution and by the meaning of logical types.
package avro

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// Compile returns the schema at a node. It always returns one, in which faulty parts are unread.
func (l *Library) Compile(reader *syntax.Reader, at *syntax.Node) contract.Schema {
	target, gap := (&compiler{Reader: reader}).deref(at)
	if gap != nil {
		return &contract.UnreadSchema{Gap: *gap, In: Language}
	}
	result := l.compiled.Get(target, func() compiled {
		own := syntax.NewReader(l.tree)
		return compiled{l.compile(own, target), own}
	})
	reader.Include(result.reader)
	return result.schema
}

func (l *Library) compile(reader *syntax.Reader, at *syntax.Node) contract.Schema {
	if text := bytes.TrimSpace([]byte(at.Text)); at.Is(syntax.String) && bytes.ContainsAny(text, "{[") {
		// The specification wants the schema inline, and people paste it as a string.
		reader.ReportWithHelp(at.Problem(contract.InvalidSchema, "avro", "an Avro schema must be written as YAML or JSON, not inside a string"),
			"remove the quotes or the |")
		return &contract.UnreadSchema{Gap: contract.Gap{Origin: at.Place(), What: syntax.Stamp(text), Broken: true}, In: Language}
	}
	c := l.compiler(reader, at)
	root := c.compile(at, namespaceAround(at, ""))
	if root.kind == unreadKind || c.types > maxTypes {
		return c.unreadSchema(at)
	}
	c.finish()
	if at.Is(syntax.String) && root.name != "" && declaresTypes(at.File) { // the main schema names its type
		at = root.at
	}
	s := newSchema(root, at)
	if len(reader.Problems) == 0 && c.gap == nil {
		if _, err := s.codec(); err != nil {
			c.report(cmp.Or(at.Get("name"), at), "mend the schema", "not a valid Avro schema: %v", err)
		}
	}
	return s
}

func (l *Library) compiler(reader *syntax.Reader, at *syntax.Node) *compiler {
	return &compiler{
		Reader: reader, library: l, home: at.File, source: at,
		named: map[string]*avroType{}, active: map[*syntax.Node]bool{}, included: map[*imports]bool{},
	}
}

// finish does what must wait until every type is complete.
func (c *compiler) finish() {
	if c.types <= maxTypes {
		c.identifyCovers()
		c.checkDefaults()
		c.summarize()
	}
}

// unreadSchema returns the schema at a node of which nothing could be read.
func (c *compiler) unreadSchema(at *syntax.Node) contract.Schema {
	texts := [][]byte{[]byte(c.gap.What), undocumented(at).JSON()}
	for _, name := range slices.Sorted(maps.Keys(c.named)) {
		texts = append(texts, undocumented(c.named[name].at).JSON())
	}
	gap := contract.Gap{Origin: c.gap.Origin, What: syntax.Stamp(bytes.Join(texts, nil)), Broken: c.gap.Broken}
	return &contract.UnreadSchema{Gap: gap, In: Language}
}

// schemaOf returns one of several types that were compiled together.
func (c *compiler) schemaOf(t *avroType, at *syntax.Node) contract.Schema {
	switch {
	case c.types > maxTypes:
		return c.unreadSchema(at)
	case t.isUnread():
		return &contract.UnreadSchema{Gap: *t.gap, In: Language}
	}
	return newSchema(t, at)
}

// undocumented returns a type without its documentation.
func undocumented(n *syntax.Node) *syntax.Node {
	if len(n.Items) == 0 || n.Name == "default" {
		return n
	}
	var items []*syntax.Node
	for _, item := range n.Items {
		if item.Name != "doc" {
			items = append(items, undocumented(item))
		}
	}
	return &syntax.Node{Name: n.Name, Kind: n.Kind, Items: items}
}

// Schema is a compiled Avro schema.
type Schema struct {
	root   *avroType
	at     *syntax.Node
	digest func() uint64
	shape  func() *contract.Shape
	codec  func() (codec, error)

	deprecates   func() bool
	alternatives func() []contract.Alternative
}

func newSchema(root *avroType, at *syntax.Node) *Schema {
	own := root.summary
	if own == nil {
		own = newSummary(root)
	}
	return &Schema{
		root: root, at: at,
		digest: own.digest,
		shape:  sync.OnceValue(func() *contract.Shape { return shapes{}.of(root) }),
		codec: sync.OnceValues(func() (codec, error) {
			if root.hasFault(map[*avroType]bool{}) { // the bytes have no marks by which to skip a part
				return codec{}, contract.ErrUnreadSchema
			}
			return newCodec(export(root, nil))
		}),

		deprecates:   own.deprecates,
		alternatives: sync.OnceValue(func() []contract.Alternative { return alternativesOf(root) }),
	}
}

// Language implements contract.Schema.
func (*Schema) Language() *contract.Language { return Language }

// Alternatives implements contract.Schema.
func (s *Schema) Alternatives() []contract.Alternative { return s.alternatives() }

// HasDeprecations implements contract.Schema.
func (s *Schema) HasDeprecations() bool { return s.deprecates() }

// Place returns where the schema is defined.
func (s *Schema) Place() contract.Origin { return cmp.Or(s.at.Get("name"), s.at).Place() }

// Digest implements contract.Schema.
func (s *Schema) Digest() uint64 { return s.digest() }

// Shape implements contract.Schema.
func (s *Schema) Shape() *contract.Shape { return s.shape() }

// Decode implements contract.Schema. A schema with a faulty part decodes nothing.
func (s *Schema) Decode(data []byte) (any, error) {
	c, err := s.codec()
	if err != nil {
		return nil, err
	}
	return c.decode(data)
}

// Validate checks a message in JSON, with or without Avro's wrapping of unions. Nothing is known
// to violate an unread part.
func (s *Schema) Validate(value any) []contract.Violation {
	return asMessage.validate(s.root, value, nil)
}

// Compare implements contract.Schema.
func (s *Schema) Compare(newer contract.Schema, options contract.CompareOptions) []contract.Change {
	other, ok := newer.(*Schema)
	if !ok || s.Digest() == other.Digest() {
		return nil
	}
	return compare(contract.Pair[*Schema]{s, other}, options)
}

type shapes map[*avroType]*contract.Shape

var kindTypes = map[string]contract.Types{
	nullKind: contract.Null, booleanKind: contract.Boolean, intKind: contract.Integer, longKind: contract.Integer,
	floatKind: contract.Number, doubleKind: contract.Number, bytesKind: contract.Bytes, fixedKind: contract.Bytes,
	stringKind: contract.String, enumKind: contract.String, arrayKind: contract.Array, mapKind: contract.Object, recordKind: contract.Object,
}

func (built shapes) of(t *avroType) *contract.Shape {
	if built[t] != nil {
		return built[t]
	}
	if t.kind == unreadKind {
		return (&contract.UnreadSchema{}).Shape()
	}
	s := contract.NewShape(kindTypes[t.kind])
	s.Unread = len(t.unreadFields) > 0 || slices.ContainsFunc(t.branches, (*avroType).isUnread)
	s.Deprecation = t.deprecation()
	s.Name, s.Binary, built[t] = t.name, s.Types == contract.Bytes && !t.logical.known, s
	switch {
	case t.logical.isTimestamp():
		s.Types, s.Format = contract.String, contract.DateTime
	case t.logical.known && t.logical.name == uuidName:
		s.Types, s.Format = contract.String, contract.UUID
	case t.logical.known && t.logical.name == decimalName:
		s.Types = contract.Number
	case t.kind == fixedKind:
		s.MaxSize = t.size
	case t.element != nil:
		s.Elements = []*contract.Shape{built.of(t.element)}
	case t.kind == unionKind:
		var branches []*contract.Shape
		for _, branch := range t.branches {
			branches = append(branches, built.of(branch))
			s.Types |= built.of(branch).Types
		}
		s.AddChoice(branches)
	}
	for _, symbol := range t.symbols {
		s.Values = append(s.Values, symbol.Text)
	}
	for _, f := range t.fields {
		nullable := slices.ContainsFunc(f.of.alternatives(), func(b *avroType) bool { return b.kind == nullKind })
		s.Fields = append(s.Fields, &contract.Field{
			Origin: f.place(), Name: f.name, Aliases: f.aliases, Required: !nullable,
			Deprecation: f.deprecation(), Shape: built.of(f.of),
		})
	}
	return s
}

func (f *field) place() contract.Origin { return f.at.Get("name").Place() }

// alternatives returns a union's branches, or any other type as the only one.
func (t *avroType) alternatives() []*avroType {
	if t.kind == unionKind {
		return t.branches
	}
	return []*avroType{t}
}
