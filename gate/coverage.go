package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/rules"
)

// checkCoverage fails a run that has nothing to check, and notes what a user may think was checked.
func (r *run) checkCoverage() error {
	wholeProject := len(r.head.Paths) == 0
	if r.result.Contracts == 0 && !r.baseHasContracts() {
		if listed := r.head.config.Contracts; wholeProject && listed != nil {
			return fmt.Errorf("no contract was found under `contracts` of the config: %s", strings.Join(listed, ", "))
		}
		return ErrNoContracts
	}
	if r.base != nil && len(r.base.found) == 0 {
		r.notice("%s has no contracts, so everything counts as new", r.result.Base)
	}
	for _, other := range r.others {
		if len(other.documents) == 0 {
			r.notice("the catalog %s has no AsyncAPI document", other.Revision.Label("."))
		}
	}
	if !wholeProject {
		return nil
	}
	for _, glob := range r.head.config.Contracts {
		if !slices.ContainsFunc(r.head.found, func(c *candidate) bool { return rules.MatchesFile([]string{glob}, c.key) }) {
			r.notice("%s, under `contracts` of the config, matches no contract", glob)
		}
	}
	if r.job == checking && r.head.config.Contracts == nil {
		r.noteSubmodules()
	}
	return nil
}

// baseHasContracts reports whether the base has any of those that the run is about.
func (r *run) baseHasContracts() bool {
	return r.base != nil && (slices.ContainsFunc(r.base.found, func(c *candidate) bool { return r.selects(r.base, c.path, nil) }) ||
		slices.ContainsFunc(r.base.catalog.Services, func(s *contract.Service) bool { return !r.unjudged[s] }))
}

func (r *run) noteSubmodules() {
	was, now := r.base.Revision.Submodules(), r.head.Revision.Submodules()
	for _, folder := range slices.Sorted(maps.Keys(now)) {
		rest, inside := under(r.head.Folder, folder)
		if admitted, _ := r.head.admits(r.head.config, folder, rest); inside && admitted && was[folder] != "" && was[folder] != now[folder] {
			r.notice("the submodule %s changed, and only what a contract refers to was read in it. List it under `contracts` or `exclude`", folder)
		}
	}
}
