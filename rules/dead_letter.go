package rules

import (
	"cmp"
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
	for _, document := range p.Head.Services {
		if len(document.Gaps) > 0 {
			covered[document.Name] = true
		}
		for _, c := range document.Channels {
			if len(document.Gaps) > 0 || c.Does(contract.Send) && p.Options.IsDeadLetter(c) {
				covered[c.ServiceName()] = true
			}
		}
	}
	for _, document := range p.Head.Services {
		for _, op := range strictestReceivers(p, document) {
			if covered[op.Service()] {
				continue
			}
			policy := p.PolicyOf(op.Channel)
			f := finding.At(op, "%s consumes messages and sends to no dead-letter topic", op.Service())
			f.Help = "add a send operation on a topic named " + policy.DeadLetterPattern.String()
			f.Services = []string{op.Service()}
			p.reportServiceUnder(policy, document, f, nil)
			covered[op.Service()] = true
		}
	}
}

// strictestReceivers returns one receiving operation for each service of a document. One finding
// speaks for the service, under the strictest policy of the topics that it reads.
func strictestReceivers(p *Pass, document *contract.Service) []*contract.Operation {
	severity := func(c *contract.Channel) finding.Severity { return p.PolicyOf(c).Severity(p.rule) }
	read := slices.DeleteFunc(slices.Clone(document.Channels), func(c *contract.Channel) bool {
		return !c.Does(contract.Receive) || severity(c) == finding.Off || p.Options.IsDeadLetter(c)
	})
	slices.SortStableFunc(read, func(a, b *contract.Channel) int { return cmp.Compare(severity(b), severity(a)) })
	return contract.Operations(read, contract.Receive)
}
