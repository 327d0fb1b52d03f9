// Package workload generates contracts of any size, for benchmarks and tests.
package workload

import (
	"fmt"
	"strings"
)

// Edit is what a generated contract has undergone.
type Edit uint8

// The edits.
const (
	Unchanged Edit = iota
	// Grown has a new optional field with a default.
	Grown
	// Broken has lost a required field.
	Broken
)

// All returns the function that gives every channel the same edit.
func All(edit Edit) func(int) Edit { return func(int) Edit { return edit } }

// Every returns the function that gives every nth channel an edit.
func Every(n int, edit Edit) func(int) Edit {
	return func(i int) Edit {
		if i%n == 0 {
			return edit
		}
		return Unchanged
	}
}

// Topic returns the address of a service's nth channel.
func Topic(service string, n int) string { return fmt.Sprintf("acme.%s.asset%d.moved.v1", service, n) }

// Document returns an AsyncAPI 3 document that passes the standard preset, of about 1.9 KB a channel.
func Document(service string, channels int, edit func(channel int) Edit) string {
	return document(service, channels, func(i int) string { return indent(Payload(i, edit(i)), 8) })
}

// SharingDocument returns a document whose channels all carry the schema that a reference names.
func SharingDocument(service string, channels int, format, ref string) string {
	return document(service, channels, func(int) string {
		return fmt.Sprintf("        schemaFormat: %s\n        schema:\n          $ref: '%s'\n", format, ref)
	})
}

func document(service string, channels int, payload func(int) string) string {
	var b strings.Builder
	fmt.Fprintf(&b, `asyncapi: 3.0.0
info:
  title: %s
  version: 1.0.0
  description: Where the assets of %[1]s are.
defaultContentType: application/json
servers:
  production:
    host: kafka.acme.internal:9092
    protocol: kafka-secure
channels:
`, service)
	for i := range channels {
		fmt.Fprintf(&b, `  asset%d:
    address: %s
    messages:
      moved:
        $ref: '#/components/messages/Asset%[1]dMoved'
    bindings:
      kafka:
        partitions: 12
`, i, Topic(service, i))
	}
	b.WriteString("operations:\n")
	for i := range channels {
		fmt.Fprintf(&b, "  sendAsset%d:\n    action: send\n    channel:\n      $ref: '#/channels/asset%[1]d'\n", i)
	}
	b.WriteString("components:\n  messages:\n")
	for i := range channels {
		fmt.Fprintf(&b, `    Asset%dMoved:
      x-partition-key: $message.payload#/data/assetId
      bindings:
        kafka:
          key:
            type: string
      payload:
%s`, i, payload(i))
	}
	return b.String()
}

func indent(text string, by int) string {
	margin := strings.Repeat(" ", by)
	return margin + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+margin) + "\n"
}

// Payload returns a JSON Schema in YAML. No two numbers give the same one.
func Payload(n int, edit Edit) string {
	required, last := "assetId, latitude, longitude, charge", "      charge:\n        type: integer\n        minimum: 0\n        maximum: 100\n"
	switch edit {
	case Broken:
		required, last = "assetId, latitude, longitude", ""
	case Grown:
		last += "      heading:\n        type: number\n        default: 0\n"
	case Unchanged:
	}
	return fmt.Sprintf(`type: object
required: [eventId, eventType, version, timestamp, source, correlationId, data]
properties:
  eventId:
    type: string
    format: uuid
  eventType:
    const: asset%d.moved
  version:
    type: string
  timestamp:
    type: string
    format: date-time
  source:
    type: string
  correlationId:
    type: string
  data:
    type: object
    required: [%s]
    properties:
      assetId:
        type: string
        pattern: '^AST-[0-9]{6}$'
      latitude:
        type: number
        minimum: -90
        maximum: 90
      longitude:
        type: number
        minimum: -180
        maximum: 180
%s`, n, required, last)
}

