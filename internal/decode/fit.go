package decode

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// A fitter writes a JSON value out again as a Go type needs it, and notes what does not fit.
type fitter struct {
	out     []byte
	unknown []Unknown
	errs    field.ErrorList

	// steps lead from root to the value at hand. Good input never needs them as a path.
	root  *field.Path
	steps []step
	// members holds those of each object that steps enter, one object after the other.
	members []member
}

type member struct {
	key               string
	writtenKey, value jsonpath.Raw
}

func compareKey(m member, key string) int { return strings.Compare(m.key, key) }

// A step enters a struct's field, a map's entry or a list's item.
type step struct {
	in    reflect.Kind
	key   string
	index int
}

func (f *fitter) path() *field.Path {
	path := f.root
	for _, step := range f.steps {
		switch step.in {
		case reflect.Struct:
			path = path.Child(step.key)
		case reflect.Map:
			path = path.Key(step.key)
		default:
			path = path.Index(step.index)
		}
	}
	return path
}

var (
	unmarshaler = reflect.TypeFor[json.Unmarshaler]()
	rawMessage  = reflect.TypeFor[json.RawMessage]()
	quantity    = reflect.TypeFor[resource.Quantity]()
	// hugeExponent finds the quantities that would take minutes to parse, such as 1e-999999999.
	hugeExponent = regexp.MustCompile(`[eE][-+]?[0-9]{3}|[0-9]{100}`)
)

func (f *fitter) fit(value jsonpath.Raw, target reflect.Type) {
	for target.Kind() == reflect.Pointer {
		target = target.Elem()
	}
	if value.IsUnquoted() && target.Kind() != reflect.String && target != rawMessage {
		value = meaning(value)
	}
	switch {
	case value.IsNull(), target.Kind() == reflect.Interface:
		f.out = append(f.out, value...)
	case reflect.PointerTo(target).Implements(unmarshaler):
		f.fitCustom(value, target)
	case target.Kind() == reflect.Struct, target.Kind() == reflect.Map:
		f.fitObject(value, target)
	case target.Kind() == reflect.Slice && target.Elem().Kind() != reflect.Uint8:
		f.fitList(value, target)
	default:
		f.fitScalar(value, target)
	}
}

func (f *fitter) fitBelow(next step, value jsonpath.Raw, target reflect.Type) {
	f.steps = append(f.steps, next)
	f.fit(value, target)
	f.steps = f.steps[:len(f.steps)-1]
}

// separate starts an item of the list or object that is being written.
func (f *fitter) separate() {
	if last := f.out[len(f.out)-1]; last != '[' && last != '{' {
		f.out = append(f.out, ',')
	}
}

// writeQuoted takes text that needs no escapes.
func (f *fitter) writeQuoted(text string) {
	f.out = append(append(append(f.out, '"'), text...), '"')
}

func (f *fitter) fitCustom(value jsonpath.Raw, target reflect.Type) {
	start := len(f.out)
	f.out = append(f.out, value...)
	if target == quantity && hugeExponent.MatchString(string(value)) {
		f.refuse(value, "is out of range; write it as a plain number")
	} else if err := json.Unmarshal(f.out[start:], reflect.New(target).Interface()); err != nil {
		f.refuse(value, err.Error())
	}
}

func (f *fitter) fitList(value jsonpath.Raw, target reflect.Type) {
	if !value.IsList() {
		f.refuse(value, "must be a list")
		return
	}
	f.out = append(f.out, '[')
	for i, item := range value.Items() {
		f.separate()
		f.fitBelow(step{in: reflect.Slice, index: i}, item, target.Elem())
	}
	f.out = append(f.out, ']')
}

func (f *fitter) fitObject(value jsonpath.Raw, target reflect.Type) {
	if !value.IsObject() {
		f.refuse(value, "must be a mapping of keys to values")
		return
	}
	start := len(f.members)
	for key, value := range value.Members() {
		f.members = append(f.members, member{key.Text(), key, value})
	}
	// Of a repeated key the last counts, as in encoding/json.
	members := f.members[start:]
	slices.Reverse(members)
	slices.SortStableFunc(members, func(a, b member) int { return compareKey(a, b.key) })
	members = slices.CompactFunc(members, func(a, b member) bool { return a.key == b.key })

	f.out = append(f.out, '{')
	if target.Kind() == reflect.Struct {
		f.fitFields(members, fieldsOf(target))
	} else {
		for _, m := range members {
			f.separate()
			f.out = append(append(f.out, m.writtenKey...), ':')
			f.fitBelow(step{in: reflect.Map, key: m.key}, m.value, target.Elem())
		}
	}
	f.out = append(f.out, '}')
	f.members = f.members[:start]
}

// fitFields gives each field its exact key, or else the first in another letter case.
func (f *fitter) fitFields(members []member, fields *fields) {
	var respelled []string
	for _, m := range members {
		name, known := fields.match(m.key)
		if known && name != m.key {
			_, spelledRight := slices.BinarySearchFunc(members, name, compareKey)
			if known = !spelledRight && !slices.Contains(respelled, name); known {
				respelled = append(respelled, name)
			}
		}
		if !known {
			f.unknown = append(f.unknown, Unknown{Path: f.path().Child(m.key), Known: fields.names, Meant: fields.nearest(m.key)})
			continue
		}
		f.separate()
		f.writeQuoted(name)
		f.out = append(f.out, ':')
		f.fitBelow(step{in: reflect.Struct, key: m.key}, m.value, fields.types[name])
	}
}

func (f *fitter) fitScalar(value jsonpath.Raw, target reflect.Type) {
	switch zero := reflect.Zero(target); {
	case target.Kind() == reflect.Bool && !value.IsBool():
		f.refuse(value, "must be true or false, without quotes")
	case zero.CanInt(), zero.CanUint():
		f.fitInteger(value, zero)
	case zero.CanFloat() && !value.IsNumber():
		f.refuse(value, "must be a number, without quotes")
	case target.Kind() == reflect.Bool, zero.CanFloat(), value.IsText():
		f.out = append(f.out, value...)
	case value.IsNumber(), value.IsBool():
		f.writeQuoted(string(value))
	default:
		f.refuse(value, "must be text")
	}
}

func (f *fitter) fitInteger(value jsonpath.Raw, zero reflect.Value) {
	whole, err := strconv.ParseInt(strings.TrimSuffix(string(value), ".0"), 10, 64)
	switch {
	case err != nil && leadingZero.MatchString(value.Text()):
		f.refuse(value, "must be a whole number, without quotes or leading zeros, which YAML reads as octal")
	case err != nil:
		f.refuse(value, "must be a whole number, without quotes")
	case zero.CanInt() && zero.OverflowInt(whole) || zero.CanUint() && (whole < 0 || zero.OverflowUint(uint64(whole))):
		f.errs = append(f.errs, field.TypeInvalid(f.path(), whole, "is out of range; it must fit in an "+zero.Kind().String()))
	default:
		f.out = strconv.AppendInt(f.out, whole, 10)
	}
}

// refuse shows short scalars only: anything larger may hold a secret that was indented wrongly.
func (f *fitter) refuse(value jsonpath.Raw, detail string) {
	var shown any = field.OmitValueType{}
	switch text := value.Text(); {
	case value.IsBool():
		shown = value == "true"
	case value.IsNumber():
		shown = json.Number(value)
	case value.IsText() && len(text) <= 40 && !strings.Contains(text, "{"):
		shown = text
	}
	f.errs = append(f.errs, field.TypeInvalid(f.path(), shown, detail))
}
