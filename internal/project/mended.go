package project

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// guess returns a text for a file that may lack its faults, with its name for reports if it is from
// history. It returns nil if it has none.
type guess func(name string, faults []contract.Origin) (text []byte, version string, err error)

// compareMendedParts is for the files that had a fault in one part. The rest of each has been
// compared. The part is compared with the first guess that can read it.
func (p *repair) compareMendedParts(ctx context.Context, past *Side, changes []diff.Change) ([]diff.Change, error) {
	for _, next := range []guess{p.withoutFaultyLines, p.previousVersion, p.withMendedValues} {
		texts, versions, err := p.guessFor(changes, next)
		if err != nil {
			return nil, err
		}
		if len(texts) == 0 {
			continue
		}
		older, err := p.loadWith(ctx, texts)
		if err != nil {
			return nil, err
		}
		merged := diff.Catalogs(older.Catalog, past.Catalog, p.diffOptions(past)).Changes
		changes = p.takeParts(changes, p.compare(older).Changes, merged, versions)
	}
	return changes, nil
}

func isMended(change *diff.Change) bool {
	return change.Kind == contract.Repaired && change.Old.Known() && change.Previous == nil
}

func (p *repair) guessFor(changes []diff.Change, next guess) (texts, versions map[string]string, err error) {
	faults := map[string][]contract.Origin{}
	for i := range changes {
		if isMended(&changes[i]) {
			name := p.pathOf(changes[i].Old)
			faults[name] = append(faults[name], changes[i].Old)
		}
	}
	texts, versions = map[string]string{}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(faults)) {
		if !schema.Parses(syntax.NewFile(name, name, faults[name][0].Source.Text)) {
			continue // it has no stand-in, so nothing is known of any part
		}
		text, version, err := next(name, faults[name])
		if err != nil {
			return nil, nil, err
		}
		if text != nil {
			texts[name], versions[name] = string(text), version
		}
	}
	return texts, versions, nil
}

func (p *repair) withoutFaultyLines(name string, faults []contract.Origin) ([]byte, string, error) {
	return p.fromHistory(name, func(text []byte) bool {
		return !slices.ContainsFunc(faults, func(fault contract.Origin) bool {
			return bytes.Contains(text, bytes.TrimSpace(fault.Source.Line(fault.Line)))
		})
	})
}

// previousVersion is for a fault whose line is as any other, such as an opening brace.
func (p *repair) previousVersion(name string, faults []contract.Origin) ([]byte, string, error) {
	return p.fromHistory(name, func(text []byte) bool { return !bytes.Equal(text, faults[0].Source.Text) })
}

// withMendedValues takes each faulty value to have meant what head has in its place. That says
// nothing of the value itself, but it brings back what the fault hid.
func (p *repair) withMendedValues(name string, faults []contract.Origin) ([]byte, string, error) {
	current := p.inHead(name)
	if current == nil {
		return nil, "", nil
	}
	return syntax.Graft(syntax.NewFile(name, name, faults[0].Source.Text), faults, current), "", nil
}

func (p *repair) fromHistory(name string, wanted func(text []byte) bool) ([]byte, string, error) {
	version, err := lastVersion(p.past.Revision, name, func(data []byte) bool {
		file := syntax.NewFile(name, name, data)
		return wanted(file.Source.Text) && schema.Parses(file)
	})
	if version == nil {
		return nil, "", err
	}
	return version.Data, p.nameOf(version), nil
}

// takeParts adds to the changes those since an older version that are in a mended part, and
// were not merged before. A part that a version from history could read needs no other guess.
func (p *repair) takeParts(changes, since, merged []diff.Change, versions map[string]string) (all []diff.Change) {
	fresh := diff.Beyond(slices.Concat(changes, merged), since, "")
	for _, part := range changes {
		version, guessed := versions[p.pathOf(part.Old)]
		stillUnread := func(c diff.Change) bool {
			return c.Kind == contract.Repaired && (isWithin(&c, &part) || isWithin(&part, &c))
		}
		if !isMended(&part) || !guessed || slices.ContainsFunc(since, stillUnread) {
			all = append(all, part)
			continue
		}
		for _, change := range fresh {
			if isWithin(&change, &part) && !isArrival(&change, part.Old) {
				change.Baseline = versions[p.pathOf(change.Old)]
				all = append(all, change)
			}
		}
		if version == "" {
			all = append(all, part)
		} else {
			p.Notice("%s cannot be read in %s, so that part was compared with its version of %s", part.Old.Position(), p.past.Revision.Name, version)
		}
	}
	return all
}

// isWithin reports whether a change is to a part that was mended. What else has changed since the
// older version was merged before.
func isWithin(change, part *diff.Change) bool {
	sameTopic := part.Topic == "" || change.Topic == part.Topic
	sameHolder := change.Paths[contract.Old] == part.Paths[contract.Old] && sameTopic && change.Definition == part.Definition
	samePart := part.Part == "" || change.Part == part.Part && change.Message == part.Message
	inside := len(change.Path) >= len(part.Path) && slices.Equal(change.Path[:len(part.Path)], part.Path)
	return sameHolder && samePart && inside
}

// isArrival reports whether a change adds a field that stands at the fault, or beside it, already.
func isArrival(change *diff.Change, fault contract.Origin) bool {
	if change.Edit != diff.Added || len(change.Path) == 0 {
		return change.Edit == diff.Added
	}
	root, _ := syntax.NewFile(fault.File(), fault.File(), fault.Source.Text).Parse()
	around := root.Find(fault)
	if around != nil && around.Parent != nil && !around.Is(syntax.Map) {
		around = around.Parent
	}
	return around.Holds(change.Path[len(change.Path)-1])
}
