package diff

import (
	"cmp"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
)

// Retirement says why a removal is not the end of a deprecation.
type Retirement struct {
	Obstacle Obstacle
	// Sunset is the base's date, as it is written.
	Sunset string
	// Users are the services or files that still need what was removed.
	Users []string
}

// Obstacle is what stands in the way of retiring something.
type Obstacle uint8

// The obstacles, in the order in which they must be dealt with.
const (
	NoObstacle Obstacle = iota
	// Required is for a field that every message has, which cannot retire.
	Required
	Unmarked
	// Undated is for a field without a sunset, and for a sunset that is no date.
	Undated
	Early
	InUse
)

// retirementOf judges the removal of something by the base's mark on it. Users is called only if
// there is one.
func (d *differ) retirementOf(mark contract.Deprecation, users func() []string) Retirement {
	r := Retirement{Sunset: mark.Sunset.Value}
	end, dated := mark.End()
	switch {
	case !mark.Marked():
		r.Obstacle = Unmarked
	case !dated && r.Sunset != "":
		r.Obstacle = Undated
	case dated && d.Now.Before(end):
		r.Obstacle = Early
	case d.marksAreNew:
		r.Obstacle = Unmarked
	default:
		r.Users = slices.Compact(slices.Sorted(slices.Values(users())))
	}
	if len(r.Users) > 0 {
		r.Obstacle = InUse
	}
	return r
}

// retire turns the removal of a field, a type or a schema into a retirement, if nothing is in the way.
func (d *differ) retire(change *Change) {
	users := func() []string { return change.UsedBy }
	switch change.Kind {
	case contract.TypeRemoved:
		change.Retirement = d.retirementOf(change.Deprecation, users)
	case contract.FieldRemoved:
		change.Retirement = d.retirementOf(change.Deprecation, func() []string { return d.hurtBy(change) })
		hasNoDate := change.Deprecation.Marked() && change.Retirement.Sunset == ""
		if !slices.Contains(change.Routines, contract.OptionalFieldRemoved) && change.Retirement.Obstacle != Early {
			change.Retirement.Obstacle = Required
		} else if hasNoDate {
			change.Retirement.Obstacle = Undated
		}
	default:
		return
	}
	if change.Retirement.Obstacle != NoObstacle {
		return
	}
	change.Cause = change.Kind
	if change.Channel == nil {
		change.Change = retired(change.Change, contract.Retired, "")
	} else {
		change.Change = retired(change.Change, contract.Retired, d.unreadListener(change.Audience[contract.New]))
	}
}

// promisedField is a field whose sunset has not come.
type promisedField struct {
	path   []string
	sunset string
}

// lostBeforeSunset returns the fields that the newer of two schemas lacks too early.
func (d *differ) lostBeforeSunset(schemas contract.Pair[contract.Schema]) (lost []promisedField) {
	if !schemas[contract.Old].HasDeprecations() {
		return nil
	}
	was, kept := schemas[contract.Old].Shape(), map[*contract.Field]bool{}
	was.WalkWith(schemas[contract.New].Shape(), func(_ []string, _ contract.Pair[*contract.Shape], fields contract.Pair[*contract.Field]) {
		kept[fields[contract.Old]] = true
	})
	was.Walk(func(path []string, f *contract.Field) {
		end, dated := f.Deprecation.End()
		if dated && d.Now.Before(end) && !kept[f] {
			lost = append(lost, promisedField{slices.Clone(path), f.Deprecation.Sunset.Value})
		}
	})
	return lost
}

// heldTo marks a change that takes a promised field away without naming it as removed: a rename, or
// the loss of what held it. What retires goes by its own mark.
func heldTo(promised []promisedField, change Change) Change {
	takesAway := change.Kind == contract.FieldRemoved || change.Kind == contract.FieldRenamed || change.Branches[contract.Old]
	for _, field := range promised {
		if takesAway && hasPrefix(field.path, change.Path) && change.Retirement.Obstacle != Early {
			change.Retirement = Retirement{Obstacle: Early, Sunset: field.sunset}
		}
	}
	return change
}

