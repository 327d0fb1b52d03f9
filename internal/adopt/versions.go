package adopt

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/gate"
	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/internal/version"
	"github.com/contract-gate/contract-gate/reporters"
)

// versionInPath splits a path around its last version. A version of one number does not count, since
// each of those is a major version and is compared with nothing.
var versionInPath = regexp.MustCompile(`^((?:.*/)?(?:[^/]*?[._-])??)([vV]?\d+(?:[._-]\d+)+)((?:\.[A-Za-z]\w*)*|/.*)$`)

// inferVersions sets the forms of path whose versions pass, each against the one before. The others
// would stop the team's next version, so they are only suggested.
func (a *adoption) inferVersions(ctx context.Context) error {
	texts := versionPatterns(a.guarded)
	if len(texts) == 0 {
		return nil
	}
	settings := make([]Setting, len(texts))
	for i, text := range texts {
		settings[i] = Setting{Key: "versions", Entry: "- " + config.QuotePath(text), Because: "on trial"}
	}
	report, err := gate.Check(ctx, gate.Side{}, a.head(), a.options(settings...))
	if err != nil {
		return err
	}
	failing := map[string]bool{}
	for _, f := range report.Findings {
		if f.Drift != nil && f.Severity == finding.Error {
			for _, name := range append(f.Contracts, f.File()) {
				failing[name] = true
			}
		}
	}
	for i, text := range texts {
		a.add(a.judgeVersions(settings[i], text, failing))
	}
	return nil
}

func (a *adoption) judgeVersions(s Setting, text string, failing map[string]bool) Setting {
	pattern, _ := version.ParsePattern(text) // the config has checked it
	files, all, broken := 0, map[string][]version.Version{}, map[string]bool{}
	var example string
	for _, e := range a.guarded {
		series, found := pattern.Match(e.path)
		parsed, isVersion := version.Parse(found)
		if !isVersion {
			continue
		}
		files++
		all[series] = append(all[series], parsed)
		if failing[e.path] {
			broken[series], example = true, e.path
		}
	}
	schemas := reporters.Count(len(all), "schema")
	minor, major := countSteps(all)
	switch {
	case len(broken) > 0:
		s.Suggested = true
		s.Because = fmt.Sprintf("versions lie side by side, but in %d of %s one breaks the one before, as at %s",
			len(broken), schemas, example)
	case minor == 0:
		s.Because = fmt.Sprintf("versions lie side by side in %d files of %s; none was compared, "+
			"since none follows a lower one with the same first number", files, schemas)
	case major > 0:
		s.Because = fmt.Sprintf("in %d files of %s, each version that keeps the first number of the one before "+
			"passes against it; the others were not compared", files, schemas)
	default:
		s.Because = fmt.Sprintf("in %d files of %s, each version passes against the one before", files, schemas)
	}
	return s
}

// countSteps counts the steps from one version to the next that keep the first number, and those that
// raise it. Only the former are compared.
func countSteps(bySeries map[string][]version.Version) (minor, major int) {
	for _, versions := range bySeries {
		slices.SortFunc(versions, version.Compare)
		for i, now := range versions[1:] {
			was := versions[i]
			switch {
			case version.CompareMajors(was, now) != 0:
				major++
			case version.CompareNumbers(was, now) != 0:
				minor++
			}
		}
	}
	return minor, major
}

// versionedPath is a path with its version cut out.
type versionedPath struct{ before, after string }

// name is what stands before the version and its separator.
func (p versionedPath) name() string { return p.before[:len(p.before)-1] }

// versionPatterns returns the forms of path under which some schema has more than one version.
func versionPatterns(contracts []*entry) []string {
	versions := map[versionedPath]int{}
	for _, e := range contracts {
		parts := versionInPath.FindStringSubmatch(e.path)
		if parts != nil && !strings.ContainsAny(parts[1]+parts[3], `{}*?\`) && oneLine(e.path) == e.path {
			versions[versionedPath{parts[1], parts[3]}]++
		}
	}
	// Paths are of one form if they have the top folder in common, and what stands around the version.
	type form struct{ top, separator, after string }
	forms, filesIn := map[form][]versionedPath{}, map[string]int{}
	for p := range versions {
		filesIn[p.before]++
	}
	texts := map[string]bool{}
	for p, count := range versions {
		inFolder := strings.HasPrefix(p.after, "/")
		switch {
		case inFolder && (filesIn[p.before] > 1 || len(p.before) < 2): // a folder for each release
			if count > 1 {
				texts[p.before+"{version}/{name}"+path.Ext(p.after)] = true
			}
		case len(p.before) < 2:
			if count > 1 {
				texts[p.before+"{version}"+p.after] = true
			}
		default:
			top, _, _ := strings.Cut(path.Dir(p.name()), "/")
			key := form{top, strings.TrimPrefix(p.before, p.name()), p.after}
			forms[key] = append(forms[key], p)
		}
	}
	for key, paths := range forms {
		if slices.ContainsFunc(paths, func(p versionedPath) bool { return versions[p] > 1 }) {
			texts[path.Join(commonFolder(paths), "{name}")+key.separator+"{version}"+key.after] = true
		}
	}
	return slices.Sorted(maps.Keys(texts))
}

// commonFolder returns the deepest folder that is above the name in each of some paths.
func commonFolder(paths []versionedPath) string {
	folder := path.Dir(paths[0].name())
	for _, p := range paths {
		for !load.UnderAny([]string{folder}, path.Dir(p.name())) {
			folder = path.Dir(folder)
		}
	}
	return folder
}
