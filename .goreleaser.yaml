version: 2
project_name: contract-gate

builds:
  - main: ./cmd/contract-gate
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/contract-gate/contract-gate/internal/cli.releaseVersion=v{{ .Version }}"]

# Plain binaries, under the names that action/install.sh downloads.
archives:
  - formats: [binary]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"

checksum:
  name_template: checksums.txt

changelog:
  disable: true
