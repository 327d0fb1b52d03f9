package diff

import (
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/match"
)

type kindLists = contract.Pair[[]*kind]

// unless returns a likeness by which any two kinds pair, except those that a test tells apart.
func unless(apart func(a, b *kind) bool) func(a, b *kind) float64 {
	return func(a, b *kind) float64 {
		if apart(a, b) {
			return 0
		}
		return 1
	}
}

// alike is the likeness of kinds that nothing tells apart and that resemble each other.
func alike(a, b *kind) float64 {
	if toldApart(a, b) || regroups(a, b) {
		return 0
	}
	return resemblance(a, b)
}

// regroups reports whether a plain message stands for several branches of a union at once, as one
// with a list of types does. Only the comparison of the whole schemas can judge that.
func regroups(a, b *kind) bool {
	if a.branch != nil {
		a, b = b, a
	}
	if a.branch != nil || b.branch == nil {
		return false
	}
	a.survey()
	b.survey()
	for path, values := range b.closed {
		if len(values) == 1 && len(a.closed[path]) > 1 {
			return true
		}
	}
	return false
}

// identitySteps pair the kinds of which something says that they are the same.
func identitySteps(lists kindLists) []match.Step[*kind] {
	var tags map[string]bool
	tagOf := func(k *kind) any {
		if tags == nil {
			tags = tagsOf(lists[:]...)
		}
		return match.Text(k.constants(tags))
	}
	wire := func(k *kind) string { return k.typeName() + k.constants(nil) }
	return []match.Step[*kind]{
		match.By(func(k *kind) any { return [4]any{k.digest(), k.label(), k.message.StatedName, k.message.StatedID} }),
		match.By(func(k *kind) any {
			if k.statedName() == "" {
				return nil
			}
			return [2]string{k.statedName(), wire(k)}
		}),
		match.By(func(k *kind) any { return match.Text(k.statedName()) }),
		match.By(func(k *kind) any {
			if k.branch != nil {
				return nil
			}
			return match.Text(k.message.StatedID)
		}),
		{Key: func(k *kind) any { return [2]any{k.digest(), settingsDigest(k.message)} }, Likeness: unless(namedApart)},
		{Key: func(k *kind) any { return k.digest() }, Likeness: unless(namedApart)},
		{Key: func(k *kind) any { return match.Text(k.typeName()) }, Likeness: sameWire},
		{Key: tagOf, Likeness: sameWire},
	}
}

// sameWire chooses among kinds with the same type or tag.
func sameWire(a, b *kind) float64 {
	if namedApart(a, b) {
		return 0
	}
	likeness := 1 + resemblance(a, b)
	if a.label() == b.label() {
		likeness += 2
	}
	if !wiredApart(a, b) {
		likeness += 4
	}
	return likeness
}

func settingsDigest(m *contract.Message) uint64 {
	return contract.Hash(m.ContentType.Value+m.Correlation.Expression()+m.PartitionKey.Expression()) + digestOfSettings(m.Settings)
}

func digestOfSettings(settings contract.Settings) (sum uint64) {
	for name, value := range settings {
		sum += contract.Mix(contract.Hash(name), contract.Hash(value.Value))
	}
	return sum
}

// pairVersions pairs the kinds that one document declares before and after a change. Each pair is
// compared and each kind that is left is reported, so a wrong guess can cost only the wording.
func pairVersions(lists kindLists) ([]contract.Pair[*kind], kindLists) {
	if len(lists[contract.Old]) == 1 && len(lists[contract.New]) == 1 {
		was, now := lists[contract.Old][0], lists[contract.New][0]
		if !namedApart(was, now) {
			return []contract.Pair[*kind]{{was, now}}, kindLists{}
		}
	}
	label := func(k *kind) any { return match.Text(k.label()) }
	sharesFields := func(a, b *kind) float64 { return unless(namedApart)(a, b) * float64(sharedFields(a, b)) }
	return match.Pairs(lists, append(identitySteps(lists),
		match.Step[*kind]{Key: label, Likeness: sharesFields},
		match.Step[*kind]{Likeness: alike},
		match.Step[*kind]{Key: label, Likeness: unless(namedApart)},
	)...)
}

// closest returns the kind that another is taken for among some, or nil if it is told apart from
// all. Sure is set if more speaks for it than that nothing speaks against it.
func closest(k *kind, candidates []*kind) (best *kind, sure bool) {
	most := 0.0
	for _, other := range candidates {
		score := identification(k, other)
		if score > most {
			best, most = other, score
		}
	}
	return best, most > 1
}

// identification is 0 for kinds that are told apart, 1 where nothing tells either way, and higher
// the more says that they are one.
func identification(a, b *kind) float64 {
	named := a.statedName() != "" && a.statedName() == b.statedName()
	if !named && (toldApart(a, b) || statesAnotherName(a.message, b.message) && resemblance(a, b) == 0) {
		return 0
	}
	agreements, _ := compareConstants(a, b, nil)
	score := 1 + resemblance(a, b) + 2*float64(min(agreements, 10))
	if a.typeName() != "" && a.typeName() == b.typeName() {
		score += 32
	}
	if a.digest() == b.digest() {
		score += 64
	}
	if named {
		score += 128
	}
	return score
}

func kindsWhere(kinds []*kind, wanted func(*kind) bool) []*kind {
	return slices.DeleteFunc(slices.Clone(kinds), func(k *kind) bool { return !wanted(k) })
}

func isSent(k *kind) bool     { return k.sent != nil }
func isReceived(k *kind) bool { return k.received != nil }

// isIdentified reports whether more than their fields says that two kinds are one. A constant does
// only if it is among the tags, and one of the two has no field of its own.
func isIdentified(a, b *kind, tags map[string]bool) bool {
	named := a.statedName() != "" && a.statedName() == b.statedName()
	typed := a.typeName() != "" && a.typeName() == b.typeName()
	agreements, _ := compareConstants(a, b, tags)
	tagged := agreements > 0 && sharedFields(a, b) == min(len(a.fields), len(b.fields))
	return named || typed || tagged || a.digest() == b.digest()
}

// isVariant reports whether a branch of a union has nothing of its own beside a kind: no tag and no
// field. It then only lets that kind's messages take another form.
func isVariant(branch, of *kind) bool {
	return branch.branch != nil && !wiredApart(branch, of) && sharedFields(branch, of) == len(branch.fields)
}
