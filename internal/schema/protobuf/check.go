package protobuf

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/suggest"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

// checker collects the problems of a file that only its imports can show.
type checker struct {
	*unit
	found []contract.Problem
}

// check returns all the problems of a file.
func (u *unit) check() []contract.Problem {
	c := checker{u, slices.Clone(u.file.problems)}
	c.checkImports()
	for _, d := range u.types {
		c.checkUnique(d)
		for _, f := range d.fields {
			c.checkField(f)
		}
	}
	c.checkExtensions()
	c.checkCustomOptions()
	for _, s := range u.services {
		for _, m := range s.methods {
			for _, name := range m.types {
				if target := c.find(m.at, qualify(s.name, m.name), u.pkg, name); target.definition != nil && target.isEnum {
					c.invalid(m.at, qualify(s.name, m.name), "wrap it in a message", "an rpc cannot take or return the enum %s", name)
				}
			}
		}
	}
	return c.found
}

func (c *checker) invalid(at span, subject, help, format string, args ...any) {
	c.found = append(c.found, c.problem(at, subject, help, format, args...))
}

func (c *checker) find(at span, subject, scope, name string) named {
	found := c.resolve(scope, name)
	if found.definition == nil && !slices.Contains(c.visible(), nil) {
		c.invalid(at, subject+" type", c.suggestType(name), "there is no type %q", name)
	}
	if found.definition != nil && found.local && found.unit != c.unit {
		help := "write `export` before that " + found.word()
		c.invalid(at, subject+" type", help, "%s is local to %s", found.name, found.file.source.Path)
	}
	return found
}

func (c *checker) suggestType(name string) string {
	names := []string{"string", "bytes", "bool", "int32", "int64", "uint32", "uint64", "float", "double"}
	for _, full := range slices.Sorted(maps.Keys(c.symbols)) {
		names = append(names, shortName(full))
	}
	for i, imported := range c.imports {
		target := c.imported()[i]
		if imported.optionsOnly && target != nil && target.resolve(c.pkg, name).definition != nil {
			return fmt.Sprintf("import %q without `option`, which brings no types", imported.path)
		}
	}
	return cmp.Or(suggest.DidYouMean(name, names), "define it, or import the file that does")
}

func (c *checker) checkImports() {
	seen := map[*syntax.File]bool{}
	for i, imported := range c.imports {
		switch subject, target := c.pkg+" import "+imported.path, c.imported()[i]; {
		case target == nil && imported.path == c.path:
			c.invalid(imported.at, subject, "remove the import", "the file imports itself")
		case target == nil:
			loss := "its types are compared by name only"
			if imported.optionsOnly {
				loss = "the names of custom options are not checked"
			}
			c.found = append(c.found, contract.Problem{
				Origin: c.place(imported.at), Kind: contract.Unchecked, Subject: subject,
				Message: fmt.Sprintf("the import %q is not in the repository, so %s", imported.path, loss),
				Help:    "add the file, or name its folder under `proto-roots` in .contract-gate.yaml",
			})
		case target.library != nil && target.library.leadsTo(target.library.locate(c.path, imported.path), c.path, seen):
			c.invalid(imported.at, subject, "move what both files need into a third", "the import %q leads back to this file", imported.path)
		}
	}
}

// leadsTo reports whether a file imports a path at any depth. It parses nothing.
func (l *Library) leadsTo(from *syntax.File, goal string, seen map[*syntax.File]bool) bool {
	if from == nil || seen[from] {
		return false
	}
	seen[from] = true
	return slices.ContainsFunc(l.imports(from), func(imported fileImport) bool {
		next := l.locate(from.Path, imported.path)
		return next != nil && next.Path == goal || l.leadsTo(next, goal, seen)
	})
}

func (c *checker) checkUnique(d *definition) {
	if !d.topLevel {
		return
	}
	for _, other := range c.visible()[1:] {
		if other != nil && other.symbols[d.name] != nil {
			c.invalid(d.at, d.name+" twice", "rename one", "%s is defined in the import %s too", d.name, other.source.Path)
		}
	}
}

func (c *checker) checkField(f *field) {
	if f.typeName == "" {
		return
	}
	switch target := c.find(f.at, f.fullName(), f.scope, f.typeName); {
	case target.definition == nil:
	case f.fallback != nil && target.valueNamed(*f.fallback) == nil:
		c.invalid(f.at, f.fullName()+" default", "name one of its values", "%s has no value %s", target.name, *f.fallback)
	case c.proto3 && target.closed && f.extendee == "":
		c.invalid(f.at, f.fullName()+" enum", "use an open enum", "a proto3 field cannot be of the closed enum %s", target.name)
	case target.closed && f.cardinality == implicit && !f.inMapEntry:
		c.invalid(f.at, f.fullName()+" enum", "use an open enum", "a field with implicit presence cannot be of the closed enum %s", target.name)
	case f.statesImplicit && !target.isEnum:
		c.invalid(f.at, f.fullName()+" implicit", "remove features.field_presence", "%s is a message, so it cannot have implicit presence", f.name)
	}
}

func (c *checker) checkExtensions() {
	type slot struct {
		extended *definition
		number   int32
	}
	owners := map[slot]*field{}
	for _, x := range c.extensions {
		c.checkField(x)
		target := c.find(x.at, x.fullName()+" extendee", x.scope, x.extendee)
		taken := slot{target.definition, x.number}
		switch owner := owners[taken]; {
		case c.member(x).lacksRoom():
			c.invalid(x.at, x.fullName()+" number", "use a number from its extensions ranges", "%s has no room for extension %d", target.name, x.number)
		case owner != nil && target.definition != nil:
			c.invalid(x.at, x.fullName()+" number", "use a free number", "extension %d of %s is %s already", x.number, target.name, owner.fullName())
		}
		owners[taken] = x
	}
}
