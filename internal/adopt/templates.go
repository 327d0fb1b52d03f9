package adopt

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/reporters"
	"github.com/contract-gate/contract-gate/source"
)

var (
	templateName = regexp.MustCompile(`(?i)(^|[-_./])(templates?|tmpl|tpl|skeletons?)($|[-_./])`)
	// The placeholders of Go templates, Jinja, ERB, shells and Maven, and CMake.
	placeholder = regexp.MustCompile(`\{\{[^\n]*\}\}|\{%[^\n]*%\}|<%[^\n]*%>|\$\{[^\n}]+\}|@[A-Za-z_][\w.]*@`)
)

// isTemplate reports whether a file fails to parse at a placeholder. One that only has a placeholder
// somewhere may be a contract with a slip.
func isTemplate(e *entry) bool {
	if e.fault == nil || !e.fault.Known() {
		return false
	}
	// A YAML parser may come to a halt only on the next line.
	line := e.fault.Line
	return placeholder.Match(e.source.Line(line)) || line > 1 && placeholder.Match(e.source.Line(line-1))
}

// templateFolders returns the folders that are named for templates. A domain may have templates too,
// such as those of emails, so below the top it takes placeholders as well.
func templateFolders(contracts []*entry) (found []exclusion) {
	named := func(e *entry, depth int) bool {
		return templateName.MatchString(e.folders()[depth]) && !isPackageFolder(e, depth)
	}
	for _, group := range byFolder(contracts, named) {
		templates := those(group.members, func(e *entry) bool {
			return e.fault != nil && placeholder.Match(e.source.Text)
		})
		files := reporters.Count(len(group.members), "file")
		switch {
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

var outputName = regexp.MustCompile(`(?i)^(generated|gen|dist|build|bundled?|out|output|rendered)$`)

// generatorInput returns the folders from which the contracts of another folder are made. Every file
// there has its twin in the other, or is a part of one that has, so that nothing loses its guard.
func (a *adoption) generatorInput(contracts []*entry) (found []exclusion) {
	twins := twinsOf(contracts)
	for _, folders := range slices.SortedFunc(maps.Keys(twins), comparePairs) {
		input, output := folders[0], folders[1]
		taken := slices.ContainsFunc(found, func(each exclusion) bool {
			return strings.HasPrefix(input+"/", each.path+"/") || strings.HasPrefix(output+"/", each.path+"/")
		})
		members, covered := within(contracts, input), usedBy(twins[folders])
		if taken || slices.ContainsFunc(members, func(e *entry) bool { return !covered[e.path] }) {
			continue
		}
		if !a.changeTogether(input, output) {
			continue
		}
		count := reporters.Count(len(twins[folders]), "contract")
		because := fmt.Sprintf("this is generator input: %s has a twin of its %s, and is guarded", output, count)
		found = append(found, exclusion{input, because, members})
	}
	return found
}

// changeTogether reports whether the commits that edit one folder edit another too. Output that is
// made only now and then, as for a release, would show a break too late.
func (a *adoption) changeTogether(input, output string) bool {
	if a.History == nil {
		return true
	}
	const recent = 100
	commits, err := a.History.Commits(recent)
	edits := func(folder string) func(source.Merged) bool {
		inFolder := func(file source.StagedFile) bool { return strings.HasPrefix(file.Path, folder+"/") }
		return func(commit source.Merged) bool { return slices.ContainsFunc(commit.Files, inFolder) }
	}
	all := those(commits, edits(input))
	return err == nil && mostlyHolds(len(all)-len(those(all, edits(output))), len(all))
}

func comparePairs(a, b [2]string) int { return slices.Compare(a[:], b[:]) }

// twinsOf returns, for a folder of input and one of output, the files of the first that the second
// has too. The paths of twins differ in one folder, and perhaps in the extension.
func twinsOf(contracts []*entry) map[[2]string][]*entry {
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
				if isMadeFrom(output, input, to, from) && saysTheSame(input, output) {
					folders := [2]string{path.Join(at.above, from), path.Join(at.above, to)}
					twins[folders] = append(twins[folders], input)
				}
			}
		}
	}
	return twins
}

// isMadeFrom tells the direction: people write YAML and programs JSON, unless a folder's name says more.
func isMadeFrom(output, input *entry, outputFolder, inputFolder string) bool {
	if outputFolder == inputFolder || outputName.MatchString(inputFolder) {
		return false
	}
	fromYAML := slices.Contains([]string{".yaml", ".yml"}, path.Ext(input.path)) && path.Ext(output.path) == ".json"
	return outputName.MatchString(outputFolder) || fromYAML && !wholeVersion.MatchString(inputFolder)
}

// saysTheSame compares outlines only, since a generator may add to what it is given.
func saysTheSame(input, output *entry) bool {
	if input.service != nil && output.service != nil {
		return input.service.Name == output.service.Name && len(input.service.Channels) == len(output.service.Channels)
	}
	if input.file == nil || output.file == nil || input.file.Language != output.file.Language || output.fault != nil {
		return false
	}
	was, now := input.file.Content().Definitions, output.file.Content().Definitions
	if len(was) == 0 || len(now) == 0 || was[0].Schema == nil || now[0].Schema == nil {
		return slices.Equal(input.source.Text, output.source.Text)
	}
	made := now[0].Schema.Shape()
	lost := func(f *contract.Field) bool { return made.Find(f.Name) == nil }
	return !slices.ContainsFunc(was[0].Schema.Shape().Fields, lost)
}
