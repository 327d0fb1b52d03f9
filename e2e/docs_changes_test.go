package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// language says how the fields of a row become a schema file.
type language struct{ name, extension, template string }

var (
	inJSON     = language{"JSON Schema", ".schema.json", `{"type": "object", %s}`}
	inProtobuf = language{"protobuf", ".proto", `syntax = "proto3"; message Order { string id = 1; %s }`}
	inAvro     = language{"Avro", ".avsc", `{"type": "record", "name": "Order", "fields": [{"name": "id", "type": "string"}%s]}`}
)

func jsonField(schema string) string { return `"properties": {"id": {}, "n": ` + schema + "}" }
func avroField(rest string) string   { return `, {"name": "n", "type": ` + rest + "}" }

const (
	jsonNoField  = `"properties": {"id": {}}`
	jsonRequired = `, "required": ["n"]`
)

var changeRows = []struct {
	change   string
	language language
	old, new string
}{
	{"An optional field with a default is added", inJSON, jsonNoField, jsonField(`{"type": "integer", "default": 0}`)},
	{"", inProtobuf, "", "int32 n = 2;"},
	{"", inAvro, "", avroField(`"int", "default": 0`)},
	{"An optional field without a default is added", inJSON, jsonNoField, jsonField(`{"type": "integer"}`)},
	{"A required field is added", inJSON, jsonNoField, jsonField(`{"type": "integer"}`) + jsonRequired},
	{"", inAvro, "", avroField(`"int"`)},
	{"An optional field is removed", inJSON, jsonField(`{"type": "integer"}`), jsonNoField},
	{"", inProtobuf, "int32 n = 2;", "reserved 2;"},
	{"", inAvro, avroField(`"int", "default": 0`), ""},
	{"A required field is removed", inJSON, jsonField(`{"type": "integer"}`) + jsonRequired, jsonNoField},
	{"", inAvro, avroField(`"int"`), ""},
	{"A field is renamed, in Avro with an alias", inJSON, jsonField(`{"type": "integer"}`) + jsonRequired, `"properties": {"id": {}, "m": {"type": "integer"}}, "required": ["m"]`},
	{"", inProtobuf, "int32 n = 2;", "int32 m = 2;"},
	{"", inAvro, avroField(`"int"`), `, {"name": "m", "aliases": ["n"], "type": "int"}`},
	{"A number gets a wider type", inJSON, jsonField(`{"type": "integer"}`), jsonField(`{"type": "number"}`)},
	{"", inProtobuf, "int32 n = 2;", "int64 n = 2;"},
	{"", inAvro, avroField(`"int"`), avroField(`"long"`)},
	{"A number becomes a string", inJSON, jsonField(`{"type": "integer"}`), jsonField(`{"type": "string"}`)},
	{"", inProtobuf, "int32 n = 2;", "string n = 2;"},
	{"", inAvro, avroField(`"int"`), avroField(`"string"`)},
	{"A field becomes nullable", inJSON, jsonField(`{"type": "integer"}`), jsonField(`{"type": ["integer", "null"]}`)},
	{"", inAvro, avroField(`"int"`), avroField(`["null", "int"]`)},
	{"A maximum is lowered", inJSON, jsonField(`{"maximum": 100}`), jsonField(`{"maximum": 50}`)},
	{"An enum gains a value", inJSON, jsonField(`{"enum": ["A"]}`), jsonField(`{"enum": ["A", "B"]}`)},
	{"", inProtobuf, "enum E { A = 0; } E n = 2;", "enum E { A = 0; B = 1; } E n = 2;"},
	{"", inAvro, avroField(`{"type": "enum", "name": "E", "symbols": ["A"]}`), avroField(`{"type": "enum", "name": "E", "symbols": ["A", "B"]}`)},
	{"A default changes", inJSON, jsonField(`{"type": "integer", "default": 0}`), jsonField(`{"type": "integer", "default": 1}`)},
	{"", inAvro, avroField(`"int", "default": 0`), avroField(`"int", "default": 1`)},
	{"Two field numbers are swapped", inProtobuf, "int32 n = 2; int32 m = 3;", "int32 n = 3; int32 m = 2;"},
	{
		"A timestamp changes its unit", inAvro,
		avroField(`{"type": "long", "logicalType": "timestamp-millis"}`), avroField(`{"type": "long", "logicalType": "timestamp-micros"}`),
	},
}

func changeTable(t *testing.T) string {
	var table strings.Builder
	table.WriteString("| Change | Language | `additive` | `backward` | `forward` | `full` |\n|---|---|---|---|---|---|\n")
	for _, row := range changeRows {
		older, newer := "old"+row.language.extension, "new"+row.language.extension
		p := newFolder(t, files{older: fmt.Sprintf(row.language.template, row.old), newer: fmt.Sprintf(row.language.template, row.new)})
		fmt.Fprintf(&table, "| %s | %s |", row.change, row.language.name)
		for _, mode := range []string{"additive", "backward", "forward", "full"} {
			verdict := "pass"
			if findings := decode[report](t, p.try(binary, "diff", older, newer, "--mode", mode, "--format", "json").stdout).Findings; len(findings) > 0 {
				verdict = map[string]string{"ERR_BREAKING_SCHEMA_DRIFT": "**break**", "ERR_RISKY_CHANGE": "warning"}[findings[0].Code]
			}
			if verdict == "" {
				t.Errorf("%s in %s: no clear verdict under %s", row.change, row.language.name, mode)
			}
			table.WriteString(" " + verdict + " |")
		}
		table.WriteString("\n")
	}
	return table.String()
}
