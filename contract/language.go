package contract

// Language says what a schema language can express and how its messages travel. Code outside
// internal/schema asks for these traits, and never for a language by name.
type Language struct {
	// Name is how the config and reports spell it. A language that is not read has its media type.
	Name string
	// Binary is set when a message's bytes cannot be read without its schema.
	Binary bool
	// NamedTypes is set when the name of a message's type is part of the contract.
	NamedTypes bool
	// NumberedFields is set when a field goes by its number on the wire, so that its name is not sent.
	NumberedFields bool
	// OptionalFields is set when a message may lack any field, whatever its schema says.
	OptionalFields bool
	// Bounds is set when the language itself can limit a number, with no library of rules.
	Bounds bool
	// AllFormats is set when a schema can state any format. Otherwise it can state only Formats.
	AllFormats bool
	Formats    []string
	// NumericTimes is set when a date-time is decoded as a number.
	NumericTimes bool
	// TaggedUnions is set when the JSON form wraps a union's value in an object that names its type.
	TaggedUnions bool
	// MessageIndexes is set when a registry's frame goes on to say which type of a file was written.
	MessageIndexes bool
	// LeadingZero is set when a message can start with a zero byte, as a registry's frame does.
	LeadingZero bool

	// NoHeaders is the schema of a message that declares no headers, if the language has one.
	NoHeaders Schema
	// HowToFormat says how to give a field a format.
	HowToFormat map[string]string
	// HowToRequire says how to require a field, and HowToRequireNested one inside another.
	HowToRequire, HowToRequireNested string
}

func (l *Language) String() string { return l.Name }
