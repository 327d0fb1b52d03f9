package diff

import (
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/match"
	"github.com/contract-gate/contract-gate/internal/parallel"
)

// definition is a schema or a message with the file that defines it.
type definition struct {
	*contract.Definition
	file *contract.File
}

func definitionsIn(file *contract.File) (all []definition) {
	if file == nil {
		return nil
	}
	for _, each := range file.Content().Definitions {
		all = append(all, definition{each, file})
	}
	return all
}

func promisedIn(file *contract.File) []definition {
	return slices.DeleteFunc(definitionsIn(file), func(each definition) bool { return !each.Promised })
}

func (e definition) promise() promise { return promise{e.file, e.Definition} }

func (e definition) label() string {
	isBareMessage := e.Message != nil && e.Name == "message"
	if e.Name == "" || isBareMessage {
		return e.file.Key
	}
	return e.file.Key + "#" + e.Name
}

func (e definition) noun() string {
	if e.Message != nil {
		return "message"
	}
	return "schema"
}

// asKind lets a definition be known by its fields, as a kind of message is.
func (e definition) asKind() *kind {
	return &kind{message: cmp.Or(e.Message, &contract.Message{Payload: e.Schema})}
}

// isLibrary reports whether a file's definitions are contracts one by one.
func isLibrary(file *contract.File) bool {
	return slices.ContainsFunc(file.Content().Definitions, func(each *contract.Definition) bool {
		return each.Promised && each.Name != ""
	})
}

// compareFiles accounts for the schema files and libraries, definition by definition.
func (d *differ) compareFiles() {
	pairs := d.pairFiles()
	differs := parallel.Map(pairs, filesDiffer)
	f := &fileAccount{differ: d, successors: map[*contract.Definition]definition{}, unions: map[*contract.File]bool{}}
	var changed []contract.Pair[*contract.File]
	for i, pair := range pairs {
		if was := pair[contract.Old]; was != nil {
			d.keep(d.fileContext(was))
		}
		if differs[i] {
			changed = append(changed, pair)
		}
	}
	d.files = append(d.files, changed...)
	living := d.livingOn(changed)
	changed = withMovedCopies(changed, living)
	for _, pair := range changed {
		if living[pair[contract.Old]] { // another file holds its ID, and what has its place now is new
			for _, was := range promisedIn(pair[contract.Old]) {
				f.keep(f.contextOf(was))
			}
			pair[contract.Old] = nil
		}
		f.pairInPlace(pair)
	}
	f.pairMoved()
	f.pairWithOtherNotations()
	f.pairRenamed()
	f.partEnded()
	f.compareWholes(changed)
	for _, pair := range f.pairs {
		f.compare(pair[contract.Old], pair[contract.New])
	}
	for _, was := range f.lone[contract.Old] {
		f.noteGone(was)
	}
	for _, now := range f.lone[contract.New] {
		if now.Promised && !now.file.Carried && (now.Name != "" || !isLibrary(now.file)) {
			context := d.fileContext(now.file)
			context.promise, context.Paths = promise{}, contract.Pair[string]{contract.New: now.file.Path}
			d.add(context, Added, contract.Change{
				Kind: contract.TypeAdded, Summary: "the " + now.noun() + " " + now.label() + " was added", New: now.Place(),
			})
		}
	}
}

// pairFiles pairs files by their places. One that is still there is read as a schema, even if it
// has lost what made it look like one.
func (d *differ) pairFiles() (pairs []contract.Pair[*contract.File]) {
	lists := contract.Both(contract.Pair[*contract.Catalog]{d.base, d.head}, func(c *contract.Catalog) []*contract.File {
		return slices.DeleteFunc(slices.Clone(c.Files), func(f *contract.File) bool { return f.InSet })
	})
	pairs, left := match.Pairs(lists, match.By(func(f *contract.File) any { return f.Key }))
	for _, was := range left[contract.Old] {
		pairs = append(pairs, contract.Pair[*contract.File]{was, d.open(was.Key)})
	}
	for _, now := range left[contract.New] {
		var was *contract.File
		if now.Piece && !now.Carried && d.base.Open != nil {
			was = d.base.Open(now.Key)
		}
		pairs = append(pairs, contract.Pair[*contract.File]{was, now})
	}
	return pairs
}

// filesDiffer compiles two files only if their texts do not settle the matter.
func filesDiffer(files contract.Pair[*contract.File]) bool {
	was, now := files[contract.Old], files[contract.New]
	if was == nil || now == nil {
		cmp.Or(was, now).Content()
		return true
	}
	if was.Source == now.Source && (was.SelfContained || was.Carried && now.Carried && !was.Lists) {
		return false
	}
	return now.Content() != was.Content()
}

