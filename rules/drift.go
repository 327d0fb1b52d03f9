package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/diff"
	"github.com/contract-gate/contract-gate/finding"
	"github.com/contract-gate/contract-gate/internal/parallel"
)

// edit is one change with all the places where it was met and judged alike.
type edit struct {
	uses     []*diff.Change
	outcome  diff.Outcome
	effects  []contract.Effect
	rule     *Rule
	severity finding.Severity
}

type editKey struct {
	kind            contract.ChangeKind
	was, now        contract.Origin
	before, after   string
	outcome         diff.Outcome
	element, inPart string
}

// Drift turns changes into findings, one for each edit however many topics it reaches. It returns
// the changes that pass too. Base names the old side.
func Drift(input *Input, base string) (findings, compatible []finding.Finding) {
	var edits []*edit
	byKey := map[editKey]*edit{}
	for i := range input.Changes {
		change := &input.Changes[i]
		e := judge(change, input.Options.For(change.TopicName(), change.File))
		key := editKey{change.Kind, change.Old, change.New, change.Before, change.After, e.outcome, change.Element, ""}
		if !change.Old.Known() || !change.New.Known() || strings.Contains(change.Summary, change.TopicName()) && change.Topic != nil && change.Part == "" {
			key.inPart = change.Summary
		}
		if byKey[key] == nil {
			byKey[key], edits = e, append(edits, e)
		}
		byKey[key].uses, byKey[key].severity = append(byKey[key].uses, change), max(byKey[key].severity, e.severity)
	}
	for _, f := range parallel.Map(edits, func(e *edit) finding.Finding { return e.describe(input, base) }) {
		if f.Severity == finding.Off {
			compatible = append(compatible, f)
		} else {
			findings = append(findings, f)
		}
	}
	return findings, compatible
}

func judge(change *diff.Change, policy *Policy) *edit {
	e := &edit{}
	e.outcome, e.effects = diff.Judge(&change.Change, change.Policy.Mode)
	switch {
	case e.outcome == diff.Pass:
		return e
	case e.outcome == diff.Unproven:
		e.rule = Find(string(contract.Undecided))
	case e.outcome == diff.Break && diff.AdditiveOutcome(change.Kind) != diff.Break:
		// A kind that usually passes breaks in this mode, and its mild severity must not excuse that.
		e.rule = Find(string(contract.ValuesWidened))
		if change.Backward.Verdict == contract.Breaks && change.Policy.Mode != diff.Forward {
			e.rule = Find(string(contract.ValuesNarrowed))
		}
	default:
		e.rule = Find(string(change.Kind))
	}
	e.severity = policy.Severity(e.rule)
	return e
}

func prove(effects []contract.Effect) *contract.Witness {
	for _, effect := range effects {
		if effect.Prove != nil {
			if witness := effect.Prove(); witness != nil {
				return witness
			}
		}
	}
	return nil
}

func (e *edit) describe(input *Input, base string) finding.Finding {
	// A type that a topic carries is also met through its file, which adds nothing.
	if slices.ContainsFunc(e.uses, func(use *diff.Change) bool { return use.Topic != nil }) {
		e.uses = slices.DeleteFunc(e.uses, func(use *diff.Change) bool { return use.Topic == nil })
	}
	first := e.uses[0]
	before := finding.Place{Origin: first.Old, Revision: cmp.Or(first.Revision, base)}
	f := finding.Finding{
		Place: finding.Place{Origin: first.New}, Rule: string(first.Kind), Severity: e.severity,
		Field: contract.Pointer(first.Path), Drift: &finding.Drift{Before: before},
	}
	if !f.Known() {
		f.Place, f.Drift.Before = before, finding.Place{}
	}
	for _, use := range e.uses {
		if use.Topic != nil {
			f.Topics = append(f.Topics, use.Topic.Name)
		}
		if use.Service != "" {
			f.Services = append(f.Services, use.Service)
		}
		f.Subjects = append(f.Subjects, subjectOf(use))
	}
	slices.Sort(f.Topics)
	f.Topics = slices.Compact(f.Topics)
	if f.Message = sentence(first, f.Topics); e.severity == finding.Off {
		return f
	}
	f.Rule, f.Code, f.Help = e.rule.ID, e.rule.Code, e.help(first, f.Topics)
	if via := first.Via; via.Known() && (via.Source != f.Source || strings.Contains(string(via.Source.Line(via.Line)), "$ref")) {
		f.Drift.Via = via
	}
	if e.outcome == diff.Break {
		f.Witness = prove(e.effects)
	}
	for _, effect := range slices.Backward(e.effects) {
		if f.Witness == nil || first.Kind == contract.KeyChanged {
			f.Drift.Impact = cmp.Or(effect.Reason, f.Drift.Impact)
		}
	}
	if e.outcome == diff.Unproven {
		f.Message = "cannot prove that this is compatible: " + f.Message
	}
	f.Drift.Consumers, f.Drift.Producers = consumersOf(input, e.uses, base), producersOf(e.uses)
	return f
}

// subjectOf names a change for its fingerprint. The old and new values are in it, so that a waiver
// for one break does not cover the next.
func subjectOf(use *diff.Change) string {
	owner := use.File
	if use.Topic != nil {
		owner = use.Topic.ID
	} else if use.Element != "" {
		owner = ""
	}
	return finding.Subject(owner, use.Message, string(use.Part), cmp.Or(use.Element, contract.Pointer(use.Path)), use.Before, use.After)
}

