package reporters

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

// The sizes in bytes that GitHub takes, less room for a marker.
const (
	summaryLimit = 1<<20 - 4096
	commentLimit = 65_536 - 512
)

// Markdown writes the report as a job summary, or as a changelog of what diff found.
func Markdown(r *finding.Report, options Options) []byte { return markdown(r, options, summaryLimit) }

// Comment is Markdown within the size of a pull request comment.
func Comment(r *finding.Report, options Options) []byte { return markdown(r, options, commentLimit) }

// page takes blocks until it is full, so that it is only ever cut between two of them.
type page struct {
	strings.Builder
	Options
	limit int
}

// add reports whether the block fitted. It leaves room for the lines that say what was cut.
func (p *page) add(block string) bool {
	const reserve = 2048
	fits := p.Len()+len(block) <= p.limit-reserve
	if fits {
		p.WriteString(block)
	}
	return fits
}

// list adds a block for each of count items, and then says how many did not fit.
func (p *page) list(count int, block func(int) string) {
	for i := range count {
		if !p.add(block(i)) {
			fmt.Fprintf(p, "\n…and %d more, which the job's log and the other formats have.\n", count-i)
			break
		}
	}
}

func (p *page) folded(title string, count int, block func(int) string) {
	if count > 0 {
		fmt.Fprintf(p, "\n<details><summary>%s</summary>\n\n", title)
		p.list(count, block)
		p.WriteString("\n</details>\n")
	}
}

func markdown(r *finding.Report, options Options, limit int) []byte {
	p := &page{Options: options, limit: limit}
	findings := bySeverity(r.Findings)
	p.WriteString("## " + verdict(r) + "\n\n" + prose(capitalised(summary(r))) + ".\n")
	advice := adoptionAdvice(r, code)
	if advice != "" {
		p.WriteString(advice + "\n")
	}
	p.limit = limit / 4 // what the config allows must not crowd out the findings
	p.allowances(r)
	p.limit = limit
	var breaks, others []*finding.Finding
	for _, f := range findings {
		if f.Drift != nil && f.Severity == finding.Error {
			breaks = append(breaks, f)
		} else {
			others = append(others, f)
		}
	}
	p.list(len(breaks), func(i int) string { return p.breakBlock(breaks[i]) })
	if graph := impactOf(breaks); len(graph.Edges) > 0 {
		p.add("\n### Who is hit\n\n```mermaid\n" + string(Mermaid(graph)) + "```\n")
	}
	if len(others) > 0 {
		p.WriteString("\n### Other findings\n\n")
		p.list(len(others), func(i int) string {
			f := others[i]
			return fmt.Sprintf("- **%s** %s: %s. %s %s\n", f.Severity, p.place(f.Place), prose(f.Message), sentence(f.Help), code(f.Rule+" "+f.Fingerprint()))
		})
	}
	p.folded(fmt.Sprintf("%d waived", len(r.Waived)), len(r.Waived), func(i int) string {
		f := &r.Waived[i]
		return fmt.Sprintf("- %s, until %s: %s\n", prose(f.Message), f.Waiver.Expires.Format(time.DateOnly), prose(f.Waiver.Reason))
	})
	p.folded(Count(len(r.Compatible), "compatible change"), len(r.Compatible), func(i int) string {
		return fmt.Sprintf("- %s (%s)\n", prose(r.Compatible[i].Message), p.place(r.Compatible[i].Place))
	})
	return []byte(p.String())
}

func verdict(r *finding.Report) string {
	switch breaks := r.Breaks(); {
	case breaks > 0:
		return "❌ " + Count(breaks, "breaking change") + " to event contracts"
	case r.Failed():
		return "❌ The event contracts do not pass"
	case len(r.Waived) > 0:
		return "✅ The event contracts pass, with waivers"
	}
	return "✅ The event contracts pass"
}

