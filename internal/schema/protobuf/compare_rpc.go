package protobuf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

func (c *comparison) compareMethods(services contract.Pair[*service], units contract.Pair[*unit]) {
	current := services[contract.New]
	for _, was := range services[contract.Old].methods {
		name := qualify(current.name, was.name)
		change := contract.Change{Kind: contract.RPCChanged, Element: name, Old: units[contract.Old].place(was.at)}
		i := slices.IndexFunc(current.methods, func(m method) bool { return m.name == was.name })
		if i < 0 {
			change.Kind, change.Before, change.Summary, change.New = contract.TypeRemoved, "rpc", "rpc "+name+" was removed", units[contract.New].place(current.at)
			change.Deprecation = units[contract.Old].markOfMethod(services[contract.Old], was)
			c.add(breaksBothWays(change, "its callers get an error"))
			continue
		}
		now := current.methods[i]
		c.compareMarks("rpc "+name, name, contract.Pair[contract.Deprecation]{
			units[contract.Old].markOfMethod(services[contract.Old], was), units[contract.New].markOfMethod(current, now),
		})
		change.New = units[contract.New].place(now.at)
		describe := func(what, before, after string) contract.Change {
			change.Before, change.After = what+" "+before, what+" "+after
			change.Summary = fmt.Sprintf("the %s of rpc %s changed from %s to %s", what, name, before, after)
			return change
		}
		for part, what := range []string{"request", "response"} {
			if was.streams[part] != now.streams[part] {
				words := map[bool]string{false: "one message", true: "a stream"}
				c.add(breaksBothWays(describe(what, words[was.streams[part]], words[now.streams[part]]), "the two ends disagree on how many messages there are"))
			}
			var ends contract.Pair[member]
			for side, m := range []method{was, now} {
				ends[side] = units[side].member(&field{scope: units[side].pkg, typeName: m.types[part]})
			}
			targets := contract.Both(ends, func(m member) named { return m.target })
			if !c.sameType(ends) {
				retyped := describe(what, ends[contract.Old].typeText(), ends[contract.New].typeText())
				c.judgeTypes(&retyped, ends, &trail{roots: targets}, nil)
				c.add(retyped)
			} else if ends[contract.Old].isMessage() && ends[contract.New].isMessage() {
				c.enqueue(targets, &trail{roots: targets})
			}
		}
		if was.idempotency != now.idempotency {
			change.Old, change.New = units[contract.Old].place(was.idempotencyAt), units[contract.New].place(now.idempotencyAt)
			c.add(describe("idempotency level", cmp.Or(was.idempotency, "none"), cmp.Or(now.idempotency, "none")))
		}
	}
}
