package diff

import (
	"bytes"
	"path"
	"slices"
	"strconv"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/version"
)

// Previous is the version that a new file was compared with.
type Previous struct {
	// Version is as its path spells it.
	Version string
	// Deleted is set when only the base has it.
	Deleted bool
}

// NewVersion is a new file, with the version of the base that it follows, even across a major step.
type NewVersion struct {
	Paths contract.Pair[string]
	// Follows is the base's file, and nil for a document.
	Follows *contract.File
}

// compareNewVersions holds each new file against the previous version of its name.
func (d *differ) compareNewVersions() (added []NewVersion) {
	if d.VersionOf == nil {
		return nil
	}
	earlier, current := d.shelfOf(d.base), d.shelfOf(d.head)
	origins := d.originsOf(earlier, current)
	available := current.with(deletedFrom(earlier, current, origins))
	var steps []contract.Pair[*versioned]
	for _, now := range current.all {
		if !d.isNew(now, earlier) {
			continue
		}
		last := earlier.lastBefore(now)
		if last != nil && !last.isUnreadable() {
			added = append(added, NewVersion{contract.Pair[string]{last.path, now.path}, last.file})
		}
		if now.exempt {
			continue
		}
		origin := earlier.byKey[origins[now.key]]
		for _, was := range available.before(now) {
			// Two versions that moved together were compared when the later one was new, unless it was exempt.
			wasItsPrevious := func(v *versioned) bool { return v.key == was.key || v.key == origins[was.key] }
			if origin == nil || origin.exempt || !slices.ContainsFunc(earlier.before(origin), wasItsPrevious) {
				steps = append(steps, contract.Pair[*versioned]{was, now})
			}
		}
	}
	d.changes = append(d.changes, slices.Concat(parallel.Map(steps, d.compareStep)...)...)
	return added
}

// isNew is false for a file that was there already, even if it was no contract.
func (d *differ) isNew(now *versioned, earlier *shelf) bool {
	if earlier.byKey[now.key] != nil {
		return false
	}
	if d.base.Open == nil {
		return true
	}
	was := d.base.Open(now.key)
	return was == nil || was.Source != now.source
}

// originsOf returns the key in the base of each file that has moved.
func (d *differ) originsOf(earlier, current *shelf) map[string]string {
	gone := map[uint64]string{}
	for _, was := range earlier.all {
		if current.byKey[was.key] == nil {
			gone[contract.Hash(string(was.source.Text))] = was.key
		}
	}
	if len(gone) == 0 {
		return nil
	}
	origins := map[string]string{}
	for _, now := range current.all {
		if earlier.byKey[now.key] == nil {
			origins[now.key] = gone[contract.Hash(string(now.source.Text))]
		}
	}
	for _, pair := range slices.Concat(d.files, d.movedFiles) {
		if !slices.Contains(pair[:], nil) && current.byKey[pair[contract.Old].Key] == nil {
			origins[pair[contract.New].Key] = pair[contract.Old].Key
		}
	}
	for now, was := range d.lineage.predecessors {
		if current.byKey[was.Key] == nil {
			origins[now.Key] = was.Key
		}
	}
	return origins
}

// deletedFrom returns the versions that the change deletes. Their readers are still there.
func deletedFrom(earlier, current *shelf, origins map[string]string) []*versioned {
	moved := map[string]bool{}
	for _, key := range origins {
		moved[key] = true
	}
	return slices.DeleteFunc(slices.Clone(earlier.all), func(was *versioned) bool {
		return current.byKey[was.key] != nil || moved[was.key]
	})
}

// compareStep compares two versions as if the later had been written over the earlier.
func (d *differ) compareStep(step contract.Pair[*versioned]) []Change {
	was, now := step[contract.Old], step[contract.New]
	var changes []Change
	if !d.isMerged(was) {
		d = new(*d)
		d.marksAreNew = true
	}
	switch {
	case was.language() != now.language():
		changes = d.inContexts(step, languageChange(step))
	case was.file != nil && was.file.InSet:
		keys := contract.Pair[string]{was.key, now.key}
		changes = d.inContexts(step, was.catalog.Types.CompareFile(now.catalog.Types, keys)...)
	default:
		options := d.Options
		options.VersionOf, options.PathInBase = nil, nil
		options.step = &version.Step{From: was.version, To: now.version}
		options.PolicyFor = func(topic, _ string) Policy { return d.policyFor(topic, d.pathInBase(now.key, now.path)) }
		catalogs := d.catalogsOf(step)
		changes = Catalogs(catalogs[contract.Old], catalogs[contract.New], options).Changes
	}
	changes = slices.DeleteFunc(changes, func(change Change) bool {
		return onlyStatesVersion(&change.Change, was.version, now.version)
	})
	previous := &Previous{Version: was.version.String(), Deleted: was.catalog != d.head}
	for i := range changes {
		change := &changes[i]
		change.Previous, change.Paths[contract.New] = previous, now.path
		change.New = change.New.Or(now.source.Start())
		if change.Channel == nil { // a waiver for this version must not cover the next
			change.Twin = true
		}
	}
	return changes
}

