package protobuf

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/walk"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/contract-gate/contract-gate/internal/suggest"
)

// optionNames is what the name of a custom option can mean in one file.
type optionNames struct {
	visible    []*unit
	extensions map[string]bool
}

// checkCustomOptions reports each option in parentheses that is no extension. A missing import
// may define any.
func (c *checker) checkCustomOptions() {
	sources := c.optionSources()
	if c.gap != nil || slices.Contains(sources, nil) {
		return
	}
	names := optionNames{visible: sources, extensions: map[string]bool{}}
	for _, u := range names.visible {
		for _, x := range u.extensions {
			names.extensions[x.fullName()] = true
		}
	}
	if !c.mayLackOption(names) {
		return
	}
	result, err := runParser(c.source) // a file keeps neither its syntax tree nor its options
	if err != nil {
		return
	}
	b := &builder{file: c.file, result: result, tree: result.AST()}
	reported := map[span]bool{} // the ranges of one `extensions` share its options
	eachOption(result.FileDescriptorProto(), func(element, scope string, option *descriptorpb.UninterpretedOption) {
		for _, part := range option.GetName() {
			name := part.GetNamePart()
			if !part.GetIsExtension() || names.extensions[names.resolve(scope, name)] {
				continue
			}
			at := b.span(result.OptionNamePartNode(part))
			if !reported[at] {
				reported[at] = true
				c.invalid(at, element+" option ("+name+")", names.help(scope, name), "there is no option (%s)", name)
			}
		}
	})
}

// mayLackOption is the quick look that spares a sound file from being parsed again. It is false
// if each option in the text is an extension, in whichever of the file's scopes it stands.
func (c *checker) mayLackOption(names optionNames) bool {
	used := map[string]bool{}
	for word, rest := range words(c.source.Text) {
		if endsOptionName(rest) {
			used[string(word)] = true
		}
	}
	firstParts := map[string]bool{}
	for name := range used {
		if !names.extensions[names.resolve(c.pkg, name)] {
			return true
		}
		first, _, dotted := strings.Cut(name, ".")
		firstParts[first] = firstParts[first] || dotted
	}
	return slices.ContainsFunc(c.types, func(d *definition) bool { return !d.topLevel && firstParts[shortName(d.name)] })
}

// endsOptionName reports whether a text may follow the name of a custom option. The types of an
// rpc are in parentheses too, but have no value and no field after them.
func endsOptionName(rest []byte) bool {
	rest, closed := bytes.CutPrefix(skipBlanks(rest), []byte(")"))
	if !closed {
		return false
	}
	rest = skipBlanks(rest)
	return len(rest) > 0 && (rest[0] == '=' || rest[0] == '.' || rest[0] == '/')
}

func skipBlanks(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

// resolve returns the full name that a name means in a scope. As in protoc, the search goes from
// the innermost scope outwards, and ends at the first package or type that has its first part.
func (n optionNames) resolve(scope, name string) string {
	if absolute, ok := strings.CutPrefix(name, "."); ok {
		return absolute
	}
	first, _, dotted := strings.Cut(name, ".")
	for ; scope != ""; scope = outer(scope) {
		if n.extensions[qualify(scope, name)] || dotted && n.isScope(qualify(scope, first)) {
			break
		}
	}
	return qualify(scope, name)
}

func (n optionNames) isScope(name string) bool {
	return slices.ContainsFunc(n.visible, func(u *unit) bool {
		rest, inside := strings.CutPrefix(u.pkg, name)
		return inside && (rest == "" || rest[0] == '.') || u.symbols[name] != nil
	})
}

func (n optionNames) help(scope, name string) string {
	if n.extensions[name] {
		return "write (." + name + "), because here its first part leads to " + n.resolve(scope, name)
	}
	var known []string
	for _, full := range slices.Sorted(maps.Keys(n.extensions)) {
		if strings.HasSuffix(full, "."+name) {
			return "write its full name, (" + full + ")"
		}
		known = slices.AppendSeq(known, spellings(full))
	}
	return cmp.Or(suggest.DidYouMean(name, known), "import the file that defines it")
}

// eachOption visits the options of a file and of all in it, each with its element's full name and
// the scope that its name is looked up from. That of a message's own options is outside it.
func eachOption(
	file *descriptorpb.FileDescriptorProto,
	visit func(element, scope string, option *descriptorpb.UninterpretedOption),
) {
	visitAll := func(element, scope string, holder proto.Message) {
		m := holder.ProtoReflect()
		list, _ := m.Get(m.Descriptor().Fields().ByName("options")).Message().Interface().(optionList)
		for _, option := range list.GetUninterpretedOption() {
			visit(element, scope, option)
		}
	}
	visitAll(file.GetPackage(), file.GetPackage(), file)
	_ = walk.DescriptorProtos(file, func(name protoreflect.FullName, element proto.Message) error { // never fails
		visitAll(string(name), string(name.Parent()), element)
		message, _ := element.(*descriptorpb.DescriptorProto)
		for _, numbers := range message.GetExtensionRange() {
			visitAll(string(name), string(name), numbers)
		}
		return nil
	})
}
