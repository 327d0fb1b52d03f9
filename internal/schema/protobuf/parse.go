package protobuf

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/ast"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// parse reads a text into a file, and keeps none of the syntax tree.
func parse(source *contract.Source, holder *syntax.Embedded) *file {
	f := &file{source: source, holder: holder, textHash: contract.Hash(string(source.Text))}
	result, err := runParser(source)
	if err == nil {
		(&builder{file: f, result: result, tree: result.AST()}).build()
		return f
	}
	at, message := span{}, err.Error()
	if placed, ok := errors.AsType[reporter.ErrorWithPos](err); ok {
		offset := int32(placed.GetPosition().Offset)
		at, message = span{offset, offset}, placed.Unwrap().Error()
	}
	if edition := laterEdition.FindSubmatchIndex(source.Text); edition != nil {
		f.fail(contract.Problem{
			Origin: f.place(span{int32(edition[2]), int32(edition[3])}), Kind: contract.Unchecked,
			Message: fmt.Sprintf("protobuf edition %s cannot be read, so this file is not checked", source.Text[edition[2]:edition[3]]),
			Help:    "use proto2, proto3, or edition 2023 or 2024",
		})
		return f
	}
	f.fail(contract.Problem{Origin: f.place(at), Kind: contract.InvalidSchema, Message: "not valid protobuf: " + message, Help: "mend the schema"})
	return f
}

func runParser(source *contract.Source) (_ parser.Result, err error) {
	defer func() {
		if recover() != nil { // it does on a few malformed texts
			err = errors.New("the parser cannot make sense of it")
		}
	}()
	tree, err := parser.Parse("schema.proto", bytes.NewReader(source.Text), reporter.NewHandler(nil))
	if err != nil {
		return nil, err
	}
	var fault error
	stopAtFault := func(found reporter.ErrorWithPos) error {
		if !refusesEdition2024(tree, found) {
			fault = found
		}
		return fault
	}
	// The call fails for the refusal too.
	result, _ := parser.ResultFromAST(tree, true, reporter.NewHandler(reporter.NewReporter(stopAtFault, nil)))
	return result, fault
}

func (f *file) fail(problem contract.Problem) {
	problem.Subject = path.Base(problem.File()) + " syntax"
	f.problems = append(f.problems, problem)
	f.gap = &contract.Gap{Origin: problem.Origin, What: syntax.Stamp(f.source.Text), Broken: problem.Kind != contract.Unchecked, Cause: problem.Message}
}

func (f *file) problem(at span, subject, help, format string, args ...any) contract.Problem {
	return contract.Problem{Origin: f.place(at), Kind: contract.InvalidSchema, Subject: subject, Message: fmt.Sprintf(format, args...), Help: help}
}

type builder struct {
	*file
	result  parser.Result
	tree    *ast.FileNode
	edition descriptorpb.Edition
	// names holds every full name that the file defines, to find one that it defines twice.
	names map[string]bool
}

func (b *builder) span(n ast.Node) span {
	info := b.tree.NodeInfo(n)
	return span{int32(info.Start().Offset), int32(info.End().Offset) + 1}
}

func (b *builder) invalid(at span, subject, help, format string, args ...any) {
	b.problems = append(b.problems, b.problem(at, subject, help, format, args...))
}

func (b *builder) define(name string, at span) {
	if b.names[name] {
		b.invalid(at, name+" twice", "rename one", "%s is defined twice", name)
	}
	b.names[name] = true
}

func (b *builder) build() {
	d := b.result.FileDescriptorProto()
	b.pkg, b.symbols, b.names = d.GetPackage(), map[string]*definition{}, map[string]bool{}
	b.proto3, b.edition = d.GetSyntax() == "proto3", editionOf(b.tree)
	for _, declaration := range b.tree.Decls {
		switch n := declaration.(type) {
		case *ast.PackageNode:
			b.pkgAt = b.span(n)
		case *ast.ImportNode:
			b.addImport(n)
		}
	}
	b.deprecation = b.deprecationOf(d.GetOptions(), nil)
	inForce := b.options(d.GetOptions(), defaultsOf(b.edition))
	b.checkStyle(inForce, lowerSnake, "", b.pkg, b.pkgAt)
	for _, m := range d.GetMessageType() {
		b.message(m, nil, inForce)
	}
	for _, e := range d.GetEnumType() {
		b.enum(e, nil, inForce)
	}
	for _, x := range d.GetExtension() {
		b.extensions = append(b.extensions, b.extension(x, b.pkg, inForce))
	}
	for _, s := range d.GetService() {
		b.service(s, inForce)
	}
}

