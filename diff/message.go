package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

func digestOf(m *contract.Message) (sum uint64) {
	for _, part := range contract.Parts {
		var digest uint64
		if schema := m.Schema(part); schema != nil {
			digest = schema.Digest()
		}
		sum = contract.Mix(sum, digest)
	}
	return sum
}

// constantsOf returns the fields that have one value, by which a consumer tells messages apart.
func constantsOf(m *contract.Message) string {
	var constants []string
	for _, part := range contract.Parts[:2] {
		if shape := m.Shape(part); shape != nil {
			for _, f := range shape.Fields {
				if len(f.Shape.Values) == 1 {
					constants = append(constants, f.Name+"="+f.Shape.Values[0])
				}
			}
		}
	}
	if m.Payload != nil && m.Payload.Language() != contract.JSONSchema {
		constants = append(constants, m.Payload.Shape().Name)
	}
	slices.Sort(constants)
	return strings.Join(constants, ",")
}

// PairMessages pairs the messages of two views of a topic: by content, by their constants, by
// name, and last by the fields that they share. It returns those that are left too.
func PairMessages(lists contract.Pair[[]*contract.Message]) ([]contract.Pair[*contract.Message], contract.Pair[[]*contract.Message]) {
	if len(lists[contract.Old]) == 1 && len(lists[contract.New]) == 1 {
		return []contract.Pair[*contract.Message]{{lists[contract.Old][0], lists[contract.New][0]}}, contract.Pair[[]*contract.Message]{}
	}
	sharing := map[string]int{}
	for _, list := range lists {
		own := map[string]int{}
		for _, m := range list {
			own[constantsOf(m)]++
			sharing[constantsOf(m)] = max(sharing[constantsOf(m)], own[constantsOf(m)])
		}
	}
	tag := func(m *contract.Message) string {
		if sharing[constantsOf(m)] > 1 { // it tells nothing apart
			return ""
		}
		return constantsOf(m)
	}
	pairs, left := match(lists,
		func(m *contract.Message) any { return [2]any{digestOf(m), m.Name} },
		func(m *contract.Message) any { return digestOf(m) },
		func(m *contract.Message) any { return tag(m) },
		func(m *contract.Message) any { return m.Name })
	const worthTrying = 10_000
	if len(left[contract.Old])*len(left[contract.New]) > worthTrying {
		return pairs, left
	}
	left[contract.New] = slices.Clone(left[contract.New])
	left[contract.Old] = slices.DeleteFunc(slices.Clone(left[contract.Old]), func(was *contract.Message) bool {
		best, most := -1, 0.49
		for j, now := range left[contract.New] {
			if score := likeness(was, now); score > most && (tag(was) == "" || tag(now) == "") {
				best, most = j, score
			}
		}
		if best >= 0 {
			pairs = append(pairs, contract.Pair[*contract.Message]{was, left[contract.New][best]})
			left[contract.New] = slices.Delete(left[contract.New], best, best+1)
		}
		return best >= 0
	})
	return pairs, left
}

// likeness returns the share of the smaller payload's fields that the other has too, less a
// little for each that it has beyond them.
func likeness(a, b *contract.Message) float64 {
	paths := contract.Both(contract.Pair[*contract.Message]{a, b}, func(m *contract.Message) map[string]bool {
		found := map[string]bool{}
		m.Shape(contract.Payload).Walk(func(path []string, _ *contract.Field) { found[contract.Pointer(path)] = true })
		return found
	})
	shared, sizes := 0, contract.Both(paths, func(p map[string]bool) int { return len(p) })
	for path := range paths[contract.Old] {
		if paths[contract.New][path] {
			shared++
		}
	}
	if sizes == (contract.Pair[int]{}) {
		return 1
	}
	return float64(shared)/float64(max(1, slices.Min(sizes[:]))) - float64(slices.Max(sizes[:])-shared)/1e6
}

func sent(channels []*contract.Channel) map[*contract.Message]bool {
	messages := map[*contract.Message]bool{}
	for _, op := range operationsOf(channels) {
		for _, m := range op.Messages {
			messages[m] = messages[m] || op.Action == contract.Send
		}
	}
	return messages
}

func nameOf(m *contract.Message) string {
	if m.Name == "" {
		return "a message"
	}
	return "message " + m.Name
}

