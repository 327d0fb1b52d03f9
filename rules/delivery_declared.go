package rules

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

var deliveryDeclared = Rule{
	ID:       "delivery-declared",
	Code:     "ERR_DELIVERY_UNDECLARED",
	Severity: finding.Off,
	Summary:  "Senders declare an outbox; receivers declare an idempotency key and bounded retries.",
	Why: `An outbox, deduplication and bounded retries together turn at-least-once delivery into effects that
happen once. These are declarations: the gate cannot prove that the code keeps them. Sending to a
dead-letter topic needs no outbox.`,
	Run: checkDeliveryDeclared,
}

func checkDeliveryDeclared(p *Pass) {
	for _, service := range p.Head.Services {
		for _, c := range service.Channels {
			for _, op := range c.Operations {
				checkDelivery(p, op)
			}
		}
	}
}

func checkDelivery(p *Pass, op *contract.Operation) {
	report := func(what, help, format string, args ...any) {
		f := finding.At(op, format, args...)
		f.Help = help
		p.ReportTopic(op.Channel, f, finding.Subject(op.Channel.Service.Name, what))
	}
	if op.Action == contract.Send {
		if !op.Outbox && !p.Options.IsDeadLetter(op.Channel) {
			report("outbox", "send through a transactional outbox, and state x-outbox: true", "the sender declares no outbox")
		}
		return
	}
	key := op.IdempotencyKey
	if key.Part == "" {
		report("key", "state x-idempotency-key: $message.payload#/eventId", "the receiver declares no idempotency key")
	} else if slices.ContainsFunc(op.Messages, func(m *contract.Message) bool { return !m.Shape(key.Part).Requires(key.Path...) && !hidden(m, key) }) {
		report("key", "name a field that every message requires", "the idempotency key %s is not a required field", key.Expression())
	}
	if op.Retry.Attempts <= 0 || op.Retry.Backoff == "" {
		report("retry", "state x-retry: {attempts: 3, backoff: exponential}", "the receiver declares no bounded retry")
	}
}