// add defines a type in a message, or with a nil parent at the top level.
func (b *builder) add(parent *definition, name string, at ast.Node) *definition {
	scope := b.pkg
	if parent != nil {
		scope = parent.name
	}
	name = qualify(scope, name)
	d := &definition{file: b.file, name: name, at: b.span(at), topLevel: parent == nil}
	b.define(name, d.at)
	b.types, b.symbols[name] = append(b.types, d), d
	return d
}

func (b *builder) message(m *descriptorpb.DescriptorProto, parent *definition, inherited settings) {
	node := b.result.MessageNode(m)
	d := b.add(parent, m.GetName(), node.MessageName())
	d.deprecation = b.deprecationOf(m.GetOptions(), node)
	inForce := b.options(m.GetOptions(), inherited)
	d.mapEntry, d.messageSet, d.reservedNames = m.GetOptions().GetMapEntry(), inForce.messageSet, m.GetReservedName()
	b.setVisibility(d, parent, node, inForce.visibility)
	if !d.mapEntry {
		b.checkStyle(inForce, titleCase, outer(d.name), m.GetName(), d.at)
	}
	if d.topLevel {
		comments := b.tree.NodeInfo(node).LeadingComments()
		for i := range comments.Len() {
			d.markedRoot = d.markedRoot || strings.Contains(comments.Index(i).RawText(), "@RootNode")
		}
	}
	for _, r := range m.GetReservedRange() {
		d.reservedRanges = append(d.reservedRanges, numberRange{int64(r.GetStart()), int64(r.GetEnd()) - 1})
	}
	for _, r := range m.GetExtensionRange() {
		d.extensible = append(d.extensible, numberRange{int64(r.GetStart()), int64(r.GetEnd()) - 1})
	}
	d.rules = b.messageRules(m)
	d.fields = make([]*field, len(m.GetField()))
	for i, declared := range m.GetField() {
		f := b.field(declared, d.name, inForce)
		if d.fields[i] = f; declared.OneofIndex != nil && !declared.GetProto3Optional() {
			f.oneof, f.cardinality = m.GetOneofDecl()[declared.GetOneofIndex()].GetName(), explicit
		}
		f.rules = b.fieldRules(declared.GetOptions(), f, d.rules)
		if d.mapEntry {
			f.cardinality, f.delimited, f.inMapEntry = implicit, false, true
		}
	}
	for _, oneof := range m.GetOneofDecl() {
		at := b.span(b.result.OneofNode(oneof).OneofName())
		b.checkStyle(b.options(oneof.GetOptions(), inForce), lowerSnake, d.name, oneof.GetName(), at)
	}
	b.checkJSONNames(d, m.GetOptions())
	for _, nested := range m.GetNestedType() {
		b.message(nested, d, inForce)
	}
	for _, nested := range m.GetEnumType() {
		b.enum(nested, d, inForce)
	}
	for _, x := range m.GetExtension() {
		b.extensions = append(b.extensions, b.extension(x, d.name, inForce))
	}
}

// checkJSONNames keeps to proto3, since elsewhere a clash may be allowed.
func (b *builder) checkJSONNames(d *definition, options optionList) {
	if !b.proto3 || slices.ContainsFunc(options.GetUninterpretedOption(), func(o *descriptorpb.UninterpretedOption) bool {
		return o.GetName()[0].GetNamePart() == "deprecated_legacy_json_field_conflicts"
	}) {
		return
	}
	owners := make(map[string]string, len(d.fields))
	for _, f := range d.fields {
		if owner := owners[f.jsonName]; owner != "" && owner != f.name {
			b.problems = append(b.problems, b.problem(f.at, f.fullName()+" JSON name", "rename one", "%s and %s have the same JSON name, %q", owner, f.name, f.jsonName))
		}
		owners[f.jsonName] = f.name
	}
}

func (b *builder) extension(declared *descriptorpb.FieldDescriptorProto, scope string, inherited settings) *field {
	f := b.field(declared, scope, inherited)
	f.rules = b.fieldRules(declared.GetOptions(), f, messageRules{})
	return f
}

