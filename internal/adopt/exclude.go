package adopt

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/internal/config"
	"github.com/contract-gate/contract-gate/internal/glob"
	"github.com/contract-gate/contract-gate/internal/load"
	"github.com/contract-gate/contract-gate/reporters"
)

// exclusion is a file or a folder whose files look like contracts and are none.
type exclusion struct {
	path, because string
	members       []*entry
}

// exclude leaves out templates, examples and tests. The firmer evidence goes first,
// and none may leave out all that is left.
func (a *adoption) exclude(ctx context.Context) error {
	kept := a.contracts
	finders := []func([]*entry) []exclusion{templateFolders, templateFiles, exampleFolders}
	for _, find := range finders {
		found := withoutNeeded(find(kept), kept)
		rest := outside(found, kept)
		if !slices.ContainsFunc(rest, func(e *entry) bool { return e.fault == nil }) {
			continue
		}
		a.leaveOut(found, rest)
		kept = rest
	}
	if len(kept) == len(a.contracts) {
		return nil
	}
	return a.survey(ctx)
}

// leaveOut excludes each path by itself. A folder that many modules have gets one glob, which covers
// the next module too, unless it would match a contract that is kept.
func (a *adoption) leaveOut(found []exclusion, kept []*entry) {
	const many = 4
	alike := map[string]int{}
	for _, each := range found {
		alike[each.anywhere()]++
	}
	general := map[string]bool{}
	for pattern, count := range alike {
		general[pattern] = count >= many && len(matching(kept, pattern)) == 0
	}
	for _, each := range found {
		pattern := each.anywhere()
		switch {
		case !general[pattern]:
			a.addExclusion(glob.Escape(each.path), each.because)
		case !slices.Contains(a.excluded, pattern):
			a.addExclusion(pattern, fmt.Sprintf("%d are like %s, where %s", alike[pattern], each.path, each.because))
		}
		for _, e := range each.members {
			if e.fault != nil {
				a.Unread = append(a.Unread, e.path+", which is excluded")
			}
		}
	}
}

// anywhere returns a glob for the same folder in any module. A file's name says too little for one.
func (x exclusion) anywhere() string {
	switch {
	case x.members[0].path == x.path:
		return glob.Escape(x.path)
	case path.Base(path.Dir(x.path)) == "src":
		return "**/src/" + glob.Escape(path.Base(x.path))
	}
	return "**/" + glob.Escape(path.Base(x.path))
}

func (a *adoption) addExclusion(pattern, because string) {
	a.excluded = append(a.excluded, pattern)
	a.add(Setting{Key: "exclude", Entry: "- " + config.QuotePath(pattern), Because: because})
}

func outside(exclusions []exclusion, contracts []*entry) []*entry {
	excluded := map[*entry]bool{}
	for _, each := range exclusions {
		for _, e := range each.members {
			excluded[e] = true
		}
	}
	return those(contracts, func(e *entry) bool { return !excluded[e] })
}

// withoutNeeded drops the exclusions that hold a part of a contract which stays.
func withoutNeeded(exclusions []exclusion, contracts []*entry) []exclusion {
	for len(exclusions) > 0 {
		used := usedBy(outside(exclusions, contracts))
		free := those(exclusions, func(each exclusion) bool {
			return !slices.ContainsFunc(each.members, func(e *entry) bool { return used[e.path] })
		})
		if len(free) == len(exclusions) {
			break
		}
		exclusions = free
	}
	return exclusions
}

func usedBy(contracts []*entry) map[string]bool {
	used := map[string]bool{}
	for _, e := range contracts {
		maps.Copy(used, e.uses)
	}
	return used
}

