package project

import (
	"context"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/load"
)

// foreign holds the documents of other repositories.
type foreign struct {
	services   []*contract.Service
	unreadable []*contract.Unreadable
}

func (f *foreign) addTo(own *contract.Catalog) *contract.Catalog {
	return own.With(f.services, f.unreadable)
}

// addCatalogs adds the other repositories to both sides.
func (r *Run) addCatalogs(ctx context.Context) error {
	if len(r.settings.Catalogs) == 0 {
		return nil
	}
	sides := []*Side{r.Head}
	if r.Base != nil {
		sides = append(sides, r.Base)
	}
	own := ownRoles{byService: map[role]bool{}, byTitle: map[role]bool{}}
	for _, side := range sides {
		for _, service := range side.Own.Services {
			own.add(service)
		}
	}
	for _, revision := range r.settings.Catalogs {
		other, err := r.loadCatalog(ctx, Place{Revision: revision, Folder: "."})
		if err != nil {
			return err
		}
		r.foreign.unreadable = append(r.foreign.unreadable, other.Unreadable...)
		for _, service := range other.Services {
			if own.dropCopies(service) {
				r.foreign.services = append(r.foreign.services, service)
			}
		}
	}
	for _, side := range sides {
		side.Catalog = r.foreign.addTo(side.Own.Catalog)
	}
	return nil
}

func (r *Run) loadCatalog(ctx context.Context, place Place) (*load.Project, error) {
	c, _, err := readOwnConfig(place, r.settings.Rules)
	if err != nil {
		return nil, err
	}
	other, err := load.Load(ctx, place.Revision, loadingOf(place, c, place.Folder), nil)
	if err != nil {
		return nil, err
	}
	r.loaded = append(r.loaded, other)
	if len(other.Services)+len(other.Unreadable) == 0 {
		r.Notice("the catalog %s has no AsyncAPI document", place.Revision.Label("."))
	}
	for _, document := range other.Unreadable {
		r.Notice("a document of the catalog was left out, so its consumers are not known: %s: %s", document.Position(), document.Cause)
	}
	return other, nil
}

// role is what a service does on a topic. A title alone does not tell a service, since many are
// called "Events API".
type role struct {
	service, topic string
	sends          bool
}

func roleOf(service string, c *contract.Channel) role {
	return role{service, c.Subject(), c.Does(contract.Send)}
}

// ownRoles holds the roles of this project, under its services' names and its documents' titles.
type ownRoles struct{ byService, byTitle map[role]bool }

func (own ownRoles) add(document *contract.Service) {
	for _, c := range document.Channels {
		own.byService[roleOf(c.ServiceName(), c)] = true
		own.byTitle[roleOf(document.Name, c)] = true
	}
}

// dropCopies takes this project's services out of another repository's document, since this
// project's word on them is newer. It reports whether the document still counts.
func (own ownRoles) dropCopies(document *contract.Service) bool {
	copied := map[string]bool{}
	for _, c := range document.Channels {
		byName, byTitle := roleOf(c.ServiceName(), c), roleOf(document.Name, c)
		if own.byTitle[byTitle] && (c.Operator == "" || own.byService[byName] || own.byService[byTitle]) {
			return false // it is a copy of a whole document, from before or after its services were named
		}
		if own.byService[byName] {
			copied[c.ServiceName()] = true
		}
	}
	document.Channels = slices.DeleteFunc(document.Channels, func(c *contract.Channel) bool {
		return copied[c.ServiceName()]
	})
	return len(copied) == 0 || len(document.Channels) > 0
}

// guardTracked keeps a folder in the project if the base tracks files there, although it was named
// as another repository's.
func (r *Run) guardTracked(base, head *Place) {
	if base.Revision.Commit == "" || len(base.Skip) == 0 {
		return
	}
	names, _ := base.Revision.Files() // the search for contracts reports the error
	tracked := func(folder string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return load.HasContractExtension(name) && load.UnderAny([]string{folder}, name)
		})
	}
	for _, folder := range base.Skip {
		if tracked(folder) {
			r.Notice("%s tracks files in %s, so they are checked as this project's own unless `exclude` lists them", base.Revision.Name, folder)
		}
	}
	base.Skip = slices.DeleteFunc(slices.Clone(base.Skip), tracked)
	head.Skip = slices.DeleteFunc(slices.Clone(head.Skip), tracked)
}
