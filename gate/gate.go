// Package gate is the Go API of contract-gate: it loads each side, accounts for the base's
// promises, runs the rules, and sifts the findings.
package gate

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"time"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/internal/project"
	"github.com/contract-gate/contract-gate/internal/registry"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/rules"
	"github.com/contract-gate/contract-gate/source"
)

// Side is a project in a revision.
type Side struct {
	// Revision gives the files, as they are when a run starts. Nil has none.
	Revision source.Source
	// Folder is the project's folder, which holds the config. It is "" for the revision's root.
	Folder string
	// Paths are the files and folders to report on. With none, it is the whole project.
	Paths []string
	// Config is the path of the config in the revision, if it is not the usual one.
	Config string
	// Skip lists folders that are no part of the project.
	Skip []string
}

// OpenFolder returns the files under a folder, or an error if it does not exist.
func OpenFolder(dir string) (source.Source, error) {
	_, err := os.Stat(dir)
	return source.Folder(dir), err
}

// ConfigFile is a config that is in neither revision, and judges both.
type ConfigFile struct {
	Name string
	Data []byte
}

// Options configures a run. The zero value of each leaves the matter to the config.
type Options struct {
	Config       *ConfigFile
	Preset       rules.Preset
	Mode         diff.Mode
	ContentModel contract.ContentModel
	OnlyNew      bool
	FailOn       finding.Severity
	// Rules is rules.Builtin when it is nil.
	Rules rules.Set
	// Baselines are further versions that Check holds head against, under the base's policy.
	Baselines []Side
	// Catalogs are other repositories, whose services are context and are not linted.
	Catalogs []source.Source
	// Registry, if set, holds registered schemas that head is judged against too.
	Registry        *Registry
	SubjectStrategy SubjectStrategy
	// Now decides which waivers have expired, and which sunsets have passed.
	Now time.Time
	// Cache, if set, spares this run the work that earlier runs did on equal files.
	Cache *Cache
}

// Cache holds parsed files and compiled contracts, and grows with each revision that it sees. Runs
// that share one must not overlap. The zero Cache is ready to use.
type Cache struct{ loaded load.Cache }

// Registry is a schema registry that is only read.
type Registry = registry.Client

// SubjectStrategy is how a registry's subjects are named: "topic", "record" or "topic-record".
type SubjectStrategy = registry.SubjectStrategy

// OpenRegistry returns the registry at a URL. Its credentials come from the environment.
func OpenRegistry(url string) (*Registry, error) { return registry.New(url, os.Getenv) }

// ErrNoContracts is the error of a run that found nothing to check, which must not pass for a success.
var ErrNoContracts = project.ErrNoContracts

func (s Side) snapshot() (project.Place, error) {
	place := project.Place{Folder: path.Clean(s.Folder), Config: s.Config}
	for _, name := range s.Paths {
		place.Paths = append(place.Paths, path.Clean(name))
	}
	for _, name := range s.Skip {
		place.Skip = append(place.Skip, path.Clean(name))
	}
	if s.Revision == nil {
		s.Revision = source.Memory(nil)
	}
	var err error
	place.Revision, err = s.Revision.Snapshot()
	return place, err
}

func (o *Options) settings() (project.Settings, error) {
	if o.Rules == nil {
		o.Rules = rules.Builtin()
	}
	err := cmp.Or(
		among("Mode", o.Mode, diff.Modes),
		among("Preset", o.Preset, rules.Presets),
		among("ContentModel", o.ContentModel, config.ContentModels),
		among("SubjectStrategy", o.SubjectStrategy, registry.SubjectStrategies))
	if slices.Contains(o.Rules, nil) {
		err = errors.New("the option Rules holds a nil rule")
	}
	if err != nil {
		return project.Settings{}, err
	}
	o.Now, o.FailOn = cmp.Or(o.Now, time.Now()), cmp.Or(o.FailOn, finding.Error)
	s := project.Settings{
		Preset: o.Preset, Mode: o.Mode, ContentModel: o.ContentModel, OnlyNew: o.OnlyNew, Rules: o.Rules, Now: o.Now,
	}
	if o.Cache != nil {
		s.Cache = &o.Cache.loaded
	}
	for _, other := range o.Catalogs {
		revision, err := source.Overlay{Under: other}.Snapshot() // a copy, so that the caller's is not marked
		if err != nil {
			return s, err
		}
		revision.Foreign = true
		s.Catalogs = append(s.Catalogs, revision)
	}
	if o.Config != nil {
		s.Config, err = config.Parse(syntax.NewFile(o.Config.Name, o.Config.Name, o.Config.Data), o.Rules)
	}
	return s, err
}

func among[T ~string](option string, value T, allowed []T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("the option %s is %q, which is none of %q", option, value, allowed)
}
