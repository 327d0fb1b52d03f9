package protobuf

import (
	"path"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

const bufModuleConfig = "buf.yaml"

var bufConfigs = []string{bufModuleConfig, "buf.work.yaml"}

// IsBufConfig reports whether a file says where import roots are.
func IsBufConfig(name string) bool { return slices.Contains(bufConfigs, path.Base(name)) }

// module is a root of imports, as a config of buf states it. Its paths start at the revision's root.
type module struct {
	config, root       string
	includes, excludes []string
}

// modulesOf returns the modules of a config, or none if there is no such file.
func (l *Library) modulesOf(name string) []module {
	return l.buf.Get(name, func() []module {
		source, err := l.tree.Open(name)
		if err != nil {
			return nil
		}
		config, _ := l.tree.Parse(source) // buf reports a broken one, and the roots can be inferred
		return readModules(name, config)
	})
}

// readModules reads every version of the config. In each, paths start at the config's folder.
func readModules(name string, config *syntax.Node) (modules []module) {
	folder := path.Dir(name)
	paths := func(list *syntax.Node) (joined []string) {
		for _, each := range list.Scalars() {
			joined = append(joined, path.Join(folder, each))
		}
		return joined
	}
	excludes := paths(config.At("build", "excludes"))
	for _, root := range slices.Concat(paths(config.Get("directories")), paths(config.At("build", "roots"))) {
		modules = append(modules, module{config: name, root: root, excludes: excludes})
	}
	for _, entry := range config.Get("modules").Elements() {
		modules = append(modules, module{
			config:   name,
			root:     path.Join(folder, entry.Get("path").Scalar()),
			includes: paths(entry.Get("includes")),
			excludes: paths(entry.Get("excludes")),
		})
	}
	if modules == nil {
		return []module{{config: name, root: folder, excludes: excludes}}
	}
	return modules
}

func (l *Library) bufRoots(folder string) (roots []string) {
	for _, name := range bufConfigs {
		for _, m := range l.modulesOf(path.Join(folder, name)) {
			roots = append(roots, m.root)
		}
	}
	return roots
}

// Exclusion says why a build leaves a file out. The zero Exclusion leaves nothing out.
type Exclusion struct {
	// Folder is what the build leaves out with the file.
	Folder, Reason string
}

// Excluded returns why buf leaves a file out. The nearest config with a module around the file
// decides. A file that is in no module is not buf's to exclude.
func (l *Library) Excluded(name string) Exclusion {
	for folder := name; folder != "." && len(l.moduleFolders()) > 0; {
		folder = path.Dir(folder)
		if !l.moduleFolders()[folder] {
			continue
		}
		modules := slices.DeleteFunc(slices.Clone(l.modulesOf(path.Join(folder, bufModuleConfig))), func(m module) bool {
			return !isIn(m.root, name)
		})
		if len(modules) > 0 {
			return exclusionBy(modules, name)
		}
	}
	return Exclusion{}
}

func (l *Library) findModuleFolders() map[string]bool {
	folders := map[string]bool{}
	for _, name := range l.tree.Paths() {
		if path.Base(name) == bufModuleConfig {
			folders[path.Dir(name)] = true
		}
	}
	return folders
}

// exclusionBy leaves a file out only if all its modules do. They may share a root and divide its files.
func exclusionBy(modules []module, name string) Exclusion {
	found := Exclusion{path.Dir(name), "`includes` in " + modules[0].config + " does not list its folder"}
	holdsFile := func(folder string) bool { return isIn(folder, name) }
	for _, m := range modules {
		if len(m.includes) > 0 && !slices.ContainsFunc(m.includes, holdsFile) {
			continue
		}
		i := slices.IndexFunc(m.excludes, func(folder string) bool {
			return holdsFile(folder) && isIn(m.root, folder) // buf rejects one that is not inside the module
		})
		if i < 0 {
			return Exclusion{}
		}
		found = Exclusion{m.excludes[i], "`excludes` in " + m.config + " lists its folder"}
	}
	return found
}

// isIn reports whether a path lies below a folder.
func isIn(folder, name string) bool {
	return folder != name && (folder == "." || strings.HasPrefix(name, folder+"/"))
}
