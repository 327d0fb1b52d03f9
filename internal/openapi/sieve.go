package openapi

import (
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// sieve is the quick look that spares most request bodies from being loaded: those that can be
// read, and name none of the fields that are sought.
type sieve struct {
	reader *syntax.Reader
	sought func(field string) bool
	// barren holds the targets of references under which nothing was found, and visited those that
	// the present search has reached.
	barren, visited map[visit]bool
}

type visit struct {
	target *syntax.Node
	depth  int
}

func newSieve(tree *syntax.Tree, sought func(field string) bool) *sieve {
	return &sieve{reader: syntax.NewReader(tree), sought: sought, barren: map[visit]bool{}, visited: map[visit]bool{}}
}

// keeps reports whether the request body of an operation must be loaded.
func (s *sieve) keeps(parts ...*syntax.Node) bool {
	clear(s.visited)
	found := slices.ContainsFunc(parts, func(n *syntax.Node) bool { return n.Is(syntax.String) || s.search(n, 0) })
	if !found {
		maps.Copy(s.barren, s.visited)
	}
	return found
}

func (s *sieve) search(n *syntax.Node, depth int) bool {
	if n == nil || depth >= maxDepth {
		return false
	}
	if n.Ref() != nil && s.searchTarget(n, depth) {
		return true
	}
	return slices.ContainsFunc(n.Items, func(member *syntax.Node) bool {
		switch member.Name {
		case "example", "examples", "default", "enum":
			return false
		case "name": // of a form's parameter
			return s.sought(member.Scalar())
		case "properties":
			return !member.Is(syntax.Map) || slices.ContainsFunc(member.Items, func(field *syntax.Node) bool {
				return s.sought(field.Name) || s.search(field, depth+1)
			})
		}
		return s.search(member, depth)
	})
}

func (s *sieve) searchTarget(n *syntax.Node, depth int) bool {
	if isOfAnotherLanguage(n.Ref()) {
		return true
	}
	target, gap := s.reader.Resolve(n.Ref())
	if gap == nil {
		_, gap = s.reader.Deref(target)
	}
	if gap != nil {
		return true
	}
	at := visit{target, depth}
	if s.barren[at] || s.visited[at] {
		return false
	}
	s.visited[at] = true
	return s.search(target, depth)
}

// isOfAnotherLanguage reports whether a $ref leads to a schema file that is neither YAML nor JSON.
func isOfAnotherLanguage(ref *syntax.Node) bool {
	location, _, _ := strings.Cut(ref.Text, "#")
	return schema.ByExtension(location) != nil
}