func (b *builder) field(declared *descriptorpb.FieldDescriptorProto, scope string, inherited settings) *field {
	own := b.options(declared.GetOptions(), inherited)
	f := &field{
		file: b.file, scope: scope, name: declared.GetName(), jsonName: declared.GetJsonName(), number: declared.GetNumber(),
		typeName: declared.GetTypeName(), extendee: declared.GetExtendee(), at: b.span(b.result.FieldNode(declared)),
		cardinality: own.presence, packed: own.packed, utf8: own.utf8,
		delimited: own.delimited || declared.GetType() == descriptorpb.FieldDescriptorProto_TYPE_GROUP,
	}
	b.define(f.fullName(), f.at)
	b.checkStyle(own, lowerSnake, scope, f.name, f.at)
	f.deprecation = b.deprecationOf(declared.GetOptions(), b.result.FieldNode(declared))
	if f.typeName == "" {
		f.kind = protoreflect.Kind(declared.GetType())
	}
	if own.jsonName != nil {
		f.jsonName = *own.jsonName
	}
	if own.fallback != nil {
		b.setDefault(f, own.fallback)
	}
	switch label := declared.GetLabel(); {
	case label == descriptorpb.FieldDescriptorProto_LABEL_REPEATED:
		f.cardinality = repeated
	case label == descriptorpb.FieldDescriptorProto_LABEL_REQUIRED:
		f.cardinality = required
	case declared.GetProto3Optional() || f.extendee != "":
		f.cardinality = explicit
	}
	f.statesImplicit = own.statesPresence && own.presence == implicit
	if own.statesPresence && (declared.OneofIndex != nil || f.cardinality == repeated || f.extendee != "") {
		const help = "remove features.field_presence"
		b.invalid(f.at, f.fullName()+" presence", help, "%s is in a oneof, repeated or an extension, so it cannot set its presence", f.name)
	}
	if f.fallback != nil && f.cardinality == implicit && declared.OneofIndex == nil {
		b.badOption(own.fallback, f.name, "remove the default", "%s has implicit presence, so it cannot have a default", f.name)
	}
	return f
}

func (b *builder) enum(e *descriptorpb.EnumDescriptorProto, parent *definition, inherited settings) {
	var at ast.Node = b.result.EnumNode(e)
	if node, ok := at.(*ast.EnumNode); ok {
		at = node.Name
	}
	d := b.add(parent, e.GetName(), at)
	scope, inForce := outer(d.name), b.options(e.GetOptions(), inherited)
	d.deprecation = b.deprecationOf(e.GetOptions(), b.result.EnumNode(e))
	d.isEnum, d.closed, d.reservedNames = true, inForce.closed, e.GetReservedName()
	b.setVisibility(d, parent, b.result.EnumNode(e), inForce.visibility)
	b.checkStyle(inForce, titleCase, scope, e.GetName(), d.at)
	for _, r := range e.GetReservedRange() {
		d.reservedRanges = append(d.reservedRanges, numberRange{int64(r.GetStart()), int64(r.GetEnd())})
	}
	for _, v := range e.GetValue() {
		value := enumValue{v.GetName(), v.GetNumber(), b.span(b.result.EnumValueNode(v))}
		b.define(qualify(scope, value.name), value.at) // values are siblings of their enum
		b.checkStyle(b.options(v.GetOptions(), inForce), upperSnake, scope, value.name, value.at)
		d.values = append(d.values, value)
	}
	if first := d.values[0]; !d.closed && first.number != 0 {
		b.problems = append(b.problems, b.problem(first.at, d.name+" zero", "put a value numbered 0 first", "the first value of the open enum %s is not 0", d.name))
	}
}

func (b *builder) service(declared *descriptorpb.ServiceDescriptorProto, inherited settings) {
	var at ast.Node = b.result.ServiceNode(declared)
	if node, ok := at.(*ast.ServiceNode); ok {
		at = node.Name
	}
	s := &service{name: qualify(b.pkg, declared.GetName()), at: b.span(at)}
	b.define(s.name, s.at)
	inForce := b.options(declared.GetOptions(), inherited)
	b.checkStyle(inForce, titleCase, b.pkg, declared.GetName(), s.at)
	s.deprecation = b.deprecationOf(declared.GetOptions(), b.result.ServiceNode(declared))
	for _, m := range declared.GetMethod() {
		at := b.span(b.result.MethodNode(m).GetName())
		own := b.options(m.GetOptions(), settings{idempotencyAt: at, styled: inForce.styled})
		b.checkStyle(own, titleCase, s.name, m.GetName(), at)
		rpc := method{
			name: m.GetName(), at: at, idempotency: own.idempotency, idempotencyAt: own.idempotencyAt,
			types: [2]string{m.GetInputType(), m.GetOutputType()}, streams: [2]bool{m.GetClientStreaming(), m.GetServerStreaming()},
		}
		rpc.deprecation = b.deprecationOf(m.GetOptions(), b.result.MethodNode(m))
		b.define(qualify(s.name, rpc.name), rpc.at)
		s.methods = append(s.methods, rpc)
	}
	b.services = append(b.services, s)
}
