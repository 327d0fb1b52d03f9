package syntax

import "strings"

// Identifiers finds the values of a revision by the IDs that they state.
type Identifiers interface {
	// Meant returns the IDs that a $ref may stand for, best first.
	Meant(ref *Node) []string
	// Holder returns the value that has an ID, or nil. Of several, it is the nearest to a file.
	Holder(id, from string) *Node
}

// Lookup asks for the value that has an ID, on behalf of the file From.
type Lookup struct {
	ID, From string
	// Published is set when the ID means the same wherever it is asked for, as a full URL does.
	Published bool
}

// Holder returns the answer to a look-up, or nil.
func (t *Tree) Holder(lookup Lookup) *Node {
	if t.Identifiers == nil {
		return nil
	}
	holder := t.Identifiers.Holder(lookup.ID, lookup.From)
	if holder == nil && lookup.Published && t.Published != nil {
		return t.Published(lookup.ID, lookup.From)
	}
	return holder
}

// has tells the tree's own files from those that Published has lent it.
func (t *Tree) has(file *File) bool {
	own, _ := t.Open(file.Path)
	return own == file
}

// Identified returns the value that has the first known of the IDs that a $ref may mean, or nil.
func (r *Reader) Identified(ref *Node, ids []string) *Node {
	published := IsURL(ref.Text) || !r.Tree.has(ref.File)
	for _, id := range ids {
		lookup := Lookup{ID: id, From: ref.File.Path, Published: published}
		holder := r.Tree.Holder(lookup)
		r.Sought[lookup] = holder
		if holder == nil {
			continue
		}
		if r.Tree.has(holder.File) {
			r.Touched[holder.File.Path] = true
			r.reportRepeatedKeys(holder.File)
		} else if r.Tree.has(ref.File) {
			r.Locate(ref) // for the problem that it is to this revision alone
		}
		return holder
	}
	return nil
}

// LeadsToFile reports whether a $ref names a file that is there, by its path or through a mirror.
func (r *Reader) LeadsToFile(ref *Node) bool {
	location, _, _ := strings.Cut(ref.Text, "#")
	if location == "" {
		return true
	}
	file, _ := r.openFirst(r.Candidates(ref.File, location))
	return file != nil
}
