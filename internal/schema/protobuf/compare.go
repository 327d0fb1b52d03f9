package protobuf

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// trail is the fields that lead from a pair of root messages to the pair being compared.
type trail struct {
	roots contract.Pair[named]
	steps []contract.Pair[member]
}

func (t *trail) through(step contract.Pair[member]) *trail {
	return &trail{t.roots, append(slices.Clip(t.steps), step)}
}

// path returns the trail, and then the name of a field if one is given, as a path.
func (t *trail) path(last ...string) []string {
	var path []string
	inMap := false
	for _, step := range t.steps {
		m := step[contract.Old]
		if !inMap {
			path = append(path, m.name)
		}
		if inMap = m.isMap(); m.cardinality == repeated {
			path = append(path, contract.Element)
		}
	}
	if inMap {
		return path
	}
	return append(path, last...)
}

type visit struct {
	types contract.Pair[named]
	trail *trail
}

// comparison walks pairs of types breadth first, and each pair once.
type comparison struct {
	options    contract.CompareOptions
	extensions contract.Pair[map[string][]member]
	// passOver, if set, tells the pairs that are compared elsewhere.
	passOver func(contract.Pair[named]) bool
	// packages is a package and its new name, whose change is reported once and not for each field.
	packages contract.Pair[string]
	// trustNames is set against a registry, which has common imports built in and keeps others that
	// a repository lacks.
	trustNames bool
	seen       map[contract.Pair[*definition]]bool
	// structures holds the verdicts on pairs of types that have different names.
	structures map[contract.Pair[*definition]]contract.Pair[contract.Effect]
	// marks holds the places of the deprecations whose change was reported.
	marks   map[contract.Pair[contract.Origin]]bool
	queue   []visit
	changes []contract.Change
}

func newComparison(extensions contract.Pair[map[string][]member]) *comparison {
	return &comparison{
		extensions: extensions, seen: map[contract.Pair[*definition]]bool{},
		structures: map[contract.Pair[*definition]]contract.Pair[contract.Effect]{},
	}
}

func (c *comparison) add(change contract.Change) { c.changes = append(c.changes, change) }

func (c *comparison) enqueue(types contract.Pair[named], t *trail) {
	key := contract.Pair[*definition]{types[contract.Old].definition, types[contract.New].definition}
	if !c.seen[key] && (c.passOver == nil || !c.passOver(types)) {
		c.seen[key] = true
		c.queue = append(c.queue, visit{types, t})
	}
}

func (c *comparison) run() []contract.Change {
	for ; len(c.queue) > 0; c.queue = c.queue[1:] {
		types, t := c.queue[0].types, c.queue[0].trail
		was, now := types[contract.Old], types[contract.New]
		c.compareReservations(was.definition, now.definition, t)
		if was.isEnum {
			c.compareEnums(types, t)
			continue
		}
		if was.messageSet != now.messageSet {
			c.add(breaksBothWays(contract.Change{
				Kind: contract.EncodingChanged, Path: t.path(), Element: was.name, Old: was.place(), New: now.place(),
				Before: fmt.Sprint(was.messageSet), After: fmt.Sprint(now.messageSet), Summary: "message_set_wire_format of " + was.name + " changed",
			}, "its extensions are encoded in another way"))
		}
		var members contract.Pair[[]member]
		for _, side := range contract.Sides {
			members[side] = append(types[side].members(), c.extensions[side][types[side].name]...)
		}
		c.compareFields(members, types, now.place(), t)
	}
	return c.changes
}

// compareGaps reports the imports that could not be read and are not the same on both sides.
func (c *comparison) compareGaps(closures contract.Pair[[]*unit]) {
	for _, side := range contract.Sides {
		for _, u := range closures[side] {
			if u.gap == nil || slices.ContainsFunc(closures[side.Other()], func(o *unit) bool {
				return o.gap != nil && (o.gap.What == u.gap.What || side == contract.Old && o.path == u.path)
			}) {
				continue
			}
			var gaps contract.Pair[*contract.Gap]
			gaps[side] = u.gap
			c.addGap(gaps[contract.Old], gaps[contract.New], u)
		}
	}
}

func (c *comparison) addGap(was, now *contract.Gap, u *unit) {
	change := contract.GapChange(was, now)
	if change.Kind == contract.Undecided {
		change.Backward.Reason, change.Forward.Reason = u.file.problems[0].Message, u.file.problems[0].Message
	}
	c.add(change)
}

