package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

const describeInAsyncAPI = "describe the topic in an AsyncAPI document"

// restCheck is the part of broker-protocol that looks for topics dressed as REST.
type restCheck struct {
	*Pass
	// byWord holds the channels whose messages are a topic's contract, by each word of its name.
	byWord   func() map[string][]*contract.Channel
	payloads map[*contract.Message][]*contract.Shape
	likeness *likeness
	// unread reports under the rule for what could not be checked.
	unread *Pass
}

func checkREST(p *Pass) {
	c := &restCheck{
		Pass:     p,
		byWord:   sync.OnceValue(func() map[string][]*contract.Channel { return channelsByWord(p.Head) }),
		payloads: map[*contract.Message][]*contract.Shape{},
		likeness: newLikeness(),
		unread:   newPass(p.Input, &unchecked),
	}
	for _, document := range p.Head.REST {
		c.checkDocument(document)
	}
	p.findings = append(p.findings, c.unread.findings...)
}

func channelsByWord(catalog *contract.Catalog) map[string][]*contract.Channel {
	index := map[string][]*contract.Channel{}
	for _, topic := range catalog.Topics() {
		described := slices.DeleteFunc(slices.Clone(topic.Owners()), func(c *contract.Channel) bool {
			return !slices.ContainsFunc(c.Messages, func(m *contract.Message) bool { return m.Payload != nil })
		})
		for _, word := range wordsOf(topic.Name) {
			index[word] = append(index[word], described...)
		}
	}
	return index
}

func (c *restCheck) checkDocument(document *contract.RESTDocument) {
	if document.NamedAsContract {
		f := finding.At(document, "this OpenAPI document is named as an event contract")
		f.Help = describeInAsyncAPI + ", or leave this file out of the contracts"
		c.ReportFile(document.Path, f, "openapi "+document.Title)
		return
	}
	c.reportGaps(document)
	var suspects []contract.Text
	var names []string
	for _, route := range document.Routes {
		name, topic := c.namedAfter(namesOf(document, route))
		switch {
		case topic != nil:
			f := finding.At(route, "%q presents the topic %s as an HTTP endpoint", name, topic.Name())
			c.reportRoute(document.Path, route, topic, f)
		case c.isOn(route.File()) && len(c.namesakes(namesOf(document, route)...)) > 0:
			suspects, names = append(suspects, route), append(names, namesOf(document, route)...)
		}
	}
	if len(suspects) == 0 || document.Bodies == nil {
		return
	}
	bodies := document.Bodies(suspects, c.fieldsSoughtIn(names))
	for _, route := range suspects {
		c.checkBodies(document, route, bodies[route])
	}
}

func (c *restCheck) isOn(file string) bool {
	return c.Options.For("", file).Severity(c.rule) != finding.Off
}

// reportGaps is silent where there is no topic that a gap could hide.
func (c *restCheck) reportGaps(document *contract.RESTDocument) {
	for _, gap := range document.Gaps {
		if c.isOn(gap.File()) && len(c.Head.Topics()) > 0 {
			f := finding.At(gap, "whether this OpenAPI document presents a topic is not checked: %s", gap.Cause)
			f.Help = "mend it, or leave the file out with `exclude` in .contract-gate.yaml"
			c.unread.ReportFile(document.Path, f, "routes of "+path.Base(document.Path)+" "+gap.What)
		}
	}
}

// namesOf returns a route as it is written, and as clients call it.
func namesOf(document *contract.RESTDocument, route contract.Text) []string {
	return append([]string{route.Value}, document.FullPaths[route]...)
}

// namedAfter returns the first of a route's names that is a topic's, and that topic.
func (c *restCheck) namedAfter(names []string) (string, *contract.Channel) {
	for _, name := range names {
		topic := topicBehind(c.Head, name)
		if topic != nil {
			return name, topic
		}
	}
	return "", nil
}

func (c *restCheck) reportRoute(file string, route contract.Text, topic *contract.Channel, f finding.Finding) {
	f.Relate(topic, "the topic")
	f.Topics, f.Help = []string{topic.Name()}, describeInAsyncAPI+" alone, and remove or rename this"
	c.ReportFile(file, f, "route "+route.Value)
}

