package rules

import (
	"slices"
	"strconv"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
)

var deprecatedUse = Rule{
	ID:       "deprecated-use",
	Code:     "ERR_DEPRECATED",
	Severity: finding.Warning,
	Minimal:  true,
	Summary:  "No service receives a deprecated topic, message or field.",
	Why: `Its producer means to remove it, and cannot while a service of the catalog still declares it. A service
that the gate does not know of loses it at the sunset.`,
	Run: checkDeprecatedUse,
}

func checkDeprecatedUse(p *Pass) {
	warned := map[*contract.Channel]bool{}
	for _, service := range p.Head.Services {
		for _, c := range service.Channels {
			if c.Deprecation.Marked() {
				warnOfTopic(p, c, warned)
			}
		}
	}
	for _, readings := range p.readings() {
		for _, r := range readings.All {
			if !warned[r.Consumer] && r.Consumer.ServiceName() != r.Producer.ServiceName() {
				warnOfContent(p, r)
			}
		}
	}
}

func warnOfTopic(p *Pass, marked *contract.Channel, warned map[*contract.Channel]bool) {
	channels := diff.Current(p.Head.Meeting(marked), p.Options.MayReplace)
	isCurrent := slices.Contains(channels, marked)
	if !isCurrent || marked.Does(contract.Receive) && !sends(marked) { // a consumer's mark does not speak for others
		return
	}
	for _, op := range contract.Operations(channels, contract.Receive) {
		if op.Service() != marked.ServiceName() && !warned[op.Channel] {
			warned[op.Channel] = true
			f := finding.At(op, "%s receives from %s", op.Service(), marked.Name())
			reportDeprecated(p, op.Channel, marked, marked.Deprecation, f, "topic")
		}
	}
}

func warnOfContent(p *Pass, r diff.Reading) {
	consumer, topic := r.Consumer.ServiceName(), r.Producer.Name()
	for _, use := range r.DeprecatedUses() {
		what := "the message"
		switch {
		case use.Path != nil:
			what = "the field " + strconv.Quote(contract.FieldName(use.Path))
		case r.Kind() != "":
			what = "message " + r.Kind()
		}
		f := finding.At(use.At.Or(r.Consumer.Origin), "%s reads %s of %s", consumer, what, topic)
		f.Field = contract.Pointer(use.Path)
		reportDeprecated(p, r.Consumer, r.Producer, use.Deprecation, f, finding.Subject(r.Kind(), string(use.Part), f.Field))
	}
}

func reportDeprecated(p *Pass, consumer, owner *contract.Channel, mark contract.Deprecation, f finding.Finding, detail string) {
	f.Message += ", which " + owner.ServiceName() + " has deprecated"
	f.Help = "move to what replaces it, and take it out of this document"
	if mark.Dated() {
		f.Message += " with a sunset of " + mark.Sunset.Value
	}
	f.Relate(mark, "the deprecation")
	f.Contracts = []string{owner.Service.Path}
	p.ReportTopic(consumer, f, finding.Subject(consumer.Service.Name, detail))
}
