package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// compareParameters reports the addresses that a change to a parameter removes or gives another
// meaning. Channels with one address share its values out among them.
func (d *differ) compareParameters(channels contract.Pair[[]*contract.Channel], context Context) {
	for _, c := range channels[contract.Old] {
		heirs := slices.DeleteFunc(slices.Clone(channels[contract.New]), func(now *contract.Channel) bool { return len(now.Parameters) != len(c.Parameters) })
		if len(heirs) == 0 {
			continue
		}
		report := func(before, after, summary string) {
			d.add(context, contract.Change{
				Kind: contract.RoutingChanged, Element: "parameter", Before: before, After: after, Old: c.Origin, New: heirs[0].Origin,
				Summary: summary, Forward: contract.Effect{Reason: "whoever uses the old addresses is cut off"},
			})
		}
		if !slices.ContainsFunc(heirs, func(now *contract.Channel) bool { return keepsOrder(c.Parameters, now.Parameters) }) {
			report(c.Address, heirs[0].Address, "the parameters moved to "+heirs[0].Address)
			continue
		}
		for i, was := range c.Parameters {
			now := parameterAt(heirs, i)
			lost := slices.DeleteFunc(slices.Clone(was.Values), func(value string) bool { return slices.Contains(now.Values, value) })
			switch name := "the parameter {" + now.Name + "}"; {
			case !was.Known || !now.Known:
			case was.Types != 0 && now.Types != 0 && was.Types != now.Types:
				report(was.Types.String(), now.Types.String(), describe("the type of "+name, was.Types.String(), now.Types.String()))
			case now.Values == nil:
			case was.Values == nil:
				report("", strings.Join(now.Values, ","), fmt.Sprintf("%s can now only be %s", name, strings.Join(now.Values, " or ")))
			case len(lost) > 0:
				report(strings.Join(lost, ","), "", fmt.Sprintf("%s can no longer be %s", name, strings.Join(lost, " or ")))
			}
		}
	}
}

// keepsOrder reports whether each parameter is where it was, or was only renamed.
func keepsOrder(was, now []contract.Parameter) bool {
	for i, parameter := range was {
		if now[i].Name != parameter.Name && slices.ContainsFunc(now, func(other contract.Parameter) bool { return other.Name == parameter.Name }) {
			return false
		}
	}
	return true
}

// parameterAt returns the parameter at a position, with all the values that some channel allows there.
func parameterAt(channels []*contract.Channel, position int) contract.Parameter {
	merged := channels[0].Parameters[position]
	for _, c := range channels[1:] {
		own := c.Parameters[position]
		if own.Types != merged.Types {
			merged.Types = 0
		}
		if own.Values == nil || merged.Values == nil {
			merged.Values = nil
		} else {
			merged.Values = slices.Concat(merged.Values, own.Values)
		}
	}
	return merged
}
