package registry

import (
	"context"
	"fmt"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/rules"
	"github.com/contract-gate/contract-gate/source"
)

// Request says what to hold against a registry.
type Request struct {
	Base, Head *contract.Catalog
	// Wanted reports whether a document's topics are to be compared.
	Wanted   func(*contract.Service) bool
	Policies *rules.Options
	Strategy SubjectStrategy
	// Known are the changes that the base shows already, which are not said again.
	Known []diff.Change
}

// Result is how head differs from what is registered.
type Result struct {
	Changes []diff.Change
	// Findings are about the subjects that are missing or unguarded.
	Findings []finding.Finding
	Notices  []string
}

type comparison struct {
	Request
	Result
}

// Compare holds the Kafka topics of head against their registered versions.
func (c *Client) Compare(ctx context.Context, request Request) (Result, error) {
	r := &comparison{Request: request}
	uses := r.subjectUses()
	names := make([]string, len(uses))
	for i, use := range uses {
		names[i] = use.subject
	}
	subjects, err := c.Subjects(ctx, names)
	if err != nil {
		return Result{}, err
	}
	known := map[string][]diff.Change{}
	for _, change := range request.Known {
		change.Message = "" // a registry does not name messages
		known[change.Topic] = append(known[change.Topic], change)
	}
	for _, use := range uses {
		subject := subjects[use.subject]
		if f := r.registration(use, subject); f.Severity != finding.Off {
			r.Findings = append(r.Findings, f)
		}
		for _, version := range subject.Versions {
			changes, err := r.changesSince(version, use)
			if err != nil {
				return Result{}, err
			}
			changes = diff.Beyond(known[use.topic.Name], changes, version.Label+" in the registry")
			known[use.topic.Name] = append(known[use.topic.Name], changes...)
			r.Changes = append(r.Changes, changes...)
		}
	}
	return r.Result, nil
}

// registration returns what is wrong with a subject, or a finding that is off.
func (r *comparison) registration(use *subjectUse, subject Subject) finding.Finding {
	rule, c := &rules.SchemaRegistered, use.channel
	f, severity := finding.At(c, "the registry has no subject %s", use.subject), r.Policies.Of(c).Severity(rule)
	f.Help = "register the schema before anything is published; check --subject-strategy if it is registered under another name"
	switch {
	case subject.Level == "NONE":
		f.Message, f.Help = fmt.Sprintf("the subject %s has the compatibility level NONE", use.subject), "set a level in the registry, such as BACKWARD"
		severity = min(severity, finding.Warning)
	case len(subject.Versions) > 0 || use.part == contract.Key: // most keys are plain strings
		severity = finding.Off
	case use.subject == "":
		f.Message, f.Help = "the payload of "+c.Address+" has no name, which its subject name strategy needs", "give the schema a title"
	}
	if len(subject.Versions) == 0 && len(r.Base.Meeting(c)) == 0 {
		severity = min(severity, finding.Warning)
	}
	f.Rule, f.Code, f.Severity, f.Topics = rule.ID, rule.Code, severity, []string{c.Address}
	f.Subjects = []string{finding.Subject(c.Subject(), use.subject, subject.Level)}
	f.Contracts = []string{c.Service.Path}
	return f
}

// changesSince compares head with one registered version.
func (r *comparison) changesSince(version Version, use *subjectUse) ([]diff.Change, error) {
	texts := source.Texts(version.Label, version.Files)
	texts.Prefix = version.Label
	tree := syntax.NewTree(texts, &syntax.Cache{}, version.Mirrors)
	library := schema.NewLibrary(tree, &schema.Cache{}, nil)
	compile := func(names ...string) (schemas []contract.Schema) {
		for _, name := range names {
			file, err := tree.Open(name)
			tree.Fail(err)
			if err == nil {
				schemas = append(schemas, library.Registered(file, use.messages[0].Shape(use.part).Name))
			}
		}
		return schemas
	}
	schemas := compile(version.Root)
	isUnion := slices.ContainsFunc(schemas, func(s contract.Schema) bool { return len(s.Shape().Choices) > 0 && s.Alternatives() == nil })
	if len(use.messages) > 1 && len(version.References) > 0 && isUnion {
		schemas = compile(version.References...) // each kind of message is one of the references
	}
	service := use.channel.Service
	changes := diff.Registered(schemas, use.messages, diff.Context{
		Channel: use.channel, Topic: use.topic.Name, Part: use.part,
		Audience: contract.Pair[[]*contract.Channel]{use.topic.Channels, use.topic.Channels},
		Service:  use.channel.ServiceName(), File: service.Path, Paths: contract.Pair[string]{contract.New: service.Path},
		Policy: r.Policies.Of(use.channel).Policy,
	})
	for i := range changes {
		if changes[i].Kind == contract.Repaired { // that excuses a base, not a registry
			changes[i].Change = contract.GapChange(&contract.Gap{Origin: changes[i].Old}, nil)
		}
		changes[i].New = changes[i].New.Or(use.channel.Origin)
	}
	return changes, tree.Err()
}
