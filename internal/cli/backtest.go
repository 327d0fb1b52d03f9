package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/internal/backtest"
	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/project"
	"github.com/contract-gate/contract-gate/reporters"
	"github.com/contract-gate/contract-gate/source"
)

// backtester is one run of the backtest command.
type backtester struct {
	settings
	output
	branch  string
	commits int
}

func backtestCommand() *cobra.Command {
	b := &backtester{}
	cmd := &cobra.Command{
		Use:   "backtest",
		Short: "Show what today's config would have stopped in the last merged commits",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return withWorkspace(cmd.Context(), b.run) },
	}
	b.settings.bind(cmd)
	b.bindFailOn(cmd)
	b.output.bind(cmd, []string{"text", "json"})
	cmd.Flags().StringVar(&b.branch, "base", "", "go back from this `branch` or commit, instead of the default branch")
	cmd.Flags().IntVarP(&b.commits, "commits", "n", 100, "the `number` of merged commits to go back")
	return cmd
}

func (b *backtester) run(w *workspace) error {
	if b.commits < 1 {
		return fmt.Errorf("--commits is %d, and must be 1 or more", b.commits)
	}
	request, err := b.request(w)
	if err != nil {
		return err
	}
	result, err := runBacktest(w, request)
	if errors.Is(err, source.ErrUnknownRevision) {
		return fmt.Errorf("no commits to go back over: %w. Name a branch with --base", err)
	}
	if err != nil {
		return err
	}
	return b.emit(func(format string, color bool) []byte {
		if format == "json" {
			return reporters.BacktestJSON(result)
		}
		return reporters.BacktestText(result, reporters.Options{Color: color})
	})
}

func (b *backtester) request(w *workspace) (request backtest.Request, err error) {
	request.Repository, err = w.repository(w.cwd)
	if err != nil {
		return request, fmt.Errorf("no commits to go back over: %w", err)
	}
	place, root, err := w.onDisk(nil)
	if err != nil {
		return request, err
	}
	request.Options, err = b.resolve(w, root, &place)
	if err != nil {
		return request, err
	}
	own, err := configOf(place, request.Options)
	if err != nil {
		return request, err
	}
	if request.Options.Config == nil {
		request.Options.Config, err = configOnDisk(root, place)
	}
	request.Branch, request.Commits = cmp.Or(b.branch, own.Base), b.commits
	request.Project = gate.Side{Folder: place.Folder, Skip: place.Skip}
	return request, err
}

// configOnDisk returns a project's config as it is now, which is empty if there is none.
func configOnDisk(root string, place project.Place) (*gate.ConfigFile, error) {
	name := configIn(filepath.Join(root, place.Folder))
	if place.Config != "" {
		name = filepath.Join(root, place.Config)
	}
	if name == "" {
		return &gate.ConfigFile{Name: config.FileNames[0]}, nil
	}
	data, err := os.ReadFile(name)
	return &gate.ConfigFile{Name: filepath.Base(name), Data: data}, err
}

// runBacktest shows progress where standard error is a terminal.
func runBacktest(w *workspace, request backtest.Request) (*finding.Backtest, error) {
	if !isTerminal(os.Stderr) {
		return backtest.Run(w.ctx, request)
	}
	request.Progress = func(commits int) func() {
		bar := progressbar.NewOptions(commits,
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription("checking commits"),
			progressbar.OptionShowCount(),
			progressbar.OptionSetRenderBlankState(true),
			progressbar.OptionThrottle(time.Second/10),
			progressbar.OptionClearOnFinish())
		return func() { _ = bar.Add(1) } // a bar that cannot be drawn is no reason to stop
	}
	return backtest.Run(w.ctx, request)
}
