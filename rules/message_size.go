package rules

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

var messageSize = Rule{
	ID:       "message-size",
	Code:     "ERR_MESSAGE_SIZE",
	Severity: finding.Warning,
	Summary:  "Messages stay small: no unbounded binary field, no example over 100 KB, no declared size over 1 MB.",
	Why: `Kafka refuses records over about 1 MB by default, and raising a topic's limit does not raise its clients'.
Put large data in object storage and send a reference. A dead letter may hold the original's bytes.`,
	Run: checkMessageSize,
}

// The sizes from which a message is too large, and large.
const (
	KafkaSizeLimit = 1 << 20
	AdvisedSize    = 100 << 10
)

func checkMessageSize(p *Pass) {
	const help = "keep large data in object storage and send a reference to it"
	const brokerDefault = KafkaSizeLimit + 12 // the log's overhead
	for c := range p.Contracts() {
		declared := c.Settings["kafka.topicConfiguration.max.message.bytes"]
		if size, _ := strconv.ParseFloat(declared.Value, 64); size > brokerDefault {
			f := finding.At(declared, "max.message.bytes is %s, over Kafka's default of 1 MB", declared.Value)
			f.Help = help
			p.ReportTopic(c, f, "limit")
		}
	}
	for c, m := range p.Messages() {
		if m.LargestExampleSize > AdvisedSize {
			f := finding.At(m.LargestExample, "this example is %d KB, over 100 KB", m.LargestExampleSize>>10)
			f.Help = help
			p.ReportMessage(c, m, f, "example")
		}
		if m.Payload == nil {
			continue
		}
		mayBeBinary := p.Options.IsDeadLetter(c)
		check := func(at contract.Origin, path []string, shape *contract.Shape) {
			excess := excessOf(shape, mayBeBinary, map[*contract.Shape]bool{})
			if excess == "" {
				return
			}
			f := finding.At(at, "the payload %s", excess)
			if len(path) > 0 {
				f = finding.At(at, "%q %s", path[len(path)-1], excess)
			}
			f.Field, f.Help = contract.Pointer(path), help+", or bound it with maxLength, max_len or a fixed type"
			p.ReportMessage(c, m, f, f.Field)
		}
		check(m.Via[contract.Payload], nil, m.Payload.Shape())
		m.Payload.Shape().Walk(func(path []string, field *contract.Field) { check(field.Origin, path, field.Shape) })
	}
}

// excessOf says how a value, or one of its elements, may be too large, or returns "".
func excessOf(s *contract.Shape, mayBeBinary bool, seen map[*contract.Shape]bool) string {
	switch {
	case s.MaxSize > KafkaSizeLimit:
		return fmt.Sprintf("may be %d bytes long, over Kafka's default of 1 MB", s.MaxSize)
	case s.MaxSize >= 0 || seen[s]:
		return ""
	case s.Binary && !mayBeBinary:
		return "is binary data of any size"
	}
	seen[s] = true
	for _, inner := range append(slices.Concat(s.Choices...), s.Elements...) {
		if excess := excessOf(inner, mayBeBinary, seen); excess != "" {
			return excess
		}
	}
	return ""
}
