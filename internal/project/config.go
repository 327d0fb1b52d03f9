package project

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/rules"
	"github.com/contract-gate/contract-gate/source"
)

// unusable is the error for a config that is there and cannot be parsed.
type unusable struct {
	error
	path string
}

// ReadConfig returns the config of a project, or the defaults if it has none.
func ReadConfig(place Place) (*config.Config, error) {
	c, _, err := readOwnConfig(place, rules.Builtin())
	return c, err
}

func (r *Run) readConfig(place Place) (c *config.Config, exists bool, err error) {
	if r.settings.Config != nil {
		return r.settings.Config, true, nil
	}
	return readOwnConfig(place, r.settings.Rules)
}

func readOwnConfig(place Place, set rules.Set) (c *config.Config, exists bool, err error) {
	names := inFolder(place.Folder, config.FileNames)
	if place.Config != "" {
		names = []string{place.Config}
	}
	tree := syntax.NewTree(place.Revision, &syntax.Cache{}, nil)
	var found *syntax.File
	for _, name := range names {
		file, err := tree.Open(name)
		switch {
		case errors.Is(err, source.ErrOutside):
			return nil, true, unusable{fmt.Errorf("%s: %w; keep the config in it", name, err), name}
		case err != nil:
		case found != nil:
			return nil, true, unusable{fmt.Errorf("there are two configs, %s and %s; keep one", found.Path, name), found.Path}
		default:
			found = file
		}
	}
	if found == nil || tree.Err() != nil {
		return config.Default(), false, tree.Err()
	}
	if c, err = config.Parse(found, set); err != nil {
		return nil, true, unusable{err, found.Path}
	}
	return c, true, nil
}

// adoptBaseConfig finds the config that judges drift, and returns how the base is to be loaded. It
// reports whether that is by a config of the base's own.
func (r *Run) adoptBaseConfig(base, head Place) (loading load.Config, own bool, err error) {
	untracked := base.Config != "" && !base.Revision.IsFile(base.Config)
	holder := base
	if untracked {
		holder.Config = ""
	}
	earlier, holder, err := r.nearestConfig(holder)
	if err == nil && earlier == nil && r.Config.Stated() {
		earlier, holder, err = r.liftedConfig(base, head)
	}
	if err != nil {
		return loading, false, err
	}
	compared := cmp.Or(earlier, config.Default())
	r.NewWaivers, r.Loosened = r.Config.NewWaivers(compared), r.Config.Loosened(compared, r.settings.Rules)
	switch {
	case untracked:
		r.Notice("%s has no %s, so that file judges both sides", base.Revision.Name, base.Config)
	case earlier != nil:
		r.judgeBy(earlier, holder.Folder)
		return loadingOf(base, earlier, holder.Folder), earlier != r.Config, nil
	case r.Config.Stated():
		r.Notice("%s has no config, so this change's judges both sides", base.Revision.Name)
	}
	r.judgeBy(r.Config, base.Folder)
	return loadingOf(base, r.Config, base.Folder), false, nil
}

// judgeBy makes a config, whose paths start in a folder of the base, the judge of drift.
func (r *Run) judgeBy(c *config.Config, folder string) {
	r.BaseConfig, r.Drift, r.baseConfigFolder = c, r.policiesOf(c, folder), folder
}

// liftedConfig returns the config that head's has replaced from further up, or nil.
func (r *Run) liftedConfig(base, head Place) (*config.Config, Place, error) {
	folders := liftedConfigs(base, head)
	switch len(folders) {
	case 0:
		return nil, base, nil
	case 1:
		base.Folder, base.Config = folders[0], ""
		return r.nearestConfig(base)
	}
	r.Notice("this config replaces those of %d projects, so the defaults judge drift", len(folders))
	return config.Default(), base, nil
}

// nearestConfig returns the config that governed a folder of the base and where it is, or nil.
func (r *Run) nearestConfig(holder Place) (*config.Config, Place, error) {
	for {
		c, exists, err := r.readConfig(holder)
		if fault, is := errors.AsType[unusable](err); is {
			c, err = r.lastUsableConfig(holder.Revision, fault)
		}
		if exists || err != nil {
			return c, holder, err
		}
		if holder.Folder == "." || holder.Revision.Commit == "" { // what lies above a plain folder is no part of it
			return nil, holder, nil
		}
		holder.Folder = path.Dir(holder.Folder)
	}
}

// lastUsableConfig stands in for a config of the base that cannot be used. Head's never does, or a
// change could choose its own policy by way of a slip on main.
func (r *Run) lastUsableConfig(base *source.Revision, fault unusable) (*config.Config, error) {
	var found *config.Config
	version, err := lastVersion(base, fault.path, func(data []byte) bool {
		var err error
		found, err = config.Parse(syntax.NewFile(fault.path, fault.path, data), r.settings.Rules)
		return err == nil
	})
	switch {
	case err != nil:
		return nil, err
	case version == nil:
		r.Notice("the config of %s cannot be used, so the defaults judge drift: %v", base.Name, fault)
		return config.Default(), nil
	}
	r.Notice("the config of %s cannot be used, so its version of %s judges drift: %v", base.Name, r.nameOf(version), fault)
	return found, nil
}

func (r *Run) policiesOf(c *config.Config, folder string) *rules.Options {
	flags := r.settings
	applyFlags := func(p *rules.Policy) {
		p.Preset = cmp.Or(flags.Preset, p.Preset)
		p.Mode = cmp.Or(flags.Mode, p.Mode)
		p.ContentModel = cmp.Or(flags.ContentModel, p.ContentModel)
	}
	policies := &rules.Options{Root: c.Policy}
	applyFlags(&policies.Root)
	for _, override := range c.Overrides {
		apply := override.Apply
		override.Files = inFolder(folder, override.Files)
		override.Apply = func(p *rules.Policy) {
			apply(p)
			applyFlags(p)
		}
		policies.Overrides = append(policies.Overrides, override)
	}
	return policies
}

func inFolder(folder string, paths []string) (joined []string) {
	for _, name := range paths {
		joined = append(joined, path.Join(folder, name))
	}
	return joined
}
