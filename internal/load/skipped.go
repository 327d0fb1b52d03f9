package load

import (
	"cmp"
	"maps"
	"slices"

	"github.com/contract-gate/contract-gate/internal/schema"
)

// Skipped is a file or a folder that looks like a contract, or may hold some, and was not taken.
type Skipped struct{ Path, Reason string }

// skipped goes through the files again, given those that were taken.
func (l *loader) skipped(contracts []Contract) (all []Skipped) {
	taken := map[string]bool{}
	for _, each := range contracts {
		taken[each.Path] = true
	}
	skipped, refusals := map[string]string{}, map[string]string{}
	var refused, searched []*candidate
	l.walk(func(name, rest string) {
		reason, listed := l.Selections[0].Refuses(l.Folder, name, rest)
		if reason == "" && !listed {
			reason = l.excludedByBuild(name)
		}
		switch {
		case taken[name] || l.Skip != nil && l.Skip(name):
		case l.revision.Submodules()[name] != "":
			if !listed && !slices.ContainsFunc(l.listedApart(), func(folder string) bool { return UnderAny([]string{name}, folder) }) {
				skipped[name] = cmp.Or(reason, "a submodule is searched only if `contracts` in the config names it")
			}
		case schema.InOtherLanguage(name):
			skipped[name] = cmp.Or(reason, "its schema language cannot be read")
		case !MayBeContract(name) && (!listed || !l.Selections[0].spells(name)):
		case reason != "":
			refusals[name] = reason
			refused = append(refused, &candidate{path: name, unlinted: true, guessed: !HasContractExtension(name)})
		case listed || namedLikeContract(name):
			if target, err := l.revision.Resolve(name); err == nil && !taken[target] && l.revision.IsFile(name) {
				skipped[name] = "its content is neither an AsyncAPI document nor a schema"
			}
		default:
			searched = append(searched, &candidate{path: name, unlinted: true, guessed: !HasContractExtension(name)})
		}
	})
	for _, c := range l.shortlist(searched) {
		doubt := doubtAbout(l.tree, c.file)
		if doubt != "" && !taken[c.file.Path] {
			skipped[c.path] = doubt
		}
	}
	for _, c := range l.classify(refused) {
		if c.kind != restDocument {
			skipped[c.path] = refusals[c.path]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(skipped)) {
		all = append(all, Skipped{name, skipped[name]})
	}
	return all
}

func (l *loader) doubt(name string, documents []*document) string {
	uses := func(d *document) bool { return d.Service != nil && d.Reader.Touched[name] }
	if !l.revision.IsFile(name) || schema.ByExtension(name) != nil || slices.ContainsFunc(documents, uses) {
		return ""
	}
	file, err := l.tree.Open(name)
	if err != nil { // the tree keeps a fault
		return ""
	}
	return doubtAbout(l.tree, file)
}
