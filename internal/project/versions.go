package project

import (
	"path"

	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/internal/version"
)

// versionOf returns what finds the version in a path of the base, or nil if the config has no patterns.
func (r *Run) versionOf() func(name string) (series, text string) {
	if len(r.BaseConfig.Versions) == 0 {
		return nil
	}
	var patterns []version.Pattern
	for _, text := range r.BaseConfig.Versions {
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
