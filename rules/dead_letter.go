package rules

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

var deadLetter = Rule{
	ID:       "dead-letter",
	Code:     "ERR_DEAD_LETTER_MISSING",
	Severity: finding.Warning,
	Summary:  "Each consuming service also sends to a dead-letter topic.",
	Why: `Without one, a message that cannot be processed either blocks its partition or is lost. A topic is a
dead-letter topic when it fits dead-letter-pattern. A service that only reads dead letters is exempt.`,
	Run: checkDeadLetter,
}

func checkDeadLetter(p *Pass) {
	covered := map[string]bool{}
	for _, service := range p.Head.Services {
		covered[service.Name] = covered[service.Name] || len(service.Gaps) > 0 ||
			slices.ContainsFunc(service.Channels, func(c *contract.Channel) bool { return c.Does(contract.Send) && p.Options.IsDeadLetter(c) })
	}
	for _, service := range p.Head.Services {
		// One finding speaks for the service, under the strictest policy of the topics that it reads.
		var strictest *contract.Operation
		severity := finding.Off
		for _, c := range service.Channels {
			i := slices.IndexFunc(c.Operations, func(op *contract.Operation) bool { return op.Action == contract.Receive })
			if own := p.PolicyOf(c).Severity(p.rule); i >= 0 && own > severity && !p.Options.IsDeadLetter(c) {
				strictest, severity = c.Operations[i], own
			}
		}
		if strictest == nil || covered[service.Name] {
			continue
		}
		policy := p.PolicyOf(strictest.Channel)
		f := finding.At(strictest, "%s consumes messages and sends to no dead-letter topic", service.Name)
		f.Help = "add a send operation on a topic named " + policy.DeadLetterPattern.String()
		p.reportServiceUnder(policy, service, f, nil)
		covered[service.Name] = true
	}
}
