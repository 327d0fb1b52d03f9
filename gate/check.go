package gate

import (
	"context"
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/project"
	"github.com/contract-gate/contract-gate/internal/registry"
	"github.com/contract-gate/contract-gate/internal/sift"
	"github.com/contract-gate/contract-gate/rules"
)

// Lint lints head alone. Given paths, it reads nothing else but what they refer to.
func Lint(ctx context.Context, head Side, options Options) (*finding.Report, error) {
	run, err := loadOne(ctx, head, &options)
	if err != nil {
		return nil, err
	}
	r, err := newReport(run, &sift.Scope{}, options)
	if err != nil {
		return nil, err
	}
	input := rules.Input{Head: run.Head.Catalog, Files: sift.AllProblems(run.Head.Own.Files), Options: run.Lint}
	r.Findings = r.sift(sift.Linted(options.Rules.Lint(input), run.Head.Own), nil)
	return r.finish(false)
}

// Diff compares the paths of two sides, or with none their whole projects, under the newer one's
// config. It does not lint.
func Diff(ctx context.Context, older, newer Side, options Options) (*finding.Report, error) {
	run, err := loadTwo(ctx, project.Pair, older, newer, &options)
	if err != nil {
		return nil, err
	}
	result, base, err := run.Compare(ctx, run.Base)
	if err != nil {
		return nil, err
	}
	r, err := newReport(run, &sift.Scope{}, options)
	if err != nil {
		return nil, err
	}
	drift := r.drift(result.Changes)
	ambiguous := sift.NewAmbiguities(contract.Pair[*contract.Catalog]{base.Catalog, run.Head.Catalog}, result.Files)
	faults := r.sift(options.Rules.Lint(rules.Input{Files: ambiguous, Options: run.Lint}), nil)
	r.Findings = slices.Concat(faults, sift.WithoutEchoes(drift, faults))
	return r.finish(false)
}

// Check lints head, and compares it with base and with any further baselines.
func Check(ctx context.Context, base, head Side, options Options) (*finding.Report, error) {
	run, err := loadTwo(ctx, project.Change, base, head, &options)
	if err != nil {
		return nil, err
	}
	result, past, err := run.Compare(ctx, run.Base)
	if err != nil {
		return nil, err
	}
	r, err := newReport(run, sift.NewScope(past, run.Head, result), options)
	if err != nil {
		return nil, err
	}
	r.Touched = r.Touched || len(result.Changes)+len(result.Files) > 0 || !slices.Equal(past.Own.Services, run.Head.Own.Services)
	changes, err := r.sinceBaselines(ctx, past, result)
	if err != nil {
		return nil, err
	}
	registered, err := r.sinceRegistered(ctx, past, changes)
	if err != nil {
		return nil, err
	}
	drift := r.drift(slices.Concat(changes, registered.Changes))
	findings := r.lintChange(past, result, registered.Findings)
	if err := r.countInherited(ctx, past, result, findings); err != nil {
		return nil, err
	}
	r.Findings = slices.Concat(findings, sift.WithoutEchoes(drift, findings))
	return r.finish(len(head.Paths) == 0)
}

func (r *report) sinceRegistered(ctx context.Context, base *project.Side, known []diff.Change) (registry.Result, error) {
	if r.options.Registry == nil {
		return registry.Result{}, nil
	}
	result, err := r.options.Registry.Compare(ctx, registry.Request{
		Base:     base.Catalog,
		Head:     r.run.Head.Catalog,
		Wanted:   func(s *contract.Service) bool { return r.scope.Covers(s.Path) },
		Policies: r.run.Drift,
		Strategy: r.options.SubjectStrategy,
		Known:    known,
	})
	r.run.Notices = append(r.run.Notices, result.Notices...)
	return result, err
}

// lintChange lints all documents, and the schema files that the change bears on.
func (r *report) lintChange(base *project.Side, result *diff.Result, others []finding.Finding) []finding.Finding {
	head := r.run.Head
	findings := r.options.Rules.Lint(rules.Input{
		Head:           head.Catalog,
		Files:          sift.ChangedProblems(result.Files, head.Own),
		Base:           base.Catalog,
		Diff:           *result,
		AcceptedBreaks: r.acceptedBreaks(),
		Options:        r.run.Lint,
	})
	earlier := sync.OnceValue(func() []finding.Finding { return r.lintBase(base, result) })
	findings = r.sift(append(sift.Linted(findings, head.Own), others...), earlier)
	if !r.run.OnlyNew || len(findings) == 0 {
		return findings
	}
	fresh := r.onlyNew(findings, earlier(), result)
	r.Existing = len(findings) - len(fresh)
	return fresh
}

// onlyNew leaves out the findings that the base has, and those that a new version takes over from it.
func (r *report) onlyNew(findings, earlier []finding.Finding, result *diff.Result) []finding.Finding {
	fresh := sift.OnlyNew(findings, earlier)
	if len(fresh) == 0 || len(result.NewVersions) == 0 {
		return fresh
	}
	linted := map[*contract.File]bool{}
	for _, pair := range result.Files {
		linted[pair[contract.Old]] = true
	}
	var files []*contract.File
	for _, each := range result.NewVersions {
		if !linted[each.Follows] {
			files, linted[each.Follows] = append(files, each.Follows), true
		}
	}
	more := r.options.Rules.Lint(rules.Input{Files: sift.AllProblems(files), Options: r.run.Lint})
	return sift.NotInherited(fresh, slices.Concat(earlier, more), result.NewVersions)
}

// lintBase lints by head's config, so that a rule which is switched on today finds nothing new in
// yesterday's contracts.
func (r *report) lintBase(base *project.Side, result *diff.Result) []finding.Finding {
	var files []*contract.File
	for _, pair := range result.Files {
		files = append(files, pair[contract.Old])
	}
	return r.options.Rules.Lint(rules.Input{Head: base.Catalog, Files: sift.AllProblems(files), Options: r.run.Lint})
}

// countInherited counts the lint findings that only-new would let through. The base is linted only
// if some finding fails the run.
func (r *report) countInherited(
	ctx context.Context, base *project.Side, result *diff.Result, findings []finding.Finding,
) error {
	passes := func(f finding.Finding) bool { return f.Severity < r.FailOn }
	failing := slices.DeleteFunc(slices.Clone(findings), passes)
	if r.run.OnlyNew || len(failing) == 0 {
		return nil
	}
	base, err := r.run.WithProblems(ctx, base)
	if err != nil {
		return err
	}
	r.Inherited = len(failing) - len(r.onlyNew(failing, r.lintBase(base, result), result))
	r.Configured = r.run.Config.Stated()
	return nil
}
