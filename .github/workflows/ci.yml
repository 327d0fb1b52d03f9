name: ci

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - run: bash .ci/run

  examples:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    strategy:
      matrix:
        example: [bookings, fleet, inventory, log-pipeline, payroll]
    steps:
      - uses: actions/checkout@v7
      - uses: ./
        with:
          working-directory: examples/${{ matrix.example }}
          fail-on: warning
