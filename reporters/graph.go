package reporters

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

var markColors = []struct {
	mark         finding.Mark
	fill, stroke string
}{
	{finding.Added, "#dafbe1", "#1a7f37"},
	{finding.Changed, "#ddf4ff", "#0969da"},
	{finding.Broken, "#ffebe9", "#cf222e"},
	{finding.Removed, "#eaeef2", "#cf222e"},
	{finding.Hit, "#fff8c5", "#9a6700"},
}

// drawing is a graph with an ID for each node, so that no name is ever syntax.
type drawing struct {
	nodes []drawnNode
	edges []drawnEdge
}

type drawnNode struct {
	id, label string
	topic     bool
	mark      finding.Mark
}

type drawnEdge struct {
	from, to string
	dashed   bool
}

func draw(g *finding.Graph) (d drawing) {
	services, topics, deadLetter := map[string]string{}, map[string]string{}, map[string]bool{}
	add := func(id string, n finding.Node, topic bool) {
		label := abridge(Clean(n.Name), 120)
		if n.Mark != "" {
			label += " (" + string(n.Mark) + ")" // not by colour alone
		}
		d.nodes = append(d.nodes, drawnNode{id, label, topic, n.Mark})
	}
	for i, n := range g.Services {
		services[n.Name] = fmt.Sprintf("s%d", i)
		add(services[n.Name], n, false)
	}
	for i, n := range g.Topics {
		topics[n.Name], deadLetter[n.Name] = fmt.Sprintf("t%d", i), n.DeadLetter
		add(topics[n.Name], n, true)
	}
	for _, e := range g.Edges {
		edge := drawnEdge{services[e.Service], topics[e.Topic], deadLetter[e.Topic]}
		if e.Action == contract.Receive {
			edge.from, edge.to = edge.to, edge.from
		}
		d.edges = append(d.edges, edge)
	}
	return d
}

func mermaidText(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .-()/", r) {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, "#%d;", r)
		}
	}
	return safe.String()
}

// Mermaid writes a graph as a flowchart. Dead-letter paths are dotted.
func Mermaid(g *finding.Graph) []byte {
	d, used := draw(g), map[finding.Mark]bool{}
	out := bytes.NewBufferString("flowchart LR\n")
	for _, n := range d.nodes {
		shape := `  %s["%s"]`
		if n.topic {
			shape = `  %s(["%s"])`
		}
		if fmt.Fprintf(out, shape, n.id, mermaidText(n.label)); n.mark != "" {
			used[n.mark] = true
			out.WriteString(":::" + string(n.mark))
		}
		out.WriteByte('\n')
	}
	for _, e := range d.edges {
		arrow := "-->"
		if e.dashed {
			arrow = "-.->"
		}
		fmt.Fprintf(out, "  %s %s %s\n", e.from, arrow, e.to)
	}
	for _, c := range markColors {
		if used[c.mark] {
			fmt.Fprintf(out, "  classDef %s fill:%s,stroke:%s,color:#1f2328\n", c.mark, c.fill, c.stroke)
		}
	}
	return out.Bytes()
}

var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// DOT writes a graph for Graphviz. Dead-letter paths are dashed.
func DOT(g *finding.Graph) []byte {
	d := draw(g)
	out := bytes.NewBufferString("digraph contracts {\n  rankdir=LR;\n")
	for _, n := range d.nodes {
		fmt.Fprintf(out, `  %s [label="%s"`, n.id, dotEscaper.Replace(n.label))
		if !n.topic {
			out.WriteString(", shape=box")
		}
		for _, c := range markColors {
			if c.mark == n.mark {
				fmt.Fprintf(out, `, style=filled, fillcolor="%s", color="%s"`, c.fill, c.stroke)
			}
		}
		out.WriteString("];\n")
	}
	for _, e := range d.edges {
		if fmt.Fprintf(out, "  %s -> %s", e.from, e.to); e.dashed {
			out.WriteString(" [style=dashed]")
		}
		out.WriteString(";\n")
	}
	out.WriteString("}\n")
	return out.Bytes()
}
