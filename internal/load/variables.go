package load

import (
	"maps"
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/internal/asyncapi"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// withoutVariables drops the files that documents use as server variables or channel parameters.
// Their enum makes them look like schemas, but they are judged as parts of those documents.
func (l *loader) withoutVariables(found []*candidate, documents []*document) []*candidate {
	variables := sync.OnceValue(func() map[*syntax.Node]bool {
		all := map[*syntax.Node]bool{}
		for _, d := range documents {
			if d.Service != nil {
				root, _ := l.tree.Parse(d.file)
				maps.Copy(all, l.asyncapi.Variables(root))
			}
		}
		return all
	})
	return slices.DeleteFunc(found, func(c *candidate) bool {
		if c.kind != schemaFile || c.language != schema.Default || c.named || kindByName(c.path) == schemaFile {
			return false
		}
		root, _ := c.file.Parse()
		return asyncapi.MayBeVariable(root) && variables()[root]
	})
}
