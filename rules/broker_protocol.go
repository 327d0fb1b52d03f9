package rules

import (
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

var brokerProtocol = Rule{
	ID:       "broker-protocol",
	Code:     "ERR_FORBIDDEN_HTTP_ASYNC_SPEC",
	Severity: finding.Error,
	Summary:  "Events travel over a broker, not over HTTP or WebSocket.",
	Why: `Describing a topic as a REST endpoint or a webhook hides its keys, offsets and redelivery. An OpenAPI
or Swagger document fails when it is named as a contract, when a path, webhook or callback is named after
a topic of the catalog, or when one shares a word with a topic and takes its payload as the request body,
as POST /v1/telemetry does for fleet.telemetry.v1. Other REST APIs are left alone.

A body is the payload when it has the same fields, in whichever schema language: by itself, in a list, or
as the data of an envelope. A request that lacks the entity's ID is not, whether the event has that in its
data or beside it, and a readOnly field is no part of a request. Neither is a body with little but common
fields such as id, name and status.

A path counts with the path of its server, or with basePath. Words such as v1, api and events do not count.
A document, a section of routes, or a body that might be a payload is reported as unchecked if it cannot be read.`,
	Run: checkBrokerProtocol,
}

var notBrokers = []string{"http", "ws", "mercure", "sse", "webhook", "grpc", "socket.io", "socketio", "signalr"}

// IsBroker reports whether a protocol may be a broker's.
func IsBroker(protocol string) bool { return !slices.Contains(notBrokers, contract.Family(protocol)) }

func checkBrokerProtocol(p *Pass) {
	for _, service := range p.Head.Services {
		allowed := p.Options.For("", service.Path).Protocols
		for _, server := range service.Servers {
			switch protocol := strings.ToLower(server.Protocol.Value); {
			case protocol == "" || slices.Contains(allowed, protocol):
			case allowed != nil:
				f := finding.At(server.Protocol, "server %s speaks %s, which is not an allowed protocol", server.Name, protocol)
				f.Help = "use one of " + strings.Join(allowed, ", ")
				p.ReportService(service, f, "server "+protocol)
			case !IsBroker(protocol):
				f := finding.At(server.Protocol, "server %s speaks %s, which is not a broker protocol", server.Name, protocol)
				f.Help = "use a broker protocol such as kafka, amqp or mqtt"
				p.ReportService(service, f, "server "+protocol)
			}
		}
		for _, binding := range service.Bindings {
			if binding.Value == "http" && !slices.ContainsFunc(allowed, func(name string) bool { return contract.Family(name) == "http" }) {
				f := finding.At(binding, "an HTTP binding describes a topic as a request")
				f.Help = "replace it with the broker's binding"
				p.ReportService(service, f, "binding")
			}
		}
	}
	checkREST(p)
}
