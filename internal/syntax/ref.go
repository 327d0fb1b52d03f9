package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/suggest"
	"github.com/contract-gate/contract-gate/source"
)

// Reader follows the references of one contract. It notes the problems that it meets and the
// paths that it looks at, and is not safe for concurrent use.
type Reader struct {
	Tree     *Tree
	Problems []contract.Problem
	// Touched holds every path that was looked for, found or not.
	Touched map[string]bool
	// Searched holds the extensions of the files that were searched as a whole.
	Searched map[string]bool
	// Sought holds each look-up by ID with its answer, which may be nil.
	Sought map[Lookup]*Node
	// Used holds the components that some reference leads to or through, and the top-level values
	// that one leads to.
	Used map[*Node]bool

	reported map[problemKey]bool
	parsed   map[*File]bool
	passing  map[*Node]bool
}

type problemKey struct {
	at      contract.Origin
	message string
}

// NewReader returns a reader of a tree.
func NewReader(tree *Tree) *Reader {
	return &Reader{
		Tree: tree, Touched: map[string]bool{}, Searched: map[string]bool{}, Used: map[*Node]bool{},
		Sought: map[Lookup]*Node{}, reported: map[problemKey]bool{}, parsed: map[*File]bool{}, passing: map[*Node]bool{},
	}
}

// Report notes each problem once.
func (r *Reader) Report(problems ...contract.Problem) {
	for _, problem := range problems {
		if key := (problemKey{problem.Origin, problem.Message}); !r.reported[key] {
			r.reported[key] = true
			r.Problems = append(r.Problems, problem)
		}
	}
}

// ReportWithHelp notes a problem with what to do about it.
func (r *Reader) ReportWithHelp(problem contract.Problem, help string) {
	problem.Help = help
	r.Report(problem)
}

// Include takes over what another reader noted.
func (r *Reader) Include(other *Reader) {
	r.Report(other.Problems...)
	maps.Copy(r.Touched, other.Touched)
	maps.Copy(r.Searched, other.Searched)
	maps.Copy(r.Sought, other.Sought)
	maps.Copy(r.Used, other.Used)
}

// Open returns the file at a path.
func (r *Reader) Open(name string) (*File, error) {
	r.Touched[name] = true
	file, err := r.Tree.Open(name)
	if err != nil {
		return nil, err
	}
	r.Touched[file.Path] = true
	return file, nil
}

// Parse returns the value of a file. If it has none, that is a problem of the given kind.
func (r *Reader) Parse(f *File, kind contract.ProblemKind) (*Node, *contract.Gap) {
	root, err := r.Tree.Parse(f)
	if err != nil {
		r.Report(err.Problem(kind))
		return nil, &contract.Gap{Origin: err.Origin, What: Stamp(f.Source.Text), Broken: !f.IsLFSPointer(), Cause: err.Message}
	}
	r.reportRepeatedKeys(f)
	return root, nil
}

func (r *Reader) reportRepeatedKeys(f *File) {
	if !r.parsed[f] {
		r.parsed[f] = true
		r.Report(f.RepeatedKeys()...)
	}
}

// Ref returns the $ref of a reference object, or nil.
func (n *Node) Ref() *Node {
	if ref := n.Get("$ref"); ref.Is(String) {
		return ref
	}
	return nil
}

// Deref follows references until it reaches a value.
func (r *Reader) Deref(n *Node) (*Node, *contract.Gap) {
	first := n.Ref()
	for hops := 0; n.Ref() != nil; hops++ {
		if hops > MaxDepth {
			return nil, r.Broken(first, "point it at a definition", "$ref %q leads round in a loop", first.Text)
		}
		var gap *contract.Gap
		if n, gap = r.Resolve(n.Ref()); gap != nil {
			return nil, gap
		}
	}
	return n, nil
}

// Resolve returns the target of one $ref, which may be a reference itself. A file at its path goes
// before one that has it for an ID.
func (r *Reader) Resolve(ref *Node) (*Node, *contract.Gap) {
	if r.Tree.Identifiers != nil && !r.LeadsToFile(ref) {
		holder := r.Identified(ref, r.Tree.Identifiers.Meant(ref))
		if holder != nil {
			return r.Descend(ref, holder)
		}
	}
	file, gap := r.Locate(ref)
	if gap != nil {
		return nil, gap
	}
	root, gap := r.Parse(file, contract.InvalidDocument)
	if gap != nil {
		return nil, gap
	}
	return r.Descend(ref, root)
}

