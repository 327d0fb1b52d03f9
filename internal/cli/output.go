package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/atomicfile"
	"github.com/contract-gate/contract-gate/internal/suggest"
	"github.com/contract-gate/contract-gate/reporters"
)

// output is the flags that say where a report goes.
type output struct {
	format     string
	files      [][2]string
	witnessDir string
	link       func(finding.Place) string
}

func reportFormats() (names []string) {
	for _, format := range reporters.Formats {
		names = append(names, format.Name)
	}
	return names
}

func (o *output) bind(cmd *cobra.Command, formats []string) {
	o.format = formats[0]
	choiceFlag(cmd, &o.format, "format", "the format of standard output", formats...)
	cmd.Flags().Func("output", "also write a report, as `FORMAT=FILE` (repeatable)", func(text string) error {
		format, name, _ := strings.Cut(text, "=")
		switch {
		case name == "":
			return errors.New("write FORMAT=FILE, such as json=report.json")
		case !slices.Contains(formats, format):
			return errors.New(suggest.Among(format, formats))
		}
		o.files = append(o.files, [2]string{format, name})
		return nil
	})
}

func (o *output) bindReport(cmd *cobra.Command) {
	o.bind(cmd, reportFormats())
	cmd.Flags().StringVar(&o.witnessDir, "witness-dir", "", "write each witness as a file into this `folder`")
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// emit writes the files and then standard output, so that a verdict is never printed by a run
// that goes on to fail.
func (o *output) emit(render func(format string, color bool) []byte) error {
	for _, file := range o.files {
		if err := os.MkdirAll(filepath.Dir(file[1]), 0o777); err != nil {
			return err
		}
		if err := atomicfile.Write(file[1], render(file[0], false)); err != nil {
			return err
		}
	}
	return write(render(o.format, os.Getenv("NO_COLOR") == "" && isTerminal(os.Stdout)))
}

func (o *output) render(report *finding.Report, format string, color bool) []byte {
	i := slices.Index(reportFormats(), format)
	return reporters.Formats[i].Render(report, reporters.Options{Color: color, Link: o.link})
}

// report writes a report, and returns errFindings if it fails the run.
func (o *output) report(report *finding.Report) error {
	if report.Version = version(); o.witnessDir != "" {
		if err := os.MkdirAll(o.witnessDir, 0o777); err != nil {
			return fmt.Errorf("cannot write the witnesses: %w", err)
		}
		files := reporters.WitnessFiles(report)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if err := atomicfile.Write(filepath.Join(o.witnessDir, name), files[name]); err != nil {
				return err
			}
		}
	}
	err := o.emit(func(format string, color bool) []byte { return o.render(report, format, color) })
	if err == nil && report.Failed() {
		return errFindings
	}
	return err
}
