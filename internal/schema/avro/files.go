package avro

import (
	"slices"

	"github.com/contract-gate/contract-gate/internal/schema/avro/idl"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// The extensions of a schema in JSON, of a protocol in JSON, and of IDL.
const (
	SchemaExtension   = ".avsc"
	protocolExtension = ".avpr"
	idlExtension      = ".avdl"
)

// Extensions mark Avro's files.
var Extensions = []string{SchemaExtension, protocolExtension, idlExtension}

func init() {
	syntax.Register(SchemaExtension, syntax.Notation{Names: namesForRefs})
	syntax.Register(protocolExtension, syntax.Notation{Names: namesForRefs})
	syntax.Register(idlExtension, syntax.Notation{Names: namesForRefs, Parse: idl.Parse})
}

func isAvroFile(name string) bool { return slices.Contains(Extensions, syntax.Extension(name)) }

// declaresTypes reports whether a file is a protocol or IDL, whose top is no schema and whose types
// may come in any order.
func declaresTypes(file *syntax.File) bool {
	extension := file.Extension()
	return extension == protocolExtension || extension == idlExtension
}

// isProtocol reports whether a node is the top of a protocol, or of IDL in either syntax.
func isProtocol(n *syntax.Node) bool {
	return n.Parent == nil && n.File != nil && declaresTypes(n.File)
}

// protocolName returns the full name of a protocol. IDL in the schema syntax has only a namespace.
func protocolName(root *syntax.Node) string {
	return qualify(root.Get("namespace").Scalar(), root.Get("protocol").Scalar())
}

// namespaceAround returns the namespace that a node's place gives it, or else the fallback.
func namespaceAround(n *syntax.Node, fallback string) string {
	switch outer := n.Parent; {
	case outer == nil:
		return fallback
	case isProtocol(outer):
		return namespaceOf(protocolName(outer))
	case IsNamedType(outer):
		return namespaceOf(fullNameOf(outer, namespaceAround(outer, fallback)))
	default:
		return namespaceAround(outer, fallback)
	}
}

type namedType struct {
	name string
	at   *syntax.Node
}

// typeKeys are those under which a type or a part of one may stand.
var typeKeys = []string{
	"", "type", "fields", "items", "values", "types", "messages", "request", "response", "errors", idl.MainKey,
}

// walkTypes visits each node of a file that may be a type, with the namespace around it.
func walkTypes(n *syntax.Node, namespace string, visit func(n *syntax.Node, namespace string)) {
	if n == nil {
		return
	}
	visit(n, namespace)
	switch {
	case isProtocol(n):
		namespace = namespaceOf(protocolName(n))
	case IsNamedType(n):
		namespace = namespaceOf(fullNameOf(n, namespace))
	}
	for _, item := range n.Items {
		if mayHoldTypes(item) {
			walkTypes(item, namespace, visit)
		}
	}
}

// mayHoldTypes leaves out defaults, and the annotations of a protocol.
func mayHoldTypes(n *syntax.Node) bool {
	if !declaresTypes(n.File) {
		return n.Name != "default"
	}
	return n.Parent.Name == "messages" || slices.Contains(typeKeys, n.Name)
}

// namedTypesIn returns the types that a file defines at any depth, in its order.
func namedTypesIn(root *syntax.Node) (all []namedType) {
	walkTypes(root, "", func(n *syntax.Node, namespace string) {
		if IsNamedType(n) && !isProtocol(n) {
			all = append(all, namedType{fullNameOf(n, namespace), n})
		}
	})
	return all
}

// namesForRefs returns a file's types by their full names, and by the short ones that only one has.
func namesForRefs(root *syntax.Node) map[string]*syntax.Node {
	names, byShortName := map[string]*syntax.Node{}, map[string][]*syntax.Node{}
	for _, each := range namedTypesIn(root) {
		if names[each.name] == nil {
			short := shortName(each.name)
			names[each.name], byShortName[short] = each.at, append(byShortName[short], each.at)
		}
	}
	for short, types := range byShortName {
		if len(types) == 1 && names[short] == nil {
			names[short] = types[0]
		}
	}
	return names
}
