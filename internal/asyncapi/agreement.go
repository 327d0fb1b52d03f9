package asyncapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/suggest"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// The checks that a grammar cannot make, because one part must agree with another.

func checkTagsDiffer(d *document, list *syntax.Node) {
	seen := map[string]bool{}
	for _, entry := range d.get(list).Elements() {
		name := d.get(entry, "name").Scalar()
		if seen[name] && name != "" {
			d.invalid(entry, "tag", "remove one", "the tag %q is listed twice", name)
		}
		seen[name] = true
	}
}

// variablesOf returns the names in a template. In 2.x it follows RFC 6570, which has operators.
func (d *document) variablesOf(template string) (names []string) {
	contract.ExpandAddress(template, func(name string) string {
		if d.version < v30 {
			name = strings.TrimSuffix(strings.TrimLeft(name, "+./;"), "*")
		}
		names = append(names, name)
		return ""
	})
	return names
}

// checkTemplate checks that each {name} of a template is declared, and returns the declarations
// that it does not use.
func (d *document) checkTemplate(template string, at, declared *syntax.Node, what string) (unused []*syntax.Node) {
	used := d.variablesOf(template)
	for _, name := range used {
		if name == "" {
			d.invalid(at, "template", "name the "+what, "%q has an empty {}", template)
		} else if declared.Get(name) == nil {
			d.invalid(at, "template "+name, cmp.Or(suggest.DidYouMean(name, declared.Names()), "declare it under "+what+"s"),
				"the %s {%s} is not declared", what, name)
		}
	}
	for _, member := range declared.Members() {
		if !slices.ContainsFunc(used, func(name string) bool {
			return name == member.Name || declared.Get(name) == nil && suggest.Closest(name, []string{member.Name}) != ""
		}) {
			unused = append(unused, member)
		}
	}
	return unused
}

func checkServerVariables(d *document, server *syntax.Node) {
	if at := cmp.Or(d.get(server, "url"), d.get(server, "host")); at.Is(syntax.String) {
		for _, variable := range d.checkTemplate(at.Text+d.get(server, "pathname").Scalar(), at, d.get(server, "variables"), "variable") {
			d.undocumented(variable, "unused", "the server's address does not use this variable") // which the specification allows
		}
		d.checkHostHygiene(at)
	}
}

func checkVariableDefault(d *document, variable *syntax.Node) {
	values, fallback := variable.Get("enum").Scalars(), variable.Get("default")
	if len(values) > 0 && fallback.Is(syntax.String) && !slices.Contains(values, fallback.Text) {
		d.invalid(fallback, "value", suggest.Among(fallback.Text, values), "the default %q is not in enum", fallback.Text)
	}
}

// checkAddress takes the address as written, which a Kafka binding's topic may override.
func (d *document) checkAddress(address string, at, item *syntax.Node) {
	parameters := d.get(item, "parameters")
	if address == "" && len(parameters.Members()) > 0 {
		d.invalid(parameters, "template", "remove them, or give the address", "a channel without an address has no parameters")
		return
	}
	if parameters == nil && item.Get("parameters") != nil {
		return // they could not be read
	}
	for _, parameter := range d.checkTemplate(address, at, parameters, "parameter") {
		d.invalid(parameter, "template", "use it or remove it", "the parameter %q is not used in %q", parameter.Name, address)
	}
	// A # is a wildcard where it is MQTT's last level, or any word of AMQP.
	if slices.ContainsFunc(strings.Split(strings.TrimSuffix(address, "/#"), "."), func(word string) bool {
		return word != "#" && strings.ContainsAny(word, "?#")
	}) {
		d.invalid(at, "address", "describe them in bindings", "the address %q has a query or a fragment", address)
	}
}

func exampleHeaders(d *document, n *syntax.Node) {
	if n = d.sample(n); !n.Is(syntax.Map) {
		d.expect(n, syntax.Map)
	}
}

