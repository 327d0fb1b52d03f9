package jsonschema

import (
	"fmt"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// annotationSearch finds the changed defaults and encodings under unions and conditions. No
// validator sees them, so the remainder cannot catch those that the walk misses where it fails to
// pair two branches. This search pairs none: at each place in a message, it asks the solver for a
// message that the two sides annotate differently.
type annotationSearch struct {
	*comparison
	levels []*level
	// seen holds the visits by the branches that led to them.
	seen    map[string]visits
	serials map[*node]int
	// reported are the changes that are known, and lone the fields that were added or removed.
	reported map[likeness]bool
	lone     map[*syntax.Node]bool
}

// level is one place in a message, with the schemas that may describe it on each side.
type level struct {
	spot  *spot
	roots contract.Pair[[]*layer]
	// start is the spot of whose value the guards speak, and valid holds where the old side
	// sends that and the new side accepts it.
	start *spot
	valid solver.Formula
}

func (l *level) lift(statement solver.Formula) solver.Formula {
	return l.spot.liftTo(l.start, statement)
}

// searchAnnotations starts at each spot that the walk has left to it.
func (c *comparison) searchAnnotations() {
	if len(c.reshaped) == 0 {
		return
	}
	a := annotationSearch{
		comparison: c, seen: map[string]visits{}, serials: map[*node]int{},
		reported: map[likeness]bool{}, lone: map[*syntax.Node]bool{},
	}
	a.learnEdits()
	c.budget = comparisonBudget
	for _, v := range c.queue {
		if c.reshaped[v.spot] && c.diverted(v.spot) {
			delete(c.reshaped, v.spot)
		}
	}
	for _, v := range c.queue {
		if c.reshaped[v.spot] {
			roots := contract.Both(v.roots, func(roots []*node) []*layer {
				return []*layer{{roots: roots, guard: everywhere}}
			})
			a.descend(&level{}, roots, v.spot)
		}
	}
	for i := 0; i < len(a.levels) && c.takeStep(); i++ { // a level adds those inside it
		a.search(a.levels[i])
	}
}

func (a *annotationSearch) learnEdits() {
	fieldKinds := []contract.ChangeKind{contract.FieldRemoved, contract.FieldRenamed, contract.RequiredFieldAdded}
	for _, e := range a.edits {
		a.reported[byPath(&e.Change)] = true
		if e.added != nil || slices.Contains(fieldKinds, e.Kind) {
			a.lone[e.at[contract.Old]], a.lone[e.at[contract.New]] = true, true
		}
	}
}

// ask gives each question its own share of the budget, as each edit gets.
func (a *annotationSearch) ask(parts ...solver.Formula) solver.Result {
	a.budget = max(a.budget, 0) + editBudget
	_, answer := a.comparison.ask(parts...)
	return answer
}

func (a *annotationSearch) possible(parts ...solver.Formula) bool {
	return a.ask(parts...).Status != solver.Empty
}

// mayDiffer reports whether both sides describe a value, in more than one way, and may annotate it.
func (a *annotationSearch) mayDiffer(roots contract.Pair[[]*layer]) bool {
	if len(roots[contract.Old]) == 0 || len(roots[contract.New]) == 0 {
		return false
	}
	unchanged := func(was, now *layer) bool {
		return was.guard == now.guard && a.alike(contract.Pair[[]*node]{was.roots, now.roots})
	}
	if slices.EqualFunc(roots[contract.Old], roots[contract.New], unchanged) {
		return false
	}
	all := slices.Concat(roots[:]...)
	differs := func(l *layer) bool { return !a.alike(contract.Pair[[]*node]{all[0].roots, l.roots}) }
	annotated := func(l *layer) bool { return slices.ContainsFunc(l.roots, (*node).mayBeAnnotated) }
	return slices.ContainsFunc(all, annotated) && slices.ContainsFunc(all, differs)
}

// descend adds a level inside another, unless it can hold nothing new.
func (a *annotationSearch) descend(outer *level, roots contract.Pair[[]*layer], s *spot) {
	if !a.mayDiffer(roots) {
		return
	}
	roots = a.meeting(contract.Both(roots, a.yieldLone))
	if !a.mayDiffer(roots) {
		return
	}
	l := &level{spot: s, start: outer.start, valid: outer.valid}
	for _, side := range contract.Sides {
		l.roots[side] = a.joinEqual(roots[side])
		for _, root := range l.roots[side] {
			root.view = viewOf(root.roots...)
		}
	}
	// With one layer on each side, the way here no longer matters. Forgetting it ends recursions.
	if len(l.roots[contract.Old]) == 1 && len(l.roots[contract.New]) == 1 {
		was, now := l.roots[contract.Old][0], l.roots[contract.New][0]
		*was = layer{roots: was.roots, view: was.view, guard: everywhere}
		*now = layer{roots: now.roots, view: now.view, guard: everywhere}
		l.start, l.valid = s, a.And(a.whole(was.view), a.writer.sends(was.roots...), a.whole(now.view))
	}
	if a.isNew(l) {
		a.levels = append(a.levels, l)
	}
}

// meeting drops the layers that apply to no message which the other side describes here, such as
// those of a branch that was added or removed.
func (a *annotationSearch) meeting(roots contract.Pair[[]*layer]) (kept contract.Pair[[]*layer]) {
	for _, side := range contract.Sides {
		others := roots[side.Other()]
		same := map[solver.Formula]bool{}
		for _, l := range others {
			same[l.guard[rough]] = true
		}
		kept[side] = where(roots[side], func(l *layer) bool {
			return same[l.guard[rough]] || a.possible(l.guard[rough], a.inAny(others, rough))
		})
	}
	return kept
}

// yieldLone lets a field that was added or removed speak only where no other declaration does.
// That edit is reported already, and it changes nothing for a branch that merely overlaps.
func (a *annotationSearch) yieldLone(layers []*layer) []*layer {
	isLone := func(l *layer) bool { return len(l.roots) > 0 && a.lone[l.roots[0].at] }
	if !slices.ContainsFunc(layers, isLone) {
		return layers
	}
	elsewhere := a.inAny(slices.DeleteFunc(slices.Clone(layers), isLone), exact)
	for _, l := range layers {
		if isLone(l) {
			alone := a.And(l.guard[exact], elsewhere.Not())
			l.guard = guard{alone, alone}
		}
	}
	return layers
}

// isNew tells levels apart by their schemas and by the first and last branches that lead to each.
// Guards would not do, because they grow with every round of a recursion.
func (a *annotationSearch) isNew(l *level) bool {
	var nodes contract.Pair[[]*node]
	var key []byte
	for _, side := range contract.Sides {
		for _, root := range l.roots[side] {
			nodes[side] = append(nodes[side], root.roots...)
			key = fmt.Append(key, side, a.sets.key(root.roots), a.numbers(root.first), a.numbers(root.last))
		}
	}
	if a.seen[string(key)] == nil {
		a.seen[string(key)] = visits{}
	}
	return a.firstVisit(a.seen[string(key)], nodes, l.spot)
}

func (a *annotationSearch) numbers(branches []*node) []int {
	numbers := make([]int, len(branches))
	for i, n := range branches {
		if a.serials[n] == 0 {
			a.serials[n] = len(a.serials) + 1
		}
		numbers[i] = a.serials[n]
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func (a *annotationSearch) search(l *level) {
	layers := contract.Both(l.roots, func(roots []*layer) []*layer { return a.withBranches(roots, l.lift) })
	views := contract.Both(layers, func(all []*layer) view {
		var nodes []*node
		for _, each := range all {
			nodes = append(nodes, each.view.nodes...)
		}
		return view{nodes: distinct(nodes)}
	})
	l.spot.setViews(views)
	a.compareAsides(views, l.spot)
	for _, id := range searchedAnnotations {
		if views[contract.Old].first(id) != nil || views[contract.New].first(id) != nil {
			a.newAnnotationQuestion(l, layers, id).noteChanges()
		}
	}

	names, was := fieldLayers(layers[contract.Old])
	_, now := fieldLayers(layers[contract.New])
	for _, name := range names {
		a.descend(l, contract.Pair[[]*layer]{was[name], now[name]}, a.atField(l.spot, name))
	}
	both := view{nodes: slices.Concat(views[contract.Old].nodes, views[contract.New].nodes)}
	if both.first(kwItems, kwPrefixItems, kwUnevaluatedItems) != nil {
		for i := range both.tupleLength() + 1 {
			items := contract.Both(layers, func(all []*layer) []*layer { return itemLayers(all, i) })
			a.descend(l, items, a.atItem(l.spot, i))
		}
	}
	for _, key := range a.entryKeys(both) {
		entries := contract.Both(layers, func(all []*layer) []*layer { return entryLayers(all, key) })
		a.descend(l, entries, a.atEntry(l.spot, key))
	}
}

// entryKeys returns a key for each key pattern of a view, and one that it does not declare at all.
func (a *annotationSearch) entryKeys(v view) (keys []string) {
	entries := v.subs(kwPatternProperties, kwAdditionalProperties, kwUnevaluatedProperties)
	if !slices.ContainsFunc(entries, (*node).mayBeAnnotated) {
		return nil
	}
	unnamed := a.Names(declaredNames(v, v.fields())).Not()
	conditions := []solver.Formula{a.declaredKeys(v.nodes...).Not()}
	for _, sub := range v.subs(kwPatternProperties) {
		conditions = append(conditions, a.Matches(sub.name()))
	}
	for _, condition := range conditions {
		key, found := a.ask(a.Types(contract.String), unnamed, condition).Value.(string)
		if found && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}
