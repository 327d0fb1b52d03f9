package config

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/rules"
)

// ContentModels lists the values of content-model.
var ContentModels = []contract.ContentModel{contract.Declared, contract.Open}

// cleanPath takes a path or glob as people type it, with ./ in front or Windows separators.
func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

// cleanPaths returns nil only if the list is not stated.
func cleanPaths(list *syntax.Node) []string {
	if present(list) == nil {
		return nil
	}
	paths := []string{}
	for _, name := range list.Scalars() {
		paths = append(paths, cleanPath(name))
	}
	return paths
}

func checkRelative(name string) error {
	if path.IsAbs(cleanPath(name)) || startsWithDrive.MatchString(name) {
		return errors.New("write a path relative to the config's folder")
	}
	return nil
}

func checkGlob(glob string) error {
	if !doublestar.ValidatePattern(cleanPath(glob)) {
		return errors.New("close its [ or {")
	}
	return nil
}

var (
	folder    = textThat(checkRelative)
	fileGlobs = listOf(textThat(func(glob string) error { return errors.Join(checkRelative(glob), checkGlob(glob)) }))
	pattern   = textThat(func(text string) error {
		_, err := rules.ParsePattern(text)
		return err
	})
)

type policyKey struct {
	key
	// read returns the function that puts a checked value into a policy.
	read func(*syntax.Node) func(*rules.Policy)
}

func setter[T any](parse func(*syntax.Node) T, set func(*rules.Policy, T)) func(*syntax.Node) func(*rules.Policy) {
	return func(n *syntax.Node) func(*rules.Policy) {
		value := parse(n)
		return func(p *rules.Policy) { set(p, value) }
	}
}

func itself(n *syntax.Node) *syntax.Node { return n }

func patternOf(n *syntax.Node) *rules.Pattern {
	parsed, _ := rules.ParsePattern(n.Text) // its form was checked
	return parsed
}

// policyKeys may stand at the top and in an override.
var policyKeys = []policyKey{
	{
		key{name: "preset", doc: "The set of rules and severities to start from.", form: oneOf(rules.Presets...)},
		setter((*syntax.Node).Scalar, func(p *rules.Policy, name string) { p.Preset = rules.Preset(name) }),
	},
	{
		key{name: "compatibility", doc: "How schemas may change.", form: object("key",
			key{name: "mode", doc: "Which changes pass.", form: oneOf(diff.Modes...)},
			key{name: "content-model", doc: "Whether a writer sends only the JSON fields that it declares.", form: oneOf(ContentModels...)},
			key{name: "allow", doc: "Routine changes that only warn.", form: listOf(oneOf(contract.Routines...))})},
		setter(itself, func(p *rules.Policy, n *syntax.Node) {
			p.Mode = cmp.Or(diff.Mode(n.Get("mode").Scalar()), p.Mode)
			p.ContentModel = cmp.Or(contract.ContentModel(n.Get("content-model").Scalar()), p.ContentModel)
			if allow := present(n.Get("allow")); allow != nil {
				p.Allow = routinesOf(allow)
			}
		}),
	},
	{
		key{name: "external", doc: "Whether another project holds the contract of a topic that this one only receives.", form: boolean},
		setter((*syntax.Node).True, func(p *rules.Policy, external bool) { p.External = external }),
	},
	{
		key{name: "topic-pattern", doc: "The form of a Kafka topic's name.", form: pattern},
		setter(patternOf, func(p *rules.Policy, value *rules.Pattern) { p.TopicPattern = value }),
	},
	{
		key{name: "dead-letter-pattern", doc: "The form of name that makes a topic a dead-letter topic.", form: pattern},
		setter(patternOf, func(p *rules.Policy, value *rules.Pattern) { p.DeadLetterPattern = value }),
	},
	{
		key{name: "envelope", doc: "The fields that every message must require.", form: envelopeForm()},
		setter(envelopeOf, func(p *rules.Policy, value rules.Envelope) { p.Envelope = value }),
	},
	{
		key{name: "protocols", doc: "The protocols that servers may speak. By default, every broker protocol.", form: listOf(text)},
		setter(lowerCase, func(p *rules.Policy, names []string) { p.Protocols = names }),
	},
	{
		key{name: "payload-formats", doc: "The languages that payloads may be in. By default, any.", form: listOf(oneOf(schema.Names()...))},
		setter(lowerCase, func(p *rules.Policy, names []string) { p.PayloadFormats = names }),
	},
	{
		key{name: "partition-key", doc: "The field that the Kafka key holds: a name, a dotted path or a runtime expression.", form: text},
		setter((*syntax.Node).Scalar, func(p *rules.Policy, name string) { p.PartitionKey = name }),
	},
	{
		key{name: "rules", doc: "Severities that differ from the preset's."},
		setter(severitiesOf, func(p *rules.Policy, own map[string]finding.Severity) { maps.Copy(p.Severities, own) }),
	},
}

