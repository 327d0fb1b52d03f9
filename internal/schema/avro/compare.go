package avro

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// step goes into a field, into the elements of an array or map, or into a branch of a union.
type step struct {
	field  contract.Pair[*field]
	branch contract.Pair[*avroType]
}

// spot is a place inside a message.
type spot struct {
	// way is nil at the top of the message.
	way *way
	// element is the record and field that the spot is in, which names it however it is reached.
	element string
	// at is where the type here is written.
	at contract.Pair[*syntax.Node]
}

// way is the last step to a spot. The earlier ones are shared, so that a deep step costs no more.
type way struct {
	step
	// names is what the step adds to a path.
	names  []string
	before *way
}

func (s spot) through(next step, names ...string) spot {
	s.way = &way{next, names, s.way}
	return s
}

func (s spot) steps() (steps []step) {
	for w := s.way; w != nil; w = w.before {
		steps = append(steps, w.step)
	}
	slices.Reverse(steps)
	return steps
}

func (s spot) path() (path []string) {
	for w := s.way; w != nil; w = w.before {
		path = append(path, w.names...)
	}
	slices.Reverse(path)
	return path
}

func (s spot) subject() string {
	path := s.path()
	if len(path) == 0 {
		return "the schema"
	}
	return `"` + contract.FieldName(path) + `"`
}

func (s spot) change(kind contract.ChangeKind, before, after, format string, args ...any) contract.Change {
	return contract.Change{
		Kind: kind, Path: s.path(), Element: s.element, Before: before, After: after,
		Summary: fmt.Sprintf(format, args...),
		Old:     s.at[contract.Old].Place(), New: s.at[contract.New].Place(),
	}
}

type comparison struct {
	schemas contract.Pair[*Schema]
	options contract.CompareOptions
	seen    map[contract.Pair[*avroType]]bool
	// merged is seen for the branches that only one side writes. It is nil for a side that is not judged.
	merged contract.Pair[map[contract.Pair[*avroType]]bool]
	// moves holds the changes of namespace that were reported.
	moves map[contract.Pair[string]]bool
	// noted holds the gaps that were reported.
	noted map[contract.Pair[*contract.Gap]]bool
	// queue holds the records to compare, so that each is met on its shortest path.
	queue   []func()
	changes []contract.Change
}

func compare(schemas contract.Pair[*Schema], options contract.CompareOptions) []contract.Change {
	c := &comparison{
		schemas: schemas, options: options, seen: map[contract.Pair[*avroType]]bool{}, moves: map[contract.Pair[string]]bool{},
		merged: contract.Pair[map[contract.Pair[*avroType]]bool]{{}, {}}, noted: map[contract.Pair[*contract.Gap]]bool{},
	}
	c.compareTypes(contract.Both(schemas, func(s *Schema) *avroType { return s.root }),
		spot{at: contract.Both(schemas, func(s *Schema) *syntax.Node { return s.at })})
	return c.finish()
}

func (c *comparison) finish() []contract.Change {
	for i := 0; i < len(c.queue); i++ { //nolint:intrange // comparing a record adds more
		c.queue[i]()
	}
	return c.changes
}

func (c *comparison) add(change contract.Change) { c.changes = append(c.changes, change) }

// String is part of waivers' fingerprints, so it says nothing of connect.name.
func (t *avroType) String() string {
	return t.spell(func(l logical) string {
		if l.implied {
			return ""
		}
		return l.String()
	})
}

// describe is String for a sentence.
func (t *avroType) describe() string { return t.spell(logical.describe) }

func (t *avroType) spell(meaningOf func(logical) string) string {
	meaning := meaningOf(t.logical)
	switch {
	case t.kind == unionKind && len(t.branches) == 0:
		return "an empty union"
	case t.kind == unionKind:
		names := make([]string, len(t.branches))
		for i, branch := range t.branches {
			names[i] = branch.spell(meaningOf)
		}
		return strings.Join(names, " or ")
	case t.element != nil:
		return t.kind + "<" + t.element.spell(meaningOf) + ">"
	case meaning != "":
		return meaning + " in " + t.tag()
	}
	return t.tag()
}

// knowsAs reports whether a reader's named type takes a writer's for itself.
func (t *avroType) knowsAs(writer *avroType) bool {
	return shortName(t.name) == shortName(writer.name) || slices.Contains(t.aliases, writer.name)
}

