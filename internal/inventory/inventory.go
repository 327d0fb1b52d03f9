// Package inventory lists what a project guards and what it skips.
package inventory

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/project"
	"github.com/contract-gate/contract-gate/rules"
)

// Of returns the inventory of a side.
func Of(side *project.Side, policies *rules.Options) *finding.Inventory {
	inventory := &finding.Inventory{Topics: topicsOf(side, policies), Files: filesOf(side, policies)}
	used := map[string]bool{}
	for _, file := range inventory.Files {
		used[file.File] = true
	}
	skip := func(path, reason string) {
		inventory.Skipped = append(inventory.Skipped, finding.SkippedFile{File: side.Revision.Label(path), Reason: reason})
	}
	for _, document := range side.Own.Unreadable {
		skip(document.Path, "it cannot be read: "+document.Cause)
	}
	for _, file := range side.Own.Files {
		if !file.InSet && len(file.Content().Definitions) > 0 {
			if unread, is := file.Content().Definitions[0].Schema.(*contract.UnreadSchema); is {
				skip(file.Path, "it cannot be read, so any change to it is unproven: "+cmp.Or(unread.Cause, "`contract-gate lint` says why"))
			}
		}
	}
	for _, service := range side.Own.Services {
		if len(service.Channels)+len(service.Components) == 0 {
			skip(service.Path, "it declares no channel that can be read")
		}
	}
	for _, document := range side.Own.REST {
		if len(document.Gaps) > 0 {
			skip(document.Path, "this OpenAPI document cannot be searched for topics: "+document.Gaps[0].Cause)
		}
	}
	for _, skipped := range side.Own.Skipped() {
		if !used[side.Revision.Label(skipped.Path)] {
			skip(skipped.Path, skipped.Reason)
		}
	}
	slices.SortFunc(inventory.Skipped, func(a, b finding.SkippedFile) int { return strings.Compare(a.File, b.File) })
	return inventory
}

func topicsOf(side *project.Side, policies *rules.Options) (topics []finding.GuardedTopic) {
	for _, service := range side.Own.Services {
		for _, c := range service.Channels {
			topics = append(topics, finding.GuardedTopic{
				Name:    c.Name(),
				Service: c.ServiceName(),
				File:    side.Revision.Label(service.Path),
				Named:   c.Operator != "",
				Role:    roleOf(c, side.Catalog, policies),
				Mode:    string(policies.Of(c).Mode),
			})
		}
	}
	slices.SortStableFunc(topics, func(a, b finding.GuardedTopic) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.File, b.File))
	})
	return slices.Compact(topics)
}

func roleOf(c *contract.Channel, catalog *contract.Catalog, policies *rules.Options) finding.Role {
	current := diff.Current(catalog.Meeting(c), policies.MayReplace)
	switch {
	case !slices.Contains(current, c):
		return finding.Superseded
	case c.Does(contract.Send):
		return finding.Sends
	case diff.IsExternal(catalog, c, policies.Of(c).Policy):
		return finding.External
	case !c.Does(contract.Receive):
		return finding.Declares
	case len(contract.Operations(current, contract.Send)) > 0:
		return finding.Copies
	}
	return finding.Receives
}

func filesOf(side *project.Side, policies *rules.Options) (files []finding.GuardedFile) {
	users := map[string][]string{}
	for _, service := range side.Own.Services {
		for path := range service.Uses {
			if path != service.Path && side.Revision.IsFile(path) {
				users[path] = append(users[path], side.Revision.Label(service.Path))
			}
		}
	}
	byPath := map[string]finding.GuardedFile{}
	for path, documents := range users {
		byPath[path] = finding.GuardedFile{File: side.Revision.Label(path), UsedBy: documents}
	}
	for _, file := range side.Own.Files {
		entry := finding.GuardedFile{File: side.Revision.Label(file.Path), UsedBy: users[file.Path]}
		exempt := func(path string) bool { return policies.For("", path).Mode == diff.None }
		answers := func(document string) bool { return contract.AnswersFor(document, entry.File, exempt) }
		if !file.Carried || file.Lists || file.InSet || !slices.ContainsFunc(entry.UsedBy, answers) {
			entry.Mode = string(policies.For("", file.Path).Mode)
		}
		if file.Language != nil {
			entry.Language = file.Language.Name
		}
		byPath[file.Path] = entry
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		files = append(files, byPath[path])
	}
	return files
}
