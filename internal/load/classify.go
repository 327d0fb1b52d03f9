package load

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/asyncapi"
	"github.com/contract-gate/contract-gate/internal/filename"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

type kind uint8

const (
	notAContract kind = iota
	asyncAPIDocument
	restDocument
	schemaFile
	// messageFile holds one message of AsyncAPI, and nothing around it.
	messageFile
	// fragment is a piece of a document that cannot be read.
	fragment
)

// MayBeContract reports whether the search looks into a file of some name.
func MayBeContract(name string) bool { return HasContractExtension(name) || filename.IsBare(name) }

// HasContractExtension reports whether a file has the extension of some kind of contract.
func HasContractExtension(name string) bool {
	return syntax.HasValueExtension(name) || schema.ByExtension(name) != nil
}

// MayBeListed reports whether a `contracts` glob could make a contract of a file of any name, or a
// $ref a piece of one.
func MayBeListed(file *syntax.File) bool {
	root, _ := file.Parse()
	if root.Is(syntax.Map) {
		return true
	}
	return !filename.IsOtherKind(file.Path) && (file.StartsLikeJSON() || mentionsContract(file.Source.Text))
}

// kindByName returns what a file's name alone says that it is.
func kindByName(name string) kind {
	name = strings.ToLower(name)
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	switch {
	case schema.ByExtension(name) != nil || strings.HasSuffix(stem, ".schema"):
		return schemaFile
	case stem == "asyncapi" || strings.HasSuffix(stem, ".asyncapi"):
		return asyncAPIDocument
	}
	return notAContract
}

func inSchemasFolder(name string) bool { return strings.Contains("/"+name, "/schemas/") }

func namedLikeContract(name string) bool {
	return kindByName(name) != notAContract || inSchemasFolder(name)
}

// mentionsContract is the quick look that spares most YAML and JSON files from being parsed.
func mentionsContract(text []byte) bool {
	return syntax.HasKey(text, "asyncapi") || syntax.HasKey(text, "openapi") || syntax.HasKey(text, "swagger") ||
		schema.MentionsSchema(text) || asyncapi.MentionsMessage(text)
}

// mayBeValue is the quick look that spares binaries and scripts from being parsed.
func mayBeValue(text []byte) bool {
	return !bytes.HasPrefix(text, []byte("#!")) && bytes.IndexByte(text, 0) < 0 && bytes.IndexByte(text, ':') >= 0
}

func classify(tree *syntax.Tree, c *candidate) (kind, *contract.Language) {
	if language := schema.ByExtension(c.path); language != nil {
		return schemaFile, language
	}
	root, err := c.file.Parse()
	switch {
	case err == nil:
		return classifyValue(tree, c, root), schema.Default
	case c.guessed:
		return classifyGuessed(c), schema.Default
	}
	return classifyText(c), schema.Default
}

var (
	statesVersion    = regexp.MustCompile(`(?m)(^|^\s*"|\{\s*")asyncapi["']?\s*:\s*["']?\d`)
	statesOpenAPI    = regexp.MustCompile(`(?m)(^|^\s*"|\{\s*")(openapi|swagger)["']?\s*:\s*["']?[23]\.\d`)
	statesPayload    = regexp.MustCompile(`(?m)^payload:`)
	statesEncoding   = regexp.MustCompile(`(?m)^(contentType|schemaFormat):`)
	startsAsContract = regexp.MustCompile(`^(\s*(#.*|---)\r?\n)*\s*(asyncapi|\$schema|\$id):`)
)

// classifyGuessed is for a file that does not parse, and whose name does not say that it should. It
// may be prose or a template that only quotes a contract, so it must start as one.
func classifyGuessed(c *candidate) kind {
	if !filename.IsBare(c.path) || !c.file.StartsLikeJSON() && !startsAsContract.Match(c.file.Source.Text) {
		return notAContract
	}
	unlisted := *c
	unlisted.listed = false
	return classifyText(&unlisted)
}

