package records

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/contract-gate/contract-gate/contract"
	"github.com/contract-gate/contract-gate/internal/syntax"
)

var errContentType = errors.New("the payload is not JSON, and its content type cannot be read")

func (m *message) decode(r *record) (any, error) {
	saysJSON := m.SaysJSON()
	switch {
	case m.Payload == nil:
		return nil, nil
	case r.payload == nil:
		return nil, errors.New("it is null")
	case r.decoded:
		return syntax.DecodeJSON(r.payload)
	}
	foreign := !m.Payload.Language().Binary && m.ContentType.Value != "" && !saysJSON
	if foreign && m.Payload.Shape().Types == contract.String {
		return string(r.payload), nil // plain text
	}
	switch value, err := decodeFramed(m.Payload, r.payload); {
	case err == nil || errors.Is(err, contract.ErrUnreadSchema):
		return value, err
	case foreign:
		return nil, errContentType
	case saysJSON && bytes.HasPrefix(r.payload, []byte("{")): // the JSON form of protobuf or Avro
		return syntax.DecodeJSON(r.payload)
	default:
		return nil, err
	}
}

func unframed(data []byte) (body []byte, framed bool) {
	const frame = 5
	if len(data) < frame || data[0] != 0 {
		return data, false
	}
	return data[frame:], true
}

// decodeFramed decodes with or without the registry's framing: a zero and a four-byte schema ID,
// and for protobuf the indexes of the message. Only Avro data can start with a zero itself.
func decodeFramed(schema contract.Schema, data []byte) (any, error) {
	body, framed := unframed(data)
	if !framed {
		return schema.Decode(data)
	}
	if schema.Language().MessageIndexes {
		count, size := binary.Varint(body)
		for body = body[max(size, 0):]; count > 0 && size > 0; count-- {
			_, size = binary.Varint(body)
			body = body[max(size, 0):]
		}
		if size <= 0 || count < 0 {
			return nil, errors.New("its message indexes are cut short")
		}
	}
	value, err := schema.Decode(body)
	if err != nil && schema.Language().LeadingZero {
		return schema.Decode(data)
	}
	return value, err
}

// typedHeaders reads each header's string as the type that its schema declares.
func (m *message) typedHeaders(r *record) map[string]any {
	headers := make(map[string]any, len(r.headers))
	for _, h := range r.headers {
		types := m.headerTypes[h.name]
		switch {
		case types == 0 && strings.HasPrefix(h.name, "__") && strings.HasSuffix(h.name, "_schema_id"): // framing
		case h.value == nil:
			headers[h.name] = nil
		case types != 0 && types&contract.String == 0:
			if value, err := syntax.DecodeJSON(h.value); err == nil {
				headers[h.name] = value
				break
			}
			fallthrough
		default:
			headers[h.name] = string(h.value)
		}
	}
	return headers
}
