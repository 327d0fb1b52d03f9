package adopt

import (
	"context"
	"maps"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// nameUnread names each contract that cannot be read, each such file that a document refers to, and
// each file that was passed over because it cannot be read.
func (a *adoption) nameUnread(ctx context.Context) error {
	lines := map[string]string{}
	describe := func(problem contract.Problem) {
		lines[problem.File()] = problem.Position() + ": " + problem.Message
	}
	inventory, err := gate.List(ctx, a.head(), a.options())
	if err != nil {
		return err
	}
	tree := syntax.NewTree(a.Revision, &syntax.Cache{}, nil)
	for _, skipped := range inventory.Skipped {
		refusal, _ := load.Selection{Exclude: a.excluded}.Refuses(".", skipped.File, skipped.File)
		if refusal != "" {
			continue
		}
		file, err := tree.Open(skipped.File)
		if schema.InOtherLanguage(skipped.File) {
			lines[skipped.File] = skipped.File + ": its schema language is not supported"
		} else if err == nil && !schema.Parses(file) {
			lines[skipped.File] = skipped.File + ": it does not parse, and was taken for no contract"
		}
	}
	tried := map[*contract.Source]bool{}
	for _, service := range a.catalog.Services {
		for _, problem := range service.Problems {
			isPiece := problem.Known() && problem.Source != service.Source
			if isPiece && !tried[problem.Source] && !parses(problem.Source) {
				describe(problem)
			}
			tried[problem.Source] = true
		}
	}
	for _, e := range a.contracts {
		if e.fault != nil {
			describe(*e.fault)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(lines)) {
		a.Unread = append(a.Unread, lines[name])
	}
	return nil
}
