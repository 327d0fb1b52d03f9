package gate

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// followProject finds in the base a project whose folder has moved. Of the folders whose config has
// gone, it is the one that has most files in common with the project.
func followProject(base, head Side) Side {
	if own, _ := base.Revision.FilesUnder(cmp.Or(base.Folder, ".")); len(own) > 0 {
		return base
	}
	names, _ := base.Revision.Files() // the search for contracts reports the error
	found, most := base, 0
	for _, name := range names {
		folder := path.Dir(name)
		if !slices.Contains(config.FileNames, path.Base(name)) || folder == "." || head.Revision.IsFile(name) {
			continue
		}
		likeness := 0
		inside, _ := base.Revision.FilesUnder(folder)
		for _, each := range inside {
			if rest, _ := under(folder, each); each != name && head.Revision.IsFile(path.Join(head.Folder, rest)) {
				likeness += 2
			}
		}
		if likeness > 0 && path.Base(folder) == path.Base(head.Folder) {
			likeness++
		}
		if likeness > most {
			found, most = Side{Revision: base.Revision, Folder: folder, Skip: base.Skip}, likeness
			for _, each := range base.Paths {
				rest, _ := under(base.Folder, each)
				found.Paths = append(found.Paths, path.Join(folder, rest))
			}
		}
	}
	return found
}

// leftElsewhere returns the files that the change takes away outside the project, if it brings a
// new one into it.
func (r *run) leftElsewhere(earlier []*candidate) (left []*candidate) {
	if r.job != checking || r.base.Folder == "." || r.base.Revision.Commit == "" {
		return nil
	}
	known := map[string]bool{}
	for _, c := range earlier {
		known[c.key] = true
	}
	if !slices.ContainsFunc(r.head.found, func(c *candidate) bool { return !known[c.key] }) {
		return nil
	}
	for _, name := range r.base.tree.Paths() {
		if _, inside := under(r.base.Folder, name); !inside && slices.Contains(contractExtensions, syntax.Extension(name)) && !r.head.Revision.IsFile(name) {
			left = append(left, &candidate{path: name, key: "/" + name, elsewhere: true})
		}
	}
	return left
}

// followMoves widens a run that is about a part of the repository to where its topics were before.
// The contract is the topic, wherever its file lies. It returns the base's documents that count.
func (r *run) followMoves(earlier, current []*document) []*document {
	if r.job != checking || len(r.head.Paths) == 0 && r.base.Folder == "." {
		return earlier
	}
	arrived := map[string]bool{}
	for _, d := range current {
		if r.selects(r.head, d.path, d.Reader) {
			for _, handle := range handlesBeyond(d, r.base.documents[d.key]) {
				arrived[handle] = true
			}
		}
	}
	var counted []*document
	for _, was := range earlier {
		now := r.head.documents[was.key]
		moved := slices.ContainsFunc(handlesBeyond(was, now), func(handle string) bool { return arrived[handle] })
		if was.elsewhere && !moved {
			delete(r.base.documents, was.key)
			r.base.found = slices.DeleteFunc(r.base.found, func(c *candidate) bool { return c == was.candidate })
			continue
		}
		counted = append(counted, was)
		if moved && len(r.head.Paths) > 0 {
			if r.base.Paths = append(slices.Clip(r.base.Paths), was.path); now != nil {
				r.head.Paths = append(slices.Clip(r.head.Paths), now.path)
			}
		}
	}
	return counted
}

// handlesBeyond returns the handles of a document that its other version lacks.
func handlesBeyond(d, other *document) (handles []string) {
	if d == other {
		return nil
	}
	shared := handlesOf(other)
	for handle := range handlesOf(d) {
		if !shared[handle] {
			handles = append(handles, handle)
		}
	}
	return handles
}

// handlesOf returns what a document's service is known again by: its name, and each address with
// whether it sends there.
func handlesOf(d *document) map[string]bool {
	if d == nil || d.failure != nil {
		return nil
	}
	handles := map[string]bool{"name " + d.Service.Name: true}
	for _, channel := range d.Service.Channels {
		if channel.Address != "" {
			handles[fmt.Sprint(len(channel.Carries(contract.Send)) > 0, channel.Address)] = true
		}
	}
	return handles
}