func (c *comparison) compareReservations(was, now *definition, t *trail) {
	note := func(what string, user contract.Origin) {
		change := contract.Change{
			Kind: contract.ReservationDropped, Path: t.path(), Element: was.name, Before: what, Old: was.place(), New: user.Or(now.place()),
			Summary: fmt.Sprintf("%s no longer reserves %s", was.name, what),
			Forward: contract.Effect{Reason: "messages from before the reservation may still be on the topic, and would be misread"},
		}
		if user.Known() {
			change.Summary = fmt.Sprintf("%s reuses the reserved %s", was.name, what)
		}
		c.add(change)
	}
	for _, name := range was.reservedNames {
		if !slices.Contains(now.reservedNames, name) {
			note(fmt.Sprintf("name %q", name), now.userOf(func(used string, _ int64) bool { return used == name }))
		}
	}
	for _, r := range was.reservedRanges {
		if covers(now.reservedRanges, r) {
			continue
		}
		what := fmt.Sprintf("numbers %d to %d", r.first, r.last)
		if r.first == r.last {
			what = fmt.Sprintf("number %d", r.first)
		}
		note(what, now.userOf(func(_ string, number int64) bool { return r.first <= number && number <= r.last }))
	}
}

// userOf returns the place of the first field or value that passes a test, or no place.
func (d *definition) userOf(test func(name string, number int64) bool) contract.Origin {
	for _, f := range d.fields {
		if test(f.name, int64(f.number)) {
			return f.place()
		}
	}
	for _, v := range d.values {
		if test(v.name, int64(v.number)) {
			return d.file.place(v.at)
		}
	}
	return contract.Origin{}
}

// pairUp matches the elements of a message or enum: by name first, which finds the renumbered
// ones, and the rest by number, which finds the renamed ones. It calls visit with -1 for a side
// that has no match. Other names, if any, count before the number.
func pairUp[T any](
	lists contract.Pair[[]T], identify func(T) (string, int32), visit func(was, now int), otherNames ...func(T) string,
) {
	byName := func(element T) string {
		name, _ := identify(element)
		return name
	}
	byNumber := func(element T) string {
		_, number := identify(element)
		return strconv.Itoa(int(number))
	}
	old, current := lists[contract.Old], lists[contract.New]
	matches, taken := slices.Repeat([]int{-1}, len(old)), make([]bool, len(current))
	for _, same := range append(append([]func(T) string{byName}, otherNames...), byNumber) {
		var waiting map[string]int
		for i, element := range old {
			if matches[i] >= 0 {
				continue
			}
			key := same(element)
			if i < len(current) && !taken[i] && same(current[i]) == key {
				matches[i], taken[i] = i, true
				continue
			}
			if waiting == nil {
				waiting = map[string]int{}
				for j, candidate := range slices.Backward(current) {
					if !taken[j] {
						waiting[same(candidate)] = j
					}
				}
			}
			if j, found := waiting[key]; found && !taken[j] {
				matches[i], taken[j] = j, true
			}
		}
	}
	for i, j := range matches {
		visit(i, j)
	}
	for j := range current {
		if !taken[j] {
			visit(-1, j)
		}
	}
}

func breaksBothWays(change contract.Change, reason string) contract.Change {
	change.SetBothWays(contract.Breaks, reason)
	return change
}

// repackage returns a full name as it is in another package.
func repackage(name, from, to string) string {
	if rest, inside := strings.CutPrefix(name, from+"."); inside {
		return qualify(to, rest)
	}
	if from == "" {
		return qualify(to, name)
	}
	return name
}

// sameType reports whether two fields have the same type. One that neither side has goes by its name.
func (c *comparison) sameType(m contract.Pair[member]) bool {
	was, now := m[contract.Old], m[contract.New]
	switch {
	case was.typeName == "" || now.typeName == "":
		return was.kind == now.kind
	case was.unresolved() || now.unresolved():
		alike := slices.ContainsFunc(was.possibleNames(), func(name string) bool { return slices.Contains(now.possibleNames(), name) })
		return alike && (was.unresolved() == now.unresolved() || c.trustNames || absenceIsExplained(m))
	case was.isMap() && now.isMap():
		return true // their keys and values are compared as fields
	}
	moved := was.target.file.pkg == c.packages[contract.Old] && now.target.name == repackage(was.target.name, c.packages[contract.Old], c.packages[contract.New]) &&
		now.unit.resolve("", was.target.name).definition == nil
	return (was.target.name == now.target.name || moved) && was.isEnum() == now.isEnum() && was.isMap() == now.isMap()
}

// possibleNames returns the full names that a field's type may have.
func (m member) possibleNames() []string {
	names := []string{m.typeText()}
	for scope := m.scope; m.unresolved() && m.typeName[0] != '.' && scope != ""; scope = outer(scope) {
		names = append(names, qualify(scope, m.typeName))
	}
	return names
}

// absenceIsExplained reports whether a type that only one side lacks says nothing of the field: its
// file is unreadable, which is reported, or no commit can hold that file, or the base was invalid.
func absenceIsExplained(m contract.Pair[member]) bool {
	was, now := m[contract.Old], m[contract.New]
	unreadable := func(from *unit, name string) bool {
		return slices.ContainsFunc(from.visible(), func(u *unit) bool { return u != nil && u.gap != nil && u.path == name })
	}
	if now.unresolved() {
		return unreadable(now.unit, was.target.unit.path)
	}
	return unreadable(was.unit, now.target.unit.path) || now.target.unit.unversioned() || !slices.Contains(was.unit.visible(), nil)
}
