package e2e

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/contract-gate/contract-gate/internal/workload"
)

var formats = []string{"text", "json", "sarif", "github", "markdown", "junit", "gitlab"}

// hostile removes fields, of a topic and a service, whose names mean something in some format.
func hostile(t *testing.T) *project {
	document := func(fields string) files {
		return files{".contract-gate.yaml": "preset: minimal", "a,b: [c] 100%.yaml": `asyncapi: 2.6.0
info: {title: "@everyone\"]); </details>", version: 1.0.0}
channels:
  "t\n::error::owned ` + "```" + `":
    publish:
      message:
        payload:
          type: object
          properties:
            id: {type: string}
` + fields}
	}
	var fields strings.Builder
	for _, name := range []string{
		`@everyone`, `\n::error::owned`, `##[error]owned`, `</details>`, "a`b``c", "```", `a|b`, `\e[2Jowned`, `<!-- owned`,
		`[x](https://owned.example)`, `]]>&\0`, `{0}`, `%0A::error::owned`, `\u202eowned`,
	} {
		fmt.Fprintf(&fields, "            \"%s\": {type: string}\n", name)
	}
	p := newRepository(t, document(fields.String()))
	p.write(document(""))
	return p
}

func TestTextFromContractsStaysText(t *testing.T) {
	t.Parallel()
	p := hostile(t)
	out := map[string]string{}
	for _, format := range formats {
		out[format] = p.gate(1, "check", "--format", format).stdout
		lacks(t, out[format], "\x1b", "\x00", "##[")
		for line := range strings.Lines(out[format]) {
			if strings.HasPrefix(strings.TrimSpace(line), "::error") && (format != "github" || !strings.HasPrefix(line, "::error title=")) {
				t.Errorf("%s has the command %s", format, line)
			}
		}
	}
	equal(t, strings.Count(out["github"], "\n"), 15)
	contains(t, out["github"], "file=a%2Cb%3A [c] 100%25.yaml,", "%250A")
	contains(t, out["sarif"], `"uri": "a,b%3A%20%5Bc%5D%20100%25.yaml"`, "{{0}}", `\\[x\\](https`)
	equal(t, decode[report](t, out["json"]).Findings[0].Topic, "t\n::error::owned ```")
	equal(t, len(decode[[]any](t, out["gitlab"])), 14)
	var junit struct {
		Failures []string `xml:"testsuite>testcase>failure"`
	}
	check(t, xml.Unmarshal([]byte(out["junit"]), &junit))
	equal(t, len(junit.Failures), 14)
	lacks(t, outsideCode(out["markdown"]), "@", "</details>", "<!--", "|", "](https://owned", "`", "owned.example")
	for _, format := range []string{"mermaid", "dot"} {
		graph := p.gate(0, "graph", "--format", format).stdout
		lacks(t, graph, `e"]);`, "\n::")
	}
}

var backticks = regexp.MustCompile("`+")

// outsideCode returns Markdown without its code: a run of backticks opens it, and the next run
// of the same length closes it.
func outsideCode(markdown string) string {
	var prose strings.Builder
	opener, start := "", 0
	for _, at := range backticks.FindAllStringIndex(markdown, -1) {
		switch run := markdown[at[0]:at[1]]; opener {
		case "":
			prose.WriteString(markdown[start:at[0]])
			opener, start = run, at[0]
		case run:
			opener, start = "", at[1]
		}
	}
	return prose.String() + markdown[start:]
}

func TestTheSameInputGivesTheSameBytes(t *testing.T) {
	t.Parallel()
	contracts := func(edit workload.Edit) files {
		all := files{"common/money.proto": workload.Money, "shared.yaml": workload.Payload(0, edit), "union.schema.json": workload.Union(20, edit)}
		for i := range 12 {
			all[fmt.Sprintf("s%d.yaml", i)] = workload.Document(fmt.Sprintf("s%d", i%9), 3, workload.Every(2, edit))
			all[fmt.Sprintf("t%d.yaml", i)] = workload.SharingDocument(fmt.Sprintf("t%d", i), 2, "application/schema+yaml;version=draft-07", "shared.yaml")
			all[fmt.Sprintf("p%d.proto", i)], all[fmt.Sprintf("a%d.avsc", i)] = workload.Proto(i, edit), workload.Avro(i, edit)
		}
		return all
	}
	p := newRepository(t, contracts(workload.Unchanged))
	p.write(contracts(workload.Broken))
	for _, format := range formats {
		want := p.with("GOMAXPROCS=1").gate(1, "check", "--preset", "strict", "--format", format).stdout
		for _, cores := range []string{"2", "16"} {
			if p.with("GOMAXPROCS="+cores).gate(1, "check", "--preset", "strict", "--format", format).stdout != want {
				t.Errorf("%s differs on %s cores", format, cores)
			}
		}
	}
}

func TestACleanRunStillWritesEachFormat(t *testing.T) {
	t.Parallel()
	p := newRepository(t, example(t, "fleet"))
	for format, want := range map[string]string{
		"json": `"findings": []`, "sarif": `"results": []`, "gitlab": "[]\n", "junit": `<testsuite name="contract-gate" tests="1" failures="0"`, "markdown": "## ✅",
	} {
		contains(t, p.gate(0, "check", "--format", format).stdout, want)
	}
}
