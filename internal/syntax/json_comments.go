package syntax

import (
	"bytes"
	"slices"
	"strings"
	"text/scanner"
)

// parseCommentedJSON allows // and /* */ comments, and nothing else that JSON does not.
func parseCommentedJSON(f *File) (*Node, error) {
	root, err := parseJSON(f)
	if err == nil || bytes.IndexByte(f.Source.Text, '/') < 0 {
		return root, err
	}
	text, err := withoutComments(f)
	if err != nil {
		return nil, err
	}
	f.repeated = nil
	return parseJSONText(f, text)
}

// withoutComments puts spaces in the place of comments, so that everything keeps its offset. Go's
// scanner serves, since JSON's strings end where Go's do.
func withoutComments(f *File) ([]byte, error) {
	text := slices.Clone(f.Source.Text)
	var s scanner.Scanner
	s.Init(bytes.NewReader(bytes.ReplaceAll(text, []byte("\r"), []byte("\n")))) // either ends a line
	s.Mode = scanner.ScanStrings | scanner.ScanComments
	s.Error = func(*scanner.Scanner, string) {} // the JSON parser judges the strings
	for token := s.Scan(); token != scanner.EOF; token = s.Scan() {
		if token != scanner.Comment {
			continue
		}
		comment := s.TokenText()
		body, isBlock := strings.CutPrefix(comment, "/*")
		if isBlock && !strings.HasSuffix(body, "*/") {
			return nil, f.ErrorAt(Range{s.Offset, s.Offset + len("/*")}, "not valid JSON: this comment is never closed")
		}
		copy(text[s.Offset:], strings.Repeat(" ", len(comment)))
	}
	return text, nil
}