// retired returns a removal as the retirement that it is. That nobody needs it is proved only if
// every file that might say so was read.
func retired(change contract.Change, kind contract.ChangeKind, unread string) contract.Change {
	change.Kind, change.Routines = kind, nil
	change.Summary = "after its deprecation, " + change.Summary
	change.SetBothWays(contract.Safe, "")
	if unread != "" {
		change.Kind, change.Element = contract.Undecided, cmp.Or(change.Element, "retirement")
		change.SetBothWays(contract.Unknown, unread+" could not be read in full, and may still need it")
	}
	return change
}

// unreadListener returns a file of head in which a consumer of a topic may hide, or "".
func (d *differ) unreadListener(channels []*contract.Channel) string {
	if len(d.head.Unreadable) > 0 {
		return d.head.Unreadable[0].File()
	}
	for _, service := range d.head.Services {
		if len(service.Gaps) > 0 {
			return service.File()
		}
	}
	if gaps := gapsOf(channels); len(gaps) > 0 {
		return gaps[0].File()
	}
	return ""
}

// topicMark returns the base's deprecation of the topic: of several, the one that promises most. A
// consumer's mark does not speak for the sender.
func (m *meeting) topicMark() (mark contract.Deprecation) {
	for _, p := range m.parties[contract.Old] {
		for _, c := range m.heldBy(p) {
			if c.Deprecation.Marked() && !m.isConsumer(p) {
				mark = longer(mark, c.Deprecation)
			}
		}
	}
	return mark
}

// longer returns the one of two marks that promises more. A sunset that is no date never comes.
func longer(a, b contract.Deprecation) contract.Deprecation {
	first, firstIsDate := a.End()
	second, secondIsDate := b.End()
	switch {
	case !a.Marked():
		return b
	case a.Dated() && !firstIsDate:
		return a
	case b.Dated() && !secondIsDate || second.After(first):
		return b
	}
	return a
}

// stillListening returns the channels of head that receive here, apart from an archived copy of a
// party that did.
func (m *meeting) stillListening(was *party) []*contract.Channel {
	return slices.DeleteFunc(m.listeners(), func(now *contract.Channel) bool {
		return was.does&receiving != 0 && !m.lineage.mayInherit(was.service, now.Service)
	})
}

func (m *meeting) retirementOfTopic(was *party) Retirement {
	return m.retirementOf(m.topicMark(), func() (services []string) {
		for _, op := range contract.Operations(m.stillListening(was), contract.Receive) {
			services = append(services, op.Service())
		}
		return services
	})
}

func (c *census) retirementOfKind(was *kind) Retirement {
	mark := was.deprecation()
	if mark.Marked() {
		mark = mark.Within(c.topicMark())
	}
	return c.retirementOf(mark, func() (services []string) {
		for _, consumer := range c.stillListening(c.parties[was.channel]) {
			if c.waitsFor(consumer, was) {
				services = append(services, consumer.ServiceName())
			}
		}
		return services
	})
}

// waitsFor reports whether a consumer of head has a copy of a kind of the base. One that reads
// several kinds and names none of them waits for no particular one.
func (c *census) waitsFor(consumer *contract.Channel, was *kind) bool {
	if c.own[was] != nil && c.own[was].channel == consumer && isReceived(c.own[was]) {
		return true
	}
	readings := c.kinds.readings(c.meeting.senders, consumer).All
	return slices.ContainsFunc(readings, func(r Reading) bool {
		if r.sent != was || !isReceived(r.copied) {
			return false
		}
		agreements, _ := compareConstants(was, r.copied, c.tags())
		readsAnother := func(other Reading) bool { return other.copied == r.copied && c.placed[other.sent] }
		return agreements > 0 || !slices.ContainsFunc(readings, readsAnother)
	})
}
