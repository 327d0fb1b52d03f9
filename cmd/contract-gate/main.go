// Command contract-gate stops a change from breaking an event contract.
package main

import (
	"os"

	"github.com/contract-gate/contract-gate/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