func (d *differ) fileContext(was *contract.File) Context {
	return Context{
		File:    was.Name,
		Paths:   contract.Pair[string]{was.Path},
		Policy:  d.policyFor("", was.Path),
		promise: promise{holder: was},
	}
}

// fileAccount is what became of the definitions of the files that differ.
type fileAccount struct {
	*differ
	pairs      []contract.Pair[definition]
	lone       contract.Pair[[]definition]
	successors map[*contract.Definition]definition
	uses       contract.Pair[*usage]
	// names counts the definitions of the base that have each ID.
	names map[string]int
	// unions holds the files of the base that are judged as unions too.
	unions map[*contract.File]bool
}

func (f *fileAccount) take(pairs []contract.Pair[definition]) {
	f.pairs = append(f.pairs, pairs...)
	for _, pair := range pairs {
		was, now := pair[contract.Old], pair[contract.New]
		f.successors[was.Definition] = now
		if was.file.Key != now.file.Key {
			f.movedFiles = append(f.movedFiles, contract.Pair[*contract.File]{was.file, now.file})
		}
	}
}

func (f *fileAccount) pairInPlace(files contract.Pair[*contract.File]) {
	lists := contract.Pair[[]definition]{promisedIn(files[contract.Old]), definitionsIn(files[contract.New])}
	for side, all := range lists {
		if len(all) == 0 || len(lists[1-side]) == 0 || !isUnread(all[0].Schema) || all[0].Name != "" {
			continue
		}
		// What the file lists is not known on this side, so that all depends on the file as a whole.
		for _, was := range lists[contract.Old][1:] {
			f.account.settle(was.promise(), Undecided)
		}
		whole := definitionsIn(files[contract.New])[0]
		f.take([]contract.Pair[definition]{{lists[contract.Old][0], whole}})
		return
	}
	pairs, left := match.Pairs(lists,
		match.By(asSchemaOfFile),
		match.By(func(e definition) any { return [3]string{e.noun(), e.Name, e.ID} }),
		match.By(byID),
		match.By(func(e definition) any { return [2]string{e.noun(), e.Name} }))
	f.take(pairs)
	f.lone[contract.Old] = append(f.lone[contract.Old], left[contract.Old]...)
	f.lone[contract.New] = append(f.lone[contract.New], arrivals(files[contract.Old], left[contract.New])...)
}

func byID(e definition) any {
	if e.ID == "" {
		return nil
	}
	return [2]string{e.noun(), e.ID}
}

func (f *fileAccount) contextOf(was definition) Context {
	context := f.fileContext(was.file)
	context.Definition, context.promise = was.Name, was.promise()
	return context
}

func (f *fileAccount) compare(was, now definition) {
	context := f.contextOf(was)
	context.Paths[contract.New] = now.file.Path
	f.keep(context)
	f.compareDefinitionMarks(was, now, context)
	switch {
	case was.Message != nil && now.Message != nil && f.isAnotherMessage(was.Message, now.Message):
		f.noteRemoved(was, context)
	case was.Message != nil && now.Message != nil:
		messages := contract.Pair[*contract.Message]{was.Message, now.Message}
		f.compareMessage(messages, schemasOf(messages, contract.Payload), context)
	case was.Message != nil: // its file cannot be read
		f.add(context, Altered, contract.GapChange(nil, &now.Schema.(*contract.UnreadSchema).Gap))
	case now.Message != nil:
		f.add(context, Altered, contract.GapChange(&was.Schema.(*contract.UnreadSchema).Gap, nil))
	case was.Schema.Digest() == now.Schema.Digest():
	case f.usage(contract.Old).carries(was) && f.usage(contract.New).carries(now):
		// The topics that carry it answer for it, each under its own policy.
	default:
		context.Twin, context.root = f.hasTwin(was), was.ID
		f.enqueue(contract.Pair[contract.Schema]{was.Schema, now.Schema}, nil, context)
	}
}

// hasTwin reports whether another file of the base defines a type of the same full name.
func (f *fileAccount) hasTwin(was definition) bool {
	if !was.Schema.Language().NamedTypes {
		return false
	}
	if f.names == nil {
		f.names = map[string]int{}
		for _, file := range f.base.Files {
			if file.Language == was.Schema.Language() {
				for _, each := range promisedIn(file) {
					f.names[each.ID]++
				}
			}
		}
	}
	return f.names[was.ID] > 1
}

func (f *fileAccount) noteGone(was definition) {
	context := f.contextOf(was)
	unread, isGap := was.Schema.(*contract.UnreadSchema)
	if isGap && (unread.Broken || was.Import && !was.deprecation().Marked()) {
		f.add(context, Altered, contract.GapChange(&unread.Gap, nil))
		return
	}
	if f.wasInlined(was) || f.mayLeaveUnion(was) {
		f.keep(context)
		return
	}
	f.noteRemoved(was, context)
}
