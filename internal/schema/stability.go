package schema

import (
	"path"
	"regexp"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/avro"
	"github.com/contract-gate/contract-gate/internal/schema/protobuf"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// Package returns the dotted package or namespace that a file declares, or "".
func Package(file *contract.File) string {
	switch file.Language {
	case protobuf.Language:
		return protobuf.PackageOf(file.Source.Text)
	case avro.Language:
		for _, each := range file.Content().Definitions {
			if each.ID != "" {
				return each.ID[:max(0, strings.LastIndexByte(each.ID, '.'))]
			}
		}
	}
	return ""
}

// Ignored is a part of a repository in which another tool's config lets changes break.
type Ignored struct {
	// Config is the path of that config, and Key its key that says so.
	Config, Key string
	// Path is a file or a folder, of which only the files with Extension are meant.
	Path, Extension string
	// Packages, if set, narrows it to the files whose package ends in such a word. Folders is a glob of
	// the folders that are named after one.
	Packages *regexp.Regexp
	Folders  string
}

// The versions that buf takes for unstable, as in v1alpha, v1p1beta2 and v1test.
var bufUnstable = regexp.MustCompile(`^v\d+((p\d+)?(alpha|beta)\d*|test.*)$`)

const bufUnstableFolders = "v[0-9]*{alpha,beta,test}{,[0-9]*}"

// IgnoredByTools returns what the buf configs of a tree leave out of `buf breaking`. What they
// ignore for some rules only is still guarded by the others, and so is not returned.
func IgnoredByTools(tree *syntax.Tree) (all []Ignored) {
	for _, name := range tree.Paths() {
		if path.Base(name) != "buf.yaml" {
			continue
		}
		file, err := tree.Open(name)
		if err != nil {
			continue
		}
		config, _ := file.Parse() // buf reports a broken one, which ignores nothing
		for _, module := range bufModules(name, config) {
			all = append(all, module.ignored()...)
		}
	}
	return all
}

// bufModule is a folder with the `breaking` section that holds for it.
type bufModule struct {
	config, folder string
	breaking       *syntax.Node
	// pathsFrom is where the section's paths start.
	pathsFrom string
}

func bufModules(name string, config *syntax.Node) (modules []bufModule) {
	folder, breaking := path.Dir(name), config.Get("breaking")
	for _, root := range config.At("build", "roots").Scalars() { // v1beta1
		root = path.Join(folder, root)
		modules = append(modules, bufModule{name, root, breaking, root})
	}
	for _, entry := range config.Get("modules").Elements() { // v2
		module := bufModule{name, path.Join(folder, entry.Get("path").Scalar()), breaking, folder}
		if len(entry.Get("breaking").Members()) > 0 { // it replaces the workspace's, and does not add to it
			module.breaking = entry.Get("breaking")
		}
		modules = append(modules, module)
	}
	if modules == nil {
		return []bufModule{{name, folder, breaking, folder}}
	}
	return modules
}

func (m bufModule) ignored() (all []Ignored) {
	extension := rowOf(protobuf.Language).extensions[0]
	holds := func(folder, name string) bool { return folder == "." || strings.HasPrefix(name+"/", folder+"/") }
	for _, entry := range m.breaking.Get("ignore").Scalars() {
		ignored := Ignored{Config: m.config, Key: "breaking.ignore", Extension: extension}
		ignored.Path = path.Join(m.pathsFrom, entry)
		if holds(ignored.Path, m.folder) {
			ignored.Path = m.folder
		}
		if entry != "" && holds(m.folder, ignored.Path) {
			all = append(all, ignored)
		}
	}
	if m.breaking.Get("ignore_unstable_packages").True() {
		all = append(all, Ignored{
			Config: m.config, Key: "breaking.ignore_unstable_packages", Path: m.folder, Extension: extension,
			Packages: bufUnstable, Folders: bufUnstableFolders,
		})
	}
	return all
}
