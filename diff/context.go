package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// context returns the context of what a party of the base says here, as a party of head carries it on.
func (m *meeting) context(was *contract.Channel, now *party) Context {
	context := m.documentContext(was.Service, was)
	context.Audience = m.audience
	if at := m.held[was]; len(at) > 0 {
		context.Topic = contract.Declaration{Channel: was, Destination: at[0]}.Name()
		context.Policy = m.strictest(context.Policy, was.Service, at)
		context.at = at[0]
	}
	if now != nil {
		context.Service, context.Paths[contract.New], context.home = now.serviceFor(was), now.service.Path, now.channels[0].Origin
	}
	return context
}

// name works out what tells a change from its look-alikes, which few contexts ever need.
func (d *differ) name(change *Change) {
	k := change.kind
	if k != nil && d.spellingOf(k.channel).messages[k.channel.Service.Name] > 1 {
		change.Message = cmp.Or(k.message.Name, anonymousName(k.message))
	}
	if outcome, _ := Judge(change); outcome == Pass || change.at == nil { // nobody waives what passes
		return
	}
	change.Apart = []string{change.at.Where(), change.at.Address.String()}
	change.Twin = d.spellingOf(change.Channel).isCrowded() || change.at.Address.ListsValues()
	if k == nil {
		return
	}
	change.Twin = change.Twin || k.branch != nil
	switch {
	case !change.whole:
		change.Apart = append(change.Apart, k.identity())
	case change.Part == contract.Payload:
		change.Apart = append(change.Apart, branchesAt(change.branches, change.Path)...)
	}
}

// strictness orders the modes. Backward and forward are each stricter only than none.
var strictness = map[Mode]int{Backward: 1, Forward: 1, Full: 2, Additive: 3}

// strictest lets an override for one value of a parameter hold for the address that has it.
func (m *meeting) strictest(policy Policy, was *contract.Service, places []*contract.Destination) Policy {
	if !m.Varies {
		return policy
	}
	usual := m.policyFor("", was.Path).Mode
	for _, to := range places {
		for _, name := range to.Address.Names() {
			own := m.policyFor(name, was.Path)
			if own.Mode != usual && strictness[own.Mode] > strictness[policy.Mode] {
				policy = own
			}
		}
	}
	return policy
}

// spelling is how the base uses one address, on whichever broker.
type spelling struct {
	// messages counts those of each service.
	messages map[string]int
	senders  map[string]bool
	// places is set when it is the address of several.
	places bool
}

func (s *spelling) isCrowded() bool { return len(s.senders) > 1 || s.places }

func (d *differ) spellingOf(c *contract.Channel) *spelling {
	subject := c.Subject()
	if known := d.spellings[subject]; known != nil {
		return known
	}
	// A reply without an address goes to its request's, and is still known by its own name.
	declarations := slices.Clone(d.base.Spelling(c.Destinations[0].Address.Template))
	declarations = slices.DeleteFunc(declarations, func(each contract.Declaration) bool { return each.Channel.Subject() != subject })
	s := &spelling{messages: map[string]int{}, senders: map[string]bool{}}
	channels := map[string][]*contract.Channel{}
	for _, each := range declarations {
		name := each.Channel.Service.Name
		channels[name] = append(channels[name], each.Channel)
		if each.Channel.Does(contract.Send) {
			s.senders[name] = true
		}
		s.places = s.places || !each.Destination.AgreesWith(declarations[0].Destination)
	}
	for name, own := range channels {
		s.messages[name] = len(contract.Messages(own))
	}
	d.spellings[subject] = s
	return s
}

// documentContext returns the context of what a document of the base says about a topic, or with
// no channel about itself.
func (d *differ) documentContext(was *contract.Service, c *contract.Channel) Context {
	context := Context{Channel: c, Service: was.Name, File: was.Path, Paths: contract.Pair[string]{was.Path}}
	if c != nil {
		context.Topic, context.promise = c.Name(), promise{holder: c}
	}
	if now := d.lineage.successors[was]; now != nil {
		context.Service, context.Paths[contract.New], context.home = now.Name, now.Path, now.Origin
	}
	if c != nil && c.Operator != "" {
		context.Service = c.Operator
	}
	context.Policy = d.policyFor(context.Topic, was.Path)
	return context
}

// about returns the context of one of the base's kinds, as a party of head carries it on.
func (c *census) about(was *kind, now *party) Context {
	context := c.context(was.channel, now)
	context.promise = was.promise()
	context.several = len(contract.Messages(c.parties[was.channel].channels)) > 1
	context.kind = was
	return context
}

// KindName tells a message from the others of its topic, by its key only if nothing else does.
func KindName(m *contract.Message) string {
	return cmp.Or(m.StatedName, m.StatedID, anonymousName(m), m.Name)
}

// anonymousName is what fingerprints know a message without a name by, so its form must not change.
func anonymousName(m *contract.Message) string {
	var constants []string
	for _, part := range []contract.Part{contract.Payload, contract.Headers} {
		if shape := m.Shape(part); shape != nil {
			for _, f := range shape.Fields {
				if len(f.Shape.Values) == 1 {
					constants = append(constants, f.Name+"="+f.Shape.Values[0])
				}
			}
		}
	}
	if m.Payload != nil && m.Payload.Language().NamedTypes {
		constants = append(constants, m.Payload.Shape().Name)
	}
	slices.Sort(constants)
	return strings.Join(constants, ",")
}
