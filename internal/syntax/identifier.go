package syntax

import "strings"

// Identifiers finds the values of a revision by the IDs that they state.
type Identifiers interface {
	// Meant returns the IDs that a $ref may stand for, best first.
	Meant(ref *Node) []string
	// Holder returns the value that answers a look-up, or nil.
	Holder(Lookup) *Node
}

// Lookup asks for the value that has an ID. Of several, the nearest to the file From is meant.
type Lookup struct{ ID, From string }

// Identified returns the value that has the first of some IDs that the revision knows, or nil.
func (r *Reader) Identified(from *File, ids []string) *Node {
	if r.Tree.Identifiers == nil {
		return nil
	}
	for _, id := range ids {
		lookup := Lookup{ID: id, From: from.Path}
		holder := r.Tree.Identifiers.Holder(lookup)
		r.Sought[lookup] = holder
		if holder != nil {
			r.Touched[holder.File.Path] = true
			r.reportRepeatedKeys(holder.File)
			return holder
		}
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
