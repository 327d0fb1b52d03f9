package diff

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/match"
)

// arrivals leaves out the definitions that the base's version of their file has too. Nothing can
// have moved to those.
func arrivals(was *contract.File, definitions []definition) []definition {
	had := map[[2]string]bool{}
	for _, each := range definitionsIn(was) {
		had[[2]string{each.Name, each.ID}] = true
	}
	return slices.DeleteFunc(definitions, func(now definition) bool { return had[[2]string{now.Name, now.ID}] })
}

// pairMoved follows the definitions that have left their places, first among the contracts of head,
// and then among whatever else its documents hold or refer to.
func (f *fileAccount) pairMoved() {
	f.lone[contract.Old] = slices.DeleteFunc(f.lone[contract.Old], func(was definition) bool {
		// The top of a library describes nothing, and the topics that carried a schema answer for it.
		answered := was.Name == "" && isLibrary(was.file) || f.usage(contract.Old).carries(was)
		if answered {
			f.keep(f.contextOf(was))
		}
		return answered
	})
	pairs, left := match.Pairs(f.lone, f.moveSteps()...)
	f.take(pairs)
	f.lone = left
	if len(left[contract.Old]) == 0 || f.head.Referenced == nil {
		return
	}
	var elsewhere []definition
	for _, file := range f.head.Referenced() {
		if was := f.base.Open(file.Key); was == nil || was.Source != file.Source {
			elsewhere = append(elsewhere, arrivals(was, definitionsIn(file))...)
		}
	}
	pairs, left = match.Pairs(contract.Pair[[]definition]{left[contract.Old], elsewhere}, f.moveSteps()...)
	f.take(pairs)
	f.lone[contract.Old] = left[contract.Old]
}

func (f *fileAccount) moveSteps() []match.Step[definition] {
	kinds := map[*contract.Definition]*kind{}
	kindOf := func(e definition) *kind {
		if kinds[e.Definition] == nil {
			kinds[e.Definition] = e.asKind()
		}
		return kinds[e.Definition]
	}
	content := func(e definition) any { return [2]any{e.noun(), kindOf(e).digest()} }
	noun := func(e definition) any { return e.noun() }
	title := func(e definition) any {
		if e.Schema == nil {
			return nil
		}
		return match.Text(e.Schema.Shape().Name)
	}
	givesWay := f.givingWay()
	resembles := func(was, now definition) float64 {
		if isUnread(was.Schema) || isUnread(now.Schema) {
			return 1
		}
		if givesWay(was, now) || isAnotherType(was, now) {
			return 0
		}
		return resemblance(kindOf(was), kindOf(now))
	}
	// With nothing else to go by, a schema must have a like name and all that the other had.
	extends := func(was, now definition) float64 {
		if !isNamedAlike(was, now) || givesWay(was, now) || isAnotherType(was, now) {
			return 0
		}
		a, b := kindOf(was), kindOf(now)
		if shared := sharedFields(a, b); shared == 0 || shared < len(a.fields) || wiredApart(a, b) || callsItselfOtherwise(was, now) {
			return 0
		}
		return resemblance(a, b)
	}
	pathOf := definition.label
	return slices.Concat(
		match.Nearest(match.By(func(e definition) any { return [2]any{byID(e), content(e)} }), pathOf, 0),
		match.Nearest(match.By(f.byLastingID(givesWay)), pathOf, 0),
		match.Nearest(match.By(content), pathOf, 0),
		match.Nearest(match.Step[definition]{Key: noun, Likeness: resembles}, pathOf, 1),
		[]match.Step[definition]{{Key: title, Likeness: resembles}, {Key: noun, Likeness: extends}},
	)
}

// callsItselfOtherwise reports whether two schemas state different titles, or two whole files
// different IDs.
func callsItselfOtherwise(a, b definition) bool {
	differ := func(x, y string) bool { return x != "" && y != "" && x != y }
	titled := a.Schema != nil && b.Schema != nil && differ(a.Schema.Shape().Name, b.Schema.Shape().Name)
	return titled || a.Name == "" && b.Name == "" && differ(a.ID, b.ID)
}

// isNamedAlike reports whether one definition's name holds the other's, as order-created does order.
func isNamedAlike(a, b definition) bool {
	x, y := a.stem(), b.stem()
	return strings.Contains(x, y) || strings.Contains(y, x)
}

var withoutJoins = strings.NewReplacer("-", "", "_", "")

// stem returns a definition's name, or its file's, however its words are joined.
func (e definition) stem() string {
	name := path.Base(cmp.Or(e.Name, e.file.Key))
	if e.Name == "" {
		name = strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), ".schema")
	}
	return withoutJoins.Replace(strings.ToLower(name))
}
