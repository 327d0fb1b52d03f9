package reporters

import (
	"cmp"
	"encoding/hex"
	"slices"
	"time"

	"github.com/contract-gate/contract-gate/finding"
)

type jsonReport struct {
	Version    int           `json:"version"`
	Findings   []jsonFinding `json:"findings"`
	Waived     []jsonFinding `json:"waived"`
	Compatible []jsonChange  `json:"compatible"`
	NewWaivers []jsonWaiver  `json:"new_waivers"`
	Loosened   []string      `json:"config_changes"`
	Notices    []string      `json:"notices"`
	Summary    jsonSummary   `json:"summary"`
}

type jsonSummary struct {
	Errors    int    `json:"errors"`
	Warnings  int    `json:"warnings"`
	Existing  int    `json:"existing"`
	Inherited int    `json:"inherited"`
	Contracts int    `json:"contracts"`
	Base      string `json:"base"`
}

type jsonPlace struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
	Revision  string `json:"revision,omitempty"`
}

type jsonChange struct {
	Rule     string `json:"rule"`
	Code     string `json:"code,omitempty"`
	Severity string `json:"severity,omitempty"`
	Message  string `json:"message"`
	Help     string `json:"help,omitempty"`
	jsonPlace
	Topic  string   `json:"topic,omitempty"`
	Topics []string `json:"topics,omitempty"`
	Field  string   `json:"field,omitempty"`
}

type jsonFinding struct {
	jsonChange
	Fingerprint    string         `json:"fingerprint"`
	Witness        *jsonWitness   `json:"witness,omitempty"`
	Impact         string         `json:"impact,omitempty"`
	Consumers      []string       `json:"consumers"`
	ConsumerPlaces []jsonConsumer `json:"consumer_places,omitempty"`
	Related        []jsonRelated  `json:"related"`
	Waiver         *jsonWaiver    `json:"waiver,omitempty"`
}

type jsonWitness struct {
	Message     any     `json:"message"`
	WrittenWith string  `json:"written_with"`
	Outcome     string  `json:"outcome"`
	Bytes       *string `json:"bytes,omitempty"`
	Read        any     `json:"read,omitempty"`
}

type jsonConsumer struct {
	Service   string `json:"service"`
	Topic     string `json:"topic"`
	UsesField bool   `json:"uses_field"`
	jsonPlace
}

type jsonRelated struct {
	Message string `json:"message"`
	jsonPlace
}

type jsonWaiver struct {
	Fingerprint string `json:"fingerprint"`
	Reason      string `json:"reason"`
	Expires     string `json:"expires"`
}

// each maps a list to one that is never null in JSON.
func each[T, R any](items []T, convert func(*T) R) []R {
	converted := make([]R, len(items))
	for i := range items {
		converted[i] = convert(&items[i])
	}
	return converted
}

// JSON writes the report for programs.
func JSON(r *finding.Report, _ Options) []byte {
	return Encode(jsonReport{
		Version: 1, Findings: each(r.Findings, findingAsJSON), Waived: each(r.Waived, findingAsJSON),
		Compatible: each(r.Compatible, changeAsJSON), NewWaivers: each(r.NewWaivers, waiverAsJSON),
		Loosened: append([]string{}, r.Loosened...), Notices: append([]string{}, r.Notices...),
		Summary: jsonSummary{
			Errors: r.Count(finding.Error), Warnings: r.Count(finding.Warning), Existing: r.Existing,
			Inherited: r.Inherited, Contracts: r.Contracts, Base: cmp.Or(r.BaseCommit, r.Base),
		},
	})
}

func placeAsJSON(p finding.Place) jsonPlace {
	return jsonPlace{p.File(), p.Line, p.Column, p.EndLine, p.EndColumn, p.Revision}
}

func waiverAsJSON(w *finding.Waiver) jsonWaiver {
	return jsonWaiver{w.Fingerprint, w.Reason, w.Expires.Format(time.DateOnly)}
}

func changeAsJSON(f *finding.Finding) jsonChange {
	out := jsonChange{Rule: f.Rule, Code: f.Code, Message: f.Message, Help: f.Help, jsonPlace: placeAsJSON(f.Place), Topics: f.Topics, Field: f.Field}
	if f.Severity != finding.Off {
		out.Severity = f.Severity.String()
	}
	if len(f.Topics) > 0 {
		out.Topic = f.Topics[0]
	}
	return out
}

func findingAsJSON(f *finding.Finding) jsonFinding {
	out := jsonFinding{
		jsonChange: changeAsJSON(f), Fingerprint: f.Fingerprint(), Consumers: []string{},
		Related: each(related(f), func(r *finding.Related) jsonRelated { return jsonRelated{r.Message, placeAsJSON(r.Place)} }),
	}
	if w := f.Witness; w != nil {
		if out.Witness = (&jsonWitness{Message: w.Message, WrittenWith: w.WrittenWith.String(), Outcome: w.Outcome, Read: w.Read}); w.Bytes != nil {
			out.Witness.Bytes = new(hex.EncodeToString(w.Bytes))
		}
	}
	if f.Waiver != nil {
		out.Waiver = new(waiverAsJSON(f.Waiver))
	}
	if f.Drift == nil {
		return out
	}
	if out.Impact = f.Drift.Impact; f.Drift.Via.Known() {
		out.Related = append(out.Related, jsonRelated{"reached through this reference", placeAsJSON(finding.Place{Origin: f.Drift.Via})})
	}
	for _, c := range f.Drift.Consumers {
		out.Consumers = append(out.Consumers, c.Service)
		out.ConsumerPlaces = append(out.ConsumerPlaces, jsonConsumer{c.Service, c.Topic, c.UsesField, placeAsJSON(c.Place)})
	}
	slices.Sort(out.Consumers)
	out.Consumers = slices.Compact(out.Consumers)
	return out
}

// WitnessFiles returns each witness as a file that a consumer's tests can replay, by its name:
// the JSON message, or for protobuf and Avro the bytes beside it.
func WitnessFiles(r *finding.Report) map[string][]byte {
	files := map[string][]byte{}
	for _, f := range slices.Concat(r.Findings, r.Waived) {
		if f.Witness == nil {
			continue
		}
		stem := f.Rule + "-" + f.Fingerprint()
		if files[stem+".json"] = Encode(f.Witness.Message); f.Witness.Bytes != nil {
			files[stem+".bin"] = f.Witness.Bytes
		}
	}
	return files
}
