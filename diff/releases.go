package diff

import (
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// Releases holds head against earlier releases, but only for what it does to the base.
type Releases struct {
	base, head *contract.Catalog
	touched    *touched
	// edited holds the keys of the base's schema files that live on in touched ones, and moved the
	// keys in head of those that the change moves.
	edited []string
	moved  map[string]string
	// reported holds the places in head that have a failing change already.
	reported map[locus]bool
	// dropped holds the fields that head removes because the mode lets it, and not by retiring them.
	dropped map[locus]bool
	// failing holds the known breaks that a config may let through.
	failing []Change
	// compared holds what each release had of the touched contracts.
	compared map[uint64]bool
	endings  *endings
}

// NewReleases takes the base and head, the options and the result of comparing them, and all changes
// that are known.
func NewReleases(
	catalogs contract.Pair[*contract.Catalog], options Options, result *Result, known []Change,
) *Releases {
	r := &Releases{
		base: catalogs[contract.Old], head: catalogs[contract.New], touched: newTouched(catalogs, result),
		reported: map[locus]bool{}, dropped: map[locus]bool{}, compared: map[uint64]bool{},
		moved: map[string]string{}, endings: newEndings(result),
	}
	r.touched.stillPublished = newDiffer(r.base, r.head, options).stillPublished
	for i := range known {
		change := &known[i]
		outcome, _ := Judge(change)
		switch {
		case outcome >= Unproven && change.Policy.Lenient: // its rule may be off, so it answers for no other
			r.failing = append(r.failing, *change)
		case outcome >= Unproven:
			addLoci(r.reported, editsOf(change))
		case outcome == Pass && change.Kind == contract.FieldRemoved:
			addLoci(r.dropped, editsOf(change))
		}
	}
	if !r.Idle() {
		r.noteEdits(result)
		_, digest := r.touched.narrow(r.base)
		r.compared[digest] = true
	}
	return r
}

// Idle reports whether head has no contract that the base lacks or has otherwise. No release can
// then show anything.
func (r *Releases) Idle() bool { return len(r.touched.paths) == 0 }

// Since returns the failing changes that a release shows, and that neither the base nor an earlier
// call did. Pass the oldest release first, so that a later one does not alter a finding. It also
// returns the touched parts that the release cannot read. Renamed holds the base's keys for those
// of the release's files that were renamed since.
func (r *Releases) Since(
	release *contract.Catalog, name string, renamed map[string]string, options Options,
) (fresh []Change, unread []contract.Origin) {
	release = rekeyed(release, renamed)
	release, digest := r.touched.narrow(rekeyed(release, r.rewritten(release)))
	if r.compared[digest] {
		return nil, nil
	}
	r.compared[digest] = true
	inSet := map[string]bool{}
	for _, file := range filesInSet(release) {
		inSet[file.Path] = true
	}
	d := newDiffer(rekeyed(release, r.moved), r.head, options)
	d.endings = r.endings
	changes := d.run(d.steps()).Changes
	for _, change := range Beyond(r.failing, changes, name) {
		switch {
		case change.Kind == contract.Repaired:
			if r.touched.paths[change.Paths[contract.New]] {
				unread = append(unread, change.Old)
			}
		case r.isOpen(&change, inSet) && r.failsWhereItIs(&change, d):
			fresh = append(fresh, change)
		}
	}
	if len(fresh) == 0 {
		return nil, unread
	}
	past := newPast(Catalogs(release, r.base, options).Changes, changes)
	fresh = slices.DeleteFunc(fresh, func(change Change) bool {
		return past.explains(&change) || !inSet[change.Paths[contract.Old]] && past.isLookAlike(&change, r.touched.keys)
	})
	for i := range fresh {
		addLoci(r.reported, editsOf(&fresh[i]))
	}
	return fresh, unread
}

// Ignores reports whether a release would show the same as the last one if only a file differed.
func (r *Releases) Ignores(key, path string) bool { return r.touched.ignores(key, path) }

// removals are for the base to judge: it knows what was deprecated, and what it lacks is gone already.
var removals = []contract.ChangeKind{
	contract.TopicRemoved, contract.ProducerRemoved, contract.MessageRemoved, contract.SchemaRemoved,
	contract.TypeRemoved, contract.Retired, contract.SunsetAdvanced,
}

// isOpen reports whether a change is about something on which the base has not had the last word.
func (r *Releases) isOpen(change *Change, inSet map[string]bool) bool {
	edits := editsOf(change)
	switch {
	case slices.Contains(removals, change.Kind) || hasLocus(r.reported, edits):
		return false
	case change.Kind == contract.FieldRemoved: // a release may need a field for which the base has a default
		return hasLocus(r.dropped, edits)
	case change.Kind == contract.FieldRenamed: // a new field only looks like a lost one, unless it takes its number
		return hasNumberedFields(change, inSet)
	}
	return true
}

func hasNumberedFields(change *Change, inSet map[string]bool) bool {
	if change.Channel == nil {
		return inSet[change.Paths[contract.Old]]
	}
	return slices.ContainsFunc(change.Channel.Messages, func(m *contract.Message) bool {
		schema := m.Schema(change.Part)
		return schema != nil && schema.Language().NumberedFields
	})
}

// failsWhereItIs judges a contract that has moved since the release by the policy of its new place.
func (r *Releases) failsWhereItIs(change *Change, d *differ) bool {
	now := change.Paths[contract.New]
	key, isContract := r.touched.keys[now]
	if !isContract || change.Indirect || now == change.Paths[contract.Old] {
		return true
	}
	moved := *change
	moved.Policy = d.policyFor(change.Topic, d.pathInBase(key, now))
	outcome, _ := Judge(&moved)
	return outcome >= Unproven
}

// locus is where a change is, and in what respect.
type locus struct {
	holder, definition, message string
	part                        contract.Part
	origin                      contract.Origin
	element                     string
	respect                     contract.ChangeKind
}

// lociOf returns two names for where a change is on one side: the way to it, and its place in a
// file. The first survives an edit to the file, and the second another way to the same schema.
func lociOf(change *Change, side contract.Side, respect contract.ChangeKind) []locus {
	loci := []locus{{
		holder: cmp.Or(change.Topic, change.Paths[side], change.File), definition: change.Definition,
		message: change.Message, part: change.Part,
		element: contract.Pointer(change.Path) + change.Element, respect: respect,
	}}
	origin := contract.Pair[contract.Origin]{change.Old, change.New}[side]
	if origin.Known() && len(change.Path) > 0 {
		field := cmp.Or(change.Element, change.Path[len(change.Path)-1])
		loci = append(loci, locus{origin: origin, element: field, respect: respect})
	}
	return loci
}

// editsOf returns where a change is in head. All that happens to one field is one edit.
func editsOf(change *Change) []locus {
	if len(change.Path) > 0 {
		return lociOf(change, contract.New, "")
	}
	return lociOf(change, contract.New, respectOf(change.Kind))
}

// respectOf is equal for the kinds of change that one difference may be taken for.
func respectOf(kind contract.ChangeKind) contract.ChangeKind {
	switch kind {
	case contract.ValuesNarrowed, contract.ValuesWidened, contract.FieldRetyped:
		return contract.ValuesChanged
	}
	return kind
}

func addLoci(set map[locus]bool, loci []locus) {
	for _, each := range loci {
		set[each] = true
	}
}

func hasLocus(set map[locus]bool, loci []locus) bool {
	return slices.ContainsFunc(loci, func(each locus) bool { return set[each] })
}
