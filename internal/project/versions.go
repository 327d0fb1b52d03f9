package project

import (
	"path"

	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/internal/version"
)

// matcherOf returns what finds the version in a path of the base, or nil if there are no patterns.
func (r *Run) matcherOf(texts ...string) func(name string) (series, text string) {
	if len(texts) == 0 {
		return nil
	}
	var patterns []version.Pattern
	for _, text := range texts {
		pattern, _ := version.ParsePattern(text) // the config has checked it
		patterns = append(patterns, pattern)
	}
	return func(name string) (series, text string) {
		rest, inside := load.Under(path.Clean(r.baseConfigFolder), name)
		for i := 0; inside && text == "" && i < len(patterns); i++ {
			series, text = patterns[i].Match(rest)
		}
		return series, text
	}
}

// NoteUncomparedVersions names what `versions` seems to cover and does not.
func (r *Run) NoteUncomparedVersions() {
	if len(r.BaseConfig.Versions) == 0 {
		return
	}
	names, _ := r.Head.Revision.FilesUnder(r.Head.Folder) // the search for contracts reports the error
	for _, text := range r.BaseConfig.Versions {
		versionOf, idle := r.matcherOf(text), true
		for _, name := range names {
			key := r.Head.Own.KeyOf(name)
			inBase := r.Base.Own.PathOf(key)
			_, found := versionOf(inBase)
			if found == "" {
				continue
			}
			idle = idle && !r.Head.has(key)
			refusal, _ := r.Head.loading.Selections[0].Refuses(r.Head.Folder, name, key)
			if !r.Head.has(key) && refusal == "" && !r.Base.Revision.IsFile(inBase) {
				r.Notice("%s fits `versions` but is no contract, so it was not compared. "+
					"List it under `contracts`", name)
			}
		}
		if idle {
			r.Notice("%s, under `versions` of the config, matches no contract", text)
		}
	}
}
