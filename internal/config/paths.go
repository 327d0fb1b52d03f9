package config

import "regexp"

var startsWithDrive = regexp.MustCompile(`^[A-Za-z]:([/\\]|$)`)

// QuotePath is Quote for a relative path or glob, whose first folder may be named like a drive.
func QuotePath(name string) string {
	if startsWithDrive.MatchString(name) {
		return Quote("./" + name)
	}
	return Quote(name)
}
