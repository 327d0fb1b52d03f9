package gate

import (
	"context"
	"slices"

	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/internal/project"
)

// sinceBaselines adds to the changes since the base those that only a further baseline or a release shows.
func (r *report) sinceBaselines(
	ctx context.Context, base *project.Side, sinceBase *diff.Result,
) ([]diff.Change, error) {
	known := sinceBase.Changes
	for _, side := range r.options.Baselines {
		place, err := side.snapshot()
		if err != nil {
			return nil, err
		}
		baseline, err := r.run.Baseline(ctx, place)
		if err != nil {
			return nil, err
		}
		r.run.NoteIfEmpty(baseline)
		result, _, err := r.run.Compare(ctx, baseline)
		if err != nil {
			return nil, err
		}
		r.Baselines = append(r.Baselines, place.Revision.Name)
		known = slices.Concat(known, diff.Beyond(known, result.Changes, place.Revision.Name))
	}
	r.run.NoteUncomparedVersions()
	if !r.Touched {
		return known, nil
	}
	fresh, tags, err := r.run.SinceReleases(ctx, base, sinceBase, known)
	r.Baselines = append(r.Baselines, tags...)
	return slices.Concat(known, fresh), err
}
