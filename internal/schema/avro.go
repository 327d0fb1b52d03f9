package schema

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/avro"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

const avroType = "application/vnd.apache.avro"

func (c *Compiler) avro(at *syntax.Node, _ trail, _ string) contract.Schema {
	return c.library.avro.Compile(c.reader, at)
}

func (l *Library) avroDefinitions(reader *syntax.Reader, root *syntax.Node) []*contract.Definition {
	return l.avro.Definitions(reader, root)
}

var jsonTypes = []string{"null", "boolean", "integer", "number", "string", "array", "object"}

// KeyFormat returns the format of a Kafka key, which has no marker of its own. Beside an Avro
// payload, a key is Avro if it names a type that JSON Schema lacks.
func (c *Compiler) KeyFormat(key *syntax.Node, payload contract.Schema) string {
	if key == nil || payload == nil || payload.Language() != avro.Language {
		return ""
	}
	key = c.Target(key)
	kind := key.Get("type")
	ownType := kind.Is(syntax.String) && !slices.Contains(jsonTypes, kind.Text)
	if ownType || key.Is(syntax.String) || key.Is(syntax.List) || key.Get("logicalType") != nil {
		return avroType
	}
	return ""
}
