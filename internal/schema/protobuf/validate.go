package protobuf

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/contract-gate/contract-gate/contract"
)

func validateMessage(n named, value any, path []string) (violations []contract.Violation) {
	if strings.HasPrefix(n.name, wellKnownPackage) { // each has a JSON form of its own
		return nil
	}
	object, ok := value.(map[string]any)
	if !ok {
		return contract.Violated(path, "must be an object")
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		i := slices.IndexFunc(n.fields, func(f *field) bool { return f.name == name || f.jsonName == name })
		if i >= 0 {
			violations = append(violations, validateField(n.unit.member(n.fields[i]), object[name], append(path, name))...)
		} else if len(n.extensible) == 0 {
			violations = append(violations, contract.Violated(append(path, name), "is not a field of "+n.name)...)
		}
	}
	chosen := map[string]bool{}
	for _, f := range n.fields {
		switch set := object[f.name] != nil || object[f.jsonName] != nil; {
		case !set && f.cardinality == required:
			violations = append(violations, contract.Violated(append(path, f.name), "is missing")...)
		case set && chosen[f.oneof]:
			violations = append(violations, contract.Violated(append(path, f.name), "is a second member of the oneof "+f.oneof)...)
		case set && f.oneof != "":
			chosen[f.oneof] = true
		}
	}
	return violations
}

func validateField(m member, value any, path []string) (violations []contract.Violation) {
	if value == nil || m.cardinality != repeated {
		return validateValue(m, value, path)
	}
	items, ok := value.([]any)
	if m.isMap() {
		entries, isObject := value.(map[string]any)
		items, ok, m = nil, isObject, m.target.members()[1]
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			items = append(items, entries[key])
		}
	}
	if !ok {
		return contract.Violated(path, "must be a list, or an object for a map")
	}
	for _, item := range items {
		violations = append(violations, validateValue(m, item, append(path, contract.Element))...)
	}
	return violations
}

func validateValue(m member, value any, path []string) []contract.Violation {
	text, isText := value.(string)
	number, _ := value.(json.Number)
	var fits bool
	switch {
	case value == nil || m.unresolved():
		return nil
	case m.isMessage():
		return validateMessage(m.target, value, path)
	case m.isEnum():
		_, isNumber := parseScalar(protoreflect.Int32Kind, string(number))
		fits = isNumber || m.target.valueNamed(text) != nil
	case m.kind == protoreflect.BoolKind:
		_, fits = value.(bool)
	case m.kind == protoreflect.StringKind || m.kind == protoreflect.BytesKind:
		fits = isText
	default:
		_, fits = parseScalar(m.kind, text+string(number))
	}
	if fits {
		return nil
	}
	return contract.Violated(path, "must be of type "+m.typeText())
}
