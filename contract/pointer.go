package contract

import "strings"

var (
	pointerEscaper   = strings.NewReplacer("~", "~0", "/", "~1")
	pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// Element is the step of a path that stands for any element of a list or value of a map.
const Element = "*"

// Pointer returns a path as a JSON Pointer.
func Pointer(path []string) string {
	var b strings.Builder
	for _, step := range path {
		b.WriteByte('/')
		b.WriteString(pointerEscaper.Replace(step))
	}
	return b.String()
}

// SplitPointer returns the steps of a JSON Pointer, and whether it is one.
func SplitPointer(pointer string) ([]string, bool) {
	if pointer == "" {
		return nil, true
	}
	if pointer[0] != '/' {
		return nil, false
	}
	path := strings.Split(pointer[1:], "/")
	for i, step := range path {
		if strings.Contains(step, "~") {
			path[i] = pointerUnescaper.Replace(step)
		}
	}
	return path, true
}

// FieldName returns a path as people write it: lines[].sku.
func FieldName(path []string) string {
	var b strings.Builder
	for i, step := range path {
		switch {
		case step == Element:
			b.WriteString("[]")
		case i > 0:
			b.WriteString("." + step)
		default:
			b.WriteString(step)
		}
	}
	return b.String()
}
