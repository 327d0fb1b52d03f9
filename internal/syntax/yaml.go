package syntax

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/contract-gate/contract-gate/contract"
)

type yamlParser struct {
	builder
	masked  bool
	locator locator
	anchors map[*yaml.Node]anchor
	// written counts the file's nodes, and expanded those that its aliases stand for too.
	written, expanded int
	deepest           int
}

// anchor is an anchored node with its expanded size and height.
type anchor struct {
	node         *Node
	size, height int
}

func parseYAML(f *File) (*Node, error) {
	text, masked := maskYAML(f.Source.Text)
	p := yamlParser{builder: builder{file: f}, masked: masked, locator: newLocator(f.Source.Text)}
	document, err := p.load(text)
	if err != nil {
		return nil, err
	}
	root, _, err := p.value(document, nil, 1)
	if err == nil && p.expanded > MaxAliasGrowth*p.written {
		return nil, &LimitError{f.Source.Path, fmt.Sprintf("its aliases expand it more than %d times", MaxAliasGrowth)}
	}
	return root, err
}

func (p *yamlParser) load(text []byte) (*yaml.Node, error) {
	var deep error
	limits := loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if depth > MaxDepth {
			deep = p.file.TooDeep()
		}
		return deep
	}))
	loader, err := yaml.NewLoader(bytes.NewReader(text), yaml.WithPlugin(limits))
	var only *yaml.Node
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err != nil {
			break
		}
		switch root := document.Content[0]; {
		case root.Kind == yaml.ScalarNode && root.Value == "": // a stray "---"
		case only != nil:
			return nil, p.fail(p.locator.point(root), "the file holds several YAML documents; keep one in each file")
		default:
			only = root
		}
	}
	switch {
	case deep != nil:
		return nil, deep
	case !errors.Is(err, io.EOF):
		return nil, p.explain(err)
	case only == nil:
		return nil, &Error{p.file.Source.Start(), "the file is empty"}
	}
	return only, nil
}

func (p *yamlParser) explain(err error) error {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &Error{p.file.Source.Start(), "not valid YAML: " + err.Error()}
	}
	source, mark, message := p.file.Source, failure.Mark, "not valid YAML: "+failure.Message
	if failure.ContextMsg != "" && failure.ContextMark.Line > 0 && failure.ContextMark.Line != mark.Line {
		message += fmt.Sprintf(" (%s from line %d)", failure.ContextMsg, failure.ContextMark.Line)
	}
	if mark.Line == 0 {
		return &Error{source.Span(mark.Index, mark.Index), message}
	}
	line := min(mark.Line, source.LineCount())
	if text := source.Line(line); bytes.HasPrefix(bytes.TrimLeft(text, " "), []byte("\t")) {
		message += "; YAML is indented with spaces, not tabs"
	} else if bytes.Contains(slices.Concat(source.Line(line-1), text), []byte(":\u00a0")) {
		message += "; a colon just before it is followed by a no-break space, where YAML needs a plain one"
	}
	column := max(mark.Column, 1)
	at := contract.Origin{Source: source, Line: line, Column: column, EndLine: line, EndColumn: column + 1}
	return &Error{at, message}
}

func (p *yamlParser) fail(at span, message string) error { return &Error{p.file.origin(at), message} }

// value returns a node and where it is written, which for an alias is not where its value is.
func (p *yamlParser) value(y *yaml.Node, parent *Node, depth int) (*Node, span, error) {
	n := p.node(parent)
	p.written++
	if y.Kind == yaml.AliasNode {
		at := p.locator.leaf(y)
		return n, at, p.alias(y, n, at, depth)
	}
	before, deepest := p.expanded, p.deepest
	p.expanded++
	p.deepest = depth
	var err error
	switch {
	case y.Kind == yaml.ScalarNode:
		n.span = p.locator.leaf(y)
		err = p.scalar(y, n)
	case depth > MaxDepth:
		err = p.file.TooDeep()
	case y.Kind == yaml.SequenceNode:
		err = p.sequence(y, n, depth)
	default:
		err = p.mapping(y, n, depth)
	}
	if y.Anchor != "" {
		p.remember(y, anchor{n, p.expanded - before, p.deepest - depth})
	}
	p.deepest = max(p.deepest, deepest)
	y.Content = nil // so that a large file is not in memory twice
	return n, n.span, err
}

