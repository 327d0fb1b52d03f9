package jsonschema

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// export writes a schema out again for the validator libraries. It copies the keywords as they
// were written, owing nothing to the solver's search, and leaves no reference that could lead to a
// disk or a network.
type export struct {
	// checked, if set, is what the one value to be checked holds. Other properties and enum values
	// cannot matter, and leaving them out keeps the libraries' compile time small.
	checked *contents
	// reference returns the $ref of the nth part.
	reference func(n int) string
	// forGo asks for patterns in the notation of Go's engine.
	forGo   bool
	parts   []*node
	numbers map[*node]int
	// intricate is set when the schema has something that only the first library can be trusted with.
	intricate bool
	// constants, if set, lets a union of constants be written as an enum, which the libraries compile
	// and run far faster. Folded then has the branches that are left of each such union.
	constants *lowerer
	folded    map[*keyword][]*node
}

func resourceURL(n int) string { return "urn:contract-gate:" + strconv.Itoa(n) }

// write returns the root and each part that it refers to.
func (e *export) write(root *node) []map[string]any {
	e.parts, e.numbers = []*node{root}, map[*node]int{root: 0}
	e.folded = map[*keyword][]*node{}
	var written []map[string]any
	for i := 0; i < len(e.parts); i++ { //nolint:intrange // writing one part finds more
		written = append(written, e.schema(e.parts[i]))
	}
	return written
}

func (e *export) refer(n *node) map[string]any {
	n = n.target()
	if _, known := e.numbers[n]; !known {
		e.numbers[n], e.parts = len(e.parts), append(e.parts, n)
	}
	return map[string]any{"$ref": e.reference(e.numbers[n])}
}

func (e *export) sub(parent, n *node) map[string]any {
	if n.dialect.draft() != parent.dialect.draft() {
		return e.refer(n)
	}
	return e.schema(n)
}

func (e *export) schema(n *node) map[string]any {
	out := map[string]any{}
	e.intricate = e.intricate || n.dialect >= Draft2019 || n.dialect.draft() != e.parts[0].dialect.draft()
	if n.isFalse() {
		out["not"] = map[string]any{}
	}
	var also []any
	for i := range n.keywords {
		switch k := &n.keywords[i]; {
		case k.id >= kwNullable:
		case k.id == kwRef:
			also = append(also, e.refer(k.sub()))
		case k.id == kwExclusiveMinimum:
			also = append(also, exclusiveBound(n, k, kwMinimum)...)
		case k.id == kwExclusiveMaximum:
			also = append(also, exclusiveBound(n, k, kwMaximum)...)
		case k.id == kwFormat && formats[k.at.Text] == nil:
			also = append(also, numericFormatSchema(k.at.Text)...)
		case k.id == kwAnyOf || k.id == kwOneOf:
			out[k.at.Name] = e.branches(n, k)
		case k.id == kwEnum && len(k.at.Items) == 0:
			also = append(also, map[string]any{"not": map[string]any{}})
		default:
			if value := e.keyword(n, k); value != nil || k.id == kwConst {
				out[k.at.Name] = value
			}
		}
	}
	if own, _ := out["allOf"].([]any); len(also) > 0 {
		out["allOf"] = append(own, also...)
	}
	return out
}

func (e *export) branches(n *node, k *keyword) (branches []any) {
	others := k.subs
	var union *constantUnion
	if e.constants != nil {
		union = e.constants.constantsIn(k.subs)
	}
	if union != nil && len(union.values) > 0 {
		e.intricate = e.intricate || solver.AnyPart(union.values, losesPrecision)
		branches = append(branches, map[string]any{"enum": e.relevant(union.values)})
		if len(union.repeated) > 0 {
			branches = append(branches, map[string]any{"enum": e.relevant(union.repeated)})
		}
		others, e.folded[k] = union.others, union.others
	}
	for _, sub := range others {
		branches = append(branches, e.sub(n, sub))
	}
	return branches
}

// relevant cuts a long enum down to the values that a rejection quotes and those that may be met.
func (e *export) relevant(values []any) []any {
	const quoted = 100
	if e.checked == nil || len(values) <= quoted {
		return values
	}
	kept := slices.Clone(values[:quoted])
	for _, value := range values[quoted:] {
		if e.checked.mayHold(value) {
			kept = append(kept, value)
		}
	}
	return kept
}

