version: "2"

run:
  build-tags: [bench]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  exclusions:
    presets: [std-error-handling]
  settings:
    gocognit:
      min-complexity: 40
    misspell:
      ignore-rules: [mony]
    nolintlint:
      require-explanation: true
      require-specific: true
    # Data flows one way: revision, syntax, catalog, changes, findings, reports.
    depguard:
      rules:
        contract:
          files: ["**/contract/*.go", "!$test"]
          allow: [$gostd]
        finding:
          files: ["**/finding/*.go", "!$test"]
          allow: [$gostd, github.com/contract-gate/contract-gate/contract]
        diff:
          files: ["**/diff/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/contract-gate/contract-gate/contract
            - github.com/contract-gate/contract-gate/internal/match
            - github.com/contract-gate/contract-gate/internal/parallel
            - github.com/contract-gate/contract-gate/internal/version
        rules:
          files: ["**/rules/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/contract-gate/contract-gate/contract
            - github.com/contract-gate/contract-gate/diff
            - github.com/contract-gate/contract-gate/finding
            - github.com/contract-gate/contract-gate/internal/glob
            - github.com/contract-gate/contract-gate/internal/parallel
        no-io:
          files: ["**/contract/*.go", "**/diff/*.go", "**/rules/*.go", "**/reporters/*.go", "**/internal/schema/**", "**/internal/asyncapi/*.go", "!$test"]
          deny:
            - {pkg: os, desc: files come through a revision}
            - {pkg: net/http, desc: only the comment and the registry reach the network}
        reporters:
          files: ["**/reporters/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/contract-gate/contract-gate/contract
            - github.com/contract-gate/contract-gate/finding
            - github.com/sergi/go-diff
            - golang.org/x/text
        readers:
          files: ["**/source/*.go", "**/internal/syntax/*.go", "**/internal/schema/**", "**/internal/asyncapi/*.go", "**/internal/openapi/*.go", "**/internal/load/*.go", "!$test"]
          deny:
            - {pkg: github.com/contract-gate/contract-gate/diff, desc: reading knows no policy}
            - {pkg: github.com/contract-gate/contract-gate/rules, desc: reading knows no policy}
            - {pkg: github.com/contract-gate/contract-gate/finding, desc: reading reports problems through the model}
            - {pkg: github.com/contract-gate/contract-gate/reporters, desc: reading reports problems through the model}
        schemas:
          files: ["**/internal/syntax/*.go", "**/internal/schema/**", "!$test"]
          deny:
            - {pkg: github.com/contract-gate/contract-gate/internal/asyncapi, desc: a language does not know who embeds it}
        languages:
          files: ["$all", "!**/internal/schema/**", "!$test"]
          deny:
            - {pkg: github.com/contract-gate/contract-gate/internal/schema/, desc: a language is reached through the table in internal/schema}
        gate:
          files: ["**/gate/*.go", "!$test"]
          deny:
            - {pkg: github.com/contract-gate/contract-gate/reporters, desc: the front end chooses the format}
            - {pkg: github.com/spf13/cobra, desc: the gate has no command line}
        main:
          files: ["**/cmd/contract-gate/*.go"]
          allow: [os, github.com/contract-gate/contract-gate/internal/cli]
