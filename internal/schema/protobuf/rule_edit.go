package protobuf

import (
	"fmt"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// ruleEdit is the rules of a field or a message that only one side has.
type ruleEdit contract.Pair[[]rule]

func editOf(rules contract.Pair[[]rule]) (edit ruleEdit) {
	for _, side := range contract.Sides {
		kept := map[string]bool{}
		for _, r := range rules[side.Other()] {
			kept[r.String()] = true
		}
		edit[side] = slices.DeleteFunc(slices.Clone(rules[side]), func(r rule) bool { return kept[r.String()] })
	}
	return edit
}

func (e ruleEdit) isEmpty() bool { return len(e[contract.Old])+len(e[contract.New]) == 0 }

// split takes out the rules of a name.
func (e ruleEdit) split(name string) (named, others ruleEdit) {
	for side, rules := range e {
		for _, r := range rules {
			if r.name == name {
				named[side] = append(named[side], r)
			} else {
				others[side] = append(others[side], r)
			}
		}
	}
	return named, others
}

// describe gives a change the edit's words and places.
func (e ruleEdit) describe(change *contract.Change, subject string, files contract.Pair[*file]) {
	change.Before, change.After = showRules(e[contract.Old]), showRules(e[contract.New])
	switch {
	case change.Before == "":
		change.Summary = fmt.Sprintf("%s gained the rule %s", subject, change.After)
	case change.After == "":
		change.Summary = fmt.Sprintf("%s lost the rule %s", subject, change.Before)
	default:
		change.Summary = fmt.Sprintf("%s changed its rule from %s to %s", subject, change.Before, change.After)
	}
	if change.Before != "" {
		change.Old = files[contract.Old].place(e[contract.Old][0].at)
	}
	if change.After != "" {
		change.New = files[contract.New].place(e[contract.New][0].at)
	}
}

var boundRules = append([]string{"lt", "lte", "gt", "gte"}, sizeRules...)

// routinesOf returns the routine changes that an edit which only widens is made of, or nil.
func (f fieldComparison) routinesOf(edit ruleEdit) (routines []contract.Routine) {
	now := f.members[contract.New]
	staysClosed := slices.ContainsFunc(now.listRules(), func(r rule) bool { return listsValues(r.name) })
	if edit.isEmpty() && staysClosed {
		return []contract.Routine{contract.EnumValueAdded}
	}
	for _, r := range slices.Concat(edit[:]...) {
		ignoresEmpty := r.name == "ignore_empty" || r.name == "ignore" && exemptions[r.shown] != exemptAlways
		switch {
		case r.opaque:
			return nil
		case slices.Contains(boundRules, shortName(r.name)):
			routines = append(routines, contract.BoundWidened)
		case listsValues(r.name) && staysClosed:
			routines = append(routines, contract.EnumValueAdded)
		case r.name == "required" || ignoresEmpty:
			routines = append(routines, contract.MadeOptional)
		default:
			return nil
		}
	}
	slices.Sort(routines)
	return slices.Compact(routines)
}

func listsValues(name string) bool {
	return slices.Contains([]string{"const", "in", "defined_only"}, shortName(name))
}
