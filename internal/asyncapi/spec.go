package asyncapi

import (
	"regexp"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// The structure of AsyncAPI 2.0 to 3.1. Bindings and security schemes have files of their own.

func formatted(what, format string) form {
	return textThat(what, func(text string) bool { return schema.HasFormat(format, text) })
}

func isExpression(text string) bool {
	_, ok := contract.ParseLocation(text)
	return ok
}

var (
	uri        = formatted("an absolute URL", "uri")
	expression = textThat("a runtime expression such as $message.header#/correlationId", isExpression)

	externalDocs = objectOf("an externalDocs object", fields{"description": optional(prose), "url": required(uri)})
	tag          = objectOf("a tag", fields{"name": required(text), "description": optional(prose), "externalDocs": optional(externalDocs)}, described("the tag"))

	correlationID = objectOf("a correlation ID", fields{"description": optional(prose), "location": required(expression)})
)

func tags(d *document, n *syntax.Node) {
	listOf(tag)(d, n)
	checkTagsDiffer(d, n)
}

func anySchema(d *document, n *syntax.Node) { d.schema(n, "") }

// documentation is the fields with which most objects describe themselves.
func documentation() fields {
	return fields{
		"title": optional(text).in3(), "summary": optional(text), "description": optional(prose),
		"tags": optional(tags), "externalDocs": optional(externalDocs),
	}
}

func infoForm() form {
	return objectOf("info", fields{
		"title": required(text), "version": required(label), "description": optional(prose), "termsOfService": optional(uri),
		"contact": optional(objectOf("a contact", fields{"name": optional(text), "url": optional(uri), "email": optional(formatted("an e-mail address", "email"))})),
		"license": optional(objectOf("a licence", fields{"name": required(text), "url": optional(uri)})),
		"tags":    optional(tags).in3(), "externalDocs": optional(externalDocs).in3(),
	}, checkInfoHygiene)
}

func serverForms() (server, variable form) {
	variable = objectOf("a server variable", fields{
		"enum": optional(listOf(text)), "default": optional(text), "description": optional(prose), "examples": optional(listOf(text)),
	}, checkVariableDefault)
	return objectOf("a server", documentation().with(fields{
		"url": required(text).in2(), "host": required(text).in3(), "pathname": optional(text).in3(),
		"protocol": required(text), "protocolVersion": optional(label), "variables": optional(mapOf(nil, variable)),
		"security": optional(security), "bindings": optional(serverBindings),
		"summary": optional(text).in3(), "tags": optional(tags).from(v25), "externalDocs": optional(externalDocs).in3(),
	}), checkServerVariables), variable
}

func messageForms() (message, trait form) {
	example := (&object{name: "an example", fields: fields{
		"name": optional(text), "summary": optional(text), "headers": optional(exampleHeaders), "payload": optional(anything),
	}}).form()
	shared := documentation().with(fields{
		"messageId": optional(text).from(v24).in2(), "name": optional(text), "title": optional(text), "deprecated": optional(boolean),
		"headers": optional(headers), "correlationId": optional(correlationID), "schemaFormat": optional(text).in2(),
		"contentType": optional(text), "bindings": optional(messageBindings), "examples": optional(listOf(example)),
	})
	trait = objectOf("a message trait", shared)
	return objectOf("a message", shared.with(fields{"payload": optional(payload), "traits": optional(listOf(trait))}), checkMessage), trait
}

func operationForms(message, channel form) (operation, trait, reply, replyAddress form) {
	shared := documentation().with(fields{
		"operationId": optional(text).in2(), "security": optional(security).from(v24), "bindings": optional(operationBindings),
	})
	trait = objectOf("an operation trait", shared)
	messages := optional(listOf(reference(message)))
	replyAddress = objectOf("a reply address", fields{"description": optional(prose), "location": required(expression)})
	reply = objectOf("a reply", fields{"address": optional(replyAddress), "channel": optional(reference(channel)), "messages": messages}, checkReply)
	operation = objectOf("an operation", shared.with(fields{
		"traits": optional(listOf(trait)), "message": optional(messageChoice(message)).in2(),
		"action": required(oneOf("send", "receive")).in3(), "channel": required(reference(channel)).in3(),
		"messages": messages.in3(), "reply": optional(reply).in3(),
	}), checkOperation)
	return operation, trait, reply, replyAddress
}

// messageChoice is a 2.x message, or a oneOf of them.
func messageChoice(message form) form {
	several := objectOf("a choice of messages", fields{"oneOf": required(listOf(func(d *document, n *syntax.Node) {
		if target, _ := d.Deref(n); target.Get("oneOf") != nil {
			d.invalid(target.Get("oneOf"), "nested", "list its messages in the outer oneOf", "a oneOf of messages cannot hold another")
		} else {
			message(d, n)
		}
	}))})
	return func(d *document, n *syntax.Node) {
		if target, _ := d.Deref(n); target.Get("oneOf") != nil {
			several(d, n)
		} else {
			message(d, n)
		}
	}
}

var specification = sync.OnceValue(func() form {
	nameKeys := regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)
	server, serverVariable := serverForms()
	message, messageTrait := messageForms()
	parameter := objectOf("a parameter", fields{
		"description": optional(prose), "location": optional(expression), "schema": optional(anySchema).in2(),
		"enum": optional(listOf(text)).in3(), "default": optional(text).in3(), "examples": optional(listOf(text)).in3(),
	}, described("the parameter"), checkVariableDefault)

	var channel form
	operation, operationTrait, reply, replyAddress := operationForms(message, func(d *document, n *syntax.Node) { channel(d, n) })
	channelObject := objectOf("a channel", documentation().with(fields{
		"address": optional(address).in3(), "messages": optional(mapOf(nil, message)).in3(),
		"publish": optional(operation).in2(), "subscribe": optional(operation).in2(), "deprecated": optional(boolean).in2(),
		"servers": optional(listOf(byMajor(text, reference(server)))).from(v22), "parameters": optional(mapOf(nameKeys, parameter)),
		"bindings": optional(channelBindings), "summary": optional(text).in3(), "tags": optional(tags).in3(),
		"externalDocs": optional(externalDocs).in3(),
	}))
	channel = func(d *document, n *syntax.Node) {
		if item, _ := d.channelItem(n); item != nil {
			channelObject(d, item)
		}
	}

	kinds := fields{
		"schemas": optional(anySchema), "messages": optional(message), "securitySchemes": optional(securityScheme),
		"parameters": optional(parameter), "correlationIds": optional(correlationID),
		"operationTraits": optional(operationTrait), "messageTraits": optional(messageTrait),
		"serverBindings": optional(serverBindings), "channelBindings": optional(channelBindings),
		"operationBindings": optional(operationBindings), "messageBindings": optional(messageBindings),
		"servers": optional(server).from(v23), "channels": optional(channel).from(v23), "serverVariables": optional(serverVariable).from(v24),
		"operations": optional(operation).in3(), "replies": optional(reply).in3(), "replyAddresses": optional(replyAddress).in3(),
		"externalDocs": optional(externalDocs).in3(), "tags": optional(tag).in3(),
	}
	for name, kind := range kinds {
		kind.form = mapOf(nil, kind.form) // generators put $ and more into these keys, and no tool minds
		kinds[name] = kind
	}

	root := fields{
		"asyncapi": required(anything), "id": optional(uri), "info": required(infoForm()), "servers": optional(mapOf(nameKeys, server)),
		"defaultContentType": optional(text), "channels": optional(mapOf(nil, channel)), "operations": optional(mapOf(nil, operation)).in3(),
		"components": optional(objectOf("components", kinds)), "tags": optional(tags).in2(), "externalDocs": optional(externalDocs).in2(),
		"$schema": optional(text), // editors ask for it
	}
	return byMajor(
		objectOf("an AsyncAPI document", root.with(fields{"channels": required(mapOf(nil, channel))})),
		objectOf("an AsyncAPI document", root))
})

func address(d *document, n *syntax.Node) {
	if !n.Is(syntax.Null) {
		text(d, n)
	}
}