func routinesOf(list *syntax.Node) (routines []contract.Routine) {
	for _, name := range list.Scalars() {
		routines = append(routines, contract.Routine(name))
	}
	return routines
}

func lowerCase(list *syntax.Node) (names []string) {
	for _, name := range list.Scalars() {
		names = append(names, strings.ToLower(name))
	}
	return names
}

func severitiesForm(set rules.Set) form {
	var keys []key
	severity := oneOf(finding.SeverityNames...)
	for _, r := range set {
		keys = append(keys, key{name: r.ID, doc: r.Summary, form: severity})
	}
	return object("rule", keys...)
}

func severitiesOf(n *syntax.Node) map[string]finding.Severity {
	severities := map[string]finding.Severity{}
	for _, member := range n.Members() {
		if i := slices.Index(finding.SeverityNames, member.Text); i >= 0 {
			severities[member.Name] = finding.Severity(i)
		}
	}
	return severities
}

var envelopeTypes = map[string]contract.Types{
	"string": contract.String, "integer": contract.Integer, "number": contract.Number,
	"boolean": contract.Boolean, "object": contract.Object, "array": contract.Array,
}

func envelopeForm() form {
	var names []string
	for _, envelope := range rules.Envelopes {
		names = append(names, envelope.Name)
	}
	return scalarOr(oneOf(names...), listOf(scalarOr(text, object("key",
		key{name: "name", doc: "A name, or a dotted path into the payload.", form: text, required: true},
		key{name: "type", form: oneOf(slices.Sorted(maps.Keys(envelopeTypes))...)},
		key{name: "format", doc: "A format such as uuid or date-time.", form: text},
		key{name: "in", doc: "Where the field must be. By default, in either.", form: oneOf(contract.Payload, contract.Headers)}))))
}

func envelopeOf(n *syntax.Node) (own rules.Envelope) {
	if i := slices.IndexFunc(rules.Envelopes, func(e rules.Envelope) bool { return e.Name == n.Scalar() }); i >= 0 {
		return rules.Envelopes[i]
	}
	for _, entry := range n.Elements() {
		own.Fields = append(own.Fields, rules.EnvelopeField{
			Name: cmp.Or(entry.Scalar(), entry.Get("name").Scalar()), Types: envelopeTypes[entry.Get("type").Scalar()],
			Format: entry.Get("format").Scalar(), In: contract.Part(entry.Get("in").Scalar()),
		})
	}
	return own
}

type projectKey struct {
	key
	set func(*Config, *syntax.Node)
}

