package jsonschema

import (
	"fmt"
	"slices"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// The budgets are steps, not time, so that a verdict is the same on every run.
const (
	questionBudget   = 1_500_000
	comparisonBudget = 4_000_000
	// editBudget is added for each edit, so that many easy questions do not starve the last.
	editBudget = 20_000
)

// comparison finds the edits between two schemas, has the solver judge each, and then asks the
// solver whether anything is left that no edit explains. That last question makes a pass a proof,
// whatever the search for edits overlooks.
type comparison struct {
	*lowerer
	solver  *solver.Solver
	roots   contract.Pair[*node]
	options contract.CompareOptions
	// accepts is what each side reads, and sends what it writes.
	accepts, sends contract.Pair[solver.Formula]
	writer         *writer
	budget         int
	// proving serialises the witnesses, which build formulas as they go.
	proving sync.Mutex

	edits       []*edit
	undoings    []undoing
	listed      arrivals[editKey]
	queue       []visit
	sets        nodeSets
	queued      visits
	walked      int
	unionVisits map[contract.Pair[*keyword]]int
	links       map[*spot]*links
	// documents returns the files of each side, in which definitions are looked up.
	documents func() contract.Pair[map[string]*syntax.Node]
	// annotated reports whether either side has a default or an encoding.
	annotated func() bool
	// reshaped are the spots at which the walk cannot vouch for those.
	reshaped map[*spot]bool
	// cutShort is set when the search for edits had to stop.
	cutShort bool

	// insets wait for comparisons of their own. Those are nested, start at a path, and share insetsSeen.
	insets     []inset
	insetsSeen map[string]bool
	nested     bool
	path       []string
}

// edit is a difference between the two schemas, before it is judged.
type edit struct {
	contract.Change
	spot *spot
	// at is the edited keyword on each side, where there is one.
	at contract.Pair[*syntax.Node]
	// cause is set where those keywords are unchanged, and others beside them were edited.
	cause contract.Pair[*syntax.Node]
	// fork is set when the same keywords are another edit too, by way of another use.
	fork *fork
	// asks is what each side, as a reader, demands at the spot because of what was edited.
	asks contract.Pair[solver.Formula]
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
	formulas := newLowerer()
	c := &comparison{
		lowerer: formulas, solver: solver.New(formulas.Table), roots: roots, options: options, budget: comparisonBudget,
		listed: arrivals[editKey]{}, sets: nodeSets{}, queued: visits{}, links: map[*spot]*links{},
		reshaped: map[*spot]bool{}, insetsSeen: map[string]bool{},
		annotated: sync.OnceValue(func() bool { return slices.ContainsFunc(roots[:], hasAnnotations) }),
		documents: sync.OnceValue(func() contract.Pair[map[string]*syntax.Node] {
			return contract.Both(roots, documentsOf)
		}),
	}
	c.writer = c.newWriter(options.ContentModel != contract.Open, nil)
	headers := options.Headers || slices.Contains(roots[:], noHeaders)
	for _, s := range contract.Sides {
		declaring := roots[s]
		c.accepts[s] = c.lower(roots[s])
		if headers { // they are an object, whether or not their schema says so
			c.accepts[s] = c.And(c.accepts[s], c.Types(contract.Object))
			if c.accepts[s] == c.Types(contract.Object) && !mayDescribeMembers(declaring) {
				declaring = noHeaders
			}
		}
		c.sends[s] = c.And(c.accepts[s], c.writer.sends(declaring))
	}
	return c
}

// ask looks for a value that fits all the parts.
func (c *comparison) ask(parts ...solver.Formula) (solver.Formula, solver.Result) {
	goal := c.And(parts...)
	answer, spent := c.solver.Solve(goal, min(questionBudget, c.budget))
	c.budget -= spent
	return goal, answer
}

// possible reports whether a value that fits all the parts cannot be ruled out.
func (c *comparison) possible(parts ...solver.Formula) bool {
	_, answer := c.ask(parts...)
	return answer.Status != solver.Empty
}

func (c *comparison) changes() []contract.Change {
	c.findEdits()
	readable := c.compareFlaws()
	var changed []*edit
	explained := contract.Pair[bool]{!readable, !readable}
	withheld := map[*node]bool{}
	for _, e := range c.edits {
		c.budget += editBudget
		if !c.judge(e) {
			continue
		}
		changed = append(changed, e)
		e.settleRoutines()
		if c.mayPass(e) {
			continue
		}
		explained[contract.Old] = explained[contract.Old] || e.Backward.Verdict != contract.Safe
		if e.Kind != contract.ClosedObjectExtended {
			explained[contract.New] = explained[contract.New] || e.Forward.Verdict != contract.Safe
			continue
		}
		for _, n := range e.added { // it passes under the additive policy, so it must hide nothing else
			withheld[n] = true
		}
	}
	unexplained := c.remainder(explained, withheld)
	// These edits come with their verdicts, and explain no value that a validator rejects.
	judged := len(c.edits)
	c.searchAnnotations()
	inner := c.insetChanges()
	c.noteUnsearched()
	changed = append(changed, c.edits[judged:]...)
	c.keepApart(changed)
	var changes []contract.Change
	for _, e := range changed {
		changes = append(changes, e.Change)
	}
	return withNew(append(changes, unexplained...), inner)
}

// effect asks whether the other side rejects any of some messages of a writer.
func (c *comparison) effect(writer contract.Side, messages ...solver.Formula) (contract.Effect, any) {
	goal, answer := c.ask(append(messages, c.accepts[writer.Other()].Not())...)
	switch answer.Status {
	case solver.Found:
		return contract.Effect{Verdict: contract.Breaks, Prove: c.prover(writer, goal, answer.Value)}, answer.Value
	case solver.Undecided:
		return contract.Effect{Verdict: contract.Unknown, Reason: answer.Reason}, nil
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
		effects[writer] = c.effectOfEdit(e, writer)
		if reason := e.unknown[writer]; reason != "" && effects[writer].Verdict == contract.Safe {
			effects[writer] = contract.Effect{Verdict: contract.Unknown, Reason: reason}
		}
	}
	e.Backward, e.Forward = effects[contract.Old], effects[contract.New]
	backward, forward := e.Backward.Verdict, e.Forward.Verdict
	switch {
	case e.added != nil && backward == contract.Breaks:
		e.Kind = contract.ValuesNarrowed
		e.Summary = fmt.Sprintf("new field %s restricts a key that senders were free to use", subjectOf(e.Path))
	case e.added != nil && forward == contract.Breaks:
		e.Kind = contract.ClosedObjectExtended
		e.Forward.Reason = "readers that validate with the old schema reject it, because the object is closed"
	case max(backward, forward) == contract.Safe:
		e.Forward.Reason = e.loss
		return e.visible || c.altersAlternative(e) || c.altersUnusable(e)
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

func (c *comparison) effectOfEdit(e *edit, writer contract.Side) (effect contract.Effect) {
	violation := e.asks[writer.Other()].Not()
	if !c.possible(e.asks[writer], violation) {
		return effect
	}
	focus := e.spot.lift(writer, violation)
	effect, _ = c.effect(writer, c.sends[writer], focus)
	// Where every declared message fits two branches of a oneOf, none is valid, and that proves nothing.
	passesInBranch := effect.Verdict == contract.Safe && e.added == nil && e.spot.alternative != nil
	if passesInBranch && !c.possible(c.sends[writer], e.spot.lift(writer, solver.Anything)) {
		effect, _ = c.effect(writer, c.accepts[writer], focus)
	}
	return effect
}

// subjectOf names the value at a path in a summary.
func subjectOf(path []string) string {
	if len(path) == 0 {
		return "the schema"
	}
	return `"` + contract.FieldName(path) + `"`
}
