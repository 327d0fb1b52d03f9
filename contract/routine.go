package contract

import "slices"

// Routine names an everyday change that a config may allow, although it can break a reader.
type Routine string

// The routine changes, as `compatibility.allow` spells them.
const (
	EnumValueAdded       Routine = "enum-value-added"
	BoundWidened         Routine = "bound-widened"
	MadeOptional         Routine = "made-optional"
	MadeNullable         Routine = "made-nullable"
	OptionalFieldRemoved Routine = "optional-field-removed"
)

// Routines lists the routine changes.
var Routines = []Routine{EnumValueAdded, BoundWidened, MadeOptional, MadeNullable, OptionalFieldRemoved}

// AllowedBy reports whether a change is routine, and a list has all that it is made of.
func (c *Change) AllowedBy(allowed []Routine) bool {
	refused := func(routine Routine) bool { return !slices.Contains(allowed, routine) }
	return len(c.Routines) > 0 && !slices.ContainsFunc(c.Routines, refused)
}
