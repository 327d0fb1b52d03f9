package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/contract-gate/contract-gate/contract"
)

// commonFields are in envelopes and in bodies of any kind, so having them in common proves nothing.
var commonFields = wordSet(`id uuid key name title description type kind status state code reason message text value
	data payload items count total enabled active email url tags metadata meta version source subject schema time date
	timestamp createdat updatedat publishedat occurredat sentat eventid eventtype eventtime messageid correlationid
	causationid traceid spanid schemaid producerid requestid batchid tenantid specversion datacontenttype dataschema`)

// fieldKey is equal for the spellings of a field's name in different languages.
func fieldKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// tellingFields returns a shape's fields that are not common, or all of them if it has no other.
func tellingFields(shape *contract.Shape) []*contract.Field {
	isCommon := func(f *contract.Field) bool { return commonFields[fieldKey(f.Name)] }
	telling := slices.DeleteFunc(slices.Clone(shape.Fields), isCommon)
	if len(telling) == 0 {
		return shape.Fields
	}
	return telling
}

// isAssigned reports whether a field is of the kind that a server adds to what a client asks for.
func isAssigned(f *contract.Field) bool {
	words := split(f.Name)
	isStamp := len(words) > 0 && slices.Contains([]string{"id", "at", "number"}, words[len(words)-1])
	return isStamp || commonFields[fieldKey(f.Name)]
}

// contentsOf returns a shape with all that it may stand for: its branches, the elements of a list,
// and the data of an envelope.
func contentsOf(shape *contract.Shape, inside func(*contract.Shape) []*contract.Shape) []*contract.Shape {
	var all []*contract.Shape
	seen := map[*contract.Shape]bool{nil: true}
	queue := []*contract.Shape{shape}
	for i := 0; i < len(queue); i++ {
		s := queue[i]
		if !seen[s] {
			seen[s] = true
			all = append(all, s)
			queue = append(queue, slices.Concat(slices.Concat(s.Choices...), s.Elements, inside(s))...)
		}
	}
	return all
}

// dataOf returns what an envelope holds.
func dataOf(shape *contract.Shape) (data []*contract.Shape) {
	for _, f := range shape.Fields {
		if contract.SameName(f.Name, "data") || contract.SameName(f.Name, "payload") {
			data = append(data, f.Shape)
		}
	}
	return data
}

// wholeDataOf is dataOf for an event. Where the entity's ID stands only beside the data, the data is no
// more than what a client asks for, and does not stand for the event.
func wholeDataOf(event *contract.Shape) []*contract.Shape {
	return slices.DeleteFunc(dataOf(event), func(data *contract.Shape) bool {
		return slices.ContainsFunc(event.Fields, func(f *contract.Field) bool {
			return isEntityID(f, event) && data.Find(f.Name) == nil && data.Find("id") == nil
		})
	})
}

// isEntityID takes a plain id for the event's own, unless the event has another.
func isEntityID(f *contract.Field, event *contract.Shape) bool {
	if fieldKey(f.Name) == "id" {
		return event.Find("eventId") != nil || event.Find("messageId") != nil
	}
	words := split(f.Name)
	return len(words) > 1 && words[len(words)-1] == "id" && !commonFields[fieldKey(f.Name)]
}

// dataOrBatchOf is dataOf for a request, which may also wrap a list and say nothing else of its own.
func dataOrBatchOf(shape *contract.Shape) []*contract.Shape {
	var lists []*contract.Shape
	for _, f := range shape.Fields {
		switch {
		case len(f.Shape.Elements) > 0:
			lists = append(lists, f.Shape)
		case !commonFields[fieldKey(f.Name)]:
			return dataOf(shape)
		}
	}
	return append(lists, dataOf(shape)...)
}

// likeness compares request bodies with payloads by the names of their fields, which is what they
// keep from one schema language to another.
type likeness struct {
	fields map[*contract.Shape]map[string]*contract.Field
	// open holds the pairs that this comparison has reached, and telling counts the fields that they
	// share and that are not common.
	open    map[contract.Pair[*contract.Shape]]bool
	telling int
}

func newLikeness() *likeness {
	return &likeness{
		fields: map[*contract.Shape]map[string]*contract.Field{},
		open:   map[contract.Pair[*contract.Shape]]bool{},
	}
}

func (l *likeness) fieldsOf(shape *contract.Shape) map[string]*contract.Field {
	if l.fields[shape] == nil {
		l.fields[shape] = map[string]*contract.Field{}
		for _, f := range shape.Fields {
			l.fields[shape][fieldKey(f.Name)] = f
		}
	}
	return l.fields[shape]
}

// isPayload reports whether a body is a payload, and has enough in it for that to be no accident.
func (l *likeness) isPayload(body, payload *contract.Shape) bool {
	const leastTelling, leastShared = 2, 3
	clear(l.open)
	l.telling = 0
	if len(body.Fields) == 0 || len(payload.Fields) == 0 || !l.agree(body, payload) {
		return false
	}
	copied := slices.ContainsFunc(payload.Fields, func(f *contract.Field) bool {
		own := l.fieldsOf(body)[fieldKey(f.Name)]
		return own == nil || !own.Known() || own.Origin != f.Origin
	})
	return l.telling >= leastTelling || !copied && (l.telling > 0 || len(payload.Fields) >= leastShared)
}

// agree reports whether two shapes have the same fields at each depth. A copy may lag by an optional
// field in five, but not by one that tells a request from the event that follows it.
func (l *likeness) agree(body, payload *contract.Shape) bool {
	const sharedForEachOdd = 4
	pair := contract.Pair[*contract.Shape]{body, payload}
	switch {
	case l.open[pair]:
		return true
	case len(body.Elements) > 0 && len(payload.Elements) > 0 && len(body.Fields)+len(payload.Fields) == 0:
		l.open[pair] = true
		return l.agree(body.Elements[0], payload.Elements[0])
	case len(body.Fields) == 0 || len(payload.Fields) == 0:
		return !saysNothingBeside(body, payload) && !saysNothingBeside(payload, body)
	}
	l.open[pair] = true
	shared, odd := 0, 0
	for side, shape := range pair {
		others := l.fieldsOf(pair[1-side])
		for key, f := range l.fieldsOf(shape) {
			other := others[key]
			switch {
			case other == nil && (f.Required || isAssigned(f)):
				return false
			case other == nil:
				odd++
			case side == 0:
				if !l.agree(f.Shape, other.Shape) {
					return false
				}
				shared++
				if !commonFields[key] {
					l.telling++
				}
			}
		}
	}
	return shared >= sharedForEachOdd*odd
}

// saysNothingBeside reports whether a shape is a plain value or a free object where another has fields.
func saysNothingBeside(shape, other *contract.Shape) bool {
	return len(other.Fields) > 0 && other.Format == "" && !shape.HasParts() && !shape.Unread
}
