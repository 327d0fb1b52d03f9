package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/atomicfile"
	"github.com/contract-gate/contract-gate/internal/ci"
)

// actionFlags are the Action's inputs that are flags of check. Each line of one is a value.
var actionFlags = []string{"base", "config", "preset", "mode", "fail-on", "only-new", "catalog", "comment", "comment-key", "registry", "subject-strategy"}

func input(name string) (values []string) {
	for line := range strings.Lines(os.Getenv("INPUT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_")))) {
		if line = strings.TrimSpace(line); line != "" {
			values = append(values, line)
		}
	}
	return values
}

// actionCommand is what action.yml runs. It takes its inputs from the environment, so that none
// of them ever passes through a shell.
func actionCommand() *cobra.Command {
	c := &check{}
	cmd := &cobra.Command{
		Use: "action", Short: "Run as the GitHub Action", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, name := range actionFlags {
				for _, value := range input(name) {
					if err := cmd.Flags().Set(name, value); err != nil {
						return fmt.Errorf("the input %s: %w", name, err)
					}
				}
			}
			dir := cmp.Or(strings.Join(input("working-directory"), ""), ".")
			if err := os.Chdir(dir); err != nil {
				return fmt.Errorf("the input working-directory: %w", err)
			}
			c.token, c.commentKey = os.Getenv("INPUT_TOKEN"), finding.Subject(dir, c.commentKey)
			c.finder = ci.Finder{Fetch: true, Token: c.token}
			return withWorkspace(cmd.Context(), c.act)
		},
	}
	c.bind(cmd)
	return cmd
}

func (c *check) act(w *workspace) error {
	report, err := c.run(w, input("paths"))
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp(os.Getenv("RUNNER_TEMP"), "contract-gate-")
	if err != nil {
		return err
	}
	sarif := filepath.Join(folder, "contract-gate.sarif")
	c.files = append(c.files, [2]string{"sarif", sarif})
	verdict := c.report(report)
	if verdict != nil && !errors.Is(verdict, errFindings) {
		return verdict
	}
	if err := write(c.render(report, "github", false)); err != nil {
		return err
	}
	if name := os.Getenv("GITHUB_OUTPUT"); name != "" {
		outputs := fmt.Sprintf("errors=%d\nwarnings=%d\nbreaking=%d\nbase=%s\nsarif-file=%s\n",
			report.Count(finding.Error), report.Count(finding.Warning), report.Breaks(), report.BaseCommit, sarif)
		if err := atomicfile.Append(name, []byte(outputs)); err != nil {
			return err
		}
	}
	c.summarize(report, c.link)
	if event, _ := ci.ReadEvent(); c.comment && event.PullRequest.Number != 0 {
		c.post(w.ctx, report, c.link)
	}
	return verdict
}
