package lossless

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
)

// Decode reads one JSON object. Numbers become int64 or float64, except
// integers too large for int64, which stay json.Number and so keep every digit.
func Decode(data []byte) (map[string]any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the JSON value")
	}
	object, ok := narrowAll(value).(map[string]any)
	if !ok {
		return nil, errors.New("not a JSON object")
	}
	return object, nil
}

func narrowAll(value any) any {
	switch v := value.(type) {
	case json.Number:
		return narrow(v)
	case map[string]any:
		for key, item := range v {
			v[key] = narrowAll(item)
		}
	case []any:
		for i, item := range v {
			v[i] = narrowAll(item)
		}
	}
	return value
}

func narrow(number json.Number) any {
	if strings.ContainsAny(string(number), ".eE") {
		if f, err := number.Float64(); err == nil {
			return f
		}
	} else if i, err := number.Int64(); err == nil {
		return i
	}
	return number
}

// Append appends a decoded JSON value to out as compact JSON with sorted keys.
// Unlike json.Marshal, it does not allocate for each key.
func Append(out []byte, value any) []byte {
	switch v := value.(type) {
	case map[string]any:
		return appendObject(out, v)
	case []any:
		out = append(out, '[')
		for i, item := range v {
			if i > 0 {
				out = append(out, ',')
			}
			out = Append(out, item)
		}
		return append(out, ']')
	case string:
		return appendString(out, v)
	case bool:
		if v {
			return append(out, "true"...)
		}
		return append(out, "false"...)
	}
	if out, ok := appendNumber(out, value); ok {
		return out
	}
	return append(out, "null"...)
}

func appendObject(out []byte, object map[string]any) []byte {
	keys := make([]string, 0, 32)
	for key := range object {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	out = append(out, '{')
	for i, key := range keys {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(appendString(out, key), ':')
		out = Append(out, object[key])
	}
	return append(out, '}')
}

func appendString(out []byte, s string) []byte {
	needsEscape := func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }
	if strings.ContainsFunc(s, needsEscape) {
		quoted, _ := json.Marshal(s) // A string always encodes.
		return append(out, quoted...)
	}
	return append(append(append(out, '"'), s...), '"')
}
