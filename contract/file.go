package contract

import (
	"path"
	"slices"
	"strings"
)

// File is a contract that is no service: a schema file, or a library of components.
type File struct {
	// Path is the file's path in its revision.
	Path string
	// Key pairs it with the other side's: its path from the folder that is being compared.
	Key string
	// Name is what fingerprints know it by.
	Name   string
	Source *Source
	// Language is nil for a library of components.
	Language *Language
	// InSet is set when its types are compared as a part of the catalog's TypeSet.
	InSet bool
	// Carried is set when a document refers to all of it, and so reports its problems.
	Carried bool
	// Lists is set when it only lists definitions.
	Lists bool
	// Piece is set when it is a contract only because a document refers to it, or may do so.
	Piece bool
	// SelfContained is set when its text alone decides what it means.
	SelfContained bool
	// Content compiles the file. Catalogs that share a cache get the same one where the file, and
	// all that it depends on, are equal.
	Content func() *Content
	// Uses returns the paths of the files that it depends on, its own included.
	Uses func() map[string]bool
}

// AnswersFor reports whether a document's topics stand for a file that they use. An exempt
// document's do not for a guarded file outside its own folder, so that an exemption does not spread.
func AnswersFor(document, file string, exempt func(path string) bool) bool {
	folder := path.Dir(document)
	return folder == "." || strings.HasPrefix(file, folder+"/") || !exempt(document) || exempt(file)
}

// Content is what a File holds.
type Content struct {
	Definitions []*Definition
	Problems    []Problem
}

// Faults returns the Problems, and the contradictions in the whole schema and in the payloads. It is
// for lint alone, since finding those takes work that a comparison does not need.
func (c *Content) Faults() []Problem {
	faults := slices.Clip(c.Problems)
	for _, d := range c.Definitions {
		if d.Message != nil {
			faults = append(faults, ContradictionIn(d.Message.Payload)...)
		} else if d.Name == "" {
			faults = append(faults, ContradictionIn(d.Schema)...)
		}
	}
	return faults
}

// Definition is a schema or a message that a file defines.
type Definition struct {
	// Name is "" for the whole file, and otherwise the name under which the file lists it.
	Name string
	// ID is what it calls itself, which survives a move.
	ID string
	// Aliases are other IDs that it answers to.
	Aliases []string
	// One of Schema and Message is set.
	Schema  Schema
	Message *Message
	// Promised is set when it is a contract by itself. Any other only helps the file's own root.
	Promised bool
	// Union is set for a whole file that lists its definitions, and that readers take for a union of them.
	Union bool
	// Main is set for the definition that a file of several states to be its schema.
	Main bool
	// Import is set for an unread one that stands for whatever an imported file defines.
	Import bool
}

// Place returns where the definition stands.
func (d *Definition) Place() Origin {
	if d.Message != nil {
		return d.Message.Origin
	}
	return d.Schema.Place()
}

// TypeSet is files whose types go by their full names, so that they may move from one to another.
type TypeSet interface {
	// Compare returns the files that changed, and the unchanged ones on which those bear.
	// A deleted file for which ends is true is not taken to have moved to another namespace. Ends
	// may be nil. It gets the file's path, and the deprecation of each thing that the file defines.
	Compare(newer TypeSet, ends func(path string, marks []Deprecation) bool) []FileChanges
	// CompareFile compares two files as versions of each other. The newer set may be this one.
	CompareFile(newer TypeSet, keys Pair[string]) []Change
}

// FileChanges is what became of one file of a TypeSet.
type FileChanges struct {
	// Keys has "" for a side that lacks the file.
	Keys    Pair[string]
	Changes []Change
	// Users returns the keys of the base's other files that depend on the type which a change's
	// Element is in, and HasTwin whether another file defines a type of that name.
	Users   func(element string) []string
	HasTwin func(element string) bool
}
