package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/contract-gate/contract-gate/internal/workload"
)

type validation struct {
	Groups []struct {
		Code, Severity, Field, Problem string
		Count                          int
		First                          []struct{ Line, Offset int }
	}
	Summary struct{ Records, Invalid, Redeliveries int }
}

// validate returns each group as "CODE field count".
func (p *project) validate(status int, input string, args ...string) (validation, string) {
	p.t.Helper()
	piped := *p
	piped.stdin = input
	v := decode[validation](p.t, piped.gate(status, append([]string{"validate", "--format", "json"}, args...)...).stdout)
	var groups []string
	for _, g := range v.Groups {
		groups = append(groups, strings.Join(strings.Fields(fmt.Sprint(g.Code, " ", g.Field, " ", g.Count)), " "))
	}
	return v, strings.Join(groups, "; ")
}

func line(members map[string]any) string {
	text, _ := json.Marshal(members)
	return string(text) + "\n"
}

func TestValidateClassifiesJSONRecords(t *testing.T) {
	t.Parallel()
	p := newFolder(t, files{"api.yaml": workload.Document("fleet", 1, workload.All(workload.Unchanged))})
	good := workload.Record("fleet", 1)
	edited := func(old, replacement string) string {
		contains(t, good, old)
		return strings.Replace(good, old, replacement, 1)
	}
	padded := func(size int) string { return edited("tracker", strings.Repeat("x", size)) }
	for input, want := range map[string]string{
		good: "",
		edited(`"payload":"`, `"payload":"\u0000\u0000\u0000\u0000\u0007`): "",
		edited(`"payload":"{`, `"payload":"`):                              "ERR_ASYNC_DESERIALIZATION_POISON 1",
		edited(`52.1`, `152.1`):                                            "ERR_ASYNC_SCHEMA_INVALID data.latitude 1",
		edited(`52.1`, `1e9999999`):                                        "ERR_ASYNC_SCHEMA_INVALID 1",
		edited(`-4a9b-`, `-1a9b-`):                                         "ERR_ASYNC_SCHEMA_INVALID eventId 1",
		edited(`12:00:00Z`, `12:00:00`):                                    "ERR_ASYNC_SCHEMA_INVALID timestamp 1",
		edited(`"key":"AST-000001"`, `"key":null`):                         "ERR_ASYNC_MISSING_PARTITION_KEY 1",
		edited(`"key":"AST-000001"`, `"key":"AST-000002"`):                 "ERR_ASYNC_MISSING_PARTITION_KEY data.assetId 1",
		edited(`req-1`, ``):                                                "ERR_ASYNC_CORRELATION_MISSING correlationId 1",
		edited(`correlationId`, `other`):                                   "ERR_ASYNC_CORRELATION_MISSING correlationId 1",
		edited(`acme.fleet`, `acme.other`):                                 "ERR_UNKNOWN_TOPIC 1",
		good + edited(`52.1`, `53.1`):                                      "ERR_EVENT_ID 1",
		padded(1 << 20):                                                    "ERR_MESSAGE_SIZE 1",
		`{"topic":"acme.fleet.asset0.moved.v1","key":"a","payload":null}`:  "ERR_ASYNC_SCHEMA_INVALID 1",
	} {
		_, groups := p.validate(min(len(want), 1), input)
		equal(t, groups, want)
	}
	v, _ := p.validate(0, padded(200<<10))
	equal(t, v.Groups[0].Severity, "warning")
	p.validate(1, padded(200<<10), "--fail-on", "warning")

	v, groups := p.validate(1, "\uFEFF"+strings.ReplaceAll(good+"\n% Reached end of topic\n"+good+`{"payload":"{}"}`+"\n"+good, "\n", "\r\n"))
	equal(t, fmt.Sprint(groups, v.Groups[0].First[0].Line, v.Groups[1].First[0].Line, v.Summary), "ERR_BAD_LINE 1; ERR_BAD_LINE 15 3 {3 0 2}")
	contains(t, p.gate(2, "validate").stderr, "no record")
}

func TestValidatePrintsValuesOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	p := newFolder(t, files{"api.yaml": workload.Document("fleet", 1, workload.All(workload.Unchanged))})
	p.replace("api.yaml", "          data:\n", "          data:\n            additionalProperties: {type: integer}\n")
	p.stdin = strings.NewReplacer(`\"AST-000001\"`, `\"secret\",\"secret key\":\"a\"`).Replace(workload.Record("fleet", 1)) +
		`{"topic":"acme.fleet.asset0.moved.v1","payload":"secret"}` + "\nsecret\n"
	lacks(t, p.gate(1, "validate").stdout+p.gate(1, "validate", "--format", "json").stdout, "secret")
	contains(t, p.gate(1, "validate", "--show-values").stdout, `"secret" does not match`)
}

func TestValidateIsTheSameOnAnyNumberOfCores(t *testing.T) {
	t.Parallel()
	p := newFolder(t, files{"api.yaml": workload.Document("fleet", 1, workload.All(workload.Unchanged))})
	var input strings.Builder
	for i := range 6000 {
		input.WriteString(strings.Replace(workload.Record("fleet", i%5000), `\"charge\":100}`, `\"charge\":101}`, 1))
	}
	v, groups := p.with("GOMAXPROCS=1").validate(1, input.String())
	equal(t, fmt.Sprint(groups, v.Groups[0].First[:2], v.Summary), "ERR_ASYNC_SCHEMA_INVALID data.charge 58[{101 100} {202 201}] {6000 58 1000}")
	again, _ := p.with("GOMAXPROCS=7").validate(1, input.String())
	equal(t, fmt.Sprint(again), fmt.Sprint(v))
}

