package asyncapi

import (
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/suggest"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

func (d *document) readServers() {
	for _, member := range d.get(d.root, "servers").Members() {
		server := &contract.Server{
			Name:     member.Name,
			Host:     cmp.Or(d.get(member, "host"), d.get(member, "url")).Scalar(),
			Protocol: d.get(member, "protocol").Stated(),
		}
		d.service.Servers = append(d.service.Servers, server)
	}
}

// channelItem returns a channel object. In 2.x its $ref is a field like the others, which stay.
func (d *document) channelItem(n *syntax.Node) (*syntax.Node, *contract.Gap) {
	target, gap := d.Deref(n)
	if d.version >= v30 || n.Ref() == nil || len(n.Items) == 1 || !target.Is(syntax.Map) {
		return target, gap
	}
	if d.items[n] == nil {
		own := slices.DeleteFunc(slices.Clone(n.Items), func(m *syntax.Node) bool { return m.Name == "$ref" })
		inherited := slices.DeleteFunc(slices.Clone(target.Items), func(m *syntax.Node) bool { return n.Get(m.Name) != nil })
		d.items[n] = n.With(append(own, inherited...))
	}
	return d.items[n], nil
}

func (d *document) readChannels() {
	for _, member := range d.mapping(d.root.Get("channels"), &d.service.Gaps).Members() {
		item, gap := d.channelItem(member)
		switch {
		case gap != nil && d.version >= v30: // its address is unknown
			d.service.Gaps = append(d.service.Gaps, *gap)
		case gap != nil:
			d.readChannel(member, nil).Gaps = []contract.Gap{*gap}
		case d.version >= v30 && !item.Is(syntax.Map):
			d.service.Gaps = append(d.service.Gaps, item.BrokenGap())
		default:
			d.readChannel(member, item)
		}
	}
}

func (d *document) readChannel(key, item *syntax.Node) *contract.Channel {
	c := &contract.Channel{
		Origin: key.KeyPlace(), Service: d.service, Key: key.Name, Address: key.Name,
		Deprecation: item.Deprecation(), Settings: d.settings(item),
	}
	at := key
	if d.version >= v30 {
		address := d.get(item, "address")
		c.Address, c.Origin, at = address.Scalar(), address.Stated().Or(c.Origin), cmp.Or(address, key)
	}
	if d.loader.Check && item != nil {
		d.checkAddress(c.Address, at, item)
	}
	if topic := c.Settings["kafka.topic"]; topic.Value != "" && topic.Value != c.Address {
		c.OtherAddress, c.Address, c.Origin = c.Address, topic.Value, topic.Origin
	}
	d.readChannelServers(c, item)
	c.Parameters = d.readParameters(c.Address, d.get(item, "parameters"))
	if c.OtherAddress != "" {
		d.otherParameters[c] = d.readParameters(c.OtherAddress, d.get(item, "parameters"))
	}
	d.noteProtocols(c, item)
	d.noteUnreadBindings(item, &c.Gaps)
	if d.version >= v30 {
		for _, member := range d.mapping(item.Get("messages"), &c.Gaps).Members() {
			d.addMessage(c, member)
		}
	} else {
		// The words are from the point of view of the application's clients.
		d.readOperation2(c, item.Get("subscribe"), contract.Send)
		d.readOperation2(c, item.Get("publish"), contract.Receive)
	}
	d.service.Channels = append(d.service.Channels, c)
	if d.channels[item] == nil {
		d.channels[item] = c
	}
	return c
}

func (d *document) readParameters(address string, declared *syntax.Node) (parameters []contract.Parameter) {
	for _, name := range d.variablesOf(address) {
		n := d.get(declared, name)
		parameter := contract.Parameter{Name: name, Known: n != nil, Values: d.get(n, "enum").Scalars()}
		if at := n.Get("schema"); at != nil {
			shape := d.schema(at, "").Shape()
			parameter.Known, parameter.Values = !shape.Unread, shape.Values
			if shape.Types&contract.AnyJSON != contract.AnyJSON {
				parameter.Types = shape.Types
			}
		}
		parameters = append(parameters, parameter)
	}
	return parameters
}

func (d *document) noteProtocols(c *contract.Channel, holder *syntax.Node) {
	for _, binding := range d.get(holder, "bindings").Members() {
		if c.Kafka = c.Kafka || binding.Name == "kafka"; slices.Contains(protocols, binding.Name) {
			c.Protocols = append(c.Protocols, contract.Text{Origin: binding.KeyPlace(), Value: binding.Name})
		}
	}
}

func (d *document) readChannelServers(c *contract.Channel, item *syntax.Node) {
	servers := d.get(d.root, "servers")
	for _, entry := range d.get(item, "servers").Elements() {
		target := d.get(entry)
		i := slices.IndexFunc(servers.Members(), func(server *syntax.Node) bool {
			return server.Name == entry.Scalar() || entry.Ref() != nil && d.get(server) == target
		})
		switch {
		case i >= 0:
			c.Servers = append(c.Servers, d.service.Servers[i])
		case target != nil && (d.version < v30) == entry.Is(syntax.String):
			name := cmp.Or(entry.Scalar(), target.Name)
			d.invalid(entry, "server", cmp.Or(suggest.DidYouMean(name, servers.Names()), "declare it under servers"), "there is no server %q", name)
		}
	}
	if len(c.Servers) == 0 {
		c.Servers = d.service.Servers
	}
	c.Kafka = len(c.Servers) == 0 || slices.ContainsFunc(c.Servers, func(server *contract.Server) bool {
		return contract.Family(server.Protocol.Value) == "kafka"
	})
	d.addServerSettings(c, servers)
}

// addMessage returns the message at a node, which it puts on the channel, or nil for a gap.
func (d *document) addMessage(c *contract.Channel, at *syntax.Node) *contract.Message {
	var gaps []contract.Gap
	n := d.mapping(at, &gaps)
	for _, gap := range gaps {
		gap.Message = true
		if !slices.Contains(c.Gaps, gap) {
			c.Gaps = append(c.Gaps, gap)
		}
	}
	if n == nil {
		return nil
	}
	message := d.message(n)
	if merged, _ := d.withTraits(n); !slices.Contains(c.Messages, message) {
		d.noteProtocols(c, merged)
		c.Messages = append(c.Messages, message)
	}
	return message
}