func (c *comparison) compareSameKind(types contract.Pair[*avroType], s spot) {
	was, now := types[contract.Old], types[contract.New]
	if was.name != "" {
		if c.seen[types] || was.isSameAs(now) {
			return
		}
		c.seen[types], s.element = true, was.name
		s.at = contract.Both(types, func(t *avroType) *syntax.Node { return cmp.Or(t.at.Get("name"), t.at) })
		c.compareFlaws(types, s)
	}
	switch {
	case was.name == now.name || was.anonymous:
	case was.protocol != nil && now.protocol != nil:
		c.noteMessageRename(types, s)
	default:
		c.noteRename(types, s)
	}
	if was.oneWay != now.oneWay {
		c.noteOneWay(types, s)
	}
	switch {
	case was.element != nil:
		s = s.through(step{}, contract.Element)
		s.at = contract.Both(types, func(t *avroType) *syntax.Node { return cmp.Or(t.at.Get("items"), t.at.Get("values")) })
		c.compareTypes(contract.Pair[*avroType]{was.element, now.element}, s)
	case was.kind == recordKind:
		c.queue = append(c.queue, func() { c.compareRecords(types, s) })
	case was.kind == enumKind:
		c.compareEnums(types, s)
	case was.size != now.size:
		s.at = contract.Both(types, func(t *avroType) *syntax.Node { return t.at.Get("size") })
		change := s.change(contract.FieldRetyped, fmt.Sprint(was.size), fmt.Sprint(now.size), "%s changed from %d to %d bytes", s.subject(), was.size, now.size)
		change.Backward, change.Forward = c.breaks(contract.Old, probe{spot: s}), c.breaks(contract.New, probe{spot: s})
		c.add(change)
	case was.logical.differsFrom(now.logical):
		c.noteMeaning(types, s)
	default:
		c.compareAllowedValues(types, s)
	}
}

// noteRename reports a move to another namespace once, at the outermost type that makes it.
func (c *comparison) noteRename(types contract.Pair[*avroType], s spot) {
	was, now := types[contract.Old], types[contract.New]
	move := contract.Pair[string]{namespaceOf(was.name), namespaceOf(now.name)}
	if c.moves[move] && shortName(was.name) == shortName(now.name) {
		return
	}
	c.moves[move] = true
	change := s.change(contract.TypeRenamed, was.name, now.name, "%s %s was renamed to %s", was.kind, was.name, now.name)
	change.Forward.Reason = "generated code and registry subjects go by the full name"
	for _, writer := range contract.Sides {
		if !types[writer.Other()].knowsAs(types[writer]) {
			*change.EffectOf(writer) = c.breaks(writer, probe{spot: s})
		}
	}
	c.add(change)
}

func (c *comparison) compareEnums(enums contract.Pair[*avroType], s spot) {
	was := enums[contract.Old]
	s.at = contract.Both(enums, func(t *avroType) *syntax.Node { return t.at.Get("symbols") })
	symbols := contract.Both(enums, func(t *avroType) (names []string) {
		for _, symbol := range t.symbols {
			names = append(names, symbol.Scalar())
		}
		return names
	})
	var only contract.Pair[[]string]
	at := s.at
	for _, side := range contract.Sides {
		others := map[string]bool{}
		for _, symbol := range symbols[side.Other()] {
			others[symbol] = true
		}
		for _, symbol := range slices.Backward(enums[side].symbols) {
			if !others[symbol.Text] {
				only[side], at[side] = append(only[side], symbol.Text), symbol
			}
		}
		slices.Sort(only[side])
	}
	lost, gained := strings.Join(only[contract.Old], ", "), strings.Join(only[contract.New], ", ")
	change := s.change(contract.ValuesChanged, lost, gained, "enum %s lost %s and gained %s", was.name, lost, gained)
	change.Old, change.New = at[contract.Old].Place(), at[contract.New].Place()
	switch {
	case lost == "" && gained == "":
		change.Kind, change.Summary = contract.OrderChanged, "the symbols of enum "+was.name+" were reordered"
	case gained == "":
		change.Kind, change.Summary = contract.ValuesNarrowed, fmt.Sprintf("enum %s lost the symbol %s", was.name, lost)
		change.Backward.Reason = "readers get the enum's default for it"
	case lost == "":
		change.Kind, change.Summary = contract.ValuesWidened, fmt.Sprintf("enum %s gained the symbol %s", was.name, gained)
		change.Routines = []contract.Routine{contract.EnumValueAdded}
		if was.fallback != nil {
			change.Kind, change.Routines = contract.OpenValueAdded, nil
		}
	}
	for _, writer := range contract.Sides {
		if len(only[writer]) > 0 && enums[writer.Other()].fallback == nil {
			*change.EffectOf(writer) = c.breaks(writer, probe{spot: s, symbol: only[writer][0]})
		}
	}
	if !slices.Equal(symbols[contract.Old], symbols[contract.New]) {
		c.add(change)
	}
	c.compareDefaults(contract.Both(enums, func(t *avroType) *syntax.Node { return t.fallback }), s, "enum "+was.name)
}
