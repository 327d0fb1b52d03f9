package asyncapi

import (
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

var variableKeys = []string{"$ref", "enum", "default", "description", "examples", "location"}

// MayBeVariable reports whether a value has only the keys of a server variable or a channel parameter.
func MayBeVariable(n *syntax.Node) bool {
	isOther := func(key string) bool { return !slices.Contains(variableKeys, key) && !strings.HasPrefix(key, "x-") }
	return n.Is(syntax.Map) && !slices.ContainsFunc(n.Names(), isOther)
}

// Variables returns the values that a document's server variables and channel parameters refer to,
// where those are whole files or components.
func (l *Loader) Variables(root *syntax.Node) map[*syntax.Node]bool {
	walker, reader := syntax.NewReader(l.Tree), syntax.NewReader(l.Tree) // loading the document reports faults
	members := func(n *syntax.Node, key string) []*syntax.Node {
		n, _ = walker.Deref(n)
		n, _ = walker.Deref(n.Get(key))
		return n.Members()
	}
	components := root.Get("components")
	variables := slices.Concat(members(components, "serverVariables"), members(components, "parameters"))
	for _, holder := range []*syntax.Node{root, components} {
		for _, server := range members(holder, "servers") {
			variables = append(variables, members(server, "variables")...)
		}
		for _, channel := range members(holder, "channels") {
			variables = append(variables, members(channel, "parameters")...)
		}
	}
	for _, variable := range variables {
		_, _ = reader.Deref(variable)
	}
	return reader.Used
}
