package e2e

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs testdata/scripts, which have these commands beside testscript's own:
//
//	gate STATUS ARGS...     run the binary and expect an exit status
//	example NAME            copy an example into the working folder
//	commit                  commit everything
//	branch                  make a repository, commit everything to main, and start a branch
//	replace FILE OLD NEW    edit a file
//	break [FOLDER]          remove fuel_percentage, as the first example's branch does
func TestScripts(t *testing.T) {
	git := func(ts *testscript.TestScript, commands ...string) {
		for _, command := range commands {
			if err := ts.Exec("git", strings.Fields(command)...); err != nil {
				ts.Fatalf("git %s: %v", command, err)
			}
		}
	}
	write := func(ts *testscript.TestScript, content files) {
		(&project{t: t, dir: ts.MkAbs(".")}).write(content)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, cleanEnv()...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"gate": func(ts *testscript.TestScript, _ bool, args []string) {
				status := 0
				err := ts.Exec(binary, args[1:]...)
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					status, err = exit.ExitCode(), nil
				}
				if ts.Check(err); strconv.Itoa(status) != args[0] {
					ts.Fatalf("exit %d, want %s", status, args[0])
				}
			},
			"example": func(ts *testscript.TestScript, _ bool, args []string) { write(ts, example(t, args[0])) },
			"commit": func(ts *testscript.TestScript, _ bool, _ []string) {
				git(ts, "add -A", "commit --allow-empty -qm change")
			},
			"branch": func(ts *testscript.TestScript, _ bool, args []string) {
				git(ts, "init -qb main "+strings.Join(args, " "), "add -A", "commit --allow-empty -qm main", "checkout -qb change")
			},
			"replace": func(ts *testscript.TestScript, _ bool, args []string) {
				text := ts.ReadFile(args[0])
				if !strings.Contains(text, args[1]) {
					ts.Fatalf("%s has no %q", args[0], args[1])
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], strings.ReplaceAll(args[2], `\n`, "\n"), 1)), 0o644))
			},
			"break": func(ts *testscript.TestScript, _ bool, args []string) {
				write(ts, files{strings.Join(append(args, "telemetry.yaml"), "/"): example(t, "first-break/branch")["telemetry.yaml"]})
			},
		},
	})
}
