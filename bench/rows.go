//go:build bench && unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/sr"
	"github.com/twmb/franz-go/pkg/sr/srfake"
	"go.yaml.in/yaml/v4"

	"github.com/contract-gate/contract-gate/internal/workload"
)

func ours(exit int, args ...string) command {
	name := strings.Join(append([]string{"contract-gate"}, args...), " ")
	return command{name, append([]string{filepath.Join(*tools, "contract-gate")}, args...), exit}
}

func redocly(files ...string) command {
	return command{"redocly lint", append([]string{filepath.Join(*tools, "node_modules/.bin/redocly"), "lint"}, files...), -1}
}

func vacuum(files ...string) command {
	return command{"vacuum lint", append([]string{filepath.Join(*tools, "vacuum"), "lint"}, files...), -1}
}

// buf runs the program itself, not the Node.js script that its package wraps it in.
func buf(exit int, args ...string) command {
	program := must(filepath.Glob(filepath.Join(*tools, "node_modules/@bufbuild/buf-*/bin/buf")))
	name := strings.Join(append([]string{"buf breaking"}, args[:min(len(args), 1)]...), " ")
	return command{name, slices.Concat(program[:min(len(program), 1)], []string{"breaking", "--against", ".git#branch=main"}, args), exit}
}

const bufFoundBreaks = 100

func rows() []row {
	const leaf, common = "google/cloud/aiplatform/v1/study.proto", "google/api/field_behavior.proto"
	return slices.Concat([]row{
		{"One 4 KB document", channels(2, 0), []command{ours(0, "lint", "api.yaml"), vacuum("api.yaml"), ours(0, "check")}},
		{"1,000 channels, 50 broken", channels(1000, 20), []command{ours(1, "check"), redocly("api.yaml")}},
		{"10,000 channels, 500 broken", channels(10_000, 20), []command{ours(1, "check")}},
		{"200 documents, all changed", documents(200), []command{ours(1, "check"), redocly(names(200)...), vacuum(names(200)...)}},
		{"2,000 documents, all changed", documents(2000), []command{ours(1, "check")}},
		{"Google's protos, a leaf changed", googleProtos(leaf), []command{ours(1, "check"), buf(bufFoundBreaks), buf(bufFoundBreaks, "--path", leaf)}},
		{"Google's protos, a common import changed", googleProtos(common), []command{ours(1, "check"), buf(bufFoundBreaks), buf(bufFoundBreaks, "--path", common)}},
		{"Google's protos, all changed", googleProtos(""), []command{ours(0, "check"), buf(0)}},
		{"1,000 generated protos, one changed", protos(1000, 1), []command{ours(1, "check"), buf(bufFoundBreaks), buf(bufFoundBreaks, "--path", "area0/events.proto")}},
		{"10,000 generated protos, one changed", protos(10_000, 1), []command{ours(1, "check")}},
		{"1,000 generated protos, all changed", protos(1000, 1000), []command{ours(1, "check"), buf(bufFoundBreaks)}},
		{"10,000 generated protos, all changed", protos(10_000, 10_000), []command{ours(1, "check")}},
		{"Monorepo of 50,000 files, one of 2,000 documents changed", monorepo(50_000), []command{ours(1, "check"), ours(0, "check", "--staged")}},
		{"Monorepo of 500,000 files", monorepo(500_000), []command{ours(1, "check"), ours(0, "check", "--staged")}},
	}, otherPaths())
}

