package protobuf

import (
	"fmt"
	"strconv"

	"github.com/contract-gate/contract-gate/contract"
)

func (c *comparison) compareEnums(enums contract.Pair[named], t *trail) {
	was, now := enums[contract.Old], enums[contract.New]
	if len(t.steps) == 0 {
		t = carrierOf(enums)
	}
	if !was.closed && now.closed {
		c.add(contract.Change{
			Kind: contract.EncodingChanged, Path: t.path(), Element: was.name, Before: "open", After: "closed", Old: was.place(), New: now.place(),
			Summary: "enum " + was.name + " became closed", Forward: contract.Effect{Reason: "readers drop the values that they do not know"},
		})
	}
	values := contract.Both(enums, func(n named) []enumValue { return n.values })
	pairUp(values, func(v enumValue) (string, int32) { return v.name, v.number }, func(i, j int) {
		var pair contract.Pair[*enumValue]
		if i >= 0 {
			pair[contract.Old] = &was.values[i]
		}
		if j >= 0 {
			pair[contract.New] = &now.values[j]
		}
		if i < 0 || j < 0 || pair[contract.Old].name != pair[contract.New].name || pair[contract.Old].number != pair[contract.New].number {
			c.noteValue(enums, pair, t)
		}
	})
}

// carrierOf makes up a message to show a value of an enum that no field was seen to use.
func carrierOf(enums contract.Pair[named]) *trail {
	t := &trail{steps: make([]contract.Pair[member], 1)}
	for side, enum := range enums {
		f := &field{file: enum.file, name: "value", number: 1, typeName: "." + enum.name, cardinality: explicit}
		t.roots[side], t.steps[0][side] = named{&definition{file: enum.file, fields: []*field{f}}, enum.unit}, enum.unit.member(f)
	}
	return t
}

func (c *comparison) noteValue(enums contract.Pair[named], values contract.Pair[*enumValue], t *trail) {
	was, now, name := values[contract.Old], values[contract.New], enums[contract.Old].name
	change := contract.Change{Path: t.path(), Element: name, Old: enums[contract.Old].place(), New: enums[contract.New].place()}
	if was != nil {
		change.Old, change.Before = enums[contract.Old].file.place(was.at), fmt.Sprintf("%s=%d", was.name, was.number)
	}
	if now != nil {
		change.New, change.After = enums[contract.New].file.place(now.at), fmt.Sprintf("%s=%d", now.name, now.number)
	}
	breaks := func(writer contract.Side) {
		if c.byNumber() {
			*change.EffectOf(writer) = c.breaks(writer, t.valueProbe(values[writer]))
		}
	}
	switch {
	case was == nil && enums[contract.Old].valueNumbered(now.number) != nil:
		// An alias, or a number that another value gave up and is reported for.
		if !c.byName() || enums[contract.New].valueNumbered(now.number) != now {
			return
		}
		former := enums[contract.Old].valueNumbered(now.number).name
		change.Kind = contract.FieldRenamed
		change.Summary = fmt.Sprintf("the number %d of enum %s is now sent as %s, not %s", now.number, name, now.name, former)
	case was == nil:
		change.Kind, change.Summary = contract.OpenValueAdded, fmt.Sprintf("enum %s gained the value %s", name, now.name)
		if enums[contract.Old].closed {
			change.Kind, change.Summary = contract.ValuesWidened, "closed "+change.Summary
			change.Routines = []contract.Routine{contract.EnumValueAdded}
			breaks(contract.New)
		}
	case now == nil:
		change.Kind, change.Summary = contract.ValuesNarrowed, fmt.Sprintf("enum %s lost the value %s", name, was.name)
		change.Backward.Reason = "readers get a bare number for it"
		if enums[contract.New].closed && enums[contract.New].valueNumbered(was.number) == nil {
			breaks(contract.Old)
		}
	case was.name != now.name:
		change.Kind, change.Summary = contract.FieldRenamed, fmt.Sprintf("the value %s of enum %s was renamed to %s", was.name, name, now.name)
		change.Forward.Reason = textLoss
	default:
		change.Kind = contract.EncodingChanged
		change.Summary = fmt.Sprintf("the value %s of enum %s was renumbered from %d to %d", was.name, name, was.number, now.number)
		change.Forward.Reason = binaryLoss
		breaks(contract.Old)
		breaks(contract.New)
	}
	if c.byName() {
		c.judgeJSONValue(&change, enums, values, t)
	}
	c.add(change)
}

// valueProbe sets the field at the end of the trail to a value of its enum.
func (t *trail) valueProbe(value *enumValue) probe {
	last := len(t.steps) - 1
	samples := []string{strconv.Itoa(int(value.number))}
	return probe{trail: &trail{t.roots, t.steps[:last]}, fields: t.steps[last:], samples: samples}
}

const textLoss = "the bytes stay the same, but generated code and the JSON form go by the name"
