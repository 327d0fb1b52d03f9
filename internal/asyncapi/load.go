// Package asyncapi reads AsyncAPI 2.0 to 2.6, 3.0 and 3.1 into the contract model.
package asyncapi

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// Loader reads the documents of one revision.
type Loader struct {
	Tree    *syntax.Tree
	Schemas *schema.Library
	// Check asks for every problem. Without it, only what a comparison needs is read.
	Check bool
}

// Document is a loaded service, with the reader that knows which files it depends on.
type Document struct {
	Service *contract.Service
	Reader  *syntax.Reader
}

// Load reads documents that parsed, in parallel.
func (l *Loader) Load(roots []*syntax.Node) []Document {
	documents := parallel.Map(roots, l.load)
	// Only now is everything known about the schema files that documents share.
	return parallel.Map(documents, func(d *document) Document {
		d.compiler.Finish()
		d.service.Problems, d.service.Uses = d.Problems, d.Touched
		if l.Check {
			d.noteUnusedComponents()
		}
		return Document{d.service, d.Reader}
	})
}

// document is the state of reading one document.
type document struct {
	*syntax.Reader
	// quiet looks ahead without reporting.
	quiet   *syntax.Reader
	loader  *Loader
	root    *syntax.Node
	version version
	service *contract.Service

	compiler *schema.Compiler
	schemas  map[schemaKey]contract.Schema
	merged   map[*syntax.Node]merged
	items    map[*syntax.Node]*syntax.Node
	messages map[*syntax.Node]*contract.Message
	channels map[*syntax.Node]*contract.Channel
	checked  map[checkedKey]bool
	ids      map[[2]string]*syntax.Node
	// requests holds, for each channel without an address, the channels whose replies it takes.
	requests map[*contract.Channel][]*contract.Channel
	// otherParameters holds those of each channel's OtherAddress.
	otherParameters map[*contract.Channel][]contract.Parameter
	serverSettings  map[*contract.Server]contract.Settings
	// operators holds the service of each operation that names another than the document's own.
	operators map[*contract.Operation]string
}

func (l *Loader) newDocument(reader *syntax.Reader, root *syntax.Node) *document {
	d := &document{
		Reader:          reader,
		quiet:           syntax.NewReader(l.Tree),
		loader:          l,
		root:            root,
		version:         v31,
		service:         &contract.Service{},
		schemas:         map[schemaKey]contract.Schema{},
		merged:          map[*syntax.Node]merged{},
		items:           map[*syntax.Node]*syntax.Node{},
		messages:        map[*syntax.Node]*contract.Message{},
		channels:        map[*syntax.Node]*contract.Channel{},
		checked:         map[checkedKey]bool{},
		ids:             map[[2]string]*syntax.Node{},
		requests:        map[*contract.Channel][]*contract.Channel{},
		otherParameters: map[*contract.Channel][]contract.Parameter{},
		serverSettings:  map[*contract.Server]contract.Settings{},
		operators:       map[*contract.Operation]string{},
	}
	d.compiler = l.Schemas.Compiler(d.Reader, d.quiet, root.File)
	d.Touched[root.File.Path] = true
	return d
}

func (l *Loader) load(root *syntax.Node) *document {
	d := l.newDocument(syntax.NewReader(l.Tree), root)
	d.Parse(root.File, contract.InvalidDocument)
	title := d.get(root, "info", "title")
	d.service = &contract.Service{
		Origin: cmp.Or(title, root).Place(), Path: root.File.Path, Key: root.File.Path, Name: cmp.Or(title.Scalar(), root.File.Path),
		Version: d.get(root, "info", "version").Stated(), Context: d.get(root, "info", "x-context").Stated(),
	}
	d.readVersion()
	d.readServers()
	d.readChannels()
	if d.version >= v30 {
		d.readOperations()
	}
	if len(d.service.Channels)+len(d.service.Gaps) == 0 {
		d.service.Components = d.readComponents()
		d.readComponentChannels()
	}
	d.placeChannels()
	if l.Check {
		specification()(d, root)
	}
	d.divideChannels()
	return d
}

var versionPattern = regexp.MustCompile(`^(\d)\.(\d)(\.\d+(-[0-9A-Za-z.-]+)?)?$`)

func (d *document) readVersion() {
	stated := d.root.Get("asyncapi")
	parts := versionPattern.FindStringSubmatch(stated.Scalar())
	d.version = 0
	if parts != nil {
		number, _ := strconv.Atoi(parts[1] + parts[2])
		d.version = version(number)
	}
	switch {
	case !slices.Contains([]version{v20, v21, v22, v23, v24, v25, v26, v30, v31}, d.version):
		d.invalid(stated, "version", "use 2.0.0 to 2.6.0, 3.0.0 or 3.1.0", "AsyncAPI %q is not a version that can be read", stated.Scalar())
		d.service.Gaps = append(d.service.Gaps, contract.Gap{Origin: stated.Place(), What: syntax.Stamp(d.root.JSON())})
		if d.version = v31; stated.Scalar() < "3" && d.root.Get("operations") == nil {
			d.version = v26
		}
	case parts[3] == "":
		d.invalid(stated, "version", "write "+stated.Text+".0", "the AsyncAPI version needs three numbers")
	}
}

// get walks down from a node, following references at each step. It returns nil for what is
// absent or cannot be read.
func (d *document) get(n *syntax.Node, path ...string) *syntax.Node {
	n, _ = d.Deref(n)
	for _, step := range path {
		n, _ = d.Deref(n.Get(step))
	}
	return n
}

// follow is get for a part whose absence would look like a removal: it notes the gap.
func (d *document) follow(n *syntax.Node, gaps *[]contract.Gap) *syntax.Node {
	n, gap := d.Deref(n)
	if gap != nil {
		*gaps = append(*gaps, *gap)
	}
	return n
}

// mapping is follow for a part that must be a mapping.
func (d *document) mapping(n *syntax.Node, gaps *[]contract.Gap) *syntax.Node {
	if n = d.follow(n, gaps); n == nil || n.Is(syntax.Null) {
		return nil
	}
	if !n.Is(syntax.Map) || n.Get("$ref") != nil {
		*gaps = append(*gaps, cmp.Or(n.Get("$ref"), n).BrokenGap())
		return nil
	}
	return n
}
