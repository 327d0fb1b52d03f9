package contract

import (
	"cmp"
	"slices"
)

// Service is one AsyncAPI document. Documents with one title are the same service. Where a document
// describes several, Name is still its title, and each Channel knows its own ServiceName.
type Service struct {
	Origin
	// Path and Key are as in a File.
	Path, Key string
	Name      string
	Version   Text
	// Context is the bounded context that info.x-context states.
	Context  Text
	Servers  []*Server
	Channels []*Channel
	// Bindings are the protocols for which the document has a binding object anywhere.
	Bindings []Text
	// Undocumented names the parts that lack a description or the like.
	Undocumented     []Problem
	UnusedComponents []Text
	Problems         []Problem
	// Gaps are the unread parts that may hold channels or operations.
	Gaps []Gap
	// Uses holds the paths of the files that the document depends on, its own included.
	Uses map[string]bool
	// Components is set for a library, which is a document of components alone.
	Components []*Definition
}

// Foreign reports whether the service is another repository's. It then supplies producers and
// consumers, and is neither linted nor compared.
func (s *Service) Foreign() bool { return s.Source != nil && s.Source.Foreign }

// Server is a broker that a service connects to.
type Server struct {
	Name, Host string
	Protocol   Text
}

// Gap is a part of a document that could not be read.
type Gap struct {
	Origin
	// What identifies the part, so that an unchanged gap cancels out.
	What string
	// Broken marks a fault of the document, as against a valid reference that is not followed.
	Broken bool
	// Cause says why a whole file could not be read.
	Cause string
	// Remote is set for a reference to a URL.
	Remote bool
	// Message is set when the part is one message of a channel.
	Message bool
}

// Channel is one service's view of a topic.
type Channel struct {
	// Origin is the address, or the channel's key when there is none.
	Origin
	Service *Service
	// Operator is the service that its operations' x-service names, or "" for the document's own.
	// A channel on which several services operate is one Channel for each.
	Operator string
	Key      string
	// Address is the name on the wire, or "" when the document does not know it.
	Address string
	// OtherAddress is its name on the other brokers, where a Kafka binding has replaced it.
	OtherAddress string
	// Destinations are where its messages go. It has at least one.
	Destinations []*Destination
	// Component is set for a channel that a library offers to other documents.
	Component bool
	Servers   []*Server
	// Kafka is set on Kafka servers, with Kafka bindings, or in a document with no servers.
	Kafka       bool
	Deprecation Deprecation
	// Parameters are those of the address, in its order.
	Parameters []Parameter
	// Protocols are those that the channel, its operations or its messages have bindings for.
	Protocols []Text
	// Settings are its own and those of its servers.
	Settings   Settings
	Messages   []*Message
	Operations []*Operation
	Gaps       []Gap
}

// Name returns the address, or the key of a channel that has none.
func (c *Channel) Name() string {
	if c.Address == "" {
		return c.Key
	}
	return c.Address
}

// ServiceName returns the name of the service whose view the channel is. Fingerprints go by the
// document's title instead, so that naming a service leaves its waivers in force.
func (c *Channel) ServiceName() string { return cmp.Or(c.Operator, c.Service.Name) }

// Subject is what fingerprints know the channel's topic by, so its form must not change.
func (c *Channel) Subject() string {
	if c.Address == "" {
		return PrivateAddress(c.Service.Name, c.Key).Template
	}
	return TemplateOf(c.Address)
}

// Does reports whether the channel has an operation with the action.
func (c *Channel) Does(action Action) bool {
	return slices.ContainsFunc(c.Operations, func(op *Operation) bool { return op.Action == action })
}

// Carries returns the messages of the channel's operations with an action, each once.
func (c *Channel) Carries(action Action) []*Message {
	return slices.DeleteFunc(slices.Clone(c.Messages), func(m *Message) bool {
		return !slices.ContainsFunc(c.Operations, func(op *Operation) bool {
			return op.Action == action && slices.Contains(op.Messages, m)
		})
	})
}

// Action is what a service does on a channel.
type Action string

// The actions.
const (
	Send    Action = "send"
	Receive Action = "receive"
)

// Operation is a service sending to or receiving from a channel.
type Operation struct {
	Origin
	Channel  *Channel
	Action   Action
	Messages []*Message
	Settings Settings
	// Outbox, IdempotencyKey and Retry are what x-outbox, x-idempotency-key and x-retry declare.
	Outbox         bool
	IdempotencyKey Location
	Retry          Retry
}

// Service returns the name of the service that operates.
func (o *Operation) Service() string { return o.Channel.ServiceName() }

// Retry is a consumer's declared retry policy.
type Retry struct {
	Attempts int
	Backoff  string
}
