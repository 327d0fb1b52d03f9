package diff

import (
	"slices"
	"strconv"

	"github.com/contract-gate/contract-gate/contract"
)

// deprecation returns the mark of a branch, of its message, or of the payload's root.
func (k *kind) deprecation() contract.Deprecation {
	mark := k.message.Deprecation
	for _, schema := range []contract.Schema{k.message.Payload, k.payload()} {
		if schema != nil && schema.HasDeprecations() {
			mark = longer(mark, schema.Shape().Deprecation)
		}
	}
	if k.branch != nil {
		return k.branch.Deprecation.Within(mark)
	}
	return mark
}

// compareMark reports what became of one deprecation.
func (d *differ) compareMark(subject string, marks contract.Pair[contract.Deprecation], context Context) {
	change, changed := contract.DeprecationChange(subject, marks)
	if changed && context.Policy.Mode != None {
		d.add(context, Altered, change)
	}
}

// compareTopicMarks holds the deprecation of a channel against that of the party which carries it on.
func (m *meeting) compareTopicMarks(was *contract.Channel, now *party, context Context) {
	var mark contract.Deprecation
	for _, c := range now.channels {
		mark = longer(mark, c.Deprecation)
	}
	before := was.Deprecation
	if mark.Marked() {
		before = m.topicMark()
	}
	change, changed := contract.DeprecationChange("topic "+context.Topic, contract.Pair[contract.Deprecation]{before, mark})
	if changed && context.Policy.Mode != None {
		change.Element = "topic"
		m.add(context, OfTopic, change)
	}
}

// compareKindMarks reports what became of the deprecations of linked kinds, and of their fields.
func (c *census) compareKindMarks(l link, context Context) {
	if l.joins || l.peer {
		return
	}
	pairs := []contract.Pair[*kind]{{l.was, l.now}}
	if l.whole {
		if !l.now.message.Deprecation.Marked() && !hasDeprecations(l.now.message) {
			return
		}
		pairs, _ = pairVersions(kindLists{c.siblings(l.was), c.siblings(l.now)})
	}
	for _, pair := range pairs {
		context.whole, context.kind = false, pair[contract.Old]
		c.compareMark(pair[contract.New].describe(), contract.Both(pair, (*kind).deprecation), context)
		c.compareFieldMarks(pair, context)
	}
}

func hasDeprecations(m *contract.Message) bool {
	return slices.ContainsFunc(contract.Parts, func(part contract.Part) bool {
		return m.Schema(part) != nil && m.Schema(part).HasDeprecations()
	})
}

func (d *differ) compareFieldMarks(kinds contract.Pair[*kind], context Context) {
	if context.Policy.Mode == None {
		return
	}
	for _, part := range contract.Parts {
		was, now := kinds[contract.Old].schema(part), kinds[contract.New].schema(part)
		if was == nil || now == nil || was == now || !now.HasDeprecations() {
			continue
		}
		if context.Channel != nil || kinds[contract.Old].message.Known() {
			context.Part = part
		}
		for _, change := range fieldMarkChanges(was, now) {
			d.add(context, Altered, change)
		}
	}
}

// fieldMarks are the deprecations of the fields at one path, of which a union may have several.
type fieldMarks struct {
	path    []string
	element string
	fields  contract.Pair[[]*contract.Field]
}

func fieldMarkChanges(was, now contract.Schema) (changes []contract.Change) {
	var all []*fieldMarks
	byPath := map[string]*fieldMarks{}
	was.Shape().WalkWith(now.Shape(), func(path []string, where contract.Pair[*contract.Shape], fields contract.Pair[*contract.Field]) {
		if !fields[contract.Old].Deprecation.Marked() && !fields[contract.New].Deprecation.Marked() {
			return
		}
		element := ""
		if was.Language().NamedTypes {
			element = where[contract.Old].Name + "." + fields[contract.Old].Name
		}
		key := element + contract.Pointer(path)
		if byPath[key] == nil {
			byPath[key] = &fieldMarks{path: slices.Clone(path), element: element}
			all = append(all, byPath[key])
		}
		for side, field := range fields {
			if !slices.Contains(byPath[key].fields[side], field) {
				byPath[key].fields[side] = append(byPath[key].fields[side], field)
			}
		}
	})
	for _, each := range all {
		changes = append(changes, each.changes()...)
	}
	return changes
}

// changes lets equal marks cancel out, since it is not known which branch became which.
func (f *fieldMarks) changes() (changes []contract.Change) {
	earlier := slices.Clone(f.fields[contract.Old])
	var fresh []*contract.Field
	for _, now := range f.fields[contract.New] {
		i := slices.IndexFunc(earlier, func(was *contract.Field) bool { return was.Deprecation.SaysSameAs(now.Deprecation) })
		if i < 0 {
			fresh = append(fresh, now)
		} else {
			earlier = slices.Delete(earlier, i, i+1)
		}
	}
	for i := range min(len(earlier), len(fresh)) {
		marks := contract.Pair[contract.Deprecation]{earlier[i].Deprecation, fresh[i].Deprecation}
		change, changed := contract.DeprecationChange("field "+strconv.Quote(contract.FieldName(f.path)), marks)
		if changed {
			change.Path, change.Element = f.path, f.element
			changes = append(changes, change)
		}
	}
	return changes
}

// DeprecatedUse is a consumer's use of a message or a field that its producer has deprecated.
type DeprecatedUse struct {
	contract.Deprecation
	// At is where the consumer declares it.
	At contract.Origin
	// Path is nil for the message itself.
	Path []string
	Part contract.Part
}

// DeprecatedUses returns what the consumer declares of that which is on its way out.
func (r Reading) DeprecatedUses() (uses []DeprecatedUse) {
	if mark := r.sent.deprecation(); mark.Marked() {
		return []DeprecatedUse{{Deprecation: mark, At: r.copied.place()}}
	}
	for _, part := range contract.Parts {
		written := r.sent.schema(part)
		if written == nil || !written.HasDeprecations() {
			continue
		}
		written.Shape().WalkWith(r.copied.shape(part), func(path []string, _ contract.Pair[*contract.Shape], fields contract.Pair[*contract.Field]) {
			if mark := fields[contract.Old].Deprecation; mark.Marked() {
				uses = append(uses, DeprecatedUse{mark, fields[contract.New].Origin, slices.Clone(path), part})
			}
		})
	}
	return uses
}
