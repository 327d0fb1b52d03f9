package asyncapi

import (
	"cmp"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// message returns the message at a node that is no reference.
func (d *document) message(at *syntax.Node) *contract.Message {
	if known := d.messages[at]; known != nil {
		return known
	}
	n, gaps := d.withTraits(at)
	m := &contract.Message{
		Origin: at.KeyPlace(), Name: messageName(n), Gaps: gaps, Settings: d.settings(n),
		StatedName: n.Get("name").Scalar(), StatedID: n.Get("messageId").Scalar(),
		Deprecation:  n.Deprecation(),
		ContentType:  cmp.Or(d.get(n, "contentType"), d.get(d.root, "defaultContentType")).Stated(),
		PartitionKey: location(n.Get("x-partition-key")), Via: map[contract.Part]contract.Origin{},
	}
	m.DefaultContentType = n.Get("contentType") == nil
	d.messages[at] = m
	for _, entry := range d.get(at, "traits").Elements() {
		m.Traits = append(m.Traits, d.get(entry).KeyPlace())
	}
	m.Correlation = location(d.mapping(n.Get("correlationId"), &m.Gaps).Get("location"))
	if d.version < v30 {
		d.checkUnique(n.Get("messageId"), at)
	}
	part := func(part contract.Part, at *syntax.Node, format string) contract.Schema {
		if at == nil || at.Is(syntax.Null) {
			return nil
		}
		ref := cmp.Or(at.Ref(), at.Get("schema").Ref())
		if ref != nil {
			m.Referred = append(m.Referred, part)
		}
		m.Via[part] = cmp.Or(ref, at).Place()
		return d.schema(at, format)
	}
	m.Payload = part(contract.Payload, n.Get("payload"), d.get(n, "schemaFormat").Scalar())
	m.Headers = part(contract.Headers, n.Get("headers"), "")
	bound := d.mapping(n.Get("bindings"), &m.Gaps)
	key := d.mapping(bound.Get("kafka"), &m.Gaps).Get("key")
	m.Key = part(contract.Key, key, d.compiler.KeyFormat(key, m.Payload))
	m.StringKey = key != nil && isAnyString(d.compiler.Target(key))
	mqtt := d.mapping(bound.Get("mqtt"), &m.Gaps)
	m.CorrelationData = part(contract.CorrelationData, mqtt.Get("correlationData"), "")
	if topic := mqtt.Get("responseTopic"); topic.Is(syntax.Map) {
		m.ResponseTopic = part(contract.ResponseTopic, topic, "")
	}
	d.readExamples(m, n)
	return m
}

func messageName(n *syntax.Node) string {
	name := cmp.Or(n.Get("name").Scalar(), n.Get("messageId").Scalar())
	if name == "" && n.Name != "message" {
		return n.Name
	}
	return name
}

func location(n *syntax.Node) contract.Location {
	l, _ := contract.ParseLocation(n.Scalar())
	l.Origin = n.Place()
	return l
}

func (d *document) readExamples(m *contract.Message, n *syntax.Node) {
	for _, example := range d.get(n, "examples").Elements() {
		for _, part := range []contract.Part{contract.Headers, contract.Payload} {
			sample := d.sample(d.get(example).Get(string(part)))
			if sample == nil {
				continue
			}
			if m.Examples == nil {
				m.Examples = map[contract.Part][]any{}
			}
			m.Examples[part] = append(m.Examples[part], sample.Value())
			if size := sizeOf(sample); size > m.LargestExampleSize {
				m.LargestExample, m.LargestExampleSize = sample.KeyPlace(), size
			}
		}
	}
}

// sample returns the data of an example. A $ref beside other keys is data too, unless it leads somewhere.
func (d *document) sample(n *syntax.Node) *syntax.Node {
	if _, gap := d.quiet.Deref(n); gap != nil && len(n.Items) > 1 {
		return n
	}
	return d.get(n)
}

// sizeOf returns about how many bytes a value takes as JSON.
func sizeOf(n *syntax.Node) int {
	size := len(n.Text) + 2
	for _, item := range n.Items {
		size += len(item.Name) + 2 + sizeOf(item)
	}
	return size
}
