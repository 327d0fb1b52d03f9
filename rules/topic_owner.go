package rules

import (
	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

var topicOwner = Rule{
	ID:       "topic-owner",
	Code:     "ERR_TOPIC_OWNERSHIP",
	Severity: finding.Error,
	Summary:  "A service that states info.x-context sends only to topics of that context.",
	Why: `The producing context owns a topic and its schema. A service that writes into another context's topic
makes promises that its own team cannot keep. The topic's context is its {context} in the pattern.`,
	Run: checkTopicOwner,
}

func checkTopicOwner(p *Pass) {
	for c := range p.Contracts() {
		own, topics := c.Service.Context, p.PolicyOf(c).patternOf(c.Address).Value(c.Address, "{context}")
		if own.Value == "" || topics == "" || topics == own.Value {
			continue
		}
		for _, op := range c.Operations {
			if op.Action == contract.Send {
				f := finding.At(op, "%s belongs to the context %q and sends to %s, a topic of %q", op.Service(), own.Value, c.Address, topics)
				f.Relate(own, "the service's context")
				f.Help = "send to a topic of its own context, and let the other context consume that"
				p.ReportTopic(c, f, c.Service.Name)
			}
		}
	}
}
