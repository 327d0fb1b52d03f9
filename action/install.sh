#!/usr/bin/env bash
# Gets the binary for action.yml. This is all that cannot be in Go, because it runs before the binary exists.
set -euo pipefail

fail() {
  echo "contract-gate: $1" >&2
  exit 2
}

checksum() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi
}

version=${INPUT_VERSION#v}
[[ $version =~ ^([0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.]+)?)?$ ]] || fail "the input version must be a release such as v1.2.0"

suffix=
case $RUNNER_OS in
  Linux) os=linux ;;
  macOS) os=darwin ;;
  Windows) os=windows suffix=.exe ;;
  *) fail "this operating system is not supported" ;;
esac
case $RUNNER_ARCH in
  X64) arch=amd64 ;;
  ARM64) arch=arm64 ;;
  *) fail "this architecture is not supported" ;;
esac

cd "$GITHUB_ACTION_PATH"

plan() {
  local id=$version
  if [ -z "$id" ]; then
    # hashFiles sees only the workspace, and the Action's source is not in it.
    id=$(find . -type f \( -name '*.go' -o -name go.mod -o -name go.sum -o -name example.txtar \) -print0 |
      LC_ALL=C sort -z | xargs -0 cat | checksum | cut -c1-32)
    command -v go >/dev/null || echo "needs-go=true"
  fi
  local place=$RUNNER_TEMP/contract-gate-$id
  echo "key=contract-gate-$os-$arch-$id"
  echo "folder=$place"
  echo "binary=$place/contract-gate$suffix"
  # That patch release or a later one: an earlier one would fetch a second toolchain.
  echo "go-version=~$(sed -n 's/^go \([0-9.]*\).*/\1/p' go.mod)"
  [ ! -x "$place/contract-gate$suffix" ] || echo "installed=true"
}

download() {
  local asset=contract-gate_${version}_${os}_$arch$suffix
  local from=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version
  local scratch
  scratch=$(mktemp -d "$RUNNER_TEMP/download.XXXXXX")
  cd "$scratch"
  for name in "$asset" checksums.txt; do
    curl --fail --silent --show-error --location --retry 3 --max-time 300 --output "$name" "$from/$name" ||
      fail "cannot download $name of release v$version"
  done
  grep -qxF "$(checksum <"$asset" | cut -c1-64)  $asset" checksums.txt || fail "$asset does not match the release's checksum"
  chmod +x "$asset"
  mv "$asset" "$FOLDER/contract-gate$suffix"
}

case $1 in
  plan) plan >>"$GITHUB_OUTPUT" ;;
  install)
    mkdir -p "$FOLDER"
    if [ -n "$version" ]; then
      download
    else
      # The job's own Go settings are for its own code. An older Go fetches the toolchain that go.mod asks for.
      GOTOOLCHAIN=auto GOWORK=off GOFLAGS='' GOOS='' GOARCH='' CGO_ENABLED=0 \
        go build -buildvcs=false -o "$FOLDER/contract-gate$suffix" ./cmd/contract-gate
    fi
    ;;
esac
