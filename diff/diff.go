// Package diff accounts for every promise of a base catalog in head, and holds the one table that
// says what each mode makes of a change.
package diff

import (
	"cmp"
	"time"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/version"
)

// Policy is how a topic or a schema file may change. The zero Policy is the default.
type Policy struct {
	Mode         Mode
	ContentModel contract.ContentModel
	// Allow holds the routine changes that only warn.
	Allow []contract.Routine
	// External is set for a topic whose contract another project holds.
	External bool
	// File is the path for which it was asked.
	File string
	// Lenient is set when the config lets some kind of break through.
	Lenient bool
}

// Options configures a comparison. The zero Options holds everything to the default policy.
type Options struct {
	// PolicyFor gets the path of a document or schema file in the base, and the topic if there is one.
	PolicyFor func(topic, file string) Policy
	// Varies is set when PolicyFor does not give all files one policy.
	Varies bool
	// Now decides which sunsets have passed. If it is zero, none has.
	Now time.Time
	// VersionOf, if set, returns the version in a path, or "", and what its other versions share with it.
	VersionOf func(file string) (series, version string)
	// PathInBase, if set, returns the path that the file of a key has in the base, or would have.
	PathInBase func(key string) string
	// IsDeadLetter tells the topics on which each sender's unnamed messages are its own.
	IsDeadLetter func(*contract.Channel) bool

	// marksAreNew is set when the old side is not merged as it stands, so that nothing retires by it.
	marksAreNew bool
	// step is set when the two sides are versions of one file.
	step *version.Step
}

// Result is what became of a base.
type Result struct {
	Changes []Change
	// Files pairs the schema files and libraries that differ, or depend on something that does. A
	// side that lacks the file has nil.
	Files []contract.Pair[*contract.File]
	// Moved pairs the files between which a definition has moved.
	Moved []contract.Pair[*contract.File]
	// Predecessors holds the document of the base that each of head's was.
	Predecessors map[*contract.Service]*contract.Service
	// NewVersions holds the files that this change adds to a series of versions which the base has.
	NewVersions []NewVersion
	// Hidden holds the documents of the base that head can no longer read.
	Hidden map[*contract.Service]bool
	// Ledger returns each promise of the base with its fate.
	Ledger func() []Entry
	// Unclaimed holds the promises that no step accounted for. Each is an unproven change too.
	Unclaimed []Entry
}

// Change is a change with where it was met. A shared schema gives one for each of its users.
type Change struct {
	contract.Change
	Context
	// Edit says how the summary joins with the place: removed from it, added to it, or changed in it.
	Edit Edit
	// Cause is the kind that the schema's comparison gave the change, where that is another.
	Cause contract.ChangeKind
	// Hurt are the services whose own schemas show that the change breaks them.
	Hurt []string
}

// Edit is the grammar of a change's summary.
type Edit uint8

// The edits.
const (
	Altered Edit = iota
	Added
	Removed
	// OfTopic is a summary that names its topic itself.
	OfTopic
)

// Context is where a change was met.
type Context struct {
	// Channel is nil for a schema file. It is the base's, unless the topic is new.
	Channel *contract.Channel
	// Topic is the channel's name.
	Topic string
	// Audience holds each side's channels on the topic.
	Audience contract.Pair[[]*contract.Channel]
	// Service is the name, in head, of the service whose document says it.
	Service string
	// File is the path of that document in the base, or the Name of a schema file.
	File string
	// Definition is the name of a definition that the file lists.
	Definition string
	// Twin is set when the base has something else that the fields above would describe too: a type
	// of that name in another file, or another branch, sender or place of the topic. Apart then
	// tells the two apart.
	Twin  bool
	Apart []string
	// Indirect is set when File only uses what changed.
	Indirect bool
	// Deleted is set when head lacks the schema file.
	Deleted bool
	// Retirement says what keeps a removal from passing, if it is of something that can retire.
	Retirement Retirement
	// Paths holds the path of the document or file on each side that has it.
	Paths contract.Pair[string]
	// Message is set when the topic has several.
	Message string
	Part    contract.Part
	// Via is the reference through which a message reaches the changed schema, if there is one.
	Via contract.Origin
	// Baseline names the old side, when that is not the base.
	Baseline string
	// Previous is set when the old side is the previous version of a new file.
	Previous *Previous
	Policy   Policy

	// promise is what the change breaks or alters. It is zero for an addition.
	promise promise
	// home is the place in head for a change that has none of its own there.
	home contract.Origin
	// form is how the part is sent.
	form contract.Form
	// mended is set when the base could not read a part of the message, such as a trait.
	mended bool
	// unions is set when each branch of the payload's root is a kind of message.
	unions bool
	// several is set when consumers must tell the message from others on its topic.
	several bool
	// joins is set for a further declaration, which may say less, and peer for another service's
	// that consumers got already.
	joins, peer bool
	// root is the ID of the definition that is compared.
	root string
	// at and kind are the place and the kind of message of the base, if it is about one.
	at   *contract.Destination
	kind *kind
	// whole is set when a union is compared as one schema, and branches are its kinds that differ.
	whole    bool
	branches []*kind
	// readers, if set, returns the consumers' own copies of the message.
	readers func() []Reading
}

