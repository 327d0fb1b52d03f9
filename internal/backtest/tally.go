package backtest

import (
	"cmp"
	"maps"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/finding"
)

// tally adds up the stopped commits by rule and by allowance.
func tally(result *finding.Backtest) {
	byRule := map[string]finding.RuleTally{}
	byAllowance := map[contract.Routine]finding.AllowanceTally{}
	for i := range result.Judged {
		commit := &result.Judged[i]
		rules, allowances := map[string]int{}, map[contract.Routine]int{}
		for _, stop := range commit.Stops {
			rules[stop.Rule]++
			allowances[stop.Allowance]++
		}
		for rule, findings := range rules {
			sum := byRule[rule]
			byRule[rule] = finding.RuleTally{Rule: rule, Commits: sum.Commits + 1, Findings: sum.Findings + findings}
		}
		if len(commit.Stops) > 0 && allowances[""] == 0 {
			commit.FreedBy = slices.Sorted(maps.Keys(allowances))
			result.FreedByAll++
		}
		delete(allowances, "")
		for allowance, findings := range allowances {
			sum := byAllowance[allowance]
			sum.Allowance = allowance
			sum.Commits++
			sum.Findings += findings
			if len(commit.FreedBy) == 1 {
				sum.Frees++
			}
			byAllowance[allowance] = sum
		}
	}
	result.Rules = slices.SortedFunc(maps.Values(byRule), func(a, b finding.RuleTally) int {
		return cmp.Or(b.Commits-a.Commits, cmp.Compare(a.Rule, b.Rule))
	})
	result.Allowances = slices.SortedFunc(maps.Values(byAllowance), func(a, b finding.AllowanceTally) int {
		return cmp.Or(b.Frees-a.Frees, b.Commits-a.Commits, cmp.Compare(a.Allowance, b.Allowance))
	})
}
