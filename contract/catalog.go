// Package contract is the model that rules and the differ read: services, topics, messages and
// schemas, each with its place in a file and with no trace of the format it was written in.
package contract

import (
	"slices"
	"sync"
)

// Catalog is every contract of one revision. It does not change once it is loaded, and is safe
// for concurrent use. The zero Catalog is empty.
type Catalog struct {
	Services []*Service
	// Files are the schema files and libraries, in the order of their paths.
	Files []*File
	// Types compares the Files that are InSet. It may be nil when there are none.
	Types TypeSet
	REST  []*RESTDocument
	// Unreadable are the documents that did not parse.
	Unreadable []*Unreadable
	// Open, if set, reads any file of the revision as a File, whether or not it is a contract.
	// It returns nil if there is no such file.
	Open func(key string) *File
	// Referenced, if set, returns as Files the documents and what they refer to, where that is none
	// of Files already. Open is then set too.
	Referenced func() []*File

	indexing sync.Once
	index    *topicIndex
}

// With returns the catalog with the documents of other repositories added.
func (c *Catalog) With(services []*Service, unreadable []*Unreadable) *Catalog {
	if len(services)+len(unreadable) == 0 {
		return c
	}
	return &Catalog{
		Services:   slices.Concat(c.Services, services),
		Files:      c.Files,
		Types:      c.Types,
		REST:       c.REST,
		Unreadable: slices.Concat(c.Unreadable, unreadable),
		Open:       c.Open,
		Referenced: c.Referenced,
	}
}

// NoVersion is why a file that parses is still no document.
const NoVersion = `the document has no top-level "asyncapi" key, which states its version`

// Unreadable is a document whose content is unknown.
type Unreadable struct {
	Gap
	// Path and Key are as in a File.
	Path, Key string
	Problem   Problem
}

// ProblemKind says which rule reports a Problem.
type ProblemKind uint8

// The kinds of problem.
const (
	InvalidDocument ProblemKind = iota
	InvalidSchema
	Unchecked
	UnknownKeyword
)

// Problem is a fault found while reading a file.
type Problem struct {
	Origin
	Kind ProblemKind
	// Ambiguous is set when the file could be read in another way, so that no verdict on it is sure.
	Ambiguous bool
	// Subject names the faulty part without a file or a line, so that it survives a move.
	Subject string
	Message string
	Help    string
}
