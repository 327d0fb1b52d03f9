package reporters

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/contract-gate/contract-gate/finding"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// distinctIDs returns each finding's fingerprint, numbered where it repeats. Readers of JUnit and
// of GitLab's format keep only one of equal entries.
func distinctIDs(findings []finding.Finding) []string {
	seen := map[string]int{}
	return each(findings, func(f *finding.Finding) string {
		id := f.Fingerprint()
		if seen[id]++; seen[id] > 1 {
			return fmt.Sprintf("%s-%d", id, seen[id])
		}
		return id
	})
}

// JUnit writes a test case for each finding. One that does not fail the run passes, with its text
// as output.
func JUnit(r *finding.Report, _ Options) []byte {
	suite := junitSuite{Name: "contract-gate"}
	for i, id := range distinctIDs(r.Findings) {
		f := &r.Findings[i]
		text := Clean(fileLine(f.Place)) + ": " + strings.Join(plainLines(f), "\n")
		c := junitCase{Class: f.Rule, Name: Clean(f.Message) + " [" + id + "]", File: Clean(f.File()), Output: text}
		if f.Severity >= r.FailOn {
			c.Failure, c.Output = &junitFailure{Clean(f.Message), f.Code, text}, ""
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, c)
	}
	if len(suite.Cases) == 0 { // some readers refuse an empty report
		suite.Cases = []junitCase{{Class: "contract-gate", Name: "contracts hold", Output: Clean(summary(r))}}
	}
	suite.Tests = len(suite.Cases)
	text, _ := xml.MarshalIndent(struct { // it is all strings and numbers
		XMLName  xml.Name   `xml:"testsuites"`
		Tests    int        `xml:"tests,attr"`
		Failures int        `xml:"failures,attr"`
		Suite    junitSuite `xml:"testsuite"`
	}{Tests: suite.Tests, Failures: suite.Failures, Suite: suite}, "", "  ")
	return []byte(xml.Header + string(text) + "\n")
}