func otherPaths() []row {
	var formats []command
	for _, format := range []string{"text", "json", "sarif", "github", "markdown", "junit", "gitlab"} {
		formats = append(formats, ours(1, "lint", "--format", format))
	}
	return []row{
		{"1,000 channels in JSON, 50 broken", jsonChannels, []command{ours(1, "check")}},
		{"1,000 Avro files, all broken", avroFiles, []command{ours(1, "check")}},
		{"One broken schema on 1,000 topics of 100 documents", sharedSchema, []command{ours(1, "check")}},
		{"10,000 findings", manyFindings, formats},
		{"Adoption on 1,000 channels", adoption, []command{ours(1, "check", "--only-new"), ours(0, "graph"), ours(0, "graph", "--base", "main"),
			{"contract-gate init", []string{"sh", "-c", `rm -f .contract-gate.yaml && exec "$0" init`, ours(0).args[0]}, 0}}},
		{"1,000 subjects in a registry on loopback", registered, []command{ours(1, "check")}},
		{"5,000,000 recorded messages", recorded(5_000_000), []command{ours(0, "validate", "records.jsonl")}},
	}
}

func channels(count, brokenEvery int) func(*repo) {
	return func(r *repo) {
		r.write("api.yaml", workload.Document("fleet", count, workload.All(workload.Unchanged)))
		if r.branch(); brokenEvery > 0 {
			r.write("api.yaml", workload.Document("fleet", count, workload.Every(brokenEvery, workload.Broken)))
		}
	}
}

func names(count int) (all []string) {
	for i := range count {
		all = append(all, fmt.Sprintf("services/s%d/asyncapi.yaml", i))
	}
	return all
}

func writeDocuments(r *repo, count int, edit func(document int) workload.Edit) {
	for i, name := range names(count) {
		r.write(name, workload.Document(fmt.Sprintf("s%d", i), 2, workload.Every(2, edit(i))))
	}
}

// documents gives one document in ten a break, and the others a new field.
func documents(count int) func(*repo) {
	return func(r *repo) {
		writeDocuments(r, count, workload.All(workload.Unchanged))
		r.branch()
		writeDocuments(r, count, func(i int) workload.Edit { return max(workload.Grown, workload.Every(10, workload.Broken)(i)) })
	}
}

// monorepo has a YAML or JSON file that is no contract among every ten. A source file is staged.
func monorepo(files int) func(*repo) {
	return func(r *repo) {
		writeDocuments(r, files/25, workload.All(workload.Unchanged))
		for i := range files - files/25 {
			name, text := fmt.Sprintf("src/p%d/q%d/f%d", i/2000, i/20, i), fmt.Sprintf("package q\n\nconst n = %d\n", i)
			switch i % 20 {
			case 0:
				r.write(name+".yaml", strings.Repeat(fmt.Sprintf("- replicas: %d\n  image: acme/service\n", i), 20))
			case 1:
				r.write(name+".json", "["+strings.Repeat(fmt.Sprintf(`{"name": "item", "size": %d},`, i), 30)+"{}]\n")
			default:
				r.write(name+".go", text)
			}
		}
		r.branch()
		writeDocuments(r, 1, workload.All(workload.Broken))
		r.write("src/p0/q0/f2.go", "package q\n\nconst n = -1\n")
		r.git("add", "src/p0/q0/f2.go")
	}
}

func protos(count, changed int) func(*repo) {
	return func(r *repo) {
		r.write("common/money.proto", workload.Money)
		r.write("buf.yaml", "version: v2\n")
		for i := range count {
			r.write(fmt.Sprintf("area%d/events.proto", i), workload.Proto(i, workload.Unchanged))
		}
		r.branch()
		for i := range changed {
			r.write(fmt.Sprintf("area%d/events.proto", i), workload.Proto(i, max(workload.Grown, workload.Every(20, workload.Broken)(i))))
		}
	}
}

var (
	protoImport = regexp.MustCompile(`(?m)^import (?:public )?"(.+)";`)
	numbered    = regexp.MustCompile(`(?m)^(\s+[\w. ]+ = )[1-9]\b`)
	opening     = regexp.MustCompile(`(?m)^message \w+ \{\n`)
)

