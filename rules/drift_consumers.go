package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
)

func producersOf(uses []*diff.Change) map[string][]string {
	producers := map[string][]string{}
	for _, use := range uses {
		if use.Channel != nil && producers[use.Topic] == nil {
			for _, op := range contract.Operations(use.Audience[contract.Old], contract.Send) {
				producers[use.Topic] = append(producers[use.Topic], op.Service())
			}
		}
	}
	return producers
}

// consumersOf lists who receives from the changed topics. The base's count too: they are what
// runs until this change is rolled out.
func consumersOf(uses []*diff.Change, base string) (consumers []finding.Consumer) {
	revisions := contract.Pair[string]{contract.Old: base}
	seen := map[[2]string]bool{}
	for _, use := range uses {
		views := map[string]*contract.Pair[*contract.Operation]{}
		var services []string
		for _, side := range []contract.Side{contract.New, contract.Old} {
			for _, op := range contract.Operations(use.Audience[side], contract.Receive) {
				if views[op.Service()] == nil {
					views[op.Service()] = &contract.Pair[*contract.Operation]{}
					services = append(services, op.Service())
				}
				views[op.Service()][side] = op
			}
		}
		for _, service := range services {
			key := [2]string{service, use.Topic}
			if !seen[key] && !isAuthor(service, use) {
				seen[key] = true
				consumers = append(consumers, consumerOf(*views[service], use, revisions))
			}
		}
	}
	slices.SortStableFunc(consumers, func(a, b finding.Consumer) int {
		switch {
		case a.UsesField == b.UsesField:
			return strings.Compare(a.Service, b.Service)
		case a.UsesField:
			return -1
		}
		return 1
	})
	return consumers
}

// isAuthor reports whether a service is the one that made a change. It is no victim of that.
func isAuthor(service string, use *diff.Change) bool {
	return service == use.Service || use.Channel != nil && service == use.Channel.ServiceName()
}

// audience names, to end a sentence, those who must hear of a deprecation.
func audience(consumers []finding.Consumer, ofField bool) string {
	var services []string
	for _, consumer := range consumers {
		if consumer.UsesField || !ofField {
			services = append(services, consumer.Service)
		}
	}
	if services == nil {
		return ""
	}
	slices.Sort(services)
	return "; it is read by " + finding.List(slices.Compact(services), 10)
}

// consumerOf describes a service by its receiving operation on each side, of which one may be nil.
func consumerOf(views contract.Pair[*contract.Operation], use *diff.Change, revisions contract.Pair[string]) finding.Consumer {
	consumer := finding.Consumer{Topic: use.Topic}
	for _, side := range []contract.Side{contract.New, contract.Old} {
		op := views[side]
		if op == nil {
			continue
		}
		if consumer.Service == "" {
			consumer.Service, consumer.Place = op.Service(), finding.Place{Origin: op.Origin, Revision: revisions[side]}
		}
		for _, m := range op.Messages {
			field := m.Shape(cmp.Or(use.Part, contract.Payload)).Find(use.Path...)
			if field == nil {
				continue
			}
			consumer.UsesField = true
			// A field in a schema that it shares with the producer is no place of its own.
			if field.Known() && field.File() != use.Old.File() && field.File() != use.New.File() {
				consumer.Place = finding.Place{Origin: field.Origin, Revision: revisions[side]}
			}
			return consumer
		}
	}
	return consumer
}
