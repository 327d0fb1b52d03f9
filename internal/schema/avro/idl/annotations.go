package idl

import (
	"bytes"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

// preamble is what stands before a declaration.
type preamble struct {
	doc         syntax.Range
	annotations []*syntax.Node
}

func (p *parser) preamble() preamble {
	head := preamble{doc: p.next.doc}
	for p.at("@") {
		start := p.advance().at
		name := p.name("the annotation's name")
		p.expect("(")
		value := p.value()
		p.expect(")")
		if p.err == nil {
			head.annotations = append(head.annotations, value.Under(name.Text, start.To(name.Range())))
		}
	}
	return head
}

// annotated returns the mapping of a declaration. An annotation may not say what the declaration
// does, nor set a reserved key.
func (p *parser) annotated(at syntax.Range, head preamble, members []*syntax.Node, reserved ...string) *syntax.Node {
	own := slices.Clip(members)
	for _, annotation := range head.annotations {
		i := slices.IndexFunc(own, func(member *syntax.Node) bool { return member.Name == annotation.Name })
		switch {
		case i >= 0 && bytes.Equal(own[i].JSON(), annotation.JSON()):
		case i >= 0 || slices.Contains(reserved, annotation.Name):
			p.failAt(annotation.Range(), "@%s cannot be set here", annotation.Name)
		case annotation.Name != "doc" || head.doc == (syntax.Range{}):
			members = append(members, annotation)
		}
	}
	if head.doc != (syntax.Range{}) {
		members = append(members, p.stringAt(head.doc, docText(p.text[head.doc.Start:head.doc.End])).Called("doc"))
	}
	return p.file.NewMap(at, members...)
}

// docText returns a doc comment without its stars and its indentation.
func docText(comment string) string {
	body := strings.TrimSpace(comment[len("/**") : len(comment)-len("*/")])
	var lines []string
	for line := range strings.Lines(body) {
		lines = append(lines, strings.TrimSpace(strings.TrimLeft(line, " \t*")))
	}
	return strings.Join(lines, "\n")
}
