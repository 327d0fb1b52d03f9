package protobuf

import (
	"regexp"
	"slices"

	"github.com/bufbuild/protocompile/ast"

	"github.com/contract-gate/contract-gate/contract"
)

// deprecation is an element's `deprecated` option, with its sunset. An element without one has nil.
type deprecation struct {
	at, sunsetAt span
	sunset       string
}

var (
	sunsetComment = regexp.MustCompile(`(?i)\bx-sunset\b[:=\s]*["']?([^\s"'*,;]*[^\s"'*,;.])`)
	sunsetOption  = regexp.MustCompile(`(^|[._])sunset$`)
)

// deprecationOf reads an element's options. Protobuf has no place for a date, so that stands in a
// custom option named sunset, or in a comment on the element or on its `deprecated`.
func (b *builder) deprecationOf(list optionList, element ast.Node) *deprecation {
	var mark *deprecation
	var sunset deprecation
	commented := []ast.Node{element, openingBrace(element)}
	for _, option := range list.GetUninterpretedOption() {
		parts := option.GetName()
		name := parts[len(parts)-1].GetNamePart()
		switch custom := parts[0].GetIsExtension(); {
		case !custom && name == "deprecated" && option.GetIdentifierValue() == "true":
			mark = &deprecation{at: b.span(b.result.OptionNode(option))}
			commented = append(commented, b.result.OptionNode(option))
		case custom && option.StringValue != nil && sunsetOption.MatchString(name):
			sunset = deprecation{sunset: string(option.GetStringValue()), sunsetAt: b.span(b.result.OptionNode(option))}
		}
	}
	if mark == nil {
		return nil
	}
	b.hasDeprecations = true
	mark.sunset, mark.sunsetAt = sunset.sunset, sunset.sunsetAt
	for _, n := range commented {
		if mark.sunset == "" && n != nil {
			mark.sunset, mark.sunsetAt = b.sunsetBeside(n)
		}
	}
	return mark
}

// openingBrace returns the token that a comment on an element's first line belongs to, or nil.
func openingBrace(element ast.Node) ast.Node {
	if composite, ok := element.(ast.CompositeNode); ok {
		for _, child := range composite.Children() {
			if token, ok := child.(*ast.RuneNode); ok && token.Rune == '{' {
				return token
			}
		}
	}
	return nil
}

func (b *builder) sunsetBeside(n ast.Node) (string, span) {
	info := b.tree.NodeInfo(n)
	for _, comments := range []ast.Comments{info.LeadingComments(), info.TrailingComments()} {
		for i := range comments.Len() {
			comment := comments.Index(i)
			found := sunsetComment.FindStringSubmatchIndex(comment.RawText())
			if found != nil {
				start := comment.Start().Offset
				return comment.RawText()[found[2]:found[3]], span{int32(start + found[2]), int32(start + found[3])}
			}
		}
	}
	return "", span{}
}

func (f *file) mark(d *deprecation) contract.Deprecation {
	if d == nil {
		return contract.Deprecation{}
	}
	mark := contract.Deprecation{Origin: f.place(d.at)}
	if d.sunset != "" {
		mark.Sunset = contract.Text{Origin: f.place(d.sunsetAt), Value: d.sunset}
	}
	return mark
}

// markOfTopLevel returns the deprecation of a type or a service, which its file's stands for too.
func (f *file) markOfTopLevel(d *deprecation) contract.Deprecation {
	return f.mark(d).Within(f.mark(f.deprecation))
}

// marks returns the deprecation of each top-level type and service, marked or not.
func (f *file) marks() (marks []contract.Deprecation) {
	for _, d := range f.types {
		if d.topLevel {
			marks = append(marks, d.mark())
		}
	}
	for _, s := range f.services {
		marks = append(marks, f.markOfTopLevel(s.deprecation))
	}
	return marks
}

func (f *file) markOfMethod(s *service, m method) contract.Deprecation {
	return f.mark(m.deprecation).Within(f.markOfTopLevel(s.deprecation))
}

func (m member) mark() contract.Deprecation { return m.file.mark(m.deprecation) }

func (d *definition) mark() contract.Deprecation {
	if !d.topLevel {
		return d.file.mark(d.deprecation)
	}
	return d.file.markOfTopLevel(d.deprecation)
}

// compareMarks notes what became of a deprecation. All that inherit one from a file or a service
// make the same change, which is named after that.
func (c *comparison) compareMarks(subject, element string, marks contract.Pair[contract.Deprecation]) {
	change, changed := contract.DeprecationChange(subject, marks)
	if !changed {
		return
	}
	change.Element = element
	places := contract.Pair[contract.Origin]{change.Old, change.New}
	if c.marks == nil {
		c.marks = map[contract.Pair[contract.Origin]]bool{}
	}
	if !c.marks[places] {
		c.marks[places] = true
		c.add(change)
	}
}

func (f *fileComparison) compareFileMarks() {
	marks := contract.Pair[contract.Deprecation]{f.was.mark(f.was.deprecation), f.now.mark(f.now.deprecation)}
	f.compareMarks("the file "+f.now.path, "file", marks)
}

func (f *fileComparison) compareTypeMarks(was, now named) {
	if !now.file.hasDeprecations {
		return
	}
	f.compareMarks(was.word()+" "+was.name, was.name, contract.Pair[contract.Deprecation]{was.mark(), now.mark()})
	members := contract.Pair[[]member]{was.members(), now.members()}
	pairUp(members, member.identity, func(i, j int) {
		if i < 0 || j < 0 || members[contract.New][j].deprecation == nil {
			return
		}
		before, after := members[contract.Old][i], members[contract.New][j]
		marks := contract.Pair[contract.Deprecation]{before.mark(), after.mark()}
		f.compareMarks(before.title(was), qualify(was.name, before.name), marks)
	})
}

// findDangling also gives a name to the types around it, which cannot go while it is used.
func (c *setComparison) findDangling() map[string][]string {
	paths := map[string][]string{}
	for _, u := range c.current {
		for _, f := range u.typeUses() {
			m := u.member(f)
			if !m.unresolved() {
				continue
			}
			for _, name := range m.possibleNames() {
				for ; name != ""; name = outer(name) {
					paths[name] = slices.Compact(append(paths[name], u.path))
				}
			}
		}
	}
	return paths
}

// typeUses returns a file's fields, and one for each type that an rpc or an extension names.
func (u *unit) typeUses() (uses []*field) {
	for _, d := range u.types {
		uses = append(uses, d.fields...)
	}
	for _, x := range u.extensions {
		uses = append(uses, x, &field{scope: x.scope, typeName: x.extendee})
	}
	for _, s := range u.services {
		for _, m := range s.methods {
			uses = append(uses, &field{scope: u.pkg, typeName: m.types[0]}, &field{scope: u.pkg, typeName: m.types[1]})
		}
	}
	return uses
}
