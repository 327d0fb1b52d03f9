package contract

import (
	"errors"
	"hash/maphash"
)

// UnreadSchema stands in for a schema that did not compile, or whose language is not known.
type UnreadSchema struct {
	Gap
	In *Language
}

var seed = maphash.MakeSeed()

// Hash returns a digest of a text. It differs in each process, so that nobody can prepare two
// schemas that have the same one.
func Hash(text string) uint64 { return maphash.String(seed, text) }

// Mix returns a digest of two digests in order.
func Mix(a, b uint64) uint64 { return maphash.Comparable(seed, [2]uint64{a, b}) }

// Language implements Schema.
func (u *UnreadSchema) Language() *Language { return u.In }

// Alternatives implements Schema.
func (*UnreadSchema) Alternatives() []Alternative { return nil }

// HasDeprecations implements Schema.
func (*UnreadSchema) HasDeprecations() bool { return false }

// References implements Schema.
func (u *UnreadSchema) References() []Reference { return []Reference{{Target: u.Place()}} }

// Digest implements Schema.
func (u *UnreadSchema) Digest() uint64 { return Hash(u.What) }

// Shape implements Schema.
func (*UnreadSchema) Shape() *Shape {
	shape := NewShape(AnyJSON | Bytes)
	shape.Unread = true
	return shape
}

// Compare implements Schema. The newer schema may be in any language.
func (u *UnreadSchema) Compare(newer Schema, _ CompareOptions) []Change {
	other, unread := newer.(*UnreadSchema)
	switch {
	case unread && other.What == u.What:
		return nil
	case unread:
		return []Change{GapChange(&u.Gap, &other.Gap)}
	}
	change := GapChange(&u.Gap, nil)
	change.New = newer.Place()
	return []Change{change}
}

// ErrUnreadSchema is the error for decoding with an UnreadSchema.
var ErrUnreadSchema = errors.New("its schema could not be read")

// Decode implements Schema.
func (*UnreadSchema) Decode([]byte) (any, error) { return nil, ErrUnreadSchema }

// Validate implements Schema. Nothing is known to violate an unread schema.
func (*UnreadSchema) Validate(any) []Violation { return nil }

// Compare is Schema.Compare for two schemas of which either may be unread.
func Compare(older, newer Schema, options CompareOptions) []Change {
	_, wasUnread := older.(*UnreadSchema)
	if unread, ok := newer.(*UnreadSchema); ok && !wasUnread {
		change := GapChange(nil, &unread.Gap)
		change.Old = older.Place()
		return []Change{change}
	}
	return older.Compare(newer, options)
}

// GapChange returns the change to a part that one side, or both, could not read. Mending a fault
// of the base passes; anything else is undecided.
func GapChange(was, now *Gap) Change {
	change := Change{Kind: Undecided, Summary: "a part that could not be read was changed"}
	reason := "the old side could not be read"
	if was != nil {
		change.Old, change.Before = was.Origin, was.What
	}
	if now != nil {
		change.New, change.After, reason = now.Origin, now.What, "the new side could not be read"
	} else if was.Broken {
		change.Kind, change.Summary = Repaired, "a part that could not be read was mended"
		return change
	}
	if now != nil && now.Cause != "" {
		reason += ": " + now.Cause
	} else {
		reason += "; `contract-gate lint` says why"
	}
	change.SetBothWays(Unknown, reason)
	return change
}
