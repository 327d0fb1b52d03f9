package version

import "regexp"

// label is a version with its v, and with what joins it to a name or makes it a folder.
var label = regexp.MustCompile(`([/._-]?)[vV](` + numbersForm + `(?:` + stageForm + `\b)?)(/?)`)

// FollowsUnnumbered reports whether a text is another with a version of 2 or more put in, as
// order-v2.json and v2/order.json are order.json. Without its v, a number may be part of a name.
func FollowsUnnumbered(before, after string) bool {
	first, _ := Parse("1")
	for _, at := range label.FindAllStringSubmatchIndex(after, -1) {
		start, numbers, end := at[0], after[at[4]:at[5]], at[5]
		if start == 0 && after[0] != '/' { // a leading folder has its slash after it
			end = at[1]
		}
		found, isVersion := Parse(numbers)
		if isVersion && CompareMajors(found, first) > 0 && after[:start]+after[end:] == before {
			return true
		}
	}
	return false
}
