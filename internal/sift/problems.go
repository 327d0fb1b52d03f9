package sift

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/rules"
)

// unlinted returns the files that are guarded only because another config selects them.
func unlinted(project *load.Project) map[string]bool {
	paths := map[string]bool{}
	for _, each := range project.Contracts {
		if !each.Linted {
			paths[each.Path] = true
		}
	}
	return paths
}

// Linted leaves out the lint findings about files that head's config does not select.
func Linted(findings []finding.Finding, head *load.Project) []finding.Finding {
	skipped := unlinted(head)
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return len(f.Contracts) > 0 && !slices.ContainsFunc(f.Contracts, func(name string) bool { return !skipped[name] })
	})
}

// AllProblems returns the faults of the files that no document answers for.
func AllProblems(files []*contract.File) []rules.FileProblems {
	return parallel.Map(files, func(file *contract.File) rules.FileProblems {
		if file == nil || file.Carried {
			return rules.FileProblems{}
		}
		return rules.FileProblems{Path: file.Path, Problems: file.Content().Faults()}
	})
}

// ChangedProblems is AllProblems for head's version of the files that differ. One whose own text is
// the same has only the faults that it got from what it uses.
func ChangedProblems(pairs []contract.Pair[*contract.File], head *load.Project) []rules.FileProblems {
	isContract := make(map[*contract.File]bool, len(head.Files))
	for _, file := range head.Files {
		isContract[file] = true
	}
	return parallel.Map(pairs, func(pair contract.Pair[*contract.File]) rules.FileProblems {
		was, now := pair[contract.Old], pair[contract.New]
		if !isContract[now] || now.Carried {
			return rules.FileProblems{}
		}
		problems := now.Content().Faults()
		if len(problems) > 0 && was != nil && slices.Equal(was.Source.Text, now.Source.Text) {
			problems = beyondBy(problems, was.Content().Faults(), func(p contract.Problem) string { return p.Subject })
		}
		return rules.FileProblems{Path: now.Path, Problems: problems}
	})
}

// NewAmbiguities returns the faults by which head, and not the base, could as well be read in
// another way. A comparison that does not lint must still not pass those.
func NewAmbiguities(catalogs contract.Pair[*contract.Catalog], pairs []contract.Pair[*contract.File]) []rules.FileProblems {
	var problems contract.Pair[[]contract.Problem]
	for side, catalog := range catalogs {
		for _, service := range catalog.Services {
			if !service.Foreign() {
				problems[side] = append(problems[side], service.Problems...)
			}
		}
		for _, pair := range pairs {
			if pair[side] != nil && !pair[side].Carried {
				problems[side] = append(problems[side], pair[side].Content().Problems...)
			}
		}
		problems[side] = slices.DeleteFunc(problems[side], func(p contract.Problem) bool { return !p.Ambiguous })
	}
	fresh := beyondBy(problems[contract.New], problems[contract.Old], func(p contract.Problem) string { return p.Message })
	return []rules.FileProblems{{Problems: fresh}}
}

func beyondBy(problems, others []contract.Problem, key func(contract.Problem) string) []contract.Problem {
	known := map[string]bool{}
	for _, other := range others {
		known[key(other)] = true
	}
	return slices.DeleteFunc(slices.Clone(problems), func(p contract.Problem) bool { return known[key(p)] })
}

// WithoutEchoes leaves out an unproven change where a lint error at the same place says why.
func WithoutEchoes(drift, lint []finding.Finding) []finding.Finding {
	faults := map[contract.Origin]bool{}
	for _, f := range lint {
		if f.Severity == finding.Error && rules.IsAboutReading(f.Rule) {
			faults[f.Origin] = true
		}
	}
	return slices.DeleteFunc(drift, func(f finding.Finding) bool { return f.Code == finding.CodeUnproven && faults[f.Origin] })
}
