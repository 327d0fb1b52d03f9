package avro

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

var namePattern = regexp.MustCompile(`^[A-Za-z_]\w*$`)

const nameHelp = "use letters, digits and _, and no digit first"

// checkName checks the name of a field or a symbol, and returns a gap if it is taken.
func (c *compiler) checkName(at *syntax.Node, name string, taken bool) *contract.Gap {
	switch {
	case taken:
		return c.fault(at, "rename or remove one", "%q is there twice", name)
	case !namePattern.MatchString(name):
		c.report(at, nameHelp, "%q is not a legal Avro name", name)
	}
	return nil
}

func (c *compiler) checkFullName(at *syntax.Node, name string) {
	switch {
	case slices.Contains(primitives, name):
		c.report(at, "give it another name", "%q is the name of a primitive type", name)
	case slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return !namePattern.MatchString(part) }):
		c.report(at, nameHelp, "%q is not a legal Avro name", name)
	}
}

// aliasesOf returns the aliases of a named type or a field. Any string is one, so that an illegal
// name can be mended.
func (c *compiler) aliasesOf(n *syntax.Node) []string {
	aliases := n.Get("aliases")
	if aliases == nil || aliases.Is(syntax.Null) {
		return nil
	}
	if !aliases.Is(syntax.List) || slices.ContainsFunc(aliases.Items, func(alias *syntax.Node) bool { return !alias.Is(syntax.String) }) {
		c.report(aliases, `write it as ["name"]`, `"aliases" must be a list of strings`)
	}
	return aliases.Scalars()
}

func (c *compiler) compileNamed(n *syntax.Node, namespace string) *avroType {
	name := fullNameOf(n, namespace)
	if name == "" { // a walk over types stops at a name that it has met
		return c.unread(n, c.fault(n.Get("name"), nameHelp, "%q is not a legal Avro name", name))
	}
	if known := c.named[name]; known != nil {
		const help = "define it once, and use its name after that"
		switch {
		case known.at.File == n.File && known.at.Range() == n.Range():
		case !c.isCopy(known, n):
			second := c.unread(n, c.fault(n.Get("name"), help, "%s is defined twice, in different ways", name))
			second.label = name
			return second
		case known.source == c.source || known.at.File == n.File && declaresTypes(n.File):
			// Files that share a type often each hold a copy of it, but no file holds two.
			c.report(n.Get("name"), help, "%s is defined twice", name)
		}
		return known
	}
	t := &avroType{at: n, kind: n.Get("type").Text, name: name, source: c.source}
	c.named[name] = t
	c.checkFullName(n.Get("name"), name)
	for _, alias := range c.aliasesOf(n) {
		t.aliases = append(t.aliases, qualify(namespaceOf(name), alias))
	}
	var gap *contract.Gap
	switch t.kind {
	case enumKind:
		gap = c.compileSymbols(t)
	case fixedKind:
		gap = c.compileSize(t)
	default:
		t.kind = recordKind
		gap = c.compileFields(t)
	}
	if gap != nil {
		*t = *c.unread(n, gap)
		t.label, t.source = name, c.source
	}
	return t
}

// alike reports whether two parts differ in their documentation at most.
func alike(a, b *syntax.Node) bool {
	return bytes.Equal(undocumented(a).JSON(), undocumented(b).JSON())
}

func (c *compiler) compileSymbols(t *avroType) *contract.Gap {
	symbols, gap := c.need(t.at, "an enum", "symbols", syntax.List)
	seen := map[string]bool{}
	for _, symbol := range symbols.Elements() {
		repeated := c.checkName(symbol, symbol.Scalar(), seen[symbol.Scalar()])
		if repeated != nil {
			t.flaws = append(t.flaws, c.identify(repeated, symbol))
			continue
		}
		seen[symbol.Scalar()], t.symbols = true, append(t.symbols, symbol)
	}
	t.fallback = t.at.Get("default")
	if t.fallback != nil && !seen[t.fallback.Scalar()] {
		c.report(t.fallback, "name one of them", "the default is not one of the enum's symbols")
		t.fallback = nil
	}
	return gap
}

