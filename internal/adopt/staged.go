package adopt

import (
	"path"
	"regexp"
	"strings"

	"github.com/contract-gate/contract-gate/internal/glob"
)

const (
	numbersForm = `\d+(?:[._p-]\d+)*`
	// In a path, numbers need a v, a dot or three parts to be a version: form-1099 has none.
	pathNumbersForm = `(v` + numbersForm + `|\d+(?:\.\d+)+|\d+(?:[_-]\d+){2,})`
	stageForm       = `([._-]?)(alpha|beta|draft|dev|development|experimental|preview|unstable)(?:[._-]?\d+)*`
)

var (
	// stagedVersion is one such as v1beta1, v1development or 0.5.0-draft.
	stagedVersion    = regexp.MustCompile(`(?i)^v?` + numbersForm + stageForm + `$`)
	stagedFolderName = regexp.MustCompile(`(?i)^` + pathNumbersForm + stageForm + `$`)
	// Only an extension may follow the mark: in invoice.v1.draft.created, a draft is the subject.
	stagedFileName = regexp.MustCompile(
		`(?i)(?:^|[._-])(` + pathNumbersForm + stageForm + `)((?:\.schema|\.asyncapi)?\.[a-z]+)?$`)
	number = regexp.MustCompile(`\d+`)
)

func stagedFolder(e *entry) (string, []string) {
	for depth, name := range e.folders() {
		found := stagedFolderName.FindStringSubmatch(name)
		if found != nil {
			own := glob.Escape(path.Join(e.folders()[:depth+1]...))
			return name, []string{"**/" + stagedPackages, "**/" + stagedGlob(found[1], found[2], found[3]), own}
		}
	}
	return "", nil
}

func stagedFile(e *entry) (string, []string) {
	found := stagedFileName.FindStringSubmatch(path.Base(e.path))
	if found == nil {
		return "", nil
	}
	mark, extension := found[1], found[5]
	return mark, []string{"**/{,*[._-]}" + stagedGlob(found[2], found[3], found[4]) + extension}
}

// stagedGlob matches the versions that differ from one only in their numbers. It has no star, which
// would take in words too, such as those of w2-draft and 3d-preview.
func stagedGlob(numbers, separator, stage string) string {
	const digit = "[0-9]"
	const short = digit + "{," + digit + "}"
	form := number.ReplaceAllStringFunc(numbers, func(digits string) string {
		if len(digits) > 2 { // such as a year
			return strings.Repeat(digit, len(digits))
		}
		return short
	})
	return form + separator + stage + "{,{,[._-]}" + short + "}"
}
