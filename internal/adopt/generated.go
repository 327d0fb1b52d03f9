package adopt

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/glob"
	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/reporters"
	"github.com/contract-gate/contract-gate/source"
)

var (
	outputName = regexp.MustCompile(`(?i)^(generated|gen|dist|bundled?|rendered)$`)
	// Among contracts, these as often name a subject or the way that messages go.
	ambiguousOutputName = regexp.MustCompile(`(?i)^(build|out|output)$`)
)

// excludeGeneratorInput comes after all else that frees a contract, so that a twin is known to stay guarded.
func (a *adoption) excludeGeneratorInput(ctx context.Context) error {
	found := withoutNeeded(a.generatorInput(), a.contracts)
	if len(found) == 0 {
		return nil
	}
	for _, each := range found {
		a.addExclusion(glob.Escape(each.path), each.because)
	}
	a.guarded = outside(found, a.guarded)
	return a.survey(ctx)
}

// generatorInput returns the folders from which the contracts of another folder are made. Every file
// there has its twin in the other, or is a part of one that has, so that nothing loses its guard.
func (a *adoption) generatorInput() (found []exclusion) {
	guarded := map[*entry]bool{}
	for _, e := range a.guarded {
		guarded[e] = true
	}
	twins := twinsOf(a.contracts, guarded)
	var inputs, outputs []string
	for _, folders := range slices.SortedFunc(maps.Keys(twins), comparePairs) {
		input, output := folders[0], folders[1]
		taken := overlaps(inputs, input) || overlaps(inputs, output) || overlaps(outputs, input)
		members, covered := within(a.contracts, input), usedBy(twins[folders])
		if taken || slices.ContainsFunc(members, func(e *entry) bool { return !covered[e.path] }) {
			continue
		}
		if !a.changeTogether(input, output) {
			continue
		}
		count := reporters.Count(len(twins[folders]), "contract")
		because := fmt.Sprintf("this is generator input: %s has a twin of its %s, and is guarded", output, count)
		found = append(found, exclusion{input, because, members})
		inputs, outputs = append(inputs, input), append(outputs, output)
	}
	return found
}

// overlaps reports whether a folder is in one of some others, or holds one.
func overlaps(folders []string, folder string) bool {
	isInside := func(other string) bool { return load.UnderAny([]string{folder}, other) }
	return load.UnderAny(folders, folder) || slices.ContainsFunc(folders, isInside)
}

// changeTogether reports whether the commits that edit one folder edit another too, as a habit. Output
// that is made only now and then, as for a release, would show a break too late.
func (a *adoption) changeTogether(input, output string) bool {
	if a.History == nil {
		return false
	}
	const recent = 100
	commits, err := a.History.Commits(recent)
	edits := func(folder string) func(source.Merged) bool {
		inFolder := func(file source.StagedFile) bool { return strings.HasPrefix(file.Path, folder+"/") }
		return func(commit source.Merged) bool { return slices.ContainsFunc(commit.Files, inFolder) }
	}
	all := those(commits, edits(input))
	together := len(those(all, edits(output)))
	return err == nil && together >= fewestForHabit && mostlyHolds(len(all)-together, len(all))
}

func comparePairs(a, b [2]string) int { return slices.Compare(a[:], b[:]) }

// twinsOf returns, for a folder of input and one of output, the files of the first that the second
// has too. The paths of twins differ in one folder, and perhaps in the extension.
func twinsOf(contracts []*entry, guarded map[*entry]bool) map[[2]string][]*entry {
	type place struct {
		depth        int
		above, below string
	}
	placeOf := func(e *entry, depth int) place {
		steps := strings.Split(stemOf(e.path), "/")
		return place{depth, path.Join(steps[:depth]...), path.Join(steps[depth+1:]...)}
	}
	// Many folders with the same file are versions or services, and no twins.
	const mostAlike = 3
	alike := map[place][]*entry{}
	for _, e := range contracts {
		for depth := range e.folders() {
			alike[placeOf(e, depth)] = append(alike[placeOf(e, depth)], e)
		}
	}
	twins := map[[2]string][]*entry{}
	for at, files := range alike {
		if len(files) > mostAlike {
			continue
		}
		for _, input := range files {
			for _, output := range files {
				from, to := input.folders()[at.depth], output.folders()[at.depth]
				keepsGuard := guarded[output] || !guarded[input]
				if keepsGuard && isMadeFrom(output, input, at.depth) && saysTheSame(input, output) {
					folders := [2]string{path.Join(at.above, from), path.Join(at.above, to)}
					twins[folders] = append(twins[folders], input)
				}
			}
		}
	}
	return twins
}

// isMadeFrom tells the direction: people write YAML and programs JSON, unless a folder's name says more.
func isMadeFrom(output, input *entry, depth int) bool {
	inputFolder := input.folders()[depth]
	if output.folders()[depth] == inputFolder || isOutputFolder(input, depth) {
		return false
	}
	fromYAML := slices.Contains([]string{".yaml", ".yml"}, path.Ext(input.path)) && path.Ext(output.path) == ".json"
	return isOutputFolder(output, depth) || fromYAML && !wholeVersion.MatchString(inputFolder)
}

func isOutputFolder(e *entry, depth int) bool {
	name, above := e.folders()[depth], e.folders()[:depth]
	amongContracts := slices.ContainsFunc(above, contractsRootName.MatchString)
	return outputName.MatchString(name) || ambiguousOutputName.MatchString(name) && !amongContracts
}
