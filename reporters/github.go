package reporters

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"github.com/contract-gate/contract-gate/finding"
)

var (
	commandMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// GitHub writes workflow commands, which become annotations. A step shows only ten of each level,
// so breaks go first.
func GitHub(r *finding.Report, _ Options) []byte {
	const longestMessage = 4000
	var out bytes.Buffer
	command := func(level, properties, message string) {
		fmt.Fprintf(&out, "::%s %s::%s\n", level, properties, commandMessage.Replace(abridge(message, longestMessage)))
	}
	for _, f := range bySeverity(r.Findings) {
		properties, lines := "title="+commandProperty.Replace(f.Code+" ("+f.Rule+")"), plainLines(f)
		switch file := commandProperty.Replace(Clean(f.File())); {
		case f.Revision != "": // there is no such line in head
			lines[0] = Clean(fileLine(f.Place)) + ": " + lines[0]
		case f.EndLine != f.Line: // columns are only allowed on one line
			properties += fmt.Sprintf(",file=%s,line=%d,endLine=%d", file, f.Line, f.EndLine)
		default:
			properties += fmt.Sprintf(",file=%s,line=%d,endLine=%d,col=%d,endColumn=%d", file, f.Line, f.Line, f.Column, f.EndColumn)
		}
		command(f.Severity.String(), properties, strings.Join(lines, "\n"))
	}
	for _, waiver := range r.NewWaivers {
		command("notice", "title=New waiver", waiver.Fingerprint+" until "+waiver.Expires.Format(time.DateOnly)+": "+Clean(waiver.Reason))
	}
	for _, change := range r.Loosened {
		command("notice", "title=Config changed", Clean(change))
	}
	for _, notice := range r.Notices {
		command("notice", "title=Not compared", Clean(notice))
	}
	out.WriteString("contract-gate: " + Clean(summary(r)) + "\n")
	return out.Bytes()
}
