package diff

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/contract-gate/contract-gate/contract"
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
	steps := version.Steps(id, idOf(files[contract.New]))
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
	holders := d.holdersOf(leaving)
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

func (d *differ) modeOf(was *contract.File) Mode { return d.policyFor("", was.Path).Mode }

// holdersOf returns head's guarded files by their IDs, with at least those that some files give up.
func (d *differ) holdersOf(leaving []contract.Pair[*contract.File]) map[string][]*contract.File {
	// For a few IDs, searching the texts is quicker than compiling every file.
	const few = 32
	var wanted [][]string
	for _, files := range leaving {
		wanted = append(wanted, wordsOf(idOf(files[contract.Old])))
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

// holdsTheSame reports whether a file has all that another promised, unchanged.
func holdsTheSame(was, twin *contract.File) bool {
	byName := map[string]definition{}
	for _, each := range definitionsIn(twin) {
		byName[each.Name] = each
	}
	return !slices.ContainsFunc(promisedIn(was), func(own definition) bool {
		other, found := byName[own.Name]
		if !found || own.Schema == nil || other.Schema == nil {
			return true
		}
		schemas := contract.Pair[contract.Schema]{own.Schema, other.Schema}
		differs := own.Schema.Digest() != other.Schema.Digest()
		return differs && len(compareSchemas(schemas, contract.CompareOptions{})) > 0
	})
}
