package asyncapi

import (
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

var (
	// ownMessageKeys are the keys of a message that little else has beside a payload.
	ownMessageKeys = []string{"contentType", "schemaFormat", "messageId", "correlationId", "bindings", "traits"}
	// commonMessageKeys are its others. A $schema, an $id or a version may stand in any file.
	commonMessageKeys = []string{
		"payload", "headers", "name", "title", "summary", "description", "tags", "externalDocs", "examples",
		"deprecated", "$schema", "$id", "$comment", "version",
	}
)

// MentionsMessage is the quick look that spares most samples and settings from IsMessage.
func MentionsMessage(text []byte) bool {
	if !syntax.HasKey(text, "payload") {
		return false
	}
	return syntax.HasKey(text, "schemaFormat") || schema.MentionsKeywords(text)
}

// IsMessage reports whether a value is a Message Object. A recorded event, a fixture or a mock has a
// payload too, but there it is data, and here it is a schema.
func IsMessage(n *syntax.Node) bool {
	return DescribesPayload(n) && hasMessageKeys(n) && describesHeaders(n)
}

// MayBeMessage is IsMessage for a value that is known to be meant as a contract, so that keys of its
// own do not speak against it.
func MayBeMessage(n *syntax.Node) bool {
	return IsMessage(n) || DescribesPayload(n) && !schema.IsSurelySchema(n)
}

// IsMock reports whether a value has data for its headers, and refers to a sample for its payload.
func IsMock(tree *syntax.Tree, n *syntax.Node) bool {
	payload := n.Get("payload")
	return !describesHeaders(n) && payload.Ref() != nil && !statesFormat(n) && leadsToSample(tree, payload)
}

// leadsToSample is false of a reference that cannot be followed, so that its fault is reported.
func leadsToSample(tree *syntax.Tree, reference *syntax.Node) bool {
	target, gap := syntax.NewReader(tree).Deref(reference)
	if gap != nil || schema.ByExtension(target.File.Path) != nil {
		return false
	}
	mayBeSchema := schema.MayBeSchema(target) && !schema.IsSample(target)
	return !mayBeSchema && !describesValue(target) && !schema.SaysItIsSchema(target)
}

// describesHeaders reports whether a value has no headers, a schema for them, or one for each.
func describesHeaders(n *syntax.Node) bool {
	headers := n.Get("headers")
	isData := func(header *syntax.Node) bool { return !describesValue(header) }
	describesEach := headers.Is(syntax.Map) && !slices.ContainsFunc(headers.Members(), isData)
	return headers == nil || schema.HasOnlyKeywords(headers) || describesValue(headers) || describesEach
}

// DescribesPayload reports whether a value has a schema for its payload, whatever else it has.
func DescribesPayload(n *syntax.Node) bool {
	payload := n.Get("payload")
	return payload != nil && (statesFormat(n) || describesValue(payload))
}

func statesFormat(n *syntax.Node) bool { return strings.Contains(n.Get("schemaFormat").Scalar(), "/") }

func describesValue(n *syntax.Node) bool {
	wrapsSchema := n.Get("schemaFormat") != nil && n.Get("schema") != nil
	return wrapsSchema || schema.IsSurelySchema(n)
}

// hasMessageKeys lets a stray key pass where the others leave no doubt, so that a typo hides nothing.
func hasMessageKeys(n *syntax.Node) bool {
	own, common, stray := 0, 0, 0
	for _, key := range n.Names() {
		switch {
		case slices.Contains(ownMessageKeys, key):
			own++
		case slices.Contains(commonMessageKeys, key):
			common++
		case !strings.HasPrefix(key, "x-"):
			stray++
		}
	}
	return stray == 0 || stray == 1 && own+common >= 2 || own > 0 && own+common >= 3*stray
}
