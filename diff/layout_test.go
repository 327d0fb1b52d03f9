package diff_test

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"

	"github.com/contract-gate/contract-gate/source"
)

type object = map[string]any

// A layout is one way to write a world. Going from any layout to any other is a refactoring.
type layout struct {
	Two, JSON                  bool
	Folder, Title, Keys        string
	Version                    string
	Documents, Schemas, Naming string
	// Services says which service each operation's x-service names, if any.
	Services string
	// Union writes a topic's kinds as branches of one payload, and AllOf each payload in two halves.
	Union, AllOf bool
	// Traits holds keys and headers in traits, and Components holds channels and messages there.
	Traits, Components bool
	// Listed has each operation list its messages, and Secure is another spelling of the server.
	Listed, Secure, Reversed bool
}

func drawLayout(t *rapid.T, label, version string) layout {
	flag := func(name string) bool { return rapid.Bool().Draw(t, label+" "+name) }
	oneOf := func(name string, values ...string) string { return rapid.SampledFrom(values).Draw(t, label+" "+name) }
	return layout{
		Version: version, Two: flag("AsyncAPI 2"), JSON: flag("JSON"),
		Folder:    oneOf("folder", "api", "teams/farm"),
		Title:     oneOf("title", "farm", "Farm events"),
		Keys:      oneOf("keys", "", "Event"),
		Documents: oneOf("documents", "one", "by topic", "by kind"),
		Schemas:   oneOf("schemas", "inline", "components", "files", "other files", "definitions"),
		Naming:    oneOf("address", "plain", "binding", "parameter"),
		Services:  oneOf("services", "unnamed", "one", "by topic", "some"),
		Union:     flag("union"), AllOf: flag("allOf"), Traits: flag("traits"), Components: flag("components"),
		Listed: flag("listed"), Secure: flag("secure"), Reversed: flag("reversed"),
	}
}

// writer writes one world in one layout.
type writer struct {
	layout
	language    string
	files       source.Memory
	definitions object
	// components belongs to the document that is being written.
	components map[string]object
}

func (l layout) write(w *world) source.Memory {
	out := &writer{layout: l, language: w.language, files: source.Memory{}, definitions: object{}}
	documents := map[string][]*worldTopic{}
	for _, topic := range w.topics {
		switch {
		case l.Documents == "one":
			documents["asyncapi"] = append(documents["asyncapi"], topic)
		case l.Documents == "by topic" || len(topic.kinds) == 0:
			documents[topic.name] = []*worldTopic{topic}
		default:
			for _, kind := range topic.kinds {
				part := *topic
				part.kinds = []*worldKind{kind}
				documents[topic.name+"-"+kind.name] = []*worldTopic{&part}
			}
		}
	}
	for name, topics := range documents {
		out.save(name+l.extension(), out.document(topics))
	}
	if len(out.definitions) > 0 {
		out.save("types.schema.json", object{"$defs": out.definitions})
	}
	return out.files
}

func (l layout) extension() string {
	if l.JSON {
		return ".json"
	}
	return ".yaml"
}

func (w *writer) save(name string, value any) {
	text, isText := value.(string)
	if !isText {
		data, _ := json.MarshalIndent(value, "", " ")
		if path.Ext(name) == ".yaml" {
			data, _ = yaml.Marshal(value)
		}
		text = string(data)
	}
	w.files[path.Join(w.Folder, name)] = text
}

// component returns a reference to a value, which it puts among the document's components.
func (w *writer) component(group, name string, value any) object {
	if w.components[group] == nil {
		w.components[group] = object{}
	}
	w.components[group][name] = value
	return object{"$ref": "#/components/" + group + "/" + name}
}

func (w *writer) document(topics []*worldTopic) object {
	w.components = map[string]object{}
	servers, channels, operations := object{}, object{}, object{}
	document := object{"asyncapi": "3.0.0", "info": object{"title": w.Title, "version": w.Version}, "servers": servers, "channels": channels}
	for _, topic := range topics {
		servers[topic.protocol+w.Keys] = w.server(topic)
		if w.Two {
			address, channel := w.channelTwo(topic)
			document["asyncapi"], channels[address] = "2.6.0", channel
		} else {
			key := topic.name + w.Keys
			channels[key], operations["on"+key] = w.channelThree(topic, key)
			document["operations"] = operations
		}
	}
	if len(w.components) > 0 {
		document["components"] = w.components
	}
	return document
}

func (w *writer) server(topic *worldTopic) object {
	host, protocol := "broker:9092", topic.protocol
	if w.Secure {
		host, protocol = "broker.example.com:9093", map[string]string{"kafka": "kafka-secure", "mqtt": "secure-mqtt"}[protocol]
	}
	if w.Two {
		return object{"url": host, "protocol": protocol}
	}
	return object{"host": host, "protocol": protocol}
}

// channel returns what both versions of AsyncAPI say of a topic, and the address that goes with it.
func (w *writer) channel(topic *worldTopic) (address string, channel object) {
	kafka := object{"partitions": topic.partitions}
	address, channel = topic.address(), object{"bindings": object{"kafka": kafka}}
	switch w.Naming {
	case "binding":
		address, kafka["topic"] = topic.name+w.Keys, address
	case "parameter":
		parameter := object{"enum": []string{"eu"}}
		if w.Two {
			parameter = object{"schema": object{"type": "string", "enum": []string{"eu"}}}
		}
		address, channel["parameters"] = strings.Replace(address, ".eu.", ".{region}.", 1), object{"region": parameter}
	}
	return address, channel
}

