package source

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// parseIndexEntry reads "mode id stage<TAB>path".
func parseIndexEntry(record string) (string, entry) {
	meta, name, _ := strings.Cut(record, "\t")
	mode, rest, _ := strings.Cut(meta, " ")
	id, _, _ := strings.Cut(rest, " ")
	return name, entry{mode, id}
}

// Index returns what a commit made now would hold.
func (r *Repository) Index() Source { return snapshots(r.index) }

func (r *Repository) index() (*Revision, error) {
	out, err := r.Git("ls-files", "-z", "--stage")
	if err != nil {
		return nil, err
	}
	// What `git add -N` only announces is listed as an empty file.
	emptyBlob := r.format.blobID(nil)
	var staged map[string]bool
	if strings.Contains(out, emptyBlob) {
		staged, err = r.stagedEmptyFiles()
		if err != nil {
			return nil, err
		}
	}
	s := r.newStore(strings.Count(out, "\x00"))
	for record := range records(out) {
		name, e := parseIndexEntry(record)
		if record[len(record)-len(name)-2] != '0' { // the stage
			return nil, fmt.Errorf("%s has an unresolved merge conflict; resolve it and run git add", name)
		}
		if e.id != emptyBlob || staged[name] {
			s.add(name, e)
		}
	}
	return r.newRevision("the index", s), nil
}

// stagedEmptyFiles returns the empty files that a commit would hold.
func (r *Repository) stagedEmptyFiles() (map[string]bool, error) {
	emptyBlob, emptyTree := r.format.blobID(nil), r.format.objectID("tree", nil)
	out, err := r.Git("diff-index", "--cached", "--ita-invisible-in-index", "--name-only", "-z",
		"--find-object="+emptyBlob, emptyTree)
	staged := map[string]bool{}
	for name := range records(out) {
		staged[name] = true
	}
	return staged, err
}

// StagedFile is a path whose staged content differs from HEAD's.
type StagedFile struct {
	Path string
	// Blobs are the IDs of its old and new content, where it has any.
	Blobs []string
	// Link is set for a symbolic link or a submodule, which may stand for any number of files.
	Link bool
	// Filtered is set for a file behind a git filter, whose blobs do not show its content, and for
	// a .gitattributes file, which may put any file behind one.
	Filtered bool
}

// Staged lists the staged changes.
func (r *Repository) Staged() ([]StagedFile, error) {
	out, err := r.Git("diff", "--cached", "--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	var staged []StagedFile
	var names []string
	for pair := range slices.Chunk(slices.Collect(records(out)), 2) {
		file := parseChange(pair[0], pair[1])
		staged = append(staged, file)
		names = append(names, file.Path)
	}
	filtered, err := r.newFilters().assignInWorkTree(names)
	for i, name := range names {
		staged[i].Filtered = filtered[name] != "" || path.Base(name) == attributesFile
	}
	return staged, err
}

// parseChange reads ":mode mode id id status", which git's raw diffs give for a path.
func parseChange(record, name string) StagedFile {
	meta := strings.Fields(record[1:])
	file := StagedFile{Path: name}
	for side := range 2 {
		switch meta[side] {
		case linkMode, submoduleMode:
			file.Link = true
		case absentMode:
		default:
			file.Blobs = append(file.Blobs, meta[2+side])
		}
	}
	return file
}
