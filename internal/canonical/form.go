package canonical

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Form returns the canonical form of a spec. The result is
// never nil and shares no memory with spec. It is for comparing and hashing: it
// lacks defaults and required empties, so it is not fit to send to a server.
func (r Rules) Form(spec map[string]any) map[string]any {
	form := r.root().reduceObject(spec)
	if r.finish != nil {
		r.finish(form)
	}
	return form
}

func (r *rule) reduce(value any) any {
	switch v := value.(type) {
	case map[string]any:
		return r.reduceObject(v)
	case []any:
		return r.reduceList(v)
	case string:
		if r.quantity {
			return bytesOf(v)
		}
		return value
	case nil, bool:
		return value
	}
	value = number(value)
	if r.text {
		return string(encode(nil, value))
	}
	return value
}

func (r *rule) reduceObject(object map[string]any) map[string]any {
	form := make(map[string]any, len(object))
	for key, value := range object {
		name, child := r.field(key)
		if _, spelledRight := object[name]; name != key && spelledRight {
			continue
		}
		if value == nil || child.ignored {
			continue
		}
		value = child.reduce(value)
		if child.byDefault != nil && value == child.byDefault {
			continue
		}
		if r.verbatim || child.meaningful || !isEmpty(value) {
			form[name] = value
		}
	}
	return form
}

func (r *rule) reduceList(list []any) []any {
	form := make([]any, len(list))
	for i, item := range list {
		form[i] = r.item().reduce(item)
	}
	if r.unordered && len(form) > 1 {
		var left, right []byte
		slices.SortFunc(form, func(a, b any) int {
			left, right = encode(left[:0], a), encode(right[:0], b)
			return bytes.Compare(left, right)
		})
	}
	return form
}

// number gives whole numbers as int64 and the rest as float64, whichever
// decoder made them. What is not JSON at all becomes its text.
func number(value any) any {
	switch v := value.(type) {
	case int64:
		return value
	case int:
		return int64(v)
	case int32:
		return int64(v)
	case float64:
		if v == math.Trunc(v) && math.Abs(v) < math.MaxInt64 {
			return int64(v)
		}
		return value
	case json.Number:
		if whole, err := v.Int64(); err == nil {
			return whole
		}
		if fraction, err := v.Float64(); err == nil {
			return number(fraction)
		}
	}
	return fmt.Sprint(value)
}

func isEmpty(form any) bool {
	switch v := form.(type) {
	case map[string]any:
		return len(v) == 0
	case []any:
		return len(v) == 0
	}
	return form == "" || form == false || form == int64(0)
}

// encode appends the bytes that stand for a form. They are hashed, so they do
// not come from encoding/json, whose escaping has changed between Go releases.
func encode(out []byte, form any) []byte {
	switch v := form.(type) {
	case map[string]any:
		keys := make([]string, 0, 32)
		for key := range v {
			keys = append(keys, key)
		}
		slices.Sort(keys)
		out = append(out, '{')
		for _, key := range keys {
			out = append(strconv.AppendQuoteToASCII(out, key), ':')
			out = append(encode(out, v[key]), ',')
		}
		return append(out, '}')
	case []any:
		out = append(out, '[')
		for _, item := range v {
			out = append(encode(out, item), ',')
		}
		return append(out, ']')
	case string:
		return strconv.AppendQuoteToASCII(out, v)
	case bool:
		return strconv.AppendBool(out, v)
	case int64:
		return strconv.AppendInt(out, v, 10)
	case float64:
		return strconv.AppendFloat(out, v, 'f', -1, 64)
	}
	return append(out, "null"...)
}