func (p *yamlParser) remember(y *yaml.Node, a anchor) {
	if p.anchors == nil {
		p.anchors = map[*yaml.Node]anchor{}
	}
	p.anchors[y] = a
}

// alias shares the anchored node's items, so that nothing is expanded in memory.
func (p *yamlParser) alias(y *yaml.Node, n *Node, at span, depth int) error {
	target, done := p.anchors[y.Alias]
	if !done {
		return p.fail(at, fmt.Sprintf("the alias *%s is inside its own anchor; use $ref for recursion", y.Value))
	}
	if depth+target.height > MaxDepth+1 {
		return p.file.TooDeep()
	}
	const cannotOverflow = 1 << 30
	p.expanded, p.deepest = min(p.expanded+target.size, cannotOverflow), max(p.deepest, depth+target.height)
	parent := n.Parent
	*n = *target.node
	n.Parent, n.Name, n.keyed = parent, "", false
	return nil
}

func (p *yamlParser) sequence(y *yaml.Node, n *Node, depth int) error {
	n.Kind, n.Items = List, p.list(len(y.Content))
	opened := p.locator.open(y)
	for _, element := range y.Content {
		item, _, err := p.value(element, n, depth+1)
		if err != nil {
			return err
		}
		n.Items = append(n.Items, item)
	}
	n.span = p.locator.close(opened)
	return nil
}

func (p *yamlParser) mapping(y *yaml.Node, n *Node, depth int) error {
	n.Kind, n.Items = Map, p.list(len(y.Content)/2)
	opened := p.locator.open(y)
	var merged []*Node
	for i := 0; i+1 < len(y.Content); i += 2 {
		key := y.Content[i]
		name, at, err := p.key(key)
		if err != nil {
			return err
		}
		p.locator.expectValue()
		member, written, err := p.value(y.Content[i+1], n, depth+1)
		if err != nil {
			return err
		}
		switch {
		case key.Tag != "!!merge":
			member.setKey(name, at, written)
			n.Items = append(n.Items, member)
		case member.Kind == List:
			merged = append(merged, member.Items...)
		default:
			merged = append(merged, member)
		}
	}
	n.span = p.locator.close(opened)
	p.finishMap(n)
	return p.merge(n, merged)
}

// merge adds the members of merge keys. The mapping's own win, then the earlier source's.
func (p *yamlParser) merge(n *Node, sources []*Node) error {
	for _, source := range sources {
		if source.Kind != Map {
			return p.fail(n.span, "a merge key (<<) takes a mapping or a list of mappings")
		}
		if p.expanded > MaxAliasGrowth*len(p.file.Source.Text) {
			return nil // over the limit whatever follows, which parseYAML reports
		}
		own := *n
		for _, member := range source.Items {
			if own.Get(member.Name) == nil {
				n.Items = append(n.Items, member)
			}
		}
		n.index()
	}
	return nil
}

func (p *yamlParser) key(y *yaml.Node) (string, span, error) {
	named := y
	if y.Kind == yaml.AliasNode {
		named = y.Alias
	}
	if named.Kind != yaml.ScalarNode {
		return "", span{}, p.fail(p.locator.point(y), "a key must be a string; quote a value that starts with { or [")
	}
	if y.Anchor != "" {
		_, at, err := p.value(y, nil, 1)
		return p.text(named), at, err
	}
	return p.text(named), p.locator.leaf(y), nil
}

func (p *yamlParser) text(y *yaml.Node) string {
	if p.masked {
		return unmaskYAML(y.Value, y.Style&yaml.DoubleQuotedStyle != 0)
	}
	return y.Value
}

func (p *yamlParser) scalar(y *yaml.Node, n *Node) error {
	n.Kind, n.Text = String, p.text(y)
	if y.Style&yaml.TaggedStyle == 0 {
		if y.Style == 0 {
			n.Kind, n.Text = readPlain(n.Text)
		}
		return nil
	}
	switch y.Tag {
	case "!!str", "!!timestamp", "!!binary":
	case "!!null", "!!bool", "!!int", "!!float":
		n.Kind, n.Text = readPlain(n.Text)
	default:
		return p.fail(n.span, fmt.Sprintf("the YAML tag %s has no meaning in a contract", y.Tag))
	}
	return nil
}
