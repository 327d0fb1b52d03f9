package project

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/source"
)

// Compare accounts for a past version in head. Where the change repairs a file, what stands in
// for it is its last readable version, or else what can be recovered of it. The side that is
// returned has those stand-ins.
func (r *Run) Compare(ctx context.Context, past *Side) (*diff.Result, *Side, error) {
	p := &repair{Run: r, past: past, tried: map[string]bool{}, texts: map[string]string{}, versions: map[string]string{}}
	for { // a stand-in may refer to another broken file
		result := p.compare(past)
		found, err := p.findStandIns(past, result.Changes)
		if err != nil {
			return nil, nil, err
		}
		if !found {
			for i := range result.Changes {
				result.Changes[i].Baseline = p.versions[p.pathOf(result.Changes[i].Old)]
			}
			result.Changes, err = p.compareMendedParts(ctx, past, result.Changes)
			p.excuseLeftOut(result.Changes)
			return result, past, err
		}
		if past, err = p.loadWith(ctx, nil); err != nil {
			return nil, nil, err
		}
	}
}

// repair is the search for what a past version meant in the files that it cannot read.
type repair struct {
	*Run
	past  *Side
	tried map[string]bool
	// texts holds the stand-ins by their paths, and versions the commits of those from history.
	texts, versions map[string]string
	// leftOut holds the members of head that stand where nothing could be recovered.
	leftOut []*syntax.Node
}

func (p *repair) compare(past *Side) *diff.Result {
	return diff.Catalogs(past.Catalog, p.Head.Catalog, p.diffOptions(past))
}

// loadWith loads the past version with its stand-ins, and some more.
func (p *repair) loadWith(ctx context.Context, more map[string]string) (*Side, error) {
	texts := maps.Clone(p.texts)
	maps.Copy(texts, more)
	place := p.past.Place
	var err error
	if place.Revision, err = (source.Overlay{Under: place.Revision, Files: texts}).Snapshot(); err != nil {
		return nil, err
	}
	return p.load(ctx, place, p.past.loading)
}

// pathOf returns the path of a place of the past version, whose label may have a prefix.
func (p *repair) pathOf(place contract.Origin) string {
	if p.past.Revision.Prefix == "" {
		return place.File()
	}
	return strings.TrimPrefix(place.File(), path.Clean(p.past.Revision.Prefix)+"/")
}

// inHead returns head's version of a file of the past, or nil.
func (p *repair) inHead(name string) *syntax.File {
	file, _ := syntax.NewTree(p.Head.Revision, &syntax.Cache{}, nil).Open(p.Head.Own.PathOf(p.past.Own.KeyOf(name)))
	return file
}

// suspects returns the files that may have been unreadable: those with a mended part, those that
// the documents with one refer to in vain, and those that have become contracts without being new.
func (p *repair) suspects(past *Side, changes []diff.Change) (broken, missing []string) {
	mended := map[string]bool{}
	for i := range changes {
		if isMended(&changes[i]) {
			broken, mended[changes[i].Paths[contract.Old]] = append(broken, p.pathOf(changes[i].Old)), true
		}
	}
	for name := range usedBy(past, mended) {
		if !past.Revision.IsFile(name) {
			missing = append(missing, name)
		}
	}
	for i, each := range p.Head.Own.Contracts {
		if i < len(past.Own.Contracts) && past.Own.Contracts[i].Key == each.Key || past.has(each.Key) {
			continue
		}
		name := past.Own.PathOf(each.Key)
		rest, _ := load.Under(past.Folder, name)
		if refusal, _ := past.loading.Selections[0].Refuses(past.Folder, name, rest); refusal == "" {
			broken = append(broken, name)
		}
	}
	slices.Sort(missing)
	return broken, missing
}

// usedBy returns the paths that some of a side's contracts depend on.
func usedBy(side *Side, contracts map[string]bool) map[string]bool {
	used := map[string]bool{}
	for _, service := range side.Own.Services {
		if contracts[service.Path] {
			maps.Copy(used, service.Uses)
		}
	}
	for _, file := range side.Own.Files {
		if contracts[file.Path] {
			maps.Copy(used, file.Uses())
		}
	}
	return used
}

// findStandIns reports whether it found any more.
func (p *repair) findStandIns(past *Side, changes []diff.Change) (bool, error) {
	before := len(p.texts)
	broken, missing := p.suspects(past, changes)
	tree := syntax.NewTree(p.past.Revision, &syntax.Cache{}, nil)
	for i, name := range slices.Concat(broken, missing) {
		if p.tried[name] {
			continue
		}
		p.tried[name] = true
		file, err := tree.Open(name)
		switch {
		case err == nil:
			err = p.replace(file)
		case i >= len(broken):
			_, err = p.restore(name, schema.Parses)
		default:
			err = nil // it is new
		}
		if err != nil {
			return false, err
		}
	}
	return len(p.texts) > before, nil
}

func isDocument(file *syntax.File) bool {
	root, _ := file.Parse()
	return root.Get("asyncapi").Scalar() != ""
}

// replace finds a stand-in for a file, if it needs one.
func (p *repair) replace(file *syntax.File) error {
	readable := schema.Parses
	current := p.inHead(file.Path)
	wasDocument := slices.ContainsFunc(p.past.Own.Unreadable, func(u *contract.Unreadable) bool { return u.Path == file.Path })
	if wasDocument || current != nil && file.Mentions("channels") && isDocument(current) {
		readable = isDocument
	}
	if readable(file) {
		return nil
	}
	restored, err := p.restore(file.Path, readable)
	if restored || err != nil {
		return err
	}
	text, salvaged := syntax.Salvage(file)
	if salvaged && readable(syntax.NewFile(file.Path, file.Path, text)) {
		p.texts[file.Path] = string(text)
		p.findLeftOut(file, text, current)
		p.Notice("%s cannot be read in %s, so it was compared with what could be recovered of it", file.Source.Path, p.past.Revision.Name)
	} else if key := p.past.Own.KeyOf(file.Path); !p.past.has(key) && p.Head.has(key) {
		p.Notice("%s cannot be read in %s, so it counts as new", file.Source.Path, p.past.Revision.Name)
	}
	return nil
}

// restore takes a file's last readable version for its stand-in, and reports whether there is one.
func (p *repair) restore(name string, readable func(*syntax.File) bool) (bool, error) {
	version, err := lastVersion(p.past.Revision, name, func(data []byte) bool { return readable(syntax.NewFile(name, name, data)) })
	if version == nil {
		return false, err
	}
	p.texts[name], p.versions[name] = string(version.Data), p.nameOf(version)
	p.Notice("%s cannot be read in %s, so it was compared with its version of %s", name, p.past.Revision.Name, p.nameOf(version))
	return true, nil
}

// nameOf returns what reports call the commit of a version.
func (r *Run) nameOf(version *source.Version) string {
	short := version.Commit[:7]
	r.Commits[short] = version.Commit
	return short
}

// lastVersion takes a history that is too long to search for one without such a version.
func lastVersion(r *source.Revision, name string, wanted func([]byte) bool) (*source.Version, error) {
	version, err := r.LastVersion(name, wanted)
	if errors.Is(err, source.ErrHistoryTooLong) {
		return nil, nil
	}
	return version, err
}
