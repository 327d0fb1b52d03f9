package protobuf

import "bytes"

// PackageOf returns the package that a text declares, or "", without parsing it.
func PackageOf(text []byte) string {
	announced := false
	for word, rest := range words(text) {
		if announced && bytes.HasPrefix(bytes.TrimSpace(rest), []byte(";")) {
			return string(word)
		}
		announced = string(word) == "package"
	}
	return ""
}
