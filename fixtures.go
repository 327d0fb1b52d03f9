// Package contractgate holds the fixtures that document the rules. The Go API is package gate.
package contractgate

import "embed"

// Examples has, for each rule, testdata/fixtures/RULE/example.txtar.
//
//go:embed testdata/fixtures/*/example.txtar
var Examples embed.FS