// exclusiveBound returns a bound in the form of the node's draft, whichever form it was written in.
func exclusiveBound(n *node, k *keyword, inclusive keywordID) []any {
	limit := k.at
	if k.at.True() {
		limit = n.get(inclusive).value()
	}
	switch {
	case !limit.Is(syntax.Number):
		return nil
	case n.dialect < Draft6:
		return []any{map[string]any{strings.ToLower(strings.TrimPrefix(k.at.Name, "exclusive")): limit.Value(), k.at.Name: true}}
	}
	return []any{map[string]any{k.at.Name: limit.Value()}}
}

func numericFormatSchema(name string) []any {
	limits, numeric := numericFormats[name]
	if !numeric {
		return nil
	}
	schema := map[string]any{"minimum": json.Number(limits.least), "maximum": json.Number(limits.most)}
	if limits.whole {
		schema["multipleOf"] = json.Number("1")
	}
	return []any{schema}
}

// keyword returns a keyword's value, tidied as strict meta-schemas want it, or nil to leave it out.
func (e *export) keyword(n *node, k *keyword) any {
	switch f := keywordSpecs[k.at.Name].form; {
	case k.id == kwType:
		names := oneOrMany(k.at)
		if n.get(kwNullable) != nil {
			names = append(slices.Clip(names), &syntax.Node{Kind: syntax.String, Text: "null"})
		}
		return uniqueValues(names, (*syntax.Node).Value)
	case k.id == kwEnum || k.id == kwConst:
		e.intricate = e.intricate || solver.AnyPart(k.at.Value(), losesPrecision)
		if k.id == kwConst {
			return k.at.Value()
		}
		return e.relevant(uniqueValues(k.at.Items, (*syntax.Node).Value))
	case f == aNameList:
		return nameList(k.at)
	case f == aPattern:
		return e.pattern(k.at.Text)
	case f == aCount:
		return json.Number(strconv.Itoa(k.count()))
	case f < aSchema:
		return k.at.Value()
	case (k.id == kwAdditionalProperties || k.id == kwAdditionalItems) && k.sub().isFalse():
		return false
	case f == aSchema, f == aSchemaOrTuple && !k.at.Is(syntax.List):
		return e.sub(n, k.sub())
	case k.at.Is(syntax.List):
		list := []any{map[string]any{}} // an empty tuple says as much as this
		if len(k.subs) > 0 {
			list = list[:0]
		} else if rest := n.get(kwAdditionalItems).sub(); rest != nil {
			list[0] = e.sub(n, rest)
		}
		for _, sub := range k.subs {
			list = append(list, e.sub(n, sub))
		}
		return list
	}
	return e.schemaMap(n, k)
}

func (e *export) schemaMap(n *node, k *keyword) map[string]any {
	members := map[string]any{}
	for _, sub := range k.subs {
		if k.id == kwPatternProperties {
			members[e.pattern(sub.name())] = e.sub(n, sub)
		} else if e.checked == nil || e.checked.keys[sub.name()] {
			members[sub.name()] = e.sub(n, sub)
		}
	}
	for _, member := range k.at.Items {
		if k.id == kwDependencies && len(member.Elements()) > 0 {
			members[member.Name] = nameList(member)
		}
	}
	return members
}

func (e *export) pattern(source string) string {
	regular := solver.CompilePattern(source).Regular()
	e.intricate = e.intricate || regular == nil
	if regular != nil && e.forGo {
		return regular.String()
	}
	return source
}

func nameList(at *syntax.Node) any {
	if len(at.Items) == 0 {
		return nil
	}
	return uniqueValues(at.Items, func(n *syntax.Node) any { return n.Text })
}

func uniqueValues(nodes []*syntax.Node, valueOf func(*syntax.Node) any) []any {
	var values []any
	seen := make(map[string]bool, len(nodes))
	for _, n := range nodes {
		if value := valueOf(n); !seen[solver.Canonical(value)] {
			seen[solver.Canonical(value)], values = true, append(values, value)
		}
	}
	return values
}

// losesPrecision reports whether a value is a number that float64 may confuse with another.
func losesPrecision(value any) bool {
	number, ok := value.(json.Number)
	return ok && !solver.ParseDecimal(string(number)).FitsFloat()
}

// stableText returns what schemas assert as a short text that is the same on every run.
func stableText(nodes ...*node) string {
	hash := sha256.New()
	for _, n := range nodes {
		if n == nil {
			continue
		}
		for _, part := range (&export{reference: strconv.Itoa}).write(n.target()) {
			hash.Write([]byte(solver.Canonical(part)))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}
