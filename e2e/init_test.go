package e2e

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
)

// Each contract of these tests has one field of the type string. Retyping it is the break.
const stringSchema = `{"$schema": "http://json-schema.org/draft-07/schema#", "properties": {"id": {"type": "string"}}}`

func protoIn(pkg string) string {
	return "syntax = \"proto3\";\npackage " + pkg + ";\nmessage M { string id = 1; }\n"
}

func recordIn(namespace string) string {
	return `{"type": "record", "name": "M", "namespace": "` + namespace + `",
		"fields": [{"name": "id", "type": "string"}]}`
}

func documentOf(title, version, operation string, topics ...string) string {
	text := fmt.Sprintf("asyncapi: 2.6.0\ninfo: {title: %s, version: %s}\nchannels:\n", title, version)
	for _, topic := range topics {
		text += fmt.Sprintf("  %q: {%s: {message: {payload: {properties: {id: {type: string}}}}}}\n", topic, operation)
	}
	return text
}

func senderOf(title string, topics ...string) string {
	return documentOf(title, "1.0.0", "subscribe", topics...)
}

func (p *project) merge(content files) {
	p.write(content)
	p.commit()
	p.git("branch", "-f", "main")
}

// adopted returns a repository whose main has the config of init, and what init said.
func adopted(t *testing.T, content files) (*project, string) {
	p := newRepository(t, content)
	said := p.gate(0, "init").stdout
	p.gate(0, "check")
	p.merge(nil)
	return p, said
}

// retyping runs check with a break in one file.
func (p *project) retyping(name string, status int) {
	p.t.Helper()
	text := p.read(name)
	p.write(files{name: strings.Replace(text, "string", "bytes", 1)})
	if !strings.HasSuffix(name, ".proto") && !strings.HasSuffix(name, ".avsc") {
		p.write(files{name: strings.Replace(text, "string", "integer", 1)})
	}
	r := p.try(binary, "check")
	if r.status != status {
		config := p.read(".contract-gate.yaml")
		p.t.Errorf("a break in %q exits %d, want %d\n%s\n%s", name, r.status, status, r.stdout, config)
	}
	p.write(files{name: text})
}

