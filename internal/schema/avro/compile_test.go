package avro_test

import (
	"strings"
	"testing"
)

var faults = []struct {
	text, message string
	line          int
}{
	{holding(`"strng"`), `no Avro type "strng"`, 2},
	{holding(`["int", "int"]`), "has int twice", 2},
	{holding(`["int", ["null"]]`), "cannot hold a union", 2},
	{holding(fixed(-1)), "whole number", 2},
	{holding(enum(`"A"`, `"default": "B"`)), "not one of the enum's symbols", 2},
	{holding(enum(`"a.b"`)), "not a legal Avro name", 2},
	{holding(decimal("4", "2.5")), "readers ignore it", 2},
	{record("A", id, id), "is there twice", 3},
	{record("A", field("a.b", `"int"`)), "not a legal Avro name", 2},
	{record("", field("next", `["null", ""]`)), "not a legal Avro name", 1},
	{record("string"), "primitive type", 1},
	{record("A", field("a", `"X"`), field("b", x)), "used before it is defined", 2},
	{record("A", field("a", fixed(1)), field("b", fixed(1))), "F is defined twice", 3},
	{record("A", field("a", fixed(1)), field("b", fixed(2))), "in different ways", 3},
	{holding(`"int"`, `"order": "up"`), "not a sort order", 2},
	{holding(`"int"`, `"aliases": "w"`), "list of strings", 2},
	{with(record("A"), `"aliases": [1]`), "list of strings", 2},
	{record("A", id, with(amount, `"aliases": ["id"]`)), `already stands for the field "id"`, 3},
	{holding(`["null", "string"]`, `"default": {"string": "x"}`), "must be of type null or string", 2},
	{holding(logical("long", "timestamp-millis"), `"default": "2030-01-01T00:00:00Z"`), "underlying long", 2},
	{holding(fixed(2), `"default": "abc"`), "does not fit", 2},
	{holding(`"bytes"`, `"default": "€"`), "does not fit", 2},
}

func TestFaultsAreReportedInPlace(t *testing.T) {
	for _, test := range faults {
		_, problems := compile(test.text)
		if len(problems) != 1 || !strings.Contains(problems[0].Message, test.message) || problems[0].Line != test.line {
			t.Errorf("%s\nhave %+v, want %q on line %d", test.text, problems, test.message, test.line)
		}
	}
}

func TestUnusualSchemasAreValid(t *testing.T) {
	for _, text := range []string{
		holding(`["null", "A"]`, `"order": "ignore"`),
		holding(`[]`),
		`[]`,
		holding(`"double"`, `"default": "NaN"`),
		holding(decimal("4", "2"), `"default": "\u00ff"`),
		holding(logical("string", "local-date")),
		with(record("A", field("a", x), field("b", `"X"`)), `"namespace": null`),
		record("n.A", field("b", with(record("B", field("next", `["null", "B"]`)), `"namespace": ""`))),
	} {
		valid(t, text)
	}
}
