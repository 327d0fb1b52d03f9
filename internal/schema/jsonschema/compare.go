package jsonschema

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// The budgets are steps, not time, so that a verdict is the same on every run.
const (
	questionBudget   = 1_500_000
	comparisonBudget = 4_000_000
)

// comparison finds the edits between two schemas, has the solver judge each, and then asks the
// solver whether anything is left that no edit explains. That last question makes a pass a proof,
// whatever the search for edits overlooks.
type comparison struct {
	*solver
	roots   contract.Pair[*node]
	options contract.CompareOptions
	// accepts is what each side reads, and sends what it writes.
	accepts, sends contract.Pair[literal]
	budget         int
	// proving serialises the witnesses, which build terms as they go.
	proving sync.Mutex

	edits  []*edit
	listed map[editKey]bool
	queue  []visit
	sets   nodeSets
	queued map[contract.Pair[string]]bool
	walked int
}

// edit is a difference between the two schemas, before it is judged.
type edit struct {
	contract.Change
	spot *spot
	// at is the edited keyword on each side, where there is one.
	at contract.Pair[*syntax.Node]
	// asks is what each side, as a reader, demands at the spot because of what was edited.
	asks contract.Pair[literal]
	// certain edits are changes even when the solver cannot tell what they do, and visible ones
	// even when no reader rejects anything.
	certain, visible bool
	// loss is what consumers lose by a visible edit that no message can show.
	loss string
	// unknown says, for a writer, why finding nothing is no proof.
	unknown contract.Pair[string]
	// judged edits come with their verdicts.
	judged bool
	// added are the declarations of a new optional field.
	added []*node
}

type editKey struct {
	kind contract.ChangeKind
	at   contract.Pair[*syntax.Node]
	name string
}

func newComparison(roots contract.Pair[*node], options contract.CompareOptions) *comparison {
	c := &comparison{
		solver: newSolver(newTable()), roots: roots, options: options, budget: comparisonBudget,
		listed: map[editKey]bool{}, sets: nodeSets{}, queued: map[contract.Pair[string]]bool{},
	}
	w := c.newWriter(options.ContentModel != contract.Open, nil)
	for _, s := range contract.Sides {
		c.accepts[s] = c.lower(roots[s])
		c.sends[s] = c.and(c.accepts[s], w.sends(roots[s]))
	}
	if slices.Contains(roots[:], noHeaders) { // headers are an object, whether or not their schema says so
		c.sends = contract.Both(c.sends, func(l literal) literal { return c.and(l, c.types(contract.Object)) })
	}
	return c
}

// ask looks for a value that fits all the parts.
func (c *comparison) ask(parts ...literal) (literal, result) {
	allowed := min(questionBudget, c.budget)
	if allowed <= 0 {
		return nothing, gaveUp(overBudget)
	}
	c.steps = allowed
	goal := c.and(parts...)
	answer := c.solve(goal)
	c.budget -= allowed - c.steps
	return goal, answer
}

func (c *comparison) changes() []contract.Change {
	c.findEdits()
	readable := c.compareFlaws()
	var changes []contract.Change
	explained := contract.Pair[bool]{!readable, !readable}
	withheld := map[*node]bool{}
	for _, e := range c.edits {
		if !c.judge(e) {
			continue
		}
		changes = append(changes, e.Change)
		explained[contract.Old] = explained[contract.Old] || e.Backward.Verdict != contract.Safe
		if e.Kind != contract.ClosedObjectExtended {
			explained[contract.New] = explained[contract.New] || e.Forward.Verdict != contract.Safe
			continue
		}
		for _, n := range e.added { // it passes under the additive policy, so it must hide nothing else
			withheld[n] = true
		}
	}
	return append(changes, c.remainder(explained, withheld)...)
}

// effect asks whether a writer can send something that fits focus and that the other side rejects.
func (c *comparison) effect(writer contract.Side, focus literal) (contract.Effect, any) {
	goal, answer := c.ask(c.sends[writer], c.accepts[writer.Other()].not(), focus)
	switch answer.status {
	case found:
		return contract.Effect{Verdict: contract.Breaks, Prove: c.prover(writer, goal, answer.value)}, answer.value
	case undecided:
		return contract.Effect{Verdict: contract.Unknown, Reason: answer.reason}, nil
	default:
		return contract.Effect{}, nil
	}
}

// judge settles an edit's verdicts and kind, and reports whether it is a change at all.
func (c *comparison) judge(e *edit) bool {
	if e.judged {
		return true
	}
	var effects contract.Pair[contract.Effect]
	for _, writer := range contract.Sides {
		violation := e.asks[writer.Other()].not()
		if _, local := c.ask(e.asks[writer], violation); local.status != empty {
			effects[writer], _ = c.effect(writer, e.spot.lift(writer, violation))
		}
		if reason := e.unknown[writer]; reason != "" && effects[writer].Verdict == contract.Safe {
			effects[writer] = contract.Effect{Verdict: contract.Unknown, Reason: reason}
		}
	}
	e.Backward, e.Forward = effects[contract.Old], effects[contract.New]
	backward, forward := e.Backward.Verdict, e.Forward.Verdict
	switch {
	case e.added != nil && backward == contract.Breaks:
		e.Kind, e.Summary = contract.ValuesNarrowed, fmt.Sprintf("new field %s restricts a key that senders were free to use", subjectOf(e.Path))
	case e.added != nil && forward == contract.Breaks:
		e.Kind = contract.ClosedObjectExtended
		e.Forward.Reason = "readers that validate with the old schema reject it, because the object is closed"
	case max(backward, forward) == contract.Safe:
		e.Forward.Reason = e.loss
		return e.visible
	case e.Kind != contract.ValuesChanged:
	case max(backward, forward) == contract.Unknown && !e.certain:
		e.Kind = contract.Undecided
	case forward == contract.Safe:
		e.Kind = contract.ValuesNarrowed
	case backward == contract.Safe:
		e.Kind = contract.ValuesWidened
	}
	return true
}

