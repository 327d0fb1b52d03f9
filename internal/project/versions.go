package project

import (
	"path"
	"slices"

	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/internal/version"
)

func (r *Run) versionPatterns() (patterns []version.Pattern) {
	for _, text := range r.BaseConfig.Versions {
		pattern, _ := version.ParsePattern(text) // the config has checked it
		patterns = append(patterns, pattern)
	}
	return patterns
}

// fromConfig returns a path of the base as the patterns see it, or "" if it is outside their folder.
func (r *Run) fromConfig(name string) string {
	rest, inside := load.Under(path.Clean(r.baseConfigFolder), name)
	if !inside {
		return ""
	}
	return rest
}

// versionMatcher returns what finds the version in a path of the base, or nil if there are no patterns.
func (r *Run) versionMatcher() func(name string) (series, text string) {
	patterns := r.versionPatterns()
	if len(patterns) == 0 {
		return nil
	}
	return func(name string) (series, text string) {
		name = r.fromConfig(name)
		for i := 0; text == "" && i < len(patterns); i++ {
			series, text = patterns[i].Match(name)
		}
		// JSON and YAML are two notations of one schema.
		for i := 0; text == "" && i < len(patterns); i++ {
			if syntax.HasValueExtension(name) && syntax.HasValueExtension(patterns[i].Extension()) {
				series, text = patterns[i].MatchAnyExtension(name)
			}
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
	for i, pattern := range r.versionPatterns() {
		idle := true
		for _, name := range names {
			key := r.Head.Own.KeyOf(name)
			inBase := r.Base.Own.PathOf(key)
			_, found := pattern.Match(r.fromConfig(inBase))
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
			r.Notice("%s, under `versions` of the config, matches no contract", r.BaseConfig.Versions[i])
		}
	}
	r.noteOtherExtensions()
}

// noteOtherExtensions names the new contracts that only their extension keeps from being versions.
func (r *Run) noteOtherExtensions() {
	patterns, versionOf := r.versionPatterns(), r.versionMatcher()
	for _, each := range r.Head.Own.Contracts {
		if r.Base.has(each.Key) {
			continue
		}
		inBase := r.Base.Own.PathOf(each.Key)
		fitsOtherwise := func(pattern version.Pattern) bool {
			_, found := pattern.MatchAnyExtension(r.fromConfig(inBase))
			return found != ""
		}
		_, found := versionOf(inBase)
		if found == "" && slices.ContainsFunc(patterns, fitsOtherwise) {
			r.Notice("%s fits `versions` but for its extension, so it was not compared. Add a pattern for it", each.Path)
		}
	}
}
