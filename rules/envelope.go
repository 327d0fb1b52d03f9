package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// Envelope is the fields that every message must have.
type Envelope struct {
	// Name is "" for a user's own.
	Name   string
	Fields []EnvelopeField
}

// EnvelopeField is one field of an envelope.
type EnvelopeField struct {
	Name string
	// Types is 0 for any type, and Format "" for any format.
	Types  contract.Types
	Format string
	// In is "" for a field that may be in the payload or the headers.
	In contract.Part
	// Header is the field's name among the headers, if that is another.
	Header string
	Role   Role
	// Value is what a recorded value must be, beyond what a schema can say.
	Value ValueRule
}

// Role is what an envelope field is for.
type Role uint8

// The roles.
const (
	// EventID is the field that consumers deduplicate on.
	EventID Role = iota + 1
	// IDScope is the field within whose value an event ID is unique.
	IDScope
	Correlation
	// Data is the business payload. Where the envelope travels in headers, it is the whole payload.
	Data
)

// ValueRule names a check of recorded values.
type ValueRule string

// The value rules, each worded to follow "must be".
const (
	UUIDv4         ValueRule = "a version 4 UUID"
	DotNotation    ValueRule = "in dot notation, such as order.created"
	ZonedTime      ValueRule = "a timestamp with a zone"
	SemanticValue  ValueRule = "a semantic version"
	NamespacedType ValueRule = "a type with its namespace"
	NanosecondsUTC ValueRule = "in UTC with nanoseconds"
	Present        ValueRule = "there"
	NotEmpty       ValueRule = "there and not empty"
)

// Envelopes lists the built-in envelopes, the default first.
var Envelopes = []Envelope{
	{"kafka-standard", []EnvelopeField{
		{Name: "eventId", Types: contract.String, Format: contract.UUID, Role: EventID, Value: UUIDv4},
		{Name: "eventType", Types: contract.String, Value: DotNotation},
		{Name: "version", Types: contract.String},
		{Name: "timestamp", Types: contract.String, Format: contract.DateTime, Value: ZonedTime},
		{Name: "source", Types: contract.String},
		{Name: "correlationId", Types: contract.String, Role: Correlation},
		{Name: "data", Role: Data},
	}},
	{"domain-message", []EnvelopeField{
		{Name: "id", Types: contract.String, Format: contract.UUID, Role: EventID, Value: UUIDv4},
		{Name: "version", Types: contract.String, Value: SemanticValue},
		{Name: "schema", Types: contract.String},
		{Name: "correlationId", Types: contract.String, Role: Correlation},
		{Name: "source", Types: contract.String},
		{Name: "type", Types: contract.String, Value: NamespacedType},
		{Name: "createdAt", Types: contract.String, Format: contract.DateTime, Value: NanosecondsUTC},
		{Name: "publishedAt", Types: contract.String, Format: contract.DateTime, Value: NanosecondsUTC},
		{Name: "data", Types: (contract.AnyJSON | contract.Bytes) &^ contract.Null, Role: Data, Value: NotEmpty},
	}},
	{"traced-headers", []EnvelopeField{
		{Name: "correlation_id", Types: contract.String, Format: contract.UUID, In: contract.Headers, Role: Correlation, Value: UUIDv4},
		{Name: "timestamp", In: contract.Headers},
	}},
	{"cloudevents", []EnvelopeField{
		{Name: "id", Header: "ce_id", Types: contract.String, Role: EventID, Value: NotEmpty},
		{Name: "source", Header: "ce_source", Types: contract.String, Role: IDScope, Value: NotEmpty},
		{Name: "specversion", Header: "ce_specversion", Types: contract.String, Value: NotEmpty},
		{Name: "type", Header: "ce_type", Types: contract.String, Value: NotEmpty},
	}},
}

// Locations returns where in a message the field may be.
func (f *EnvelopeField) Locations() []contract.Location {
	var locations []contract.Location
	if f.In != contract.Headers {
		locations = append(locations, contract.Location{Part: contract.Payload, Path: strings.Split(f.Name, ".")})
	}
	if f.In != contract.Payload {
		locations = append(locations, contract.Location{Part: contract.Headers, Path: []string{cmp.Or(f.Header, f.Name)}})
	}
	return locations
}

// Locate returns the first of some locations that a message declares, with the field there.
func Locate(m *contract.Message, locations ...contract.Location) (contract.Location, *contract.Field) {
	for _, l := range locations {
		if f := m.Shape(l.Part).Find(l.Path...); f != nil {
			if !f.Known() { // an element of a list has no place of its own
				f = &contract.Field{Origin: m.Via[l.Part], Name: f.Name, Required: f.Required, Shape: f.Shape}
			}
			return l, f
		}
	}
	return contract.Location{}, nil
}

// hidden reports whether a part of the message that could not be read may hold one of the locations.
func hidden(m *contract.Message, locations ...contract.Location) bool {
	return slices.ContainsFunc(locations, func(l contract.Location) bool { return m.Shape(l.Part).Hides(l.Path...) })
}

// anywhere returns the locations of fields with some names, in the payload or the headers.
func anywhere(names ...string) (locations []contract.Location) {
	for _, name := range names {
		locations = append(locations, (&EnvelopeField{Name: name}).Locations()...)
	}
	return locations
}

// InHeaders reports whether a message carries the envelope in its headers.
func (e Envelope) InHeaders(m *contract.Message) bool {
	return len(e.Fields) > 0 && m.Headers != nil && m.Shape(contract.Headers).Find(cmp.Or(e.Fields[0].Header, e.Fields[0].Name)) != nil
}

// LocationsOf returns where in a message the field with a role may be.
func (e Envelope) LocationsOf(role Role) []contract.Location {
	for _, f := range e.Fields {
		if f.Role == role {
			return f.Locations()
		}
	}
	return nil
}
