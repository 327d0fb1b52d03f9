package project

import (
	"path"

	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// A URL means the same on both sides of a change, although only one of them may have a file with
// that ID. That side then shows the other what the URL means.

// publishedBefore returns the load.Config.Published of head: the schemas of a past version whose
// files have moved on to another ID. One whose file was deleted is not among them, so that its
// users notice. The roots are the folders that stand for each other.
func (r *Run) publishedBefore(past, head Place, pastRoot, headRoot string) func(id, from string) *syntax.Node {
	identifiers := r.cache.IdentifiersOf(past.Revision)
	// With a cache of their own, these files are not taken for head's, where the URL is remote now.
	current := syntax.NewTree(head.Revision, &syntax.Cache{}, nil)
	return func(id, from string) *syntax.Node {
		holder := identifiers.Holder(id, from)
		if holder == nil {
			return nil
		}
		name := holder.File.Path
		rest, inside := load.Under(pastRoot, name)
		if inside {
			name = path.Join(headRoot, rest)
		}
		if !head.Revision.IsFile(name) {
			return nil
		}
		if r.guardsByItself(past, holder.File.Path) {
			return holder
		}
		// Only its users can answer for an edit to the file, so they get what it holds now.
		file, err := current.Open(name)
		if err != nil {
			return nil
		}
		root, _ := file.Parse()
		return root.At(holder.Path()...)
	}
}

// guardsByItself reports whether a file of a past version is compared even if nothing refers to it.
func (r *Run) guardsByItself(past Place, name string) bool {
	rest, inside := load.Under(past.Folder, name)
	selection := loadingOf(past, r.BaseConfig, path.Clean(r.baseConfigFolder)).Selections[0]
	refusal, _ := selection.Refuses(past.Folder, name, rest)
	return inside && refusal == "" && r.Drift.For("", name).Mode != diff.None
}

// fitToOther adds to the loading of one of two compared sides what only the other can tell. The
// newer one is loaded first.
func (r *Run) fitToOther(older, newer Place, loading *load.Config) {
	if r.Head != nil {
		loading.Published = r.Head.Own.Identifiers.Holder
		return
	}
	olderRoot, newerRoot := older.Folder, newer.Folder
	if len(older.Paths) == 1 && len(newer.Paths) == 1 {
		olderRoot, newerRoot = older.Paths[0], newer.Paths[0]
	}
	loading.StillGuarded = load.BuiltIn(older.Revision, olderRoot)
	loading.Published = r.publishedBefore(older, newer, olderRoot, newerRoot)
}
