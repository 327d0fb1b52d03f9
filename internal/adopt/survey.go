package adopt

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/internal/glob"
	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/reporters"
	"github.com/contract-gate/contract-gate/source"
)

// entry is a contract's file.
type entry struct {
	path   string
	source *contract.Source
	// file is set for a schema file, and service for a document that can be read.
	file    *contract.File
	service *contract.Service
	// pkg is the package or namespace that it declares, and version the version.
	pkg, version string
	// uses holds the paths of the files that it depends on.
	uses map[string]bool
	// fault is set if it does not parse.
	fault *contract.Problem
}

func (e *entry) isDocument() bool { return e.file == nil }

// folders returns the names of the folders on the way to the file.
func (e *entry) folders() []string {
	steps := strings.Split(e.path, "/")
	return steps[:len(steps)-1]
}

// firstSurvey excludes the links that lead out of the repository, if one of them keeps it from loading.
func (a *adoption) firstSurvey(ctx context.Context) error {
	failure := a.survey(ctx)
	if !errors.Is(failure, source.ErrOutside) {
		return failure
	}
	names, err := a.Revision.Files()
	if err != nil {
		return err
	}
	for _, name := range names {
		_, err := a.Revision.Resolve(name)
		if errors.Is(err, source.ErrOutside) && load.MayBeContract(name) {
			a.addExclusion(glob.Escape(name), "this link leads outside the repository; to guard the file, put it here")
			a.Unread = append(a.Unread, name+", which is excluded")
		}
	}
	return a.survey(ctx)
}

// survey loads the project under the settings so far.
func (a *adoption) survey(ctx context.Context) (err error) {
	a.catalog, _, err = gate.Load(ctx, a.head(), a.options())
	if err != nil {
		return err
	}
	schemas := those(a.catalog.Files, func(f *contract.File) bool { return f.Language != nil })
	a.contracts = parallel.Map(schemas, entryOf)
	for _, s := range a.catalog.Services {
		e := &entry{path: s.Path, source: s.Source, service: s, version: s.Version.Value, uses: s.Uses}
		a.contracts = append(a.contracts, e)
	}
	for _, document := range a.catalog.Unreadable {
		e := &entry{path: document.Path, source: document.Source, fault: &document.Problem}
		a.contracts = append(a.contracts, e)
	}
	slices.SortFunc(a.contracts, func(a, b *entry) int { return strings.Compare(a.path, b.path) })
	return nil
}

func entryOf(file *contract.File) *entry {
	content := file.Content()
	e := &entry{path: file.Path, source: file.Source, file: file, pkg: schema.Package(file), uses: file.Uses()}
	if len(content.Definitions) > 0 {
		e.version = ownVersion(content.Definitions[0].ID)
	}
	if len(content.Problems) > 0 && !parses(file.Source) {
		e.fault = &content.Problems[0]
	}
	return e
}

func parses(file *contract.Source) bool {
	return schema.Parses(syntax.NewFile(file.Path, file.Path, file.Text))
}

// matching returns the contracts that some globs of the config match.
func matching(contracts []*entry, globs ...string) []*entry {
	return those(contracts, func(e *entry) bool { return glob.MatchesFile(globs, e.path) })
}

func those[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(each T) bool { return !wanted(each) })
}

// examplesOf counts some contracts, and names the first.
func examplesOf(contracts []*entry) string {
	if len(contracts) == 1 {
		return contracts[0].path
	}
	return reporters.Count(len(contracts), "contract") + ", such as " + contracts[0].path
}

const mostNamed = 3

func someOf(names []string) string { return finding.List(names, mostNamed) }