// differ is the state of one comparison.
type differ struct {
	Options
	base, head *contract.Catalog
	lineage    *lineage
	kinds      kindCache
	account    account
	queue      schemaQueue
	// declarers caches the documents that have a channel at each place.
	declarers map[place]map[*contract.Service]bool
	// spellings caches how the base uses each address.
	spellings map[string]*spelling
	// mismatches and declared cache how consumers read what is sent.
	mismatches map[mismatchKey][]Change
	declared   map[contract.Pair[*contract.Shape]]map[contract.Origin][][]string
	// moves holds the new channel that each vanished one seems to have become.
	moves map[*contract.Channel]*contract.Channel
	// fresh holds the channels of head that meet none of the base's and continue none either.
	fresh map[*contract.Channel]bool
	// became holds the messages of head that each of the base's lives on in.
	became  map[*contract.Message][]*contract.Message
	changes []Change
	files   []contract.Pair[*contract.File]
	// movedFiles pairs the files between which a definition has moved.
	movedFiles []contract.Pair[*contract.File]
	// endings is set when the old side is a release.
	endings *endings
}

func newDiffer(base, head *contract.Catalog, options Options) *differ {
	return &differ{
		Options:    options,
		base:       cmp.Or(base, &contract.Catalog{}),
		head:       cmp.Or(head, &contract.Catalog{}),
		kinds:      kindCache{},
		account:    account{},
		declarers:  map[place]map[*contract.Service]bool{},
		spellings:  map[string]*spelling{},
		mismatches: map[mismatchKey][]Change{},
		declared:   map[contract.Pair[*contract.Shape]]map[contract.Origin][][]string{},
		fresh:      map[*contract.Channel]bool{},
		moves:      map[*contract.Channel]*contract.Channel{},
		became:     map[*contract.Message][]*contract.Message{},
	}
}

// Catalogs accounts for each promise of base in head. A nil catalog is an empty one.
func Catalogs(base, head *contract.Catalog, options Options) *Result {
	d := newDiffer(base, head, options)
	d.account = make(account, len(d.base.Files)+4*len(d.base.Services))
	return d.run(d.steps())
}

// steps each claim the promises of one kind.
func (d *differ) steps() []func() {
	return []func(){d.compareDocuments, d.compareTopics, d.compareFiles, d.compareTypes}
}

func (d *differ) run(steps []func()) *Result {
	d.lineage = newLineage(d.base, d.head, d.isExempt)
	for _, step := range steps {
		step()
	}
	d.runQueue()
	newVersions := d.compareNewVersions()
	unclaimed := d.closeAccount()
	return &Result{
		Changes:      d.changes,
		Files:        d.files,
		Moved:        d.movedFiles,
		Predecessors: d.lineage.predecessors,
		NewVersions:  newVersions,
		Hidden:       d.lineage.hidden,
		Ledger:       d.ledger,
		Unclaimed:    unclaimed,
	}
}

func (d *differ) policyFor(topic, file string) (policy Policy) {
	if d.PolicyFor != nil {
		policy = d.PolicyFor(topic, file)
	}
	policy.Mode, policy.File = cmp.Or(policy.Mode, Additive), cmp.Or(policy.File, file)
	return policy
}

func (d *differ) isExempt(path string) bool { return d.policyFor("", path).Mode == None }

// add records a change, and what it makes of the promise that it was met under.
func (d *differ) add(context Context, edit Edit, change contract.Change) {
	d.record(Change{Change: change, Context: context, Edit: edit})
}

func (d *differ) record(change Change) {
	if change.New.File() == "" {
		change.New = change.home
	}
	if change.Old.File() == "" {
		change.Old = contract.Origin{}
	}
	d.name(&change)
	d.changes = append(d.changes, change)
	d.account.settle(change.promise, fateOf(&change))
}

// Beyond returns those changes since another baseline that fail, and that are not known already.
func Beyond(known, more []Change, baseline string) (fresh []Change) {
	identity := func(c *Change) [8]string {
		holder, element := cmp.Or(c.Topic, c.Paths[contract.New], c.File), contract.Pointer(c.Path)+c.Element
		return [...]string{holder, c.Definition, c.Message, string(c.Part), string(c.Kind), element, c.Before, c.After}
	}
	seen := map[[8]string]bool{}
	for i := range known {
		seen[identity(&known[i])] = true
	}
	for _, change := range more {
		outcome, _ := Judge(&change)
		if (outcome >= Unproven || change.Kind == contract.Repaired) && !seen[identity(&change)] {
			change.Baseline = cmp.Or(change.Baseline, baseline)
			fresh = append(fresh, change)
		}
	}
	return fresh
}

// loss returns the effect of a change that no schema can make up for.
func loss(reason string) contract.Effect { return contract.Effect{Reason: reason} }
