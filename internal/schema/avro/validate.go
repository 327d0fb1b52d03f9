package avro

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/contract-gate/contract-gate/contract"
)

// notation is a way of writing values as JSON.
type notation uint8

const (
	// asMessage lets a union wrap its value, and a logical type stand in its readable form, such as
	// a date as text.
	asMessage notation = iota
	// asDefault allows neither.
	asDefault
)

func (n notation) validate(t *avroType, value any, path []string) []contract.Violation {
	if t.kind == unreadKind {
		return nil
	}
	fits, readable := false, n == asMessage && t.logical.standard
	switch value := value.(type) {
	case nil:
		fits = t.kind == nullKind
	case bool:
		fits = t.kind == booleanKind
	case json.Number:
		_, err := strconv.ParseInt(string(value), 10, map[bool]int{true: 32, false: 64}[t.kind == intKind])
		fits = t.kind == floatKind || t.kind == doubleKind || readable || (t.kind == intKind || t.kind == longKind) && err == nil
	case string:
		_, err := strconv.ParseFloat(value, 64) // NaN and the infinities are written as text
		fits = t.kind == stringKind || n.fitsBytes(t, value) || readable || t.symbolIndex(value) >= 0 ||
			(t.kind == floatKind || t.kind == doubleKind) && err == nil
	case []any:
		if t.kind == arrayKind {
			return n.validateElements(t, value, path)
		}
	case map[string]any:
		if t.kind == recordKind {
			return n.validateRecord(t, value, path)
		}
		if t.kind == mapKind {
			var items []any
			for _, key := range slices.Sorted(maps.Keys(value)) {
				items = append(items, value[key])
			}
			return n.validateElements(t, items, path)
		}
	}
	if fits || slices.ContainsFunc(t.branches, func(branch *avroType) bool { return n.fitsBranch(branch, value) }) {
		return nil
	}
	if n == asDefault && t.logical.standard {
		return contract.Violated(path, "must be written as the underlying "+t.kind)
	}
	return contract.Violated(path, "must be of type "+t.String())
}

// fitsBytes reports whether a text can stand for bytes, of which a default has a code point for each.
func (n notation) fitsBytes(t *avroType, text string) bool {
	if t.kind != bytesKind && t.kind != fixedKind {
		return false
	}
	return n == asMessage || !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 }) &&
		(t.kind == bytesKind || utf8.RuneCountInString(text) == t.size)
}

func (n notation) fitsBranch(branch *avroType, value any) bool {
	if object, _ := value.(map[string]any); len(object) == 1 && n == asMessage {
		for _, tag := range slices.Compact([]string{branch.tag(), shortName(branch.tag())}) {
			if wrapped, ok := object[tag]; ok && n.validate(branch, wrapped, nil) == nil {
				return true
			}
		}
	}
	return n.validate(branch, value, nil) == nil
}

func (n notation) validateElements(t *avroType, items []any, path []string) (violations []contract.Violation) {
	for _, item := range items {
		violations = append(violations, n.validate(t.element, item, append(path, contract.Element))...)
	}
	return violations
}

func (n notation) validateRecord(t *avroType, object map[string]any, path []string) (violations []contract.Violation) {
	for _, f := range t.fields {
		if value, present := object[f.name]; present {
			violations = append(violations, n.validate(f.of, value, append(path, f.name))...)
		} else if f.fallback == nil {
			violations = append(violations, contract.Violated(append(path, f.name), "is missing")...)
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