// isBrokenMessage is asyncapi.IsMessage for a file that does not parse.
func isBrokenMessage(file *syntax.File) bool {
	text := file.Source.Text
	isTemplate := bytes.Contains(text, []byte("{{"))
	if isTemplate || !asyncapi.MentionsMessage(text) {
		return false
	}
	recovered, salvaged := syntax.Salvage(file)
	if !salvaged {
		return file.Mentions("properties") && statesPayload.Match(text) && statesEncoding.Match(text)
	}
	root, _ := syntax.NewFile(file.Path, file.Path, recovered).Parse()
	return asyncapi.IsMessage(root)
}

// classifyText is for a file that does not parse.
func classifyText(c *candidate) kind {
	file, byName := c.file, kindByName(c.path)
	switch {
	case byName == asyncAPIDocument || statesVersion.Match(file.Source.Text):
		return asyncAPIDocument
	case byName == schemaFile || c.named && !file.Mentions("channels") && file.Mentions("type"):
		return schemaFile
	case schema.StatesMetaSchema(file.Source.Text) && !file.Mentions("openapi") && !file.Mentions("apiVersion"):
		return schemaFile
	case isBrokenMessage(file):
		return messageFile
	case c.named || c.listed:
		return asyncAPIDocument
	case statesOpenAPI.Match(file.Source.Text):
		return restDocument
	case inSchemasFolder(c.path) && (file.Mentions("properties") || file.Mentions("$schema") || file.IsLFSPointer()):
		return schemaFile
	}
	return notAContract
}

func classifyValue(tree *syntax.Tree, c *candidate, root *syntax.Node) kind {
	byName := kindByName(c.path)
	version := root.Get("asyncapi")
	isNumber := version.Scalar() != "" && '0' <= version.Text[0] && version.Text[0] <= '9'
	switch {
	case version != nil && (isNumber || hasAny(root, "info", "channels")):
		return asyncAPIDocument
	case hasAny(root, "openapi", "swagger") && hasAny(root, "info", "paths", "webhooks"):
		return restDocument
	case schema.SaysItIsSchema(root) && schema.MayBeSchema(root):
		return schemaFile
	case asyncapi.IsMessage(root): // whatever its $schema says, its top constrains nothing
		return messageFile
	case (c.expected() || schema.SaysItIsSchema(root)) && asyncapi.MayBeMessage(root) && !asyncapi.IsMock(tree, root):
		return messageFile
	case c.named && asyncapi.DescribesPayload(root) && !schema.MayBeSchema(root):
		return messageFile
	case byName == schemaFile || schema.SaysItIsSchema(root):
		return schemaFile
	case (c.named || byName == asyncAPIDocument) && hasAny(root, "info", "channels", "asyncapi") && !hasAny(root, "type", "properties"):
		return asyncAPIDocument // it lacks its version, which is reported
	case !c.named && schema.IsSample(root):
		return notAContract
	case c.named || c.listed && (schema.MayBeSchema(root) || schema.Claimed(root)):
		return schemaFile
	case inSchemasFolder(c.path) && (schema.LooksLikeSchema(root) || schema.Claimed(root)):
		return schemaFile
	}
	return notAContract
}

// doubtAbout says why a file that is no contract may have been meant as one, or returns "".
func doubtAbout(tree *syntax.Tree, file *syntax.File) string {
	root, _ := file.Parse()
	switch {
	case asyncapi.IsMock(tree, root):
		return "its headers are data and its payload refers to a sample, as in a mock: " +
			"point the `$ref` at a schema if it is a message"
	case asyncapi.DescribesPayload(root):
		return "its payload is a schema, but its headers or its other keys are not those of an AsyncAPI message: " +
			"start its own keys with `x-`, or list it under `contracts`"
	case schema.HasID(root) && schema.MayBeSchema(root):
		return "it has an `$id`, but may as well be data: give it a `$schema` if it is a schema"
	}
	return ""
}

func hasAny(root *syntax.Node, keys ...string) bool {
	return slices.ContainsFunc(root.Members(), func(member *syntax.Node) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, member.Name) })
	})
}
