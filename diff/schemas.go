package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
)

// schemaQueue holds the schemas to compare, so that that is done in parallel and each pair once.
type schemaQueue struct {
	jobs  []job
	index map[jobKey]int
}

type job struct {
	schemas contract.Pair[contract.Schema]
	options contract.CompareOptions
	users   []Context
}

type jobKey struct {
	places  contract.Pair[contract.Origin]
	digests contract.Pair[uint64]
	model   contract.ContentModel
	headers bool
	form    contract.Form
	allow   string
}

// enqueue claims a promise for the comparison of two schemas.
func (d *differ) enqueue(schemas contract.Pair[contract.Schema], examples []any, context Context) {
	d.keep(context)
	if schemas[contract.Old] == schemas[contract.New] || context.Policy.Mode == None {
		return
	}
	digests := contract.Both(schemas, contract.Schema.Digest)
	if digests[contract.Old] == digests[contract.New] {
		return
	}
	key := jobKey{
		places: contract.Both(schemas, contract.Schema.Place), digests: digests,
		model: context.Policy.ContentModel, headers: context.Part == contract.Headers, form: context.form,
	}
	for _, routine := range context.Policy.Allow {
		key.allow += string(routine)
	}
	q := &d.queue
	i, queued := q.index[key]
	if !queued {
		if q.index == nil {
			q.index = map[jobKey]int{}
		}
		i = len(q.jobs)
		q.index[key] = i
		options := contract.CompareOptions{
			ContentModel: key.model, Examples: examples, Headers: key.headers, Allow: context.Policy.Allow, Form: key.form,
		}
		q.jobs = append(q.jobs, job{schemas: schemas, options: options})
	}
	q.jobs[i].users = append(q.jobs[i].users, context)
}

func (d *differ) runQueue() {
	results := parallel.Map(d.queue.jobs, func(j job) []contract.Change { return compareSchemas(j.schemas, j.options) })
	for i, changes := range results {
		promised := d.lostBeforeSunset(d.queue.jobs[i].schemas)
		for _, context := range d.queue.jobs[i].users {
			for _, change := range changes {
				if !context.mayHaveHeld(change.Kind) && !context.wasSentAlready(change) {
					d.record(heldTo(promised, d.weighed(inContext(change, context))))
				}
			}
		}
	}
	d.queue = schemaQueue{}
}

// compareSchemas is contract.Compare for schemas in any languages.
func compareSchemas(schemas contract.Pair[contract.Schema], options contract.CompareOptions) []contract.Change {
	was, now := schemas[contract.Old], schemas[contract.New]
	if was.Language().Name == now.Language().Name || isUnread(was) || isUnread(now) {
		return contract.Compare(was, now, options)
	}
	return []contract.Change{{
		Kind:    contract.SchemaLanguageChanged,
		Summary: fmt.Sprintf("the schema language changed from %s to %s", was.Language(), now.Language()),
		Before:  was.Language().Name, After: now.Language().Name,
		Old: was.Place(), New: now.Place(),
		Forward: loss(losses[contract.ContentTypeChanged]),
	}}
}

func isUnread(schema contract.Schema) bool {
	_, unread := schema.(*contract.UnreadSchema)
	return unread
}

// mayHaveHeld reports whether a change only adds what a trait that the base could not read may have said.
func (c *Context) mayHaveHeld(kind contract.ChangeKind) bool {
	additions := []contract.ChangeKind{contract.RequiredFieldAdded, contract.FieldWithoutDefault, contract.ValuesNarrowed}
	return c.mended && c.Part == contract.Headers && slices.Contains(additions, kind)
}

// wasSentAlready reports whether a change only has another sender say more, or promise more.
func (c *Context) wasSentAlready(change contract.Change) bool {
	content := c.Part == contract.Payload || c.Part == contract.Headers
	more := edits[change.Kind] == Added || change.Kind == contract.ValuesNarrowed || change.Kind == contract.FieldRequiredness
	return c.peer && content && more && change.Forward.Verdict == contract.Safe
}

// edits holds the kinds of change to a schema that add or remove something.
var edits = map[contract.ChangeKind]Edit{
	contract.FieldRemoved:         Removed,
	contract.TypeRemoved:          Removed,
	contract.FieldAdded:           Added,
	contract.FieldWithoutDefault:  Added,
	contract.RequiredFieldAdded:   Added,
	contract.ClosedObjectExtended: Added,
	contract.TypeAdded:            Added,
}

// bindingKinds holds the parts of a binding, where a break is one in every mode.
var bindingKinds = map[contract.Part]contract.ChangeKind{
	contract.CorrelationData: contract.CorrelationChanged,
	contract.ResponseTopic:   contract.RoutingChanged,
}

// inContext returns what a change to a schema means for the part of a message that it describes.
func inContext(each contract.Change, context Context) Change {
	change := Change{Change: each, Context: context, Edit: edits[each.Kind]}
	if context.root != "" && each.Element != "" && !strings.HasPrefix(each.Element+".", context.root+".") {
		// Any other file may spell out a type of the same name within its own.
		change.Twin = change.Twin || each.Old.File() == context.Paths[contract.Old] && strings.Contains(each.Element, ".")
	}
	atRoot := len(each.Path) == 0 && context.Part == contract.Payload
	switch bound := bindingKinds[context.Part]; {
	case each.Kind == contract.SchemaLanguageChanged:
	case bound != "" && AdditiveOutcome(each.Kind) == Break:
		change.Before, change.Kind = string(each.Kind)+" "+each.Before, bound
	case context.Part == contract.Key && movesKeys(each.Kind):
		change.Before, change.Kind = string(each.Kind)+" "+each.Before, contract.KeyChanged
		change.Forward.Reason = losses[contract.KeyChanged]
	case atRoot && context.unions && each.Branches[contract.Old]:
		change.Cause, change.Kind = each.Kind, contract.MessageRemoved
		change.Forward.Reason = losses[contract.MessageRemoved]
	case atRoot && context.unions && each.Branches[contract.New]:
		change.Cause, change.Kind = each.Kind, contract.MessageAdded
		change.Forward.Reason = losses[contract.MessageAdded]
	case atRoot && context.several && each.Kind == contract.TypeRenamed:
		change.SetBothWays(contract.Breaks, "consumers tell the kinds of message on this topic by their types")
	}
	if change.Kind != each.Kind {
		change.Routines = nil
	}
	return change
}

// weighed returns a change to a schema with what the catalog knows of it: whether it is a
// retirement, and whom it hurts.
func (d *differ) weighed(change Change) Change {
	if change.kind != nil && locates(change.kind.message, &change) {
		change.Routines = nil
	}
	d.retire(&change)
	d.weighConsumers(&change)
	return change
}

// locates reports whether a change is to the field that holds a message's key or its correlation, or
// to one around that. Consumers count on those whatever their schemas declare.
func locates(m *contract.Message, change *Change) bool {
	return slices.ContainsFunc([]contract.Location{m.PartitionKey, m.Correlation}, func(l contract.Location) bool {
		return l.Part != "" && l.Part == change.Part && hasPrefix(l.Path, change.Path)
	})
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// movesKeys holds the stricter rule for keys: a record's partition comes from the key's bytes, so
// even a compatible change moves keys.
func movesKeys(kind contract.ChangeKind) bool {
	return kind != contract.Undecided && kind != contract.Repaired && kind != contract.DefaultChanged
}