func (d *differ) compareMessages(channels contract.Pair[[]*contract.Channel], context Context) {
	lists, outgoing := contract.Both(channels, contract.Messages), contract.Both(channels, sent)
	pairs, lone := PairMessages(lists)
	about := func(m *contract.Message) Context {
		own := context
		if len(lists[contract.Old]) > 1 {
			own.Message = cmp.Or(m.Name, constantsOf(m))
		}
		return own
	}
	removed := func(was *contract.Message, how string) {
		d.add(about(was), contract.Change{
			Kind: contract.MessageRemoved, Before: was.Name, Summary: nameOf(was) + how, Old: was.Origin,
			Forward: contract.Effect{Reason: "consumers that wait for it get nothing"},
		})
	}
	for _, pair := range pairs {
		was, now := pair[contract.Old], pair[contract.New]
		if outgoing[contract.Old][was] && !outgoing[contract.New][now] && does(channels[contract.New], contract.Send) {
			removed(was, " is no longer sent")
		}
		if was != now {
			d.compareMessage(pair, about(was))
		}
	}
	for _, was := range lone[contract.Old] {
		twin := slices.IndexFunc(lists[contract.New], func(now *contract.Message) bool { return digestOf(now) == digestOf(was) })
		if twin < 0 {
			removed(was, " was removed")
		} else {
			d.compareMessage(contract.Pair[*contract.Message]{was, lists[contract.New][twin]}, about(was))
		}
	}
	for _, now := range lone[contract.New] {
		if len(lists[contract.Old]) > 0 {
			d.add(context, contract.Change{
				Kind: contract.MessageAdded, After: now.Name, Summary: nameOf(now) + " was added", New: now.Origin,
				Forward: contract.Effect{Reason: "consumers must skip a kind of message that they do not know"},
			})
		}
	}
}

// mediaType leaves out what does not change how the bytes are read.
func mediaType(contentType string) string {
	plain := strings.ReplaceAll(strings.ToLower(contentType), " ", "")
	return strings.TrimSuffix(plain, ";charset=utf-8")
}

func (d *differ) compareMessage(messages contract.Pair[*contract.Message], context Context) {
	was, now := messages[contract.Old], messages[contract.New]
	if context.home = now.Origin; !d.compareGaps(was.Gaps, now.Gaps, context) {
		return
	}
	stated := func(kind contract.ChangeKind, what, loss string, before, after contract.Text) {
		if before.Value != "" && before.Value != after.Value {
			d.add(context, contract.Change{
				Kind: kind, Element: what, Before: before.Value, After: after.Value, Old: before.Origin, New: after.Origin,
				Summary: describe("the "+what, before.Value, after.Value), Forward: contract.Effect{Reason: loss},
			})
		}
	}
	location := func(l contract.Location) contract.Text { return contract.Text{Origin: l.Origin, Value: l.Expression()} }
	content := func(t contract.Text) contract.Text { return contract.Text{Origin: t.Origin, Value: mediaType(t.Value)} }
	stated(contract.ContentTypeChanged, "content type", settingLoss[contract.ContentTypeChanged], content(was.ContentType), content(now.ContentType))
	stated(contract.CorrelationChanged, "correlation location", "consumers look for it in the old place", location(was.Correlation), location(now.Correlation))
	stated(contract.KeyChanged, "key field", keyLoss, location(was.PartitionKey), location(now.PartitionKey))
	d.compareSettings(contract.Pair[contract.Settings]{was.Settings, now.Settings}, context)
	for _, part := range contract.Parts {
		d.comparePart(messages, part, context)
	}
}

func (d *differ) comparePart(messages contract.Pair[*contract.Message], part contract.Part, context Context) {
	schemas := contract.Both(messages, func(m *contract.Message) contract.Schema { return m.Schema(part) })
	was, now := schemas[contract.Old], schemas[contract.New]
	stated := cmp.Or(was, now)
	switch {
	case stated == nil:
		return
	case part == contract.Headers && stated.Language() == contract.JSONSchema:
		schemas = contract.Both(schemas, func(s contract.Schema) contract.Schema { return cmp.Or(s, d.NoHeaders) })
	case was == nil: // stating a schema for the first time only documents it
		return
	case now == nil:
		change := contract.Change{
			Kind: contract.SchemaRemoved, Element: string(part), Summary: "the " + string(part) + " schema was removed", Old: messages[contract.Old].Via[part],
			Forward: contract.Effect{Reason: "consumers can no longer rely on anything in it"},
		}
		if part == contract.Key {
			change.Kind, change.Summary, change.Forward.Reason = contract.KeyChanged, "the Kafka key was removed", keyLoss
		}
		d.add(context, change)
		return
	}
	context.Part, context.Via = part, messages[contract.New].Via[part]
	d.compareSchemas(schemas, slices.Concat(messages[contract.New].Examples[part], messages[contract.Old].Examples[part]), context)
}
