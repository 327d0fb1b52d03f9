//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/contract-gate/contract-gate/internal/workload"
)

// withGit puts a git in front that runs some shell when it is asked for a verb.
func (p *project) withGit(verb, shell string) *project {
	actual, err := exec.LookPath("git")
	check(p.t, err)
	tools := p.t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\nif [ \"$1\" = %s ]; then\n%s\nfi\nexec %s \"$@\"\n", verb, shell, actual)
	// Another process writes it: a file that a forking test had open could not be run.
	writer := p.command("sh", "-c", `cat >"$0" && chmod +x "$0"`, filepath.Join(tools, "git"))
	writer.Stdin = strings.NewReader(script)
	check(p.t, writer.Run())
	return p.with("PATH=" + tools + ":" + os.Getenv("PATH"))
}

func TestGitMissingOrFailingIsNoPass(t *testing.T) {
	t.Parallel()
	p := brokenBranch(t)
	contains(t, p.with("PATH=").gate(2, "check").stderr, "install git")
	for _, verb := range []string{"rev-parse", "for-each-ref", "merge-base", "ls-tree", "ls-files", "cat-file"} {
		r := p.withGit(verb, "echo 'fatal: out of tea' >&2; exit 128").gate(2, "check")
		contains(t, r.stderr, "git "+verb, "out of tea")
		equal(t, r.stdout, "")
	}
	contains(t, p.withGit("cat-file", `read -r id; printf '%s blob 900\nhalf' "$id"; exit 1`).gate(2, "check").stderr, "cannot read telemetry.yaml in main")
	blob := p.git("rev-parse", "main:telemetry.yaml")
	check(t, os.Remove(p.path(".git/objects/"+blob[:2]+"/"+blob[2:])))
	contains(t, p.gate(2, "check").stderr, "is missing")
}

func TestAnUnreadableFileIsNoPass(t *testing.T) {
	t.Parallel()
	p := newFolder(t, example(t, "first-break/main"))
	check(t, os.Chmod(p.path("telemetry.yaml"), 0))
	cmd := p.command(binary, "lint")
	if os.Geteuid() == 0 { // who may read anything
		for _, dir := range []string{p.dir, filepath.Dir(p.dir), filepath.Dir(binary)} {
			check(t, os.Chmod(dir, 0o755))
		}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	out, _ := cmd.CombinedOutput()
	equal(t, cmd.ProcessState.ExitCode(), 2)
	contains(t, string(out), "telemetry.yaml", "permission denied")
}

func TestANamedPipeIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	p := newFolder(t, example(t, "first-break/main"))
	check(t, syscall.Mkfifo(p.path("pipe.yaml"), 0o644))
	p.gate(0, "lint")
}

func TestAFullDiskLeavesNothingHalfWritten(t *testing.T) {
	t.Parallel()
	p := newRepository(t, example(t, "fleet"))
	contains(t, p.run(2, "sh", "-c", "contract-gate check >/dev/full").stderr, "no space left")
	r := p.gate(2, "check", "--output", "json=/dev/full")
	contains(t, r.stderr, "no space left")
	equal(t, r.stdout, "")

	p.write(files{"report.sarif": "earlier"})
	p.commit()
	for _, command := range []string{"check --output sarif=report.sarif", "waive 0123456789abcdef --reason test --expires 2999-01-01"} {
		contains(t, p.run(2, "sh", "-c", "trap '' XFSZ; ulimit -f 0; exec contract-gate "+command).stderr, "cannot write")
		equal(t, p.git("status", "--porcelain"), "")
	}
}

func signalOf(cmd *exec.Cmd) syscall.Signal {
	status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
	return status.Signal()
}

func TestAClosedPipeIsNoPass(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	check(t, err)
	// A process that another test is starting may hold the reading end for a moment.
	check(t, reader.Close())
	for err = nil; err == nil; time.Sleep(time.Millisecond) {
		_, err = writer.WriteString(" ")
	}
	cmd := newRepository(t, example(t, "fleet")).command(binary, "check")
	cmd.Stdout = writer
	_ = cmd.Run()
	equal(t, signalOf(cmd), syscall.SIGPIPE)
}

func TestAnInterruptLeavesNoReport(t *testing.T) {
	t.Parallel()
	p := brokenBranch(t)
	cmd := p.withGit("ls-tree", `kill -TERM $PPID; exit 1`).command(binary, "check", "--output", "json=report.json")
	out, _ := cmd.Output()
	equal(t, signalOf(cmd), syscall.SIGTERM)
	equal(t, string(out)+p.git("status", "--porcelain"), "M telemetry.yaml")
}

// onTerminal returns what a command writes to a terminal.
func (p *project) onTerminal(args ...string) string {
	control, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	check(p.t, err)
	defer control.Close()
	check(p.t, unix.IoctlSetPointerInt(int(control.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(control.Fd()), unix.TIOCGPTN)
	check(p.t, err)
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	check(p.t, err)
	cmd := p.command(binary, args...)
	cmd.Stdout, cmd.Stderr = terminal, terminal
	check(p.t, cmd.Start())
	check(p.t, terminal.Close())
	var out bytes.Buffer
	_, _ = out.ReadFrom(control) // it ends in an error once the command is gone
	_ = cmd.Wait()
	return out.String()
}

func TestColourAndProgressAreForTerminals(t *testing.T) {
	t.Parallel()
	p := brokenBranch(t)
	contains(t, p.onTerminal("check"), "\x1b[1;31merror[ERR_BREAKING_SCHEMA_DRIFT]\x1b[0m")
	lacks(t, p.with("NO_COLOR=1").onTerminal("check"), "\x1b")
	contains(t, p.onTerminal("backtest"), "checking commits")

	p = newFolder(t, files{"api.yaml": workload.Document("fleet", 1, workload.All(workload.Unchanged))})
	p.stdin = workload.Record("fleet", 1)
	contains(t, p.onTerminal("validate"), "\r\x1b[K1 records")
	equal(t, p.gate(0, "validate").stderr, "")
}
