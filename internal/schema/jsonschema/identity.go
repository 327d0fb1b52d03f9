package jsonschema

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

// The marks of a schema in its $schema. Snowplow's self-describing schemas have a meta-schema of
// their own, which extends draft 4.
const (
	metaSchemaHost     = "json-schema.org"
	selfDescribingMeta = "com.snowplowanalytics.self-desc/schema/"
)

// MetaSchemaMarks are the texts of which one is in the $schema of a file that says that it is a schema.
var MetaSchemaMarks = []string{metaSchemaHost, selfDescribingMeta}

// ID returns what the top of a file calls itself, or "".
func ID(root *syntax.Node) string {
	return cmp.Or(SelfID(root), statedID(root))
}

// statedID takes either key in any draft, since people mix the two up.
func statedID(root *syntax.Node) string {
	return strings.TrimSuffix(cmp.Or(root.Get("$id"), root.Get("id")).Scalar(), "#")
}

// SelfID returns the identity of a self-describing schema, or "" for any other value.
func SelfID(root *syntax.Node) string {
	var parts []string
	for _, key := range []string{"vendor", "name", "format", "version"} {
		part := root.At("self", key).Scalar()
		if part == "" {
			return ""
		}
		parts = append(parts, part)
	}
	return "iglu:" + strings.Join(parts, "/")
}

// inIgluRegistry matches the URL at which a registry serves a self-describing schema.
var inIgluRegistry = regexp.MustCompile(`^https?://.*/schemas/([^/]+/[^/]+/jsonschema/\d+-\d+-\d+)$`)

// noFolder is the base of relative IDs for a validator that is handed schemas without their paths.
var noFolder = &url.URL{Scheme: "file", Path: "/"}

// canonical returns the one spelling of an ID.
func canonical(id *url.URL) string {
	plain := *id
	plain.Host, plain.Fragment = strings.ToLower(plain.Host), ""
	return plain.String()
}

// idsOf returns the IDs under which a schema that states one is found.
func idsOf(at *syntax.Node, dialect Dialect) []string {
	if !startsResource(at, dialect) {
		location, _ := identifier(at, dialect)
		return []string{canonical(join(noFolder, location))}
	}
	return []string{canonical(baseURL(at, dialect)), canonical(baseFrom(noFolder, at, dialect))}
}

// idsMeantBy returns the IDs that a $ref may stand for, best first.
func idsMeantBy(ref *syntax.Node, dialect Dialect) []string {
	location, _, _ := strings.Cut(ref.Text, "#")
	ids := []string{canonical(join(baseURL(ref.Parent, dialect), location))}
	base := baseFrom(noFolder, ref.Parent, dialect)
	if base == noFolder {
		base = join(noFolder, statedID(ref.Top()))
	}
	// Where no ID is in force, a file's name is a path. If it leads nowhere, that is a fault to report.
	if base != noFolder || !syntax.HasValueExtension(location) {
		ids = append(ids, canonical(join(base, location)))
	}
	served := inIgluRegistry.FindStringSubmatch(ids[0])
	if served != nil {
		ids = append(ids, "iglu:"+served[1])
	}
	return slices.Compact(ids)
}
