package protobuf

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/suggest"
)

// unit is a file with the imports that it has in one revision.
type unit struct {
	*file
	// path is "" for a well-known file that is not in the repository.
	path string
	// imported holds the file of each import, or nil where there is none.
	imported func() []*unit
	// visible holds the files whose types this one may name, and nil if one of them is unread.
	visible  func() []*unit
	problems func() []contract.Problem
}

// named is a definition in its revision. Its definition is nil for a type that was not found.
type named struct {
	*definition
	unit *unit
}

func link(f *file, name string, find func(string) *unit) *unit {
	u := &unit{file: f, path: name}
	u.imported = sync.OnceValue(func() []*unit {
		units := make([]*unit, len(f.imports))
		for i, imported := range f.imports {
			units[i] = find(imported.path)
		}
		return units
	})
	u.visible = sync.OnceValue(func() []*unit {
		return u.reach(func(from *unit, imported fileImport) bool { return from == u || imported.public })
	})
	u.problems = sync.OnceValue(u.check)
	return u
}

// reach returns the unit and those that some imports lead to. One that is missing or does not
// parse adds a nil.
func (u *unit) reach(follow func(from *unit, imported fileImport) bool) []*unit {
	units, seen, incomplete := []*unit{u}, map[*unit]bool{u: true}, false
	for i := 0; i < len(units); i++ { // following adds units
		for j, imported := range units[i].imports {
			if !follow(units[i], imported) {
				continue
			}
			next := units[i].imported()[j]
			if incomplete = incomplete || next == nil || next.gap != nil; next != nil && !seen[next] {
				seen[next], units = true, append(units, next)
			}
		}
	}
	if incomplete {
		return append(units, nil)
	}
	return units
}

// closure returns the unit and all that it imports at any depth.
func (u *unit) closure() []*unit {
	return slices.DeleteFunc(u.reach(func(*unit, fileImport) bool { return true }), func(u *unit) bool { return u == nil })
}

// resolve looks a name up from the innermost scope outwards.
func (u *unit) resolve(scope, name string) named {
	if absolute, ok := strings.CutPrefix(name, "."); ok {
		scope, name = "", absolute
	}
	for {
		full := qualify(scope, name)
		if d := u.symbols[full]; d != nil {
			return named{d, u}
		}
		if len(scope) <= len(u.pkg) { // no other file can define something inside our messages
			for _, other := range u.visible() {
				if other != nil && other.symbols[full] != nil {
					return named{other.symbols[full], other}
				}
			}
		}
		if scope == "" {
			return named{}
		}
		scope = scope[:max(strings.LastIndexByte(scope, '.'), 0)]
	}
}

func (u *unit) typeOf(f *field) named {
	if f.typeName == "" {
		return named{}
	}
	return u.resolve(f.scope, f.typeName)
}

// check returns the file's own problems and those that only its imports can show.
func (u *unit) check() []contract.Problem {
	problems := slices.Clone(u.file.problems)
	for i, imported := range u.imports {
		if u.imported()[i] == nil {
			problems = append(problems, contract.Problem{
				Origin: u.place(imported.at), Kind: contract.Unchecked, Subject: u.pkg + " import " + imported.path,
				Message: fmt.Sprintf("the import %q is not in the repository, so its types are compared by name only", imported.path),
				Help:    "add the file, or name its folder under `proto-roots` in .contract-gate.yaml",
			})
		}
	}
	invalid := func(at span, subject, help, format string, args ...any) {
		problems = append(problems, u.problem(at, subject, help, format, args...))
	}
	find := func(at span, subject, scope, name string) named {
		found := u.resolve(scope, name)
		if found.definition == nil && !slices.Contains(u.visible(), nil) {
			invalid(at, subject+" type", u.suggestType(name), "there is no type %q", name)
		}
		return found
	}
	checkField := func(f *field) {
		if f.typeName == "" {
			return
		}
		target := find(f.at, f.fullName(), f.scope, f.typeName)
		if f.fallback != nil && target.definition != nil && target.valueNamed(*f.fallback) == nil {
			invalid(f.at, f.fullName()+" default", "name one of its values", "%s has no value %s", target.name, *f.fallback)
		}
	}
	for _, d := range u.types {
		for _, f := range d.fields {
			checkField(f)
		}
	}
	for _, x := range u.extensions {
		checkField(x)
		if target := find(x.at, x.fullName()+" extendee", x.scope, x.extendee); target.definition != nil && !covers(target.extensible, numberRange{int64(x.number), int64(x.number)}) {
			invalid(x.at, x.fullName()+" number", "use a number from its extensions ranges", "%s has no room for extension %d", target.name, x.number)
		}
	}
	for _, s := range u.services {
		for _, m := range s.methods {
			for _, name := range m.types {
				if target := find(m.at, qualify(s.name, m.name), u.pkg, name); target.definition != nil && target.isEnum {
					invalid(m.at, qualify(s.name, m.name), "wrap it in a message", "an rpc cannot take or return the enum %s", name)
				}
			}
		}
	}
	return problems
}