// remainder reports the values on which the sides disagree although no edit accounts for them.
func (c *comparison) remainder(explained contract.Pair[bool], withheld map[*node]bool) []contract.Change {
	var effects contract.Pair[contract.Effect]
	var path []string
	for _, writer := range contract.Sides {
		if explained[writer] {
			continue
		}
		focus := anything
		if writer == contract.New && len(withheld) > 0 {
			focus = c.newWriter(false, withheld).sends(c.roots[writer])
		}
		var value any
		if effects[writer], value = c.effect(writer, focus); effects[writer].Verdict == contract.Breaks {
			path = c.rejectedAt(writer.Other(), value)
		}
	}
	at := contract.Both(c.roots, func(root *node) *node { return nodeAt(root, path) })
	change := contract.Change{
		Kind: contract.ValuesChanged, Path: path, Summary: subjectOf(path) + " accepts different values",
		Backward: effects[contract.Old], Forward: effects[contract.New],
	}
	switch max(change.Backward.Verdict, change.Forward.Verdict) {
	case contract.Safe:
		return nil
	case contract.Unknown:
		change.Kind, change.Summary = contract.Undecided, subjectOf(path)+" changed"
	case contract.Breaks:
	}
	places := c.firstDifference(at)
	change.Old, change.New = places[contract.Old].Place(), places[contract.New].Place()
	change.Before, change.After = stableText(at[contract.Old]), stableText(at[contract.New])
	return []contract.Change{change}
}

// nodeAt returns the declaration that is deepest along a path.
func nodeAt(n *node, path []string) *node {
	for _, step := range path {
		v := view{nodes: inPlaceNodes(n)}
		next := v.item(v.tupleLength())
		if f := v.fields().byName[step]; f != nil {
			next = f.nodes
		} else if step != contract.Element {
			break
		}
		if len(next) == 0 {
			break
		}
		n = next[0]
	}
	return n
}

// firstDifference follows two nodes down for as long as they have the same structure, and returns
// the first keywords that differ.
func (c *comparison) firstDifference(nodes contract.Pair[*node]) contract.Pair[*syntax.Node] {
	for range syntax.MaxDepth {
		nodes = contract.Both(nodes, (*node).target)
		was, now := nodes[contract.Old], nodes[contract.New]
		differs := slices.IndexFunc(now.keywords, func(k keyword) bool {
			before := was.get(k.id)
			return before == nil || was.hashKeyword(before, c.digest) != now.hashKeyword(&k, c.digest)
		})
		if differs < 0 {
			break
		}
		k := &now.keywords[differs]
		before, changed := was.get(k.id), -1
		if len(before.all()) == len(k.subs) {
			for i := range slices.Backward(k.subs) {
				if c.digest(k.subs[i]) != c.digest(before.subs[i]) {
					changed = i
				}
			}
		}
		if changed < 0 {
			return contract.Pair[*syntax.Node]{cmp.Or(before.value(), was.at), k.at}
		}
		nodes = contract.Pair[*node]{before.subs[changed], k.subs[changed]}
	}
	return contract.Both(nodes, func(n *node) *syntax.Node { return n.at })
}

// compareFlaws reports the malformed parts that only one side has. It returns whether there are
// none, which is when the two sides can be compared as wholes.
func (c *comparison) compareFlaws() bool {
	type flaw struct {
		what string
		at   contract.Origin
	}
	flaws := contract.Both(c.roots, func(root *node) (found []flaw) {
		root.reach(map[*node]bool{}, func(n *node) {
			for _, at := range n.flaws {
				found = append(found, flaw{at.Name + ": " + canonical(at.Value()), at.Place()})
			}
			if n.gap != nil && n.gap.Broken {
				found = append(found, flaw{n.gap.What, n.gap.Origin})
			}
		})
		return found
	})
	same := true
	for _, s := range contract.Sides {
		known := map[string]bool{}
		for _, f := range flaws[s.Other()] {
			known[f.what] = true
		}
		for _, f := range flaws[s] {
			if known[f.what] {
				continue
			}
			same = false
			change := contract.Change{Kind: contract.Repaired, Summary: "a faulty part of the schema was mended", Before: f.what, Old: f.at}
			if s == contract.New {
				unknown := contract.Effect{Verdict: contract.Unknown, Reason: "this part is not a valid schema; `contract-gate lint` says why"}
				change = contract.Change{Kind: contract.Undecided, Summary: "the schema has a new faulty part", After: f.what, New: f.at, Backward: unknown, Forward: unknown}
			}
			c.edits = append(c.edits, &edit{Change: change, judged: true})
		}
	}
	return same
}

// subjectOf names the value at a path in a summary.
func subjectOf(path []string) string {
	if len(path) == 0 {
		return "the schema"
	}
	return `"` + contract.FieldName(path) + `"`
}
