package jsonschema

import (
	"strings"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

// Dialect is a draft of JSON Schema, or another specification's variant of one.
type Dialect uint8

// The dialects, oldest first.
const (
	Draft4 Dialect = iota
	// OpenAPI is the schema object of OpenAPI 3.0: draft 4 with nullable.
	OpenAPI
	Draft6
	Draft7
	// AsyncAPI is its schema object: draft 7 with plain JSON References. It honours nullable,
	// which the specification lacks, because people who write it mean it.
	AsyncAPI
	Draft2019
	Draft2020
)

func (d Dialect) String() string {
	return [...]string{"draft 4", "OpenAPI 3.0", "draft 6", "draft 7", "AsyncAPI schemas", "draft 2019-09", "draft 2020-12"}[d]
}

// draft returns the draft that a variant builds on.
func (d Dialect) draft() Dialect {
	switch d {
	case OpenAPI:
		return Draft4
	case AsyncAPI:
		return Draft7
	default:
		return d
	}
}

var metaSchemas = map[Dialect]string{
	Draft4:    "http://json-schema.org/draft-04/schema",
	Draft6:    "http://json-schema.org/draft-06/schema",
	Draft7:    "http://json-schema.org/draft-07/schema",
	Draft2019: "https://json-schema.org/draft/2019-09/schema",
	Draft2020: "https://json-schema.org/draft/2020-12/schema",
}

// dialectAt returns the dialect that a schema's $schema names, or else the inherited one.
func dialectAt(schema *syntax.Node, inherited Dialect) Dialect {
	_, named, found := strings.Cut(strings.TrimSuffix(schema.Get("$schema").Scalar(), "#"), "://")
	if !found {
		return inherited
	}
	if strings.Contains(named, selfDescribingMeta) {
		return Draft4
	}
	for dialect, url := range metaSchemas {
		if strings.HasSuffix(url, "://"+named) {
			return dialect
		}
	}
	return inherited
}

// dialectAround is dialectAt for the target of a reference, whose $schema may stand further out.
func dialectAround(schema *syntax.Node, referrer Dialect) Dialect {
	if schema == nil {
		return referrer
	}
	if schema.Parent == nil && schema.Get("asyncapi") != nil && referrer != OpenAPI {
		return AsyncAPI
	}
	return dialectAt(schema, dialectAround(schema.Parent, referrer))
}
