// Package schema is the one table of schema languages. Other packages reach a language through
// it, and through the traits of contract.Language.
package schema

import (
	"path"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/avro"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema"
	"github.com/contract-gate/contract-gate/internal/schema/protobuf"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// language is a row of the table.
type language struct {
	*contract.Language
	// mediaTypes are its values of schemaFormat, without a version or a suffix.
	mediaTypes []string
	// extensions mark its files, and the first is that of a registry's copy. A language that is
	// written in plain YAML or JSON has none.
	extensions []string
	// claims, if set, tells a YAML or JSON value that can be in no other language.
	claims func(*syntax.Node) bool
	// checkText says why a file cannot be parsed at all, or returns nil.
	checkText func(*syntax.File) error

	// embedded compiles a schema that a document holds or refers to.
	embedded func(c *Compiler, at *syntax.Node, t trail, format string) contract.Schema
	// definitions compiles a file. It is nil where types are compared as a set.
	definitions func(l *Library, reader *syntax.Reader, root *syntax.Node) []*contract.Definition

	// registryType is its schemaType in a registry.
	registryType string
	// registryPath returns where a registered schema, which is in a folder, looks for a reference.
	registryPath func(folder, reference string) string
}

// languages is the table. The first is the language of a schema that names none.
var languages = []*language{
	{
		Language:     jsonschema.Language,
		mediaTypes:   []string{"", asyncAPIType, jsonSchemaType, openAPIType},
		checkText:    checkValue,
		embedded:     (*Compiler).jsonSchema,
		definitions:  (*Library).jsonSchemaDefinitions,
		registryType: "JSON",
		registryPath: func(folder, reference string) string { return path.Join(folder, reference) },
	},
	{
		Language:     protobuf.Language,
		mediaTypes:   []string{"application/vnd.google.protobuf"},
		extensions:   []string{".proto"},
		checkText:    protobuf.CheckSyntax,
		embedded:     (*Compiler).protobuf,
		registryType: "PROTOBUF",
		registryPath: func(_, reference string) string { return path.Clean(reference) },
	},
	{
		Language:     avro.Language,
		mediaTypes:   []string{avroType},
		extensions:   avro.Extensions,
		claims:       avro.IsNamedType,
		checkText:    checkValue,
		embedded:     (*Compiler).avro,
		definitions:  (*Library).avroDefinitions,
		registryType: "AVRO",
		registryPath: func(_, reference string) string { return path.Clean(reference) + avro.SchemaExtension },
	},
}

// FileKinds names the kinds of schema file, for a sentence.
const FileKinds = ".proto, .avsc, .avdl, .avpr or JSON Schema"

// Default is the language of a schema that names none.
var Default = jsonschema.Language

func checkValue(file *syntax.File) error {
	_, err := file.Parse()
	return err
}

// find returns the first language that passes a test, or nil.
func find(test func(*language) bool) *language {
	if i := slices.IndexFunc(languages, test); i >= 0 {
		return languages[i]
	}
	return nil
}

func rowOf(l *contract.Language) *language {
	return find(func(row *language) bool { return row.Language == l })
}

func byExtension(name string) *language {
	extension := syntax.Extension(name)
	return find(func(l *language) bool { return slices.Contains(l.extensions, extension) })
}

func byValue(n *syntax.Node) *language {
	return find(func(l *language) bool { return l.claims != nil && l.claims(n) })
}

// mediaTypeOf returns a schemaFormat without its version.
func mediaTypeOf(format string) string {
	mediaType, _, _ := strings.Cut(strings.ToLower(format), ";")
	return strings.TrimSpace(mediaType)
}

func byFormat(format string) *language {
	mediaType, _, _ := strings.Cut(mediaTypeOf(format), "+")
	return find(func(l *language) bool { return slices.Contains(l.mediaTypes, mediaType) })
}

// Names returns the name of each language.
func Names() []string {
	names := make([]string, len(languages))
	for i, l := range languages {
		names[i] = l.Name
	}
	return names
}

// ByExtension returns the language that a file's extension stands for, or nil.
func ByExtension(name string) *contract.Language {
	if l := byExtension(name); l != nil {
		return l.Language
	}
	return nil
}

// Parses reports whether a contract's file, or one that it refers to, can be parsed.
func Parses(file *syntax.File) bool {
	if l := byExtension(file.Path); l != nil {
		return l.checkText(file) == nil
	}
	return checkValue(file) == nil
}

// RegistryPath returns the path under which a registered schema of a type is found by its
// referrer, which is in a folder. With no reference, it is that of a schema that nothing refers to.
func RegistryPath(schemaType, folder, reference string) string {
	l := find(func(l *language) bool { return l.registryType == schemaType })
	switch {
	case l == nil:
		l = languages[0]
	case reference == "" && l.extensions != nil:
		return path.Join(folder, "schema"+l.extensions[0])
	}
	if reference == "" {
		return path.Join(folder, "schema.json")
	}
	return l.registryPath(folder, reference)
}

// otherExtensions are those of schema files in the languages that are not read.
var otherExtensions = []string{".xsd", ".thrift", ".fbs", ".capnp"}

// InOtherLanguage reports whether a file's name says that it is a schema which cannot be read.
func InOtherLanguage(name string) bool {
	return slices.Contains(otherExtensions, syntax.Extension(name))
}

// Claimed reports whether a YAML or JSON value can only be a schema of some language.
func Claimed(n *syntax.Node) bool { return byValue(n) != nil }
