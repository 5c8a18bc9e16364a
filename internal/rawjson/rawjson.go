// Package rawjson walks JSON text without building a tree of it, which for a
// provider spec takes three times the allocations of decoding it into its struct.
package rawjson

import (
	"encoding/json"
	"iter"
	"strings"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// A Value is one JSON value that encoding/json has accepted, with no white space
// around it. The empty Value is one that is absent.
type Value string

const space = " \t\r\n"

// Parse checks data, and returns its value.
func Parse(data []byte) (Value, error) {
	if !json.Valid(data) {
		return "", json.Unmarshal(data, new(json.RawMessage)) // for its error
	}
	return Value(strings.Trim(string(data), space)), nil
}

func (v Value) startsWith(chars string) bool { return v != "" && strings.IndexByte(chars, v[0]) >= 0 }

// IsNull is also true of a Value that is absent.
func (v Value) IsNull() bool { return v == "" || v == "null" }

// IsObject is true for {...}.
func (v Value) IsObject() bool { return v.startsWith("{") }

// IsList is true for [...].
func (v Value) IsList() bool { return v.startsWith("[") }

// IsText is true for a string.
func (v Value) IsText() bool { return v.startsWith(`"`) }

// IsBool is true for true and for false.
func (v Value) IsBool() bool { return v.startsWith("tf") }

// IsNumber is true for a number of any size.
func (v Value) IsNumber() bool { return v.startsWith("-0123456789") }

// Text returns what a string says, and "" for any other value.
func (v Value) Text() string {
	if !v.IsText() {
		return ""
	}
	if !strings.ContainsFunc(string(v), func(r rune) bool { return r == '\\' || r > '~' }) {
		return string(v[1 : len(v)-1])
	}
	var text string
	_ = json.Unmarshal([]byte(v), &text) // It is a valid string.
	return text
}

// Members yields an object's keys, which are strings, and values as they are written, repeats included.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		for rest := v.inside('{'); rest != ""; {
			var key, value Value
			key, rest = cutValue(rest)
			if value, rest = cutValue(rest); !yield(key, value) {
				return
			}
		}
	}
}

// Items yields a list's items.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for i, rest := 0, v.inside('['); rest != ""; i++ {
			var item Value
			if item, rest = cutValue(rest); !yield(i, item) {
				return
			}
		}
	}
}

// At returns the value at a path of exact keys and indexes. Of a repeated key the last counts.
func (v Value) At(path jsonpath.Path) Value {
	for _, step := range path {
		var found Value
		if step.InList {
			for i, item := range v.Items() {
				if step.Key == "" && i == step.Index {
					found = item
				}
			}
		} else {
			for key, value := range v.Members() {
				if key.Text() == step.Key {
					found = value
				}
			}
		}
		v = found
	}
	return v
}

func (v Value) inside(bracket byte) string {
	if v == "" || v[0] != bracket {
		return ""
	}
	return strings.Trim(string(v[1:len(v)-1]), space)
}

// cutValue cuts the first value, and the comma or colon after it, off the inside of a list or object.
func cutValue(text string) (_ Value, rest string) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case depth == 0 && (c == ',' || c == ':'):
			return Value(strings.Trim(text[:i], space)), text[i+1:]
		}
	}
	return Value(strings.Trim(text, space)), ""
}
