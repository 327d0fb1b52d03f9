package config

import (
	"cmp"
	"errors"
	"strings"

	"github.com/contract-gate/contract-gate/internal/version"
)

// The forms of the keys that name further baselines.
var (
	releasesForm = scalarOr(textThat(checkRelease), listOf(textThat(checkRelease)))
	versionsForm = listOf(textThat(checkVersions))
)

func checkRelease(glob string) error {
	switch {
	case strings.HasPrefix(glob, "refs/"):
		return errors.New("write the tag's name alone, as in v*")
	case strings.ContainsAny(glob, " ~:"):
		return errors.New("no tag can have such a name; write one glob, as in v*, or a list of them")
	}
	return checkGlob(glob)
}

func checkVersions(text string) error {
	_, err := version.ParsePattern(cleanPath(text))
	return cmp.Or(checkRelative(text), err)
}