// isMerged reports whether the base has a version as it stands.
func (d *differ) isMerged(v *versioned) bool {
	if v.catalog == d.base || d.base.Open == nil {
		return true
	}
	earlier := d.base.Open(v.key)
	return earlier != nil && bytes.Equal(earlier.Source.Text, v.source.Text)
}

func (d *differ) inContexts(step contract.Pair[*versioned], found ...contract.Change) (changes []Change) {
	was, now := step[contract.Old], step[contract.New]
	context := Context{File: now.key, Paths: contract.Pair[string]{was.path}}
	context.Policy = d.policyFor("", d.pathInBase(now.key, now.path))
	for _, each := range found {
		changes = append(changes, d.weighed(inContext(each, context)))
	}
	return changes
}

func languageChange(step contract.Pair[*versioned]) contract.Change {
	names := contract.Both(step, (*versioned).language)
	return contract.Change{
		Kind:    contract.SchemaLanguageChanged,
		Summary: "the schema language changed from " + names[contract.Old] + " to " + names[contract.New],
		Before:  names[contract.Old], After: names[contract.New],
		Old:     step[contract.Old].source.Start(),
		Forward: loss(losses[contract.ContentTypeChanged]),
	}
}

// catalogsOf returns a catalog for each of two versions, in which it has the later one's place.
func (d *differ) catalogsOf(step contract.Pair[*versioned]) contract.Pair[*contract.Catalog] {
	now := step[contract.New]
	others := d.othersOnTopics(step)
	return contract.Both(step, func(v *versioned) *contract.Catalog {
		if v.file == nil {
			return &contract.Catalog{Services: append(slices.Clip(others), v.service)}
		}
		file := *v.file
		file.Key, file.Carried, file.Piece = now.key, false, false
		if now.file != nil {
			file.Name = now.file.Name
		}
		open := func(string) *contract.File { return &file }
		return &contract.Catalog{Files: []*contract.File{&file}, Open: open}
	})
}

// othersOnTopics returns the services that tell whose schemas are the contract on a document's topics.
func (d *differ) othersOnTopics(step contract.Pair[*versioned]) (others []*contract.Service) {
	was := step[contract.Old]
	if was.file != nil {
		return nil
	}
	seen := map[*contract.Service]bool{}
	for _, c := range was.service.Channels {
		for _, to := range c.Destinations {
			for _, each := range d.head.At(to) {
				other := each.Channel.Service
				if seen[other] {
					continue
				}
				seen[other] = true
				series, _ := d.VersionOf(d.pathInBase(other.Key, other.Path))
				if other.Foreign() || series != was.series && other.Name != was.service.Name {
					others = append(others, other)
				}
			}
		}
	}
	return others
}

// onlyStatesVersion reports whether a constant, a default or a name says the new version where it
// said the old.
func onlyStatesVersion(change *contract.Change, from, to version.Version) bool {
	before, after := change.Before, change.After
	switch change.Kind {
	case contract.TypeRenamed, contract.DefaultChanged:
	case contract.ValuesChanged, contract.ValuesWidened, contract.ValuesNarrowed:
		text, err := strconv.Unquote(after) // a bound that happens to equal the version is no text
		if err != nil {
			return false
		}
		if before == "" { // a list of the versions so far has grown
			gained, isVersion := version.Parse(path.Base(text))
			return isVersion && version.Compare(gained, to) == 0
		}
	default:
		return false
	}
	return version.Step{From: from, To: to}.Explains(before, after)
}

// isAnotherMessage reports whether two messages state names that differ by more than their files' versions.
func (d *differ) isAnotherMessage(was, now *contract.Message) bool {
	if d.step == nil {
		return statesAnotherName(was, now)
	}
	renamed := *was
	if d.step.Explains(was.StatedName, now.StatedName) {
		renamed.StatedName = now.StatedName
	}
	if d.step.Explains(was.StatedID, now.StatedID) {
		renamed.StatedID = now.StatedID
	}
	return statesAnotherName(&renamed, now)
}
