package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// Compiler compiles the schemas that one document holds or refers to. It is not safe for
// concurrent use.
type Compiler struct {
	reader *syntax.Reader
	// quiet looks ahead without reporting.
	quiet   *syntax.Reader
	library *Library
	home    *syntax.File
	json    *jsonschema.Compiler
	sharing []*sharedFile
	// extendsOthers is set when its schemas may be subtypes of those in a file that documents share.
	extendsOthers bool
}

// Compiler returns the compiler of a document, which reports to its reader.
func (l *Library) Compiler(reader, quiet *syntax.Reader, document *syntax.File) *Compiler {
	c := &Compiler{reader: reader, quiet: quiet, library: l, home: document, json: jsonschema.NewCompiler(reader)}
	root, _ := document.Parse() // the reader reports a fault
	c.extendsOthers = c.json.Adopt(root.At("components", "schemas").Members(), quiet)
	return c
}

// Finish hands the reader what was found in the files that documents share. It must wait until
// all of those documents are read.
func (c *Compiler) Finish() {
	for _, shared := range c.sharing {
		shared.mu.Lock()
		c.reader.Include(shared.reader)
		shared.mu.Unlock()
	}
}

// trail is where the references from a schema's place lead.
type trail struct {
	// last is the last node reached, which is a reference if it could not be followed further.
	last *syntax.Node
	// foreign is the first node in another file, if any.
	foreign *syntax.Node
	// language is that of the file that last refers to, if its extension tells.
	language *language
}

func (c *Compiler) trail(at *syntax.Node) trail {
	t := trail{last: at}
	plain := at.File == c.home
	for hops := 0; t.last.Ref() != nil && hops < syntax.MaxDepth; hops++ {
		location, _, _ := strings.Cut(t.last.Ref().Text, "#")
		if t.language = byExtension(location); t.language != nil {
			break
		}
		next, gap := c.quiet.Resolve(t.last.Ref())
		if gap != nil {
			break
		}
		c.reader.Resolve(t.last.Ref()) // for the files and components that it uses
		plain = plain && t.last.Get("$schema") == nil && t.last.Get("nullable") == nil
		if t.foreign == nil && next.File != c.home && plain {
			t.foreign = next
		}
		t.last = next
	}
	return t
}

// Target returns the value that the references at a node lead to, or the last reference that
// leads to no value of YAML or JSON.
func (c *Compiler) Target(at *syntax.Node) *syntax.Node { return c.trail(at).last }

// Compile returns the schema at a node, in the format that its message states, if any.
func (c *Compiler) Compile(at *syntax.Node, format string) contract.Schema {
	t := c.trail(at)
	l := byFormat(format)
	if format == "" {
		l = cmp.Or(t.language, byValue(t.last), l)
	}
	if l != nil {
		return l.embedded(c, at, t, format)
	}
	problem := at.Problem(contract.Unchecked, "format", "the schema format %q cannot be read, so this schema is not checked", format)
	c.reader.ReportWithHelp(problem, "use JSON Schema, protobuf or Avro")
	return &contract.UnreadSchema{
		Gap: contract.Gap{Origin: at.KeyPlace(), What: c.stamp(at, 0)},
		In:  &contract.Language{Name: mediaTypeOf(format), Binary: true},
	}
}

// stamp identifies the content of a schema that cannot be read, and of what it refers to.
func (c *Compiler) stamp(n *syntax.Node, depth int) string {
	const deepest = 4
	if ref := n.Ref(); ref != nil && depth < deepest {
		file, gap := c.reader.Locate(ref)
		if gap != nil {
			return gap.What
		}
		if !strings.Contains(ref.Text, "#") {
			return syntax.Stamp(file.Source.Text)
		}
		target, _ := c.quiet.Resolve(ref)
		if target == nil {
			return ref.Text + syntax.Stamp(file.Source.Text)
		}
		return c.stamp(target, depth+1)
	}
	parts := []string{cmp.Or(n.Text, n.Kind.String())}
	for _, item := range n.Items {
		parts = append(parts, item.Name+":"+c.stamp(item, depth))
	}
	if n.Is(syntax.Map) {
		slices.Sort(parts)
	}
	return syntax.Stamp([]byte(strings.Join(parts, "\n")))
}