// sentence says what changed, and where.
func sentence(change *diff.Change, topics []string) string {
	if len(topics) == 0 || change.Kind == contract.TopicAdded || change.Kind == contract.TopicRemoved || strings.HasSuffix(change.Summary, " retired") {
		return change.Summary
	}
	where := finding.List(topics, 3)
	if change.Part != "" && change.Part != contract.Payload {
		where = "the " + string(change.Part) + " of " + where
	}
	switch {
	case strings.HasSuffix(change.Summary, " removed"):
		return change.Summary + " from " + where
	case strings.HasSuffix(change.Summary, " added"):
		return change.Summary + " to " + where
	}
	return change.Summary + " in " + where
}

var majorSuffix = regexp.MustCompile(`^(.*[._/-]v)([0-9]{1,9})$`)

// nextTopic returns the name under which a topic's next major version would go.
func nextTopic(name string) string {
	match := majorSuffix.FindStringSubmatch(name)
	if match == nil {
		return name + ".v2"
	}
	major, _ := strconv.Atoi(match[2])
	return match[1] + strconv.Itoa(major+1)
}

var remedies = map[contract.ChangeKind]string{
	contract.FieldRemoved:         "keep the field",
	contract.FieldRenamed:         "keep the old name, and add the new one beside it",
	contract.RequiredFieldAdded:   "make the field optional, with a default",
	contract.FieldWithoutDefault:  "give the field a default",
	contract.ClosedObjectExtended: "update the consumers that validate before the producer sends it",
	contract.DefaultChanged:       "check that no consumer depends on the old default",
	contract.MessageAdded:         "check that consumers skip what they do not know, or give the message its own topic",
	contract.GuaranteeLowered:     "check that no consumer depends on the old value",
	contract.ReservationDropped:   "keep the reservation, and use a fresh number and name",
}

func (e *edit) help(change *diff.Change, topics []string) string {
	remedy := cmp.Or(remedies[change.Kind], "undo the change")
	switch {
	case e.outcome == diff.Unproven:
		return "make the change in a form that can be checked, or check it by hand and waive it"
	case e.outcome == diff.Warn:
		return remedy
	case change.Kind == contract.TopicRemoved || change.Kind == contract.ProducerRemoved:
		return "keep the topic and mark its channel x-deprecated: true; remove it in a later change, once nobody receives from it"
	case diff.AdditiveOutcome(change.Kind) != diff.Break:
		remedy = "undo the change"
	}
	switch len(topics) {
	case 0:
		return remedy + ", or publish the changed schema as a new version beside this one"
	case 1:
		return fmt.Sprintf("%s, or add %s and publish to both until its consumers move", remedy, nextTopic(topics[0]))
	}
	return remedy + ", or add a new version of each topic and publish to both until its consumers move"
}

func producersOf(uses []*diff.Change) map[string][]string {
	producers := map[string][]string{}
	for _, use := range uses {
		if use.Topic != nil && producers[use.Topic.Name] == nil {
			for _, op := range use.Topic.Producers() {
				producers[use.Topic.Name] = append(producers[use.Topic.Name], op.Service())
			}
		}
	}
	return producers
}

// consumersOf lists who receives from the changed topics. The base's count too: they are what
// runs until this change is rolled out.
func consumersOf(input *Input, uses []*diff.Change, base string) (consumers []finding.Consumer) {
	seen := map[[2]string]bool{}
	for _, use := range uses {
		if use.Topic == nil {
			continue
		}
		for _, side := range []struct {
			topic    *contract.Topic
			revision string
		}{{input.Head.Topic(use.Topic.ID), ""}, {use.Topic, base}} {
			if side.topic == nil {
				continue
			}
			for _, op := range side.topic.Consumers() {
				if key := [2]string{op.Service(), use.Topic.ID}; !seen[key] {
					seen[key] = true
					consumers = append(consumers, consumerAt(op, use, side.revision, base))
				}
			}
		}
	}
	slices.SortStableFunc(consumers, func(a, b finding.Consumer) int {
		if a.UsesField != b.UsesField {
			return map[bool]int{true: -1, false: 1}[a.UsesField]
		}
		return strings.Compare(a.Service, b.Service)
	})
	return consumers
}

func consumerAt(op *contract.Operation, use *diff.Change, revision, base string) finding.Consumer {
	consumer := finding.Consumer{Place: finding.Place{Origin: op.Origin, Revision: revision}, Service: op.Service(), Topic: use.Topic.Name}
	views := []*contract.Operation{op}
	for _, earlier := range use.Topic.Consumers() {
		if earlier.Service() == op.Service() {
			views = append(views, earlier)
		}
	}
	for i, view := range views {
		for _, m := range view.Messages {
			if field := m.Shape(cmp.Or(use.Part, contract.Payload)).Find(use.Path...); field != nil && !consumer.UsesField {
				consumer.UsesField = true
				// A field in a schema that it shares with the producer is no place of its own.
				if field.Known() && field.File() != use.Old.File() && field.File() != use.New.File() {
					consumer.Place = finding.Place{Origin: field.Origin, Revision: []string{revision, base}[min(i, 1)]}
				}
			}
		}
	}
	return consumer
}
