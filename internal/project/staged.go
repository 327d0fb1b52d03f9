package project

import (
	"path"
	"slices"

	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/source"
)

// StagesNoContract reports whether something is staged and none of it can bear on a contract, in
// which case a hook has nothing to do.
func StagesNoContract(repository *source.Repository) (bool, error) {
	staged, err := repository.Staged()
	if err != nil || len(staged) == 0 {
		return false, err
	}
	return ChangesNoContract(repository, staged)
}

// ChangesNoContract reports whether none of some changed files can bear on a contract.
func ChangesNoContract(repository *source.Repository, changed []source.StagedFile) (bool, error) {
	if slices.ContainsFunc(changed, mayBear) {
		return false, nil
	}
	// A $ref or a glob may lead to a file of any name.
	for _, file := range changed {
		for _, id := range file.Blobs {
			data, err := repository.Blob(id)
			if err != nil {
				return false, err
			}
			if load.MayBeListed(syntax.NewFile(file.Path, file.Path, data)) {
				return false, nil
			}
		}
	}
	return true, nil
}

// mayBear reports whether a file may bear on a contract, whatever its blobs hold.
func mayBear(file source.StagedFile) bool {
	return file.Link || file.Filtered || load.MayBeContract(file.Path) || slices.Contains(config.FileNames, path.Base(file.Path))
}
