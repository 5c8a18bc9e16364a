package jsonpath

import (
	"encoding/json"
	"iter"
	"strings"
)

// A Raw is one JSON value that encoding/json has accepted, with no white space
// around it. The empty Raw is one that is absent. Walking it builds no tree, which for a
// provider spec takes three times the allocations of decoding it into its struct.
type Raw string

const space = " \t\r\n"

// ParseRaw checks data, and returns its value.
func ParseRaw(data []byte) (Raw, error) {
	if !json.Valid(data) {
		return "", json.Unmarshal(data, new(json.RawMessage)) // for its error
	}
	return Raw(strings.Trim(string(data), space)), nil
}

func (v Raw) startsWith(chars string) bool { return v != "" && strings.IndexByte(chars, v[0]) >= 0 }

// IsNull is also true of a Raw that is absent.
func (v Raw) IsNull() bool { return v == "" || v == "null" }

// IsObject is true for {...}.
func (v Raw) IsObject() bool { return v.startsWith("{") }

// IsList is true for [...].
func (v Raw) IsList() bool { return v.startsWith("[") }

// IsText is true for a string.
func (v Raw) IsText() bool { return v.startsWith(`"`) }

// IsBool is true for true and for false.
func (v Raw) IsBool() bool { return v.startsWith("tf") }

// IsNumber is true for a number of any size.
func (v Raw) IsNumber() bool { return v.startsWith("-0123456789") }

// Text returns what a string says, and "" for any other value.
func (v Raw) Text() string {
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
func (v Raw) Members() iter.Seq2[Raw, Raw] {
	return func(yield func(key, value Raw) bool) {
		for rest := v.inside('{'); rest != ""; {
			var key, value Raw
			key, rest = cutValue(rest)
			if value, rest = cutValue(rest); !yield(key, value) {
				return
			}
		}
	}
}

// Items yields a list's items.
func (v Raw) Items() iter.Seq2[int, Raw] {
	return func(yield func(int, Raw) bool) {
		for i, rest := 0, v.inside('['); rest != ""; i++ {
			var item Raw
			if item, rest = cutValue(rest); !yield(i, item) {
				return
			}
		}
	}
}

// At returns the value at a path of exact keys and indexes. Of a repeated key the last counts.
func (v Raw) At(path Path) Raw {
	for _, step := range path {
		var found Raw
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

func (v Raw) inside(bracket byte) string {
	if v == "" || v[0] != bracket {
		return ""
	}
	return strings.Trim(string(v[1:len(v)-1]), space)
}

// cutValue cuts the first value, and the comma or colon after it, off the inside of a list or object.
func cutValue(text string) (_ Raw, rest string) {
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
			return Raw(strings.Trim(text[:i], space)), text[i+1:]
		}
	}
	return Raw(strings.Trim(text, space)), ""
}