// topicBehind returns the topic that a path, webhook or callback is named after, or nil. A topic
// of one plain word, such as orders, does not claim the REST resource /orders.
func topicBehind(catalog *contract.Catalog, route string) *contract.Channel {
	segments := strings.Split(strings.Trim(contract.TemplateOf(route), "/"), "/")
	for i, segment := range segments {
		introduced := i > 0 && slices.Contains([]string{"topics", "topic", "channels", "publish"}, segments[i-1])
		announced := introduced || !strings.HasPrefix(route, "/")
		for _, name := range []string{segment, strings.Join(segments[i:], "."), strings.Join(segments[i:], "/")} {
			declared := catalog.Spelling(name)
			isWholePath := i == 0 && len(segments) > 1 && name != segment
			if declared != nil && (announced || isWholePath || strings.Contains(name, ".")) {
				return declared[0].Channel
			}
		}
	}
	return nil
}

// namesakes returns, for each word that a route's names share with some topics, their channels.
func (c *restCheck) namesakes(names ...string) (channels [][]*contract.Channel) {
	for _, word := range wordsOf(names...) {
		if len(c.byWord()[word]) > 0 {
			channels = append(channels, c.byWord()[word])
		}
	}
	return channels
}

// fieldsSoughtIn returns a test for the fields of which a body has at least one, if it is the payload
// of a topic that shares a word with one of some routes.
func (c *restCheck) fieldsSoughtIn(routes []string) func(field string) bool {
	keys := map[string]bool{}
	for _, word := range wordsOf(routes...) {
		for _, m := range contract.Messages(c.byWord()[word]) {
			for _, payload := range c.payloadsOf(m) {
				for _, f := range tellingFields(payload) {
					keys[fieldKey(f.Name)] = true
				}
			}
		}
	}
	return func(field string) bool { return keys[fieldKey(field)] }
}

// checkBodies reports a route once: for a payload that it takes, or else for a body that may be one.
func (c *restCheck) checkBodies(document *contract.RESTDocument, route contract.Text, bodies []contract.RequestBody) {
	if len(bodies) == 0 {
		return
	}
	names := namesOf(document, route)
	topics := slices.Concat(c.namesakes(names...)...)
	name := names[slices.IndexFunc(names, func(name string) bool { return len(c.namesakes(name)) > 0 })]
	var unread *contract.RequestBody
	for _, body := range bodies {
		contents := contentsOf(body.Shape, dataOrBatchOf)
		topic := c.topicOf(contents, topics)
		if topic != nil {
			f := finding.At(route, "%s %q takes the payload of the topic %s, and so presents it as an HTTP endpoint",
				body.Method, name, topic.Name())
			f.Relate(body, "the request body")
			c.reportRoute(document.Path, route, topic, f)
			return
		}
		if unread == nil && slices.ContainsFunc(contents, func(s *contract.Shape) bool { return s.Unread }) {
			unread = &body
		}
	}
	if unread != nil {
		f := finding.At(unread, "whether %q takes the payload of the topic %s is not checked: %s",
			name, topics[0].Name(), cmp.Or(unread.Refusal, "a $ref cannot be followed"))
		f.Help = "correct the request body, or map the URL that it refers to with `refs` in .contract-gate.yaml"
		c.unread.ReportFile(document.Path, f, "route "+route.Value)
	}
}

// topicOf returns the first of some channels whose payload is among the contents of a request.
func (c *restCheck) topicOf(contents []*contract.Shape, channels []*contract.Channel) *contract.Channel {
	for _, channel := range channels {
		for _, m := range channel.Messages {
			for _, payload := range c.payloadsOf(m) {
				isPayload := func(body *contract.Shape) bool { return c.likeness.isPayload(body, payload) }
				if slices.ContainsFunc(contents, isPayload) {
					return channel
				}
			}
		}
	}
	return nil
}

func (c *restCheck) payloadsOf(m *contract.Message) []*contract.Shape {
	if c.payloads[m] == nil {
		c.payloads[m] = contentsOf(m.Shape(contract.Payload), wholeDataOf)
	}
	return c.payloads[m]
}
