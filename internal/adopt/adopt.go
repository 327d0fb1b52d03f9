// Package adopt finds out what a project obeys already, and writes that as a config.
package adopt

import (
	"context"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/source"
)

// Request is a project that has no config, and so is the whole of its revision.
type Request struct {
	Revision *source.Revision
	// Base is what the project is checked against. Its Revision is nil if there is none.
	Base gate.Side
	// History is nil if there is no commit.
	History History
}

// History is the last merged commits of a project.
type History interface {
	Commits(most int) ([]source.Merged, error)
	Backtest(options gate.Options, most int) (*finding.Backtest, error)
}

// adoption is a proposal in the making. Each step sees the project under the settings of those before.
type adoption struct {
	Request
	Proposal
	cache gate.Cache
	// catalog and contracts hold what is not excluded.
	catalog   *contract.Catalog
	contracts []*entry
	// excluded holds the globs of `exclude`, and guarded the contracts that are not exempt.
	excluded []string
	guarded  []*entry
	// kafkaTopics and messages leave out those of dead letters.
	kafkaTopics []string
	messages    []*contract.Message
}

// Propose returns the config under which a project passes today, and goes on to catch breaks.
func Propose(ctx context.Context, request Request) (*Proposal, error) {
	a := &adoption{Request: request}
	steps := []func(context.Context) error{
		a.firstSurvey,
		a.exclude,
		a.exempt,
		a.excludeGeneratorInput,
		a.inferConventions,
		a.fitRules,
		a.inferVersions,
		a.suggestExternal,
		a.suggestAllowances,
		a.nameUnread,
		a.waiveUncommitted,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return &a.Proposal, nil
}

func (a *adoption) head() gate.Side { return gate.Side{Revision: a.Revision} }

// options returns those of a run under the settings so far, and some more.
func (a *adoption) options(more ...Setting) gate.Options {
	draft := Proposal{Settings: slices.Concat(a.Settings, more)}
	return gate.Options{Config: &gate.ConfigFile{Name: config.FileNames[0], Data: draft.Config()}, Cache: &a.cache}
}
