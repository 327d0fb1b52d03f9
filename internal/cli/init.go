package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/internal/adopt"
	"github.com/contract-gate/contract-gate/internal/atomicfile"
	"github.com/contract-gate/contract-gate/internal/backtest"
	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/source"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a config from the conventions that the contracts follow already",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return withWorkspace(cmd.Context(), initialize) },
	}
}

func initialize(w *workspace) error {
	place, root, err := w.onDisk(nil)
	if err != nil {
		return err
	}
	folder := filepath.Join(root, place.Folder)
	existing := configIn(folder)
	if existing != "" {
		const refusal = "%s exists already, and init overwrites nothing; remove it to start again"
		return fmt.Errorf(refusal, filepath.Base(existing))
	}
	base, _, _, baseErr := (&check{}).sides(w, nil)
	request := adopt.Request{Revision: place.Revision, Base: base, History: historyOf(w)}
	proposal, err := adopt.Propose(w.ctx, request)
	if err != nil {
		return err
	}
	if baseErr != nil {
		proposal.Notes = append(proposal.Notes, baseErr.Error())
	}
	name := filepath.Join(folder, config.FileNames[0])
	if err := atomicfile.Create(name, proposal.Config()); err != nil {
		return err
	}
	shown, _ := relative(w.cwd, name)
	return write(fmt.Appendf(nil, "%swrote %s; commit it, and run: contract-gate check\n", proposal.Summary(), shown))
}

// history is that of the default branch.
type history struct {
	workspace  *workspace
	repository *source.Repository
}

// historyOf returns nil if there is no commit.
func historyOf(w *workspace) adopt.History {
	repository, err := w.repository(w.cwd)
	if err == nil {
		_, err = repository.Commit("HEAD")
	}
	if err != nil {
		return nil
	}
	return history{w, repository}
}

func (h history) Commits(most int) ([]source.Merged, error) {
	_, tip, err := h.repository.Trunk("")
	if err != nil {
		return nil, err
	}
	commits, _, err := h.repository.MergedCommits(tip, most)
	return commits, err
}

func (h history) Backtest(options gate.Options, most int) (*finding.Backtest, error) {
	return runBacktest(h.workspace, backtest.Request{Repository: h.repository, Commits: most, Options: options})
}
