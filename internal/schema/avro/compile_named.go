package avro

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/internal/syntax"
)

var namePattern = regexp.MustCompile(`^[A-Za-z_]\w*$`)

const nameHelp = "use letters, digits and _, and no digit first"

// checkName checks the name of a field or a symbol.
func (c *compiler) checkName(at *syntax.Node, name string, seen map[string]bool) {
	switch {
	case seen[name]:
		c.fail(at, "rename or remove one", "%q is there twice", name)
	case !namePattern.MatchString(name):
		c.report(at, nameHelp, "%q is not a legal Avro name", name)
	}
	seen[name] = true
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
	if known := c.named[name]; known != nil {
		const help = "define it once, and use its name after that"
		switch {
		case known.at.ValuePlace() == n.ValuePlace():
		case !bytes.Equal(undocumented(known.at).JSON(), undocumented(n).JSON()):
			return c.fail(n.Get("name"), help, "%s is defined twice, in different ways", name)
		case known.source == c.source: // files that share a type often each hold a copy of it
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
	seen := map[string]bool{}
	switch t.kind {
	case enumKind:
		t.symbols, t.fallback = c.need(n, "an enum", "symbols", syntax.List).Elements(), n.Get("default")
		for _, symbol := range t.symbols {
			c.checkName(symbol, symbol.Scalar(), seen)
		}
		if t.fallback != nil && !seen[t.fallback.Scalar()] {
			c.report(t.fallback, "name one of them", "the default is not one of the enum's symbols")
			t.fallback = nil
		}
	case fixedKind:
		const largest = 1 << 24
		if size := c.need(n, "a fixed", "size", syntax.Number); size != nil {
			var err error
			if t.size, err = strconv.Atoi(size.Text); err != nil || t.size < 0 || t.size > largest {
				t.size = 0
				c.fail(size, "correct it", "the size must be a whole number from 0 to %d", largest)
			}
		}
		t.logical = c.logicalOf(t)
	default:
		t.kind = recordKind
		c.compileFields(t, seen)
	}
	return t
}

func (c *compiler) compileFields(record *avroType, seen map[string]bool) {
	outer := c.active
	c.active = map[*syntax.Node]bool{}
	for _, entry := range c.need(record.at, "a record", "fields", syntax.List).Elements() {
		n, gap := c.deref(entry)
		if gap != nil {
			c.unread(entry, gap)
			continue
		}
		name := c.need(n, "a field", "name", syntax.String)
		if name == nil || c.need(n, fmt.Sprintf("the field %q", name.Text), "type") == nil {
			continue
		}
		c.checkName(name, name.Text, seen)
		if order := n.Get("order"); order != nil && !slices.Contains([]string{"ascending", "descending", "ignore"}, strings.ToLower(order.Scalar())) {
			c.report(order, "write ascending, descending or ignore", "%s is not a sort order", order.JSON())
		}
		f := &field{at: n, name: name.Text, aliases: c.aliasesOf(n), fallback: n.Get("default")}
		record.fields, c.fields = append(record.fields, f), append(c.fields, f)
		f.of = c.compile(n.Get("type"), namespaceOf(record.name))
	}
	c.active = outer
	c.checkAliases(record)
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
				c.fail(alias, "remove the alias", "the alias %q of the field %q already stands for the field %q", alias.Scalar(), f.name, owner.name)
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
