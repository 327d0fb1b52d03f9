package registry

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
)

// SubjectStrategy is how subjects are named.
type SubjectStrategy string

// The strategies.
const (
	TopicName       SubjectStrategy = "topic"
	RecordName      SubjectStrategy = "record"
	TopicRecordName SubjectStrategy = "topic-record"
)

// SubjectStrategies lists the strategies, the default first.
var SubjectStrategies = []SubjectStrategy{TopicName, RecordName, TopicRecordName}

// subjectUse is the messages of a topic whose schemas go under one subject.
type subjectUse struct {
	subject  string
	topic    *contract.Topic
	channel  *contract.Channel
	part     contract.Part
	messages []*contract.Message
}

// subjectOf returns the subject of a part of a message, or "" if its strategy needs a name that
// the schema lacks. The bindings' strategy wins over the run's.
func (r *comparison) subjectOf(c *contract.Channel, m *contract.Message, part contract.Part) string {
	side := map[contract.Part]string{contract.Payload: "value", contract.Key: "key"}[part]
	stated := cmp.Or(m.Settings["kafka.schemaLookupStrategy"].Value, c.Settings["kafka.topicConfiguration.confluent."+side+".subject.name.strategy"].Value)
	strategy := cmp.Or(r.Strategy, TopicName)
	switch {
	case strings.Contains(stated, "TopicRecord"):
		strategy = TopicRecordName
	case strings.Contains(stated, "Record"):
		strategy = RecordName
	case stated != "":
		strategy = TopicName
	}
	switch name := m.Shape(part).Name; {
	case strategy == TopicName:
		return c.Address + "-" + side
	case name == "" || strategy == RecordName:
		return name
	default:
		return c.Address + "-" + name
	}
}

func (r *comparison) subjectUses() (uses []*subjectUse) {
	for _, topic := range r.Head.Topics() {
		bySubject := map[[2]string]*subjectUse{}
		for _, c := range diff.Current(topic.Owners(), r.Policies.MayReplace) {
			if c.Service.Foreign() || !r.Wanted(c.Service) || c.Component || !c.Kafka || c.Address != topic.Name {
				continue
			}
			if strings.Contains(c.Address, "{") {
				r.Notices = append(r.Notices, c.Address+" has parameters, so its subjects are not known and it was not compared with the registry")
				continue
			}
			for _, m := range c.Messages {
				for _, part := range []contract.Part{contract.Payload, contract.Key} {
					if m.Schema(part) == nil {
						continue
					}
					key := [2]string{r.subjectOf(c, m, part), string(part)}
					if bySubject[key] == nil {
						bySubject[key] = &subjectUse{subject: key[0], topic: topic, channel: c, part: part}
						uses = append(uses, bySubject[key])
					}
					if !slices.Contains(bySubject[key].messages, m) { // two senders may share it
						bySubject[key].messages = append(bySubject[key].messages, m)
					}
				}
			}
		}
	}
	return uses
}
