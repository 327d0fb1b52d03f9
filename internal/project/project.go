// Package project finds what a run is about: each side's config, whose config judges, and the
// catalogs that they select.
package project

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"time"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/rules"
	"github.com/contract-gate/contract-gate/source"
)

// Place is a project in a revision. Its fields are as in gate.Side.
type Place struct {
	Revision *source.Revision
	Folder   string
	Paths    []string
	Config   string
	Skip     []string

	// further is set for a baseline other than the base.
	further bool
}

// Settings are what a run sets apart from any config.
type Settings struct {
	// Config, if set, is the config of every side.
	Config       *config.Config
	Preset       rules.Preset
	Mode         diff.Mode
	ContentModel contract.ContentModel
	OnlyNew      bool
	Rules        rules.Set
	Now          time.Time
	// Catalogs are other repositories.
	Catalogs []*source.Revision
	// Cache, if set, holds the work of earlier runs.
	Cache *load.Cache
}

// Side is a project in one revision, loaded.
type Side struct {
	Place
	// Catalog holds the services of other repositories too, and Own only what the revision has.
	Catalog *contract.Catalog
	Own     *load.Project

	loading load.Config
	keys    func() map[string]bool
}

// has reports whether the side has a contract with a key.
func (s *Side) has(key string) bool { return s.keys()[key] }

// Run is the sides of one use of the gate.
type Run struct {
	Head *Side
	// Base is nil when there is none.
	Base *Side
	// Config is head's, and BaseConfig the one that judges drift.
	Config, BaseConfig *config.Config
	// Lint and Drift are their policies.
	Lint, Drift *rules.Options
	// NewWaivers and Loosened are what head's config allows and the base's does not.
	NewWaivers []finding.Waiver
	Loosened   []string
	OnlyNew    bool
	Notices    []string
	// Commits holds the ID of each revision that was read, by its name.
	Commits map[string]string

	// baseConfigFolder is where the paths of BaseConfig start in the base.
	baseConfigFolder string

	settings Settings
	noticed  map[string]bool
	cache    *load.Cache
	foreign  foreign
	loaded   []*load.Project
}

func newRun(head Place, settings Settings) (*Run, error) {
	r := &Run{settings: settings, Commits: map[string]string{}, noticed: map[string]bool{}}
	r.cache = cmp.Or(settings.Cache, &load.Cache{})
	var err error
	if r.Config, _, err = r.readConfig(head); err != nil {
		return nil, err
	}
	r.Lint = r.policiesOf(r.Config, head.Folder)
	r.BaseConfig, r.Drift = r.Config, r.Lint
	r.OnlyNew = settings.OnlyNew || r.Config.OnlyNew
	return r, nil
}

// Alone loads head. Given paths, it reads nothing else but what they refer to.
func Alone(ctx context.Context, head Place, settings Settings) (*Run, error) {
	r, err := newRun(head, settings)
	if err != nil {
		return nil, err
	}
	loading := loadingOf(head, r.Config, head.Folder)
	loading.OnlyPaths, loading.Problems = len(head.Paths) > 0, true
	if r.Head, err = r.load(ctx, head, loading); err != nil {
		return nil, err
	}
	return r, r.addCatalogs(ctx)
}

// Pair loads the paths of two sides, both under the newer one's config.
func Pair(ctx context.Context, older, newer Place, settings Settings) (*Run, error) {
	r, err := newRun(newer, settings)
	if err != nil {
		return nil, err
	}
	loadPaths := func(place Place) (*Side, error) {
		loading := loadingOf(place, r.Config, place.Folder)
		loading.OnlyPaths = len(place.Paths) > 0
		if len(place.Paths) == 1 && len(newer.Paths) == 1 {
			loading.Root = place.Paths[0]
			if place.Revision.IsFile(loading.Root) { // two files are each other's counterpart, whatever their names
				loading.RootKey = path.Base(newer.Paths[0])
			}
		}
		r.fitToOther(older, newer, &loading)
		return r.load(ctx, place, loading)
	}
	r.judgeBy(r.Config, older.Folder)
	r.cache.Next = older.Revision
	if r.Head, err = loadPaths(newer); err != nil {
		return nil, err
	}
	if r.Base, err = loadPaths(older); err != nil {
		return nil, err
	}
	return r, r.addCatalogs(ctx)
}

