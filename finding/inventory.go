package finding

// Inventory is what a project guards, and what it does not.
type Inventory struct {
	Topics  []GuardedTopic
	Files   []GuardedFile
	Skipped []SkippedFile
}

// GuardedTopic is what one document declares of a topic.
type GuardedTopic struct {
	Name, Service, File string
	Role                Role
	// Named is set when the service is not the document's own, but one that x-service names.
	Named bool
	// Mode is how its messages may change.
	Mode string
}

// Role says what a document's schemas are to a topic.
type Role string

// The roles.
const (
	// Sends and Receives are for the document whose schemas are the contract. A receiver's are only
	// where no sender is known.
	Sends    Role = "sends"
	Receives Role = "receives"
	// Declares is for a channel without operations.
	Declares Role = "declares"
	// Copies is for a consumer, whose schemas must only go on reading what is sent.
	Copies Role = "consumer's copy"
	// External is for a topic whose contract another project holds.
	External Role = "external"
	// Superseded is for an earlier edition of another document.
	Superseded Role = "earlier edition"
)

// GuardedFile is a schema file, a library, or a piece of some documents.
type GuardedFile struct {
	File string
	// Language is "" for a library of components and for a piece.
	Language string
	// Mode is "" where only the topics of UsedBy guard the file.
	Mode   string
	UsedBy []string
}

// SkippedFile looks like a contract, or may hold some, and is not guarded.
type SkippedFile struct{ File, Reason string }