func TestValidateHeadersAndSeveralMessages(t *testing.T) {
	t.Parallel()
	p := newFolder(t, files{".contract-gate.yaml": "preset: minimal", "asyncapi.yaml": `asyncapi: 3.0.0
info: {title: till, version: 1.0.0}
channels:
  events:
    address: till.{shop}
    parameters: {shop: {}}
    messages:
      opened:
        headers: {type: object, properties: {attempt: {type: integer}, replay: {type: boolean}, code: {type: string}}}
        payload: {type: object, required: [kind], properties: {kind: {const: opened}}}
      closed:
        payload: {type: object, required: [kind, total, by], properties: {kind: {const: closed}}}
`})
	record := func(payload string, headers ...string) string {
		return line(map[string]any{"topic": "till.7", "key": nil, "payload": payload, "headers": headers})
	}
	p.validate(0, record(`{"kind":"opened"}`, "attempt", "2", "replay", "true", "code", "007")+record(`{"kind":"closed","total":1,"by":2}`))
	_, groups := p.validate(1, record(`{"kind":"opened"}`, "attempt", "two")+record(`{"kind":"closed"}`))
	equal(t, groups, "ERR_ASYNC_SCHEMA_INVALID by 1; ERR_ASYNC_SCHEMA_INVALID header attempt 1; ERR_ASYNC_SCHEMA_INVALID total 1")
}

func TestValidateDomainMessages(t *testing.T) {
	t.Parallel()
	p := newFolder(t, example(t, "bookings"))
	good := `{"id":"0d6f3c1a-82be-4d59-9f07-5a4e6b7c8d90","version":"1.0.0","schema":"a.json","correlationId":"a","source":"bookings",` +
		`"type":"com.acme.stays.BookingConfirmed","createdAt":"2025-01-31T12:00:00.000000001Z","publishedAt":"2025-01-31T12:00:00.000000002Z",` +
		`"data":{"bookingId":"B-1","nights":1}}`
	topic := "--topic=acme.stays.booking.confirmed.v1"
	p.validate(0, good, topic)
	_, groups := p.validate(1, strings.NewReplacer(`"1.0.0"`, `"1"`, ".000000001Z", "Z", "2Z", "2+01:00").Replace(good), topic)
	equal(t, groups, "ERR_ASYNC_SCHEMA_INVALID createdAt 1; ERR_ASYNC_SCHEMA_INVALID publishedAt 1; ERR_ASYNC_SCHEMA_INVALID version 1")
	contains(t, p.gate(2, "validate", "--topic", "acme.stays.booking.confirmed.v2").stderr, "did you mean")
}

var frame = []byte{0, 0, 0, 0, 42}

func TestValidateProtobuf(t *testing.T) {
	t.Parallel()
	field := func(number protowire.Number, value string) string {
		return string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), value))
	}
	event := func(eventType string) []byte {
		return []byte(field(1, "0d6f3c1a-82be-4d59-9f07-5a4e6b7c8d90") + field(2, eventType) + field(3, "1") + field(4, "\x08\x07") + field(5, "payroll") + field(6, "a") + field(7, field(1, "run-1")))
	}
	record := func(key string, payload []byte) string {
		return line(map[string]any{"topic": "acme.payroll.run.approved.v1", "key": key, "payload_base64": payload})
	}
	p, good := newFolder(t, example(t, "payroll")), event("run.approved")
	p.validate(0, record("run-1", good))
	p.validate(0, record("run-1", slices.Concat(frame, []byte{0}, good)))
	p.validate(0, record("run-1", slices.Concat(frame, []byte{2, 0}, good)))
	p.validate(0, base64.StdEncoding.EncodeToString(good), "--topic", "acme.payroll.run.approved.v1")
	_, groups := p.validate(1, record("run-2", event("approved"))+record("run-1", good[:20])+record("run-1", []byte{8, 1}))
	equal(t, groups, "ERR_ASYNC_DESERIALIZATION_POISON 2; ERR_ASYNC_MISSING_PARTITION_KEY data.run_id 1; ERR_ASYNC_SCHEMA_INVALID event_type 1")
}

func TestValidateAvro(t *testing.T) {
	t.Parallel()
	// The sku "A", 100 units, EUR 12.34, a time and no note.
	good := []byte("\x02A\xc8\x01\x06EUR\x04\x04\xd2\x02\x00")
	record := func(key any, member string, payload any) string {
		return line(map[string]any{
			"topic": "acme.warehouse.stock.counted.v1", "key": key, member: payload,
			"headers": []string{"ce_id", "0d6f3c1a-82be-4d59-9f07-5a4e6b7c8d90", "ce_source", "a", "ce_specversion", "1.0", "ce_type", "a"},
		})
	}
	p := newFolder(t, example(t, "inventory"))
	p.validate(0, record("A", "payload_base64", good))
	p.validate(0, record("A", "payload_base64", slices.Concat(frame, good)))
	p.validate(0, record("A", "payload", nil)) // a tombstone
	// kcat prints the bytes that are not control characters as they are.
	p.validate(0, strings.Replace(record("A", "payload", "X"), `"X"`, "\"\\u0002A\xc8\\u0001\\u0006EUR\\u0004\\u0004\xd2\\u0002\\u0000\"", 1))
	_, groups := p.validate(1, record(nil, "payload", nil)+record("A", "payload_base64", good[:6])+record("A", "payload_base64", append(good, 0)))
	equal(t, groups, "ERR_ASYNC_DESERIALIZATION_POISON 2; ERR_ASYNC_MISSING_PARTITION_KEY 1")
}
