package reporters

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/contract-gate/contract-gate/finding"
)

// InventoryText writes an inventory as a table for each of its parts that has rows.
func InventoryText(inventory *finding.Inventory) []byte {
	const mostUsers = 3
	topics := each(inventory.Topics, func(t *finding.GuardedTopic) []string {
		if t.Named {
			return []string{t.Name, t.Mode, t.File + " (" + t.Service + ")", string(t.Role)}
		}
		return []string{t.Name, t.Mode, t.File, string(t.Role)}
	})
	files := each(inventory.Files, func(f *finding.GuardedFile) []string {
		return []string{f.File, cmp.Or(f.Mode, "as its users"), cmp.Or(f.Language, "-"), cmp.Or(finding.List(f.UsedBy, mostUsers), "-")}
	})
	skipped := each(inventory.Skipped, func(s *finding.SkippedFile) []string { return []string{s.File, s.Reason} })
	var out bytes.Buffer
	writeTable(&out, []string{"TOPIC", "MODE", "DOCUMENT", "ROLE"}, topics)
	writeTable(&out, []string{"FILE", "MODE", "LANGUAGE", "USED BY"}, files)
	writeTable(&out, []string{"SKIPPED", "WHY"}, skipped)
	if len(topics)+len(files) == 0 {
		out.WriteString("nothing is guarded\n")
	}
	return out.Bytes()
}

func writeTable(out *bytes.Buffer, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	if out.Len() > 0 {
		out.WriteByte('\n')
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{header}, rows...) {
		cells := each(row, func(cell *string) string { return Clean(*cell) })
		if strings.HasPrefix(strings.TrimSpace(cells[0]), "::") { // a CI runner obeys a line that starts so
			cells[0] = fmt.Sprintf("%q", cells[0])
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // it writes to memory
}

type jsonInventory struct {
	Version int           `json:"version"`
	Topics  []jsonTopic   `json:"topics"`
	Files   []jsonFile    `json:"files"`
	Skipped []jsonSkipped `json:"skipped"`
}

type jsonTopic struct {
	Name    string       `json:"topic"`
	Service string       `json:"service"`
	File    string       `json:"file"`
	Role    finding.Role `json:"role"`
	Named   bool         `json:"-"`
	Mode    string       `json:"mode"`
}

type jsonFile struct {
	File     string   `json:"file"`
	Language string   `json:"language,omitempty"`
	Mode     string   `json:"mode,omitempty"`
	UsedBy   []string `json:"used_by,omitempty"`
}

type jsonSkipped struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// InventoryJSON writes an inventory for programs.
func InventoryJSON(inventory *finding.Inventory) []byte {
	return Encode(jsonInventory{
		Version: 1,
		Topics:  each(inventory.Topics, func(t *finding.GuardedTopic) jsonTopic { return jsonTopic(*t) }),
		Files:   each(inventory.Files, func(f *finding.GuardedFile) jsonFile { return jsonFile(*f) }),
		Skipped: each(inventory.Skipped, func(s *finding.SkippedFile) jsonSkipped { return jsonSkipped(*s) }),
	})
}