// operation returns an operation that says no more than whose it is.
func (w *writer) operation(topic *worldTopic) object {
	service := w.Title + " " + topic.name
	switch {
	case w.Services == "one":
		service = w.Title + " service"
	case w.Services == "unnamed" || w.Services == "some" && topic.name == "milk":
		return object{}
	}
	if w.Traits {
		return object{"traits": []object{w.component("operationTraits", topic.name, object{"x-service": service})}}
	}
	return object{"x-service": service}
}

func (w *writer) channelTwo(topic *worldTopic) (string, object) {
	address, channel := w.channel(topic)
	_, messages := w.messages(topic)
	operation := w.operation(topic)
	if len(messages) == 1 {
		operation["message"] = messages[0]
	} else if len(messages) > 1 {
		operation["message"] = object{"oneOf": messages}
	}
	channel["servers"] = []string{topic.protocol + w.Keys}
	channel[map[string]string{"send": "subscribe", "receive": "publish"}[topic.action]] = operation
	return address, channel
}

func (w *writer) channelThree(topic *worldTopic, key string) (channel, operation object) {
	address, channel := w.channel(topic)
	names, messages := w.messages(topic)
	byName := object{}
	var listed []object
	for i, name := range names {
		byName[name] = messages[i]
		listed = append(listed, object{"$ref": "#/channels/" + key + "/messages/" + name})
	}
	channel["address"], channel["messages"] = address, byName
	channel["servers"] = []object{{"$ref": "#/servers/" + topic.protocol + w.Keys}}
	operation = w.operation(topic)
	operation["action"], operation["channel"] = topic.action, object{"$ref": "#/channels/" + key}
	if w.Listed && listed != nil {
		operation["messages"] = listed
	}
	if w.Components {
		channel = w.component("channels", key, channel)
	}
	return channel, operation
}

func (w *writer) messages(topic *worldTopic) (names []string, messages []object) {
	kinds := slices.Clone(topic.kinds)
	if w.Reversed {
		slices.Reverse(kinds)
	}
	if w.Union && w.language == "json" && len(kinds) > 1 {
		var branches []any
		for _, kind := range kinds {
			branches = append(branches, w.payload(kind))
		}
		name := topic.name + w.Keys
		return []string{name}, []object{w.message(name, kinds[0], object{"oneOf": branches})}
	}
	for _, kind := range kinds {
		names = append(names, kind.name+w.Keys)
		messages = append(messages, w.message(kind.name+w.Keys, kind, w.payload(kind)))
	}
	return names, messages
}

var schemaFormats = map[string]string{
	"avro":     "application/vnd.apache.avro;version=1.9.0",
	"protobuf": "application/vnd.google.protobuf;version=3",
}

func (w *writer) message(name string, kind *worldKind, payload any) object {
	message := object{"contentType": kind.contentType, "bindings": object{"kafka": object{"key": object{"type": kind.keyType}}}}
	if kind.traced {
		message["headers"] = object{"type": "object", "required": []string{"trace"}, "properties": object{"trace": object{"type": "string"}}}
	}
	if w.Traits {
		message = object{"traits": []object{w.component("messageTraits", name, message)}}
	}
	switch format := schemaFormats[w.language]; {
	case format == "":
		message["payload"] = payload
	case w.Two:
		message["payload"], message["schemaFormat"] = payload, format
	default:
		message["payload"] = object{"schemaFormat": format, "schema": payload}
	}
	if w.Components {
		return w.component("messages", name, message)
	}
	return message
}

func (w *writer) payload(kind *worldKind) any {
	schema := map[string]func(*worldKind) any{"json": w.jsonSchema, "avro": avroSchema, "protobuf": protobufSchema}[w.language](kind)
	extension := map[string]string{"json": ".json", "avro": ".avsc", "protobuf": ".proto"}[w.language]
	name := "schemas/" + kind.name + extension
	switch {
	case w.Schemas == "other files":
		name = "payloads/" + strings.ToLower(kind.name) + "_event" + extension
	case w.Schemas == "components" && w.language == "json":
		return w.component("schemas", kind.name+w.Keys, schema)
	case w.Schemas == "definitions" && w.language == "json":
		w.definitions[kind.name+w.Keys] = schema
		return object{"$ref": "types.schema.json#/$defs/" + kind.name + w.Keys}
	case w.Schemas != "files":
		return schema
	}
	w.save(name, schema)
	return object{"$ref": name}
}

func (w *writer) jsonSchema(kind *worldKind) any {
	tagged := object{"type": "object", "required": []string{"event"}, "properties": object{"event": object{"const": kind.name}}}
	rest := tagged
	if w.AllOf {
		rest = object{"required": []string{}, "properties": object{}}
	}
	for _, field := range kind.fields {
		property := object{"type": map[bool]string{false: "string", true: "integer"}[field.numeric]}
		if field.optional {
			property["default"] = ""
		} else {
			rest["required"] = append(rest["required"].([]string), field.name)
		}
		rest["properties"].(object)[field.name] = property
	}
	if w.AllOf {
		return object{"allOf": []object{tagged, rest}}
	}
	return tagged
}

func avroSchema(kind *worldKind) any {
	var fields []object
	for _, field := range kind.fields {
		entry := object{"name": field.name, "type": map[bool]string{false: "string", true: "long"}[field.numeric]}
		if field.optional {
			entry["default"] = ""
		}
		fields = append(fields, entry)
	}
	return object{"type": "record", "namespace": "farm", "name": kind.name, "fields": fields}
}

func protobufSchema(kind *worldKind) any {
	var text strings.Builder
	fmt.Fprintf(&text, "syntax = \"proto3\";\npackage farm;\nmessage %s {\n", kind.name)
	for _, field := range kind.fields {
		fmt.Fprintf(&text, "  %s %s = %d;\n", map[bool]string{false: "string", true: "int64"}[field.numeric], field.name, field.number)
	}
	return text.String() + "}\n"
}
