package avro

import (
	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// compileMessage takes a protocol's message for a record of its request, its response and its
// errors, which Avro resolves as it does any other types.
func (c *compiler) compileMessage(n, protocol *syntax.Node) *avroType {
	namespace := namespaceAround(n, "")
	request, gap := c.need(n, "a message", "request", syntax.List)
	if gap != nil {
		return c.unread(n, gap)
	}
	response, gap := c.need(n, "a message", "response")
	if gap != nil {
		return c.unread(n, gap)
	}
	name := messageName(n, protocol)
	parameters := &avroType{at: request, kind: recordKind, name: name + ".request", anonymous: true}
	c.compileEntries(parameters, request, namespace)
	result := c.compile(response, namespace)
	t := &avroType{at: n, kind: recordKind, name: name, oneWay: n.Get("one-way").True(), fields: []*field{
		partOfMessage("request", request, parameters),
		partOfMessage("response", response, result),
		c.compileErrors(n, namespace),
	}}
	t.protocol = protocol.Get("protocol")
	if t.oneWay && result.kind != nullKind {
		c.report(n.Get("one-way"), "let it return nothing", "the one-way message %q cannot have a response", n.Name)
	}
	return t
}

func messageName(n, protocol *syntax.Node) string { return protocolName(protocol) + "." + n.Name }

// compileErrors returns what a message can throw. Any can fail with a string.
func (c *compiler) compileErrors(message *syntax.Node, namespace string) *field {
	stated := message.Get("errors")
	at := stated
	if stated == nil {
		at = message
	} else if !stated.Is(syntax.List) {
		return partOfMessage("errors", at, c.fail(at, "correct it", `"errors" must be a list, not %s`, at.Kind))
	}
	union := &avroType{at: at, kind: unionKind, branches: []*avroType{{at: at.Null(), kind: stringKind}}}
	if stated != nil {
		union.branches = append(union.branches, c.compileUnion(stated, namespace).branches...)
	}
	return partOfMessage("errors", at, union)
}

// partOfMessage returns a field whose name and type are both at one node.
func partOfMessage(name string, at *syntax.Node, of *avroType) *field {
	members := []*syntax.Node{at.As(&syntax.Node{Name: "name"}), at.As(&syntax.Node{Name: "type"})}
	return &field{at: at.With(members), name: name, of: of}
}

// noteMessageRename gives all the messages of a renamed protocol the same change, so that it is
// reported once.
func (c *comparison) noteMessageRename(messages contract.Pair[*avroType], s spot) {
	was, now := messages[contract.Old].name, messages[contract.New].name
	if shortName(was) != shortName(now) {
		change := s.change(contract.TypeRenamed, was, now, "message %s was renamed to %s", was, now)
		change.SetBothWays(contract.Breaks, "its callers get an error")
		c.add(change)
		return
	}
	was, now = namespaceOf(was), namespaceOf(now)
	s.element, s.at = was, contract.Both(messages, func(t *avroType) *syntax.Node { return t.protocol })
	change := s.change(contract.TypeRenamed, was, now, "protocol %s was renamed to %s", was, now)
	change.Forward.Reason = "generated code goes by the protocol's name"
	c.add(change)
}

func (c *comparison) noteOneWay(messages contract.Pair[*avroType], s spot) {
	words := contract.Both(messages, func(t *avroType) string {
		if t.oneWay {
			return "one-way"
		}
		return "answered"
	})
	was, now := words[contract.Old], words[contract.New]
	change := s.change(contract.RPCChanged, was, now, "message %s changed from %s to %s", s.element, was, now)
	change.SetBothWays(contract.Breaks, "the two ends disagree on whether there is a response")
	c.add(change)
}
