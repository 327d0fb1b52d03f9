package jsonschema

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// screen spares the solver the schemas that plainly accept something, which is nearly all. It looks
// only at what a value must have, so the optional fields cost nothing.
type screen struct{ steps int }

const (
	screenSteps = 100_000
	screenDepth = 32
)

// mayAcceptNothing is false for a schema that some value fits, or for which the solver cannot tell.
func mayAcceptNothing(root *node) bool {
	s := screen{screenSteps}
	return !s.passes(viewOf(root), 0)
}

// solvedViews remembers by their hashes whether schemas accept something. Contracts repeat them a lot.
var solvedViews parallel.Memo[uint64, bool]

func (s *screen) passes(v view, depth int) bool {
	s.steps -= 1 + len(v.nodes)
	if s.steps < 0 || depth > screenDepth {
		return false
	}
	if s.isPlain(v, depth) {
		return true
	}
	// The whole is left to the proof, and so is what has no hash.
	if depth == 0 || slices.ContainsFunc(v.nodes, func(n *node) bool { return n.cyclic }) {
		return false
	}
	var key uint64
	for _, n := range v.nodes {
		key = contract.Mix(key, n.hash)
	}
	return solvedViews.Get(key, func() bool {
		p := newEmptinessProof()
		return !p.isEmpty(p.lowerAll(v.nodes)...)
	})
}

// keywordSet has one bit for each keywordID.
type keywordSet uint64

func setOf(ids ...keywordID) (set keywordSet) {
	for _, id := range ids {
		set |= 1 << id
	}
	return set
}

var (
	unionKeywords  = setOf(kwAnyOf, kwOneOf)
	listKeywords   = setOf(kwEnum, kwConst)
	numberKeywords = setOf(kwMinimum, kwExclusiveMinimum, kwMaximum, kwExclusiveMaximum, kwMultipleOf, kwFormat)
	stringKeywords = setOf(kwMinLength, kwMaxLength, kwPattern, kwFormat)
	// These keywords can each keep a value that is as small as possible from fitting.
	logicKeywords  = setOf(kwNot, kwIf)
	arrayKeywords  = setOf(kwMinItems, kwContains)
	objectKeywords = setOf(
		kwMinProperties, kwMaxProperties, kwPropertyNames, kwPatternProperties, kwUnevaluatedProperties, kwDependencies,
	)
)

// isPlain reports whether the view leaves one of its types so free that a value of it is sure to fit.
func (s *screen) isPlain(v view, depth int) bool {
	types := typesStatedBy(v.nodes)
	var has, repeated keywordSet
	for i, n := range v.nodes {
		for _, k := range n.keywords {
			if i >= v.settled || setOf(k.id)&unionKeywords == 0 {
				has, repeated = has|setOf(k.id), repeated|has&setOf(k.id)
			}
		}
	}
	switch {
	case has&logicKeywords != 0 || repeated&(unionKeywords|listKeywords) != 0 || has&unionKeywords == unionKeywords:
		return false
	case has&unionKeywords != 0:
		return s.takesABranch(v, depth)
	case has&listKeywords != 0:
		onlyListed := has&listKeywords != listKeywords && has&(numberKeywords|stringKeywords) == 0
		return onlyListed && listsScalarOf(v.first(kwConst, kwEnum), types)
	case types&(contract.Null|contract.Boolean) != 0,
		types&contract.String != 0 && has&stringKeywords&^setOf(kwMaxLength) == 0,
		types&contract.Integer != 0 && has&numberKeywords == 0,
		types&contract.Array != 0 && has&arrayKeywords == 0:
		return true
	}
	return types&contract.Object != 0 && has&objectKeywords == 0 && s.requiredPass(v, depth)
}

func listsScalarOf(list *keyword, types contract.Types) bool {
	for _, at := range list.listed() {
		value := at.Value()
		if isScalar(value) && solver.TypeOf(value)&types != 0 {
			return true
		}
	}
	return false
}

// takesABranch reports whether some value fits a branch of the view's one union, and no other of a oneOf.
func (s *screen) takesABranch(v view, depth int) bool {
	union := v.unsettled(kwAnyOf, kwOneOf)[0]
	if union.id == kwOneOf && !areApart(v, union.subs) {
		return false
	}
	return slices.ContainsFunc(union.subs, func(branch *node) bool {
		taken := v.with(branch)
		s.steps -= len(taken.nodes)
		return s.steps >= 0 && depth < screenDepth && s.isPlain(taken, depth+1)
	})
}

// areApart reports whether types or a required tag keep every value from fitting two branches.
func areApart(around view, branches []*node) bool {
	var seen, shared contract.Types
	for _, branch := range branches {
		types := viewOf(branch).types()
		seen, shared = seen|types, shared|seen&types
	}
	if shared == 0 {
		return true
	}
	tag, tagged := commonTag(branches)
	return tagged && !slices.ContainsFunc(branches, func(branch *node) bool {
		v := around.with(branch)
		return typesStatedBy(v.nodes) != contract.Object || !v.requires(tag)
	})
}

// requiredPass reports whether each required field can have a value.
func (s *screen) requiredPass(v view, depth int) bool {
	schemas := map[string][]*node{}
	required := v.keywords(kwRequired)
	for _, k := range required {
		for _, name := range k.at.Items {
			schemas[name.Text] = nil
		}
	}
	for _, n := range v.nodes {
		properties, rest := n.get(kwProperties), n.get(kwAdditionalProperties).sub()
		for _, sub := range properties.all() {
			known, isRequired := schemas[sub.name()]
			if isRequired {
				schemas[sub.name()] = append(known, sub)
			}
		}
		if rest == nil {
			continue
		}
		for name, known := range schemas {
			if properties.value().Get(name) == nil {
				schemas[name] = append(known, rest)
			}
		}
	}
	for _, k := range required {
		for _, name := range k.at.Items {
			if !s.passes(viewOf(schemas[name.Text]...), depth+1) {
				return false
			}
		}
	}
	return true
}