// projectKeys stand only at the top.
var projectKeys = []projectKey{
	{
		key{name: "contracts", doc: "Globs of the contract files, in place of discovery.", form: fileGlobs},
		func(c *Config, n *syntax.Node) { c.Contracts = cleanPaths(n) },
	},
	{
		key{name: "exclude", doc: "Globs of files that are no contracts.", form: fileGlobs},
		func(c *Config, n *syntax.Node) { c.Exclude = cleanPaths(n) },
	},
	{
		key{name: "base", doc: "The branch to compare with, when neither --base nor a CI event names one.", form: text},
		func(c *Config, n *syntax.Node) { c.Base = n.Text },
	},
	{
		key{name: "releases", doc: "A glob, or several, of the tags that are baselines too.", form: releasesForm},
		func(c *Config, n *syntax.Node) {
			c.Releases = n.Scalars()
			if !n.Is(syntax.List) {
				c.Releases = []string{n.Text}
			}
		},
	},
	{
		key{name: "versions", doc: "Paths with {name} and {version}, under which a schema's versions lie side by side.", form: versionsForm},
		func(c *Config, n *syntax.Node) { c.Versions = cleanPaths(n) },
	},
	{
		key{name: "only-new", doc: "Count the lint findings that the base has too, and do not fail on them.", form: boolean},
		func(c *Config, n *syntax.Node) { c.OnlyNew = n.True() },
	},
	{
		key{name: "refs", doc: "URL prefixes of remote references, each with the folder that holds a copy.", form: mapOf(folder)},
		func(c *Config, n *syntax.Node) {
			c.Refs = map[string]string{}
			for _, member := range n.Items {
				c.Refs[member.Name] = cleanPath(member.Text)
			}
		},
	},
	{
		key{name: "proto-roots", doc: "Folders that protobuf imports start from, before buf's and the inferred ones.", form: listOf(folder)},
		func(c *Config, n *syntax.Node) { c.ImportRoots = cleanPaths(n) },
	},
	{
		key{name: "overrides", doc: "Other policy for some topics or files. A later one wins."},
		func(c *Config, n *syntax.Node) {
			for _, entry := range n.Items {
				c.Overrides = append(c.Overrides, rules.Override{Topics: entry.Get("topics").Scalars(), Files: cleanPaths(entry.Get("files")), Apply: applyPolicy(entry)})
			}
		},
	},
	{
		key{name: "waivers", doc: "Findings that are let through for a time.", form: listOf(object("key",
			key{name: "fingerprint", doc: "As the report prints it.", form: textThat(func(text string) error { return CheckFingerprint(fingerprintOf(text)) }), required: true},
			key{name: "reason", form: text, required: true},
			key{name: "expires", doc: "The last day, in UTC, as YYYY-MM-DD.", required: true, form: textThat(func(text string) error {
				_, err := ParseDate(text)
				return err
			})}))},
		func(c *Config, n *syntax.Node) {
			for _, entry := range n.Items {
				expires, _ := ParseDate(entry.Get("expires").Text) // its form was checked
				c.Waivers = append(c.Waivers, finding.Waiver{
					Origin: entry.Get("fingerprint").Place(), Fingerprint: fingerprintOf(entry.Get("fingerprint").Text),
					Reason: strings.TrimSpace(entry.Get("reason").Text), Expires: expires,
				})
			}
		},
	},
}

// completed gives their forms to the keys that depend on the set of rules.
func (k key) completed(set rules.Set) key {
	switch k.name {
	case "rules":
		k.form = severitiesForm(set)
	case "overrides":
		k.form = listOf(overrideForm(set))
	}
	return k
}

func overrideForm(set rules.Set) form {
	keys := []key{
		{name: "topics", doc: "Globs of topic names.", form: listOf(textThat(checkGlob))},
		{name: "files", doc: "Globs of documents and schema files.", form: fileGlobs},
	}
	for _, k := range policyKeys {
		keys = append(keys, k.completed(set))
	}
	plain := object("key", keys...)
	return form{schema: plain.schema, check: func(n *syntax.Node) error {
		err := plain.check(n)
		if err == nil && len(n.Get("topics").Elements())+len(n.Get("files").Elements()) == 0 {
			return errorAt(n, "an override needs topics or files")
		}
		return err
	}}
}

func configForm(set rules.Set) form {
	var keys []key
	for _, k := range projectKeys {
		keys = append(keys, k.completed(set))
	}
	for _, k := range policyKeys {
		keys = append(keys, k.completed(set))
	}
	return object("key", keys...)
}

const fingerprintLength = 16

var (
	fingerprintForm = regexp.MustCompile(`^[0-9a-f]{16}$`)
	numberForm      = regexp.MustCompile(`^[0-9]+(e[0-9]+)?$`)
)

// fingerprintOf gives back the leading zeros of an unquoted fingerprint that YAML took for a number.
func fingerprintOf(text string) string {
	if numberForm.MatchString(text) && len(text) < fingerprintLength {
		return strings.Repeat("0", fingerprintLength-len(text)) + text
	}
	return text
}

// CheckFingerprint says what is wrong with a fingerprint, or returns nil.
func CheckFingerprint(text string) error {
	if !fingerprintForm.MatchString(text) {
		return errors.New("copy the 16 hexadecimal digits from the report")
	}
	return nil
}

// ParseDate reads a waiver's last day.
func ParseDate(text string) (time.Time, error) {
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return day, errors.New("write a date as YYYY-MM-DD")
	}
	return day, nil
}