// allowances lists what a reviewer must approve beside the code.
func (p *page) allowances(r *finding.Report) {
	var lines []string
	for _, waiver := range r.NewWaivers {
		line := fmt.Sprintf("**New waiver** %s until %s: %s", code(waiver.Fingerprint), waiver.Expires.Format(time.DateOnly), prose(waiver.Reason))
		if i := slices.IndexFunc(r.Waived, func(f finding.Finding) bool { return f.Waiver.Fingerprint == waiver.Fingerprint }); i >= 0 {
			line += ". It lets through: " + prose(r.Waived[i].Message)
		}
		lines = append(lines, line)
	}
	for _, change := range r.Loosened {
		lines = append(lines, "**Config changed** "+code(change))
	}
	for _, notice := range r.Notices {
		lines = append(lines, "**Note** "+prose(notice))
	}
	if len(lines) > 0 {
		p.WriteString("\n> [!WARNING]\n")
		p.list(len(lines), func(i int) string { return "> - " + lines[i] + "\n" })
	}
}

func (p *page) place(at finding.Place) string {
	label := code(fileLine(at))
	if p.Link == nil || p.Link(at) == "" {
		return label
	}
	return "[" + label + "](" + p.Link(at) + ")"
}

func (p *page) breakBlock(f *finding.Finding) string {
	var b strings.Builder
	fmt.Fprintf(&b, "\n### %s\n\n%s · %s\n", prose(capitalised(f.Message)), p.place(f.Place), code(f.Code))
	if lines := beforeAndAfter(f); len(lines) > 0 {
		b.WriteString("\n" + fenced("diff", lines))
	}
	b.WriteString("\n")
	if proof := witnessDetails(f); proof != nil {
		b.WriteString("- **Witness:** " + code(proof[0].text))
		for _, d := range proof[1 : len(proof)-1] {
			b.WriteString(", " + d.label + " " + code(d.text))
		}
		b.WriteString("<br>" + sentence(proof[len(proof)-1].text) + "\n")
	}
	if f.Drift.Impact != "" {
		b.WriteString("- **Why:** " + sentence(f.Drift.Impact) + "\n")
	}
	users, others := splitConsumers(f)
	titles := []string{"Consumers that use the field", "Consumers that only subscribe"}
	if f.Field == "" {
		titles[1] = "Consumers"
	}
	for i, consumers := range [][]finding.Consumer{users, others} {
		if names := each(consumers, func(c *finding.Consumer) string { return code(c.Service) + " (" + p.place(c.Place) + ")" }); len(names) > 0 {
			b.WriteString("- **" + titles[i] + ":** " + finding.List(names, mostConsumers) + "\n")
		}
	}
	fmt.Fprintf(&b, "- **Way through:** %s If nobody is hurt: %s\n", sentence(f.Help), code("contract-gate waive "+f.Fingerprint()+" --reason … --expires …"))
	return b.String()
}

// impactOf returns the broken topics with their producers and consumers.
func impactOf(breaks []*finding.Finding) *finding.Graph {
	const mostEdges = 60
	graph := &finding.Graph{}
	connect := func(service finding.Node, topic string, action contract.Action) {
		edge := finding.Edge{Service: service.Name, Topic: topic, Action: action}
		if len(graph.Edges) == mostEdges || slices.Contains(graph.Edges, edge) {
			return
		}
		graph.Edges = append(graph.Edges, edge)
		if node := (finding.Node{Name: topic, Mark: finding.Broken}); !slices.Contains(graph.Topics, node) {
			graph.Topics = append(graph.Topics, node)
		}
		if i := slices.IndexFunc(graph.Services, func(n finding.Node) bool { return n.Name == service.Name }); i < 0 {
			graph.Services = append(graph.Services, service)
		} else if service.Mark != "" {
			graph.Services[i] = service
		}
	}
	for _, f := range breaks {
		for _, consumer := range f.Drift.Consumers {
			for _, producer := range f.Drift.Producers[consumer.Topic] {
				connect(finding.Node{Name: producer}, consumer.Topic, contract.Send)
			}
			connect(finding.Node{Name: consumer.Service, Mark: finding.Hit}, consumer.Topic, contract.Receive)
		}
	}
	return graph
}
