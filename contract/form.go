package contract

import "strings"

// Form says how the payloads of a binary language are sent, since those have a JSON form too.
type Form uint8

// The forms.
const (
	// NativeForm is the language's own encoding.
	NativeForm Form = iota
	// EitherForm is for a payload that only its document's default calls JSON. Generators write that
	// default whatever is sent, so a change must suit both forms.
	EitherForm
	JSONForm
)

// SaysJSON reports whether the content type is JSON of some sort.
func (m *Message) SaysJSON() bool {
	return strings.Contains(strings.ToLower(m.ContentType.Value), "json")
}

// FormOf returns the form of a part, as the first of some messages that has a content type gives it.
func FormOf(part Part, messages ...*Message) Form {
	for _, m := range messages {
		switch {
		case m.ContentType.Value == "":
		case part != Payload || !m.SaysJSON():
			return NativeForm
		case m.DefaultContentType:
			return EitherForm
		default:
			return JSONForm
		}
	}
	return NativeForm
}