// Change loads the whole project on both sides. The base's config judges drift, so that a change
// cannot switch off its own gate.
func Change(ctx context.Context, base, head Place, settings Settings) (*Run, error) {
	r, err := newRun(head, settings)
	if err != nil {
		return nil, err
	}
	base = followProject(alignWith(head, base), head)
	r.guardTracked(&base, &head)
	earlier, own, err := r.adoptBaseConfig(base, head)
	if err != nil {
		return nil, err
	}
	current := loadingOf(head, r.Config, head.Folder)
	current.Problems, earlier.Problems = true, r.OnlyNew
	if own {
		current.Selections = append(current.Selections, earlier.Selections...)
	}
	current.StillGuarded = load.BuiltIn(base.Revision, base.Folder)
	current.Published = r.publishedBefore(base, head, base.Folder, head.Folder)
	r.cache.Next = base.Revision
	// Head goes first, because reading it tells which of the base's files need no reading.
	if r.Head, err = r.load(ctx, head, current); err != nil {
		return nil, err
	}
	r.fitToHead(base, &earlier)
	earlier.Others = leftElsewhere(base, r.Head)
	if r.Base, err = r.load(ctx, base, earlier); err != nil {
		return nil, err
	}
	return r, r.addCatalogs(ctx)
}

// Baseline loads another past version of the project. It takes what the base's config selects, and
// what its own config did, except for files that head still has and no longer guards.
func (r *Run) Baseline(ctx context.Context, place Place) (*Side, error) {
	place = followProject(alignWith(r.Head.Place, place), r.Head.Place)
	place.Skip, place.further = r.Base.Skip, true
	own, exists, err := r.readConfig(place)
	if !exists || err != nil {
		own = r.BaseConfig
	}
	loading := loadingOf(place, own, place.Folder)
	loading.Selections = append(loading.Selections, r.Base.loading.Selections...)
	r.fitToHead(place, &loading)
	skipped := loading.Skip
	loading.Skip = func(name string) bool {
		key, _ := load.Under(place.Folder, name)
		guarded := r.Head.has(key) || r.Base.has(key)
		return skipped(name) || !guarded && r.Head.Revision.IsFile(path.Join(r.Head.Folder, key))
	}
	return r.load(ctx, place, loading)
}

// diffOptions returns the policy for a past version, whose project may be in another folder than
// the base's.
func (r *Run) diffOptions(past *Side) diff.Options {
	leftOut := unguarded(past, r.Head)
	options := r.Drift.ForDiff()
	options.Now, options.PathInBase = r.settings.Now, past.Own.PathOf
	if !past.further { // what is new is told by the base alone
		options.VersionOf = r.versionMatcher()
	}
	policyFor := options.PolicyFor
	options.Varies = options.Varies || len(leftOut) > 0
	options.PolicyFor = func(topic, file string) diff.Policy {
		if leftOut[file] {
			return diff.Policy{Mode: diff.None}
		}
		if past.Folder != r.Base.Folder {
			rest, _ := load.Under(past.Folder, file)
			file = path.Join(r.Base.Folder, rest)
		}
		policy := policyFor(topic, file)
		policy.File = file
		return policy
	}
	return options
}

// Err returns what went wrong in reading, after which no result can be trusted. Ask it last.
func (r *Run) Err() (err error) {
	for _, each := range r.loaded {
		err = cmp.Or(err, each.Err())
	}
	return err
}

// Notice records something that was not checked, or not as a user may think.
func (r *Run) Notice(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !r.noticed[text] {
		r.noticed[text], r.Notices = true, append(r.Notices, text)
	}
}
