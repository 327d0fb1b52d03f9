package records

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// record is one message as it was on a topic. Its key and payload are nil when they are null.
type record struct {
	topic             string
	partition, offset int64
	headers           []header
	key, payload      []byte
	// decoded is set when the payload is JSON that stood in the line itself, whatever its schema's language.
	decoded bool
	// undecoded is set when kcat, asked to decode the payload, could not.
	undecoded bool
	// bare is set when only the payload is known.
	bare bool
}

type header struct {
	name  string
	value []byte
}

// lineReader reads lines as kcat -C -J prints them.
type lineReader struct {
	decoder jsontext.Decoder
	buffer  bytes.Buffer
}

var lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

var (
	errNotJSON = errors.New("it is not one JSON object")
	errHeaders = errors.New(`its "headers" are not a flat list of names and values`)
)

func (l *lineReader) read(line []byte) (record, error) {
	r := record{partition: -1, offset: -1}
	l.buffer = *bytes.NewBuffer(line)
	l.decoder.Reset(&l.buffer, lenient...)
	if token, err := l.decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return r, errNotJSON
	}
	hasPayload := false
	for l.decoder.PeekKind() == '"' {
		quoted, err := l.decoder.ReadValue()
		if err != nil {
			return r, errNotJSON
		}
		name := string(quoted[1 : len(quoted)-1])
		hasPayload = hasPayload || name == "payload" || name == "payload_base64"
		if err := l.readMember(&r, name); err != nil {
			return r, err
		}
	}
	if _, err := l.decoder.ReadToken(); err != nil {
		return r, errNotJSON
	}
	if _, err := l.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return r, errNotJSON
	}
	if r.topic == "" || !hasPayload {
		return r, errors.New(`it has no "topic" or no "payload"; for bare payloads, give --topic`)
	}
	return r, nil
}

func (l *lineReader) readMember(r *record, name string) error {
	if kind := l.decoder.PeekKind(); name == "headers" && (kind == '[' || kind == '{') {
		return l.readHeaders(r)
	}
	value, err := l.decoder.ReadValue()
	if err != nil {
		return errNotJSON
	}
	switch name {
	case "topic":
		r.topic = string(bytesOf(value))
	case "partition":
		r.partition, err = strconv.ParseInt(string(value), 10, 64)
	case "offset":
		r.offset, err = strconv.ParseInt(string(value), 10, 64)
	case "key":
		r.key = bytesOf(value)
	case "payload":
		r.payload, r.decoded = bytesOf(value), value.Kind() != '"'
	case "payload_error":
		r.undecoded = value.Kind() != 'n'
	case "headers":
		if value.Kind() != 'n' {
			return errHeaders
		}
	case "key_base64":
		r.key, err = fromBase64(value)
	case "payload_base64":
		r.payload, err = fromBase64(value)
	}
	if err != nil {
		return fmt.Errorf("its %q is malformed", name)
	}
	return nil
}

// readHeaders takes names and values in turn, which is how both a flat list and an object read.
func (l *lineReader) readHeaders(r *record) error {
	_, err := l.decoder.ReadToken()
	for err == nil && l.decoder.PeekKind() == '"' {
		var name, value jsontext.Value
		if name, err = l.decoder.ReadValue(); err == nil {
			h := header{name: string(bytesOf(name))}
			value, err = l.decoder.ReadValue()
			h.value = bytesOf(value)
			r.headers = append(r.headers, h)
		}
	}
	if end, endErr := l.decoder.ReadToken(); err != nil || endErr != nil || end.Kind() != ']' && end.Kind() != '}' {
		return errHeaders
	}
	return nil
}

// bytesOf returns a string's bytes, nil for null, and any other value as it is written. kcat
// prints binary data as it is, so bytes that are not UTF-8 are kept.
func bytesOf(value jsontext.Value) []byte {
	if value.Kind() != '"' {
		if value.Kind() == 'n' {
			return nil
		}
		return bytes.Clone(value)
	}
	plain := make([]byte, 0, len(value))
	if utf8.Valid(value) {
		plain, _ = jsontext.AppendUnquote(plain, value) // the decoder has checked it
		return plain
	}
	for rest := value[1 : len(value)-1]; len(rest) > 0; {
		ascii := 0
		for ascii < len(rest) && rest[ascii] < utf8.RuneSelf {
			ascii++
		}
		plain, _ = jsontext.AppendUnquote(plain, `"`+string(rest[:ascii])+`"`)
		if rest = rest[ascii:]; len(rest) > 0 {
			plain, rest = append(plain, rest[0]), rest[1:]
		}
	}
	return plain
}

func fromBase64(value jsontext.Value) ([]byte, error) {
	if value.Kind() == 'n' {
		return nil, nil
	}
	return base64.StdEncoding.AppendDecode([]byte{}, bytesOf(value))
}
