package protobuf

import (
	"encoding/json"
	"fmt"
	"math"

	"github.com/contract-gate/contract-gate/contract"
)

// runAsJSON writes a decoded message in the JSON form, and checks that against both schemas. It
// returns nil if that shows no break.
func (p probe) runAsJSON(writer contract.Side, written any) *contract.Witness {
	message, ok := messageAsJSON(p.trail.roots[writer], written)
	if !ok || len(validateMessage(p.trail.roots[writer], message, nil)) > 0 {
		return nil
	}
	violations := validateMessage(p.trail.roots[writer.Other()], message, nil)
	if len(violations) == 0 {
		return nil
	}
	outcome := fmt.Sprintf("the %s schema does not read it: %s", p.readerName, violations[0].Describe())
	return &contract.Witness{Message: message, WrittenWith: writer, Outcome: outcome}
}

// messageAsJSON turns the codec's view of a message into the JSON form. It gives up on an
// extension, and on the well-known types that hold any JSON.
func messageAsJSON(n named, view any) (any, bool) {
	fields, _ := view.(map[string]any)
	object := make(map[string]any, len(fields))
	for _, m := range n.members() {
		if fields[m.name] == nil {
			continue
		}
		value, ok := fieldAsJSON(m, fields[m.name])
		if !ok {
			return nil, false
		}
		object[m.jsonName] = value
	}
	return object, len(object) == len(fields)
}

func fieldAsJSON(m member, view any) (_ any, ok bool) {
	if m.isMap() {
		entries, _ := view.(map[string]any)
		object, element := make(map[string]any, len(entries)), m.element()
		for key, entry := range entries {
			object[key], ok = valueAsJSON(element, entry)
			if !ok {
				return nil, false
			}
		}
		return object, true
	}
	items, isList := view.([]any)
	if !isList {
		return valueAsJSON(m, view)
	}
	list := make([]any, len(items))
	for i, item := range items {
		list[i], ok = valueAsJSON(m, item)
		if !ok {
			return nil, false
		}
	}
	return list, true
}

func valueAsJSON(m member, view any) (any, bool) {
	fields, _ := view.(map[string]any)
	number, isNumber := view.(json.Number)
	switch {
	case m.isMessage() && m.target.isWrapper():
		return valueAsJSON(m.unwrapped(), fields["value"])
	case m.isJSONObject():
		return messageAsJSON(m.target, view)
	case m.wellKnownName() == "Duration":
		total, _ := durationValue("", fields)
		return showTime("duration", scalarText(total)), true
	case m.isMessage():
		return view, m.wellKnownName() == "Timestamp"
	case view == nil && m.defaultView() != nil:
		return valueAsJSON(m, m.defaultView())
	case isNumber && integerRanges[m.kind].most > math.MaxUint32:
		return string(number), true
	}
	return view, true
}
