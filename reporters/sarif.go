package reporters

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

// The limits of GitHub's code scanning.
const (
	mostSARIFResults   = 25_000
	mostSARIFRelated   = 10
	longestDescription = 1024
)

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID                   string            `json:"id"`
	Name                 string            `json:"name,omitempty"`
	ShortDescription     sarifText         `json:"shortDescription"`
	FullDescription      sarifText         `json:"fullDescription"`
	Help                 sarifText         `json:"help"`
	DefaultConfiguration map[string]string `json:"defaultConfiguration"`
	Properties           map[string]any    `json:"properties"`
}

type sarifResult struct {
	RuleID              string            `json:"ruleId"`
	RuleIndex           int               `json:"ruleIndex"`
	Level               string            `json:"level"`
	Message             sarifText         `json:"message"`
	Locations           []sarifLocation   `json:"locations"`
	RelatedLocations    []sarifLocation   `json:"relatedLocations,omitempty"`
	PartialFingerprints map[string]string `json:"partialFingerprints"`
}

type sarifLocation struct {
	ID               int `json:"id,omitempty"`
	PhysicalLocation struct {
		ArtifactLocation struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
	Message *sarifText `json:"message,omitempty"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

// In a SARIF message braces make placeholders, and brackets make links.
var (
	sarifBraces  = strings.NewReplacer("{", "{{", "}", "}}")
	sarifEscaper = strings.NewReplacer("{", "{{", "}", "}}", `\`, `\\`, "[", `\[`, "]", `\]`)
)

// SARIF writes the report for code scanning. Waived findings are left out, because it does not
// read suppressions.
func SARIF(r *finding.Report, _ Options) []byte {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name, driver.Version, driver.Rules = "contract-gate", cmp.Or(r.Version, "unknown"), each(r.Rules, ruleAsSARIF)
	hashes := map[*contract.Source][]string{}
	for _, f := range bySeverity(r.Findings)[:min(len(r.Findings), mostSARIFResults)] {
		if hashes[f.Source] == nil {
			hashes[f.Source] = lineHashes(f.Source.Text)
		}
		result := resultAsSARIF(f)
		result.RuleIndex = slices.IndexFunc(r.Rules, func(rule finding.Rule) bool { return rule.ID == f.Rule })
		result.PartialFingerprints = map[string]string{
			"primaryLocationLineHash": hashes[f.Source][min(f.Line, len(hashes[f.Source]))-1], "contractGate/v1": f.Fingerprint(),
		}
		run.Results = append(run.Results, result)
	}
	return Encode(sarifLog{"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func ruleAsSARIF(rule *finding.Rule) sarifRule {
	text := func(text string) sarifText {
		return sarifText{abridge(sarifBraces.Replace(strings.Join(strings.Fields(text), " ")), longestDescription)}
	}
	level := max(rule.Severity, finding.Warning).String()
	var name strings.Builder
	for word := range strings.SplitSeq(rule.ID, "-") {
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	if !strings.Contains(rule.ID, "-") { // SARIF wants no name that only repeats the ID
		name.Reset()
	}
	return sarifRule{
		ID: rule.ID, Name: name.String(), ShortDescription: text(rule.Summary), FullDescription: text(rule.Why),
		Help:                 text(rule.Summary + " " + rule.Why + " For an example, run: contract-gate explain " + rule.ID),
		DefaultConfiguration: map[string]string{"level": level},
		Properties:           map[string]any{"tags": []string{rule.Code}, "precision": "very-high", "problem.severity": level},
	}
}

func locationAsSARIF(p finding.Place) (location sarifLocation) {
	location.PhysicalLocation.ArtifactLocation.URI = strings.ReplaceAll((&url.URL{Path: p.File()}).EscapedPath(), ":", "%3A")
	location.PhysicalLocation.Region = sarifRegion{p.Line, p.Column, p.EndLine, p.EndColumn}
	return location
}

func resultAsSARIF(f *finding.Finding) sarifResult {
	result := sarifResult{RuleID: f.Rule, Level: f.Severity.String(), Locations: []sarifLocation{locationAsSARIF(f.Place)}}
	lines := plainLines(f)
	lines[0] = f.Code + ": " + lines[0] + "." // the first sentence is the alert's title
	text := []string{sarifEscaper.Replace(abridge(strings.Join(lines, "\n"), 3*longestDescription))}
	others := related(f)
	if f.Drift != nil {
		for _, consumer := range f.Drift.Consumers {
			others = append(others, finding.Related{Place: consumer.Place, Message: "the consumer " + consumer.Service})
		}
	}
	for _, other := range others {
		// A place in another revision or repository would be shown on the wrong lines.
		if other.Revision != "" || other.Source.Foreign || len(result.RelatedLocations) == mostSARIFRelated {
			continue
		}
		location, label := locationAsSARIF(other.Place), sarifEscaper.Replace(Clean(other.Message))
		location.ID, location.Message = len(result.RelatedLocations)+1, &sarifText{label}
		result.RelatedLocations = append(result.RelatedLocations, location)
		text = append(text, fmt.Sprintf("[%s](%d)", label, location.ID))
	}
	result.Message.Text = strings.Join(text, "\n")
	return result
}

// lineHashes returns, for each line, the fingerprint that GitHub's upload-sarif would compute: a
// hash of the hundred UTF-16 units from the line's start, blanks aside, and its occurrence.
func lineHashes(text []byte) []string {
	const window, endOfFile = 100, 0xFFFF
	plain := strings.NewReplacer(" ", "", "\t", "", "\r\n", "\n", "\r", "\n").Replace(string(text))
	units := append(utf16.Encode([]rune(plain)), endOfFile)
	var hashes []string
	seen := map[uint64]int{}
	for start := range units {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for i := start; i < start+window; i++ {
			if hash *= 37; i < len(units) {
				hash += uint64(units[i])
			}
		}
		seen[hash]++
		hashes = append(hashes, strconv.FormatUint(hash, 16)+":"+strconv.Itoa(seen[hash]))
	}
	return hashes
}
