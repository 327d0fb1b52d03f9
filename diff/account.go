package diff

import (
	"cmp"
	"maps"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// Fate is what became of a promise.
type Fate uint8

// The fates. Of two that a promise meets, as on two brokers, the later counts.
const (
	// Exempt is for what promises nothing: a consumer's copy, an earlier edition, or mode none.
	Exempt Fate = iota + 1
	Kept
	Retired
	Changed
	// Undecided is also the fate of whatever no step has claimed.
	Undecided
)

func (f Fate) String() string {
	return [...]string{"unclaimed", "exempt", "kept", "retired", "changed", "unproven"}[f]
}

// PromiseKind says what a promise is of.
type PromiseKind string

// The kinds of promise.
const (
	TopicPromise      PromiseKind = "topic"
	SettingPromise    PromiseKind = "setting"
	MessagePromise    PromiseKind = "message"
	FilePromise       PromiseKind = "file"
	DefinitionPromise PromiseKind = "definition"
)

// Entry is a line of the ledger.
type Entry struct {
	contract.Origin
	Kind PromiseKind
	Name string
	Fate Fate
}

// promise identifies something that the base lets others count on.
type promise struct {
	// holder is a channel, an operation, a document or a file.
	holder any
	// part is nil, the name of a setting, a kind of message or a definition.
	part any
}

// account holds the fate of each promise that some step has claimed.
type account map[promise]Fate

func (a account) settle(p promise, fate Fate) {
	if p.holder != nil {
		a[p] = max(a[p], fate)
	}
}

func fateOf(change *Change) Fate {
	switch {
	case change.Policy.Mode == None:
		return Exempt
	case change.Kind == contract.TopicRetired || change.Kind == contract.Retired:
		return Retired
	case change.Kind == contract.Undecided || change.Kind == contract.Repaired:
		return Undecided
	}
	return Changed
}

// keep claims a promise that stands as long as no change is recorded for it.
func (d *differ) keep(context Context) {
	if context.Policy.Mode == None {
		d.account.settle(context.promise, Exempt)
	} else {
		d.account.settle(context.promise, Kept)
	}
}

// visitor is called with a promise and a way to describe it, which few callers need.
type visitor func(p promise, describe func() Entry)

func (d *differ) visitChannel(c *contract.Channel, visit visitor) {
	visit(promise{holder: c}, func() Entry { return Entry{Origin: c.Origin, Kind: TopicPromise, Name: c.Name()} })
	for _, k := range d.kinds.of(c) {
		visit(k.promise(), func() Entry { return Entry{Origin: k.place(), Kind: MessagePromise, Name: cmp.Or(k.label(), c.Name())} })
	}
	visitSettings(c, visit)
}

func visitSettings(c *contract.Channel, visit visitor) {
	each := func(holder any, settings contract.Settings) {
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			visit(promise{holder, name}, func() Entry { return Entry{Origin: settings[name].Origin, Kind: SettingPromise, Name: name} })
		}
	}
	each(c, c.Settings)
	for _, op := range c.Operations {
		each(op, op.Settings)
	}
}

// settleChannel gives one fate to a channel and to all that it promises.
func (d *differ) settleChannel(c *contract.Channel, fate Fate) {
	d.visitChannel(c, func(p promise, _ func() Entry) { d.account.settle(p, fate) })
}

// visitPromises goes through the base by itself, so that it finds what the comparison overlooked.
func (d *differ) visitPromises(visit func(path string, p promise, describe func() Entry)) {
	for _, service := range d.base.Services {
		if service.Foreign() {
			continue
		}
		for _, c := range service.Channels {
			d.visitChannel(c, func(p promise, describe func() Entry) { visit(service.Path, p, describe) })
		}
	}
	for _, document := range d.base.Unreadable {
		if !document.Source.Foreign {
			visit(document.Path, promise{holder: document}, func() Entry {
				return Entry{Origin: document.Origin, Kind: FilePromise, Name: document.Path}
			})
		}
	}
	// A file that is the same on both sides is one promise. Any other is opened.
	opened := map[*contract.File]bool{}
	for _, pair := range d.files {
		opened[pair[contract.Old]] = true
	}
	for _, file := range d.base.Files {
		visit(file.Path, promise{holder: file}, func() Entry {
			return Entry{Origin: file.Source.Start(), Kind: FilePromise, Name: file.Path}
		})
		if !opened[file] || file.InSet {
			continue
		}
		for _, each := range promisedIn(file) {
			visit(file.Path, each.promise(), func() Entry {
				return Entry{Origin: each.Place(), Kind: DefinitionPromise, Name: each.label()}
			})
		}
	}
}

// closeAccount reports each promise that no step has claimed. There should be none, and if there
// is one it must not pass.
func (d *differ) closeAccount() (unclaimed []Entry) {
	d.visitPromises(func(path string, p promise, describe func() Entry) {
		if d.account[p] != 0 {
			return
		}
		entry := describe()
		unclaimed = append(unclaimed, entry)
		change := contract.Change{
			Kind:    contract.Undecided,
			Element: "unaccounted " + string(entry.Kind) + " " + entry.Name,
			Summary: "the " + string(entry.Kind) + " " + entry.Name + " was not accounted for",
			Old:     entry.Origin,
		}
		change.SetBothWays(contract.Unknown, "the gate did not find out what became of it")
		context := Context{File: path, Paths: contract.Pair[string]{path}, Policy: d.policyFor("", path), promise: p}
		d.add(context, Altered, change)
	})
	return unclaimed
}

func (d *differ) ledger() (entries []Entry) {
	d.visitPromises(func(_ string, p promise, describe func() Entry) {
		entry := describe()
		entry.Fate = d.account[p]
		entries = append(entries, entry)
	})
	return entries
}
