// Package cli is the command line.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/suggest"
	"github.com/contract-gate/contract-gate/reporters"
)

// The exit codes.
const (
	exitPassed = iota
	exitFindings
	exitCannotRun
)

// errFindings ends a command that ran well and found something.
var errFindings = errors.New("findings")

// releaseVersion is set by the linker in a release.
var releaseVersion string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return cmp.Or(releaseVersion, info.Main.Version, "dev")
	}
	return cmp.Or(releaseVersion, "dev")
}

// Main runs the program and returns its exit code.
func Main(args []string) int {
	tuneCollector()
	root := newRoot()
	root.SetArgs(args)
	switch err := root.ExecuteContext(context.Background()); {
	case err == nil:
		return exitPassed
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		warn("%v", err)
		return exitCannotRun
	}
}

// warn writes to standard error, where a failure to write has nowhere to go.
func warn(format string, args ...any) {
	text := strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")
	fmt.Fprintln(os.Stderr, "contract-gate:", reporters.Clean(text))
}

func write(data []byte) error {
	if _, err := os.Stdout.Write(data); err != nil {
		return fmt.Errorf("cannot write the output: %w", err)
	}
	return nil
}

func newRoot() *cobra.Command {
	var dir string
	root := &cobra.Command{
		Use:   "contract-gate",
		Short: "Stop a change from breaking an event contract",
		Long: "contract-gate lints AsyncAPI documents and compares their JSON Schema, protobuf and Avro payloads with main.\n" +
			"It exits 0 when nothing fails, 1 on findings, and 2 when it could not run.",
		Version: version(), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return os.Chdir(dir) },
	}
	root.PersistentFlags().StringVarP(&dir, "directory", "C", ".", "run as if started in this `folder`")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see: %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(
		checkCommand(), lintCommand(), diffCommand(), listCommand(), validateCommand(), waiveCommand(), initCommand(),
		backtestCommand(), rulesCommand(), explainCommand(), graphCommand(), actionCommand(),
		&cobra.Command{
			Use: "version", Short: "Print the version", Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error { return write([]byte("contract-gate " + version() + "\n")) },
		},
		&cobra.Command{
			Use: "config-schema", Short: "Print the JSON Schema of .contract-gate.yaml, for editors", Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error { return write(config.JSONSchema()) },
		})
	return root
}

// choice is a flag that takes one of some words.
type choice[T ~string] struct {
	value   *T
	allowed []string
}

func (c choice[T]) String() string { return string(*c.value) }
func (choice[T]) Type() string     { return "word" }

func (c choice[T]) Set(text string) error {
	if !slices.Contains(c.allowed, text) {
		return errors.New(suggest.Among(text, c.allowed))
	}
	*c.value = T(text)
	return nil
}

func choiceFlag[T ~string](cmd *cobra.Command, value *T, name, usage string, allowed ...T) {
	names := config.Names(allowed)
	cmd.Flags().Var(choice[T]{value, names}, name, usage+": "+strings.Join(names, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}
