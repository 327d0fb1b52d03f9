package diff

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/match"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/version"
)

// idOf returns the ID of a whole file, or "". The full name of a type is none, since it has no version.
func idOf(file *contract.File) string {
	if file == nil || file.Language == nil || file.Language.NamedTypes {
		return ""
	}
	all := file.Content().Definitions
	if len(all) == 0 || all[0].Name != "" || all[0].Schema == nil || isUnread(all[0].Schema) {
		return ""
	}
	return all[0].ID
}

// givesUpID reports whether a file with an ID is deleted, or moves on to a higher major version of it.
func givesUpID(files contract.Pair[*contract.File]) bool {
	id := idOf(files[contract.Old])
	if id == "" || files[contract.New] == nil {
		return id != ""
	}
	return raisesMajor(id, idOf(files[contract.New]))
}

// raisesMajor reports whether two IDs differ only in versions whose first numbers rose.
func raisesMajor(was, now string) bool {
	steps := version.Steps(was, now)
	return len(steps) > 0 && !slices.ContainsFunc(steps, func(step version.Step) bool {
		return version.CompareMajors(step.To, step.From) <= 0
	})
}

// livingOn returns the files of the base that give up their IDs while another file holds them.
func (d *differ) livingOn(changed []contract.Pair[*contract.File]) map[*contract.File]bool {
	leaving := slices.DeleteFunc(slices.Clone(changed), func(files contract.Pair[*contract.File]) bool {
		return !givesUpID(files)
	})
	if len(leaving) == 0 {
		return nil
	}
	earlier := map[*contract.File]*contract.File{}
	for _, files := range changed {
		earlier[files[contract.New]] = files[contract.Old]
	}
	var ids []string
	for _, files := range leaving {
		ids = append(ids, idOf(files[contract.Old]))
	}
	holders := d.holdersOf(ids)
	living := map[*contract.File]bool{}
	for _, files := range leaving {
		was := files[contract.Old]
		id := idOf(was)
		var held, contested bool
		for _, holder := range holders[id] {
			before, edited := earlier[holder]
			switch {
			case holdsTheSame(was, holder):
				held = true
			case edited && idOf(before) != id: // the ID has gone to another schema, so it is compared
				contested = true
			case edited && files[contract.New] == nil: // the comparison of its twin's edit answers for both
				held = held || holdsTheSame(was, before) && d.modeOf(was) == d.modeOf(before) && !holder.Carried
			}
		}
		living[was] = held && !contested
	}
	return living
}

// withMovedCopies pairs a deleted file whose ID lives on with a new one that takes a lesser step than
// a major version from that ID. It has moved, so it is compared as it would be in its place.
func withMovedCopies(
	changed []contract.Pair[*contract.File], living map[*contract.File]bool,
) []contract.Pair[*contract.File] {
	var lone contract.Pair[[]*contract.File]
	for _, files := range changed {
		was, now := files[contract.Old], files[contract.New]
		switch {
		case now == nil && living[was]:
			lone[contract.Old] = append(lone[contract.Old], was)
		case was == nil && idOf(now) != "":
			lone[contract.New] = append(lone[contract.New], now)
		}
	}
	keyOf := func(file *contract.File) string { return file.Key }
	sameID := match.By(func(file *contract.File) any { return idOf(file) })
	lesserStep := match.By(func(file *contract.File) any { return version.Masked(idOf(file)) })
	lesserStep.Likeness = func(was, now *contract.File) float64 {
		if idOf(was) == idOf(now) || raisesMajor(idOf(was), idOf(now)) {
			return 0
		}
		return 1
	}
	// A file that keeps its name is likelier to be the same than one that only keeps its ID.
	steps := slices.Concat(match.Nearest(sameID, keyOf, 1), match.Nearest(lesserStep, keyOf, 1))
	moves, _ := match.Pairs(lone, append(steps, sameID, lesserStep)...)
	moves = slices.DeleteFunc(moves, func(files contract.Pair[*contract.File]) bool {
		return idOf(files[contract.Old]) == idOf(files[contract.New])
	})
	moved := map[*contract.File]bool{}
	for _, files := range moves {
		moved[files[contract.Old]], moved[files[contract.New]] = true, true
		delete(living, files[contract.Old])
	}
	rest := slices.DeleteFunc(changed, func(files contract.Pair[*contract.File]) bool {
		return moved[files[contract.Old]] || moved[files[contract.New]]
	})
	return append(rest, moves...)
}

// stillPublished returns those of some IDs whose major version a guarded file of head holds.
func (d *differ) stillPublished(ids []string) map[string]bool {
	if len(ids) == 0 {
		return nil
	}
	var masked []string
	for _, id := range ids {
		masked = append(masked, version.Masked(id))
	}
	series := map[string][]string{}
	for held := range d.holdersOf(masked) {
		key := version.Masked(held)
		series[key] = append(series[key], held)
	}
	changesMajor := func(step version.Step) bool { return version.CompareMajors(step.From, step.To) != 0 }
	published := map[string]bool{}
	for i, id := range ids {
		published[id] = slices.ContainsFunc(series[masked[i]], func(held string) bool {
			return !slices.ContainsFunc(version.Steps(id, held), changesMajor)
		})
	}
	return published
}

func (d *differ) modeOf(was *contract.File) Mode { return d.policyFor("", was.Path).Mode }

// holdersOf returns head's guarded files by their IDs, with at least those that have the words of some.
func (d *differ) holdersOf(sought []string) map[string][]*contract.File {
	// For a few IDs, searching the texts is quicker than compiling every file.
	const few = 32
	var wanted [][]string
	for _, id := range sought {
		wanted = append(wanted, wordsOf(id))
	}
	ids := parallel.Map(d.head.Files, func(file *contract.File) string {
		lacks := func(word string) bool { return !bytes.Contains(file.Source.Text, []byte(word)) }
		mentioned := func(words []string) bool { return !slices.ContainsFunc(words, lacks) }
		if file.Piece || file.InSet || len(wanted) <= few && !slices.ContainsFunc(wanted, mentioned) {
			return ""
		}
		return idOf(file)
	})
	holders := map[string][]*contract.File{}
	for i, file := range d.head.Files {
		if ids[i] != "" && !d.isExempt(d.pathInBase(file.Key, file.Path)) {
			holders[ids[i]] = append(holders[ids[i]], file)
		}
	}
	return holders
}

// wordsOf returns what any spelling of an ID holds. Its scheme and host may be in another case.
func wordsOf(id string) []string {
	_, rest, hasHost := strings.Cut(id, "//")
	if hasHost {
		_, id, _ = strings.Cut(rest, "/")
	}
	id = id[strings.LastIndex(id, ":")+1:]
	return strings.FieldsFunc(id, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// holdsTheSame reports whether a file has all that another promised, unchanged. Generators give
// one ID to all that they write, so a schema with another title is another schema.
func holdsTheSame(was, twin *contract.File) bool {
	byName := map[string]definition{}
	for _, each := range definitionsIn(twin) {
		byName[each.Name] = each
	}
	return !slices.ContainsFunc(promisedIn(was), func(own definition) bool {
		other, found := byName[own.Name]
		if !found || own.Schema == nil || other.Schema == nil || callsItselfOtherwise(own, other) {
			return true
		}
		schemas := contract.Pair[contract.Schema]{own.Schema, other.Schema}
		differs := own.Schema.Digest() != other.Schema.Digest()
		return differs && len(compareSchemas(schemas, contract.CompareOptions{})) > 0
	})
}