func TestInitFreesOnlyWhatIsNoStableContract(t *testing.T) {
	t.Parallel()
	const template = `{"properties": {"id": {"type": "string"}, "meta": @META@}}`
	stable := files{"schemas/parcel.json": stringSchema}
	// A break fails in the files of guarded and nextGuarded, and passes in those of free and next. The next
	// ones come after init.
	layouts := map[string]struct {
		guarded, free, next, nextGuarded, others files
		says                                     []string
	}{
		"templates": {
			guarded: files{"schemas/parcel.json": stringSchema, "schemas/mail/templates/sent.json": stringSchema},
			free: files{
				"templates/parcel.schema.json": template, "templates/include/meta.schema.json": stringSchema,
				"charts/shop/templates/asyncapi.yaml": "{{- if .on }}\n" + senderOf("a", "a") + "{{- end }}\n",
				"schemas/route.schema.json":           template,
			},
			next: files{"templates/route.schema.json": template},
			says: []string{"cannot read templates/parcel.schema.json, which is excluded"},
		},
		"examples and tests": {
			guarded: stable,
			free: files{
				"examples/asyncapi.yaml": senderOf("demo", "demo"), "docs/samples/a.schema.json": stringSchema,
				"app/src/test/resources/m.avsc": recordIn("a"), "app/src/integrationTest/m.proto": protoIn("a"),
			},
		},
		"packages and subjects that are named like examples": {guarded: files{
			"src/main/avro/com/example/m.avsc": recordIn("com.example"),
			"proto/acme/examples/m.proto":      protoIn("acme.examples"),
			"schemas/test/run.json":            stringSchema, "services/samples/asyncapi.yaml": senderOf("samples", "samples"),
			"proto/orders/draft/v1/m.proto": protoIn("orders.draft.v1"), "schemas/draft-07/a.json": stringSchema,
			"proto/dev/acme/m.proto": protoIn("dev.acme"), "schemas/v1_device.json": stringSchema,
		}},
		"nothing but examples": {guarded: files{
			"examples/a/m.avsc": recordIn("a"), "examples/b/m.avsc": recordIn("b"),
		}},
		"tests in many modules": {
			guarded: stable,
			free: files{
				"a/src/test/m.avsc": recordIn("a"), "b/src/test/m.avsc": recordIn("b"),
				"c/src/test/m.avsc": recordIn("c"), "d/src/test/m.avsc": recordIn("d"),
			},
			next: files{"e/src/test/m.avsc": recordIn("e")},
		},
		"a service's only document": {guarded: files{
			"src/main/avro/m.avsc": recordIn("a"), "src/test/resources/asyncapi.yaml": senderOf("shop", "shop"),
		}},
		"a test file that a contract uses": {
			guarded: files{"tests/id.schema.json": stringSchema},
			others:  files{"parcel.schema.json": `{"properties": {"ref": {"$ref": "tests/id.schema.json"}}}`},
		},
		"a slip in a service about templates": {
			guarded: files{
				"mail-templates/asyncapi.yaml": senderOf("mail", "mail"), "sms-templates/a.schema.json": stringSchema,
			},
			free:   files{"mail-templates/body.schema.json": template},
			others: files{"sms-templates/b.schema.json": `{"title": "Dear {{name}}", "type": "object",}`},
		},
		"subjects that are named like tests": {
			guarded: files{
				"parcel.schema.json": stringSchema, "src/testaments/a.schema.json": stringSchema,
				"blood-tests/src/main/m.avsc": recordIn("a"), "shop.yaml": senderOf("shop", "shop"),
				"split-tests/api.yaml": senderOf("split", "split"), "services/tests/api.yaml": senderOf("exams", "exams"),
			},
			free: files{"src/testFixtures/m.avsc": recordIn("b"), "shop-integration-tests/m.avsc": recordIn("c")},
		},
		"subjects that are named like stages": {
			guarded: files{
				"schemas/blog/drafts/shared.json": stringSchema, "schemas/blog/draft/shared/v2.json": stringSchema,
				"schemas/quote.v2.draft.sent.json": stringSchema,
				"schemas/a.json":                   `{"$id": "urn:suite:2.1.0-beta:a:v3", ` + stringSchema[1:],
			},
			free: files{
				"schemas/draft/a.json": stringSchema, "schemas/quote.v3.draft.json": stringSchema,
				"schemas/b.json": `{"$id": "urn:suite:2.1.0:b:3.0.0-beta", ` + stringSchema[1:],
			},
			next:        files{"schemas/bill.v2.draft.json": stringSchema},
			nextGuarded: files{"schemas/bill/draft/v1/a.json": stringSchema, "schemas/bill.v1.draft.sent.json": stringSchema},
		},
		"marks in paths": {
			guarded: files{"post/v1/m.proto": protoIn("post.v1"), "schemas/parcel-1.0.0.json": stringSchema},
			free: files{
				"post/v2beta1/m.proto": protoIn("post.v2beta1"), "schemas/0.5.0-draft/a.json": stringSchema,
				"schemas/experimental/a.json": stringSchema, "schemas/parcel-2.0.0-beta.1.json": stringSchema,
			},
			next: files{
				"hub/v1development/m.proto": protoIn("hub.v1development"), "schemas/0.6.0-draft/a.json": stringSchema,
			},
		},
		"marks in names without an extension": {
			guarded:     files{"schemas/bill/2.0.0": stringSchema},
			free:        files{"schemas/bill/2.1.0-alpha": stringSchema, "schemas/quote.3.0.0-beta.2": stringSchema},
			next:        files{"schemas/bill/2.2.0-alpha.1": stringSchema},
			nextGuarded: files{"schemas/bill/2.1.0": stringSchema},
		},
		"numbers that are no versions": {
			guarded: files{"schemas/permit-27-draft.json": stringSchema, "schemas/1040-draft/a.json": stringSchema},
			free:    files{"schemas/quote.v1-preview.json": stringSchema, "schemas/1.2-preview/a.json": stringSchema},
			next: files{
				"schemas/bill.v12-preview.2.json": stringSchema, "schemas/bill/v2-preview.json": stringSchema,
				"schemas/1.10-preview/a.json": stringSchema,
			},
			nextGuarded: files{
				"schemas/mp3-preview.json": stringSchema, "schemas/ipv6-preview.json": stringSchema,
				"schemas/v1.mp4-preview.json": stringSchema, "schemas/3d-preview/a.json": stringSchema,
			},
		},
		"marks in content": {
			guarded: files{"m.proto": protoIn("post.v1"), "shop.yaml": senderOf("shop", "shop")},
			free: files{
				"next.proto": protoIn("post.v2alpha"), "next.avsc": recordIn("post.v2beta1"),
				"hub.yaml": documentOf("hub", "0.5.0-draft", "subscribe", "hub"),
			},
		},
		"a draft of everything": {
			guarded: files{"development/hub.yaml": documentOf("hub", "0.5.0-draft", "subscribe", "hub")},
			says:    []string{"stay guarded"},
		},
		"buf v1": {
			guarded: files{
				"proto/post/m.proto": protoIn("post"), "proto/old/m.avsc": recordIn("old"),
				"old/m.proto": protoIn("other"),
			},
			free: files{"proto/old/m.proto": protoIn("old"), "proto/post/n.proto": protoIn("n")},
			others: files{"proto/buf.yaml": "version: v1\nbreaking:\n" +
				"  ignore: [old, post/n.proto]\n  ignore_only: {FILE: [post]}\n"},
			says: []string{"`breaking.ignore` in proto/buf.yaml"},
		},
		"buf v2, where a module's section replaces the workspace's": {
			guarded: files{"a/v1/m.proto": protoIn("a.v1"), "b/v1test/m.proto": protoIn("b.v1test")},
			free:    files{"a/x/m.proto": protoIn("a.v1test"), "b/old/m.proto": protoIn("b.old")},
			next:    files{"a/v3alpha1/m.proto": protoIn("a.v3alpha1")},
			others: files{"buf.yaml": "version: v2\nbreaking: {ignore_unstable_packages: true}\n" +
				"modules: [{path: a}, {path: b, breaking: {ignore: [b/old]}}]\n"},
		},
		"names that look like syntax": {
			guarded: files{"a/m.schema.json": stringSchema, "ab/tests.schema.json": stringSchema},
			free: files{
				"[ab]*/examples/m.schema.json": stringSchema, "{x}: \"y\" #/examples/m.schema.json": stringSchema,
				"c:/examples/m.schema.json": stringSchema, "c:/beta/m.schema.json": stringSchema,
				"v1beta1/a\npreset: x\x1b.schema.json": stringSchema,
			},
		},
	}
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			all := files{}
			for _, some := range []files{layout.guarded, layout.free, layout.others} {
				maps.Copy(all, some)
			}
			p, said := adopted(t, all)
			contains(t, said, layout.says...)
			lacks(t, said, "\x1b")
			p.write(layout.next)
			p.write(layout.nextGuarded)
			p.gate(0, "check")
			p.merge(nil)
			for _, some := range []files{layout.guarded, layout.nextGuarded} {
				for name := range some {
					p.retyping(name, 1)
				}
			}
			for _, some := range []files{layout.free, layout.next} {
				for name := range some {
					p.retyping(name, 0)
				}
			}
		})
	}
}

