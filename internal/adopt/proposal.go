package adopt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/reporters"
)

// Proposal is a config, with what else a user should know of the project.
type Proposal struct {
	Settings []Setting
	// Unread says of each file that cannot be read why, and Notes hold the rest.
	Unread, Notes []string
}

// Setting is a line of the config, with its evidence.
type Setting struct {
	Key string
	// Value is the key's whole value, as YAML. A key with a list or a mapping has a Setting for each Entry.
	Value, Entry string
	Because      string
	// Suggested is set for one that is written as a comment, and so is not in force.
	Suggested bool
}

func (p *Proposal) add(s Setting) { p.Settings = append(p.Settings, s) }

func (p *Proposal) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// byKey groups the settings, in the order in which their keys first come.
func (p *Proposal) byKey() (groups [][]Setting) {
	for _, s := range p.Settings {
		i := slices.IndexFunc(groups, func(group []Setting) bool { return group[0].Key == s.Key })
		if i < 0 {
			groups = append(groups, []Setting{s})
		} else {
			groups[i] = append(groups[i], s)
		}
	}
	return groups
}

// Config returns the text of the config. To take up a suggestion, a user removes its comment marks.
func (p *Proposal) Config() []byte {
	text := []byte("# The standards that contract-gate holds this repository's event contracts to.\n" +
		"# `contract-gate rules` lists the rules, and `contract-gate config-schema` every key.\n")
	for _, group := range p.byKey() {
		first := group[0]
		if first.Entry == "" {
			text = fmt.Appendf(text, "\n%s\n%s%s: %s\n", first.comment(), first.mark(), first.Key, first.Value)
			continue
		}
		inForce := slices.ContainsFunc(group, func(s Setting) bool { return !s.Suggested })
		text = fmt.Appendf(text, "\n%s%s:\n", Setting{Suggested: !inForce}.mark(), first.Key)
		for i, s := range group {
			if i == 0 || s.comment() != group[i-1].comment() {
				text = fmt.Appendf(text, "  %s\n", s.comment())
			}
			text = fmt.Appendf(text, "  %s%s\n", s.mark(), s.Entry)
		}
	}
	return text
}

func (s Setting) mark() string {
	if s.Suggested {
		return "# "
	}
	return ""
}

func (s Setting) comment() string {
	if s.Suggested {
		return "# Suggested: " + oneLine(s.Because) + "."
	}
	return "# " + oneLine(strings.ToUpper(s.Because[:1])+s.Because[1:]) + "."
}

// Summary returns what init tells the user.
func (p *Proposal) Summary() string {
	var text strings.Builder
	for _, line := range p.Unread {
		fmt.Fprintf(&text, "cannot read %s\n", oneLine(line))
	}
	for _, group := range p.byKey() {
		for i, s := range group {
			if s.Suggested {
				text.WriteString("suggested, not set: ")
			}
			fmt.Fprintf(&text, "%s: %s\n", s.Key, oneLine(s.Value+strings.TrimPrefix(s.Entry, "- ")))
			if i == len(group)-1 || s.comment() != group[i+1].comment() {
				fmt.Fprintf(&text, "    %s\n", oneLine(s.Because))
			}
		}
	}
	for _, note := range p.Notes {
		fmt.Fprintf(&text, "note: %s\n", oneLine(note))
	}
	return text.String()
}

// oneLine keeps a name from the repository from ending a comment or acting on a terminal.
func oneLine(text string) string { return reporters.Clean(strings.ToValidUTF8(text, "\uFFFD")) }

func quotedList(texts []string, quote func(string) string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