// byFolder groups the contracts by the outermost of their folders that a test takes. It is given the
// folder's place among those of the contract.
func byFolder(contracts []*entry, takes func(e *entry, depth int) bool) (groups []exclusion) {
	members := map[string][]*entry{}
	for _, e := range contracts {
		folders := e.folders()
		for depth := range folders {
			if takes(e, depth) {
				folder := path.Join(folders[:depth+1]...)
				members[folder] = append(members[folder], e)
				break
			}
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(members)) {
		// A folder that holds anything else is more than its name says.
		if len(members[folder]) == len(within(contracts, folder)) {
			groups = append(groups, exclusion{path: folder, members: members[folder]})
		}
	}
	return groups
}

// within returns the contracts in a folder, of some that are in the order of their paths.
func within(contracts []*entry, folder string) []*entry {
	first, _ := slices.BinarySearchFunc(contracts, folder+"/", func(e *entry, prefix string) int {
		return strings.Compare(e.path, prefix)
	})
	last := first
	for last < len(contracts) && load.UnderAny([]string{folder}, contracts[last].path) {
		last++
	}
	return contracts[first:last]
}

var (
	exampleName = regexp.MustCompile(`(?i)^_?examples?$|[-_.]examples$`)
	testName    = regexp.MustCompile(`^(?i:_*(tests?|e2e)_*|test[-_]?(data|fixtures|resources))$`)
	// Only a kind of test counts before the word, since lab-tests and ab-tests are subjects.
	testKindName = regexp.MustCompile(`(?i)(^|[-_.])(unit|integration|it|e2e|acceptance|functional|system|smoke|` +
		`contract|regression|compatibility|conformance)[-_.]?tests$`)
	// A test source set of Gradle or Maven, such as src/integrationTest.
	testSourcesName = regexp.MustCompile(`^(it|test|test[A-Z0-9]\w*|\w+Test)$`)
	// These may as well name a part of the domain, such as a laboratory's samples.
	ambiguousName = regexp.MustCompile(`(?i)^(samples?|demos?|fixtures?|tutorials?)$`)
	// A folder in one of these is named after its service.
	servicesName = regexp.MustCompile(`(?i)^((micro)?services|apps|domains)$`)
	// Below one of these, folders are named after the domain or after packages.
	contractsRootName = regexp.MustCompile(`(?i)(schemas?|contracts?|events?|topics?|messages?)$|^(main|com|org|net)$`)
)

// exampleFolders returns the folders whose names say that they hold examples or tests.
func exampleFolders(contracts []*entry) []exclusion {
	groups := byFolder(contracts, func(e *entry, depth int) bool { return purposeOf(e, depth) != "" })
	for i, group := range groups {
		purpose := purposeOf(group.members[0], strings.Count(group.path, "/"))
		count := reporters.Count(len(group.members), "file")
		groups[i].because = fmt.Sprintf("the folder's name says that it holds %s (%s)", purpose, count)
	}
	rest := outside(groups, contracts)
	described := servicesOf(rest)
	mostAreExamples := len(those(contracts, (*entry).isDocument)) > len(rest)
	return those(groups, func(group exclusion) bool { return !holdsOnlyCopy(group, described, mostAreExamples) })
}

// servicesOf returns the names of the services that some contracts describe.
func servicesOf(contracts []*entry) map[string]bool {
	names := map[string]bool{}
	for _, e := range contracts {
		if e.service != nil {
			names[e.service.Name] = true
		}
	}
	return names
}

// holdsOnlyCopy reports whether a folder has a service's only document. A service that generates its
// document often commits it only as the expected output of a test, and a project may be about its examples.
func holdsOnlyCopy(group exclusion, described map[string]bool, mostAreExamples bool) bool {
	forTests := purposeOf(group.members[0], strings.Count(group.path, "/")) == tests
	return slices.ContainsFunc(group.members, func(e *entry) bool {
		switch {
		case e.service == nil || described[e.service.Name]:
			return false
		case len(described) == 0:
			return forTests || mostAreExamples
		}
		return forTests && stemOf(path.Base(e.path)) == "asyncapi"
	})
}

const (
	examples = "examples"
	tests    = "tests"
)

// purposeOf returns what the name of one of a contract's folders says that it is for, or "".
func purposeOf(e *entry, depth int) string {
	folders := e.folders()
	name, above := folders[depth], folders[:depth]
	switch {
	case depth > 0 && above[depth-1] == "src" && testSourcesName.MatchString(name):
		return tests
	case isPackageFolder(e, depth):
		return ""
	case strings.EqualFold(name, examples):
		return examples
	case slices.ContainsFunc(above, contractsRootName.MatchString), depth > 0 && servicesName.MatchString(above[depth-1]):
		return ""
	case exampleName.MatchString(name):
		return examples
	case testName.MatchString(name) || testKindName.MatchString(name):
		return tests
	case ambiguousName.MatchString(name) && (depth == 0 || depth == 1 && above[0] == "docs"):
		return examples
	}
	return ""
}

// isPackageFolder reports whether a folder spells a part of a contract's package, as in com/example.
func isPackageFolder(e *entry, depth int) bool {
	folders, pkg := e.folders(), "."+e.pkg+"."
	if depth > 0 && strings.Contains(pkg, "."+folders[depth-1]+"."+folders[depth]+".") {
		return true
	}
	return pkg == "."+strings.Join(folders[depth:], ".")+"." && (depth > 0 || len(folders) > 1)
}

func stemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
