package jsonschema

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
)

// unbounded is the size limit of a string, array or object that has none.
const unbounded = math.MaxInt / 4

// unreadValue stands for some value that an unread schema accepts. Without a term, it stands for
// a value that could not be built.
type unreadValue struct{ of *term }

// typeOf returns the type of a value, or none for an unreadValue.
func typeOf(value any) contract.Types {
	switch value := value.(type) {
	case nil:
		return contract.Null
	case bool:
		return contract.Boolean
	case string:
		return contract.String
	case []any:
		return contract.Array
	case map[string]any:
		return contract.Object
	case json.Number:
		if !strings.ContainsAny(string(value), ".eE") || parseDecimal(string(value)).isInteger() {
			return contract.Integer
		}
		return contract.Fraction
	}
	return 0
}

// scalarKey returns a scalar as a map key, under which 1 and 1.0 are the same.
func scalarKey(value any) any {
	if number, ok := value.(json.Number); ok {
		return parseDecimal(string(number))
	}
	return value
}

// canonical returns a text that is equal for equal values, and reads like JSON.
func canonical(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return "null"
	case bool:
		return strconv.FormatBool(value)
	case string:
		return strconv.Quote(value)
	case json.Number:
		return parseDecimal(string(value)).String()
	case []any:
		for _, item := range value {
			parts = append(parts, canonical(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, strconv.Quote(name)+": "+canonical(value[name]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "…"
}

// contains reports whether a value, or anything inside it, passes a test.
func contains(value any, test func(any) bool) bool {
	switch value := value.(type) {
	case []any:
		if slices.ContainsFunc(value, func(item any) bool { return contains(item, test) }) {
			return true
		}
	case map[string]any:
		for _, item := range value {
			if contains(item, test) {
				return true
			}
		}
	}
	return test(value)
}

func isUnread(value any) bool { return typeOf(value) == 0 }

func isUnworkable(value any) bool {
	number, ok := value.(json.Number)
	return ok && !parseDecimal(string(number)).workable()
}
