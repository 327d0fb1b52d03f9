package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/atomicfile"
	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

func waiveCommand() *cobra.Command {
	var name, reason, expires string
	cmd := &cobra.Command{
		Use:   "waive FINGERPRINT --reason TEXT --expires DATE",
		Short: "Add a waiver for one finding to the config",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			waiver, err := newWaiver(args[0], reason, expires)
			if err != nil {
				return err
			}
			return withWorkspace(cmd.Context(), func(w *workspace) error { return waive(w, name, waiver) })
		},
	}
	cmd.Flags().StringVar(&name, "config", "", "edit this config `file` instead of .contract-gate.yaml")
	cmd.Flags().StringVar(&reason, "reason", "", "why nobody is hurt, as `text` that reviewers will read")
	cmd.Flags().StringVar(&expires, "expires", "", "the waiver's last day, as `YYYY-MM-DD`")
	return cmd
}

func newWaiver(fingerprint, reason, expires string) (finding.Waiver, error) {
	day, err := config.ParseDate(expires)
	waiver := finding.Waiver{Fingerprint: fingerprint, Reason: strings.TrimSpace(reason), Expires: day}
	switch malformed := config.CheckFingerprint(fingerprint); {
	case malformed != nil:
		return waiver, fmt.Errorf("%q is no fingerprint; %w", fingerprint, malformed)
	case waiver.Reason == "":
		return waiver, errors.New("a waiver needs --reason: say why nobody is hurt")
	case err != nil:
		return waiver, fmt.Errorf("a waiver needs --expires: %w", err)
	case waiver.Expired(time.Now()):
		return waiver, fmt.Errorf("--expires %s is past; give today or a later day", expires)
	}
	return waiver, nil
}

func waive(w *workspace, name string, waiver finding.Waiver) error {
	if root := w.rootOf(w.cwd); name == "" {
		folder := filepath.Join(root, projectFolder(root, w.cwd))
		name = cmp.Or(configIn(folder), filepath.Join(folder, config.FileNames[0]))
		if target, err := filepath.EvalSymlinks(name); err == nil {
			if _, err := within(root, target); err != nil {
				return fmt.Errorf("%s is a link that leads outside the repository; keep the config in it", name)
			}
		}
		name, _ = filepath.Rel(w.cwd, name)
	}
	data, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if data, err = config.AddWaiver(syntax.NewFile(config.FileNames[0], filepath.ToSlash(name), data), waiver); err != nil {
		return err
	}
	if err := atomicfile.Write(name, data); err != nil {
		return err
	}
	return write(fmt.Appendf(nil, "waived %s until %s in %s\n", waiver.Fingerprint, waiver.Expires.Format(time.DateOnly), filepath.ToSlash(name)))
}
