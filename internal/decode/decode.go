// Package decode reads JSON that people wrote into Go structs. Unlike
// encoding/json it gives every problem at once, each with its full path, and
// lists the keys that the struct does not know.
package decode

import (
	"encoding/json"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/jsonpath"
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
// out; the string is then what they typed. If there are errors, into is left alone.
func JSON(data []byte, into any, path *field.Path) ([]Unknown, field.ErrorList) {
	value, err := jsonpath.ParseRaw(data)
	if err != nil {
		return nil, field.ErrorList{field.Invalid(path, field.OmitValueType{}, "must be JSON: "+err.Error())}
	}
	f := fitter{root: path, steps: make([]step, 0, 16), members: make([]member, 0, 32), out: make([]byte, 0, len(data))}
	if f.fit(value, reflect.TypeOf(into)); len(f.errs) > 0 {
		return f.unknown, f.errs
	}
	if err := json.Unmarshal(f.out, into); err != nil {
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
