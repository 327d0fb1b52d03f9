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
// own do not speak against it. A mock has data for its headers, and refers to a sample.
func MayBeMessage(n *syntax.Node) bool {
	isMock := !describesHeaders(n) && n.Get("payload").Ref() != nil
	return IsMessage(n) || DescribesPayload(n) && !isMock && !schema.IsSurelySchema(n)
}

// describesHeaders reports whether a value has no headers, or a schema for them.
func describesHeaders(n *syntax.Node) bool {
	headers := n.Get("headers")
	return headers == nil || schema.HasOnlyKeywords(headers) || describesValue(headers)
}

// DescribesPayload reports whether a value has a schema for its payload, whatever else it has.
func DescribesPayload(n *syntax.Node) bool {
	payload := n.Get("payload")
	statesFormat := strings.Contains(n.Get("schemaFormat").Scalar(), "/")
	return payload != nil && (statesFormat || describesValue(payload))
}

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