func (c *compiler) compileSize(t *avroType) *contract.Gap {
	const largest = 1 << 24
	stated, gap := c.need(t.at, "a fixed", "size", syntax.Number)
	if gap != nil {
		return gap
	}
	size, err := strconv.Atoi(stated.Text)
	if err != nil || size < 0 || size > largest {
		return c.fault(stated, "correct it", "the size must be a whole number from 0 to %d", largest)
	}
	t.size = size
	t.logical = c.logicalOf(t)
	return nil
}

func (c *compiler) compileFields(record *avroType) *contract.Gap {
	entries, gap := c.need(record.at, "a record", "fields", syntax.List)
	c.compileEntries(record, entries, namespaceOf(record.name))
	return gap
}

func (c *compiler) compileEntries(record *avroType, entries *syntax.Node, namespace string) {
	outer := c.active
	c.active = map[*syntax.Node]bool{}
	byName := map[string]*field{}
	for i, entry := range entries.Elements() {
		f, hidden := c.compileField(entry, namespace, byName)
		if hidden != nil {
			record.unreadFields = append(record.unreadFields, &field{at: entry, of: hidden, index: i})
			continue
		}
		f.index, byName[f.name] = i, f
		record.fields, c.fields = append(record.fields, f), append(c.fields, f)
	}
	c.active = outer
	c.checkAliases(record)
}

var sortOrders = []string{"ascending", "descending", "ignore"}

// compileField returns a field, or an unread type for an entry that has no name of its own.
func (c *compiler) compileField(entry *syntax.Node, namespace string, earlier map[string]*field) (*field, *avroType) {
	n, gap := c.deref(entry)
	if gap != nil {
		return nil, c.unread(entry, gap)
	}
	name, gap := c.need(n, "a field", "name", syntax.String)
	if gap != nil {
		return nil, c.unread(n, gap)
	}
	twin := earlier[name.Text]
	repeated := c.checkName(name, name.Text, twin != nil)
	if order := n.Get("order"); order != nil && !slices.Contains(sortOrders, strings.ToLower(order.Scalar())) {
		c.report(order, "write ascending, descending or ignore", "%s is not a sort order", order.JSON())
	}
	f := &field{at: n, name: name.Text, aliases: c.aliasesOf(n), fallback: n.Get("default")}
	stated, gap := c.need(n, fmt.Sprintf("the field %q", name.Text), "type")
	if gap != nil {
		f.of = c.unread(n, gap)
	} else {
		f.of = c.compile(stated, namespace)
	}
	if repeated == nil {
		return f, nil
	}
	if !alike(twin.at, n) { // either may be the one that was meant
		twin.of = c.hide(twin.of, twin.at, repeated)
	}
	return nil, c.hide(f.of, n, repeated)
}

// checkAliases reports an alias that two fields answer to, which readers resolve in different ways.
func (c *compiler) checkAliases(record *avroType) {
	owners := make(map[string]*field, len(record.fields))
	for _, f := range record.fields {
		owners[f.name] = f
	}
	for _, f := range record.fields {
		for _, alias := range f.at.Get("aliases").Elements() {
			if owner := owners[alias.Scalar()]; owner != nil && owner != f {
				const format = "the alias %q of the field %q already stands for the field %q"
				gap := c.fault(alias, "remove the alias", format, alias.Scalar(), f.name, owner.name)
				record.flaws = append(record.flaws, c.identify(gap, f.at.Get("name"), alias))
			}
			owners[alias.Scalar()] = f
		}
	}
}

// checkDefaults must wait until every type is complete.
func (c *compiler) checkDefaults() {
	for _, f := range c.fields {
		if f.fallback == nil {
			continue
		}
		if violations := asDefault.validate(f.of, f.fallback.Value(), nil); len(violations) > 0 {
			c.report(f.fallback, "correct the default or the type", "the default of %q does not fit its type: %s", f.name, violations[0].Describe())
		}
	}
}