func TestInitKeepsARuleThatHasFewExceptions(t *testing.T) {
	t.Parallel()
	topics := []string{"Legacy"}
	for i := range 10 {
		topics = append(topics, fmt.Sprintf("shop.event%d", i))
	}
	p, said := adopted(t, files{"shop.yaml": senderOf("shop", topics...)})
	contains(t, said, `{topics: ["Legacy"], rules: {topic-name: off}}`)
	p.write(files{"hub.yaml": senderOf("hub", "hub.opened")})
	p.gate(0, "check")
	p.write(files{"hub.yaml": senderOf("hub", "Opened")})
	contains(t, p.gate(1, "check").stdout, "ERR_TOPIC_NAMING")
}

func TestInitToleratesAFaultOnlyAsAHabit(t *testing.T) {
	t.Parallel()
	const faulty = `{"properties": {"id": {"type": "string", "default": 0}}}`
	p, _ := adopted(t, files{"schemas/a.json": faulty, "schemas/b.json": stringSchema, "schemas/c.json": stringSchema})
	p.write(files{"schemas/d.json": faulty})
	p.gate(1, "check")

	p, said := adopted(t, files{"schemas/a.json": faulty, "schemas/b.json": faulty, "schemas/c.json": faulty})
	contains(t, said, "valid-schema: warning")
	p.write(files{"schemas/d.json": faulty})
	p.gate(0, "check")
	p.retyping("schemas/a.json", 1)
	p.write(files{"schemas/a.json": `{"properties": {"id": `})
	contains(t, p.gate(1, "check").stdout, "ERR_COMPATIBILITY_UNPROVEN")
}

