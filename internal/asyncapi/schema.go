package asyncapi

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/avro"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

type schemaKey struct {
	at     *syntax.Node
	format string
}

// sharedFile compiles the schemas of a file once for all the documents that use it.
type sharedFile struct {
	mu       sync.Mutex
	reader   *syntax.Reader
	compiler *jsonschema.Compiler
}

const avroFormat = "application/vnd.apache.avro"

// languageOf matches on the media type, whatever its version and suffix.
func languageOf(format string) (contract.Language, jsonschema.Dialect) {
	mediaType, parameters, _ := strings.Cut(strings.ToLower(format), ";")
	switch base, _, _ := strings.Cut(strings.TrimSpace(mediaType), "+"); base {
	case "", "application/vnd.aai.asyncapi":
		return contract.JSONSchema, jsonschema.AsyncAPI
	case "application/schema":
		for version, dialect := range map[string]jsonschema.Dialect{
			"draft-04": jsonschema.Draft4, "draft-06": jsonschema.Draft6, "2019-09": jsonschema.Draft2019, "2020-12": jsonschema.Draft2020,
		} {
			if strings.HasSuffix(parameters, version) {
				return contract.JSONSchema, dialect
			}
		}
		return contract.JSONSchema, jsonschema.Draft7
	case "application/vnd.oai.openapi":
		if strings.Contains(parameters, "=3.1") {
			return contract.JSONSchema, jsonschema.Draft2020
		}
		return contract.JSONSchema, jsonschema.OpenAPI
	case avroFormat:
		return contract.Avro, 0
	case "application/vnd.google.protobuf":
		return contract.Protobuf, 0
	}
	return contract.Language(strings.TrimSpace(mediaType)), 0
}

// trail is where the references from a schema's place lead.
type trail struct {
	// last is the last node reached, which is a reference if it could not be followed further.
	last *syntax.Node
	// foreign is the first node in another file, if any.
	foreign *syntax.Node
	// extension is that of the file that last refers to, if it is not YAML or JSON.
	extension string
}

func (d *document) trail(at *syntax.Node) trail {
	t, plain := trail{last: at}, at.File == d.root.File
	for hops := 0; t.last.Ref() != nil && hops < syntax.MaxDepth; hops++ {
		location, _, _ := strings.Cut(t.last.Ref().Text, "#")
		if extension := syntax.Extension(location); extension == ".proto" || extension == ".avsc" {
			t.extension = extension
			break
		}
		next, gap := d.quiet.Resolve(t.last.Ref())
		if gap != nil {
			break
		}
		d.Resolve(t.last.Ref()) // for the files and components that it uses
		plain = plain && t.last.Get("$schema") == nil
		if t.foreign == nil && next.File != d.root.File && plain {
			t.foreign = next
		}
		t.last = next
	}
	return t
}

// schema compiles the schema at a node, in the format that its message states, if any.
func (d *document) schema(at *syntax.Node, format string) contract.Schema {
	key := schemaKey{at, format}
	if d.schemas[key] == nil {
		d.schemas[key] = &contract.UnreadSchema{Gap: brokenAt(at.Null()), In: contract.JSONSchema} // if it wraps itself
		d.schemas[key] = d.compile(at, format)
	}
	return d.schemas[key]
}

func (d *document) compile(at *syntax.Node, format string) contract.Schema {
	t := d.trail(at)
	if wrapper := t.last; wrapper.Get("schemaFormat") != nil || wrapper.Get("schema") != nil && len(wrapper.Items) == 1 {
		if wrapper.Get("schema") == nil {
			d.missing(wrapper, "a schema with schemaFormat", "schema")
			return &contract.UnreadSchema{Gap: brokenAt(wrapper), In: contract.JSONSchema}
		}
		return d.schema(wrapper.Get("schema"), d.get(wrapper, "schemaFormat").Scalar())
	}
	language, dialect := languageOf(format)
	switch {
	case format != "":
	case t.extension == ".proto":
		language = contract.Protobuf
	case t.extension == ".avsc" || avro.IsNamedType(t.last):
		language = contract.Avro
	}
	switch language {
	case contract.JSONSchema:
		return d.compileJSON(at, t.foreign, dialect)
	case contract.Avro:
		return d.loader.Avro.Compile(d.Reader, at)
	case contract.Protobuf:
		return d.compileProtobuf(t)
	}
	d.ReportWithHelp(at.Problem(contract.Unchecked, "format", "the schema format %q cannot be read, so this schema is not checked", format),
		"use JSON Schema, protobuf or Avro")
	return &contract.UnreadSchema{Gap: contract.Gap{Origin: at.KeyPlace(), What: d.stamp(at, 0)}, In: language}
}

