package config

import (
	"fmt"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/rules"
)

// NewWaivers returns the waivers that the base lacks, or has with an earlier expiry.
func (c *Config) NewWaivers(base *Config) []finding.Waiver {
	return slices.DeleteFunc(slices.Clone(c.Waivers), func(w finding.Waiver) bool {
		return slices.ContainsFunc(base.Waivers, func(old finding.Waiver) bool {
			return old.Fingerprint == w.Fingerprint && !old.Expires.Before(w.Expires)
		})
	})
}

// Loosened describes each difference from the base's config that may let more through.
func (c *Config) Loosened(base *Config, set rules.Set) (lines []string) {
	note := func(name string, was, now any) { lines = append(lines, fmt.Sprintf("%s: %v → %v", name, was, now)) }
	was, now := base.Policy, c.Policy
	if slices.Index(rules.Presets, now.Preset) < slices.Index(rules.Presets, was.Preset) {
		note("preset", was.Preset, now.Preset)
	}
	if now.Mode != was.Mode && now.Mode != diff.Additive && was.Mode != diff.None && (now.Mode != diff.Full || was.Mode == diff.Additive) {
		note("mode", was.Mode, now.Mode)
	}
	if was.ContentModel == contract.Open && now.ContentModel != contract.Open {
		note("content-model", was.ContentModel, now.ContentModel)
	}
	for _, routine := range now.Allow {
		if !slices.Contains(was.Allow, routine) {
			note("allow "+string(routine), false, true)
		}
	}
	for _, r := range set {
		_, wasSet := was.Severities[r.ID]
		if _, isSet := now.Severities[r.ID]; (wasSet || isSet) && now.Severity(r) < was.Severity(r) {
			note("rule "+r.ID, was.Severity(r), now.Severity(r))
		}
	}
	if c.OnlyNew && !base.OnlyNew {
		note("only-new", false, true)
	}
	// Of these it cannot be told whether the new value is stricter.
	for _, name := range []string{
		"contracts", "exclude", "base", "releases", "versions", "external",
		"refs", "proto-roots", "topic-pattern", "dead-letter-pattern", "envelope",
		"protocols", "payload-formats", "partition-key", "overrides",
	} {
		if was, now := base.shown(name), c.shown(name); was != now {
			note(name, was, now)
		}
	}
	return lines
}

// shown returns the value of a key. Stating a default is the same as leaving it out.
func (c *Config) shown(key string) string {
	defaults := map[string]string{
		"topic-pattern": rules.DefaultTopicPattern, "dead-letter-pattern": rules.DefaultDeadLetterPattern, "envelope": rules.Envelopes[0].Name,
	}
	switch n := c.root.Get(key); {
	case present(n) == nil || n.Is(syntax.String) && n.Text == defaults[key]:
		return "default"
	case n.Kind < syntax.List:
		return n.Text
	default:
		return string(n.JSON())
	}
}
