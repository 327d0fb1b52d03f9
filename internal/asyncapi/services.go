package asyncapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// operatorOf returns the service that an operation's x-service names, or "" for the document's own.
func (d *document) operatorOf(operation *syntax.Node) string {
	stated := d.get(operation, "x-service")
	if stated == nil {
		return ""
	}
	const help = "write the name of one service, such as x-service: billing"
	name := strings.TrimSpace(stated.Scalar())
	switch {
	case !stated.Is(syntax.String):
		d.invalid(stated, "type", help, `"x-service" must be a string, not %s`, stated.Kind)
	case name == "":
		d.invalid(stated, "value", help, `"x-service" names no service`)
	case name != d.service.Name:
		return name
	}
	return ""
}

// divideChannels gives each service that operates on a channel its own view of it. It must wait
// for the destinations, which are the same for all of them.
func (d *document) divideChannels() {
	if len(d.operators) == 0 {
		return
	}
	var views []*contract.Channel
	for _, c := range d.service.Channels {
		views = append(views, d.viewsOf(c)...)
	}
	d.service.Channels = views
}

func (d *document) viewsOf(c *contract.Channel) (views []*contract.Channel) {
	if len(c.Operations) == 0 {
		return []*contract.Channel{c}
	}
	byOperator := map[string]*contract.Channel{}
	carried := map[*contract.Message]bool{}
	var sender *contract.Channel
	for _, op := range c.Operations {
		operator := d.operators[op]
		view := byOperator[operator]
		if view == nil {
			view = new(*c)
			view.Operator, view.Operations = operator, nil
			byOperator[operator] = view
			views = append(views, view)
		}
		op.Channel = view
		view.Operations = append(view.Operations, op)
		if sender == nil && op.Action == contract.Send {
			sender = view
		}
		for _, m := range op.Messages {
			carried[m] = true
		}
	}
	// A message that no operation carries is still promised, so the topic's owner keeps it.
	owner := cmp.Or(sender, views[0])
	for _, view := range views {
		own := map[*contract.Message]bool{}
		for _, op := range view.Operations {
			for _, m := range op.Messages {
				own[m] = true
			}
		}
		view.Messages = slices.DeleteFunc(slices.Clone(c.Messages), func(m *contract.Message) bool {
			return !own[m] && (carried[m] || view != owner)
		})
	}
	return views
}
