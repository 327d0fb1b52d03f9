package rules

import (
	"maps"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/glob"
	"github.com/contract-gate/contract-gate/internal/parallel"
)

// Preset is a set of severities.
type Preset string

// The presets, mildest first.
const (
	Minimal  Preset = "minimal"
	Standard Preset = "standard"
	Strict   Preset = "strict"
)

// Presets lists the presets, mildest first.
var Presets = []Preset{Minimal, Standard, Strict}

// Policy is the standards that hold for a topic or a file.
type Policy struct {
	diff.Policy
	Preset                          Preset
	TopicPattern, DeadLetterPattern *Pattern
	Envelope                        Envelope
	// Protocols is nil for every broker protocol, and PayloadFormats for any language.
	Protocols      []string
	PayloadFormats []string
	// PartitionKey is a field name, a dotted path or a runtime expression.
	PartitionKey string
	// Severities holds the rules that are set apart from the preset.
	Severities map[string]finding.Severity
}

// The patterns that hold when the config names none.
const (
	DefaultTopicPattern      = "{org}.{context}.{aggregate}.{event}.v{major}"
	DefaultDeadLetterPattern = "{org}.{context}.{consumer}.dlq"
)

// DefaultPolicy returns the policy of a repository without a config.
func DefaultPolicy() Policy {
	topics, _ := ParsePattern(DefaultTopicPattern)
	deadLetters, _ := ParsePattern(DefaultDeadLetterPattern)
	return Policy{
		Policy: diff.Policy{Mode: diff.Additive, ContentModel: contract.Declared}, Preset: Standard,
		TopicPattern: topics, DeadLetterPattern: deadLetters, Envelope: Envelopes[0], Severities: map[string]finding.Severity{},
	}
}

// Severity returns how much a rule's findings weigh.
func (p *Policy) Severity(r *Rule) finding.Severity {
	if severity, set := p.Severities[r.ID]; set {
		return severity
	}
	switch {
	case p.Preset == Strict:
		return finding.Error
	case p.Preset == Minimal && !r.Minimal:
		return finding.Off
	}
	return r.Severity
}

// Override changes the policy of some topics or files.
type Override struct {
	// Topics and Files are globs. Where both are given, both must match.
	Topics, Files []string
	Apply         func(*Policy)
}

// Options gives each topic and file its policy. It is safe for concurrent use.
type Options struct {
	Root      Policy
	Overrides []Override

	policies parallel.Memo[[2]string, *Policy]
}

// For returns the policy of a topic in a document, or with no topic that of a file.
func (o *Options) For(topic, file string) *Policy {
	if len(o.Overrides) == 0 {
		return &o.Root
	}
	return o.policies.Get([2]string{topic, file}, func() *Policy {
		policy := o.Root
		policy.Severities = maps.Clone(policy.Severities)
		for _, override := range o.Overrides {
			if (override.Topics == nil || glob.Matches(override.Topics, topic)) && (override.Files == nil || glob.MatchesFile(override.Files, file)) {
				override.Apply(&policy)
			}
		}
		return &policy
	})
}

// Of returns the policy of a channel.
func (o *Options) Of(c *contract.Channel) *Policy { return o.For(c.Name(), c.Service.Path) }

// ForDiff returns what a comparison needs to know of the policies.
func (o *Options) ForDiff() diff.Options {
	policyFor := func(topic, file string) diff.Policy {
		own := o.For(topic, file)
		policy := own.Policy
		for id, severity := range own.Severities {
			policy.Lenient = policy.Lenient || severity < finding.Error && driftRules.Find(id) != nil
		}
		return policy
	}
	return diff.Options{PolicyFor: policyFor, Varies: len(o.Overrides) > 0, IsDeadLetter: o.IsDeadLetter}
}

// MayReport reports whether a rule can be on anywhere.
func (o *Options) MayReport(r *Rule) bool {
	return len(o.Overrides) > 0 || o.Root.Severity(r) != finding.Off
}

// IsDeadLetter reports whether a channel is a dead-letter topic.
func (o *Options) IsDeadLetter(c *contract.Channel) bool {
	pattern := o.Of(c).DeadLetterPattern
	return pattern != nil && pattern.Fits(c.Address)
}

// MayReplace is the diff.Replacing by which an exempt draft does not replace a guarded document.
func (o *Options) MayReplace(later, earlier *contract.Service) bool {
	return o.For("", later.Path).Mode != diff.None || o.For("", earlier.Path).Mode == diff.None
}