func payload(d *document, n *syntax.Node) {
	if ref := n.Ref(); ref != nil && strings.HasPrefix(ref.Text, "#/components/messages/") && strings.Count(ref.Text, "/") == 3 {
		d.invalid(ref, "payload", "refer to a schema, such as "+ref.Text+"/payload", "%q is a message, not a schema", ref.Text)
	}
	if d.version < v30 && isWrapper(d.compiler.Target(n)) {
		d.invalid(n, "wrapper", "make the schema itself the payload, and put schemaFormat beside that",
			"a payload wraps its schema only from AsyncAPI 3 on")
	}
}

func headers(d *document, n *syntax.Node) {
	if shape := d.schema(n, "").Shape(); shape.Types&contract.Object == 0 {
		d.invalid(n, "headers", "give them type: object", "headers must be an object, not %s", shape.Types)
	}
}

func (d *document) checkUnique(id *syntax.Node, owner *syntax.Node) {
	if !id.Is(syntax.String) {
		return
	}
	key := [2]string{id.Name, id.Text}
	if first := d.ids[key]; first != nil && first != owner {
		d.invalid(id, "unique", "give each its own", "the %s %q is used twice", id.Name, id.Text)
	}
	d.ids[key] = owner
}

func checkMessage(d *document, n *syntax.Node) {
	merged, _ := d.withTraits(n)
	message := d.message(n)
	if message.ContentType.Value == "" {
		d.undocumented(n, "contentType", "the message has no contentType, and the document no defaultContentType")
	}
	for _, example := range d.get(merged, "examples").Elements() {
		for _, part := range []contract.Part{contract.Headers, contract.Payload} {
			sample := d.sample(d.get(example).Get(string(part)))
			if sample == nil || message.Schema(part) == nil {
				continue
			}
			if violations := message.Schema(part).Validate(sample.Value()); len(violations) > 0 {
				at := deepest(sample, violations[0].Path)
				d.ReportWithHelp(at.Problem(contract.InvalidSchema, "example", "the example does not fit the %s schema: %s", part, violations[0].Describe()),
					"correct the example or the schema")
			}
		}
	}
	d.checkLocation(merged.Get("x-partition-key"))
}

func deepest(n *syntax.Node, path []string) *syntax.Node {
	for _, step := range path {
		if n.Get(step) == nil {
			break
		}
		n = n.Get(step)
	}
	return n
}

func (d *document) checkLocation(n *syntax.Node) {
	if n != nil {
		expression(d, n)
	}
}

func checkOperation(d *document, n *syntax.Node) {
	merged, _ := d.withTraits(n)
	if d.version < v30 {
		d.checkUnique(merged.Get("operationId"), n)
	}
	if merged.Get("description") == nil && merged.Get("summary") == nil {
		d.undocumented(n, "description", "the operation has no description")
	}
	d.checkLocation(merged.Get("x-idempotency-key"))
	d.checkMessagesBelong(n)
}

func checkReply(d *document, reply *syntax.Node) {
	if address := d.get(reply, "channel", "address"); reply.Get("address") != nil && address.Is(syntax.String) {
		d.invalid(reply.Get("address"), "reply", "make the channel's address null", "a reply with an address needs a channel without one")
	}
	if listed := reply.Get("messages"); len(listed.Elements()) > 0 && reply.Get("channel") == nil {
		d.invalid(listed, "reply", "name the channel that has them", "a reply with messages needs a channel")
	}
	d.checkMessagesBelong(reply)
}

// checkMessagesBelong checks that a 3.x operation or reply takes its messages from its channel.
func (d *document) checkMessagesBelong(n *syntax.Node) {
	channel, listed := d.get(n, "channel"), d.get(n, "messages").Elements()
	if !channel.Is(syntax.Map) || len(listed) == 0 {
		return
	}
	own := map[*syntax.Node]bool{}
	for _, member := range d.get(channel, "messages").Members() {
		own[d.get(member)] = true
	}
	for _, entry := range listed {
		if target := d.get(entry); target != nil && entry.Ref() != nil && (!own[target] || strings.HasPrefix(entry.Ref().Text, "#/components/messages/")) {
			d.invalid(entry.Ref(), "message", "list it under the channel's messages, and refer to it there",
				"%q is not one of the messages of this operation's channel", entry.Ref().Text)
		}
	}
}
