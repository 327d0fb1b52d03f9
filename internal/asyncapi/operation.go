package asyncapi

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

func (d *document) addOperation(c *contract.Channel, at, merged *syntax.Node, action contract.Action) *contract.Operation {
	attempts, _ := strconv.Atoi(d.get(merged, "x-retry", "attempts").Scalar())
	op := &contract.Operation{
		Origin: at.KeyPlace(), Channel: c, Action: action, Settings: d.settings(merged),
		Outbox: merged.Get("x-outbox").True(), IdempotencyKey: location(merged.Get("x-idempotency-key")),
		Retry: contract.Retry{Attempts: attempts},
	}
	if backoff := d.get(merged, "x-retry", "backoff"); backoff != nil && !backoff.Is(syntax.Null) {
		op.Retry.Backoff = cmp.Or(backoff.Scalar(), string(backoff.JSON()))
	}
	operator := d.operatorOf(merged)
	if operator != "" {
		d.operators[op] = operator
	}
	d.noteProtocols(c, merged)
	d.noteUnreadBindings(merged, &c.Gaps)
	c.Operations = append(c.Operations, op)
	return op
}

func (d *document) readOperation2(c *contract.Channel, at *syntax.Node, action contract.Action) {
	n := d.mapping(at, &c.Gaps)
	if n == nil {
		return
	}
	merged, gaps := d.withTraits(n)
	c.Gaps = append(c.Gaps, gaps...)
	op := d.addOperation(c, at, merged, action)
	seen := map[*syntax.Node]bool{}
	var add func(at *syntax.Node)
	add = func(at *syntax.Node) {
		choice := d.get(at, "oneOf")
		if choice == nil {
			if message := d.addMessage(c, at); message != nil {
				op.Messages = append(op.Messages, message)
			}
		} else if !seen[choice] {
			seen[choice] = true
			for _, option := range choice.Elements() {
				add(option)
			}
		}
	}
	add(n.Get("message"))
}

func (d *document) readOperations() {
	for _, member := range d.mapping(d.root.Get("operations"), &d.service.Gaps).Members() {
		n := d.mapping(member, &d.service.Gaps)
		if n == nil {
			continue
		}
		merged, gaps := d.withTraits(n)
		action, answer := contract.Action(d.get(n, "action").Scalar()), contract.Send
		if action != contract.Send && action != contract.Receive || n.Get("channel").Ref() == nil {
			d.service.Gaps = append(d.service.Gaps, cmp.Or(n.Get("action"), n).BrokenGap())
			continue
		}
		request := d.operate(member, n, merged, action)
		if request != nil {
			request.Channel.Gaps = append(request.Channel.Gaps, gaps...)
		}
		if action == contract.Send {
			answer = contract.Receive
		}
		reply := d.follow(n.Get("reply"), &d.service.Gaps)
		var response *contract.Operation
		if reply.Get("channel") != nil {
			response = d.operate(n.Get("reply"), reply, merged, answer)
		}
		if request != nil && reply != nil {
			d.noteReply(request, response, reply)
		}
	}
}

// noteReply puts where a request is answered among its settings.
func (d *document) noteReply(request, response *contract.Operation, reply *syntax.Node) {
	if request.Settings == nil {
		request.Settings = contract.Settings{}
	}
	at := location(d.mapping(reply.Get("address"), &request.Channel.Gaps).Get("location"))
	request.Settings["reply.address"] = contract.Text{Origin: at.Origin, Value: at.Expression()}
	switch {
	case response == nil:
	case response.Channel.Address == "":
		d.requests[response.Channel] = append(d.requests[response.Channel], request.Channel)
	default:
		request.Settings["reply.channel"] = contract.Text{Origin: reply.Get("channel").Place(), Value: response.Channel.Subject()}
	}
}

// operate adds a 3.x operation, or its reply, to the channel that it names.
func (d *document) operate(at, n, merged *syntax.Node, action contract.Action) *contract.Operation {
	item := d.mapping(n.Get("channel"), &d.service.Gaps)
	if item == nil {
		return nil
	}
	c := d.channels[item]
	if c == nil {
		if ref := n.Get("channel").Ref(); ref != nil && strings.HasPrefix(ref.Text, "#") && n.File == d.root.File && n.Parent.Parent == d.root {
			d.invalid(ref, "channel", "list the channel under channels, and refer to it there", "%q is not one of the document's channels", ref.Text)
		}
		c = d.readChannel(item, item)
	}
	op := d.addOperation(c, at, merged, action)
	listed := d.get(n, "messages")
	if listed == nil {
		op.Messages = c.Messages
	}
	for _, entry := range listed.Elements() {
		if message := d.addMessage(c, entry); message != nil {
			op.Messages = append(op.Messages, message)
		}
	}
	return op
}
