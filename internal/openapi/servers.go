package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

// fullPaths returns a path after each base path that it is served under, or none if there is none.
func (s *routeSearch) fullPaths(root, named *syntax.Node) (paths []string) {
	bases := []string{root.Get("basePath").Scalar()}
	item := s.follow(named)
	for _, operation := range operationsOf(item) {
		servers := cmp.Or(s.follow(operation).Get("servers"), item.Get("servers"), root.Get("servers"))
		for _, server := range servers.Elements() {
			bases = append(bases, basePathOf(s.follow(server)))
		}
	}
	for _, base := range bases {
		base = strings.Trim(base, "/")
		full := strings.TrimSuffix("/"+base+named.Name, "/")
		if base != "" && !slices.Contains(paths, full) {
			paths = append(paths, full)
		}
	}
	return paths
}

// basePathOf leaves out the host, which names a company or a service and no resource.
func basePathOf(server *syntax.Node) string {
	location := server.Get("url").Scalar()
	for _, variable := range server.Get("variables").Members() {
		location = strings.ReplaceAll(location, "{"+variable.Name+"}", variable.Get("default").Scalar())
	}
	_, afterScheme, hasHost := strings.Cut(location, "//")
	if hasHost {
		_, location, _ = strings.Cut(afterScheme, "/")
	}
	return location
}
