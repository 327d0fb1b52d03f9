package sift

import (
	"path"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
)

// OnlyNew returns the lint findings that the base's do not account for.
func OnlyNew(findings, earlier []finding.Finding) []finding.Finding {
	return beyond(beyond(findings, earlier, bySubject), beyond(earlier, findings, bySubject), byWording)
}

// NotInherited leaves out the findings that a new version has in common with the one that it follows.
func NotInherited(findings, earlier []finding.Finding, versions []diff.NewVersion) []finding.Finding {
	type fault struct{ file, wording string }
	faultIn := func(file string, f *finding.Finding) fault {
		return fault{file, finding.Subject(append([]string{f.Rule, f.Message}, f.Topics...)...)}
	}
	known, inherited := map[fault]int{}, map[fault]int{}
	for i := range earlier {
		for _, file := range earlier[i].Contracts {
			known[faultIn(file, &earlier[i])]++
		}
	}
	follows := map[string]string{}
	for _, each := range versions {
		follows[each.Paths[contract.New]] = each.Paths[contract.Old]
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		isInherited := len(f.Contracts) > 0
		for _, file := range f.Contracts {
			inherited[faultIn(file, &f)]++
			fits := follows[file] != "" && inherited[faultIn(file, &f)] <= known[faultIn(follows[file], &f)]
			isInherited = isInherited && fits
		}
		return isInherited
	})
}

func bySubject(f *finding.Finding) []string { return f.Subjects }

// byWording is for a subject that holds a key or a title, which a harmless rename changes.
func byWording(f *finding.Finding) []string {
	wording := finding.Subject(append([]string{path.Base(f.File()), f.Message}, f.Topics...)...)
	return slices.Repeat([]string{wording}, len(f.Subjects))
}

// beyond returns the findings that others do not have, each of which stands for one only. A fault
// is new on each topic that it newly reaches, but not for each document that shares its file.
func beyond(findings, others []finding.Finding, keys func(*finding.Finding) []string) []finding.Finding {
	known := map[[2]string]int{}
	for i := range others {
		for _, key := range keys(&others[i]) {
			known[[2]string{others[i].Rule, key}]++
		}
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		all, matches := keys(&f), 0
		for _, key := range all {
			known[[2]string{f.Rule, key}]--
			if known[[2]string{f.Rule, key}] >= 0 {
				matches++
			}
		}
		return matches == len(all) || matches > 0 && len(f.Topics) == 0
	})
}
