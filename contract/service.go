package contract

import (
	"slices"
	"strings"
)

// Service is one AsyncAPI document. Documents with one title are the same service.
type Service struct {
	Origin
	// Path is the document's path in its revision.
	Path    string
	Name    string
	Version Text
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
	// External services supply producers and consumers, and are not linted.
	External bool
}

// Server is a broker that a service connects to.
type Server struct {
	Name     string
	Protocol Text
}

// Family returns the protocol without its secure or versioned variants: kafka for kafka-secure.
func Family(protocol string) string {
	switch protocol = strings.ToLower(protocol); protocol {
	case "kafka-secure", "kafka-ssl", "kafka+ssl":
		return "kafka"
	case "secure-mqtt", "mqtts", "mqtt5":
		return "mqtt"
	case "amqps", "https", "stomps", "wss", "rediss":
		return protocol[:len(protocol)-1]
	case "websocket", "websockets":
		return "ws"
	}
	return protocol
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
}

// Channel is one service's view of a topic.
type Channel struct {
	// Origin is the address, or the channel's key when there is none.
	Origin
	Service *Service
	Key     string
	// Address is the name on the wire, or "" when the document does not know it.
	Address string
	Servers []*Server
	// Kafka is set on Kafka servers, with Kafka bindings, or in a document with no servers.
	Kafka      bool
	Deprecated bool
	// Parameters are those of the address, in its order.
	Parameters []Parameter
	// Protocols are those that the channel, its operations or its messages have bindings for.
	Protocols  []Text
	Settings   Settings
	Messages   []*Message
	Operations []*Operation
	Gaps       []Gap
}

// Parameter is a variable part of an address.
type Parameter struct {
	Name string
	// Known is set when its declaration could be read.
	Known bool
	// Types is 0 when none is stated, and Values nil unless they are a closed list.
	Types  Types
	Values []string
}

// Name returns the address, or the key of a channel that has none.
func (c *Channel) Name() string {
	if c.Address == "" {
		return c.Key
	}
	return c.Address
}

// TopicID is equal for channels that meet on the wire. A parameter's name is not part of it.
func (c *Channel) TopicID() string {
	if c.Address == "" {
		return "\x00" + c.Service.Name + "\x00" + c.Key
	}
	return ExpandAddress(c.Address, func(string) string { return "{}" })
}

// ExpandAddress replaces each {parameter} of an address.
func ExpandAddress(address string, value func(parameter string) string) string {
	var done strings.Builder
	for {
		before, rest, opened := strings.Cut(address, "{")
		name, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return done.String() + address
		}
		done.WriteString(before)
		done.WriteString(value(name))
		address = after
	}
}

// Does reports whether the channel has an operation with the action.
func (c *Channel) Does(action Action) bool {
	return slices.ContainsFunc(c.Operations, func(op *Operation) bool { return op.Action == action })
}

// Carries returns the messages of the channel's operations with an action, each once.
func (c *Channel) Carries(action Action) []*Message {
	return slices.DeleteFunc(slices.Clone(c.Messages), func(m *Message) bool {
		return !slices.ContainsFunc(c.Operations, func(op *Operation) bool { return op.Action == action && slices.Contains(op.Messages, m) })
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
func (o *Operation) Service() string { return o.Channel.Service.Name }

// Retry is a consumer's declared retry policy.
type Retry struct {
	Attempts int
	Backoff  string
}

// Settings are binding values by dotted name, such as kafka.partitions. Lists are sorted and
// joined with commas. An operation also has reply.address and reply.channel.
type Settings map[string]Text

// Message is one kind of record on a topic.
type Message struct {
	Origin
	Name string
	// Named is set when the message states its name, which is otherwise only its key in the document.
	Named       bool
	ContentType Text
	// Payload, Headers and Key are nil when they are not declared.
	Payload, Headers, Key Schema
	// StringKey is set when the key is any string, which Avro and JSON Schema may both be used to say.
	StringKey bool
	// CorrelationData and ResponseTopic are MQTT's, and nil unless a schema describes them.
	CorrelationData, ResponseTopic Schema
	// Via holds the place where the message states each part.
	Via          map[Part]Origin
	Correlation  Location
	PartitionKey Location
	Settings     Settings
	Examples     map[Part][]any
	// LargestExample is the place and the size in bytes of the largest example payload.
	LargestExample     Origin
	LargestExampleSize int
	Gaps               []Gap
}

// Part is a part of a message that has a schema.
type Part string

// The parts of a message.
const (
	Payload Part = "payload"
	Headers Part = "headers"
	Key     Part = "key"

	CorrelationData Part = "correlation data"
	ResponseTopic   Part = "response topic"
)

// Parts lists the parts of a message's content.
var Parts = []Part{Payload, Headers, Key}

// Schema returns the schema of a part, or nil.
func (m *Message) Schema(part Part) Schema {
	switch part {
	case Headers:
		return m.Headers
	case Key:
		return m.Key
	case CorrelationData:
		return m.CorrelationData
	case ResponseTopic:
		return m.ResponseTopic
	default:
		return m.Payload
	}
}

// Shape returns the shape of a part, or nil.
func (m *Message) Shape(part Part) *Shape {
	if schema := m.Schema(part); schema != nil {
		return schema.Shape()
	}
	return nil
}

// Location is a field of a message, as a runtime expression names it.
type Location struct {
	Origin
	// Part is "" when no location is given.
	Part Part
	Path []string
}

// Expression returns the location as a runtime expression.
func (l Location) Expression() string {
	switch l.Part {
	case "":
		return ""
	case Headers:
		return "$message.header#" + Pointer(l.Path)
	default:
		return "$message.payload#" + Pointer(l.Path)
	}
}

// ParseLocation reads a runtime expression such as $message.payload#/id.
func ParseLocation(expression string) (Location, bool) {
	source, pointer, _ := strings.Cut(expression, "#")
	path, ok := SplitPointer(pointer)
	switch {
	case ok && source == "$message.header":
		return Location{Part: Headers, Path: path}, true
	case ok && source == "$message.payload":
		return Location{Part: Payload, Path: path}, true
	}
	return Location{}, false
}
