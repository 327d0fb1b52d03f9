package diff_test

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/contract-gate/contract-gate/internal/seeded"
	"github.com/contract-gate/contract-gate/source"
)

// A platform is services that meet on the same topics: barn sends all of the world, dairy sends to
// one of its topics too, and vet reads one field of each kind.
type platform map[string]*world

func newPlatform(language string) platform {
	p := platform{"barn": newWorld(language), "dairy": newWorld(language), "vet": newWorld(language)}
	p["dairy"].topics = p["dairy"].topics[1:2]
	for _, topic := range p["vet"].topics {
		topic.action = "receive"
		for _, kind := range topic.kinds {
			kind.fields = kind.fields[:1]
		}
	}
	return p
}

// A grouping is one way to write a platform.
type grouping struct {
	layout
	// Names is what each service is called, where "" leaves it to the document's title.
	Names map[string]string
	// Apart holds the services that have a document of their own.
	Apart map[string]bool
	// Shared lets the services of a document share one channel for each topic.
	Shared bool
}

func drawGrouping(t *rapid.T, side string, allNamed bool) grouping {
	g := grouping{layout: drawLayout(t, side, "1.0.0"), Names: map[string]string{}, Apart: map[string]bool{}}
	g.Two, g.Components, g.Union, g.Listed = false, false, false, true
	g.Schemas, g.Services = "inline", "unnamed"
	g.Shared = rapid.Bool().Draw(t, side+" shared channels")
	names := rapid.Permutation([]string{"barn", "dairy", "vet", "yard"}).Draw(t, side+" names")
	for i, service := range []string{"barn", "dairy", "vet"} {
		g.Apart[service] = rapid.IntRange(0, 3).Draw(t, side+" "+service+" apart") == 3
		if allNamed || g.Apart[service] || rapid.Bool().Draw(t, side+" "+service+" named") {
			g.Names[service] = names[i]
		}
	}
	return g
}

func (g grouping) write(p platform) source.Memory {
	out := &writer{layout: g.layout, language: p["barn"].language, files: source.Memory{}}
	documents := map[string][]string{}
	for _, service := range slices.Sorted(maps.Keys(p)) {
		name := "platform"
		if g.Apart[service] {
			name = service
		}
		documents[name] = append(documents[name], service)
	}
	for name, services := range documents {
		out.save(name+g.extension(), g.document(out, cmp.Or(g.Names[name], g.Title), services, p))
	}
	return out.files
}

func (g grouping) document(out *writer, title string, services []string, p platform) object {
	out.components = map[string]object{}
	servers, channels, operations := object{}, object{}, object{}
	for _, service := range services {
		for _, topic := range p[service].topics {
			servers[topic.protocol+g.Keys] = out.server(topic)
			key := service + topic.name
			if g.Shared {
				key = topic.name + topic.version + topic.protocol
			}
			// Each service has its own entries for the messages, also on a channel that it shares.
			own := *out
			own.Keys += service
			channel, operation := own.channelThree(topic, key)
			channel["servers"] = []object{{"$ref": "#/servers/" + topic.protocol + g.Keys}}
			if shared, is := channels[key].(object); is {
				maps.Copy(shared["messages"].(object), channel["messages"].(object))
			} else {
				channels[key] = channel
			}
			if g.Names[service] != "" {
				operation["x-service"] = g.Names[service]
			}
			operations[service+topic.name] = operation
		}
	}
	return object{
		"asyncapi": "3.0.0", "info": object{"title": title, "version": g.Version},
		"servers": servers, "channels": channels, "operations": operations, "components": out.components,
	}
}

func drawLanguage(t *rapid.T) string {
	return rapid.SampledFrom([]string{"json", "avro", "protobuf"}).Draw(t, "language")
}

func TestNamingAndRegroupingServicesPasses(t *testing.T) {
	seeded.Cases(t, 200)
	rapid.Check(t, func(t *rapid.T) {
		p := newPlatform(drawLanguage(t))
		before, after := drawGrouping(t, "base", true), drawGrouping(t, "head", true)
		onlyNames := rapid.Bool().Draw(t, "only the names change")
		if onlyNames {
			before = drawGrouping(t, "unnamed base", false)
			after = before
			after.Names = drawGrouping(t, "unnamed head", false).Names
			clear(before.Apart)
		}
		change := trial{base: before.write(p), head: after.write(p)}
		report := change.check(t)
		if report.Failed() || onlyNames && len(report.Findings)+len(report.Compatible) > 0 {
			t.Fatal("a false alarm:\n", change.describe(report))
		}
	})
}

func TestNamingAndRegroupingServicesHidesNoBreak(t *testing.T) {
	for _, broken := range breaks {
		t.Run(broken.name, func(t *testing.T) {
			seeded.Cases(t, 25)
			rapid.Check(t, func(t *rapid.T) {
				language := drawLanguage(t)
				was, now := newPlatform(language), newPlatform(language)
				topic, kind := now["barn"].drawPlace(t)
				if broken.givesUp && topic.name == "milk" { // or dairy would keep it alive
					delete(now, "dairy")
				}
				broken.apply(now["barn"], topic, kind)
				before, after := drawGrouping(t, "base", false), drawGrouping(t, "head", false)
				// Two entries of one service's channel are two kinds, and an operation that lists none has all.
				after.Shared = after.Shared && after.Names["barn"] != after.Names["dairy"] && len(topic.kinds) > 0
				change := trial{base: before.write(was), head: after.write(now)}
				if report := change.check(t); report.Breaks() == 0 {
					t.Fatal("a break passed:\n", change.describe(report))
				}
			})
		})
	}
}

func TestAServiceThatAnswersForNothingIsFree(t *testing.T) {
	freedoms := map[string]func(platform){
		"the consumer goes":       func(p platform) { delete(p, "vet") },
		"the consumer drops one":  func(p platform) { p["vet"].topics = p["vet"].topics[1:] },
		"the consumer reads less": func(p platform) { p["vet"].topics[0].kinds = p["vet"].topics[0].kinds[:1] },
		"the consumer reads more": func(p platform) { p["vet"].topics[0].kinds[0] = newKind("Born", "weight") },
		"the second sender goes":  func(p platform) { delete(p, "dairy") },
	}
	for name, apply := range freedoms {
		t.Run(name, func(t *testing.T) {
			seeded.Cases(t, 25)
			rapid.Check(t, func(t *rapid.T) {
				language := drawLanguage(t)
				was, now := newPlatform(language), newPlatform(language)
				apply(now)
				before, after := drawGrouping(t, "base", true), drawGrouping(t, "head", true)
				change := trial{base: before.write(was), head: after.write(now)}
				if report := change.check(t); report.Failed() {
					t.Fatal("a false alarm:\n", change.describe(report))
				}
			})
		})
	}
}
