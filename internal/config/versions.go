package config

// The forms of the keys that name further baselines.
var (
	releasesForm = scalarOr(textThat(checkGlob), listOf(textThat(checkGlob)))
	versionsForm = listOf(textThat(checkRelative))
)
