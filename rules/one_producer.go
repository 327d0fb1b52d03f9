package rules

import (
	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
)

var oneProducer = Rule{
	ID:       "one-producer",
	Code:     "ERR_MULTIPLE_PRODUCERS",
	Severity: finding.Error,
	Summary:  "A topic has one producing service.",
	Why: `Two producers release on separate schedules, so neither can promise consumers a schema.
Dead-letter topics are exempt, because every stage that fails may write to one.`,
	Run: checkOneProducer,
}

func checkOneProducer(p *Pass) {
	const mostRelated = 10
	for _, topic := range p.Head.Topics() {
		producers := topic.Producers()
		if len(producers) > 1 { // an earlier edition may have another name for the same service
			producers = contract.Operations(diff.Current(topic.Channels, p.Options.MayReplace), contract.Send)
		}
		if len(producers) < 2 || p.Options.IsDeadLetter(producers[0].Channel) {
			continue
		}
		// Report every producer: nothing here says which one is the owner.
		for _, op := range producers {
			f := finding.At(op, "%s is one of %d producers of %s", op.Service(), len(producers), topic.Name)
			for _, other := range producers[:min(len(producers), mostRelated)] {
				if other != op {
					f.Relate(other, "%s also sends here", other.Service())
				}
			}
			f.Help = "keep the owning service and give each other producer its own topic"
			p.ReportTopic(op.Channel, f, op.Channel.Service.Name)
		}
	}
}
