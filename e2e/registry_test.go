package e2e

import (
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/sr"
	"github.com/twmb/franz-go/pkg/sr/srfake"

	"github.com/contract-gate/contract-gate/internal/workload"
)

func newRegistry(t *testing.T, options ...srfake.Option) *srfake.Registry {
	registry := srfake.New(options...)
	registry.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		equal(t, r.Method, http.MethodGet)
		return false
	})
	t.Cleanup(registry.Close)
	return registry
}

const stockSubject = "acme.warehouse.stock.counted.v1-value"

// registerStock registers the inventory example, as it was before an edit, as a version of a subject.
func registerStock(t *testing.T, registry *srfake.Registry, subject string, version int, now, before string) {
	inventory := example(t, "inventory")
	if !registry.SubjectExists("money") {
		registry.SeedSchema("money", 1, 100, sr.Schema{Schema: inventory["money.avsc"]})
	}
	registry.SeedSchema(subject, version, version, sr.Schema{
		Schema:     strings.Replace(inventory["stock-counted.avsc"], now, before, 1),
		References: []sr.SchemaReference{{Name: "acme.common.Money", Subject: "money", Version: 1}},
	})
}

func TestRegistryVersionsAreJudgedByLevel(t *testing.T) {
	t.Parallel()
	registry, p := newRegistry(t), newRepository(t, example(t, "inventory"))
	args := []string{"check", "--registry", registry.URL()}
	equal(t, p.only(args...).Code, "ERR_SCHEMA_UNREGISTERED")

	registerStock(t, registry, stockSubject, 1, "timestamp-millis", "timestamp-micros")
	registerStock(t, registry, stockSubject, 3, "", "")
	equal(t, len(p.report(0, args...).Findings), 0)

	check(t, registry.SetCompat(stockSubject, sr.CompatBackwardTransitive))
	f := p.only(args...)
	equal(t, fmt.Sprint(f.Code, " ", f.File, ":", f.Line), "ERR_BREAKING_SCHEMA_DRIFT stock-counted.avsc:9")
	contains(t, f.Message, stockSubject+"/versions/1")
	contains(t, f.Witness.Outcome, `written "2025-01-31T12:00:00.000000000Z", read`)

	check(t, registry.SetCompat(stockSubject, sr.CompatNone))
	contains(t, p.gate(0, args...).stdout, "warning[ERR_SCHEMA_UNREGISTERED]", "level NONE")

	// A break that main shows too is one finding.
	check(t, registry.SetCompat(stockSubject, sr.CompatBackward))
	p.replace("money.avsc", `"scale": 2`, `"scale": 4`)
	contains(t, p.only(args...).Witness.Outcome, "written 12.34, read 0.1234")
}

func TestANewTopicNeedNotBeRegisteredYet(t *testing.T) {
	t.Parallel()
	p := newRepository(t, nil)
	p.write(example(t, "inventory"))
	contains(t, p.with("CONTRACT_GATE_REGISTRY="+newRegistry(t).URL()).gate(0, "check").stdout, "warning[ERR_SCHEMA_UNREGISTERED]")
}

func TestSubjectNameStrategies(t *testing.T) {
	t.Parallel()
	for strategy, subject := range map[string]string{
		"record": "acme.warehouse.StockCounted", "topic-record": "acme.warehouse.stock.counted.v1-acme.warehouse.StockCounted",
	} {
		registry, p := newRegistry(t), newRepository(t, example(t, "inventory"))
		registerStock(t, registry, subject, 1, `"type": "int"`, `"type": "long"`)
		equal(t, p.only("check", "--registry", registry.URL(), "--subject-strategy", strategy).Rule, "field-retyped")
		binding := map[string]string{"record": "RecordNameStrategy", "topic-record": "TopicRecordNameStrategy"}[strategy]
		p.replace("asyncapi.yaml", "{kafka: {key:", "{kafka: {schemaLookupStrategy: "+binding+", key:")
		equal(t, p.only("check", "--registry", registry.URL()).Rule, "field-retyped")
	}
}