func (u *unit) suggestType(name string) string {
	names := []string{"string", "bytes", "bool", "int32", "int64", "uint32", "uint64", "float", "double"}
	for _, full := range slices.Sorted(maps.Keys(u.symbols)) {
		names = append(names, shortName(full))
	}
	return cmp.Or(suggest.DidYouMean(name, names), "define it, or import the file that does")
}

func shortName(full string) string { return full[strings.LastIndexByte(full, '.')+1:] }

func (d *definition) valueNamed(name string) *enumValue {
	if i := slices.IndexFunc(d.values, func(v enumValue) bool { return v.name == name }); i >= 0 {
		return &d.values[i]
	}
	return nil
}

func (d *definition) valueNumbered(number int32) *enumValue {
	if i := slices.IndexFunc(d.values, func(v enumValue) bool { return v.number == number }); i >= 0 {
		return &d.values[i]
	}
	return nil
}

// covers reports whether every number of a range is in some of the ranges.
func covers(ranges []numberRange, wanted numberRange) bool {
	for wanted.first <= wanted.last {
		i := slices.IndexFunc(ranges, func(r numberRange) bool { return r.first <= wanted.first && wanted.first <= r.last })
		if i < 0 {
			return false
		}
		wanted.first = ranges[i].last + 1
	}
	return true
}

// member is a field in its revision.
type member struct {
	*field
	unit *unit
	// target is the field's message or enum.
	target named
}

func (u *unit) member(f *field) member { return member{f, u, u.typeOf(f)} }

func (n named) members() []member {
	members := make([]member, len(n.fields))
	for i, f := range n.fields {
		members[i] = n.unit.member(f)
	}
	return members
}

func (m member) isMessage() bool { return m.target.definition != nil && !m.target.isEnum }
func (m member) isEnum() bool    { return m.target.definition != nil && m.target.isEnum }
func (m member) isMap() bool     { return m.isMessage() && m.target.mapEntry }
func (m member) isGroup() bool   { return m.isMessage() && m.delimited && !m.isMap() }

// unresolved reports whether the field's type is in a file that the repository lacks.
func (m member) unresolved() bool { return m.typeName != "" && m.target.definition == nil }

// typeText returns the field's type as it would be written from outside any package.
func (m member) typeText() string {
	switch {
	case m.isMap():
		entry := m.target.members()
		return "map<" + entry[0].typeText() + ", " + entry[1].typeText() + ">"
	case m.target.definition != nil:
		return m.target.name
	case m.unresolved():
		return strings.TrimPrefix(m.typeName, ".")
	}
	return m.kind.String()
}

// extensionsOf groups the extensions that some files declare by the message that they extend.
func extensionsOf(units []*unit) map[string][]member {
	groups := map[string][]member{}
	for _, u := range units {
		for _, x := range u.extensions {
			name := strings.TrimPrefix(x.extendee, ".")
			if target := u.resolve(x.scope, x.extendee); target.definition != nil {
				name = target.name
			}
			groups[name] = append(groups[name], u.member(x))
		}
	}
	return groups
}