// Descend follows the fragment of a $ref from a root.
func (r *Reader) Descend(ref, root *Node) (*Node, *contract.Gap) {
	_, fragment, _ := strings.Cut(ref.Text, "#")
	names := root.File.names()
	name := strings.TrimPrefix(unescape(fragment), "/")
	if name != "" && names[name] != nil && root.Get(name) == nil {
		r.Reach(names[name])
		return names[name], nil
	}
	steps, ok := contract.SplitPointer(unescape(fragment))
	if !ok {
		return nil, r.Broken(ref, fmt.Sprintf("write #/%s", fragment), "$ref %q is not a JSON Pointer after the #", ref.Text)
	}
	n := root
	for i, step := range steps {
		next := n.Step(step)
		if next == nil && n.Ref() != nil && !r.passing[n] { // a pointer may pass through a reference
			r.passing[n] = true
			through, gap := r.Deref(n)
			delete(r.passing, n)
			if gap != nil {
				return nil, gap
			}
			n, next = through, through.Step(step)
		}
		if next == nil && step == "" && len(steps) == 1 {
			break // "#/" is commonly written for the whole file
		}
		if next == nil {
			known := slices.Concat(n.Names(), slices.Sorted(maps.Keys(names)))
			help := cmp.Or(suggest.DidYouMean(step, known), "point it at something that exists")
			return nil, r.Broken(ref, help, "$ref %q leads nowhere: #%s has no %q", ref.Text, contract.Pointer(steps[:i]), step)
		}
		if n = next; i == 2 && steps[0] == "components" {
			r.Used[n] = true
		}
	}
	if len(r.passing) == 0 {
		r.Reach(n)
	}
	return n, nil
}

// Reach notes the target of a reference, if it is a whole file or an element of a file's list.
func (r *Reader) Reach(n *Node) {
	if n.Parent == nil || n.Parent.Parent == nil && n.Parent.Kind == List {
		r.Used[n] = true
	}
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

var scheme = regexp.MustCompile(`^(?:[a-zA-Z][a-zA-Z0-9+.-]+:|//)`)

// IsURL reports whether a reference names a scheme or a host.
func IsURL(reference string) bool { return scheme.MatchString(reference) }

// Locate returns the file that a $ref points into.
func (r *Reader) Locate(ref *Node) (*File, *contract.Gap) {
	location, _, _ := strings.Cut(ref.Text, "#")
	if location == "" {
		return ref.File, nil
	}
	candidates := r.Candidates(ref.File, location)
	if len(candidates) == 0 {
		r.ReportWithHelp(ref.Problem(contract.Unchecked, "remote", "the remote $ref %q is not fetched, so what it describes is not checked", ref.Text),
			"keep a copy in the repository and map its URL with `refs` in .contract-gate.yaml")
		return nil, &contract.Gap{Origin: ref.Place(), What: ref.Text, Remote: true}
	}
	file, err := r.openFirst(candidates)
	if file != nil {
		return file, nil
	}
	if errors.Is(err, source.ErrOutside) {
		return nil, r.Broken(ref, "copy the file into the repository", "$ref %q leads outside the repository", ref.Text)
	}
	return nil, r.Broken(ref, "add the file, or correct the path, which is relative to this file",
		"$ref %q leads nowhere: there is no file %s", ref.Text, r.Tree.Revision.Label(candidates[len(candidates)-1]))
}

// openFirst returns the first of some files that is there, or else why the last is not.
func (r *Reader) openFirst(names []string) (file *File, err error) {
	for _, name := range names {
		file, err = r.Open(name)
		if err == nil {
			break
		}
	}
	return file, err
}

// Candidates returns the paths that a location may mean, best first, or none for a remote one.
func (r *Reader) Candidates(from *File, location string) []string {
	if IsURL(location) {
		for _, prefix := range slices.Backward(slices.Sorted(maps.Keys(r.Tree.Mirrors))) { // the longest first
			if rest, ok := strings.CutPrefix(location, prefix); ok {
				return []string{path.Join(r.Tree.Mirrors[prefix], unescape(rest))}
			}
		}
		if !strings.HasPrefix(location, "file:") {
			return nil
		}
		location = strings.TrimPrefix(strings.TrimPrefix(location, "file:"), "//")
	}
	location = strings.ReplaceAll(unescape(location), `\`, "/")
	folder := path.Dir(from.Path)
	candidates := []string{path.Join(folder, location)}
	// A leading slash means a resource root, which is some folder above the document.
	for path.IsAbs(location) && folder != "." {
		folder = path.Dir(folder)
		candidates = append(candidates, path.Join(folder, location))
	}
	return candidates
}

// Broken reports a reference that is the document's own fault, and returns the gap that it leaves.
func (r *Reader) Broken(ref *Node, help, format string, args ...any) *contract.Gap {
	r.ReportWithHelp(ref.Problem(contract.InvalidDocument, "reference", format, args...), help)
	return &contract.Gap{Origin: ref.Place(), What: ref.Text, Broken: true}
}

// BrokenGap returns the gap that a value leaves which is not what it must be.
func (n *Node) BrokenGap() contract.Gap {
	return contract.Gap{Origin: n.Place(), What: Stamp(n.JSON()), Broken: true}
}