func (d *document) compileJSON(at, foreign *syntax.Node, dialect jsonschema.Dialect) contract.Schema {
	if foreign == nil || dialect >= jsonschema.Draft2019 { // there, what stands beside a $ref counts
		return d.compiler.Compile(at, dialect)
	}
	shared := d.loader.shared.Get(foreign.File, func() *sharedFile {
		reader := syntax.NewReader(d.Tree)
		return &sharedFile{reader: reader, compiler: jsonschema.NewCompiler(reader)}
	})
	if !slices.Contains(d.sharing, shared) {
		d.sharing = append(d.sharing, shared)
	}
	shared.mu.Lock()
	defer shared.mu.Unlock()
	return shared.compiler.Compile(foreign, dialect)
}

func (d *document) compileProtobuf(t trail) contract.Schema {
	ref := t.last.Ref()
	switch {
	case ref != nil:
		file, gap := d.Locate(ref)
		if gap != nil {
			return &contract.UnreadSchema{Gap: *gap, In: contract.Protobuf}
		}
		_, fragment, _ := strings.Cut(ref.Text, "#")
		return d.loader.Protobuf.Payload(d.Reader, file, strings.TrimPrefix(fragment, "/"), ref)
	case t.last.Is(syntax.String):
		return d.loader.Protobuf.Inline(d.Reader, t.last)
	}
	d.ReportWithHelp(t.last.Problem(contract.InvalidSchema, "type", "a protobuf schema must be a string, not %s", t.last.Kind),
		"write the .proto text in a block (|), or refer to its file")
	return &contract.UnreadSchema{Gap: brokenAt(t.last), In: contract.Protobuf}
}

// keyFormat returns the format of a Kafka key, which has no marker of its own. Beside an Avro
// payload, a key is Avro if it names a type that JSON Schema lacks.
func (d *document) keyFormat(key *syntax.Node, payload contract.Schema) string {
	if key == nil || payload == nil || payload.Language() != contract.Avro {
		return ""
	}
	key = d.trail(key).last
	kind := key.Get("type")
	if key.Is(syntax.String) || key.Is(syntax.List) || key.Get("logicalType") != nil ||
		kind.Is(syntax.String) && !slices.Contains([]string{"null", "boolean", "integer", "number", "string", "array", "object"}, kind.Text) {
		return avroFormat
	}
	return ""
}

// isAnyString reports whether a schema says "a string" and no more.
func isAnyString(n *syntax.Node) bool {
	return cmp.Or(n.Get("type"), n).Scalar() == "string" && !slices.ContainsFunc(n.Members(), func(member *syntax.Node) bool {
		return !slices.Contains([]string{"type", "title", "description", "doc", "examples"}, member.Name)
	})
}

// stamp identifies the content of a schema that cannot be read, and of what it refers to.
func (d *document) stamp(n *syntax.Node, depth int) string {
	const deepest = 4
	if ref := n.Ref(); ref != nil && depth < deepest {
		file, gap := d.Locate(ref)
		if gap != nil {
			return gap.What
		}
		if !strings.Contains(ref.Text, "#") {
			return syntax.Stamp(file.Source.Text)
		}
		target, _ := d.quiet.Resolve(ref)
		if target == nil {
			return ref.Text + syntax.Stamp(file.Source.Text)
		}
		return d.stamp(target, depth+1)
	}
	parts := []string{cmp.Or(n.Text, n.Kind.String())}
	for _, item := range n.Items {
		parts = append(parts, item.Name+":"+d.stamp(item, depth))
	}
	if n.Is(syntax.Map) {
		slices.Sort(parts)
	}
	return syntax.Stamp([]byte(strings.Join(parts, "\n")))
}
