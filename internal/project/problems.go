package project

import "context"

// WithProblems returns a past version with the faults that only lint reports, which a comparison
// does not wait for.
func (r *Run) WithProblems(ctx context.Context, past *Side) (*Side, error) {
	loading := past.loading
	loading.Problems = true
	return r.load(ctx, past.Place, loading)
}
