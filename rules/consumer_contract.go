package rules

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/parallel"
)

var consumerContract = Rule{
	ID:       "consumer-contract",
	Code:     "ERR_CONSUMER_MISMATCH",
	Severity: finding.Error,
	Minimal:  true,
	Summary:  "Each consumer's own schema reads what the producer writes.",
	Why: `The producer's schema is the contract. A consumer may keep a smaller or looser copy and change it
freely, but one that asks for more than the producer sends fails on real messages. It may skip some kinds
of message, but not all.`,
	Run: checkConsumerContract,
}

// mismatch is a way in which a consumer fails on a producer's message.
type mismatch struct {
	diff.Reading
	change diff.Change
}

func checkConsumerContract(p *Pass) {
	for _, found := range parallel.Map(p.readings(), p.mismatchesOf) {
		for _, each := range found {
			reportMismatch(p, each)
		}
	}
}

func (p *Pass) mismatchesOf(readings diff.Readings) (all []mismatch) {
	check := func(r diff.Reading) (found []mismatch) {
		if r.Producer.Service.Foreign() && r.Consumer.Service.Foreign() {
			return nil
		}
		for _, change := range r.Mismatches(p.PolicyOf(r.Producer).ContentModel) {
			found = append(found, mismatch{r, change})
		}
		return found
	}
	whole, isOneUnion := readings.Whole()
	if isOneUnion && len(check(whole)) == 0 {
		return nil
	}
	for _, r := range readings.All {
		all = append(all, check(r)...)
	}
	var guessed [][]mismatch
	for _, r := range readings.Guesses {
		found := check(r)
		if len(found) == 0 {
			return all
		}
		guessed = append(guessed, found)
	}
	if guessed == nil {
		return all
	}
	return slices.MinFunc(guessed, func(a, b []mismatch) int { return len(a) - len(b) })
}

func reportMismatch(p *Pass, m mismatch) {
	change := &m.change
	outcome, effects := diff.Judge(change)
	// It is shown in whichever of the two documents is being linted.
	at, other, channel := change.New.Or(m.Consumer.Origin), change.Old, m.Consumer
	if m.Consumer.Service.Foreign() {
		at, other, channel = change.Old.Or(m.Producer.Origin), change.New, m.Producer
	}
	verb := "cannot read"
	if outcome == diff.Unproven {
		verb = "may not be able to read"
	}
	f := finding.At(at, "%s %s the %s that %s sends to %s: in its copy, %s",
		m.Consumer.ServiceName(), verb, change.Part, m.Producer.ServiceName(), m.Producer.Name(), change.Summary)
	if other.Known() {
		f.Relate(other, "the other side's schema")
	}
	f.Field, f.Help = contract.Pointer(change.Path), "make the consumer's schema accept all that the producer's allows"
	f.Witness = prove(effects)
	f.Contracts = []string{m.Producer.Service.Path, m.Consumer.Service.Path}
	f.Qualifiers, f.Ambiguous = []string{m.Kind()}, m.Kind() != ""
	title := m.Consumer.Service.Name
	p.ReportTopic(channel, f, finding.Subject(title, string(change.Part), string(change.Kind), f.Field, change.Before, change.After))
}
