// Package atomicfile writes files so that nobody ever sees half of one.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Write replaces a file, keeping its permissions and any link to it. A device or a pipe, such as
// /dev/stdout, is written to in place.
func Write(name string, data []byte) error {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		err = publish(name, data, 0o666, os.Rename)
	case !info.Mode().IsRegular() || isStandardStream(info):
		err = Append(name, data)
	default:
		var target string
		if target, err = filepath.EvalSymlinks(name); err == nil {
			err = publish(target, data, info.Mode().Perm(), os.Rename)
		}
	}
	return explain(name, err)
}

func isStandardStream(info os.FileInfo) bool {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := stream.Stat(); err == nil && os.SameFile(info, own) {
			return true
		}
	}
	return false
}

// Create writes a file that must not exist.
func Create(name string, data []byte) error {
	return explain(name, publish(name, data, 0o666, func(temporary, name string) error {
		if _, err := os.Lstat(name); err == nil {
			return os.ErrExist
		}
		return os.Rename(temporary, name)
	}))
}

// Append adds to a file in one write.
func Append(name string, data []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func publish(name string, data []byte, mode os.FileMode, move func(from, to string) error) error {
	temporary := filepath.Join(filepath.Dir(name), ".contract-gate-"+rand.Text()+".tmp")
	defer os.Remove(temporary)
	if err := os.WriteFile(temporary, data, mode); err != nil {
		return err
	}
	return move(temporary, name)
}

// explain names the file that was meant instead of the temporary one.
func explain(name string, err error) error {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}
