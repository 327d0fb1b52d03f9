package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

func schemasOf(messages contract.Pair[*contract.Message], part contract.Part) contract.Pair[contract.Schema] {
	return contract.Both(messages, func(m *contract.Message) contract.Schema { return m.Schema(part) })
}

// compareMessage compares all that two messages say, given their payloads.
func (d *differ) compareMessage(messages contract.Pair[*contract.Message], payloads contract.Pair[contract.Schema], context Context) {
	was, now := messages[contract.Old], messages[contract.New]
	d.keep(context)
	context.home = now.Origin
	unread := d.compareGaps(contract.Pair[[]contract.Gap]{was.Gaps, now.Gaps}, context)
	context.mended = unread[contract.Old]
	// No trait holds a payload, though in AsyncAPI 2 one may name its language.
	languageIsSure := !slices.Contains(unread[:], true)
	if languageIsSure || was.Payload == nil || now.Payload == nil || was.Payload.Language() == now.Payload.Language() {
		d.comparePart(messages, contract.Payload, payloads, context)
	}
	if unread[contract.New] {
		return // whatever else seems gone may be in the unread part
	}
	contentTypes := contract.Both(messages, func(m *contract.Message) contract.Text {
		return contract.Text{Origin: m.ContentType.Origin, Value: mediaType(m.ContentType.Value)}
	})
	changes := slices.Concat(
		statedChange(contract.ContentTypeChanged, "content type", contentTypes),
		locationChanges(messages),
		settingChanges(was.Settings, []contract.Settings{now.Settings}))
	for _, change := range changes {
		if change.New.Known() || !context.joins && !context.peer { // to leave it out says nothing against it
			d.add(context, editOf(change), change)
		}
	}
	for _, part := range []contract.Part{contract.Headers, contract.Key, contract.CorrelationData, contract.ResponseTopic} {
		d.comparePart(messages, part, schemasOf(messages, part), context)
	}
}

// mediaType leaves out what does not change how the bytes are read.
func mediaType(contentType string) string {
	plain := strings.ReplaceAll(strings.ToLower(contentType), " ", "")
	return strings.TrimSuffix(plain, ";charset=utf-8")
}

func locationChanges(messages contract.Pair[*contract.Message]) []contract.Change {
	text := func(l contract.Location) contract.Text { return contract.Text{Origin: l.Origin, Value: l.Expression()} }
	correlations := contract.Both(messages, func(m *contract.Message) contract.Text { return text(m.Correlation) })
	keyFields := contract.Both(messages, func(m *contract.Message) contract.Text { return text(m.PartitionKey) })
	return slices.Concat(
		statedChange(contract.CorrelationChanged, "correlation location", correlations),
		statedChange(contract.KeyChanged, "key field", keyFields))
}

// statedChange returns the change to a value, if there is one. Stating it for the first time is none.
func statedChange(kind contract.ChangeKind, what string, values contract.Pair[contract.Text]) []contract.Change {
	before, after := values[contract.Old], values[contract.New]
	if before.Value == "" || before.Value == after.Value {
		return nil
	}
	return []contract.Change{{
		Kind: kind, Element: what, Summary: describe("the "+what, before.Value, after.Value),
		Before: before.Value, After: after.Value, Old: before.Origin, New: after.Origin,
		Forward: loss(losses[kind]),
	}}
}

func (d *differ) comparePart(
	messages contract.Pair[*contract.Message], part contract.Part, schemas contract.Pair[contract.Schema], context Context,
) {
	was, now := messages[contract.Old], messages[contract.New]
	stated := cmp.Or(schemas[:]...)
	switch {
	case stated == nil || part == contract.Key && was.StringKey && now.StringKey:
		return
	case part == contract.Headers && stated.Language().NoHeaders != nil:
		schemas = contract.Both(schemas, func(s contract.Schema) contract.Schema { return cmp.Or(s, stated.Language().NoHeaders) })
	case schemas[contract.Old] == nil: // stating a schema for the first time only documents it
		return
	case schemas[contract.New] == nil && context.peer && part != contract.Payload:
		return
	case schemas[contract.New] == nil:
		change := contract.Change{
			Kind: contract.SchemaRemoved, Element: string(part), Summary: "the " + string(part) + " schema was removed",
			Old: was.Via[part], Forward: loss("consumers can no longer rely on anything in it"),
		}
		if part == contract.Key {
			change.Kind, change.Summary = contract.KeyChanged, "the Kafka key was removed"
			change.Forward = loss(losses[contract.KeyChanged])
		}
		d.add(context, Removed, change)
		return
	}
	context.Part, context.form = part, contract.FormOf(part, was, now)
	if slices.Contains(now.Referred, part) {
		context.Via = now.Via[part]
	}
	d.enqueue(schemas, slices.Concat(now.Examples[part], was.Examples[part]), context)
}
