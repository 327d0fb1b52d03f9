package syntax

import "cmp"

// Notation says how a schema language's files are read, where that is not as plain YAML or JSON.
type Notation struct {
	// Parse reads a grammar of its own into nodes. Without it, the files are JSON with comments.
	Parse func(*File) (*Node, error)
	// Names returns the values of a file that a $ref may go by name, as in file#/Name.
	Names func(root *Node) map[string]*Node
}

var notations = map[string]*Notation{}

// Register has the files with an extension read in a notation. Call it only from an init function.
func Register(extension string, notation Notation) { notations[extension] = &notation }

func notationOf(name string) *Notation { return notations[Extension(name)] }

// As returns the file as it is read in the notation of an extension, whatever its name says.
func (f *File) As(extension string) *File {
	return f.readings.Get(extension, func() *File {
		return &File{Path: f.Path, Source: f.Source, size: f.size, readAs: extension}
	})
}

// Extension returns the extension by which the file is read.
func (f *File) Extension() string { return cmp.Or(f.readAs, Extension(f.Path)) }

func (f *File) notation() *Notation { return notations[f.Extension()] }

// hasOwnGrammar reports whether a file's text is neither YAML nor JSON, although its nodes are.
func hasOwnGrammar(name string) bool {
	notation := notationOf(name)
	return notation != nil && notation.Parse != nil
}

func isJSON(name string) bool {
	return Extension(name) == ".json" || notationOf(name) != nil && !hasOwnGrammar(name)
}

func (n *Notation) parse(f *File) (*Node, error) {
	if n.Parse != nil {
		return n.Parse(f)
	}
	return parseCommentedJSON(f)
}

// names returns what a $ref into a parsed file may go by, beside its keys.
func (f *File) names() map[string]*Node {
	f.naming.Do(func() {
		notation := f.notation()
		if notation != nil && f.root != nil {
			f.named = notation.Names(f.root)
		}
	})
	return f.named
}