// Record returns a valid line of kcat's JSON for the first topic of a service's Document.
func Record(service string, n int) string {
	asset := fmt.Sprintf("AST-%06d", n%5000)
	return fmt.Sprintf(`{"topic":%q,"partition":%d,"offset":%d,"tstype":"create","ts":1738324800000,"broker":1,"headers":["trace","%x"],"key":%q,`+
		`"payload":"{\"eventId\":\"%08x-5d47-4a9b-8c10-6e7f0a1b2c3d\",\"eventType\":\"asset0.moved\",\"version\":\"1\",`+
		`\"timestamp\":\"2025-01-31T12:00:00Z\",\"source\":\"tracker\",\"correlationId\":\"req-%[4]x\",`+
		`\"data\":{\"assetId\":\"%[5]s\",\"latitude\":52.%[3]d,\"longitude\":4.%[3]d,\"charge\":%[7]d}}"}`+"\n",
		Topic(service, 0), n%12, n, n, asset, n, n%101)
}

// Proto returns a .proto file of about 6 KB that imports common/money.proto.
func Proto(n int, edit Edit) string {
	var b strings.Builder
	fmt.Fprintf(&b, "syntax = \"proto3\";\n\npackage acme.area%d.v1;\n\nimport \"common/money.proto\";\nimport \"google/protobuf/timestamp.proto\";\n", n)
	for m := range 8 {
		fmt.Fprintf(&b, "\n// Event%d says that something happened.\nmessage Event%[1]d {\n  acme.common.Money total = 1;\n  google.protobuf.Timestamp at = 2;\n", m)
		for f := 3; f < 14; f++ {
			if edit != Broken || m+f != 3 {
				fmt.Fprintf(&b, "  // What is known of part %d.\n  %s part_%[1]d = %[1]d;\n", f, []string{"string", "int64", "repeated string", "bool"}[f%4])
			}
		}
		if edit == Grown && m == 0 {
			b.WriteString("  string note = 14;\n")
		}
		b.WriteString("}\n")
	}
	return b.String()
}

// Money is common/money.proto.
const Money = "syntax = \"proto3\";\n\npackage acme.common;\n\nmessage Money {\n  string currency = 1;\n  int64 cents = 2;\n}\n"

// Avro returns an Avro record with twenty fields.
func Avro(n int, edit Edit) string {
	var fields []string
	for f := range 20 {
		if edit != Broken || f != 3 {
			fields = append(fields, fmt.Sprintf(`{"name": "part%d", "type": %s}`, f,
				[]string{`"string"`, `"long"`, `["null", "string"]`, `{"type": "long", "logicalType": "timestamp-millis"}`}[f%4]))
		}
	}
	if edit == Grown {
		fields = append(fields, `{"name": "note", "type": "string", "default": ""}`)
	}
	return fmt.Sprintf("{\"type\": \"record\", \"name\": \"Event%d\", \"namespace\": \"acme\", \"fields\": [\n  %s\n]}\n", n, strings.Join(fields, ",\n  "))
}

// Union returns a JSON Schema that is a oneOf of tagged events. An edit narrows a field of the last.
func Union(branches int, edit Edit) string {
	all := make([]string, branches)
	for i := range all {
		longest := 64
		if edit != Unchanged && i == branches-1 {
			longest = 32
		}
		all[i] = fmt.Sprintf(`{"type": "object", "required": ["kind", "id"], "properties": {"kind": {"const": "event%d"}, `+
			`"id": {"type": "string", "maxLength": %d}, "count%[1]d": {"type": "integer", "minimum": 0}}}`, i, longest)
	}
	return "{\"oneOf\": [\n" + strings.Join(all, ",\n") + "\n]}\n"
}

// WideObject returns a JSON Schema with many properties. An edit narrows the last.
func WideObject(properties int, edit Edit) string {
	all := make([]string, properties)
	for i := range all {
		most := 1000 + i
		if edit != Unchanged && i == properties-1 {
			most = 10
		}
		all[i] = fmt.Sprintf(`"field%d": {"type": "integer", "maximum": %d}`, i, most)
	}
	return "{\"type\": \"object\", \"required\": [\"field0\"], \"properties\": {\n" + strings.Join(all, ",\n") + "\n}}\n"
}
