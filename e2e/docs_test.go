package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

var (
	// Each code block follows a comment that says how it is tested.
	codeBlock = regexp.MustCompile("(?ms)^(?:<!-- ([^\n]+) -->\n)?```(\\w*)\n(.*?)^```$")
	generated = regexp.MustCompile(`(?s)<!-- generated: (\w+) -->\n.*?<!-- end -->`)
	localLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
)

var generators = map[string]func(*testing.T) string{"comment": commentSample, "keys": keyTable, "action": actionTables, "changes": changeTable}

func TestDocs(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(filepath.Join(source, "docs", "*"))
	for _, name := range append(pages, filepath.Join(source, "README.md")) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			have := readFile(t, name)
			var want string
			switch filepath.Base(name) {
			case "rules.md":
				want = newFolder(t, nil).gate(0, "rules", "--format", "markdown").stdout
			case "config.schema.json":
				want = newFolder(t, nil).gate(0, "config-schema").stdout
			default:
				want = refreshed(t, have)
				checkLinks(t, name, have)
			}
			if *update {
				check(t, os.WriteFile(name, []byte(want), 0o644))
			} else if have != want {
				t.Errorf("the page is out of date; run: make docs")
			}
		})
	}
}

// refreshed runs a page's examples, and returns it with their output and its generated parts.
func refreshed(t *testing.T, page string) string {
	page = generated.ReplaceAllStringFunc(page, func(part string) string {
		name := generated.FindStringSubmatch(part)[1]
		return "<!-- generated: " + name + " -->\n" + generators[name](t) + "<!-- end -->"
	})
	return codeBlock.ReplaceAllStringFunc(page, func(block string) string {
		parts := codeBlock.FindStringSubmatch(block)
		how, body := parts[1], parts[3]
		switch {
		case strings.HasPrefix(how, "run "):
			return "<!-- " + how + " -->\n```console\n" + session(t, how, body) + "```"
		case how == "config":
			newFolder(t, files{".contract-gate.yaml": body, "api/a.schema.json": `{"type": "string"}`}).gate(0, "lint")
		case how == "workflow":
			checkWorkflow(t, body)
		case how == "pre-commit":
			hook := fromYAML[struct {
				Repos []struct{ Hooks []struct{ ID string } }
			}](t, body).Repos[0].Hooks[0]
			contains(t, readFile(t, filepath.Join(source, ".pre-commit-hooks.yaml")), "- id: "+hook.ID+"\n")
		case how == "gitlab":
			checkGitLabJob(t, body)
		default:
			t.Errorf("nothing tests this example:\n%s", block)
		}
		return block
	})
}

func fromYAML[T any](t *testing.T, text string) (value T) {
	t.Helper()
	check(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

// session runs the lines that start with a prompt, and returns each with what it printed.
func session(t *testing.T, how, body string) string {
	var p *project
	switch where := strings.TrimPrefix(how, "run in examples/"); how {
	case "run in the clone":
		p = &project{t: t, dir: source, env: append(os.Environ(), "GOBIN="+t.TempDir(), "GOFLAGS=-buildvcs=false")}
	case "run on the broken branch":
		p = brokenBranch(t)
	default:
		p = newRepository(t, example(t, where))
	}
	var text strings.Builder
	for line := range strings.Lines(body) {
		if command, typed := strings.CutPrefix(line, "$ "); typed {
			r := p.try("sh", "-c", "exec 2>&1; "+command)
			if r.status > 1 {
				t.Errorf("%s: exit %d\n%s", command, r.status, r.stdout)
			}
			text.WriteString(line + r.stdout)
		}
	}
	return text.String()
}

// checkWorkflow runs check with the inputs that a workflow gives the Action.
func checkWorkflow(t *testing.T, body string) {
	type step struct {
		Uses string
		With map[string]string
	}
	p, inputs := brokenBranch(t), readAction(t).Inputs
	steps := fromYAML[struct {
		Jobs map[string]struct{ Steps []step }
	}](t, body).Jobs["contract-gate"].Steps
	for _, s := range steps[:len(steps)-1] {
		check(t, os.MkdirAll(p.path(s.With["path"]), 0o755))
	}
	own := steps[len(steps)-1]
	contains(t, own.Uses, "OWNER/contract-gate@")
	for name, value := range own.With {
		if _, known := inputs[name]; !known {
			t.Errorf("the Action has no input %s", name)
		}
		p = p.with("INPUT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_")) + "=" + value)
	}
	p.commit()
	contains(t, p.with("RUNNER_TEMP="+t.TempDir()).gate(1, "action").stdout, ",file=telemetry.yaml,line=2,")
}

func checkGitLabJob(t *testing.T, body string) {
	job := fromYAML[map[string]struct {
		Script    []string
		Artifacts struct{ Reports map[string]string }
	}](t, body)["contracts"]
	p := brokenBranch(t)
	p.commit()
	base := p.git("rev-parse", "main")
	p.git("branch", "-D", "main")
	p.with("GITLAB_CI=true", "CI_MERGE_REQUEST_DIFF_BASE_SHA="+base).run(1, "sh", "-c", job.Script[0])
	for _, name := range job.Artifacts.Reports {
		contains(t, p.read(name), "fuel_percentage")
	}
}

func checkLinks(t *testing.T, name, page string) {
	for _, link := range localLink.FindAllStringSubmatch(page, -1) {
		target := page
		if link[1] != "" {
			target = readFile(t, filepath.Join(filepath.Dir(name), link[1]))
		}
		if link[2] != "" {
			contains(t, strings.ToLower(target), "# "+strings.ReplaceAll(link[2], "-", " ")+"\n")
		}
	}
}

func commentSample(t *testing.T) string {
	var quoted strings.Builder
	for line := range strings.Lines(brokenBranch(t).gate(1, "check", "--format", "markdown").stdout) {
		quoted.WriteString(strings.TrimRight("> "+line, " \n") + "\n")
	}
	return quoted.String()
}

func keyTable(t *testing.T) string {
	type schema struct {
		Description string
		Properties  map[string]*schema
		Items       *schema
	}
	keys := decode[schema](t, newFolder(t, nil).gate(0, "config-schema").stdout).Properties
	table := "| Key | In an override | Meaning |\n|---|---|---|\n"
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		overridable := map[bool]string{true: "yes"}[keys["overrides"].Items.Properties[name] != nil]
		table += fmt.Sprintf("| `%s` | %s | %s |\n", name, overridable, keys[name].Description)
	}
	return table
}

func actionTables(t *testing.T) string {
	action := readAction(t)
	tables := "| Input | Default | Meaning |\n|---|---|---|\n"
	for _, name := range slices.Sorted(maps.Keys(action.Inputs)) {
		input := action.Inputs[name]
		if input.Default != "" {
			input.Default = "`" + input.Default + "`"
		}
		tables += fmt.Sprintf("| `%s` | %s | %s |\n", name, input.Default, input.Description)
	}
	tables += "\n| Output | Meaning |\n|---|---|\n"
	for _, name := range slices.Sorted(maps.Keys(action.Outputs)) {
		tables += fmt.Sprintf("| `%s` | %s |\n", name, action.Outputs[name].Description)
	}
	return tables
}

func TestExamplesHaveNoFinding(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"first-break/main", "fleet", "log-pipeline", "payroll", "bookings", "inventory"} {
		newRepository(t, example(t, name)).gate(0, "lint", "--fail-on", "warning")
	}
}
