package protobuf

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile/ast"
	"github.com/bufbuild/protocompile/reporter"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

const (
	edition2023 = descriptorpb.Edition_EDITION_2023
	edition2024 = descriptorpb.Edition_EDITION_2024
)

var laterEdition = regexp.MustCompile(`(?m)^\s*edition\s*=\s*["'](20(?:2[5-9]|[3-9]\d))["']`)

// editionOf returns the edition of a file, which its descriptor lacks from 2024 on.
func editionOf(tree *ast.FileNode) descriptorpb.Edition {
	switch {
	case tree.Edition != nil:
		return descriptorpb.Edition(descriptorpb.Edition_value["EDITION_"+tree.Edition.Edition.AsString()])
	case tree.Syntax != nil && tree.Syntax.Syntax.AsString() == "proto3":
		return descriptorpb.Edition_EDITION_PROTO3
	}
	return descriptorpb.Edition_EDITION_PROTO2
}

func editionName(edition descriptorpb.Edition) string {
	return "edition " + strings.TrimPrefix(edition.String(), "EDITION_")
}

// refusesEdition2024 reports whether an error is protocompile's refusal of that edition. It reads
// the syntax and builds the descriptor all the same; only its linker, which is not used, cannot go on.
func refusesEdition2024(tree *ast.FileNode, err reporter.ErrorWithPos) bool {
	if editionOf(tree) != edition2024 {
		return false
	}
	return err.GetPosition().Offset == tree.NodeInfo(tree.Edition.Edition).Start().Offset
}

// addImport reads an import, and reports what edition 2024 forbids of it.
func (b *builder) addImport(n *ast.ImportNode) {
	var modifier string
	if n.Modifier != nil {
		modifier = n.Modifier.Val
	}
	next := fileImport{path: n.Name.AsString(), at: b.span(n)}
	next.public, next.optionsOnly = modifier == "public", modifier == "option"
	subject := b.pkg + " import " + next.path
	switch {
	case modifier == "weak" && b.edition >= edition2024:
		b.invalid(next.at, subject, "write `import option`", "edition 2024 has no weak imports")
	case !next.optionsOnly && len(b.imports) > 0 && b.imports[len(b.imports)-1].optionsOnly:
		b.invalid(next.at, subject, "move it up", "the import %q comes after an `import option`", next.path)
	}
	b.imports = append(b.imports, next)
}

// droppedOptions holds the first edition that lacks an option, and what replaces it.
var droppedOptions = map[string]struct {
	since     descriptorpb.Edition
	successor string
}{
	"java_string_check_utf8": {edition2023, "features.(pb.java).utf8_validation"},
	"java_multiple_files":    {edition2024, "features.(pb.java).nest_in_file_class"},
	"ctype":                  {edition2024, "features.(pb.cpp).string_type"},
}

func (b *builder) checkNotDropped(option *descriptorpb.UninterpretedOption, name string) {
	if b.edition < edition2023 {
		return
	}
	dropped, found := droppedOptions[name]
	if found && b.edition >= dropped.since {
		help := "remove it, or use " + dropped.successor
		b.badOption(option, name, help, "%s has no option %s", editionName(b.edition), name)
	}
}

var featureTargets = map[protoreflect.Name]descriptorpb.FieldOptions_OptionTargetType{
	"FileOptions":      descriptorpb.FieldOptions_TARGET_TYPE_FILE,
	"MessageOptions":   descriptorpb.FieldOptions_TARGET_TYPE_MESSAGE,
	"FieldOptions":     descriptorpb.FieldOptions_TARGET_TYPE_FIELD,
	"OneofOptions":     descriptorpb.FieldOptions_TARGET_TYPE_ONEOF,
	"EnumOptions":      descriptorpb.FieldOptions_TARGET_TYPE_ENUM,
	"EnumValueOptions": descriptorpb.FieldOptions_TARGET_TYPE_ENUM_ENTRY,
	"ServiceOptions":   descriptorpb.FieldOptions_TARGET_TYPE_SERVICE,
	"MethodOptions":    descriptorpb.FieldOptions_TARGET_TYPE_METHOD,
}

// checkFeatureUse holds a feature to the editions and elements that descriptor.proto gives it.
func (b *builder) checkFeatureUse(
	option *descriptorpb.UninterpretedOption, feature protoreflect.FieldDescriptor, in optionList,
) {
	name := string(feature.Name())
	declared, _ := feature.Options().(*descriptorpb.FieldOptions)
	since := declared.GetFeatureSupport().GetEditionIntroduced()
	switch {
	case b.edition < since:
		b.badOption(option, name, "remove it", "the feature %s needs %s", name, editionName(since))
	case !slices.Contains(declared.GetTargets(), featureTargets[in.ProtoReflect().Descriptor().Name()]):
		b.badOption(option, name, "set it for the whole file", "the feature %s cannot be set here", name)
	}
}

// visibility is the feature default_symbol_visibility.
type visibility uint8

const (
	exportAll visibility = iota
	exportTopLevel
	localAll
	strictlyLocal
)

var visibilities = map[string]visibility{
	"EXPORT_TOP_LEVEL": exportTopLevel,
	"LOCAL_ALL":        localAll,
	"STRICT":           strictlyLocal,
}

// keywordOf returns the `export` or `local` of a message or an enum, or "".
func keywordOf(declaration ast.Node) string {
	var keyword *ast.KeywordNode
	switch n := declaration.(type) {
	case *ast.MessageNode:
		keyword = n.Visibility
	case *ast.EnumNode:
		keyword = n.Visibility
	}
	if keyword == nil {
		return ""
	}
	return keyword.Val
}

// setVisibility works out whether other files may name a type. Its parent is nil at the top level.
func (b *builder) setVisibility(d, parent *definition, declaration ast.Node, byDefault visibility) {
	keyword := keywordOf(declaration)
	switch {
	case keyword != "":
		d.local = keyword == "local"
	case parent == nil:
		d.local = byDefault >= localAll
	default:
		d.local = byDefault >= exportTopLevel
	}
	if d.local || parent == nil || byDefault != strictlyLocal {
		return
	}
	const lastNumber = 1<<29 - 1
	isNamespace := parent.local && outer(parent.name) == b.pkg && covers(parent.reservedRanges, numberRange{1, lastNumber})
	if !d.isEnum || !isNamespace {
		const format = "the nested %s %s cannot be exported under STRICT visibility"
		b.invalid(d.at, d.name+" export", "move it to the top level", format, d.word(), d.name)
	}
}

// nameStyle is a way to write names that edition 2024 insists on. In each, a letter follows an
// underscore, so that no two names become one in generated code.
type nameStyle struct {
	name    string
	pattern *regexp.Regexp
}

var (
	titleCase  = nameStyle{"TitleCase", regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)}
	lowerSnake = nameStyle{"lower_snake_case", regexp.MustCompile(`^[a-z]([a-z0-9.]|_[a-z])*$`)}
	upperSnake = nameStyle{"UPPER_SNAKE_CASE", regexp.MustCompile(`^[A-Z]([A-Z0-9]|_[A-Z])*$`)}
)

func (b *builder) checkStyle(inForce settings, style nameStyle, scope, name string, at span) {
	if !inForce.styled || name == "" || style.pattern.MatchString(name) {
		return
	}
	const help = "keep the name with `option features.enforce_naming_style = STYLE_LEGACY;`"
	const format = "edition 2024 wants %q in %s, with a letter after each underscore"
	b.invalid(at, qualify(scope, name)+" style", help, format, name, style.name)
}
