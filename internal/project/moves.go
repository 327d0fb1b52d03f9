package project

import (
	"path"
	"slices"

	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/source"
)

// followProject finds in the base a project whose folder has moved. Of the folders whose config has
// gone, it is the one that has most files in common with the project.
func followProject(base, head Place) Place {
	own, _ := base.Revision.FilesUnder(base.Folder)
	if base.Folder == "." || slices.ContainsFunc(own, load.HasContractExtension) {
		return base
	}
	names, _ := base.Revision.Files() // the search for contracts reports the error
	found, most := base, 0
	for _, name := range names {
		folder := path.Dir(name)
		if !slices.Contains(config.FileNames, path.Base(name)) || folder == "." || head.Revision.IsFile(name) {
			continue
		}
		shared := likeness(base.Revision, name, head)
		if shared <= most {
			continue
		}
		found, most = Place{Revision: base.Revision, Folder: folder, Skip: base.Skip}, shared
		for _, each := range base.Paths {
			rest, _ := load.Under(base.Folder, each)
			found.Paths = append(found.Paths, path.Join(folder, rest))
		}
	}
	return found
}

// likeness weighs the files that the folder of a config has in common with head's project.
func likeness(base *source.Revision, config string, head Place) (weight int) {
	folder := path.Dir(config)
	inside, _ := base.FilesUnder(folder)
	for _, name := range inside {
		rest, _ := load.Under(folder, name)
		if name != config && head.Revision.IsFile(path.Join(head.Folder, rest)) {
			weight += 2
		}
	}
	if weight > 0 && path.Base(folder) == path.Base(head.Folder) {
		weight++
	}
	return weight
}

// liftedConfigs returns the folders within the project whose configs the change has taken away.
func liftedConfigs(base, head Place) (folders []string) {
	names, _ := base.Revision.FilesUnder(base.Folder) // the search for contracts reports the error
	for _, name := range names {
		rest, _ := load.Under(base.Folder, name)
		if slices.Contains(config.FileNames, path.Base(name)) && !head.Revision.IsFile(path.Join(head.Folder, rest)) {
			folders = append(folders, path.Dir(name))
		}
	}
	return folders
}

// unguarded returns the paths of head's contracts that are no newcomers to their topics, although a
// past version lacks them: those that head's config leaves out, and unedited documents of another
// service that only head's config takes.
func unguarded(past, head *Side) map[string]bool {
	paths := map[string]bool{}
	for _, each := range head.Own.Contracts {
		if !each.Linted && each.Counts && !past.has(each.Key) {
			paths[each.Path] = true
		}
	}
	titles := map[string]bool{}
	for _, service := range past.Own.Services {
		titles[service.Name] = true
	}
	for _, service := range head.Own.Services {
		if titles[service.Name] || past.has(service.Key) {
			continue
		}
		name := past.Own.PathOf(service.Key)
		if past.Revision.IsFile(name) && past.Revision.KnownID(name) == head.Revision.KnownID(service.Path) {
			paths[service.Path] = true
		}
	}
	return paths
}

// leftElsewhere returns the files that the change takes away outside the project, if it brings a
// new one into it. A contract is the same wherever its file lay.
func leftElsewhere(base Place, head *Side) (left []string) {
	if base.Folder == "." || base.Revision.Commit == "" {
		return nil
	}
	isNew := func(c load.Contract) bool { return !base.Revision.IsFile(path.Join(base.Folder, c.Key)) }
	if !slices.ContainsFunc(head.Own.Contracts, isNew) {
		return nil
	}
	names, _ := base.Revision.Files() // the search for contracts reports the error
	for _, name := range names {
		_, inside := load.Under(base.Folder, name)
		if !inside && load.MayBeContract(name) && !head.Revision.IsFile(name) {
			left = append(left, name)
		}
	}
	return left
}

func isListed(r *source.Revision, name string) bool {
	names, _ := r.Files()
	_, listed := slices.BinarySearch(names, name)
	return listed
}

// isIgnored reports whether a file is on disk and git leaves it out.
func isIgnored(r *source.Revision, name string) bool {
	if isListed(r, name) || !r.IsFile(name) {
		return false
	}
	apart, _ := r.FilesUnder(path.Dir(name)) // a submodule or a linked folder has a list of its own
	return !slices.Contains(apart, name)
}