func TestInitInfersVersionsWhereTheyPass(t *testing.T) {
	t.Parallel()
	retyped := strings.Replace(stringSchema, "string", "integer", 1)
	for pattern, form := range map[string]string{
		"schemas/{name}/{version}.json":        "schemas/parcel/%s.json",
		"schemas/{name}-{version}.schema.json": "schemas/parcel-%s.schema.json",
		"a:b/{name}-{version}.json":            "a:b/parcel-%s.json",
		"api/{name}/{version}/schema.json":     "api/parcel/v%s/schema.json",
	} {
		at := func(version string) string { return fmt.Sprintf(form, version) }
		p, said := adopted(t, files{at("1.0.0"): stringSchema, at("1.1.0"): stringSchema, at("2.0.0"): retyped})
		contains(t, "\n"+said, "\nversions: \""+pattern+"\"")
		p.write(files{at("1.2.0"): retyped})
		p.gate(1, "check")

		p, said = adopted(t, files{at("1.0.0"): stringSchema, at("1.1.0"): retyped})
		contains(t, said, "suggested, not set: versions: \""+pattern+"\"")
		p.write(files{at("1.2.0"): stringSchema})
		p.gate(0, "check")
	}
}

func TestInitClaimsOnlyTheComparisonsThatItMade(t *testing.T) {
	t.Parallel()
	for want, versions := range map[string][]string{
		"each version passes":          {"1.0.0", "1.1.0"},
		"none was compared":            {"2021-03-01", "2022-03-01"},
		"the others were not compared": {"1.0.0", "1.1.0", "2.0.0"},
	} {
		content := files{}
		for _, version := range versions {
			content["schemas/parcel/"+version+".json"] = stringSchema
		}
		contains(t, newRepository(t, content).gate(0, "init").stdout, want)
	}
}

func TestInitOnlySuggestsWhatLoosensAStableContract(t *testing.T) {
	t.Parallel()
	states := func(values string) files { return files{"parcel.schema.json": `{"enum": [` + values + `]}`} }
	p := newRepository(t, files{"mail.yaml": documentOf("mail", "1.0.0", "publish", "parcels.{zone}")})
	p.merge(states(`"a"`))
	p.merge(states(`"a", "b"`))
	p.gate(0, "init")
	p.merge(nil)
	p.retyping("mail.yaml", 1)
	p.write(states(`"a", "b", "c"`))
	p.gate(1, "check")
	p.git("checkout", ".")

	for _, line := range []string{"overrides:", "- {topics:", "compatibility:"} {
		p.replace(".contract-gate.yaml", "# "+line, line)
	}
	p.merge(nil)
	p.retyping("mail.yaml", 0)
	p.write(states(`"a", "b", "c"`))
	p.gate(0, "check")
}

func TestInitNamesEveryFileThatItCannotRead(t *testing.T) {
	t.Parallel()
	unreadable := files{
		"a.schema.json": `{"description": "${price}",` + "\n\n" + `"type": }`, "b.proto": "message {", "c.avsc": "{",
		"asyncapi.yaml": "asyncapi: 3.0.0\ninfo:\n  version: @project.version@\n", "piece.yaml": "a: [",
		"d.avdl": "protocol P {", "f.thrift": "struct S {}",
		"schemas/e.json": "{,",
	}
	all := maps.Clone(unreadable)
	all["shop.yaml"] = "asyncapi: 2.6.0\ninfo: {title: shop, version: 1.0.0}\nchannels: {a: {$ref: piece.yaml}}\n"
	_, said := adopted(t, all)
	for name := range unreadable {
		contains(t, said, "cannot read "+name+":")
	}
	lacks(t, said, "exclude")
}

func TestInitExcludesALinkThatLeadsOutside(t *testing.T) {
	t.Parallel()
	p := newRepository(t, files{"parcel.schema.json": stringSchema})
	check(t, os.Symlink("../shared.schema.json", p.path("shared.schema.json")))
	p.gate(2, "check")
	contains(t, p.gate(0, "init").stdout, "cannot read shared.schema.json")
	p.gate(0, "check")
}