func TestRegisteredProtobufAndJSONWithReferences(t *testing.T) {
	t.Parallel()
	registry, payroll := newRegistry(t), example(t, "payroll")
	const money = "acme/common/v1/money.proto"
	registry.SeedSchema(money, 1, 1, sr.Schema{Type: sr.TypeProtobuf, Schema: strings.Replace(payroll["proto/"+money], "int64", "sint64", 1)})
	registry.SeedSchema("acme.payroll.run.approved.v1-value", 1, 2, sr.Schema{
		Type: sr.TypeProtobuf, Schema: payroll["proto/acme/payroll/v1/run_approved.proto"],
		References: []sr.SchemaReference{{Name: money, Subject: money, Version: 1}},
	})
	registry.SeedSchema("acme.ledger.poster.dlq-value", 1, 3, sr.Schema{Type: sr.TypeProtobuf, Schema: payroll["proto/acme/ledger/v1/dead_letter.proto"]})
	f := newRepository(t, payroll).only("check", "--registry", registry.URL())
	equal(t, f.File+f.Field, "proto/"+money+"/data/total/cents")

	for _, name := range []string{"../types/level.json", "https://schemas.example.com/level.json"} {
		registry := newRegistry(t)
		registry.SeedSchema("level", 1, 1, sr.Schema{Type: sr.TypeJSON, Schema: `{"type": "integer", "maximum": 200}`})
		registry.SeedSchema("levels-value", 1, 2, sr.Schema{
			Type: sr.TypeJSON, Schema: fmt.Sprintf(`{"$ref": %q}`, name), References: []sr.SchemaReference{{Name: name, Subject: "level", Version: 1}},
		})
		p := newRepository(t, files{"asyncapi.yaml": "asyncapi: 2.6.0\ninfo: {title: a, version: 1.0.0}\n" +
			"channels: {levels: {subscribe: {message: {payload: {type: integer, maximum: 100}}}}}"})
		equal(t, p.only("check", "--preset", "minimal", "--registry", registry.URL()).Witness.Message, any(101.0))
	}
}

func TestARegistryThatCannotBeReadIsNoPass(t *testing.T) {
	t.Parallel()
	const password = "correct-horse"
	p := newRepository(t, example(t, "inventory"))
	registry := newRegistry(t, srfake.WithAuth("Basic "+base64.StdEncoding.EncodeToString([]byte("ci:"+password))))
	registerStock(t, registry, stockSubject, 1, "", "")
	loggedIn := p.with("CONTRACT_GATE_REGISTRY_USER=ci", "CONTRACT_GATE_REGISTRY_PASSWORD="+password)
	loggedIn.gate(0, "check", "--registry", registry.URL())
	contains(t, p.gate(2, "check", "--registry", registry.URL()).stderr, "refused the login")

	var requests atomic.Int32
	failing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusInternalServerError)
		fmt.Fprintf(w, `{"error_code": 50001, "message": "cannot check %s"}`, password)
	}))
	defer failing.Close()
	plain := httptest.NewServer(http.NotFoundHandler())
	defer plain.Close()
	// A client's own port refuses connections, and unlike a closed server's no other test can take it.
	client, err := new(net.Dialer).DialContext(t.Context(), "tcp", plain.Listener.Addr().String())
	check(t, err)
	defer client.Close()
	gone := "http://" + client.LocalAddr().String()
	for address, said := range map[string]string{
		failing.URL: "cannot check ***", plain.URL: "404 Not Found; check the URL", gone: "cannot read the registry",
		strings.Replace(registry.URL(), "//", "//ci:"+password+"@", 1): "must hold no credentials",
	} {
		r := loggedIn.gate(2, "check", "--registry", address)
		contains(t, r.stderr, said)
		lacks(t, r.stdout+r.stderr, password)
	}
	equal(t, requests.Load(), 3)

	p.write(files{".contract-gate.yaml": "registry: " + registry.URL()})
	contains(t, p.gate(2, "check").stderr, `unknown key "registry"`)
}

func TestRegistryRequestsAreBounded(t *testing.T) {
	t.Parallel()
	registry := newRegistry(t)
	var running, most atomic.Int32
	registry.Intercept(func(http.ResponseWriter, *http.Request) bool {
		now := running.Add(1)
		defer running.Add(-1)
		for seen := most.Load(); now > seen && !most.CompareAndSwap(seen, now); seen = most.Load() {
			continue
		}
		time.Sleep(2 * time.Millisecond)
		return false
	})
	p := newRepository(t, files{"api.yaml": workload.Document("fleet", 60, workload.All(workload.Unchanged))})
	equal(t, p.report(1, "check", "--registry", registry.URL()).Summary.Errors, 60)
	if most.Load() > 8 {
		t.Errorf("%d requests at once", most.Load())
	}
}
