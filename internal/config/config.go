// Package config reads and writes .contract-gate.yaml.
package config

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/syntax"
	"github.com/contract-gate/contract-gate/rules"
)

// FileNames are the names that the config may have, the usual one first.
var FileNames = []string{".contract-gate.yaml", ".contract-gate.yml"}

// Config is a parsed config. Its paths and globs are relative to the project's folder.
type Config struct {
	// Contracts replaces discovery when it is not nil.
	Contracts, Exclude []string
	ImportRoots        []string
	Base               string
	OnlyNew            bool
	// Releases are globs of the tags that are baselines too.
	Releases []string
	// Versions are the forms of path under which the versions of a schema lie side by side.
	Versions []string
	// Refs maps URL prefixes to folders.
	Refs      map[string]string
	Policy    rules.Policy
	Overrides []rules.Override
	Waivers   []finding.Waiver

	// root is nil for an absent or empty file.
	root *syntax.Node
}

// Default returns the config of a project that has none.
func Default() *Config { return &Config{Policy: rules.DefaultPolicy()} }

// Stated reports whether the config comes from a file that says anything.
func (c *Config) Stated() bool { return c.root != nil }

// Parse reads a config file, which may set the severities of some rules. Every error names its place.
func Parse(file *syntax.File, set rules.Set) (*Config, error) {
	c := Default()
	if blank(file.Source.Text) {
		return c, nil
	}
	root, err := file.Parse()
	if err != nil {
		return nil, err
	}
	if repeated := file.RepeatedKeys(); len(repeated) > 0 {
		return nil, fmt.Errorf("%s: %s; keep one", repeated[0].Position(), repeated[0].Message)
	}
	if err := configForm(set).check(root); err != nil {
		return nil, err
	}
	c.root = root
	for _, k := range projectKeys {
		if value := present(root.Get(k.name)); value != nil {
			k.set(c, value)
		}
	}
	applyPolicy(root)(&c.Policy)
	return c, nil
}

func blank(text []byte) bool {
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' && string(line) != "---" {
			return false
		}
	}
	return true
}

// present takes a key with no value for an absent one.
func present(n *syntax.Node) *syntax.Node {
	if n.Is(syntax.Null) {
		return nil
	}
	return n
}

// applyPolicy returns the function that sets the policy keys which a mapping has.
func applyPolicy(holder *syntax.Node) func(*rules.Policy) {
	var setters []func(*rules.Policy)
	for _, k := range policyKeys {
		if value := present(holder.Get(k.name)); value != nil {
			setters = append(setters, k.read(value))
		}
	}
	return func(p *rules.Policy) {
		for _, set := range setters {
			set(p)
		}
	}
}

func errorAt(n *syntax.Node, format string, args ...any) error {
	return errors.New(n.Place().Position() + ": " + fmt.Sprintf(format, args...))
}
