// Package filename tells what a path alone says about a file, so that most files need no reading.
package filename

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/version"
)

var unsearchedFolders = []string{"vendor", "node_modules", "third_party", "testdata"}

// UnsearchedFolder returns the first folder of a path that holds others' files or test data, or "".
func UnsearchedFolder(name string) string {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if slices.Contains(unsearchedFolders, folder) {
			return folder
		}
	}
	return ""
}

var (
	// numbered matches an extension that may be the end of a version.
	numbered = regexp.MustCompile(`^\.[vV]?\d`)
	// conventional matches the names that tools and people have settled on for other things, and hashes.
	conventional = regexp.MustCompile(`^(\.|[A-Z][A-Z_-]+$|[0-9a-f]{32,}$|` +
		`(Make|Docker|Container|Jenkins|Vagrant|Gem|Rake|Proc|Pod|Pip|Tilt)file$)`)
	// ofPrograms matches a path in a folder of executables.
	ofPrograms = regexp.MustCompile(`(^|/)(s?bin|libexec)/`)
)

// IsBare reports whether a name leaves open what the file holds: it has no extension, or ends in a
// version. Names such as LICENSE, Makefile and bin/server do not leave it open.
func IsBare(name string) bool {
	extension := path.Ext(name)
	base := path.Base(name)
	isVersion := strings.ContainsAny(extension, "0123456789") && numbered.MatchString(extension) && endsInVersion(base)
	if extension != "" && !isVersion {
		return false
	}
	return !conventional.MatchString(base) && !ofPrograms.MatchString(name)
}

// endsInVersion is true of 1.0.0-SNAPSHOT, order.1.2 and order.v2, whose last dot starts no extension.
// It is false of the manual page git.1 and the library libz.so.1.2.
func endsInVersion(base string) bool {
	for start := range len(base) {
		if start > 0 && !strings.ContainsRune("-_.", rune(base[start-1])) {
			continue
		}
		ending := base[start:]
		_, isVersion := version.Parse(ending)
		if isVersion {
			saysSo := ending[0] == 'v' || ending[0] == 'V'
			return saysSo || strings.Contains(ending, ".") && !IsOtherKind(strings.TrimSuffix(base[:start], "."))
		}
	}
	return false
}

// MayBeTopic reports whether a name has as many parts as acme.audit.log, whose last is no extension.
func MayBeTopic(name string) bool { return strings.Count(path.Base(name), ".") >= 2 }

// otherKinds are the extensions of prose, source code, media, archives and programs.
var otherKinds = func() map[string]bool {
	set := map[string]bool{}
	for extension := range strings.FieldsSeq(`
		.md .markdown .mdx .rst .adoc .html .css .scss .pdf .csv .log .lock .xml .sql
		.go .java .kt .kts .scala .groovy .gradle .cs .c .h .cc .cpp .hpp .rs .swift .py .rb .php .ex .sh .tf
		.js .mjs .cjs .jsx .ts .tsx .vue .map
		.png .jpg .jpeg .gif .svg .webp .ico .mp3 .mp4 .ttf .woff .woff2
		.zip .gz .tgz .tar .jar .class .so .dll .exe .bin .wasm .pyc .parquet`) {
		set[extension] = true
	}
	return set
}()

// IsOtherKind reports whether a file's extension says that it is prose, code or a binary.
func IsOtherKind(name string) bool { return otherKinds[strings.ToLower(path.Ext(name))] }
