package avro

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/contract-gate/contract-gate/contract"
)

func violation(path []string, rule string) []contract.Violation {
	return []contract.Violation{{Path: slices.Clone(path), Rule: rule, Detail: rule}}
}

// validate checks a default, an example or a decoded message. A logical type may also stand in
// its readable form, such as a date as text.
func validate(t *avroType, value any, path []string) []contract.Violation {
	fits := false
	switch value := value.(type) {
	case nil:
		fits = t.kind == nullKind
	case bool:
		fits = t.kind == booleanKind
	case json.Number:
		_, err := strconv.ParseInt(string(value), 10, map[bool]int{true: 32, false: 64}[t.kind == intKind])
		fits = t.kind == floatKind || t.kind == doubleKind || t.logical.known || (t.kind == intKind || t.kind == longKind) && err == nil
	case string:
		_, err := strconv.ParseFloat(value, 64) // NaN and the infinities are written as text
		fits = t.kind == stringKind || t.kind == bytesKind || t.kind == fixedKind || t.logical.known || t.symbolIndex(value) >= 0 ||
			(t.kind == floatKind || t.kind == doubleKind) && err == nil
	case []any:
		if t.kind == arrayKind {
			return validateElements(t, value, path)
		}
	case map[string]any:
		if t.kind == recordKind {
			return validateRecord(t, value, path)
		}
		if t.kind == mapKind {
			var items []any
			for _, key := range slices.Sorted(maps.Keys(value)) {
				items = append(items, value[key])
			}
			return validateElements(t, items, path)
		}
	}
	if fits || slices.ContainsFunc(t.branches, func(branch *avroType) bool { return fitsBranch(branch, value) }) {
		return nil
	}
	return violation(path, "must be of type "+t.String())
}

func fitsBranch(branch *avroType, value any) bool {
	if object, _ := value.(map[string]any); len(object) == 1 {
		for _, tag := range []string{branch.tag(), shortName(branch.tag())} {
			if wrapped, ok := object[tag]; ok && validate(branch, wrapped, nil) == nil {
				return true
			}
		}
	}
	return validate(branch, value, nil) == nil
}

func validateElements(t *avroType, items []any, path []string) (violations []contract.Violation) {
	for _, item := range items {
		violations = append(violations, validate(t.element, item, append(path, contract.Element))...)
	}
	return violations
}

func validateRecord(t *avroType, object map[string]any, path []string) (violations []contract.Violation) {
	for _, f := range t.fields {
		if value, present := object[f.name]; present {
			violations = append(violations, validate(f.of, value, append(path, f.name))...)
		} else if f.fallback == nil {
			violations = append(violations, violation(append(path, f.name), "is missing")...)
		}
	}
	return violations
}

func (t *avroType) symbolIndex(symbol string) int {
	for i, known := range t.symbols {
		if known.Text == symbol {
			return i
		}
	}
	return -1
}
