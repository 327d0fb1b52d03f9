// Package backtest checks the last merged commits of a branch under today's config.
package backtest

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/project"
	"github.com/contract-gate/contract-gate/rules"
	"github.com/contract-gate/contract-gate/source"
)

// Request says which commits to check, and how.
type Request struct {
	Repository *source.Repository
	// Branch is "" for the default branch.
	Branch  string
	Commits int
	// Project says where the project is in each commit. Its Revision is not used.
	Project gate.Side
	// Options must have a Config, or each commit would be judged by its own.
	Options gate.Options
	// Progress, if set, is told how many commits there are, and returns what to call after each. That
	// is called from several goroutines.
	Progress func(commits int) (step func())
}

// Run reads nothing but git's objects. A commit that cannot be checked is no error: the result says why.
func Run(ctx context.Context, request Request) (*finding.Backtest, error) {
	branch, tip, err := request.Repository.Trunk(request.Branch)
	if err != nil {
		return nil, err
	}
	commits, cut, err := request.Repository.MergedCommits(tip, request.Commits)
	if err != nil {
		return nil, err
	}
	step := func() {}
	if request.Progress != nil && len(commits) > 0 {
		step = request.Progress(len(commits))
	}
	judged := parallel.Map(stretches(commits), func(stretch []source.Merged) []finding.JudgedCommit {
		return newJudge(request).all(ctx, stretch, step)
	})
	result := &finding.Backtest{Branch: branch, Commits: len(commits), Judged: slices.Concat(judged...)}
	if cut {
		result.Notices = append(result.Notices, "this shallow clone has no earlier commits; run: git fetch --unshallow")
	}
	tally(result)
	return result, ctx.Err()
}

// stretches cuts the history into runs of neighbours, which share most of their files and so one
// cache. Short runs spread over the cores and bound the memory, but each must read every contract.
func stretches(commits []source.Merged) [][]source.Merged {
	const shortest, longest = 25, 50
	size := min(max(len(commits)/runtime.GOMAXPROCS(0), shortest), longest)
	return slices.Collect(slices.Chunk(commits, size))
}

// judge checks one stretch of commits, newest first.
type judge struct {
	Request
	// last is the parent of the commit before, which is often the next commit.
	last *source.Revision
}

func newJudge(request Request) *judge {
	request.Options.Cache = &gate.Cache{}
	request.Options.OnlyNew = true // a commit answers only for the faults that it brings
	return &judge{Request: request}
}

func (j *judge) all(ctx context.Context, commits []source.Merged, step func()) (judged []finding.JudgedCommit) {
	for _, commit := range commits {
		report, err := j.check(ctx, commit)
		step()
		entry := finding.JudgedCommit{
			ID: commit.ID, ShortID: commit.ShortID, Subject: commit.Subject, Time: commit.Time,
		}
		switch {
		case errors.Is(err, gate.ErrNoContracts) || errors.Is(err, project.ErrNoneListed):
			continue
		case err != nil:
			entry.Verdict, entry.Fault = finding.NoVerdict, err.Error()
		default:
			entry.Verdict, entry.Stops = finding.Passed, stopsOf(report)
			if len(entry.Stops) > 0 {
				entry.Verdict = finding.Stopped
			} else if !report.Touched {
				continue
			}
		}
		judged = append(judged, entry)
	}
	return judged
}

func (j *judge) check(ctx context.Context, commit source.Merged) (*finding.Report, error) {
	// A file that cannot be read here is left to the check, which knows whether it matters.
	idle, _ := project.ChangesNoContract(j.Repository, commit.Files)
	if idle {
		return &finding.Report{}, nil
	}
	current, currentErr := j.revision(commit.ID, commit.ShortID)
	earlier, earlierErr := j.revision(commit.Parent, commit.ShortID+"^")
	if err := cmp.Or(currentErr, earlierErr); err != nil {
		return nil, err
	}
	j.last = earlier
	base, head := j.Project, j.Project
	base.Revision, head.Revision = earlier, current
	options := j.Options
	options.Now = commit.Time // a sunset that has passed since did not free the commit
	return gate.Check(ctx, base, head, options)
}

func (j *judge) revision(commit, name string) (*source.Revision, error) {
	switch {
	case commit == "":
		return source.Texts("an empty base", nil), nil
	case j.last != nil && j.last.Commit == commit:
		return j.last, nil
	}
	return j.Repository.At(commit, name)
}

// stopsOf returns the findings that fail a run. That one of today's waivers is stale is no fault of
// an earlier commit.
func stopsOf(report *finding.Report) (stops []finding.Stop) {
	for _, f := range report.Findings {
		if f.Severity < report.FailOn || f.Rule == rules.StaleWaiver.ID {
			continue
		}
		stop := finding.Stop{Rule: f.Rule, Code: f.Code, Message: f.Message, File: f.File(), Line: f.Line}
		if f.Drift != nil && report.FailOn == finding.Error { // an allowed change still warns
			stop.Allowance = f.Drift.Allowance
		}
		stops = append(stops, stop)
	}
	return stops
}
