package adopt

import (
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/contract-gate/contract-gate/reporters"
)

var (
	templateName = regexp.MustCompile(`(?i)(^|[-_./])(templates?|tmpl|tpl|skeletons?)($|[-_./])`)
	// The placeholders of Go templates, Jinja, ERB, shells and Maven, and CMake.
	placeholder = regexp.MustCompile(`\{\{[^\n]*\}\}|\{%[^\n]*%\}|<%[^\n]*%>|\$\{[^\n}]+\}|@[A-Za-z_][\w.]*@`)
	quoted      = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'`)
)

// isTemplate reports whether a file fails to parse at a placeholder. One that only has a placeholder
// somewhere may be a contract with a slip.
func isTemplate(e *entry) bool {
	if e.fault == nil || !e.fault.Known() {
		return false
	}
	// A YAML parser may come to a halt only on the next line.
	line := e.fault.Line
	return hasBarePlaceholder(e.source.Line(line)) || line > 1 && hasBarePlaceholder(e.source.Line(line-1))
}

// hasBarePlaceholder passes over those in quotes, which stop no parser.
func hasBarePlaceholder(line []byte) bool {
	return placeholder.Match(quoted.ReplaceAll(line, []byte(`""`)))
}

// templateFolders returns the folders that are named for templates. A domain may have templates too,
// such as those of emails, so below the top it takes placeholders as well. A folder with a service's
// only document stays.
func templateFolders(contracts []*entry) (found []exclusion) {
	named := func(e *entry, depth int) bool {
		return templateName.MatchString(e.folders()[depth]) && !isPackageFolder(e, depth)
	}
	groups := byFolder(contracts, named)
	described := servicesOf(outside(groups, contracts))
	isOnlyDocument := func(e *entry) bool {
		if e.service == nil {
			return e.isDocument() && !isTemplate(e)
		}
		return !described[e.service.Name] && !placeholder.MatchString(e.service.Name)
	}
	for _, group := range groups {
		templates := those(group.members, isTemplate)
		files := reporters.Count(len(group.members), "file")
		switch {
		case slices.ContainsFunc(group.members, isOnlyDocument):
			continue
		case len(templates) > 0:
			const because = "the folder holds templates: placeholders keep %d of %s from parsing"
			group.because = fmt.Sprintf(because, len(templates), files)
		case templateName.FindString(group.path) == group.path:
			group.because = fmt.Sprintf("the folder's name says that it holds templates (%s)", files)
		default:
			continue
		}
		found = append(found, group)
	}
	return found
}

// templateFiles returns the templates that lie among the contracts. A service's only document stays,
// since a pair of quotes may be all that it lacks.
func templateFiles(contracts []*entry) (found []exclusion) {
	readable := map[string]bool{}
	for _, e := range contracts {
		if e.fault == nil {
			readable[path.Base(e.path)] = true
		}
	}
	for _, e := range those(contracts, isTemplate) {
		if !e.isDocument() || readable[path.Base(e.path)] || templateName.MatchString(path.Base(e.path)) {
			found = append(found, exclusion{e.path, "a placeholder keeps this template from parsing", []*entry{e}})
		}
	}
	return found
}
