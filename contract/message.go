package contract

import "strings"

// Message is one kind of record on a topic.
type Message struct {
	Origin
	// Name is its stated name or ID, or else its key in the document.
	Name string
	// StatedName and StatedID are "" unless the message states them.
	StatedName, StatedID string
	Deprecation          Deprecation
	ContentType          Text
	// DefaultContentType is set when the message states none, and so has its document's.
	DefaultContentType bool
	// Payload, Headers and Key are nil when they are not declared.
	Payload, Headers, Key Schema
	// StringKey is set when the key is any string, which Avro and JSON Schema may both be used to say.
	StringKey bool
	// CorrelationData and ResponseTopic are MQTT's, and nil unless a schema describes them.
	CorrelationData, ResponseTopic Schema
	// Via holds the place where the message states each part.
	Via map[Part]Origin
	// Traits are the places of the traits that it applies.
	Traits []Origin
	// Referred holds the parts that it states by a reference.
	Referred     []Part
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
