package e2e

import (
	"fmt"
	"testing"
)

func TestBacktestSaysWhatEachAllowanceWouldFree(t *testing.T) {
	t.Parallel()
	parcel := func(states string, most int, id string) files {
		const text = `{"properties": {"state": {"enum": [%s]}, "kg": {"type": "integer", "maximum": %d},
			"id": {"type": %q}}}`
		return files{"parcel.schema.json": fmt.Sprintf(text, states, most, id)}
	}
	p := newRepository(t, parcel(`1`, 10, "string"))
	p.merge(parcel(`1, 2`, 10, "string"))
	p.merge(parcel(`1, 2, 3`, 20, "string"))
	p.merge(parcel(`1, 2, 3, 4`, 20, "integer"))
	contains(t, p.gate(0, "backtest").stdout,
		"would pass with allow: [enum-value-added]\n",
		"would pass with allow: [bound-widened, enum-value-added]\n",
		"enum-value-added  1 commit    3\nbound-widened     0 commits   1\nall of these      2 commits   4\n",
		"1 would have passed and 3 been stopped")

	p.write(files{".contract-gate.yaml": "compatibility: {allow: [enum-value-added]}"})
	contains(t, p.gate(0, "backtest").stdout, "bound-widened  1 commit", "2 would have passed and 2 been stopped")
}

// The commits of a long history share caches, and are checked side by side.
func TestBacktestAgreesWithCheckOnEveryCommit(t *testing.T) {
	t.Parallel()
	p := newRepository(t, files{
		".contract-gate.yaml": "preset: minimal",
		"shop.yaml": "asyncapi: 2.6.0\ninfo: {title: shop, version: 1.0.0}\n" +
			"channels: {a: {subscribe: {message: {payload: {$ref: id.txt}}}}}\n",
		"id.txt": "type: string",
	})
	const commits = 30
	for i := range commits {
		p.merge(files{"id.txt": fmt.Sprintf("{type: %s, title: t%d}", []string{"string", "integer"}[i/3%2], i%2)})
	}
	result := decode[struct {
		Commits []struct{ Commit, Verdict string }
	}](t, p.gate(0, "backtest", "-n", fmt.Sprint(commits), "--format", "json").stdout)
	equal(t, len(result.Commits), commits)
	for _, each := range result.Commits {
		p.git("checkout", "-q", each.Commit)
		status := p.try(binary, "check", "--base", "HEAD^").status
		equal(t, each.Verdict, []string{"passed", "stopped", "no-verdict"}[status])
	}
}

// The commits of these tests are of 31 January 2025.
func TestBacktestJudgesASunsetByTheDayOfTheCommit(t *testing.T) {
	t.Parallel()
	for sunset, want := range map[string]string{"2025-01-15": "0 been stopped", "2025-02-15": "1 been stopped"} {
		const text = `{"properties": {"id": {"type": "string"}, "kg": {"deprecated": true, "x-sunset": %q}}}`
		p := newRepository(t, files{"parcel.schema.json": fmt.Sprintf(text, sunset)})
		p.merge(files{"parcel.schema.json": `{"properties": {"id": {"type": "string"}}}`})
		contains(t, p.gate(0, "backtest").stdout, want)
	}
}
