package protobuf

import (
	"slices"
	"strings"
	"sync"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/parallel"
	"github.com/contract-gate/contract-gate/internal/schema/jsonschema/solver"
)

// unit is a file with the imports that it has in one revision.
type unit struct {
	*file
	// path is "" for a well-known file that is not in the repository.
	path    string
	library *Library
	// imported holds the file of each import, or nil where there is none.
	imported func() []*unit
	// visible holds the files whose types this one may name, and nil if one of them is unread.
	visible  func() []*unit
	problems func() []contract.Problem
	// These hold what was worked out from a field's rules: their formulas, whether they reject its
	// absence, and a value that passes them.
	acceptances parallel.Memo[*field, acceptance]
	absences    parallel.Memo[*field, solver.Result]
	examples    parallel.Memo[*field, any]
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
		return u.reach(func(from *unit, imported fileImport) bool {
			return from == u && !imported.optionsOnly || imported.public
		})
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

// optionSources is visible for the names of custom options.
func (u *unit) optionSources() []*unit {
	if !slices.ContainsFunc(u.imports, func(imported fileImport) bool { return imported.optionsOnly }) {
		return u.visible()
	}
	return u.reach(func(from *unit, imported fileImport) bool { return from == u || imported.public })
}

// closure returns the unit and all that it imports at any depth.
func (u *unit) closure() []*unit {
	return slices.DeleteFunc(u.reach(func(*unit, fileImport) bool { return true }), func(u *unit) bool { return u == nil })
}

// unversioned reports whether a file is on the disk and no part of the revision, as one in an
// ignored folder or a submodule is.
func (u *unit) unversioned() bool {
	if u.library == nil {
		return false
	}
	_, listed := slices.BinarySearch(u.library.tree.Paths(), u.path)
	return !listed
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
		if first, _, dotted := strings.Cut(name, "."); scope == "" || dotted && u.symbols[qualify(scope, first)] != nil {
			return named{} // the innermost type of a first part hides all others
		}
		scope = outer(scope)
	}
}

func outer(scope string) string { return scope[:max(strings.LastIndexByte(scope, '.'), 0)] }

func (u *unit) typeOf(f *field) named {
	if f.typeName == "" {
		return named{}
	}
	return u.resolve(f.scope, f.typeName)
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
func (m member) isList() bool    { return m.cardinality == repeated && !m.isMap() }
func (m member) isGroup() bool   { return m.isMessage() && m.delimited && !m.isMap() }

// unresolved reports whether the field's type is in a file that the repository lacks.
func (m member) unresolved() bool { return m.typeName != "" && m.target.definition == nil }

// lacksRoom reports whether the field is an extension with a number that its message does not offer.
func (m member) lacksRoom() bool {
	if m.extendee == "" {
		return false
	}
	extended := m.unit.resolve(m.scope, m.extendee)
	return extended.definition != nil && !covers(extended.extensible, numberRange{int64(m.number), int64(m.number)})
}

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
