package syntax

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/source"
)

// The limits on a file's structure.
const (
	MaxDepth       = 512
	MaxAliasGrowth = 100
)

// LimitError is an input that is too large or too deep to check.
type LimitError struct{ File, Limit string }

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s is over a limit: %s; split it, or leave it out with `exclude`", e.File, e.Limit)
}

// TooDeep returns the error for a file that is over MaxDepth.
func (f *File) TooDeep() error {
	return &LimitError{f.Source.Path, fmt.Sprintf("it is nested more than %d levels deep", MaxDepth)}
}

// Error is a file that cannot be read as what it should be.
type Error struct {
	contract.Origin
	Message string
}

func (e *Error) Error() string { return e.Position() + ": " + e.Message }

// Problem returns the error as a problem of a kind.
func (e *Error) Problem(kind contract.ProblemKind) contract.Problem {
	return contract.Problem{
		Origin: e.Origin, Kind: kind, Subject: path.Base(e.File()) + " syntax", Message: e.Message,
		Help: "mend the file; until it parses, nothing in it can be checked",
	}
}

// File is the content of a path. Both sides of a comparison share a File when theirs are equal.
type File struct {
	// Path is the path in the revision; Source.Path is how reports show it.
	Path   string
	Source *contract.Source

	// readAs is the extension of a file that As has made, and readings holds those that it has made of this one.
	readAs   string
	readings parallel.Memo[string, *File]

	size     int
	once     sync.Once
	root     *Node
	repeated []*Node
	err      error
	naming   sync.Once
	named    map[string]*Node
}

// NewFile decodes the bytes of a file. Nothing is parsed until it is needed.
func NewFile(name, label string, data []byte) *File {
	return &File{Path: name, Source: &contract.Source{Path: label, Text: Decode(data)}, size: len(data)}
}

// Decode returns text as UTF-8 without a byte order mark. Invalid bytes stay as they are.
func Decode(data []byte) []byte {
	if len(data) == 0 || data[0] < utf8.RuneSelf {
		return data
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // neither decoder fails
	return text
}

// Extension returns a path's extension in lower case.
func Extension(name string) string { return strings.ToLower(path.Ext(name)) }

// HasValueExtension reports whether a file's extension is that of YAML or JSON.
func HasValueExtension(name string) bool {
	extension := Extension(name)
	return extension == ".yaml" || extension == ".yml" || extension == ".json"
}

var mergeMarker = regexp.MustCompile(`(?m)^<{7} `)

// IsLFSPointer reports whether the file stands in for one that is stored in Git LFS.
func (f *File) IsLFSPointer() bool {
	return bytes.HasPrefix(f.Source.Text, []byte("version https://git-lfs.github.com/spec/"))
}

// CheckText returns the reason why the file is no contract in any language, or nil.
func (f *File) CheckText() error {
	text := f.Source.Text
	switch {
	case f.size > source.MaxFileSize:
		return &LimitError{f.Source.Path, fmt.Sprintf("it is larger than %d MiB", source.MaxFileSize>>20)}
	case f.IsLFSPointer():
		return &Error{f.Source.Start(), "this is a Git LFS pointer, not the file itself; fetch it with git lfs pull"}
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		at := bytes.IndexFunc(text, func(r rune) bool { return r == 0 || r == utf8.RuneError })
		return &Error{f.Source.Span(at, at), "the file is not UTF-8 text; save it as UTF-8"}
	case bytes.Contains(text, []byte("\n>>>>>>> ")):
		if at := mergeMarker.FindIndex(text); at != nil {
			return &Error{f.Source.Span(at[0], at[1]-1), "the file has an unresolved merge conflict"}
		}
	}
	return nil
}

// Parse returns the file's value: in its extension's Notation, or as JSON if its extension or its
// start says so, and otherwise as YAML. The error is an *Error or a *LimitError.
func (f *File) Parse() (*Node, error) {
	f.once.Do(func() {
		if f.err = f.CheckText(); f.err != nil {
			return
		}
		switch {
		case f.notation() != nil:
			f.root, f.err = f.notation().parse(f)
		case isJSON(f.Path):
			f.root, f.err = parseJSON(f)
		case f.seemsJSON():
			f.root, f.err = parseEither(f)
		default:
			f.root, f.err = parseYAML(f)
		}
	})
	return f.root, f.err
}

// StartsLikeJSON reports whether a file opens as a JSON object does, with or without comments.
func (f *File) StartsLikeJSON() bool { return objectStart.Match(f.Source.Text) }

var jsonComment = regexp.MustCompile(`(?m)(^|[,{\[])\s*/[/*]`)

var objectStart = regexp.MustCompile(`^(\s*//.*\n)*\s*\{\s*("|/[/*])`)

func (f *File) seemsJSON() bool { return !HasValueExtension(f.Path) && f.StartsLikeJSON() }

// parseEither is for a file whose name does not say which of the two it is.
func parseEither(f *File) (*Node, error) {
	root, fault := parseJSON(f)
	if fault == nil {
		return root, nil
	}
	f.repeated = nil
	root, err := parseYAML(f)
	if err != nil || jsonComment.Match(f.Source.Text) { // YAML would take a comment for part of a key
		return nil, fault
	}
	return root, nil
}

// RepeatedKeys returns a problem for each key that a parsed file has twice in one mapping.
func (f *File) RepeatedKeys() []contract.Problem {
	var problems []contract.Problem
	for _, member := range f.repeated {
		problem := member.Problem(contract.InvalidDocument, "duplicate", "duplicate key %q", member.Name)
		problem.Origin, problem.Help = member.KeyPlace(), "keep one of the two; tools disagree on which counts"
		problem.Ambiguous = true
		problems = append(problems, problem)
	}
	return problems
}

// builder allocates the nodes of one file in blocks.
type builder struct {
	file  *File
	nodes []Node
	items []*Node
}

// largestBlock is the number of nodes that fill 64 KiB.
const largestBlock = 630

func (b *builder) blockSize() int { return min(len(b.file.Source.Text)/64+4, largestBlock) }

func (b *builder) node(parent *Node) *Node {
	if len(b.nodes) == 0 {
		b.nodes = make([]Node, b.blockSize())
	}
	n := &b.nodes[0]
	b.nodes = b.nodes[1:]
	n.File, n.Parent = b.file, parent
	return n
}

// list returns an empty slice with room for size items.
func (b *builder) list(size int) []*Node {
	if len(b.items) < size {
		b.items = make([]*Node, max(size, b.blockSize()))
	}
	list := b.items[:0:size]
	b.items = b.items[size:]
	return list
}

func (b *builder) finishMap(n *Node) { b.file.repeated = append(b.file.repeated, n.index()...) }

// Stamp identifies a text that cannot be compared by meaning. It is the same on every run, and
// whichever line ends the text has.
func Stamp(text []byte) string {
	sum := sha256.Sum256(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	return hex.EncodeToString(sum[:8])
}

// JSON returns the node as JSON with sorted keys.
func (n *Node) JSON() []byte {
	text, _ := json.Marshal(n.Value()) // every node is a JSON value
	return text
}
