package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

var topicName = Rule{
	ID:       "topic-name",
	Code:     "ERR_TOPIC_NAMING",
	Severity: finding.Error,
	Summary:  "A Kafka topic's name fits the pattern, is legal, and collides with no other.",
	Why: `A name that says who owns a topic and which major version it is lets a break go to a new topic beside
the old. {org} must be the same across the catalog. Kafka takes up to 249 letters, digits, dots, dashes
and underscores, and cannot hold two topics whose names differ only in dots and underscores.`,
	Run: checkTopicName,
}

var (
	legalTopic    = regexp.MustCompile(`^[A-Za-z0-9._-]+$`)
	illegalTopics = []string{".", "..", "__consumer_offsets", "__transaction_state", "__share_group_state", "__cluster_metadata"}
)

const longestTopic = 249

func checkTopicName(p *Pass) {
	org, first := usualOrg(p), map[string]*contract.Topic{}
	for _, topic := range p.Head.Topics() {
		if !slices.ContainsFunc(topic.Channels, func(c *contract.Channel) bool { return c.Kafka && c.Address == topic.Name && !c.Component }) {
			continue
		}
		metricName := strings.ReplaceAll(contract.TemplateOf(topic.Name), ".", "_")
		rival := first[metricName]
		first[metricName] = cmp.Or(rival, topic)
		for _, c := range topic.Owners() {
			if p.isExternal(c) { // its name is for its owner to mend
				continue
			}
			if c.Kafka {
				checkAddress(p, c, org)
			}
			if rival != nil && contract.TemplateOf(rival.Name) != contract.TemplateOf(topic.Name) {
				f := finding.At(c, "topic %s collides with %s: Kafka takes . and _ for the same", c.Address, rival.Name)
				f.Relate(rival.Channels[0], "the other topic")
				f.Help = "rename one of them"
				p.ReportTopic(c, f, "collision")
			}
		}
	}
}

func checkAddress(p *Pass, c *contract.Channel, org string) {
	pattern, name := p.PolicyOf(c).patternOf(c.Address), withParameters(c.Address)
	switch own := pattern.Value(c.Address, "{org}"); {
	case !legalTopic.MatchString(name) || len(name) > longestTopic || slices.Contains(illegalTopics, name):
		f := finding.At(c, "%q is not a legal name for a Kafka topic", c.Address)
		f.Help = "use up to 249 letters, digits, dots, dashes and underscores, in the form " + pattern.String()
		p.ReportTopic(c, f, "illegal")
	case !pattern.Fits(c.Address):
		f := finding.At(c, "topic %s does not fit the pattern %s", c.Address, pattern)
		f.Help = "name it in that form and in lower case, or set your own `topic-pattern`"
		p.ReportTopic(c, f, "pattern")
	case own != "" && own != org:
		f := finding.At(c, "topic %s has the {org} %q, and the catalog's is %q", c.Address, own, org)
		f.Help = "use the same {org} everywhere"
		p.ReportTopic(c, f, "org")
	}
}

// usualOrg returns the {org} that most topics have. Those that the base has too settle a tie.
func usualOrg(p *Pass) (usual string) {
	votes, established := map[string]int{}, map[string]int{}
	for _, topic := range p.Head.Topics() {
		c := topic.Owners()[0]
		org := p.PolicyOf(c).patternOf(c.Address).Value(c.Address, "{org}")
		if org == "" || !c.Kafka || p.isExternal(c) {
			continue
		}
		votes[org]++
		if p.Base.Spelling(c.Subject()) != nil {
			established[org]++
		}
		if cmp.Or(votes[org]-votes[usual], established[org]-established[usual]) > 0 {
			usual = org
		}
	}
	return usual
}
