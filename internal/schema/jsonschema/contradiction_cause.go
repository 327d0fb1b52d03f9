package jsonschema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/suggest"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// cause is why nothing fits a schema.
type cause struct {
	at         *syntax.Node
	text, help string
	// closure is the keyword that closes an object to a field that it requires, if that is the cause.
	closure *keyword
	// inBranch is set when that is the cause for one branch of a union, whose others fail too.
	inBranch bool
}

// explain finds the cause for a view that is known to accept nothing.
func (p *emptinessProof) explain(v view, path []string) cause {
	conflict := p.conflict(nil, p.suspects(p.demandsOf(v)))
	if len(conflict) == 0 || p.budget <= 0 {
		return cause{at: v.at(), text: "its keywords contradict each other", help: "correct or remove one of them"}
	}
	// Beside other keywords, the type only says which values those are about.
	rest := slices.DeleteFunc(slices.Clone(conflict), func(d demand) bool { return d.id == kwType })
	for _, explain := range []func(view, []demand, []string) *cause{p.requiredField, p.requiredItem, p.unusableUnion} {
		found := explain(v, rest, path)
		if found != nil {
			return *found
		}
	}
	if len(rest) > 1 {
		conflict = rest
	}
	return clash(conflict, path)
}

// clash names the keywords that cannot all hold, and stands at the last.
func clash(conflict []demand, path []string) cause {
	const most = 6
	var texts []string
	for _, d := range conflict[:min(len(conflict), most)] {
		texts = append(texts, d.describe())
	}
	if len(conflict) > most {
		texts = append(texts, fmt.Sprintf("%d more", len(conflict)-most))
	}
	subject := "value"
	if len(path) > 0 {
		subject = "value of " + subjectOf(path)
	}
	last := conflict[len(conflict)-1]
	return cause{
		at:   cmp.Or(last.member, last.at),
		text: fmt.Sprintf("no %s fits %s", subject, strings.Join(texts, " and ")),
		help: "correct or remove what is not meant",
	}
}

func (d demand) isUnion() bool { return d.id == kwAnyOf || d.id == kwOneOf }

func (d demand) describe() string {
	switch {
	case d.id == kwRequired:
		return fmt.Sprintf("required %q", d.member.Text)
	case d.member != nil:
		return fmt.Sprintf("the schema of %q", d.member.Name)
	case len(d.subs) > 0 && !d.at.Is(syntax.Bool):
		return "the " + d.at.Name + " rule"
	}
	return d.at.Name + " " + abridged(shown(d.keyword))
}

// requiredField explains a conflict between one required name and the schemas that its value must fit.
func (p *emptinessProof) requiredField(v view, conflict []demand, path []string) *cause {
	i := slices.IndexFunc(conflict, func(d demand) bool { return d.id == kwRequired })
	if i < 0 {
		return nil
	}
	required := conflict[i].member
	path = append(slices.Clip(path), required.Text)
	var schemas []*node
	for _, d := range slices.Delete(slices.Clone(conflict), i, i+1) {
		switch d.id {
		case kwProperties:
			at := slices.IndexFunc(d.subs, func(sub *node) bool { return sub.at == d.member })
			schemas = append(schemas, d.subs[at])
		case kwAdditionalProperties, kwUnevaluatedProperties:
			if len(conflict) == 2 && refusesOnPurpose(viewOf(d.sub())) {
				return closedOut(v, d, required, path)
			}
			schemas = append(schemas, d.sub())
		default:
			return nil
		}
	}
	return p.inside(schemas, required, path)
}

// closedOut is for a required field that a closed object does not declare.
func closedOut(v view, closing demand, required *syntax.Node, path []string) *cause {
	if len(v.fields().byName[required.Text].nodes) == 0 {
		declared := closing.owner.get(kwProperties).value().Names()
		question := suggest.DidYouMean(required.Text, declared)
		return &cause{
			at: required, closure: closing.keyword,
			text: fmt.Sprintf("%s is required and not declared, so %s forbids it", subjectOf(path), closing.at.Name),
			help: cmp.Or(question, "declare it under properties, or stop requiring it"),
		}
	}
	return &cause{
		at: closing.at, closure: closing.keyword,
		text: fmt.Sprintf("%s is required, and this %s forbids it, since it sees only the fields of its own schema",
			subjectOf(path), closing.at.Name),
		help: "leave the parts open and close the whole with unevaluatedProperties, or declare the field here too",
	}
}

func (p *emptinessProof) requiredItem(v view, conflict []demand, path []string) *cause {
	i := slices.IndexFunc(conflict, func(d demand) bool { return d.id == kwMinItems })
	if i < 0 || !all(conflict, func(d demand) bool { return d.id == kwMinItems || d.id == kwItems }) {
		return nil
	}
	return p.inside(v.item(0), conflict[i].at, append(slices.Clip(path), contract.Element))
}

// inside explains the schemas of a member that must be there. It returns nil if a value fits them.
func (p *emptinessProof) inside(schemas []*node, demanded *syntax.Node, path []string) *cause {
	v, key := viewOf(schemas...), p.sets.key(schemas)
	switch {
	case refusesOnPurpose(v):
		text := subjectOf(path) + " is both required and forbidden"
		return &cause{at: demanded, text: text, help: "allow it, or stop requiring it"}
	case !p.isEmpty(p.lowerAll(schemas)...):
		return nil
	case p.explaining[key]:
		text := subjectOf(path) + " is required inside itself, so a message would never end"
		return &cause{at: demanded, text: text, help: "make it optional or nullable"}
	}
	p.explaining[key] = true
	return new(p.explain(v, path))
}

// unusableUnion explains a union of which no branch can be taken, or none alone.
func (p *emptinessProof) unusableUnion(v view, conflict []demand, path []string) *cause {
	unions := slices.DeleteFunc(slices.Clone(conflict), func(d demand) bool { return !d.isUnion() })
	if len(unions) != 1 {
		return nil
	}
	union := unions[0]
	around := formulasOf(slices.DeleteFunc(p.demandsOf(v), demand.isUnion))
	if !p.isEmpty(append(around, p.Or(p.lowerBranches(union.subs)...))...) {
		return &cause{
			at:   union.at,
			text: fmt.Sprintf("whatever fits one branch of the oneOf of %s fits another too", subjectOf(path)),
			help: "use anyOf, or tell the branches apart by a required field with a const",
		}
	}
	i := slices.IndexFunc(union.subs, func(branch *node) bool { return !refusesOnPurpose(viewOf(branch)) })
	if i < 0 {
		return nil
	}
	why := p.explain(v.with(union.subs[i]), path)
	why.inBranch = why.inBranch || len(union.subs) > 1
	return &why
}
