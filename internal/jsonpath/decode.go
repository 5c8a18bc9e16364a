package jsonpath

import (
	"strconv"
	"strings"
)

// Decode returns the value as unstructured content has it: whole numbers are int64,
// and others float64. It fails only for a number that is too large for either. Keys and
// strings share the Raw's memory, so it takes about half the allocations of encoding/json.
func (v Raw) Decode() (any, error) {
	if v == "" {
		return nil, nil
	}
	d := decoder{rest: string(v)}
	value := d.value()
	return value, d.err
}

// A decoder checks no syntax, since a Raw is valid. It reads each byte once, however deep it lies.
type decoder struct {
	rest string
	err  error
}

// peek returns the first byte of the next token.
func (d *decoder) peek() byte {
	for strings.IndexByte(space+",:", d.rest[0]) >= 0 {
		d.rest = d.rest[1:]
	}
	return d.rest[0]
}

func (d *decoder) take(length int) (token string) {
	token, d.rest = d.rest[:length], d.rest[length:]
	return token
}

func (d *decoder) value() any {
	switch d.peek() {
	case '{':
		object := map[string]any{}
		for d.take(1); d.peek() != '}'; {
			key := d.text()
			object[key] = d.value()
		}
		d.take(1)
		return object
	case '[':
		list := []any{}
		for d.take(1); d.peek() != ']'; {
			list = append(list, d.value())
		}
		d.take(1)
		return list
	case '"':
		return d.text()
	}
	return d.literal()
}

func (d *decoder) text() string {
	end := 1
	for ; d.rest[end] != '"'; end++ {
		if d.rest[end] == '\\' {
			end++
		}
	}
	return Raw(d.take(end + 1)).Text()
}

func (d *decoder) literal() any {
	end := strings.IndexAny(d.rest, space+",]}")
	if end < 0 {
		end = len(d.rest)
	}
	token := d.take(end)
	switch token {
	case "null":
		return nil
	case "true", "false":
		return token == "true"
	}
	if whole, err := strconv.ParseInt(token, 10, 64); err == nil {
		return whole
	}
	number, err := strconv.ParseFloat(token, 64)
	if err != nil {
		d.err = err
	}
	return number
}