// googleProtos takes over 1,200 real files with all that they import. It renumbers a field of one
// file, or with no name adds a field or a comment to each.
func googleProtos(edited string) func(*repo) {
	return func(r *repo) {
		source := os.DirFS(filepath.Join(*tools, "node_modules/google-proto-files"))
		var files []string
		var add func(name string)
		add = func(name string) {
			if !strings.HasPrefix(name, "google/protobuf/") && !slices.Contains(files, name) {
				text := string(must(fs.ReadFile(source, name)))
				r.write(name, text)
				files = append(files, name)
				for _, match := range protoImport.FindAllStringSubmatch(text, -1) {
					add(match[1])
				}
			}
		}
		for _, name := range must(fs.Glob(source, "google/cloud/*/v*/*.proto")) {
			if len(files) < 1200 {
				add(name)
			}
		}
		r.write("buf.yaml", "version: v2\n")
		if r.branch(); edited != "" {
			text := r.read(edited)
			at := numbered.FindStringSubmatchIndex(text)
			r.write(edited, text[:at[3]]+"9090"+text[at[1]:])
			return
		}
		for _, name := range files {
			text := r.read(name) + "\n// Reviewed.\n"
			if at := opening.FindStringIndex(text); at != nil {
				text = text[:at[1]] + "  string reviewer_note = 9090;\n" + text[at[1]:]
			}
			r.write(name, text)
		}
	}
}

func asJSON(text string) string {
	var value any
	must(0, yaml.Unmarshal([]byte(text), &value))
	return string(must(json.MarshalIndent(value, "", "  ")))
}

func jsonChannels(r *repo) {
	r.write("api.json", asJSON(workload.Document("fleet", 1000, workload.All(workload.Unchanged))))
	r.branch()
	r.write("api.json", asJSON(workload.Document("fleet", 1000, workload.Every(20, workload.Broken))))
}

func avroFiles(r *repo) {
	for _, edit := range []workload.Edit{workload.Unchanged, workload.Broken} {
		for i := range 1000 {
			r.write(fmt.Sprintf("avro/event%d.avsc", i), workload.Avro(i, edit))
		}
		if edit == workload.Unchanged {
			r.branch()
		}
	}
}

func sharedSchema(r *repo) {
	for i, name := range names(100) {
		r.write(name, workload.SharingDocument(fmt.Sprintf("s%d", i), 10, "application/schema+yaml;version=draft-07", "../../common/event.yaml"))
	}
	r.write("common/event.yaml", workload.Payload(0, workload.Unchanged))
	r.branch()
	r.write("common/event.yaml", workload.Payload(0, workload.Broken))
}

// faulty gives each channel five findings.
func faulty(document string) string {
	return strings.NewReplacer("address: acme.", "address: Acme.", "format: uuid", "formt: uuid", "maximum: 90", "maximum: 91").Replace(document)
}

func manyFindings(r *repo) {
	r.write("api.yaml", faulty(workload.Document("fleet", 2000, workload.All(workload.Unchanged))))
}

func adoption(r *repo) {
	r.write("api.yaml", faulty(workload.Document("fleet", 1000, workload.All(workload.Unchanged))))
	r.branch()
	r.write("api.yaml", faulty(workload.Document("fleet", 1000, workload.Every(20, workload.Broken))))
}

func registered(r *repo) {
	registry := srfake.New()
	r.closers, r.env = append(r.closers, registry.Close), append(r.env, "CONTRACT_GATE_REGISTRY="+registry.URL())
	for i := range 1000 {
		schema := sr.Schema{Schema: asJSON(workload.Payload(i, workload.Unchanged)), Type: sr.TypeJSON}
		registry.SeedSchema(workload.Topic("fleet", i)+"-value", 1, i+1, schema)
	}
	r.write("api.yaml", workload.Document("fleet", 1000, workload.Every(20, workload.Broken)))
	r.branch()
}

func recorded(count int) func(*repo) {
	return func(r *repo) {
		r.write("api.yaml", workload.Document("fleet", 2, workload.All(workload.Unchanged)))
		file := must(os.Create(filepath.Join(r.dir, "records.jsonl")))
		buffered := bufio.NewWriter(file)
		for i := range count {
			must(buffered.WriteString(workload.Record("fleet", i)))
		}
		must(0, buffered.Flush())
		must(0, file.Close())
	}
}
