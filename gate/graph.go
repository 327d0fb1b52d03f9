package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
)

// Graph returns head's services and topics. With a base, it marks what changed and who is hit,
// and keeps what was removed.
func Graph(ctx context.Context, base *Side, head Side, options Options) (*finding.Graph, error) {
	j := linting
	if base != nil {
		j = checking
	}
	r, err := start(ctx, j, base, head, options)
	if err != nil {
		return nil, err
	}
	if unreadable := r.head.catalog.Unreadable; len(unreadable) > 0 {
		return nil, fmt.Errorf("%s cannot be read, so the graph would have a hole; `contract-gate lint` says why", unreadable[0].Position())
	}
	marks, topics := map[string]finding.Mark{}, slices.Clone(r.head.catalog.Topics())
	if base != nil {
		marks = marksOf(r.changes())
		for _, topic := range r.base.catalog.Topics() {
			if r.head.catalog.Topic(topic.ID) == nil {
				marks[topic.ID], topics = finding.Removed, append(topics, topic)
			}
		}
	}
	graph, hit := &finding.Graph{}, map[string]bool{}
	for _, topic := range topics {
		name, mark := topic.Name, marks[topic.ID]
		if topic.Channels[0].Address == "" {
			name = topic.Channels[0].Service.Name + ": " + name
		}
		graph.Topics = append(graph.Topics, finding.Node{Name: name, Mark: mark, DeadLetter: r.head.policies.IsDeadLetter(topic.Channels[0])})
		for _, op := range slices.Concat(topic.Producers(), topic.Consumers()) {
			graph.Edges = append(graph.Edges, finding.Edge{Service: op.Service(), Topic: name, Action: op.Action})
			hit[op.Service()] = hit[op.Service()] || op.Action == contract.Receive && (mark == finding.Broken || mark == finding.Removed)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(hit)) {
		service := finding.Node{Name: name}
		if hit[name] {
			service.Mark = finding.Hit
		}
		graph.Services = append(graph.Services, service)
	}
	slices.SortFunc(graph.Topics, func(a, b finding.Node) int { return strings.Compare(a.Name, b.Name) })
	return graph, r.err(ctx)
}

func marksOf(changes []diff.Change) map[string]finding.Mark {
	marks := map[string]finding.Mark{}
	for _, change := range changes {
		switch outcome, _ := diff.Judge(&change.Change, change.Policy.Mode); {
		case change.Topic == nil:
		case outcome >= diff.Unproven:
			marks[change.Topic.ID] = finding.Broken
		case change.Kind == contract.TopicAdded:
			marks[change.Topic.ID] = finding.Added
		case marks[change.Topic.ID] == "":
			marks[change.Topic.ID] = finding.Changed
		}
	}
	return marks
}
