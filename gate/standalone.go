package gate

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/schema/avro"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// standalone is a compiled JSON Schema or Avro file.
type standalone struct {
	*candidate
	schema *contract.Standalone
	reader *syntax.Reader
}

func (s *side) referenced() map[string]bool {
	paths := map[string]bool{}
	for _, d := range s.documents {
		if d.failure == nil {
			maps.Copy(paths, d.Reader.Touched)
		}
	}
	return paths
}

// schemaFiles returns the JSON Schema and Avro files that are not referenced.
func (s *side) schemaFiles(referenced map[string]bool) []*candidate {
	return slices.DeleteFunc(slices.Clone(s.found), func(c *candidate) bool {
		return c.kind != jsonSchemaFile && c.kind != avroFile || referenced[c.file.Path]
	})
}

func (r *run) loadStandalones() {
	referenced := r.head.referenced()
	current := r.head.schemaFiles(referenced)
	for _, c := range r.head.found {
		if c.kind >= jsonSchemaFile && !referenced[c.file.Path] && r.selects(r.head, c.path, nil) {
			r.result.Contracts++
		}
	}
	if r.base == nil {
		r.addStandalones(r.head, r.head.compile(current))
		r.addProtobuf(r.head, r.head.ofKind(protobufFile))
		return
	}
	r.compareSchemaFiles(current)
	r.compareProtobufFiles()
}

// compareSchemaFiles compiles the schema files that changed, or refer to one that did.
func (r *run) compareSchemaFiles(current []*candidate) {
	earlier := r.base.schemaFiles(r.base.referenced())
	inBase, inHead := map[string]*candidate{}, map[string]bool{}
	for _, c := range earlier {
		inBase[c.key] = c
	}
	for _, c := range current {
		inHead[c.key] = true
	}
	for _, c := range r.head.schemaFiles(nil) { // what a document has begun to refer to is still what it was
		if inBase[c.key] != nil && !inHead[c.key] {
			current = append(current, c)
		}
	}
	intact := map[string]bool{}
	current = slices.DeleteFunc(current, func(c *candidate) bool {
		was := inBase[c.key]
		intact[c.key] = was != nil && was.file == c.file && c.kind == jsonSchemaFile && !hasKey(c.file.Source.Text, "$ref")
		return intact[c.key]
	})
	unchanged := r.unchangedCheck()
	compiled := slices.DeleteFunc(r.head.compile(current), func(s standalone) bool {
		intact[s.key] = inBase[s.key] != nil && inBase[s.key].file == s.file && unchanged(s.reader)
		return intact[s.key]
	})
	earlier = slices.DeleteFunc(earlier, func(c *candidate) bool { return intact[c.key] })
	r.result.Touched = r.result.Touched || len(earlier)+len(compiled) > 0
	r.addStandalones(r.base, r.base.compile(earlier))
	r.addStandalones(r.head, compiled)
}

func (s *side) compile(candidates []*candidate) []standalone {
	return parallel.Map(candidates, func(c *candidate) standalone {
		reader := syntax.NewReader(s.tree)
		schema, name := s.compileFile(reader, c.file, c.kind)
		return standalone{c, &contract.Standalone{Path: c.key, Name: name, Schema: schema}, reader}
	})
}

// compileFile returns a JSON Schema or Avro file's schema, and the name that it gives itself.
func (s *side) compileFile(reader *syntax.Reader, file *syntax.File, k kind) (contract.Schema, string) {
	root, gap := reader.Parse(file, contract.InvalidSchema)
	switch {
	case gap != nil:
		return &contract.UnreadSchema{Gap: *gap}, ""
	case k == avroFile || avro.IsNamedType(root):
		schema := s.avro.Compile(reader, root)
		return schema, schema.Shape().Name
	}
	return jsonschema.NewCompiler(reader).Compile(root, jsonschema.Draft7), cmp.Or(root.Get("$id"), root.Get("id")).Scalar()
}

func (r *run) addStandalones(s *side, compiled []standalone) {
	included := map[string]bool{}
	for _, each := range compiled {
		for name := range each.reader.Touched {
			included[name] = included[name] || name != each.file.Path
		}
	}
	for _, each := range compiled {
		if !r.selects(s, each.path, each.reader) {
			continue
		}
		each.schema.Included = included[each.file.Path]
		if s.catalog.Schemas = append(s.catalog.Schemas, each.schema); !each.unlinted {
			s.addProblems(each.reader.Problems)
		}
	}
}

func (s *side) addProblems(problems []contract.Problem) {
	for _, problem := range problems {
		// With no service to belong to, it is told from others by its file's name, not by its folder.
		problem.Subject = path.Base(problem.File()) + " " + problem.Subject
		s.catalog.Problems = append(s.catalog.Problems, problem)
	}
}
