package e2e

import (
	binaryorder "encoding/binary"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/contract-gate/contract-gate/internal/workload"
)

func inUTF16(text string, order binaryorder.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

// savings are ways to save a file that keep every line and column.
var savings = map[string]func(string) string{
	"with a byte order mark": func(text string) string { return "\uFEFF" + text },
	"with CRLF":              func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"without a last newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	"as UTF-16 LE": func(text string) string {
		return inUTF16(strings.ReplaceAll(text, "\n", "\r\n"), binaryorder.LittleEndian)
	},
	"as UTF-16 BE": func(text string) string { return inUTF16(text, binaryorder.BigEndian) },
}

func TestFilesAsPeopleSaveThemGiveTheSameReport(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string][3]string{
		"fleet":     {"common.yaml", "maximum: 90", "maximum: 80"},
		"payroll":   {"proto/acme/common/v1/money.proto", "int64", "int32"},
		"inventory": {"money.avsc", `"scale": 2`, `"scale": 3`},
	} {
		p := newRepository(t, example(t, name))
		p.replace(edit[0], edit[1], edit[2])
		clean, want := files{}, p.gate(1, "check").stdout
		for file := range example(t, name) {
			clean[file] = p.read(file)
		}
		for how, save := range savings {
			for file, text := range clean {
				p.write(files{file: save(text)})
			}
			if have := p.gate(1, "check").stdout; have != want {
				t.Errorf("%s %s:\n%s\nwant:\n%s", name, how, have, want)
			}
		}
	}
	p := newFolder(t, example(t, "fleet"))
	clean, want := p.read("recorded.jsonl"), p.gate(1, "validate", "recorded.jsonl").stdout
	for _, save := range savings {
		p.write(files{"recorded.jsonl": save(clean)})
		equal(t, p.gate(1, "validate", "recorded.jsonl").stdout, want)
	}
}

func TestYAMLIsReadAsVersion12(t *testing.T) {
	t.Parallel()
	p := newFolder(t, files{
		"plain.json": `{"type":"object","properties":{"day":{"enum":["2025-01-31","on","no","1_000","\u00e9\ud83d\ude00","a\u2028b"]},` +
			`"low":{"type":"integer","minimum":17},"high":{"type":"integer","minimum":17,"maximum":255},"200":{"const":null}}}`,
		"fancy.yaml": "%YAML 1.2\n---\ntype: object\nproperties:\n" +
			"  day: {enum: [2025-01-31, on, no, 1_000, \"é\\ud83d\\ude00\", 'a\u2028b']}\n" +
			"  low: &whole {type: integer, minimum: 017}\n  high:\n    <<: *whole\n    maximum: 0xff\n  200: {const: ~}\n...\n---\n",
	})
	equal(t, len(p.report(0, "diff", "plain.json", "fancy.yaml").Compatible), 0)
	p.replace("fancy.yaml", "0xff", "0xfe")
	f := p.only("diff", "plain.json", "fancy.yaml")
	equal(t, fmt.Sprint(f.Line, f.Column), "9 5")
	f = p.only("diff", "fancy.yaml", "plain.json")
	equal(t, fmt.Sprint(f.Line, f.Column), fmt.Sprint(1, 1+strings.Index(p.read("plain.json"), `"maximum"`)))
}

func TestAmbiguousFilesNameTheCause(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"tracker.yaml", "order.schema.json", "order.proto", "order.avsc"} {
		start := example(t, "first-break/main")
		start["order.schema.json"], start["order.avsc"], start["order.proto"] = "{}\n", "\"string\"\n", "message Order {}\n"
		p := newRepository(t, start)
		for cause, text := range map[string]string{
			"unresolved merge conflict": "<<<<<<< HEAD\n" + start[name] + "=======\n" + start[name] + ">>>>>>> main\n",
			"Git LFS pointer":           "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
			"not UTF-8":                 start[name] + "# caf\xe9\n",
		} {
			p.write(files{name: text})
			f := p.only("check")
			contains(t, f.Message, cause)
			equal(t, f.File, name)
			contains(t, p.gate(1, "diff", "main:"+name, name).stdout, cause)
		}
	}
	contains(t, newFolder(t, files{"asyncapi.yaml": "asyncapi:\u00a03.0.0\ninfo: {}\n"}).only("lint").Message, "no-break space")
}

