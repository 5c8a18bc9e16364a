// Package decode reads JSON that people wrote into Go structs. Unlike
// encoding/json it gives every problem at once, each with its full path, and
// lists the keys that the struct does not know.
package decode

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// An Unknown is a key that the target type has no field for.
type Unknown struct {
	Path *field.Path
	// Known lists the keys that would be understood in its place.
	Known []string
	// Meant is the one of those that the key is a slip of the finger away from, if any.
	Meant string
}

// JSON fills the struct that into points to. Keys match in any letter case, and
// a number or boolean may stand for a string, as YAML authors leave the quotes
// out. If there are errors, into is left alone.
func JSON(data []byte, into any, path *field.Path) ([]Unknown, field.ErrorList) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	if err != nil {
		return nil, field.ErrorList{field.Invalid(path, field.OmitValueType{}, "must be JSON: "+err.Error())}
	}
	var f fitter
	value = f.fit(value, reflect.TypeOf(into), path)
	if len(f.errs) > 0 {
		return f.unknown, f.errs
	}
	if data, err = json.Marshal(value); err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return f.unknown, field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	return f.unknown, nil
}

// Strict is JSON with each unknown key as an error.
func Strict(data []byte, into any, path *field.Path) field.ErrorList {
	unknown, errs := JSON(data, into, path)
	for _, key := range unknown {
		errs = append(errs, key.Error())
	}
	return errs
}

// Error reports the key as a mistake, with the keys to choose from.
func (u Unknown) Error() *field.Error {
	if u.Meant != "" {
		return field.Forbidden(u.Path, "unknown key; did you mean "+u.Meant+"?")
	}
	return field.Forbidden(u.Path, "unknown key; the keys here are "+strings.Join(u.Known, ", "))
}

// A fitter reshapes a decoded value to a Go type and notes what does not fit.
type fitter struct {
	unknown []Unknown
	errs    field.ErrorList
}

var (
	unmarshaler = reflect.TypeFor[json.Unmarshaler]()
	quantity    = reflect.TypeFor[resource.Quantity]()
	// hugeExponent finds the quantities that would take minutes to parse, such as 1e-999999999.
	hugeExponent = regexp.MustCompile(`[eE][-+]?[0-9]{3}|[0-9]{100}`)
)

func (f *fitter) fit(value any, target reflect.Type, path *field.Path) any {
	for target.Kind() == reflect.Pointer {
		target = target.Elem()
	}
	switch {
	case value == nil, target.Kind() == reflect.Interface:
		return value
	case reflect.PointerTo(target).Implements(unmarshaler):
		return f.fitCustom(value, target, path)
	case target.Kind() == reflect.Struct, target.Kind() == reflect.Map:
		return f.fitObject(value, target, path)
	case target.Kind() == reflect.Slice && target.Elem().Kind() != reflect.Uint8:
		items, ok := value.([]any)
		if !ok {
			return f.refuse(value, path, "must be a list")
		}
		for i, item := range items {
			items[i] = f.fit(item, target.Elem(), path.Index(i))
		}
		return items
	default:
		return f.fitScalar(value, target, path)
	}
}

func (f *fitter) fitCustom(value any, target reflect.Type, path *field.Path) any {
	data, err := json.Marshal(value)
	if target == quantity && hugeExponent.Match(data) {
		return f.refuse(value, path, "is out of range; write it as a plain number")
	}
	if err == nil {
		err = json.Unmarshal(data, reflect.New(target).Interface())
	}
	if err != nil {
		return f.refuse(value, path, err.Error())
	}
	return value
}

func (f *fitter) fitObject(value any, target reflect.Type, path *field.Path) any {
	given, ok := value.(map[string]any)
	if !ok {
		return f.refuse(value, path, "must be a mapping of keys to values")
	}
	fitted := make(map[string]any, len(given))
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if target.Kind() == reflect.Map {
			fitted[key] = f.fit(given[key], target.Elem(), path.Key(key))
			continue
		}
		fields := fieldsOf(target)
		name, known := fields.match(key)
		_, spelledRight := given[name]
		if _, taken := fitted[name]; !known || taken || (spelledRight && name != key) {
			f.unknown = append(f.unknown, Unknown{Path: path.Child(key), Known: fields.names, Meant: fields.nearest(key)})
			continue
		}
		fitted[name] = f.fit(given[key], fields.types[name], path.Child(key))
	}
	return fitted
}

func (f *fitter) fitScalar(value any, target reflect.Type, path *field.Path) any {
	number, isNumber := value.(json.Number)
	boolean, isBoolean := value.(bool)
	_, isText := value.(string)
	switch zero := reflect.Zero(target); {
	case target.Kind() == reflect.Bool:
		if !isBoolean {
			return f.refuse(value, path, "must be true or false, without quotes")
		}
	case zero.CanInt(), zero.CanUint():
		return f.fitInteger(value, zero, path)
	case zero.CanFloat():
		if !isNumber {
			return f.refuse(value, path, "must be a number, without quotes")
		}
	case isNumber:
		return number.String()
	case isBoolean:
		return strconv.FormatBool(boolean)
	case !isText:
		return f.refuse(value, path, "must be text")
	}
	return value
}

func (f *fitter) fitInteger(value any, zero reflect.Value, path *field.Path) any {
	number, isNumber := value.(json.Number)
	whole, err := strconv.ParseInt(strings.TrimSuffix(number.String(), ".0"), 10, 64)
	if !isNumber || err != nil {
		return f.refuse(value, path, "must be a whole number, without quotes")
	}
	if zero.CanInt() && zero.OverflowInt(whole) || zero.CanUint() && (whole < 0 || zero.OverflowUint(uint64(whole))) {
		return f.refuse(whole, path, "is out of range; it must fit in an "+zero.Kind().String())
	}
	return whole
}

// refuse shows short scalars only: anything larger may hold a secret that was indented wrongly.
func (f *fitter) refuse(value any, path *field.Path, detail string) any {
	var shown any = field.OmitValueType{}
	switch value := value.(type) {
	case bool, int64, json.Number:
		shown = value
	case string:
		if len(value) <= 40 && !strings.Contains(value, "{") {
			shown = value
		}
	}
	f.errs = append(f.errs, field.TypeInvalid(path, shown, detail))
	return nil
}
