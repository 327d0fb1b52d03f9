// Package contract is the model that rules and the differ read: services, topics, messages and
// schemas, each with its place in a file and with no trace of the format it was written in.
package contract

import (
	"maps"
	"slices"
)

// Catalog is every contract of one revision.
type Catalog struct {
	Services []*Service
	// Schemas are contracts of their own, which no document references.
	Schemas []*Standalone
	// Compared holds, in the base, the changes of the files that can only be compared all together,
	// by their paths there.
	Compared map[string][]Change
	REST     []*RESTDocument
	// Unreadable are the contract files that did not parse.
	Unreadable []Unreadable
	// Omitted are the paths of all documents that did not parse, those that are only context included.
	Omitted []string
	// Problems are the faults that belong to no service.
	Problems []Problem

	topics []*Topic
	byID   map[string]*Topic
}

// NewCatalog groups the channels of services into topics.
func NewCatalog(services []*Service) *Catalog {
	c := &Catalog{Services: services, byID: map[string]*Topic{}}
	for _, service := range services {
		for _, channel := range service.Channels {
			id := channel.TopicID()
			topic := c.byID[id]
			if topic == nil {
				topic = &Topic{ID: id, Name: channel.Name()}
				c.byID[id] = topic
			}
			topic.Channels = append(topic.Channels, channel)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(c.byID)) {
		c.topics = append(c.topics, c.byID[id])
	}
	return c
}

// Topics returns the topics in a fixed order.
func (c *Catalog) Topics() []*Topic { return c.topics }

// Topic returns the topic with a Channel.TopicID, or nil.
func (c *Catalog) Topic(id string) *Topic { return c.byID[id] }

// Standalone is a schema file that is a contract of its own.
type Standalone struct {
	// Path pairs the two sides: it is relative to what is being compared.
	Path string
	// Folder is the project's, from which overrides reach the path.
	Folder string
	// Name is what the schema calls itself ($id, or a full name), which survives a move.
	Name   string
	Schema Schema
	// Included is set when another schema refers to it, which then shows what its removal does.
	Included bool
}

// Unreadable is a contract file whose content is unknown.
type Unreadable struct {
	Gap
	Path string
}

// RESTDocument is an OpenAPI document, which is read only to find topics dressed as REST.
type RESTDocument struct {
	Origin
	Title string
	// NamedAsContract is set when the config or the command line names the file.
	NamedAsContract bool
	// Routes are its paths, webhooks and callbacks.
	Routes []Text
}

// ProblemKind says which rule reports a Problem.
type ProblemKind uint8

// The kinds of problem.
const (
	InvalidDocument ProblemKind = iota
	InvalidSchema
	Unchecked
	UnknownKeyword
)

// Problem is a fault found while reading a file.
type Problem struct {
	Origin
	Kind ProblemKind
	// Ambiguous is set when the file could be read in another way, so that no verdict on it is sure.
	Ambiguous bool
	// Subject names the faulty part without a file or a line, so that it survives a move.
	Subject string
	Message string
	Help    string
}
