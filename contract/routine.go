package contract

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