// bounded runs the gate in 1 GiB, which is where a missing limit shows.
func (p *project) bounded(status int, args ...string) string {
	p.t.Helper()
	r := p.run(status, "sh", append([]string{"-c", `ulimit -d 1048576 && exec "$0" "$@"`, binary}, args...)...)
	return r.stdout + r.stderr
}

func TestLimits(t *testing.T) {
	t.Parallel()
	laughs := []string{"a0: &a0 [x, x, x, x, x, x, x, x, x]"}
	for i := 1; i < 30; i++ {
		laughs = append(laughs, fmt.Sprintf("a%d: &a%[1]d [%s]", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9)))
	}
	for name, c := range map[string][2]string{
		"aliases.schema.yaml": {strings.Join(laughs, "\n"), "aliases expand it more than 100 times"},
		"deep.schema.yaml":    {strings.Repeat("[", 1<<20), "more than 512 levels"},
		"deep.schema.json":    {strings.Repeat(`{"not":`, 600) + "{}" + strings.Repeat("}", 600), "more than 512 levels"},
		"deep.proto":          {strings.Repeat("message A {", 1<<16), "more than 512 levels"},
		"large.avsc":          {`"string"` + strings.Repeat(" ", 64<<20), "larger than 64 MiB"},
	} {
		contains(t, newFolder(t, files{name: c[0]}).bounded(2, "lint"), name, c[1])
	}
	// A file that is no contract may be as large as it likes.
	newFolder(t, files{"dump.json": strings.Repeat("[", 65<<20), "a.schema.json": "{}"}).bounded(0, "lint")
	contains(t, newFolder(t, files{"a.schema.yaml": "not: &a {not: *a}"}).bounded(1, "lint"), "inside its own anchor")
}

func TestExplosiveSchemasEndInAVerdict(t *testing.T) {
	t.Parallel()
	doubling := func(keyword, leaf string) string {
		levels := []string{`"d0": ` + leaf}
		for i := 1; i <= 60; i++ {
			levels = append(levels, fmt.Sprintf(`"d%d": `+keyword, i, fmt.Sprintf(`{"$ref": "#/definitions/d%d"}`, i-1)))
		}
		return `{"$ref": "#/definitions/d60", "definitions": {` + strings.Join(levels, ",") + "}}"
	}
	const twoFields = `{"type": "object", "required": ["a", "b"], "properties": {"a": %[2]s, "b": %[2]s}}`
	const twoBranches = `{"oneOf": [{"allOf": [%[2]s, {"required": ["a%[1]d"]}]}, {"allOf": [%[2]s, {"required": ["b%[1]d"]}]}]}`
	for name, c := range map[string]struct{ old, new, said string }{
		"a pattern":      {`{"pattern": "a.{40}$"}`, `{"pattern": "a.{41}$"}`, "cannot prove"},
		"backtracking":   {`{"pattern": "^(?=a)(a+)+$"}`, `{"pattern": "^(?=a)(a+)+$", "default": "` + strings.Repeat("a", 60) + `!", "maxLength": 70}`, "maxLength"},
		"an exponent":    {`{"maximum": 1}`, `{"maximum": 1e9999999}`, "cannot prove"},
		"a constant":     {`{"const": 1}`, `{"const": 1e9999999}`, "gained the value 1e9999999"},
		"a length":       {`{"maxLength": 2147483647}`, `{"maxLength": 2147483646}`, "maxLength"},
		"a size":         {`{"minItems": 1e15}`, `{"minItems": 1e14}`, "minItems"},
		"a witness":      {doubling(twoFields, `{"type": "string"}`), doubling(twoFields, `{"type": "integer"}`), "changed type"},
		"nested unions":  {doubling(twoBranches, `{"maxProperties": 70}`), doubling(twoBranches, `{"maxProperties": 71}`), "maxProperties"},
		"a large union":  {workload.Union(3000, workload.Unchanged), workload.Union(3000, workload.Broken), "maxLength"},
		"a loop of refs": {`{}`, `{"$ref": "#"}`, "cannot prove"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			contains(t, newFolder(t, files{"old.json": c.old, "new.json": c.new}).bounded(1, "diff", "old.json", "new.json"), c.said)
		})
	}
}
