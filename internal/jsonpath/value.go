package jsonpath

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Get returns the value at the path, not a copy of it.
func (p Path) Get(value any) any {
	for _, step := range p {
		value = step.get(value)
	}
	return value
}

// Text returns the string at the path. A number or boolean stands for its text,
// since YAML authors leave the quotes out.
func (p Path) Text(value any) string { return text(p.Get(value)) }

// Object returns the mapping at the path.
func (p Path) Object(value any) map[string]any {
	object, _ := p.Get(value).(map[string]any)
	return object
}

// List returns the list at the path.
func (p Path) List(value any) []any {
	list, _ := p.Get(value).([]any)
	return list
}

// Count returns the number at the path, if it is whole, not negative, and fits.
func (p Path) Count(value any) (count int32, ok bool) {
	var number float64
	switch v := p.Get(value).(type) {
	case int64:
		number = float64(v)
	case int:
		number = float64(v)
	case int32:
		number = float64(v)
	case float64:
		number = v
	default:
		return 0, false
	}
	if number < 0 || number > math.MaxInt32 || number != math.Trunc(number) {
		return 0, false
	}
	return int32(number), true
}

// Set stores a value, and makes the mappings on its way. Nil removes the last key.
// Set adds and removes no list item: it does nothing if the path needs that.
func (p Path) Set(root map[string]any, value any) {
	if len(p) == 0 {
		return
	}
	parent, last := p[:len(p)-1], p[len(p)-1]
	if last.InList {
		list := parent.List(root)
		if i := last.find(list); i >= 0 && value != nil {
			list[i] = value
		}
		return
	}
	switch object := parent.Object(root); {
	case value == nil:
		delete(object, last.spelling(object))
	case object != nil:
		object[last.spelling(object)] = value
	default:
		parent.Set(root, map[string]any{last.Key: value})
	}
}

// Spelling returns key as an object writes it, which may be in another letter case.
func Spelling(object map[string]any, key string) string {
	if _, exact := object[key]; exact {
		return key
	}
	// Of several, encoding/json takes the last, and servers sort the keys.
	found := ""
	for written := range object {
		if strings.EqualFold(written, key) {
			found = max(found, written)
		}
	}
	if found == "" {
		return key
	}
	return found
}

// Numbered returns the path with each item that it chooses by a value given by its
// place in a document instead, as differences between documents are reported.
func (p Path) Numbered(document map[string]any) Path {
	numbered, value := slices.Clone(p), any(document)
	for i, step := range p {
		if list, _ := value.([]any); step.InList && step.find(list) >= 0 {
			numbered[i] = Step{InList: true, Index: step.find(list)}
		}
		value = step.get(value)
	}
	return numbered
}

func (s Step) spelling(object map[string]any) string {
	if s.anyCase {
		return Spelling(object, s.Key)
	}
	return s.Key
}

func (s Step) get(value any) any {
	if !s.InList {
		return s.under(value)
	}
	list, _ := value.([]any)
	if i := s.find(list); i >= 0 {
		return list[i]
	}
	return nil
}

func (s Step) under(value any) any {
	object, _ := value.(map[string]any)
	return object[s.spelling(object)]
}

// find returns the place of the step's item, or -1.
func (s Step) find(list []any) int {
	if s.Key != "" {
		return slices.IndexFunc(list, func(item any) bool { return text(s.under(item)) == s.Equals })
	}
	if s.Index < 0 || s.Index >= len(list) {
		return -1
	}
	return s.Index
}

func text(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case bool, int, int32, int64, float64, json.Number:
		return fmt.Sprint(value)
	}
	return ""
}
