//go:build bench && unix

// Command bench builds inputs, runs contract-gate and its peers on them in turn, and prints a
// table of CPU time, wall time and peak memory. `make bench` installs the peers and runs it.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

var (
	tools  = flag.String("tools", ".bench", "the folder with the peers and google-proto-files")
	only   = flag.String("only", "", "run the rows whose names match this expression")
	runs   = flag.Int("runs", 5, "how often to run each command; the median is printed")
	keep   = flag.String("keep", "", "build the inputs in this folder and leave them there")
	launch = flag.Bool("launch", false, "run the arguments and print what they used")
)

// row is one piece of work. Its first command is ours, and the others are peers.
type row struct {
	name     string
	build    func(*repo)
	commands []command
}

type command struct {
	name string
	args []string
	// exit is the status that shows that it did the work, or -1 for 0 or 1.
	exit int
}

type usage struct {
	CPU, Wall time.Duration
	Memory    int64
	Exit      int
}

func main() {
	log.SetFlags(0)
	if flag.Parse(); *launch {
		runAndMeasure(flag.Args())
		return
	}
	*tools = must(filepath.Abs(*tools))
	scratch := *keep
	if scratch == "" {
		scratch = must(os.MkdirTemp("", "contract-gate-bench"))
		defer os.RemoveAll(scratch)
	}
	fmt.Println("| Work | Tool | CPU ms | Wall ms | Peak MiB | CPU against ours |\n|---|---|--:|--:|--:|--:|")
	wanted := regexp.MustCompile(*only)
	for _, r := range rows() {
		if wanted.MatchString(r.name) {
			r.run(filepath.Join(scratch, strings.Join(regexp.MustCompile(`\w+`).FindAllString(r.name, -1), "-")))
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func (r row) run(dir string) {
	repository := newRepo(dir)
	r.build(repository)
	defer repository.close()
	samples := make([][]usage, len(r.commands))
	for round := range *runs {
		for i, c := range r.commands { // in turn, so that a busy moment hits all alike
			if round < 3 || samples[i][0].Wall < 3*time.Second {
				samples[i] = append(samples[i], c.measure(repository))
			}
		}
	}
	var ours usage
	for i, c := range r.commands {
		slices.SortFunc(samples[i], func(a, b usage) int { return int(a.CPU - b.CPU) })
		u, work, ratio := samples[i][len(samples[i])/2], "", ""
		if i == 0 {
			ours, work = u, r.name
		} else if !strings.HasPrefix(c.name, "contract-gate") {
			ratio = fmt.Sprintf("%.1f×", float64(u.CPU)/float64(ours.CPU))
		}
		fmt.Printf("| %s | `%s` | %d | %d | %d | %s |\n", work, c.name, u.CPU.Milliseconds(), u.Wall.Milliseconds(), u.Memory>>20, ratio)
	}
}

// measure goes through a fresh copy of this program, because a child's peak memory starts at its parent's.
func (c command) measure(r *repo) (u usage) {
	cmd := exec.Command(must(os.Executable()), append([]string{"-launch", "--"}, c.args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = r.dir, r.env, &stderr
	if err := json.Unmarshal(must(cmd.Output()), &u); err != nil || u.Exit != c.exit && (c.exit != -1 || u.Exit > 1) {
		log.Fatalf("%s in %s: exit %d, want %d\n%.2000s", c.name, r.dir, u.Exit, c.exit, &stderr)
	}
	return u
}

func runAndMeasure(args []string) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stderr = os.Stderr
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil {
		log.Fatal(err)
	}
	state := cmd.ProcessState
	u := usage{CPU: state.UserTime() + state.SystemTime(), Wall: time.Since(start), Exit: state.ExitCode()}
	if resources, ok := state.SysUsage().(*syscall.Rusage); ok {
		if u.Memory = resources.Maxrss; runtime.GOOS != "darwin" {
			u.Memory <<= 10
		}
	}
	fmt.Println(string(must(json.Marshal(u))))
}
